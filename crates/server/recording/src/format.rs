//! The bytes of a recording. Every later version must read these, so they use no type of the engine's.
//!
//! A file is [`MAGIC`], and then chunks: each a length and a zlib stream, whose checksum shows a torn or damaged one.
//! Within that, a [`Chunk`] is encoded by postcard, which names nothing. So no variant or field here is ever moved,
//! changed or removed: a new one goes at the end of its enum, and [`VERSION`] rises.

use serde::{Deserialize, Serialize};

pub(super) const MAGIC: &[u8] = b"Holm recording\n";
/// A file with no [`Chunk::Version`] is of version 1.
pub(super) const VERSION: u32 = 4;

#[derive(Serialize, Deserialize)]
pub(super) enum Chunk {
    /// This is the first chunk. It names the build that made the file.
    Build(String),
    /// The path and the bytes of a file that the world was loaded from.
    File(String, Vec<u8>),
    /// A room opens. Each instance has one, and another after each crash.
    Opening { run: u64, map: String, seed: u64, date_ms: f64, world_data: Document, map_data: Document },
    /// The next [`Record`]s of that room, one after another.
    Journal { run: u64, records: Vec<u8> },
    /// The server has stopped in good order.
    End,
    /// This is the second chunk. It gives the version of the format.
    Version(u32),
    /// The steps that a handler of that room may take, if that is not the usual number.
    HandlerSteps { run: u64, steps: u64 },
    /// Which instance that room is, as JSON, and the documents of its own that it opened with.
    Instance { run: u64, info: String, documents: Vec<Document> },
}

/// One thing that went into a room.
#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    Step,
    Input(Entity, Input),
    Act(Entity, Act),
    /// A digest of the room's state. It means something only to a build that simulates in the same way.
    Digest(u64),
    /// Only version 1 wrote this, or any other variant with that suffix.
    FlushV1,
    JoinV1 {
        party: u64,
        name: String,
        account: String,
        data: String,
        facts: PartyV1,
        look: Arrival,
    },
    Leave(Entity),
    Disconnect(Entity),
    Resume(Entity),
    Depart(Entity),
    Put(Entity, Region),
    Fit(Region),
    Emote(Entity, u16),
    PartyV1(Entity, u64, PartyV1),
    SettleV1(Document, AnswerV1),
    Command(Entity, String, String),
    Answer(Entity, u32, Option<u8>),
    Message(Entity, String, String),
    Date(f64),
    Pace {
        ticks_per_snapshot: u8,
        time_percent: u16,
    },
    Idle,
    Join {
        name: String,
        account: String,
        party: Party,
        look: Arrival,
    },
    Party(Entity, Party),
    /// The patch is JSON, as the store has patches.
    Document {
        key: String,
        patch: String,
    },
    Lend(String, bool),
    Commit(Vec<String>),
    CommitAll,
    Refuse(String, String),
    Run,
    QueryAnswer(u64, Result<String, String>),
    CutAfter(u64),
    /// An input whose lift, the last number, is not zero.
    LiftingInput(Entity, Input, i8),
    /// An act, with where the ray through its player's pointer starts and its direction.
    PointingAct(Entity, Act, [f64; 3], [f32; 3]),
    /// It has taken the place of `Join` since version 4.
    JoinAs {
        name: String,
        account: String,
        party: Party,
        look: Arrival,
        team: String,
        is_spectator: bool,
    },
    Press {
        player: Entity,
        key: u32,
        turn: u32,
        numbers: Vec<f64>,
        text: String,
    },
    /// A message from another map, or the call of a webhook, as JSON.
    Notice(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Entity {
    pub(super) slot: u32,
    pub(super) id: u32,
}

/// Angles are in 65,536ths of a turn, but for those of the head, which are in 256ths.
#[derive(Serialize, Deserialize)]
pub(super) struct Input {
    pub(super) epoch: u8,
    pub(super) sequence: u16,
    pub(super) tick: u32,
    pub(super) snapshot_seen: u8,
    pub(super) forward: i8,
    pub(super) right: i8,
    pub(super) yaw: u16,
    pub(super) run: bool,
    pub(super) jumps: u8,
    pub(super) dashes: u8,
    pub(super) head_yaw: i8,
    pub(super) head_pitch: i8,
    pub(super) view_distance: u16,
    pub(super) camera: [i8; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Act {
    pub(super) kind: ActKind,
    pub(super) tick: u32,
    pub(super) lag: u16,
    pub(super) yaw: u16,
    pub(super) pitch: u16,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ActKind {
    Action(u8),
    Interact(u32),
    Fire,
    Delay,
    Release(u8),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Region {
    pub(super) centre: [f64; 2],
    pub(super) height: Option<f64>,
    pub(super) size: [f32; 2],
    pub(super) turn: u16,
    pub(super) radius: f32,
    pub(super) yaw: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Arrival {
    pub(super) at: Option<Region>,
    pub(super) health: Option<f32>,
    pub(super) look: Option<u16>,
    pub(super) tint: Option<[u8; 3]>,
}

/// Each member is an account and a name.
#[derive(Serialize, Deserialize)]
pub(super) struct Party {
    pub(super) id: u64,
    pub(super) members: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    pub(super) key: String,
    /// Only version 1 gave this a meaning.
    pub(super) version: u64,
    /// Empty, or `null`, if nothing had been saved.
    pub(super) json: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PartyV1 {
    pub(super) members: Vec<(String, String)>,
    pub(super) document: Document,
}

#[derive(Serialize, Deserialize)]
pub(super) enum AnswerV1 {
    Accepted,
    Refused,
    News,
}
