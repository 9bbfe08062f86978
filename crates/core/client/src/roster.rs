//! The list of entities in view, which mirrors the one that the server keeps for this client.

use std::sync::LazyLock;

use holm_protocol::{
    Appearance, EntityId, Field, Identity, Key, Level, MAX_ENTITIES, Malformed, Record, RecordReader, Snapshot, Tick,
    Validate,
};
use holm_sim::Mode;

use crate::path::Path;

/// An entity in view.
pub struct Remote {
    pub identity: Identity,
    /// The fields of each audience: everyone, party, owner.
    fields: [Vec<Field>; 3],
    /// This is `None` while the entity has its kind's default appearance.
    pub appearance: Option<Box<Appearance>>,
    /// Rises with each change to its fields or appearance.
    pub revision: u32,
}

impl Remote {
    pub fn look(&self) -> &Appearance {
        static DEFAULT: LazyLock<Appearance> = LazyLock::new(Appearance::default);
        self.appearance.as_deref().unwrap_or(&DEFAULT)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().flatten()
    }
}

/// An entity has one place for as long as it is in view, which is its index in the first three lists. Nearly all records are
/// keys, so the keys have a compact list of their own.
#[derive(Default)]
pub(crate) struct Roster {
    pub(crate) remotes: Vec<Option<Remote>>,
    newest_keys: Vec<Option<Key>>,
    /// Paths are kept only once something has been drawn, since most bots never draw.
    paths: Option<Vec<Option<Path>>>,
    /// The places in the server's order, by rank.
    order: Vec<u32>,
    free_places: Vec<u32>,
    /// The solid entities that the last snapshot has changed, with their places, or has taken out of view.
    pub(crate) changed_solids: Vec<(EntityId, Option<usize>)>,
    /// The places of the wheeled vehicles and the light bodies.
    pub(crate) forecastable: Vec<usize>,
}

impl Roster {
    /// Applies a snapshot's records. `time` is the snapshot's time, and nothing before `horizon` will be drawn again.
    pub(crate) fn apply(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        time: f64,
        horizon: f64,
    ) -> Result<(), Malformed> {
        const UNKNOWN: Malformed = Malformed("news of an entity that was never introduced");
        self.changed_solids.clear();
        let mut reader = RecordReader::new(snapshot.records, level.tick_rate);
        while let Some((rank, record)) = reader.read(|rank| self.newest_keys[*self.order.get(rank)? as usize])? {
            if matches!(record, Record::Describe { identity: Some(_), .. }) {
                self.make_place(rank)?;
            }
            let place = *self.order.get(rank).ok_or(UNKNOWN)? as usize;
            match record {
                Record::Key(key) => {
                    self.newest_keys[place] = Some(key);
                    if let Some(paths) = &mut self.paths {
                        paths[place].as_mut().ok_or(UNKNOWN)?.push(key, time, age(&key, snapshot.tick), horizon);
                    }
                }
                Record::Leave => {
                    if level.has_solids {
                        self.note_solid(level, place, false);
                        self.forecastable.retain(|other| *other != place);
                    }
                    self.free_places.push(self.order.remove(rank));
                    self.set(place, None);
                }
                Record::Describe { identity, fields, appearance } => {
                    if let Some(identity) = identity {
                        let kind = level.kinds.get(usize::from(identity.kind)).ok_or(Malformed("unknown kind"))?;
                        if kind.light.is_some() || matches!(kind.movement.mode, Mode::Wheels(_)) {
                            self.forecastable.push(place);
                        }
                        self.set(
                            place,
                            Some(Remote { identity, fields: Default::default(), appearance: None, revision: 0 }),
                        );
                    }
                    let remote = self.remotes.get_mut(place).and_then(Option::as_mut).ok_or(UNKNOWN)?;
                    for (known, news) in remote.fields.iter_mut().zip(fields) {
                        *known = news.unwrap_or_else(|| std::mem::take(known));
                    }
                    appearance.as_deref().map_or(Ok(()), Validate::check)?;
                    remote.appearance = appearance.or(remote.appearance.take());
                    remote.revision = remote.revision.wrapping_add(1);
                }
            }
            if level.has_solids {
                self.note_solid(level, place, true);
            }
        }
        Ok(())
    }

    /// The entity at a place, and its newest key.
    pub(crate) fn keyed(&self, place: usize) -> Option<(&Remote, Key)> {
        self.remotes.get(place)?.as_ref().zip(self.newest_keys[place])
    }

    /// The id, kind and newest key of each wheeled vehicle that can be bumped.
    pub(crate) fn vehicles(&self, level: &Level) -> impl Iterator<Item = (EntityId, u16, Key)> {
        let all = self.forecastable.iter().filter_map(|place| self.keyed(*place));
        all.filter(|(it, _)| level.kinds[usize::from(it.identity.kind)].light.is_none() && !it.look().is_passable)
            .map(|(it, key)| (it.identity.id, it.identity.kind, key))
    }

    fn note_solid(&mut self, level: &Level, place: usize, is_in_view: bool) {
        let Some(remote) = &self.remotes[place] else { return };
        let change = (remote.identity.id, is_in_view.then_some(place));
        if level.solid_of(remote.identity.kind, remote.look()).is_some() && self.changed_solids.last() != Some(&change)
        {
            self.changed_solids.push(change);
        }
    }

    /// The newest key of each entity of a kind.
    pub(crate) fn keys_of(&self, kind: u16) -> impl Iterator<Item = (EntityId, Key)> {
        self.remotes.iter().zip(&self.newest_keys).filter_map(move |(remote, key)| {
            Some((remote.as_ref().filter(|remote| remote.identity.kind == kind)?.identity.id, (*key)?))
        })
    }

    /// Returns each place with its entity and its path, and creates them on first use. `tick` and `time` are those of the newest snapshot.
    pub(crate) fn paths(&mut self, tick: Tick, time: f64) -> impl Iterator<Item = (usize, &Remote, &mut Path)> {
        let start = |(remote, key): (&Option<Remote>, &Option<Key>)| {
            let mut path = Path::new(&remote.as_ref()?.identity);
            if let Some(key) = key {
                path.push(*key, time, age(key, tick), time);
            }
            Some(path)
        };
        let paths = self.paths.get_or_insert_with(|| self.remotes.iter().zip(&self.newest_keys).map(start).collect());
        let pairs = self.remotes.iter().zip(paths).enumerate();
        pairs.filter_map(|(place, (remote, path))| Some((place, remote.as_ref()?, path.as_mut()?)))
    }

    /// Finds a free place for an entity that enters the list at this rank.
    fn make_place(&mut self, rank: usize) -> Result<(), Malformed> {
        if rank > self.order.len() || self.order.len() >= MAX_ENTITIES {
            return Err(Malformed("an entity beyond the end of the list"));
        }
        let place = self.free_places.pop().unwrap_or(self.remotes.len() as u32);
        self.order.insert(rank, place);
        self.set(place as usize, None);
        Ok(())
    }

    fn set(&mut self, place: usize, remote: Option<Remote>) {
        let length = self.remotes.len().max(place + 1);
        self.remotes.resize_with(length, || None);
        self.newest_keys.resize(length, None);
        if let Some(paths) = &mut self.paths {
            paths.resize_with(length, || None);
            paths[place] = remote.as_ref().map(|remote| Path::new(&remote.identity));
        }
        (self.remotes[place], self.newest_keys[place]) = (remote, None);
    }
}

fn age(key: &Key, now: Tick) -> u32 {
    now.0.wrapping_sub(key.tick.0)
}
