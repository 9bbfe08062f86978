//! The handle to a client's transport, which stays with its worker.

use std::sync::Arc;

use crate::audience::Audience;
use crate::inbox::Inbox;
use crate::worker::{Command, WorkerHandle};

/// Names one link among those that its worker has ever had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

/// Dropping it ends the transport, once all that was sent before has been written. The default one stands in for a link that has
/// been lost: it brings nothing, and takes anything.
#[derive(Default)]
pub struct Link(Option<Open>);

struct Open {
    worker: Arc<WorkerHandle>,
    id: LinkId,
    inbox: Arc<Inbox>,
    is_closing: bool,
}

impl Link {
    pub(crate) fn new(worker: Arc<WorkerHandle>, id: LinkId, inbox: Arc<Inbox>) -> Self {
        Self(Some(Open { worker, id, inbox, is_closing: false }))
    }

    /// Returns the worker to which a job must go in order to send to this link, and the link's name there.
    #[inline]
    pub fn route(&self) -> Option<(&Arc<WorkerHandle>, LinkId)> {
        self.0.as_ref().map(|open| (&open.worker, open.id))
    }

    pub fn send(&self, frame: Vec<u8>) {
        if let Some(open) = &self.0 {
            open.worker.push(Command::Send(open.id, frame));
        }
    }

    /// Has the client's voice go straight to an audience, until that is dropped.
    pub fn set_audience(&self, audience: &Arc<Audience>) {
        if let Some(open) = &self.0 {
            open.inbox.set_audience(audience);
        }
    }

    /// Ends the transport in its own orderly way, and leaves a lost link in its place.
    pub(crate) fn close(&mut self) {
        if let Some(mut open) = self.0.take() {
            open.is_closing = true;
        }
    }

    #[inline]
    pub(crate) fn inbox(&self) -> Option<&Inbox> {
        self.0.as_ref().map(|open| &*open.inbox)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.worker.push(Command::End { id: self.id, is_orderly: self.is_closing });
    }
}
