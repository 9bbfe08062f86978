//! Records what goes into each map, and plays it again.

mod format;
pub(crate) mod recorder;
pub(crate) mod recording;
mod records;

/// A replay is sure to be identical only on a build that simulates as the recording's did.
fn build() -> String {
    format!("{} (protocol {})", env!("CARGO_PKG_VERSION"), holm_protocol::VERSION)
}
