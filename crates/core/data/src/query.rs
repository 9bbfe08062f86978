//! Reads of what is too large to hold.

use serde::Deserialize;

use crate::{Key, Scope};

/// A read of saved data that a map does not hold.
#[derive(Clone, Debug, PartialEq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Query {
    Get {
        key: String,
    },
    List {
        collection: String,
        prefix: String,
        #[ts(optional = nullable)]
        after: Option<String>,
        limit: usize,
    },
    Top {
        board: String,
        is_lowest_first: bool,
        limit: usize,
    },
    Rank {
        key: String,
        is_lowest_first: bool,
    },
}

impl Query {
    /// Whether a change to this document could change the answer.
    pub fn reads(&self, document: &Key) -> bool {
        let is_in = |scope: Scope, group: &str| {
            document.scope() == scope && document.rest().strip_prefix(group).is_some_and(|rest| rest.starts_with('/'))
        };
        match self {
            Self::Get { key } => key == document.as_str(),
            Self::List { collection, .. } => is_in(Scope::Entry, collection),
            Self::Top { board, .. } => is_in(Scope::Score, board),
            Self::Rank { key, .. } => {
                Key::from(key.as_str()).rest().split('/').next().is_some_and(|name| is_in(Scope::Score, name))
            }
        }
    }
}
