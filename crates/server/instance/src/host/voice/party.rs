//! One map's part in its players' party voices.

use std::collections::BTreeMap;
use std::sync::Arc;

use holm_net::{Audience, Forwarder, Speaker};
use holm_protocol::VoiceChannel;

use super::is_listening;
use crate::host::context::Context;
use crate::host::players::Player;
use crate::party_voice::PartyFrame;

/// Lets a player hear their party, or stops that.
pub(super) fn listen(context: &Context, player: &mut Player) {
    let (link, blocked) = (&player.session.connection.link, &player.session.chat.permissions().blocked);
    if player.party.members.len() < 2 || !is_listening(player) {
        player.voice.party_listener = None;
    } else if !player.voice.party_listener.as_ref().is_some_and(|listener| listener.is_for(link, blocked)) {
        player.voice.party_listener = context.services.party_voice.listen(player.id(), link, blocked);
    }
}

pub(super) fn audience(context: &Context, player: &Player, may_speak: bool) -> Audience {
    let name = player.session.identity.name.clone();
    let speaker = Speaker { account: player.id().0, name, entity: None, channel: VoiceChannel::Party };
    Audience::new(speaker, may_speak.then(|| forwarder(context, player)))
}

fn forwarder(context: &Context, player: &Player) -> Forwarder {
    let (from, directory, mut by_node) = (player.id(), context.directory(), BTreeMap::<_, Vec<_>>::new());
    for member in directory.party_of(from).members.iter().filter(|member| member.id != from) {
        if let Some(presence) = directory.find(member.id) {
            by_node.entry(presence.node).or_default().push(member.id);
        }
    }
    let (party_voice, here) = (Arc::clone(&context.services.party_voice), context.services.store.node());
    Box::new(move |message, now| {
        for (node, to) in &by_node {
            let frame = PartyFrame { from, to: to.clone(), message: message.into() };
            if *node == here { party_voice.deliver(&frame, now) } else { party_voice.send_to(*node, frame) }
        }
    })
}
