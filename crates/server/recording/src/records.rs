//! Converts between a room's journal and the records of a file.

use holm_data::{Key, Patch, Value};
use holm_engine::{Handle, PartyId, Region};
use holm_protocol::{Act, ActKind, EntityId, Input, Pace, Pointer, Press, Tick, View};
use holm_script::{Entry, JoiningPlayer, PartyMember, PartyState};
use holm_sim::{Angle, Controls};

use crate::format;
use crate::format::{AnswerV1, Arrival, Entity, Party, Record};

impl From<Entry> for Record {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Step => Self::Step,
            Entry::Idle => Self::Idle,
            Entry::Input(player, input) if input.controls.lift != 0 => {
                Self::LiftingInput(player.into(), input.into(), input.controls.lift)
            }
            Entry::Input(player, input) => Self::Input(player.into(), input.into()),
            Entry::Act(player, act @ Act { pointer: Some(Pointer { from, direction }), .. }) => {
                Self::PointingAct(player.into(), act.into(), from.into(), direction.into())
            }
            Entry::Act(player, act) => Self::Act(player.into(), act.into()),
            Entry::Digest(digest) => Self::Digest(digest),
            Entry::Join(newcomer) => {
                let JoiningPlayer { name, account, party, at, health, look, tint, team, is_spectator } = *newcomer;
                let look = Arrival { at: at.map(Into::into), health, look, tint };
                Self::JoinAs { name, account, party: party.into(), look, team, is_spectator }
            }
            Entry::Leave(player) => Self::Leave(player.into()),
            Entry::Disconnect(player) => Self::Disconnect(player.into()),
            Entry::Resume(player) => Self::Resume(player.into()),
            Entry::Depart(player) => Self::Depart(player.into()),
            Entry::Put(player, region) => Self::Put(player.into(), region.into()),
            Entry::Fit(region) => Self::Fit(region.into()),
            Entry::Emote(player, clip) => Self::Emote(player.into(), clip),
            Entry::Party(player, party) => Self::Party(player.into(), (*party).into()),
            Entry::Document(key, patch) => {
                Self::Document { key: key.to_string(), patch: serde_json::to_string(&patch).unwrap_or_default() }
            }
            Entry::Lend(key, is_lent) => Self::Lend(key.to_string(), is_lent),
            Entry::Commit(keys) => Self::Commit(keys.iter().map(Key::to_string).collect()),
            Entry::CommitAll => Self::CommitAll,
            Entry::Refuse(key, why) => Self::Refuse(key.to_string(), why),
            Entry::Run => Self::Run,
            Entry::QueryAnswer(promise, answer) => Self::QueryAnswer(promise, answer),
            Entry::Command(player, name, text) => Self::Command(player.into(), name, text),
            Entry::Answer(player, dialogue, choice) => Self::Answer(player.into(), dialogue, choice),
            Entry::Message(player, name, json) => Self::Message(player.into(), name, json),
            Entry::Press(player, Press { key, turn, numbers, text }) => {
                Self::Press { player: player.into(), key, turn, numbers, text }
            }
            Entry::Notice(notice) => Self::Notice(serde_json::to_string(&notice).unwrap_or_default()),
            Entry::Date(date_ms) => Self::Date(date_ms),
            Entry::Pace(Pace { ticks_per_snapshot, time_percent }) => Self::Pace { ticks_per_snapshot, time_percent },
            Entry::CutAfter(turns) => Self::CutAfter(turns),
        }
    }
}

