//! The runtime's declarations of all that passes between it and Rust as JSON.

use holm_protocol::{ClipEnding, Health, TypeScript, Worn};
use holm_sim::Post;

use crate::call::{Call, Outcome, PartyInfo};
use crate::orders::{DashChanges, MovementChanges, Order, Place, Who};
use crate::questions::{Facts, Question, Ray, RayHit, Spawn, SpawnAudience};
use crate::{PartyMember, Query};

pub fn in_typescript() -> String {
    let file = TypeScript::starting_with(r#"import type { Point } from "./cues";"#);
    let file = file.with::<Call>().with::<Outcome>().with::<PartyInfo>().with::<PartyMember>();
    let file = file.with::<Order>().with::<Place>().with::<Who>().with::<MovementChanges>().with::<DashChanges>();
    let file = file.with::<Health>().with::<Worn>().with::<ClipEnding>().with::<Post>();
    let file = file.with::<Question>().with::<Query>().with::<Ray>().with::<Spawn>().with::<SpawnAudience>();
    file.with::<Facts>().with::<RayHit>().finish()
}
