//! The conversation: `Hello`, `Load`, `Ready`, `AvatarReset`, then `Input`s one way and `Snapshot`s the other.
//! Each crossing to another map is another `Load`, `Ready` and `AvatarReset`.

use glam::{DVec3, Vec3};
use holm_sim::{Angle, Body, Controls, Movement};
use serde::{Deserialize, Serialize};

use crate::{HeardVoice, Ride, Tick, VoiceFrame};

/// Names an entity for as long as it exists in its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// This variant must stay first and start with the version, so that any build can refuse a client of another.
    Hello(Hello),
    /// The map named by the `Load` with this ticket is loaded.
    Ready(u8),
    Input(Input),
    Chat(String),
    Act(Act),
    /// Without a choice, the dialogue was dismissed.
    Answer {
        dialogue: u32,
        choice: Option<u8>,
    },
    /// From the world's client script to its server script.
    Custom {
        name: String,
        json: String,
    },
    Party(PartyRequest),
    /// Whether to be sent the paths of nearby characters. Only a development server obeys.
    Inspect(bool),
    /// Asks for the players in the world whose names contain this text.
    Players(String),
    Press(Press),
    Voice(VoiceFrame),
    /// Whether to be sent no voices in this map.
    Deafen(bool),
}

/// An answer to a part of a panel, or to a request to place something. The script's runtime checks all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Press {
    /// The number that the part was shown with.
    pub key: u32,
    /// How many answers its panel had taken when it was shown, by which a double click is told from two clicks.
    pub turn: u32,
    pub numbers: Vec<f64>,
    pub text: String,
}

/// The ray from a player's camera through their pointer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub from: DVec3,
    pub direction: Vec3,
}

/// Something done once, after the avatar's step at `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub kind: ActKind,
    pub tick: Tick,
    /// How far behind that tick others were drawn, in 16ths of a tick.
    pub lag: u16,
    pub yaw: Angle,
    /// Positive is up.
    pub pitch: Angle,
    /// Only the world's own actions have one.
    pub pointer: Option<Pointer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActKind {
    /// One of the world's own actions, by its index.
    Action(u8),
    Interact(EntityId),
    /// Fires the guns of the carrier in which the player has a seat. The act's yaw is in the carrier's space.
    Fire,
    /// Does nothing but report the act's `lag`, so that what a script moves can wait until this client knows of it.
    Delay,
    /// The key of the action with this index has been let go.
    Release(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartyRequest {
    /// Invites a player by name, or as `id:ACCOUNT`.
    Invite(String),
    /// Joins a party by a member's code.
    Join(String),
    Leave,
    /// Removes a member by their number. Only the leader may do so.
    Remove(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    /// The hashed name of a browser's script, by which the server knows a page of another build.
    pub script: Option<String>,
    /// The name for a new player. It does not rename a player who already has one.
    pub name: String,
    pub map: Option<String>,
    /// The code in a party link.
    pub party: Option<String>,
    /// The secret by which the server knows a player. The client makes it up, and an unknown one makes a new guest.
    pub token: Option<String>,
    /// Whether a new guest belongs to this browser tab alone.
    pub is_passing: bool,
    pub avatar: Option<String>,
    /// Identifies the tab, so that the server can tell a reconnecting page from another page with the same token.
    pub tab: u32,
    /// Whether the page has reconnected by itself, in which case it may not take the session over from another page.
    pub is_resuming: bool,
    /// Whether the client can show only the map that it first enters, and so must never be sent to another.
    pub stays_in_map: bool,
}

/// The whole state of the controls, which both sides hold from `tick` until the next input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The epoch of the last `AvatarReset`. An input from before a teleport has an older one, and is dropped.
    pub epoch: u8,
    pub sequence: u16,
    pub tick: Tick,
    /// The sequence of the last snapshot processed, by which the server knows a client that lags.
    pub snapshot_seen: u8,
    pub controls: Controls,
    pub view: View,
}

/// What a client wants to see. The server limits both parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// In metres.
    pub distance: u16,
    /// The camera's X and Z from the avatar, in metres.
    pub camera: [i8; 2],
}

impl Default for View {
    fn default() -> Self {
        Self { distance: u16::MAX, camera: [0, 0] }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServerMessage<'a> {
    /// The last message of a connection. Stays first, so that every build can read it.
    Disconnect(DisconnectReason),
    Load(Load),
    AvatarReset(AvatarReset),
    Pace(Pace),
    #[serde(borrow)]
    Snapshot(Snapshot<'a>),
    Chat(ChatLine),
    UiEvent(UiEvent),
    /// Voices come first in their frame.
    #[serde(borrow)]
    Voice(HeardVoice<'a>),
}

/// Something for the page to show or play: a [`crate::ServerUiEvent`], or one of a script's, which `runtime/ui-events.ts` describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UiEvent {
    /// A later UI event replaces an earlier one of the same slot. Something that just happens once has none.
    pub slot: String,
    pub json: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, ts_rs::TS)]
pub enum DisconnectReason {
    #[error("The server runs another version of Holm.")]
    OtherVersion,
    #[error("The server could not read a message from this client.")]
    Malformed,
    #[error("This client sent messages too quickly.")]
    TooFast,
    #[error("The server heard nothing from this client for too long.")]
    Silent,
    #[error("This connection could not keep up with the world.")]
    TooSlow,
    #[error("This map is full.")]
    Full,
    #[error("There is no open map of that name.")]
    NoSuchMap,
    #[error("The server has stopped.")]
    Stopping,
    #[error("You have joined from another tab or device, so this one has stopped.")]
    Replaced,
    #[error("You have been removed from this world.")]
    Kicked,
    #[error("You are banned from this world.")]
    Banned,
    #[error("This world needs an invitation link. Ask its host for one.")]
    Uninvited,
    #[error("The server cannot read its saved data just now.")]
    Unavailable,
    #[error("You have been signed out.")]
    SignedOut,
    /// The server's reply when the client itself ends the connection.
    #[error("You have left.")]
    Left,
    #[error("Too many connections are coming from your network.")]
    Crowded,
    #[error("The server has all the connections that it can take.")]
    Busy,
    #[error("This map has crashed, and is starting again.")]
    Crashed,
    /// The page comes back by itself, under the new name.
    #[error("Your name has been changed.")]
    Renamed,
}

/// Tells the client to fetch a map and answer `Ready`. Until then the player stays in their current map, if any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Load {
    /// A later `Load` calls off an earlier, so `Ready` says which it answers.
    pub ticket: u8,
    /// Whether it is a new version of the map that the player is in.
    pub is_reload: bool,
    /// The player's name as others will see it.
    pub name: String,
    pub map: String,
    /// Where the encoded [`crate::LevelData`] is, relative to the page.
    pub level_url: String,
    /// Where the description of what to draw is.
    pub scene_url: String,
}

/// The avatar has entered the map or been teleported. Prediction starts again from here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AvatarReset {
    /// Whether this is the first reset in the map that was loaded.
    pub is_arrival: bool,
    pub epoch: u8,
    pub id: EntityId,
    pub kind: u16,
    pub tick: Tick,
    pub ride: Option<Ride>,
    /// The body and the movement are those that the client predicts, which for a driver are their vehicle's.
    pub body: Body,
    pub movement: Movement,
    pub controls: Controls,
}

