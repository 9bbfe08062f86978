//! What is replicated of an entity besides its motion, and who may know it.

use holm_protocol::{EntityId, Field, Identity, append, encode};
use serde::{Deserialize, Serialize};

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

/// The version of each audience's fields, and then of the appearance. Zero stands for none.
pub(crate) type Versions = [u32; 4];

#[derive(Clone)]
pub(crate) struct Description {
    pub(crate) id: EntityId,
    pub(crate) visibility: Visibility,
    versions: Versions,
    identity: Vec<u8>,
    parts: [Vec<u8>; 4],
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
    pub(crate) fn new(identity: &Identity, visibility: Visibility) -> Self {
        let (versions, parts) = Default::default();
        Self { id: identity.id, visibility, versions, identity: encode(&Some(identity)), parts }
    }

    /// Returns whether the part has changed.
    pub(crate) fn set(&mut self, part: Part, value: &impl Serialize) -> bool {
        let index = match part {
            Part::Fields(audience) => audience as usize,
            Part::Appearance => Audience::ALL.len(),
        };
        let encoded = encode(&Some(value));
        if self.parts[index] == encoded {
            return false;
        }
        (self.parts[index], self.versions[index]) = (encoded, self.versions[index].wrapping_add(1).max(1));
        true
    }

    pub(crate) fn versions_for(&self, observer: Observer) -> Versions {
        let is_known = |part: usize| Audience::ALL.get(part).is_none_or(|it| self.visibility.admits(*it, observer));
        std::array::from_fn(|part| if is_known(part) { self.versions[part] } else { 0 })
    }

    /// Writes the body of a `Describe` record that takes a viewer from `known` to `wanted`. `None` introduces the entity.
    pub(crate) fn write(&self, known: Option<Versions>, wanted: Versions, out: &mut Vec<u8>) {
        match known {
            None => out.extend_from_slice(&self.identity),
            Some(_) => append(out, &None::<Identity>),
        }
        for ((known, wanted), encoded) in known.unwrap_or_default().into_iter().zip(wanted).zip(&self.parts) {
            match wanted {
                _ if wanted == known => append(out, &None::<&[Field]>),
                0 => append(out, &Some::<&[Field]>(&[])),
                _ => out.extend_from_slice(encoded),
            }
        }
    }
}
