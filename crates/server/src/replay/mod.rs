//! Records what goes into each map, and plays it again.

mod format;
mod recorder;
mod recording;
mod records;
mod replay_server;

pub(crate) use self::recorder::RecordedRun;
pub use self::recorder::{Recorder, RecordingQueue};
pub use self::recording::{Recording, Replayed, Run};
pub use self::replay_server::serve_replay;

/// A replay is sure to be identical only on a build that simulates as the recording's did.
fn build() -> String {
    format!("{} (protocol {})", env!("CARGO_PKG_VERSION"), holm_protocol::VERSION)
}
