//! Frames for many links, handed to each worker together.

use std::sync::Arc;

use crate::link::{Link, LinkId};
use crate::worker::WorkerHandle;

/// Submit it before sending to one of its links in any other way, or ending one, so that all keeps its order.
#[derive(Default)]
pub struct SendBatch {
    /// By the index of the worker.
    parts: Vec<Option<Part>>,
}

struct Part {
    worker: Arc<WorkerHandle>,
    /// Each frame's link and length.
    frames: Vec<(LinkId, usize)>,
    bytes: Vec<u8>,
}

impl SendBatch {
    pub fn add(&mut self, link: &Link, frame: &[u8]) {
        let Some((worker, id)) = link.route() else { return };
        self.parts.resize_with(self.parts.len().max(worker.index() + 1), || None);
        let empty = || Part { worker: Arc::clone(worker), frames: Vec::new(), bytes: Vec::new() };
        let part = self.parts[worker.index()].get_or_insert_with(empty);
        part.frames.push((id, frame.len()));
        part.bytes.extend_from_slice(frame);
    }

    pub fn submit(&mut self) {
        for Part { worker, frames, bytes } in self.parts.iter_mut().filter_map(Option::take) {
            worker.submit(move |sockets| {
                let mut start = 0;
                for (id, length) in frames {
                    sockets.send(id, &bytes[start..start + length]);
                    start += length;
                }
            });
        }
    }
}
