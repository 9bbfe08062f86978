//! Records what goes into each map, and plays it again.
//!
//! A [`Recorder`] never makes a map wait for the disk. The file's types, in `format.rs`, are only ever added to, so a recording
//! of any release opens as a [`Recording`].

mod format;
mod recorder;
mod recording;
mod records;

pub use crate::recorder::{RecordedRun, Recorder, RecordingQueue};
pub use crate::recording::{Playback, Recording, Replayed, Run};

/// A replay is sure to be identical only on a build that simulates as the recording's did.
fn build() -> String {
    format!("{} (protocol {})", env!("CARGO_PKG_VERSION"), holm_protocol::VERSION)
}
