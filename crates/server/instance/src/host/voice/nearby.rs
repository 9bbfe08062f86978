//! Gives each player the few nearest speakers that they may hear.

use std::time::Duration;

use glam::DVec3;
use holm_engine::Map;
use holm_net::{Audience, Speaker};
use holm_protocol::VoiceChannel;
use holm_script::VoiceRules;
use holm_social::AccountId;

use super::is_listening;
use crate::host::players::{Player, Players};

/// A listener gets this many voices at once.
const MOST_HEARD: usize = 5;
/// In one instance, any more speakers than this are heard by nobody. Those on a stage are counted first.
const MOST_SPEAKERS: usize = 256;
/// After a pause this long, a speaker gives way to those who are talking.
const SHORT_PAUSE: Duration = Duration::from_millis(500);
/// Within this share of its range, a voice is at full volume.
const FULL_VOLUME_SHARE: f64 = 0.125;

/// A player who has lately spoken to those round them.
pub(super) struct Candidate {
    pub(super) index: usize,
    pub(super) may_speak: bool,
    pub(super) pause: Duration,
}

struct Source<'a> {
    /// Its place among the audiences.
    audience: usize,
    account: AccountId,
    position: DVec3,
    rules: &'a VoiceRules,
    is_spectator: bool,
    /// The lower goes first, whatever the distance.
    rank: (bool, bool),
}

/// Returns each candidate's index and audience.
pub(super) fn audiences(map: &Map, players: &Players, candidates: &[Candidate]) -> Vec<(usize, Audience)> {
    let (mut audiences, mut sources) = (Vec::new(), Vec::new());
    for &Candidate { index, may_speak, pause } in candidates {
        let Some(player) = players.peek(index) else { continue };
        let (avatar, rules, account) = (map.entity(player.avatar), &player.voice.rules, player.id());
        if let Some(avatar) = avatar.as_ref().filter(|_| may_speak) {
            let (is_spectator, rank) =
                (map.queries().is_spectator(player.avatar), (pause > SHORT_PAUSE, !rules.is_on_stage));
            let (audience, position) = (audiences.len(), avatar.body.position);
            sources.push(Source { audience, account, position, rules, is_spectator, rank });
        }
        let channel = if range_of(rules).is_some() { VoiceChannel::Nearby } else { VoiceChannel::Map };
        let (name, entity) = (player.session.identity.name.clone(), avatar.map(|_| player.avatar.id()));
        audiences.push((index, Audience::new(Speaker { account: account.0, name, entity, channel }, None)));
    }
    if sources.is_empty() {
        return audiences;
    }
    sources.sort_by_key(|source| source.rank);
    sources.truncate(MOST_SPEAKERS);

    let mut heard = Vec::new();
    for (_, listener) in players.iter().filter(|(_, player)| is_listening(player)) {
        let Some(position) = map.entity(listener.avatar).map(|avatar| avatar.body.position) else { continue };
        for source in &sources {
            let squared = source.position.distance_squared(position);
            if range_of(source.rules).is_none_or(|range| squared < range * range) && may_hear(map, listener, source) {
                heard.push((source, squared));
            }
        }
        if heard.len() > MOST_HEARD {
            heard.select_nth_unstable_by_key(MOST_HEARD, |(source, squared)| (source.rank, squared.to_bits()));
        }
        for (source, squared) in heard.drain(..).take(MOST_HEARD) {
            let loudness = loudness(squared.sqrt(), range_of(source.rules));
            audiences[source.audience].1.add(&listener.session.connection.link, loudness);
        }
    }
    audiences
}

fn range_of(rules: &VoiceRules) -> Option<f64> {
    rules.range.filter(|_| !rules.is_on_stage)
}

/// As in the chat, only other spectators hear a spectator, so that they give nothing away.
fn may_hear(map: &Map, listener: &Player, source: &Source) -> bool {
    let (own, theirs) = (&listener.voice.rules, source.rules);
    listener.id() != source.account
        && (theirs.is_on_stage || own.room == theirs.room || own.hears.contains(&theirs.room))
        && (!source.is_spectator || theirs.is_on_stage || map.queries().is_spectator(listener.avatar))
        && !listener.session.chat.permissions().blocked.contains(&source.account)
}

fn loudness(metres: f64, range: Option<f64>) -> u8 {
    let nearness = range.map_or(1.0, |range| ((1.0 - metres / range) / (1.0 - FULL_VOLUME_SHARE)).min(1.0));
    (nearness * nearness * f64::from(u8::MAX)).ceil() as u8
}
