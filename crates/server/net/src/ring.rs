//! Linux's fast path: a batch of writes in one system call, through io_uring.
//!
//! It only ever saves work. A write that fails or falls short here is left to the ordinary path, which finds out why.

use std::io::ErrorKind;

use io_uring::types::Fd;
use io_uring::{IoUring, opcode};

use crate::outbox::Write;

const ENTRIES: usize = 128;
/// Fewer writes than this gain nothing, so a quiet worker never sets up a ring.
const FEWEST_WRITES: usize = 8;

/// The outer option is none until a ring is first needed. The inner is none if the kernel or a sandbox refuses one.
#[derive(Default)]
pub(crate) struct Ring(Option<Option<IoUring>>);

impl Ring {
    /// Moves the start of each write's range past what was written.
    pub(crate) fn send(&mut self, wire: &[u8], writes: &mut [Write]) {
        if writes.len() >= FEWEST_WRITES
            && let Some(ring) = self.0.get_or_insert_with(open)
        {
            for writes in writes.chunks_mut(ENTRIES) {
                submit(ring, wire, writes);
            }
        }
    }
}

fn open() -> Option<IoUring> {
    // These flags need Linux 6.0, and from that version on a send with `MSG_DONTWAIT` never waits.
    let ring = IoUring::builder().setup_single_issuer().setup_submit_all().build(ENTRIES as u32);
    ring.inspect_err(|error| tracing::debug!(%error, "writing without io_uring")).ok()
}

#[expect(unsafe_code, reason = "the kernel is handed a pointer")]
fn submit(ring: &mut IoUring, wire: &[u8], writes: &mut [Write]) {
    let mut queue = ring.submission();
    for (index, write) in writes.iter().enumerate() {
        let bytes = &wire[write.bytes.clone()];
        let send = opcode::Send::new(Fd(write.descriptor), bytes.as_ptr(), bytes.len() as u32);
        let entry = send.flags(libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL).build().user_data(index as u64);
        // SAFETY: `wire` is borrowed until this function returns, which it does only once every send has completed.
        unsafe { queue.push(&entry) }.expect("the queue starts empty and has room for a whole chunk");
    }
    drop(queue);

    let mut pending = writes.len();
    while pending > 0 {
        match ring.submit_and_wait(pending) {
            Err(error) if !matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {
                // Unwinding would free bytes that the kernel may yet read.
                tracing::error!(%error, "io_uring failed");
                std::process::abort();
            }
            _ => {
                for done in ring.completion() {
                    writes[done.user_data() as usize].bytes.start += done.result().max(0) as usize;
                    pending -= 1;
                }
            }
        }
    }
}
