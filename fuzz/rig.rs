//! What the targets share.

#![allow(dead_code, reason = "each target uses some of it")]

use std::sync::{Arc, LazyLock};

use holm_world::{Folder, World};

pub static WORLD: LazyLock<Arc<World>> =
    LazyLock::new(|| World::load(&Folder::Disk(concat!(env!("CARGO_MANIFEST_DIR"), "/arena").into())).unwrap().into());

/// Cuts bytes into steps. Each is a byte that says what to do, a length, and that many bytes.
pub fn steps(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let ([what, length], rest) = bytes.split_first_chunk()?;
        let part;
        (part, bytes) = rest.split_at(rest.len().min(usize::from(*length)));
        Some((*what, part))
    })
}
