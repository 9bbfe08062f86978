//! The switches of the admin page, as this node last heard of them.

use std::sync::Arc;

use holm_common::{Event, Events, Topic};
use holm_store::{Error, Rules, Store};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::word_list::WordList;

/// The key of their row.
pub const RULES: &str = "world";

pub struct LiveRules {
    current: Mutex<Arc<RulesInForce>>,
    events: Events,
}

#[derive(Serialize, Deserialize)]
pub struct RulesChanged(pub Rules);

impl Event for RulesChanged {
    const TOPIC: Topic = Topic::Rules;
}

#[derive(Default)]
pub struct RulesInForce {
    pub saved: Rules,
    pub words: WordList,
}

impl LiveRules {
    /// With `closes_world`, the world is closed from now on, whatever a later start asks for.
    pub fn open(store: &Store, events: Events, closes_world: bool) -> Result<Self, Error> {
        let (book, mut rules) =
            (Self { current: Mutex::default(), events }, store.get::<Rules>(RULES, 0)?.unwrap_or_default());
        if closes_world && !rules.is_closed {
            (rules.is_closed, rules.version) = (true, rules.version + 1);
            store.put(RULES, &rules);
        }
        book.adopt(rules);
        Ok(book)
    }

    pub fn current(&self) -> Arc<RulesInForce> {
        Arc::clone(&self.current.lock())
    }

    /// Puts new rules, which have been saved, into force on every node.
    pub fn publish(&self, rules: Rules) {
        self.events.publish(|| RulesChanged(rules.clone()));
        self.adopt(rules);
    }

    /// Does nothing unless they are newer than the present ones.
    pub fn adopt(&self, rules: Rules) {
        if rules.version <= self.current().saved.version {
            return;
        }
        let newer = RulesInForce { words: WordList::new(&rules.words), saved: rules };
        let mut present = self.current.lock();
        if newer.saved.version > present.saved.version {
            *present = newer.into();
        }
    }
}
