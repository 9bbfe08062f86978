//! All the documents that belong to one player, for an export, a change of name or a deletion.

use std::sync::Arc;
use std::time::Duration;

use holm_common::clock;
use holm_data::{Document, Key, Value};
use holm_store::{ENTRIES, Error, OwnParty, SCORES, Store, Table};

use crate::session::DocumentSession;
use crate::{Documents, storage};

const KEYS_PER_READ: usize = 500;
/// Each group is locked and saved as one.
const KEYS_PER_GROUP: usize = 200;
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
const LOCK_PAUSE: Duration = Duration::from_millis(10);

impl Documents {
    /// Returns the keys of a player's document, their party's, their scores, and the entries whose keys start with their account.
    /// It finds only what has been committed, and waits for the store.
    pub fn keys_of(&self, account: u64) -> Result<Vec<Key>, Error> {
        let store = &self.store;
        let party = store.get::<OwnParty>(account, 0)?.map_or(account, |own| own.party);
        let mut keys = vec![Key::player(account), Key::party(party)];
        for board in folders(store, SCORES, 2)? {
            if store.text(SCORES, &format!("{board}{account}"))?.0.is_some() {
                keys.push(format!("score {board}{account}").as_str().into());
            }
        }
        for collection in folders(store, ENTRIES, 1)? {
            let start = format!("{collection}{account}");
            let mut from = start.clone();
            loop {
                let mut rows = store.keys_from(ENTRIES, &from, KEYS_PER_READ)?;
                rows.retain(|row| row.starts_with(&start));
                let found = rows.iter().map(|row| Key::from(format!("entry {row}").as_str()));
                keys.extend(found.filter(|key| key.account() == Some(account)));
                let Some(last) = rows.last().filter(|_| rows.len() == KEYS_PER_READ) else { break };
                from = format!("{last}\u{1}");
            }
        }
        Ok(keys)
    }

    /// A document as it is saved, with any fields that are no longer declared. It waits for the store.
    pub fn read_saved(&self, key: &Key) -> Result<Value, Error> {
        let shape = self.state.lock().schema.shape_of(key);
        Ok(storage::read(&self.store, key, shape, None)?.document.value)
    }

    /// Changes documents as a map would, under their locks. Null removes one. Returns false if any could not be had.
    pub async fn rewrite(self: &Arc<Self>, keys: &[Key], change: impl Fn(&Value) -> Value) -> bool {
        let (mut session, _) = DocumentSession::open(self, "");
        for group in keys.chunks(KEYS_PER_GROUP) {
            let (mut group, began) = (group.to_vec(), clock::now());
            let versions = loop {
                let locked = session.lock(vec![group.clone()], clock::now());
                if locked.is_any {
                    break locked.versions;
                } else if clock::now() - began > LOCK_PATIENCE {
                    return false;
                }
                // A document that cannot be read is skipped, since no map can use it either.
                group.retain(|key| locked.failures.iter().all(|(failed, _)| failed != key));
                tokio::time::sleep(LOCK_PAUSE).await;
            };
            let changes = versions
                .into_iter()
                .map(|(key, version)| (key, Document::adopt(&change(&version.document.value), version.document.shape)));
            session.save(changes.collect(), Vec::new());
        }
        true
    }
}

/// Returns each distinct prefix of a table's keys, up to and including slash number `slashes`.
fn folders(store: &Store, table: Table, slashes: usize) -> Result<Vec<String>, Error> {
    let (mut found, mut from) = (Vec::new(), String::new());
    while let Some(key) = store.keys_from(table, &from, 1)?.pop() {
        let end = key.match_indices('/').nth(slashes - 1).map_or(key.len(), |(at, _)| at);
        found.push(format!("{}/", &key[..end]));
        // `0` is the character after `/`, so this skips every key with that prefix.
        from = format!("{}0", &key[..end]);
    }
    Ok(found)
}