impl Record {
    /// Returns none if it is damaged.
    pub(super) fn into_entries(self) -> Option<Vec<Entry>> {
        let key = |text: &str| Key::from(text);
        let entry = match self {
            Self::Step => Entry::Step,
            Self::Idle => Entry::Idle,
            Self::LiftingInput(player, input, lift) => {
                let input = Input::from(input);
                Entry::Input(player.into(), Input { controls: Controls { lift, ..input.controls }, ..input })
            }
            Self::Input(player, input) => Entry::Input(player.into(), input.into()),
            Self::Act(player, act) => Entry::Act(player.into(), act.into()),
            Self::Digest(digest) => Entry::Digest(digest),
            Self::PointingAct(player, act, from, direction) => {
                let pointer = Some(Pointer { from: from.into(), direction: direction.into() });
                Entry::Act(player.into(), Act { pointer, ..act.into() })
            }
            Self::Join { name, account, party, look } => {
                return Self::JoinAs { name, account, party, look, team: String::new(), is_spectator: false }
                    .into_entries();
            }
            Self::JoinAs { name, account, party, look: Arrival { at, health, look, tint }, team, is_spectator } => {
                let (party, at) = (party.into(), at.map(Into::into));
                Entry::Join(JoiningPlayer { name, account, party, at, health, look, tint, team, is_spectator }.into())
            }
            Self::Press { player, key, turn, numbers, text } => {
                Entry::Press(player.into(), Press { key, turn, numbers, text })
            }
            Self::Notice(json) => Entry::Notice(serde_json::from_str(&json).ok()?),
            Self::Leave(player) => Entry::Leave(player.into()),
            Self::Disconnect(player) => Entry::Disconnect(player.into()),
            Self::Resume(player) => Entry::Resume(player.into()),
            Self::Depart(player) => Entry::Depart(player.into()),
            Self::Put(player, region) => Entry::Put(player.into(), region.into()),
            Self::Fit(region) => Entry::Fit(region.into()),
            Self::Emote(player, clip) => Entry::Emote(player.into(), clip),
            Self::Party(player, party) => Entry::Party(player.into(), PartyState::from(party).into()),
            Self::Document { key: text, patch } => Entry::Document(key(&text), serde_json::from_str(&patch).ok()?),
            Self::Lend(text, is_lent) => Entry::Lend(key(&text), is_lent),
            Self::Commit(keys) => Entry::Commit(keys.iter().map(|text| key(text)).collect()),
            Self::CommitAll => Entry::CommitAll,
            Self::Refuse(text, why) => Entry::Refuse(key(&text), why),
            Self::Run => Entry::Run,
            Self::QueryAnswer(promise, answer) => Entry::QueryAnswer(promise, answer),
            Self::Command(player, name, text) => Entry::Command(player.into(), name, text),
            Self::Answer(player, dialogue, choice) => Entry::Answer(player.into(), dialogue, choice),
            Self::Message(player, name, json) => Entry::Message(player.into(), name, json),
            Self::Date(date_ms) => Entry::Date(date_ms),
            Self::Pace { ticks_per_snapshot, time_percent } => Entry::Pace(Pace { ticks_per_snapshot, time_percent }),
            Self::CutAfter(turns) => Entry::CutAfter(turns),

            // Version 1 gave a room whole documents, and committed what its handlers had changed once a tick.
            Self::FlushV1 | Self::SettleV1(_, AnswerV1::Accepted) => Entry::CommitAll,
            Self::SettleV1(document, _) => whole(key(&document.key), &document.json)?,
            Self::JoinV1 { party: id, name, account, data, facts, look } => {
                let mut entries =
                    vec![whole(Key::player(&account), &data)?, whole(Key::party(id), &facts.document.json)?];
                entries.extend(
                    Self::Join { name, account, party: Party { id, members: facts.members }, look }.into_entries()?,
                );
                return Some(entries);
            }
            Self::PartyV1(player, id, facts) => {
                let party = PartyState::from(Party { id, members: facts.members });
                return Some(vec![
                    whole(Key::party(id), &facts.document.json)?,
                    Entry::Party(player.into(), party.into()),
                ]);
            }
        };
        Some(vec![entry])
    }
}

pub(super) fn parse_document(json: &str) -> Option<Value> {
    if json.is_empty() { Some(Value::Null) } else { serde_json::from_str(json).ok() }
}

