//! Holds a query back until the changes that earlier handlers made to what it reads have been decided.

use std::collections::VecDeque;

use holm_data::Query;

use crate::Output;
use crate::data::{Transaction, WINDOW};

#[derive(Default)]
pub(crate) struct HeldQueries(Vec<Held>);

struct Held {
    promise: u64,
    query: Query,
    /// The numbers of the pending transactions that it still waits for.
    awaited: Option<Vec<u64>>,
}

impl HeldQueries {
    pub(crate) fn push(&mut self, promise: u64, query: Query) {
        self.0.push(Held { promise, query, awaited: None });
    }

    /// Moves the queries that have nothing more to wait for to `outputs`.
    pub(crate) fn release(&mut self, pending: &VecDeque<Transaction>, outputs: &mut Vec<Output>) {
        let is_free = |held: &mut Held| {
            let awaited = held.awaited.get_or_insert_with(|| {
                let oldest = pending.iter().take(WINDOW);
                let writers = oldest.filter(|it| it.updates().any(|update| held.query.reads(&update.key)));
                // Past the window, the newest stands for all, so that a query costs little during an outage.
                writers.chain(pending.back().filter(|_| pending.len() > WINDOW)).map(|it| it.number).collect()
            });
            while awaited.pop_if(|number| pending.binary_search_by_key(number, |it| it.number).is_err()).is_some() {}
            awaited.is_empty()
        };
        outputs.extend(self.0.extract_if(.., is_free).map(|held| Output::Query(held.promise, held.query)));
    }
}
