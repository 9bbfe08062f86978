//! Edits to a world's files, from several people at once.
//!
//! Internal to Holm. The files are the truth: an edit is a splice in a file's own text, and is on disk before anyone is told of
//! it. Edits are applied one at a time, and each gives the edit that undoes it. It opens no socket; `holm-http` carries the messages.

mod disk;
mod document;
mod editor;
mod history;
mod json;
mod messages;
mod open_file;
mod raster;
mod toml_text;
mod workspace;

pub use crate::disk::{MOST_UPLOAD_BYTES, UploadError, is_world_file};
pub use crate::editor::{Editor, Hooks, Outgoing};
pub use crate::messages::{FromPage, Op, Play, RasterKind, Step, ToPage, messages_in_typescript};

/// An error is a sentence for the author.
type Result<T, E = String> = std::result::Result<T, E>;
