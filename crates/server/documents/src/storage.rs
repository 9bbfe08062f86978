//! How a document is laid out in the store.
//!
//! A small one is one row of JSON. A large one has a second row, with the patches that have been made since the first
//! was written, so that saving a change costs little more than the change. When that row is full, the first is rewritten.

use std::sync::Arc;

use holm_data::{Document, Key, Patch, Scope, Shape, Value, reuse};
use holm_store::{Batch, DOCUMENTS, ENTRIES, Error, PATCHES, PLAYER_DATA, SCORES, Serial, Store, Table};
use serde::Deserialize;

use crate::Version;

/// A document whose row is shorter than this has no row of patches.
const LARGE_BYTES: usize = 16 << 10;
const MOST_PATCH_BYTES: usize = 8 << 10;

#[derive(Clone, Default)]
pub(crate) struct Layout {
    log: Option<Log>,
    /// The document in memory is not what the rows give, since its declaration has changed.
    pub(crate) needs_whole_write: bool,
}

#[derive(Clone)]
struct Log {
    /// A new number each time that the document is written whole.
    base: u64,
    count: usize,
    /// The JSON of each patch, with commas between.
    text: String,
}

/// A row of [`PATCHES`].
#[derive(Deserialize)]
struct LogRow {
    base: u64,
    patches: Vec<Patch>,
}

pub(crate) struct Stored {
    pub document: Document,
    pub(crate) layout: Layout,
    pub serial: Serial,
}

impl Layout {
    pub(crate) fn has_patches(&self) -> bool {
        self.log.as_ref().is_some_and(|log| log.count > 0)
    }
}

pub(crate) fn row_of(key: &Key) -> (Table, &str) {
    match key.scope() {
        Scope::World | Scope::Map | Scope::Party => (DOCUMENTS, key.as_str()),
        Scope::Player => (PLAYER_DATA, key.rest()),
        Scope::Entry => (ENTRIES, key.rest()),
        Scope::Score => (SCORES, key.rest()),
    }
}

/// Reads a document. Given a `known` version, it reads only the later patches where that is possible.
pub(crate) fn read(
    store: &Store,
    key: &Key,
    shape: Arc<Shape>,
    known: Option<&(Version, Layout)>,
) -> Result<Stored, Error> {
    let (table, row) = row_of(key);
    let damaged = |error| Error::Damaged("saved data", key.to_string(), error);
    let read_log = || -> Result<(Option<LogRow>, Serial), Error> {
        let (json, serial) = store.text(PATCHES, key.as_str())?;
        Ok((json.map(|json| serde_json::from_str(&json)).transpose().map_err(damaged)?, serial))
    };
    let apply = |value: Value, patches: &[Patch]| {
        let misfit = || damaged(serde::de::Error::custom("a patch does not fit it"));
        patches.iter().try_fold(value, |value, patch| patch.apply(&value).ok_or_else(misfit))
    };
    if let Some((version, Layout { log: Some(own), needs_whole_write: false })) = known
        && let (Some(log), serial) = read_log()?
        && let Some(fresh) = log.patches.get(own.count..).filter(|_| log.base == own.base)
    {
        let document = Document { value: apply(version.document.value.clone(), fresh)?, ..version.document.clone() };
        return Ok(Stored { document, layout: Layout { log: Some(log.into()), needs_whole_write: false }, serial });
    }

    let (mut log, mut log_serial) = (None::<LogRow>, 0);
    let (json, serial) = loop {
        let (json, serial) = store.text(table, row)?;
        if json.as_ref().is_none_or(|json| json.len() < LARGE_BYTES) {
            log = None;
            break (json, serial);
        }
        // The two rows belong together only if the log had the same base before the first was read as after.
        let earlier_base = log.map(|log| log.base);
        (log, log_serial) = read_log()?;
        if log.as_ref().map(|log| log.base) == earlier_base {
            break (json, serial);
        }
    };
    let base = json.map(|json| serde_json::from_str(&json)).transpose().map_err(damaged)?.unwrap_or_default();
    let value = apply(base, log.as_ref().map_or(&[], |log| &log.patches))?;
    let mut document = Document::adopt(&value, shape);
    let needs_whole_write = log.is_some() && document.value != value;
    if let Some((version, _)) = known {
        document.value = reuse(&version.document.value, &document.value);
    }
    Ok(Stored {
        document,
        layout: Layout { log: log.map(Log::from), needs_whole_write },
        serial: serial.max(log_serial),
    })
}

/// Adds the rows for a change to a batch.
pub(crate) fn write(
    store: &Store,
    key: &Key,
    (old, new): (&Value, &Value),
    layout: Layout,
    batch: &mut Batch,
) -> Layout {
    if let Layout { log: Some(log), needs_whole_write: false } = &layout
        && !new.is_null()
    {
        let patch = serde_json::to_string(&Patch::between(old, new)).unwrap_or_default();
        if !patch.is_empty() && log.text.len() + patch.len() <= MOST_PATCH_BYTES {
            let text = if log.count == 0 { patch } else { format!("{},{patch}", log.text) };
            return put_log(key, Log { base: log.base, count: log.count + 1, text }, batch);
        }
    }
    write_whole(store, key, new, &layout, batch)
}

pub(crate) fn write_whole(store: &Store, key: &Key, value: &Value, layout: &Layout, batch: &mut Batch) -> Layout {
    let ((table, row), json) = (row_of(key), value.to_string());
    let is_large = json.len() >= LARGE_BYTES;
    if value.is_null() {
        batch.remove_text(table, row);
    } else {
        batch.put_text(table, row, json);
    }
    if is_large {
        return put_log(key, Log { base: store.new_id(), count: 0, text: String::new() }, batch);
    }
    if layout.log.is_some() {
        batch.remove_text(PATCHES, key);
    }
    Layout::default()
}

fn put_log(key: &Key, log: Log, batch: &mut Batch) -> Layout {
    batch.put_text(PATCHES, key, format!(r#"{{"base":{},"patches":[{}]}}"#, log.base, log.text));
    Layout { log: Some(log), needs_whole_write: false }
}

impl From<LogRow> for Log {
    fn from(row: LogRow) -> Self {
        let patches: Vec<String> = row.patches.iter().filter_map(|patch| serde_json::to_string(patch).ok()).collect();
        Self { base: row.base, count: patches.len(), text: patches.join(",") }
    }
}
