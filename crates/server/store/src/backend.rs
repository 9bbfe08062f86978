//! What the store needs of a database.

use std::collections::BTreeMap;

use crate::queue::Changes;
use crate::{Error, Score, Serial, Table, Time};

/// One transaction. After a failure the same one is sent again, with the same serial number.
pub(crate) struct Commit<'a> {
    pub(crate) changes: &'a Changes,
    /// The marks of the leases that end with it.
    pub(crate) released: &'a [u64],
    pub(crate) serial: Serial,
}

pub(crate) trait Backend: Send {
    /// Returns a number that no other start has had.
    fn count_start(&mut self) -> Result<u64, Error>;

    fn get(&mut self, table: Table, key: &str) -> Result<Option<String>, Error>;

    /// Returns the unexpired rows that have the greatest keys.
    fn list(&mut self, table: Table, most: usize, now: Time) -> Result<BTreeMap<String, String>, Error>;

    fn keys_from(&mut self, table: Table, from: &str, most: usize) -> Result<Vec<String>, Error>;

    fn rows_from(&mut self, table: Table, from: &str, most: usize) -> Result<Vec<(String, String)>, Error>;

    /// The keys and rows of a board's best scores, in order.
    fn top(&mut self, board: &str, is_lowest_first: bool, most: usize) -> Result<Vec<(String, String)>, Error>;

    /// How many on its board are better than this one, and how many there are in all.
    fn count_scores(&mut self, score: &Score, is_lowest_first: bool) -> Result<[u64; 2], Error>;

    fn commit(&mut self, commit: &Commit) -> Result<(), Error>;

    fn sweep(&mut self, now: Time) -> Result<(), Error>;
}
