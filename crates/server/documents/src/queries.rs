//! Answers a script's reads of what no map holds in memory. Each answer is JSON, in the form that `holm.d.ts` describes.

use holm_data::Query;
use holm_data::{Key, Schema, Scope, Value};
use holm_store::{Account, ENTRIES, Error, Row, Score, Serial, Store};
use serde_json::json;

use crate::{SessionId, storage};

/// A page of a collection ends once it holds this much.
const MOST_PAGE_WEIGHT: usize = 2_000_000;

pub(crate) struct Asked {
    pub session: SessionId,
    pub promise: u64,
    pub query: Query,
    /// The query waits for this write, so that it sees the handler's own changes, and reveals none that a crash could undo.
    pub(crate) after: Serial,
}

pub(crate) fn has_account(store: &Store, key: &Key) -> Result<bool, Error> {
    Ok(store.text(Account::TABLE, key.rest())?.0.is_some())
}

/// Returns the answer, and the write that must be saved before that answer is given.
pub fn answer(store: &Store, schema: &Schema, query: &Query) -> Result<(serde_json::Value, Serial), Error> {
    let mut newest = 0;
    let mut read = |key: &Key| -> Result<Option<Value>, Error> {
        let stored = storage::read(store, key, schema.shape_of(key), None)?;
        newest = stored.serial.max(newest);
        let exists = !stored.document.value.is_null() || (key.scope() == Scope::Player && has_account(store, key)?);
        Ok(exists.then(|| stored.document.visible()))
    };
    let answer = match query {
        Query::Get { key } => json!(read(&key.as_str().into())?),
        Query::List { collection, prefix, after, limit } => {
            let start = format!("{collection}/{prefix}");
            // No key holds a NUL, so this is the first that can follow.
            let from = after.iter().map(|after| format!("{collection}/{after}\u{1}")).fold(start.clone(), String::max);
            let (mut page, mut weight) = (Vec::new(), 0);
            for row in store.keys_from(ENTRIES, &from, *limit)? {
                if !row.starts_with(&start) || weight > MOST_PAGE_WEIGHT {
                    break;
                }
                let key = &row[collection.len() + 1..];
                if let Some(data) = read(&Key::entry(collection, key))? {
                    weight += data.weight();
                    page.push(json!({ "key": key, "data": data }));
                }
            }
            page.into()
        }
        Query::Top { board, is_lowest_first, limit } => {
            let (scores, mut rank) = (store.top(board, *is_lowest_first, *limit)?, 0);
            let mut lines = Vec::new();
            for (index, (key, score)) in scores.iter().enumerate() {
                if index == 0 || scores[index - 1].1.score != score.score {
                    rank = index as u64 + 1;
                }
                lines.push(ranking(key, score, rank));
            }
            lines.into()
        }
        Query::Rank { key, is_lowest_first } => {
            let key = Key::from(key.as_str());
            json!(store.rank(key.rest(), *is_lowest_first)?.map(|(score, place)| {
                let mut line = ranking(key.rest(), &score, place.rank);
                line["of"] = place.of.into();
                line
            }))
        }
    };
    Ok((answer, newest))
}

fn ranking(key: &str, score: &Score, rank: u64) -> serde_json::Value {
    let account = key.get(score.board.len() + 1..).unwrap_or_default();
    json!({ "rank": rank, "account": account, "name": score.name, "score": Value::Number(score.score) })
}
