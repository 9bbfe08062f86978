//! The saved data that several maps share: the newest version of each, kept in memory so that no map waits for the disk.

use std::collections::{BTreeSet, HashMap};

use holm_script::Document;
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

pub(crate) struct Documents {
    newest: HashMap<String, Kept>,
    /// In a cluster, the only ones that may be changed.
    leased: Option<BTreeSet<String>>,
    /// Under those leases.
    changed: BTreeSet<String>,
    /// No version is used twice, so one that is forgotten and read again cannot be taken for an older one.
    last_version: u64,
}

pub(crate) enum Judgement {
    /// With the serial number of the write.
    Accepted(Serial, Vec<Kept>),
    /// These have changed since the proposals were made, and nothing is written.
    Stale(Vec<Kept>),
    Unleased,
}

impl Documents {
    pub(crate) fn new(needs_leases: bool) -> Self {
        let leased = needs_leases.then(BTreeSet::new);
        Self { newest: HashMap::new(), leased, changed: BTreeSet::new(), last_version: 0 }
    }

    pub(crate) fn version(&self, key: &str) -> Option<u64> {
        self.newest.get(key).map(|kept| kept.document.version)
    }

    pub(crate) fn keys(&self) -> Vec<String> {
        self.newest.keys().cloned().collect()
    }

    /// Takes what has been read from the store. Returns it if it differs from what was here.
    pub(crate) fn refresh(&mut self, key: &str, json: String, serial: Serial) -> Option<Kept> {
        if self.newest.get(key).is_some_and(|kept| kept.document.json == json) {
            return None;
        }
        self.last_version += 1;
        let kept = Kept { document: Document { key: key.into(), version: self.last_version, json }, serial };
        self.newest.insert(key.into(), kept.clone()).map(|_| kept)
    }

    /// Whatever has been saved must have been read, so one that is absent is new.
    pub(crate) fn get(&mut self, key: String) -> Kept {
        let new = Kept { document: Document { key: key.clone(), ..Document::default() }, serial: 0 };
        self.newest.entry(key).or_insert(new).clone()
    }

    pub(crate) fn forget(&mut self, key: &str) {
        self.newest.remove(key);
    }

    pub(crate) fn is_leased(&self, key: &str) -> bool {
        self.leased.as_ref().is_none_or(|leased| leased.contains(key))
    }

    pub(crate) fn begin_lease(&mut self, key: &str) {
        self.leased.iter_mut().for_each(|leased| _ = leased.insert(key.into()));
    }

    /// Returns those that have been changed.
    pub(crate) fn end_leases(&mut self) -> BTreeSet<String> {
        self.leased.iter_mut().for_each(BTreeSet::clear);
        std::mem::take(&mut self.changed)
    }

    /// Saves all the proposals with `batch`, or nothing. Those that are accepted or stale are taken out.
    pub(crate) fn propose(&mut self, store: &Store, batch: &mut Batch, proposals: &mut Vec<Document>) -> Judgement {
        if !proposals.iter().all(|proposal| self.is_leased(&proposal.key)) {
            return Judgement::Unleased;
        }
        let is_stale = |it: &mut Document| self.version(&it.key).is_some_and(|newest| newest != it.version);
        let stale: Vec<_> = proposals.extract_if(.., is_stale).map(|it| self.newest[&it.key].clone()).collect();
        if !stale.is_empty() {
            return Judgement::Stale(stale);
        }
        proposals.iter().for_each(|proposal| batch.put_text(DOCUMENTS, &proposal.key, proposal.json.clone()));
        let serial = store.write(std::mem::take(batch));
        let accept = |proposal: Document| {
            self.last_version += 1;
            self.changed.extend(self.leased.is_some().then(|| proposal.key.clone()));
            let kept = Kept { document: Document { version: self.last_version, ..proposal }, serial };
            // A party's last change may come after its last member has gone, and is then only saved.
            self.newest.get_mut(&kept.document.key).into_iter().for_each(|newest| newest.clone_from(&kept));
            kept
        };
        Judgement::Accepted(serial, proposals.drain(..).map(accept).collect())
    }
}
