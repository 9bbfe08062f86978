//! What the server itself shows on a page.

use glam::DVec3;
use serde::Serialize;
use ts_rs::TS;

use crate::{Channel, UiEvent};

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ServerUiEvent {
    Party {
        code: String,
        you: u64,
        leader: Option<u64>,
        most: usize,
        members: Vec<PartyMember>,
        is_guest: bool,
    },
    /// Each projectile is given as its id, its position and its velocity.
    Volley {
        kind: u16,
        by: u32,
        battery: usize,
        projectiles: Vec<(u32, f64, f64, f64, f64, f64, f64)>,
    },
    Impact {
        projectile: u32,
        kind: u16,
        on: Surface,
        #[ts(type = "Point")]
        at: DVec3,
    },
    /// Each is the id, X and Z of a member of the party.
    PartyPositions {
        positions: Vec<(u32, i32, i32)>,
    },
    Role {
        #[ts(type = "Role")]
        role: &'static str,
    },
    /// The channels of the chat that the player can write to. The first is the usual one.
    Channels {
        channels: Vec<Channel>,
    },
    /// The world has voice. `refusal` says why nobody can hear this player.
    Voice {
        has_party: bool,
        refusal: Option<&'static str>,
    },
    /// Something of this player's has been saved, so the page offers a guest a password.
    Progress,
    Players {
        total: usize,
        players: Vec<ListedPlayer>,
    },
    Saving {
        is_failing: bool,
    },
    /// The text to show with the `Disconnect` that follows.
    Farewell {
        text: String,
    },
    Invitation {
        from: String,
        code: String,
    },
    /// This and the next three are for `holm dev`.
    Problems {
        problems: Vec<String>,
    },
    Failure {
        text: String,
    },
    Areas {
        areas: Vec<AreaOutline>,
    },
    Paths {
        #[ts(type = "Point[][]")]
        paths: Vec<Vec<DVec3>>,
    },
    /// Each run is a map and its length in ticks.
    Replay {
        runs: Vec<(String, u64)>,
        run: usize,
        tick: u64,
        rate: u8,
        #[ts(type = "[string, Point][]")]
        players: Vec<(String, DVec3)>,
    },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Surface {
    Water,
    Land,
    Body,
}

#[derive(Serialize, TS)]
pub struct PartyMember {
    pub number: u64,
    pub name: String,
    pub map: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedPlayer {
    pub account: u64,
    pub name: String,
    pub map: String,
    #[ts(type = "Role")]
    pub role: &'static str,
    pub is_blocked: bool,
}

#[derive(Serialize, TS)]
pub struct AreaOutline {
    pub name: String,
    #[ts(type = "Point")]
    pub at: DVec3,
    pub size: [f32; 2],
    pub radius: f32,
    /// In radians.
    pub turn: f32,
    /// It is null if the area has no top.
    pub height: Option<f64>,
}

impl ServerUiEvent {
    /// A UI event that describes a state has a slot, so that a newer one replaces it while it waits to be sent.
    fn slot(&self) -> &'static str {
        match self {
            Self::Party { .. } => "party",
            Self::Role { .. } => "role",
            Self::Channels { .. } => "channels",
            Self::Voice { .. } => "voice",
            Self::Progress => "progress",
            Self::Players { .. } => "players",
            Self::Saving { .. } => "saving",
            Self::Invitation { .. } => "invitation",
            Self::Problems { .. } => "problems",
            Self::Areas { .. } => "areas",
            Self::Paths { .. } => "paths",
            Self::Replay { .. } => "replay",
            Self::Volley { .. }
            | Self::Impact { .. }
            | Self::PartyPositions { .. }
            | Self::Farewell { .. }
            | Self::Failure { .. } => "",
        }
    }
}

impl From<ServerUiEvent> for UiEvent {
    fn from(ui_event: ServerUiEvent) -> Self {
        Self {
            slot: ui_event.slot().into(),
            json: serde_json::to_string(&ui_event).expect("a UI event has only text for keys"),
        }
    }
}
