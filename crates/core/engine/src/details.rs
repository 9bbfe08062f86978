//! What is replicated of an entity besides its motion, and who may know it.

use glam::DVec3;
use holm_protocol::{Appearance, EntityId, Field, FieldValue, Identity, Worn, append, encode};
use serde::{Deserialize, Serialize};

use crate::{Audience, FieldDef, KindDef};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartyId(pub u64);

const AUDIENCES: [Audience; 3] = [Audience::Everyone, Audience::Party, Audience::Owner];

/// Who is looking.
#[derive(Clone, Copy)]
pub(crate) struct Onlooker {
    pub(crate) id: EntityId,
    pub(crate) party: Option<PartyId>,
}

/// The version that a viewer has of each audience's fields, and then of the appearance. Zero is none.
pub(crate) type Versions = [u32; 4];
const APPEARANCE: usize = 3;

pub(crate) struct Details {
    pub(crate) audience: Audience,
    pub(crate) owner: Option<EntityId>,
    pub(crate) party: Option<PartyId>,
    pub(crate) values: Vec<FieldValue>,
    pub(crate) name: String,
    /// Changed only through [`Details::change_appearance`].
    pub(crate) appearance: Appearance,
    pub(crate) is_frozen: bool,
    pub(crate) is_departing: bool,
    /// While it is aboard something, its place in that thing's space. Its body has its place in the world.
    pub(crate) berth: DVec3,
    /// For a player, the items that viewers are told of.
    pub(crate) told_worn: Option<Vec<Worn>>,
    encoded_identity: Vec<u8>,
    encoded: [Vec<u8>; 4],
    versions: Versions,
}

impl Details {
    pub(crate) fn new(identity: Identity, KindDef { fields, appearance, .. }: &KindDef) -> Self {
        let mut details = Self {
            audience: Audience::Everyone,
            owner: None,
            party: None,
            values: fields.iter().map(|field| field.default.clone()).collect(),
            name: identity.name.clone(),
            appearance: Appearance::default(),
            is_frozen: false,
            is_departing: false,
            berth: DVec3::ZERO,
            told_worn: None,
            encoded_identity: encode(&Some(identity)),
            encoded: Default::default(),
            versions: [0; 4],
        };
        details.change_appearance(|own| own.clone_from(appearance));
        for audience in AUDIENCES.into_iter().filter(|audience| fields.iter().any(|field| field.audience == *audience))
        {
            details.encode_fields(audience, fields);
        }
        details
    }

    /// Call after changing the value of a field that has this audience.
    pub(crate) fn encode_fields(&mut self, audience: Audience, fields: &[FieldDef]) {
        self.revise(audience as usize, encode_fields(&self.values, audience, fields));
    }

    /// Lets viewers know a player's fields and items as they were a moment ago. Returns whether that is news.
    pub(crate) fn tell(&mut self, values: &[FieldValue], worn: Vec<Worn>, fields: &[FieldDef]) -> bool {
        let mut is_news =
            self.told_worn.replace(worn) != self.told_worn && self.revise(APPEARANCE, self.encode_appearance());
        for audience in AUDIENCES.into_iter().filter(|audience| fields.iter().any(|field| field.audience == *audience))
        {
            is_news |= self.revise(audience as usize, encode_fields(values, audience, fields));
        }
        is_news
    }

    /// Returns whether that changed anything.
    pub(crate) fn change_appearance(&mut self, change: impl FnOnce(&mut Appearance)) -> bool {
        let before = self.appearance.clone();
        change(&mut self.appearance);
        self.appearance != before && self.revise(APPEARANCE, self.encode_appearance())
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.appearance.health.is_some_and(|health| health.left <= 0.0)
    }

    pub(crate) fn is_visible_to(&self, onlooker: Onlooker) -> bool {
        // What was spawned for a party stays with it when its owner leaves.
        match (self.audience, self.party) {
            (Audience::Party, Some(party)) => onlooker.party == Some(party),
            (audience, _) => self.admits(audience, onlooker),
        }
    }

    pub(crate) fn versions_for(&self, onlooker: Onlooker) -> Versions {
        let is_known = |part: usize| AUDIENCES.get(part).is_none_or(|audience| self.admits(*audience, onlooker));
        std::array::from_fn(|part| if is_known(part) { self.versions[part] } else { 0 })
    }

    /// Writes the body of a `Describe` record that takes a viewer from `known` (none for a stranger) to `wanted`.
    pub(crate) fn describe(&self, known: Option<Versions>, wanted: Versions, out: &mut Vec<u8>) {
        match known {
            None => out.extend_from_slice(&self.encoded_identity),
            Some(_) => append(out, &None::<Identity>),
        }
        for ((known, wanted), encoded) in known.unwrap_or_default().into_iter().zip(wanted).zip(&self.encoded) {
            match wanted {
                _ if wanted == known => append(out, &None::<&[Field]>),
                0 => append(out, &Some::<&[Field]>(&[])),
                _ => out.extend_from_slice(encoded),
            }
        }
    }

    fn encode_appearance(&self) -> Vec<u8> {
        match self.told_worn.as_ref().filter(|told| **told != self.appearance.worn) {
            Some(told) => encode(&Some(Appearance { worn: told.clone(), ..self.appearance.clone() })),
            None => encode(&Some(&self.appearance)),
        }
    }

    /// Returns whether it differs.
    fn revise(&mut self, part: usize, encoded: Vec<u8>) -> bool {
        let differs = self.encoded[part] != encoded;
        if differs {
            (self.encoded[part], self.versions[part]) = (encoded, self.versions[part].wrapping_add(1).max(1));
        }
        differs
    }

    fn admits(&self, audience: Audience, onlooker: Onlooker) -> bool {
        let is_owner = self.owner == Some(onlooker.id);
        match audience {
            Audience::Everyone => true,
            Audience::Party => is_owner || (self.party.is_some() && self.party == onlooker.party),
            Audience::Owner => is_owner,
        }
    }
}

fn encode_fields(values: &[FieldValue], audience: Audience, fields: &[FieldDef]) -> Vec<u8> {
    let own = (0..).zip(fields.iter().zip(values)).filter(|(_, (field, _))| field.audience == audience);
    encode(&Some(own.map(|(index, (_, value))| Field { index, value: value.clone() }).collect::<Vec<_>>()))
}
