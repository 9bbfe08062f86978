//! Records what goes into each map, and plays it again.

mod format;
mod recorder;
mod recording;
mod records;
mod theatre;

pub(crate) use self::recorder::Take;
pub use self::recorder::{Recorder, Reels};
pub use self::recording::{Recording, Replayed, Run};
pub use self::theatre::serve_replay;

/// A replay is sure to be identical only on a build that simulates as the recording's did.
fn build() -> String {
    format!("{} (protocol {})", env!("CARGO_PKG_VERSION"), holm_protocol::VERSION)
}
