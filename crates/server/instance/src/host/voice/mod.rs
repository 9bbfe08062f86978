//! Decides who hears whom, ten times a second. The workers then carry each voice to its audience without the map.

mod nearby;
mod party;

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_engine::Map;
use holm_net::Audience;
use holm_protocol::{Channel, ServerUiEvent, VoiceFrame};
use holm_script::VoiceRules;
use holm_social::AccountId;
use holm_store::{Rules, Time};

use super::context::Context;
use super::players::{Player, Players};
use crate::party_voice::Listener;

const REVIEW_EVERY: Duration = Duration::from_millis(100);
/// A speaker keeps their audience through a pause this long, so that their next word need not wait for a tick.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// One player's part in the map's voices.
#[derive(Default)]
pub(super) struct PlayerVoice {
    pub(super) rules: VoiceRules,
    pub(super) is_deaf: bool,
    speech: Option<Speech>,
    audience: Option<Arc<Audience>>,
    party_listener: Option<Arc<Listener>>,
    /// What their page was last told.
    shown: Option<Status>,
}

#[derive(Clone, Copy)]
struct Speech {
    last_heard: Instant,
    is_for_party: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Status {
    has_party: bool,
    refusal: Option<&'static str>,
}

/// What has happened since the last review.
#[derive(Default)]
pub(super) struct VoiceNews {
    /// The frames of speakers who have had no audience.
    frames: Vec<(AccountId, VoiceFrame)>,
    next_review: Option<Instant>,
}

impl PlayerVoice {
    /// Has the page told of its status again.
    pub(super) fn forget_page(&mut self) {
        (self.shown, self.is_deaf) = (None, false);
    }
}

impl VoiceNews {
    /// Has audiences worked out again in this tick, since one may now hold somebody who must not hear.
    pub(super) fn review_now(&mut self) {
        self.next_review = None;
    }
}

/// Takes a frame that the speaker's worker had no audience for.
pub(super) fn receive(context: &Context, players: &mut Players, index: usize, frame: VoiceFrame, now: Instant) {
    let Some(player) = players.get(index).filter(|_| context.world.has_voice) else { return };
    let speech = Speech { last_heard: now, is_for_party: frame.is_for_party };
    let (id, is_new) = (player.id(), player.voice.speech.replace(speech).is_none());
    // One who only changes channel waits for the next review, or doing so in every frame would force one in every tick.
    if is_new {
        players.voice_news.review_now();
    }
    players.voice_news.frames.push((id, frame));
}

/// Call in every tick.
pub(super) fn review(context: &Context, map: &mut Map, players: &mut Players, now: Instant) {
    if !context.world.has_voice || players.voice_news.next_review.is_some_and(|due| now < due) {
        return;
    }
    players.voice_news.next_review = Some(now + REVIEW_EVERY);
    let (rules, time) = (context.services.social.rules.current(), context.services.clock.time(now));
    // A match on an earlier version falls silent too when an update takes voice away.
    let is_off = rules.saved.is_voice_off || !context.services.world.current().has_voice;
    let mut speakers = Vec::new();
    for index in 0..players.span() {
        let Some(player) = players.get(index) else { continue };
        let status = status_of(context, player, (&rules.saved, is_off), time);
        if player.is_placed && player.voice.shown.replace(status) != Some(status) {
            let Status { has_party, refusal } = status;
            map.clients().show_at_once(Some(player.avatar), &ServerUiEvent::Voice { has_party, refusal }.into());
        }
        party::listen(context, player);
        let Some(speech) = follow_speech(&mut player.voice, now) else { continue };
        let may_speak = player.is_placed && status.refusal.is_none();
        if speech.is_for_party {
            let audience = party::audience(context, player, may_speak && status.has_party);
            set_audience(player, audience);
        } else {
            speakers.push(nearby::Candidate { index, may_speak, pause: now - speech.last_heard });
        }
    }
    for (index, audience) in nearby::audiences(map, players, &speakers) {
        if let Some(player) = players.get(index) {
            set_audience(player, audience);
        }
    }
    for (id, frame) in std::mem::take(&mut players.voice_news.frames) {
        let audience = players.find(id).and_then(|(_, player)| player.voice.audience.as_ref());
        if let Some(audience) = audience.filter(|audience| audience.takes(&frame)) {
            audience.send(&frame, None, now);
        }
    }
}

fn status_of(context: &Context, player: &Player, (rules, is_off): (&Rules, bool), time: Time) -> Status {
    let permissions = player.session.chat.permissions();
    let refusal = if is_off {
        Some("The staff have turned voice off.")
    } else if permissions.muted_until > time {
        Some("You are muted.")
    } else if rules.is_chat_muted && !permissions.is_staff() {
        Some("The staff have muted everyone for now.")
    } else {
        player.voice.rules.is_muted.then_some("You cannot speak just now.")
    };
    let has_party = player.party.members.len() > 1
        && context.world.channels.contains(&Channel::Party)
        && (!rules.is_private_chat_off || permissions.is_staff());
    Status { has_party, refusal }
}

/// Returns a player's speech, unless it has ended.
fn follow_speech(voice: &mut PlayerVoice, now: Instant) -> Option<Speech> {
    let speech = voice.speech.as_mut()?;
    if voice.audience.as_ref().is_some_and(|audience| audience.was_used()) {
        speech.last_heard = now;
    } else if now - speech.last_heard > LONGEST_PAUSE {
        (voice.speech, voice.audience) = (None, None);
    }
    voice.speech
}

fn set_audience(player: &mut Player, audience: Audience) {
    let audience = Arc::new(audience);
    player.session.connection.link.set_audience(&audience);
    player.voice.audience = Some(audience);
}

fn is_listening(player: &Player) -> bool {
    player.is_placed && !player.voice.is_deaf
}
