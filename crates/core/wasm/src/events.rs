//! What the core tells the page.

use std::f64::consts::TAU;

use holm_client::{Event, Voice};
use holm_protocol::{Channel, ChatLine, DisconnectReason, Load, UiEvent, VoiceChannel};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum CoreEvent {
    /// `name` is the player's, as others see it.
    Load {
        name: String,
        map: String,
        level_url: String,
        scene_url: String,
        is_reload: bool,
    },
    Placed {
        yaw: f64,
        is_arrival: bool,
    },
    UiEvent {
        slot: String,
        json: String,
    },
    /// `name` and `account` are those of the player whom the line names. They are empty for a notice.
    Chat {
        kind: ChatKind,
        name: String,
        account: String,
        text: String,
        is_staff: bool,
    },
    Voice {
        account: String,
        name: String,
        entity: Option<u32>,
        channel: VoiceChannel,
        sequence: u16,
        opus: Vec<u8>,
        loudness: f32,
    },
    Disconnect {
        reason: DisconnectReason,
        message: String,
    },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ChatKind {
    Joined,
    Left,
    Notice,
    #[serde(untagged)]
    Said(Channel),
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stats {
    pub(crate) round_trip_seconds: f64,
    pub(crate) snapshots: u64,
    pub(crate) corrections: u64,
    pub(crate) delay_seconds: f64,
}

impl From<Event> for CoreEvent {
    fn from(event: Event) -> Self {
        match event {
            Event::Load(Load { name, map, level_url, scene_url, is_reload, .. }) => {
                Self::Load { name, map, level_url, scene_url, is_reload }
            }
            Event::Placed { yaw, is_arrival } => Self::Placed { yaw: f64::from(yaw.0) / 65_536.0 * TAU, is_arrival },
            Event::UiEvent(UiEvent { slot, json }) => Self::UiEvent { slot, json },
            Event::Chat(line) => {
                let (kind, name, account, text, is_staff) = match line {
                    ChatLine::Said { channel, account, name, is_staff, text } => {
                        (ChatKind::Said(channel), name, Some(account), text, is_staff)
                    }
                    ChatLine::Joined { account, name } => (ChatKind::Joined, name, Some(account), String::new(), false),
                    ChatLine::Left { account, name } => (ChatKind::Left, name, Some(account), String::new(), false),
                    ChatLine::Notice { text } => (ChatKind::Notice, String::new(), None, text, false),
                };
                Self::Chat { kind, name, account: account.map(|it| it.to_string()).unwrap_or_default(), text, is_staff }
            }
            Event::Voice(Voice { account, name, entity, channel, sequence, opus, loudness }) => {
                let (account, entity) = (account.to_string(), entity.map(|id| id.0));
                Self::Voice { account, name, entity, channel, sequence, opus, loudness }
            }
            Event::Disconnect(reason) => Self::Disconnect { reason, message: reason.to_string() },
        }
    }
}
