//! Records what goes into each map, and plays it again.
//!
//! A file is [`MAGIC`], and then chunks: each a length and a zlib stream, whose checksum shows a torn or damaged one.

mod recorder;
mod recording;
mod theatre;

use holm_script::Setting;
use serde::{Deserialize, Serialize};

pub(crate) use self::recorder::Take;
pub use self::recorder::{Recorder, Reels};
pub use self::recording::{Recording, Replayed, Run};
pub use self::theatre::serve_replay;

const MAGIC: &[u8] = b"Holm recording\n";

#[derive(Serialize, Deserialize)]
enum Chunk {
    /// Stays first, so that every build can read it.
    Build(String),
    /// One that the world was loaded from.
    File(String, Vec<u8>),
    /// A room opens. Each instance has one, and another after each crash.
    Opening { run: u64, map: String, setting: Box<Setting> },
    /// Encoded entries of that room's journal.
    Journal { run: u64, entries: Vec<u8> },
    /// The server has stopped in good order.
    End,
}

/// A recording plays only on a build that simulates as its own did.
fn build() -> String {
    format!("{} (protocol {})", env!("CARGO_PKG_VERSION"), holm_protocol::VERSION)
}
