//! All that passes between the tests' runtime and Rust, as JSON.

use glam::{DVec2, DVec3, Vec3};
use holm_data::Query;
use holm_protocol::TypeScript;
use holm_script::Post;
use holm_server::{Exchange, Reply};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Request {
    Catalogue,
    Seconds,
    Random,
    Log(String),
    SharedData(Option<String>),
    PlayerRecord(String),
    Query(Query),
    Date,
    /// Moves the date by so many milliseconds.
    Skip(f64),
    Outside(OutsideRequest),
    /// The next failure of a map's script that holds this text does not fail the test. Its number is the answer.
    ExpectFailure(String),
    Failure(usize),
    Restart {
        is_crash: bool,
    },
    /// What is sent to the server waits until this is lifted, and then all arrives in one tick.
    Hold(bool),
    Join {
        name: String,
        #[ts(optional = nullable)]
        map: Option<String>,
        #[ts(optional = nullable)]
        party: Option<String>,
        latency: f64,
    },
    TestClient(usize, ClientRequest),
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OutsideRequest {
    /// Answers the requests whose URLs start with this text. Without a reply, they fail.
    Reply(String, Option<Reply>),
    Requests,
    /// Calls a webhook. The call's number is the answer.
    Webhook {
        name: String,
        id: String,
        body: String,
    },
    /// Whether the script has dealt with that call, or null while that is not known.
    Delivered(usize),
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ClientRequest {
    /// Asks for another entity, by the visit in which it was seen and its id. Without those, it asks for the player's avatar.
    See(Option<(u32, u32)>),
    List(Option<u16>),
    Area(usize),
    Portal(String),
    Ground(#[ts(type = "readonly number[]")] DVec2),
    Stride {
        #[ts(type = "Point")]
        goal: DVec3,
        run: bool,
        within: f64,
    },
    Steer {
        forward: f32,
        right: f32,
        lift: f32,
        run: bool,
    },
    /// Steers a vehicle for one tick. The answer is how far it is from the goal, or null if the player is not driving one.
    Drive(#[ts(type = "Point")] DVec3),
    LookAt(#[ts(type = "Point")] DVec3),
    AimAt(#[ts(type = "Point")] DVec3, #[ts(type = "Point")] Vec3),
    Fire,
    Jump,
    Dash,
    Press(u8),
    Release(u8),
    /// Puts the pointer over a point, or takes it away.
    PointAt(#[ts(type = "Point | null")] Option<DVec3>),
    /// Answers a part of a panel, or places something.
    Reply {
        key: u32,
        turn: u32,
        numbers: Vec<f64>,
        text: String,
    },
    Interact,
    Answer(u32, Option<u8>),
    Say(String),
    /// Starts speaking, to the party or not. With neither, it stops.
    Speak(Option<bool>),
    Hearing,
    Custom(String, String),
    JoinParty(String),
    Leave,
    LoseConnection,
}

/// Something that has reached a client.
#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum ClientEvent {
    Load,
    Placed {
        map: String,
        is_arrival: bool,
    },
    UiEvent {
        slot: String,
        #[ts(type = "UiEvent")]
        ui_event: Value,
    },
    Disconnect {
        reason: String,
    },
}

/// What the server has of a player. The data is JSON.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PlayerData {
    pub(crate) account: String,
    pub(crate) instance: u64,
    pub(crate) data: String,
    pub(crate) party_data: String,
}

/// An entity as one client sees it.
#[derive(Serialize, TS)]
pub(crate) struct Sight {
    pub(crate) id: u32,
    pub(crate) kind: u16,
    pub(crate) name: String,
    #[ts(type = "Point")]
    pub(crate) position: DVec3,
    #[ts(type = "Point")]
    pub(crate) velocity: Vec3,
    pub(crate) carrier: Option<u32>,
    pub(crate) post: Option<Post>,
    pub(crate) height: f32,
    /// In degrees.
    pub(crate) yaw: f32,
    #[ts(type = "[number, number | string | boolean][]")]
    pub(crate) fields: Vec<(u8, Value)>,
    pub(crate) health: Option<f32>,
    pub(crate) label: Option<String>,
    pub(crate) prompt: Option<String>,
    pub(crate) clip: Option<u16>,
    pub(crate) tint: Option<[u8; 3]>,
    pub(crate) hidden: bool,
    /// How often the client that sees it has been corrected.
    pub(crate) corrections: u64,
    pub(crate) items: Vec<u16>,
}

pub fn in_typescript() -> String {
    let file = TypeScript::starting_with(
        r#"import type { UiEvent, Point } from "../../../../core/script/runtime/ui-events";"#,
    );
    file.with::<Request>().with::<ClientEvent>().with::<PlayerData>().with::<Sight>().with::<Exchange>().finish()
}
