//! The switches of the admin page, as this node last heard of them.

use std::sync::{Arc, Mutex};

use holm_store::{Error, Rules, Store};

use crate::lock;
use crate::word_list::WordList;

/// The key of their row.
pub(crate) const RULES: &str = "world";

#[derive(Default)]
pub(crate) struct LiveRules(Mutex<Arc<RulesInForce>>);

#[derive(Default)]
pub(crate) struct RulesInForce {
    pub(crate) saved: Rules,
    pub(crate) words: WordList,
}

impl LiveRules {
    /// With `closes_world`, the world is closed from now on, whatever a later start asks for.
    pub(crate) fn open(store: &Store, closes_world: bool) -> Result<Self, Error> {
        let (book, mut rules) = (Self::default(), store.get::<Rules>(RULES, 0)?.unwrap_or_default());
        if closes_world && !rules.is_closed {
            (rules.is_closed, rules.version) = (true, rules.version + 1);
            store.put(RULES, &rules);
        }
        book.adopt(rules);
        Ok(book)
    }

    pub(crate) fn current(&self) -> Arc<RulesInForce> {
        Arc::clone(&lock(&self.0))
    }

    /// Does nothing unless they are newer than the present ones.
    pub(crate) fn adopt(&self, rules: Rules) {
        if rules.version <= self.current().saved.version {
            return;
        }
        let newer = RulesInForce { words: WordList::new(&rules.words), saved: rules };
        let mut present = lock(&self.0);
        if newer.saved.version > present.saved.version {
            *present = newer.into();
        }
    }
}
