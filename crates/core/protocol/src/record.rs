//! What a snapshot says about the entities in view.
//!
//! Server and client keep them in the same order, and a record names one by its rank in that list, as the records before it
//! have left the list. A record is a varint, `ranks skipped << 2 | kind`, and a body that is the same bytes for every
//! viewer, so the server encodes it once.

use serde::{Deserialize, Serialize};

use crate::wire::take;
use crate::{Appearance, EntityId, Key, MAX_ENTITIES, Malformed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// A [`Key`] written against the one before.
    Delta,
    /// A [`Key`] written against [`Key::ZERO`].
    Absolute,
    /// No body.
    Leave,
    /// An `Option<Identity>`, an `Option<Vec<Field>>` for each audience (everyone, party, owner), and an
    /// `Option<Appearance>`.
    Describe,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: EntityId,
    pub kind: u16,
    pub name: String,
}

/// One of an author's own replicated values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// The field's index among its kind's fields.
    pub index: u8,
    pub value: FieldValue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FieldValue {
    Flag(bool),
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Key(Key),
    Leave,
    /// An identity inserts a new entity at this rank. Each list replaces the fields of its audience.
    Describe {
        identity: Option<Identity>,
        fields: [Option<Vec<Field>>; 3],
        appearance: Option<Box<Appearance>>,
    },
}

pub struct RecordWriter<'a> {
    out: &'a mut Vec<u8>,
    rank: usize,
}

impl<'a> RecordWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, rank: 0 }
    }

    /// Starts a record and returns the buffer for its body. Ranks must not decrease.
    #[inline]
    pub fn begin(&mut self, rank: usize, kind: RecordKind) -> &mut Vec<u8> {
        let head = (rank - self.rank) << 2 | kind as usize;
        self.rank = rank;
        match u8::try_from(head) {
            Ok(byte @ ..0x80) => self.out.push(byte),
            _ => crate::append(self.out, &(head as u32)),
        }
        self.out
    }
}

pub struct RecordReader<'a> {
    bytes: &'a [u8],
    rank: usize,
    tick_rate: u8,
}

impl<'a> RecordReader<'a> {
    pub fn new(bytes: &'a [u8], tick_rate: u8) -> Self {
        Self { bytes, rank: 0, tick_rate }
    }

    /// The next record and its rank. `last_key` gives the base for a delta at a rank.
    #[inline]
    pub fn read(&mut self, last_key: impl FnOnce(usize) -> Option<Key>) -> Result<Option<(usize, Record)>, Malformed> {
        if self.bytes.is_empty() {
            return Ok(None);
        }
        let head: u32 = take(&mut self.bytes)?;
        self.rank += (head >> 2) as usize;
        if self.rank >= MAX_ENTITIES {
            return Err(Malformed("too many entities"));
        }
        let kinds = [RecordKind::Delta, RecordKind::Absolute, RecordKind::Leave, RecordKind::Describe];
        let record = match kinds[head as usize & 3] {
            RecordKind::Delta => {
                let base = last_key(self.rank).ok_or(Malformed("a delta without a base"))?;
                Record::Key(Key::read(&base, self.tick_rate, &mut self.bytes)?)
            }
            RecordKind::Absolute => Record::Key(Key::read(&Key::ZERO, self.tick_rate, &mut self.bytes)?),
            RecordKind::Leave => Record::Leave,
            RecordKind::Describe => {
                let (identity, fields, appearance) = take(&mut self.bytes)?;
                Record::Describe { identity, fields, appearance }
            }
        };
        Ok(Some((self.rank, record)))
    }
}