fn whole(key: Key, json: &str) -> Option<Entry> {
    Some(Entry::Document(key, Patch::Set(parse_document(json)?)))
}

impl From<Handle> for Entity {
    fn from(handle: Handle) -> Self {
        Self { slot: handle.index() as u32, id: handle.id().0 }
    }
}

impl From<Entity> for Handle {
    fn from(Entity { slot, id }: Entity) -> Self {
        Self::new(slot, EntityId(id))
    }
}

impl From<Input> for format::Input {
    fn from(Input { epoch, sequence, tick: Tick(tick), snapshot_seen, controls, view }: Input) -> Self {
        let Controls { forward, right, yaw: Angle(yaw), run, jumps, dashes, head_yaw, head_pitch, lift: _ } = controls;
        let View { distance: view_distance, camera } = view;
        Self {
            epoch,
            sequence,
            tick,
            snapshot_seen,
            forward,
            right,
            yaw,
            run,
            jumps,
            dashes,
            head_yaw,
            head_pitch,
            view_distance,
            camera,
        }
    }
}

impl From<format::Input> for Input {
    fn from(input: format::Input) -> Self {
        let format::Input {
            epoch,
            sequence,
            snapshot_seen,
            forward,
            right,
            run,
            jumps,
            dashes,
            head_yaw,
            head_pitch,
            ..
        } = input;
        let controls =
            Controls { forward, right, yaw: Angle(input.yaw), run, jumps, dashes, head_yaw, head_pitch, lift: 0 };
        let view = View { distance: input.view_distance, camera: input.camera };
        Self { epoch, sequence, tick: Tick(input.tick), snapshot_seen, controls, view }
    }
}

impl From<Act> for format::Act {
    fn from(Act { kind, tick, lag, yaw, pitch, pointer: _ }: Act) -> Self {
        let kind = match kind {
            ActKind::Action(action) => format::ActKind::Action(action),
            ActKind::Interact(EntityId(id)) => format::ActKind::Interact(id),
            ActKind::Fire => format::ActKind::Fire,
            ActKind::Delay => format::ActKind::Delay,
            ActKind::Release(action) => format::ActKind::Release(action),
        };
        Self { kind, tick: tick.0, lag, yaw: yaw.0, pitch: pitch.0 }
    }
}

impl From<format::Act> for Act {
    fn from(format::Act { kind, tick, lag, yaw, pitch }: format::Act) -> Self {
        let kind = match kind {
            format::ActKind::Action(action) => ActKind::Action(action),
            format::ActKind::Interact(id) => ActKind::Interact(EntityId(id)),
            format::ActKind::Fire => ActKind::Fire,
            format::ActKind::Delay => ActKind::Delay,
            format::ActKind::Release(action) => ActKind::Release(action),
        };
        Self { kind, tick: Tick(tick), lag, yaw: Angle(yaw), pitch: Angle(pitch), pointer: None }
    }
}

impl From<Region> for format::Region {
    fn from(Region { centre, height, size, turn, radius, yaw }: Region) -> Self {
        Self { centre: centre.into(), height, size: size.into(), turn: turn.0, radius, yaw: yaw.map(|yaw| yaw.0) }
    }
}

impl From<format::Region> for Region {
    fn from(format::Region { centre, height, size, turn, radius, yaw }: format::Region) -> Self {
        Self { centre: centre.into(), height, size: size.into(), turn: Angle(turn), radius, yaw: yaw.map(Angle) }
    }
}

impl From<PartyState> for Party {
    fn from(PartyState { id, members }: PartyState) -> Self {
        Self { id: id.0, members: members.into_iter().map(|member| (member.account, member.name)).collect() }
    }
}

impl From<Party> for PartyState {
    fn from(Party { id, members }: Party) -> Self {
        Self {
            id: PartyId(id),
            members: members.into_iter().map(|(account, name)| PartyMember { account, name }).collect(),
        }
    }
}
