//! The numbered list of entities in view, which mirrors the one that the server keeps for this client.

use holm_protocol::{Level, Malformed, Record, RecordReader, Snapshot};

use crate::Remote;

#[derive(Default)]
pub(crate) struct Roster {
    pub(crate) places: Vec<Option<Remote>>,
}

impl Roster {
    /// `time` is the snapshot's, and nothing before `horizon` will be drawn again.
    pub(crate) fn apply(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        time: f64,
        horizon: f64,
    ) -> Result<(), Malformed> {
        const UNKNOWN: Malformed = Malformed("news of an entity that was never introduced");
        let mut reader = RecordReader::new(snapshot.records, level.tick_rate);
        while let Some((place, record)) = reader.read(|place| self.places.get(place)?.as_ref()?.last_key())? {
            if place >= self.places.len() {
                self.places.resize_with(place + 1, || None);
            }
            let entry = &mut self.places[place];
            match record {
                Record::Key(key) => {
                    let age = snapshot.tick.0.wrapping_sub(key.tick.0);
                    entry.as_mut().ok_or(UNKNOWN)?.push(key, time, age, horizon);
                }
                Record::Leave => drop(entry.take().ok_or(UNKNOWN)?),
                Record::Describe { identity, fields } => {
                    if let Some(identity) = identity {
                        level.kinds.get(usize::from(identity.kind)).ok_or(Malformed("unknown kind"))?;
                        *entry = Some(Remote::new(identity));
                    }
                    let known = &mut entry.as_mut().ok_or(UNKNOWN)?.fields;
                    for (known, news) in known.iter_mut().zip(fields) {
                        *known = news.unwrap_or_else(|| std::mem::take(known));
                    }
                }
            }
        }
        Ok(())
    }
}
