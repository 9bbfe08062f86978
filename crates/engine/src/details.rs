//! What is replicated of an entity besides its motion, and who may know it.

use holm_protocol::{EntityId, Field, FieldValue, Identity, append, encode};

use crate::{Audience, FieldDef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartyId(pub u64);

const AUDIENCES: [Audience; 3] = [Audience::Everyone, Audience::Party, Audience::Owner];

/// Who is looking.
#[derive(Clone, Copy)]
pub(crate) struct Onlooker {
    pub(crate) id: EntityId,
    pub(crate) party: Option<PartyId>,
}

/// The version of each audience's fields that a viewer has. Zero is no fields.
pub(crate) type Versions = [u32; 3];

pub(crate) struct Details {
    pub(crate) audience: Audience,
    pub(crate) owner: Option<EntityId>,
    pub(crate) party: Option<PartyId>,
    pub(crate) values: Vec<FieldValue>,
    encoded_identity: Vec<u8>,
    encoded_fields: [Vec<u8>; 3],
    versions: Versions,
}

impl Details {
    pub(crate) fn new(identity: Identity, fields: &[FieldDef]) -> Self {
        let mut details = Self {
            audience: Audience::Everyone,
            owner: None,
            party: None,
            values: fields.iter().map(|field| field.default.clone()).collect(),
            encoded_identity: encode(&Some(identity)),
            encoded_fields: Default::default(),
            versions: [0; 3],
        };
        for audience in AUDIENCES.into_iter().filter(|audience| fields.iter().any(|field| field.audience == *audience))
        {
            details.encode_fields(audience, fields);
        }
        details
    }

    /// Call after changing the value of a field that has this audience.
    pub(crate) fn encode_fields(&mut self, audience: Audience, fields: &[FieldDef]) {
        let list: Vec<Field> = (0..)
            .zip(fields.iter().zip(&self.values))
            .filter(|(_, (field, _))| field.audience == audience)
            .map(|(index, (_, value))| Field { index, value: value.clone() })
            .collect();
        self.encoded_fields[audience as usize] = encode(&Some(list));
        self.versions[audience as usize] = self.versions[audience as usize].wrapping_add(1).max(1);
    }

    pub(crate) fn is_visible_to(&self, onlooker: Onlooker) -> bool {
        self.admits(self.audience, onlooker)
    }

    pub(crate) fn versions_for(&self, onlooker: Onlooker) -> Versions {
        AUDIENCES.map(|audience| if self.admits(audience, onlooker) { self.versions[audience as usize] } else { 0 })
    }

    /// Writes the body of a `Describe` record that takes a viewer from `known` (none for a stranger) to `wanted`.
    pub(crate) fn describe(&self, known: Option<Versions>, wanted: Versions, out: &mut Vec<u8>) {
        match known {
            None => out.extend_from_slice(&self.encoded_identity),
            Some(_) => append(out, &None::<Identity>),
        }
        for ((known, wanted), encoded) in known.unwrap_or_default().into_iter().zip(wanted).zip(&self.encoded_fields) {
            match wanted {
                _ if wanted == known => append(out, &None::<&[Field]>),
                0 => append(out, &Some::<&[Field]>(&[])),
                _ => out.extend_from_slice(encoded),
            }
        }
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
