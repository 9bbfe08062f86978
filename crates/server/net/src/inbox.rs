//! What a worker has read from one client, waiting for whoever has that client's connection.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use holm_protocol::ClientMessage;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::audience::Audience;
use crate::connection::CloseReason;

/// While this many messages wait, no more are read, so a client that floods is held back by its own socket.
const FULL: usize = 16;

/// Names the clients of one reader that have news, so that it need not look at the rest.
#[derive(Default)]
pub struct ReadyList {
    names: Mutex<Vec<u32>>,
    news: Notify,
}

/// The lists that have had their first news in a worker's round. Their readers are woken at its end, and find it all at once.
#[derive(Default)]
pub(crate) struct Wakeups(Vec<Arc<ReadyList>>);

/// One client's entry in a ready list.
#[derive(Default)]
pub(crate) struct Subscription {
    reader: Option<(Arc<ReadyList>, u32)>,
    /// Whether the reader has been told of news, and has yet to reach the end of it.
    pub(crate) is_listed: bool,
}

#[derive(Default)]
pub(crate) struct Inbox(Mutex<State>);

#[derive(Default)]
struct State {
    messages: VecDeque<ClientMessage>,
    /// Why there will be no more messages.
    end: Option<CloseReason>,
    is_backed_up: bool,
    subscription: Subscription,
    /// While there is none, the client's voice waits here like any other message.
    audience: Weak<Audience>,
}

pub(crate) struct Taken {
    pub(crate) message: Result<Option<ClientMessage>, CloseReason>,
    /// Whether there is nothing more to take until the reader is next told of news.
    pub(crate) is_last: bool,
    pub(crate) is_backed_up: bool,
}

impl ReadyList {
    /// Moves the names to the end of `names`.
    pub fn take(&self, names: &mut Vec<u32>) {
        names.append(&mut self.names.lock());
    }

    /// Waits for news. A reader that looks at regular times need not call it.
    pub async fn news(&self) {
        self.news.notified().await;
    }
}

impl Wakeups {
    pub(crate) fn wake(&mut self) {
        for list in self.0.drain(..) {
            list.news.notify_one();
        }
    }
}

impl Subscription {
    /// The reader must look for news by itself once, since some may have come before this.
    pub(crate) fn new(reader: Option<(Arc<ReadyList>, u32)>) -> Self {
        Self { reader, is_listed: true }
    }

    #[inline]
    pub(crate) fn announce(&mut self, wakeups: &mut Wakeups) {
        if !std::mem::replace(&mut self.is_listed, true)
            && let Some((list, name)) = &self.reader
        {
            let mut names = list.names.lock();
            if names.is_empty() {
                wakeups.0.push(Arc::clone(list));
            }
            names.push(*name);
        }
    }
}

impl Inbox {
    pub(crate) fn subscribe(&self, reader: Option<(Arc<ReadyList>, u32)>) {
        self.0.lock().subscription = Subscription::new(reader);
    }

    /// Empties `messages` into the inbox. Returns whether it is now full.
    #[inline]
    pub(crate) fn deliver(&self, messages: &mut Vec<ClientMessage>, wakeups: &mut Wakeups) -> bool {
        let mut state = self.0.lock();
        state.messages.extend(messages.drain(..));
        state.subscription.announce(wakeups);
        state.messages.len() >= FULL
    }

    pub(crate) fn set_audience(&self, audience: &Arc<Audience>) {
        self.0.lock().audience = Arc::downgrade(audience);
    }

    pub(crate) fn audience(&self) -> Option<Arc<Audience>> {
        self.0.lock().audience.upgrade()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.lock().messages.len() >= FULL
    }

    pub(crate) fn set_end(&self, reason: CloseReason, wakeups: &mut Wakeups) {
        let mut state = self.0.lock();
        state.end.get_or_insert(reason);
        state.subscription.announce(wakeups);
    }

    pub(crate) fn set_backed_up(&self, is_backed_up: bool, wakeups: &mut Wakeups) {
        let mut state = self.0.lock();
        state.is_backed_up = is_backed_up;
        state.subscription.announce(wakeups);
    }

    pub(crate) fn end(&self) -> Option<CloseReason> {
        self.0.lock().end
    }

    #[inline]
    pub(crate) fn take(&self) -> Taken {
        let mut state = self.0.lock();
        let message = match (state.messages.pop_front(), state.end) {
            (None, Some(reason)) => Err(reason),
            (message, _) => Ok(message),
        };
        let is_last = state.messages.is_empty() && state.end.is_none();
        state.subscription.is_listed = !is_last;
        Taken { message, is_last, is_backed_up: state.is_backed_up }
    }
}
