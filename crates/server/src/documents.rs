//! The saved data that several maps share: the newest version of each, kept in memory so that no map waits for the disk.

use std::collections::HashMap;

use holm_script::{Answer, Document};
use holm_store::{Batch, DOCUMENTS, Serial, Store};

pub(crate) const WORLD_KEY: &str = "world";

pub(crate) fn map_key(id: &str) -> String {
    format!("map {}", id.to_lowercase())
}

/// A document, and the write that makes it safe.
#[derive(Clone, Default)]
pub(crate) struct Kept {
    pub(crate) document: Document,
    pub(crate) serial: Serial,
}

#[derive(Default)]
pub(crate) struct Documents(HashMap<String, Kept>);

impl Kept {
    pub(crate) fn read(store: &Store, key: String) -> Result<Self, holm_store::Error> {
        let (json, serial) = store.text(DOCUMENTS, &key)?;
        Ok(Self { document: Document { key, version: 0, json: json.unwrap_or_default() }, serial })
    }
}

impl Documents {
    /// One that is in memory already is newer, and stays.
    pub(crate) fn adopt(&mut self, kept: Kept) {
        self.0.entry(kept.document.key.clone()).or_insert(kept);
    }

    /// Whatever has been saved must have been adopted, so one that is absent is new.
    pub(crate) fn get(&mut self, key: String) -> Kept {
        let new = Kept { document: Document { key: key.clone(), ..Document::default() }, serial: 0 };
        self.0.entry(key).or_insert(new).clone()
    }

    pub(crate) fn forget(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// Takes each change that was made from the newest version, and saves those with `batch`, all or nothing.
    /// Returns that write's serial number, and for each proposal what the newest now is.
    pub(crate) fn propose(
        &mut self,
        store: &Store,
        mut batch: Batch,
        proposals: Vec<Document>,
    ) -> (Serial, Vec<(Kept, Answer)>) {
        let judge = |proposal: Document| match self.0.get(&proposal.key) {
            Some(newest) if newest.document.version != proposal.version => (newest.clone(), Answer::Refused),
            _ => {
                batch.put_text(DOCUMENTS, &proposal.key, proposal.json.clone());
                (Kept { document: Document { version: proposal.version + 1, ..proposal }, serial: 0 }, Answer::Accepted)
            }
        };
        let mut answers: Vec<_> = proposals.into_iter().map(judge).collect();
        let serial = store.write(batch);
        for (kept, _) in answers.iter_mut().filter(|(_, answer)| *answer == Answer::Accepted) {
            kept.serial = serial;
            // A party's last change may come after its last member has gone, and is then only saved.
            self.0.get_mut(&kept.document.key).into_iter().for_each(|newest| newest.clone_from(kept));
        }
        (serial, answers)
    }
}
