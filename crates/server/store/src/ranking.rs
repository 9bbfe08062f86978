//! Reads that the database's indexes answer. They see only what has been committed.

use serde::Deserialize;

use crate::{Error, SCORES, Store, Table, lock};

/// A row of [`SCORES`], as a world's script has written it.
#[derive(Clone, Debug, Deserialize)]
pub struct Score {
    pub board: String,
    pub name: String,
    pub score: f64,
    pub(crate) bucket: i64,
}

/// Where a score stands on its board.
#[derive(Debug, PartialEq, Eq)]
pub struct Rank {
    /// Ranks count from 1, and equal scores share a rank.
    pub rank: u64,
    pub of: u64,
}

impl Store {
    /// The first keys from `from` on, in order.
    pub fn keys_from(&self, table: Table, from: &str, most: usize) -> Result<Vec<String>, Error> {
        lock(&self.reader).keys_from(table, from, most)
    }

    /// The best of a board, each with its key.
    pub fn top(&self, board: &str, is_lowest_first: bool, most: usize) -> Result<Vec<(String, Score)>, Error> {
        let rows = lock(&self.reader).top(board, is_lowest_first, most)?;
        rows.into_iter().map(|(key, json)| parse(&key, &json).map(|score| (key, score))).collect()
    }

    pub fn rank(&self, key: &str, is_lowest_first: bool) -> Result<Option<(Score, Rank)>, Error> {
        let mut reader = lock(&self.reader);
        let Some(json) = reader.get(SCORES, key)? else { return Ok(None) };
        let score = parse(key, &json)?;
        let [better, all] = reader.count_scores(&score, is_lowest_first)?;
        Ok(Some((score, Rank { rank: better + 1, of: all.max(better + 1) })))
    }
}

fn parse(key: &str, json: &str) -> Result<Score, Error> {
    serde_json::from_str(json).map_err(|error| Error::Damaged(SCORES.0, key.into(), error))
}
