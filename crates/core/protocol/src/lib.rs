//! Every message between a server and its clients, described once.
//!
//! Internal to Holm: the format is private to a build. A client's frame is one [`ClientMessage`]; a server's frame is
//! any number of [`ServerMessage`]s. Both are postcard, except for the entity [`Record`]s inside a snapshot.

mod appearance;
mod carrier;
mod channels;
mod guns;
mod key;
mod level;
mod location;
mod message;
mod reach;
mod record;
mod solid;
mod tick;
mod typescript;
mod ui_events;
mod validation;
mod voice;
mod wire;

pub use appearance::{Appearance, ClipEnding, Health, Performance, Rope, Worn};
pub use carrier::{Boarding, CarrierData, Ride, Seat, SeatRole, Station};
pub use channels::{ClientEnd, MAX_DATAGRAM_BYTES, PROBE, ServerEnd};
pub use guns::{GunData, Mount};
pub use key::{Key, Pose, Range, Stance};
pub use level::{ColliderData, KindData, Level, LevelData, MeshData, PlatformData, TerrainData};
pub use location::{Piece, piece_id};
pub use message::*;
pub use reach::Prompted;
pub use record::{Field, FieldValue, Identity, Record, RecordKind, RecordReader, RecordWriter};
pub use solid::SolidData;
pub use tick::Tick;
pub use typescript::{TypeScript, ui_events_in_typescript};
pub use ui_events::{AreaOutline, ListedPlayer, PartyMember, ServerUiEvent, Surface};
pub use validation::Validate;
pub use voice::{HeardVoice, MAX_VOICE_BYTES, VOICE_FRAME_SECONDS, VoiceChannel, VoiceFrame};
pub use wire::{Malformed, append, as_bytes, decode, decode_each, encode};

/// Raised whenever the format changes, so that bots of another build are told so.
pub const VERSION: u32 = 11;

/// The largest frame that a client may send. A larger one closes the connection.
pub const MAX_CLIENT_FRAME_BYTES: usize = 4096;
/// A longer name is cut.
pub const MAX_NAME_CHARS: usize = 24;
/// A longer chat message is refused.
pub const MAX_CHAT_CHARS: usize = 300;
/// How near a player must be to use something, in metres between their bodies.
pub const INTERACT_METRES: f32 = 2.0;
/// The most entities in one map, and so in one view.
pub const MAX_ENTITIES: usize = 65_536;