/// How fast the map runs. It changes under overload, and in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    pub ticks_per_snapshot: u8,
    /// World time as a percentage of real time.
    pub time_percent: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot<'a> {
    pub sequence: u8,
    pub tick: Tick,
    pub receipt: Option<Receipt>,
    /// Sent when the server knows that the client cannot have predicted it, and otherwise twice a second.
    pub own: Option<OwnState>,
    /// Read with [`crate::RecordReader`].
    #[serde(serialize_with = "crate::wire::as_bytes")]
    pub records: &'a [u8],
}

/// When the newest input arrived. This is all that clock sync needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub sequence: u16,
    /// From the first tick that could have used the input to the snapshot's tick.
    pub ticks_ago: u16,
}

/// The avatar's exact state after the snapshot's tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnState {
    pub body: Body,
    /// This is sent only when the movement has changed.
    pub movement: Option<Movement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    World,
    Nearby,
    Party,
    Private,
    /// The sender's copy of a private message, which has the recipient's name.
    Sent,
    /// As in "Ann waves".
    Emote,
    Announcement,
    /// Everyone in one instance of a map.
    Map,
    Team,
}

impl Channel {
    pub fn name(self) -> &'static str {
        ["world", "nearby", "party", "private", "sent", "emote", "announcement", "map", "team"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChatLine {
    /// In each of these, `account` is that of the player who is named, so that an answer reaches them under any name.
    Said {
        channel: Channel,
        account: u64,
        name: String,
        is_staff: bool,
        text: String,
    },
    Joined {
        account: u64,
        name: String,
    },
    Left {
        account: u64,
        name: String,
    },
    /// From the server to this client alone.
    Notice {
        text: String,
    },
}
