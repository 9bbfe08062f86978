//! What is replicated of an entity besides its motion, and who may know it.

use holm_protocol::{EntityId, Identity, encode};
use serde::{Deserialize, Serialize};

use crate::changes::Serial;

/// The encodings of `None`, and of `Some` with an empty list.
const UNCHANGED: u8 = 0;
const NO_FIELDS: [u8; 2] = [1, 0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartyId(pub u64);

/// Who is told of an entity or a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    #[default]
    Everyone,
    /// The entity's party, and its owner.
    Party,
    Owner,
}

/// The owner and party of an entity, and who may see it at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visibility {
    pub audience: Audience,
    pub owner: Option<EntityId>,
    pub party: Option<PartyId>,
}

/// Who is looking.
#[derive(Clone, Copy)]
pub struct Observer {
    pub id: EntityId,
    pub party: Option<PartyId>,
}

/// One of the pieces of a description, each of which is sent only when it has changed.
#[derive(Clone, Copy)]
pub enum Part {
    Fields(Audience),
    Appearance,
}

#[derive(Clone)]
pub(crate) struct Description {
    pub(crate) id: EntityId,
    pub(crate) visibility: Visibility,
    /// The serial of the first frame that had this entity.
    pub(crate) born: Serial,
    /// Whether it stands where it is put, as a wall does.
    pub(crate) is_fixture: bool,
    visibility_changed: Serial,
    identity: Vec<u8>,
    /// Each audience's fields, and then the appearance, with the serial of its last change. One that was never set is empty.
    parts: [(Serial, Vec<u8>); 4],
}

impl Part {
    const ALL: [Self; 4] = [
        Self::Fields(Audience::Everyone),
        Self::Fields(Audience::Party),
        Self::Fields(Audience::Owner),
        Self::Appearance,
    ];

    fn index(self) -> usize {
        match self {
            Self::Fields(audience) => audience as usize,
            Self::Appearance => Audience::ALL.len(),
        }
    }
}

impl Audience {
    pub const ALL: [Self; 3] = [Self::Everyone, Self::Party, Self::Owner];
}

impl Visibility {
    pub fn is_visible_to(&self, observer: Observer) -> bool {
        // An entity that was spawned for a party stays visible to that party alone, even after its owner has left it.
        match (self.audience, self.party) {
            (Audience::Party, Some(party)) => observer.party == Some(party),
            (audience, _) => self.admits(audience, observer),
        }
    }

    fn admits(&self, audience: Audience, observer: Observer) -> bool {
        let is_owner = self.owner == Some(observer.id);
        match audience {
            Audience::Everyone => true,
            Audience::Party => is_owner || (self.party.is_some() && self.party == observer.party),
            Audience::Owner => is_owner,
        }
    }
}

impl Description {
    pub(crate) fn new(identity: &Identity, visibility: Visibility, is_fixture: bool, born: Serial) -> Self {
        let (id, identity) = (identity.id, encode(&Some(identity)));
        Self { id, visibility, born, is_fixture, visibility_changed: born, identity, parts: Default::default() }
    }

    pub(crate) fn has(&self, part: Part, encoded: &[u8]) -> bool {
        self.parts[part.index()].1 == encoded
    }

    pub(crate) fn set(&mut self, part: Part, encoded: Vec<u8>, serial: Serial) {
        self.parts[part.index()] = (serial, encoded);
    }

    pub(crate) fn set_visibility(&mut self, visibility: Visibility, serial: Serial) {
        (self.visibility, self.visibility_changed) = (visibility, serial);
    }

    /// Writes the body of a `Describe` record for an observer who does not know the entity.
    pub(crate) fn write_introduction(&self, observer: Observer, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.identity);
        for (part, (_, encoded)) in Part::ALL.into_iter().zip(&self.parts) {
            if !encoded.is_empty() && self.shows(part, observer) {
                out.extend_from_slice(encoded);
            } else {
                out.push(UNCHANGED);
            }
        }
    }

    /// Writes the body of a `Describe` record for an observer who knows the entity as it was in the frame `known`, or nothing
    /// if there is no news for them. `has_new_party` is whether they have changed party since that frame.
    pub(crate) fn write_changes(&self, observer: Observer, known: Serial, has_new_party: bool, out: &mut Vec<u8>) {
        let (start, mut has_news) = (out.len(), false);
        out.push(UNCHANGED);
        for (part, (changed, encoded)) in Part::ALL.into_iter().zip(&self.parts) {
            let has_new_audience = match part {
                Part::Fields(Audience::Party) => has_new_party || self.visibility_changed > known,
                Part::Fields(Audience::Owner) => self.visibility_changed > known,
                Part::Fields(Audience::Everyone) | Part::Appearance => false,
            };
            let is_shown = self.shows(part, observer);
            let is_news = !encoded.is_empty() && (has_new_audience || (is_shown && *changed > known));
            match (is_news, is_shown) {
                (false, _) => out.push(UNCHANGED),
                (true, false) => out.extend_from_slice(&NO_FIELDS),
                (true, true) => out.extend_from_slice(encoded),
            }
            has_news |= is_news;
        }
        if !has_news {
            out.truncate(start);
        }
    }

    fn shows(&self, part: Part, observer: Observer) -> bool {
        match part {
            Part::Fields(audience) => self.visibility.admits(audience, observer),
            Part::Appearance => true,
        }
    }
}
