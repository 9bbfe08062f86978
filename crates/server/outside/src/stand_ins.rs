//! The replies that a test gives in place of other services.

use parking_lot::Mutex;

use crate::{Exchange, Reply};

const MOST_KEPT: usize = 10_000;

#[derive(Default)]
pub struct StandIns {
    /// Each with the start of the URLs that it answers. Without a reply, the request fails.
    replies: Mutex<Vec<(String, Option<Reply>)>>,
    requests: Mutex<Vec<Exchange>>,
}

impl StandIns {
    /// Among those that match a request, the newest answers it.
    pub fn add(&self, start: String, reply: Option<Reply>) {
        self.replies.lock().push((start, reply));
    }

    pub fn requests(&self) -> Vec<Exchange> {
        self.requests.lock().clone()
    }

    pub(crate) fn send(&self, exchange: &Exchange) -> Result<Reply, String> {
        let mut requests = self.requests.lock();
        if requests.len() < MOST_KEPT {
            requests.push(exchange.clone());
        }
        match self.replies.lock().iter().rfind(|(start, _)| exchange.url.starts_with(start)) {
            Some((_, reply)) => reply.clone().ok_or_else(|| "the test has made it unreachable".into()),
            None => Err(format!("tests reach no network: give {} a stand-in with `world.reply`", exchange.url)),
        }
    }
}
