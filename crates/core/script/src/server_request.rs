//! What passes between a script and the server beyond its map. A request is made only once its handler has committed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A player is named by the bits of their handle.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ServerRequest {
    Fetch(Fetch),
    /// The answer is whether all of them have been given places.
    Travel(Journey),
    /// The answer is whether a match has been found.
    Queue {
        players: Vec<u64>,
        queue: String,
        mode: String,
        rating: f64,
    },
    LeaveQueue(u64),
    Instances(InstanceFilter),
    Send(Broadcast),
    /// From now on, the instance is given the messages of this name that maps send.
    Listen(String),
    Label(String),
    Team {
        player: u64,
        team: String,
    },
    Voice {
        player: u64,
        rules: VoiceRules,
    },
    /// The script has finished with the webhook's call that has this number.
    EndWebhook {
        call: u64,
        has_succeeded: bool,
    },
}

/// Whom a player's voice reaches, and whom they hear.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct VoiceRules {
    pub room: String,
    /// The other rooms that they hear.
    pub hears: Vec<String>,
    /// In metres. With none, their voice carries across the map.
    pub range: Option<f64>,
    /// Whether every room hears them, at any distance.
    pub is_on_stage: bool,
    pub is_muted: bool,
}

/// `runtime/voice.ts` has the same defaults.
impl Default for VoiceRules {
    fn default() -> Self {
        Self { room: "main".into(), hears: Vec::new(), range: Some(30.0), is_on_stage: false, is_muted: false }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct Fetch {
    pub url: String,
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    /// Each pair is a text that stands for a secret in the other fields, and that secret's name.
    pub secrets: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Journey {
    /// Each with their team, which may be empty.
    pub players: Vec<(u64, String)>,
    pub map: String,
    pub area: Option<String>,
    pub target: Target,
    /// The JSON for an instance that has to be started.
    pub params: String,
    pub is_spectating: bool,
}

/// Which instance of its map a journey leads to.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Usual,
    Fresh,
    Key(String),
    Id(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct InstanceFilter {
    pub map: Option<String>,
    pub code: Option<String>,
    pub key: Option<String>,
    pub limit: usize,
}

/// A message from one map to others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Broadcast {
    pub name: String,
    pub json: String,
    /// The sender's map, and the id of its instance.
    pub from: (String, String),
    /// Each of these narrows down who gets it.
    pub map: Option<String>,
    pub instance: Option<String>,
}

/// Something from outside the map that a script hears of. Recordings hold this as JSON, so a field is never renamed.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Notice {
    Broadcast(Broadcast),
    /// `id` is the same for each attempt to deliver one event.
    Webhook {
        call: u64,
        name: String,
        id: String,
        body: String,
    },
}
