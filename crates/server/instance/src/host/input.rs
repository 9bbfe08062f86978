//! Reads what clients have sent.

use std::time::Instant;

use holm_engine::Handle;
use holm_net::CloseReason;
use holm_protocol::{ClientMessage, DisconnectReason, Input, Press};

use super::context::Context;
use super::game::Game;
use super::players::Players;
use super::{chat, party, reconnecting, spawning, ui_events, voice};
use crate::metrics::MapMetrics;

/// The lists are kept from tick to tick only to reuse their allocations.
#[derive(Default)]
pub(super) struct InputReader {
    readable: Vec<usize>,
    inputs: Vec<(Handle, Input)>,
}

impl InputReader {
    pub(super) fn read_all(
        &mut self,
        context: &Context,
        game: &mut Game,
        players: &mut Players,
        metrics: &mut MapMetrics,
        now: Instant,
    ) {
        players.connections().wake_readable(&mut self.readable);
        for &index in &self.readable {
            if let Err(reason) = read(context, game, players, index, &mut self.inputs, now) {
                reconnecting::lose(context, game, players, index, reason, now);
            }
        }
        metrics.inputs += self.inputs.len() as u64;
        for (avatar, input) in self.inputs.drain(..) {
            game.room.receive(avatar, &input);
        }
    }

    pub(super) fn clear(&mut self) {
        self.inputs.clear();
    }
}

fn read(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    inputs: &mut Vec<(Handle, Input)>,
    now: Instant,
) -> Result<(), CloseReason> {
    if players.get(index).is_some_and(|player| player.pending_spawn.is_some()) {
        return Ok(());
    }
    while let Some(message) = players.connections().listen(index, now)?
        && let Some(player) = players.get(index)
    {
        let (avatar, session, room) = (player.avatar, &mut player.session, &mut game.room);
        match message {
            // These messages were meant for an earlier state of the map.
            ClientMessage::Input(_)
            | ClientMessage::Act(_)
            | ClientMessage::Answer { .. }
            | ClientMessage::Press(_)
                if player.is_behind => {}
            ClientMessage::Input(input) => inputs.push((avatar, input)),
            ClientMessage::Act(act) => room.receive_act(avatar, act),
            ClientMessage::Answer { dialogue, choice } => room.answer(avatar, dialogue, choice),
            ClientMessage::Press(press) => {
                if session.may_send_custom(now)
                    && let Some(text) = chat::filter_typed(context, session, &press.text)
                {
                    room.press(avatar, Press { text, ..press });
                }
            }
            ClientMessage::Custom { name, json } => {
                if session.may_send_custom(now) && !room.message(avatar, &name, &json) {
                    session.chat.notify("The server refused a message: it has no script, or none of that name.");
                }
            }
            ClientMessage::Voice(frame) => voice::receive(context, players, index, frame, now),
            ClientMessage::Deafen(is_deaf) => player.voice.is_deaf = is_deaf,
            ClientMessage::Chat(text) => chat::handle_line(context, room, players, index, &text, now)?,
            ClientMessage::Party(request) if session.may_chat("your party request", now) => {
                party::request(context, room, players, index, request, now)?
            }
            ClientMessage::Players(filter) if session.may_list(now) => chat::list_players(context, session, filter),
            ClientMessage::Party(_) | ClientMessage::Players(_) => {}
            ClientMessage::Inspect(is_on) => {
                player.is_inspecting = is_on && context.services.settings.offers_tools(&player.session.connection);
                if player.is_inspecting {
                    room.map().clients().show_at_once(Some(avatar), &ui_events::areas(context.map()));
                }
            }
            ClientMessage::Ready(ticket) if !session.finish_load(ticket) => {}
            ClientMessage::Ready(_) if player.transfer.is_some() => {
                spawning::depart(context, game, players, index, now)
            }
            ClientMessage::Ready(_) if player.is_behind => player.is_behind = false,
            ClientMessage::Ready(_) | ClientMessage::Hello(_) => return Err(Some(DisconnectReason::Malformed)),
        }
    }
    Ok(())
}
