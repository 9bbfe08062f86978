//! What players type: lines for the channels, and `/commands`.

use std::time::Instant;

use holm_accounts::commands;
use holm_accounts::commands::TypedCommand;
use holm_net::CloseReason;
use holm_protocol::{Channel, PartyRequest, ServerUiEvent};
use holm_script::Room;
use holm_social::{ChatSession, Line, PRIVATE_CHAT_OFF, Speech, text};
use holm_store::Role;
use holm_world::{OWN_COMMANDS, World};

use super::context::Context;
use super::party;
use super::players::{Player, Players};
use crate::services::Services;
use crate::session::Session;

const NEARBY_METRES: f32 = 30.0;
/// The command for each channel. Scripts may have had `/map` and `/team` first, so the page uses forms that they cannot have.
const CHANNELS: [(&str, Channel); 5] = [
    ("world", Channel::World),
    ("#map", Channel::Map),
    ("nearby", Channel::Nearby),
    ("party", Channel::Party),
    ("#team", Channel::Team),
];
const UNALLOWED_WORD: &str = "That was not sent: it has a word that this world does not allow.";
/// Aliases for commands. A script's command of the same name takes precedence.
const SHORT_FORMS: [(&str, &str); 12] = [
    ("m", "#map"),
    ("map", "#map"),
    ("t", "#team"),
    ("team", "#team"),
    ("n", "nearby"),
    ("p", "party"),
    ("w", "whisper"),
    ("msg", "whisper"),
    ("tell", "whisper"),
    ("me", "emote"),
    ("tp", "goto"),
    ("?", "help"),
];
const CHANNEL_HELP: [(Channel, &str); 5] = [
    (Channel::Map, "/m TEXT is for everyone in this map."),
    (Channel::Nearby, "/n TEXT is for those nearby, and /me TEXT tells them what you do."),
    (Channel::Party, "/p TEXT is for your party."),
    (Channel::Team, "/t TEXT is for your team."),
    (Channel::Private, "/w NAME TEXT is for one player, whom /r TEXT answers."),
];
const HELP: [(Role, &str); 4] = [
    (Role::Player, "/players lists who is here. /invite NAME asks someone into your party, and /leave leaves it."),
    (Role::Player, "/block NAME hides their messages, /unblock NAME shows them, and /report NAME WHY tells the staff."),
    (
        Role::Moderator,
        "Staff: /announce TEXT, /mute NAME [10m] [WHY], /unmute NAME, /kick NAME [WHY], /ban NAME [7d] [+address] [WHY], /unban NAME, /goto NAME, /bring NAME.",
    ),
    (Role::Owner, "Owners: /promote NAME makes a moderator, and /demote NAME undoes it."),
];

pub(super) fn handle_line(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    index: usize,
    typed: &str,
    now: Instant,
) -> Result<(), CloseReason> {
    let Some(player) = players.get(index) else { return Ok(()) };
    let (channels, Player { session, avatar, .. }) = (channels_of(&context.world, player), player);
    let text = text::clean(typed);
    if text.is_empty() {
        return Ok(());
    }
    let usual =
        CHANNELS.iter().find(|(_, channel)| channels.first() == Some(channel)).map_or("world", |(name, _)| name);
    // A keyboard for Chinese or Japanese types the wide slash.
    let (name, rest) =
        text.strip_prefix(['/', '／']).map_or((usual, &*text), |it| it.split_once(' ').unwrap_or((it, "")));
    let (name, services, avatar) = (name.to_lowercase(), &context.services, *avatar);
    // A command that names a player is checked once the name is known, which does not count towards the length.
    if !["whisper", "report"].contains(&&*name)
        && let Err(why) = text::check_length(rest)
    {
        session.chat.notify(format!("That was not sent. {why}"));
        return Ok(());
    } else if !session.may_chat(&text, now) {
        return Ok(());
    }
    let (rules, is_staff) = (services.social.rules.current(), session.chat.permissions().is_staff());
    // Commands are filtered too, since a script may show their text. A report or a block may have to name the word.
    if !is_staff && !["report", "block", "unblock"].contains(&&*name) && rules.words.is_found_in(rest) {
        session.chat.notify(UNALLOWED_WORD);
        return Ok(());
    } else if !OWN_COMMANDS.contains(&&*name) && channel_of(&name).is_none() && room.command(avatar, &name, rest) {
        return Ok(());
    }
    let name = SHORT_FORMS.iter().find(|(short, _)| *short == name).map_or(&*name, |(_, long)| long);
    let is_speech = channel_of(name).is_some() || ["whisper", "emote"].contains(&name);
    if is_speech && !session.chat.may_speak(&rules.saved, services.clock.time(now)) {
        return Ok(());
    } else if name == "party" && rules.saved.is_private_chat_off && !is_staff {
        session.chat.notify(PRIVATE_CHAT_OFF);
        return Ok(());
    }
    let emote = |name: &str| context.world.emotes.iter().find(|(emote, _)| emote == name).map(|(_, clip)| *clip);
    match name {
        "help" => help(&context.world, room, &channels, &mut session.chat),
        _ if let Some(channel) = channel_of(name) => say(context, room, players, index, (channel, rest), now),
        "emote" if let Some(clip) = emote(&rest.to_lowercase()) => room.emote(avatar, clip),
        "emote" => say(context, room, players, index, (Channel::Emote, rest), now),
        "players" => list_players(context, session, rest.into()),
        "invite" => {
            return party::request(
                context,
                room,
                players,
                index,
                PartyRequest::Invite(rest.trim_matches('"').into()),
                now,
            );
        }
        "leave" => return party::request(context, room, players, index, PartyRequest::Leave, now),
        _ if OWN_COMMANDS.contains(&name) => {
            let typed = TypedCommand { by: session.identity.id, command: name.into(), rest: rest.into() };
            services.accounts.submit(move |task| commands::run(task, &typed));
        }
        _ if let Some(clip) = emote(name) => room.emote(avatar, clip),
        _ => session.chat.notify(format!("There is no /{name} here. /help lists the commands.")),
    }
    Ok(())
}

pub(super) fn list_players(context: &Context, session: &Session, filter: String) {
    let (asker, blocked) = (session.identity.id, session.chat.permissions().blocked.clone());
    context.services.accounts.submit(move |task| holm_accounts::social::list_players(task, asker, &blocked, &filter));
}

/// Checks what a player has typed in a panel, which a script may show to others. Returns none if it is refused.
pub(super) fn filter_typed(context: &Context, session: &mut Session, typed: &str) -> Option<String> {
    let text = text::line(typed).ok()?;
    let words = &context.services.social.rules.current().words;
    if !text.is_empty() && !session.chat.permissions().is_staff() && words.is_found_in(&text) {
        session.chat.notify(UNALLOWED_WORD);
        return None;
    }
    Some(text)
}

pub(super) fn show_channels(context: &Context, room: &Room, player: &Player) {
    let channels = channels_of(&context.world, player);
    room.map().clients().show_at_once(Some(player.avatar), &ServerUiEvent::Channels { channels }.into());
}

fn channel_of(command: &str) -> Option<Channel> {
    CHANNELS.iter().find(|(name, _)| *name == command).map(|(_, channel)| *channel)
}

/// Lists the channels that a player can write to. The private one is last, since it needs a name.
fn channels_of(world: &World, player: &Player) -> Vec<Channel> {
    let has_team = !player.reservation.seat.team.is_empty();
    let mut channels: Vec<_> = world.channels.iter().copied().filter(|it| *it != Channel::Team || has_team).collect();
    channels.sort_by_key(|channel| *channel == Channel::Private);
    channels
}

fn help(world: &World, room: &Room, channels: &[Channel], chat: &mut ChatSession) {
    for (_, line) in CHANNEL_HELP.iter().filter(|(channel, _)| channels.contains(channel)) {
        chat.notify(*line);
    }
    for (least, line) in HELP {
        if chat.permissions().role >= least {
            chat.notify(line);
        }
    }
    let emotes = world.emotes.iter().map(|(emote, _)| emote.clone()).collect();
    for (what, commands) in [("Emotes:", emotes), ("This map also has", room.commands())] {
        if !commands.is_empty() {
            chat.notify(format!("{what} /{}.", commands.join(", /")));
        }
    }
}

fn say(
    context: &Context,
    room: &Room,
    players: &mut Players,
    index: usize,
    (channel, text): (Channel, &str),
    now: Instant,
) {
    let Some(player) = players.get(index) else { return };
    let needed = if channel == Channel::Emote { Channel::Nearby } else { channel };
    if !channels_of(&context.world, player).contains(&needed) {
        return player.notify("That was not sent: you have no such channel here.");
    } else if text.is_empty() {
        return player.notify("Write your message after the command.");
    }
    let (from, Services { social, clock, .. }, session) = (player.id(), &*context.services, &player.session);
    let line = Line::said(from, channel, (from, &session.identity.name), session.chat.permissions().is_staff(), text);
    let is_spectator = |player: &Player| room.map().queries().is_spectator(player.avatar);
    let is_watching = is_spectator(player);
    let hearers = match channel {
        Channel::World => {
            social.chat.post(line);
            None
        }
        // The directory knows of a removal from the party before this map does.
        Channel::Party => {
            let members = social.directory.tell_party(&line);
            if members.len() == 1 {
                player.notify("Nobody else is in your party.");
            }
            Some(members)
        }
        // What a spectator says in their map reaches only other spectators, so that it gives nothing away.
        _ if is_watching || matches!(channel, Channel::Map | Channel::Team) => {
            let (team, mut hearers) =
                ((channel == Channel::Team).then(|| player.reservation.seat.team.clone()), Vec::new());
            for index in 0..players.span() {
                let is_among = |it: &&mut Player| {
                    team.as_ref().is_none_or(|team| *team == it.reservation.seat.team)
                        && (!is_watching || is_spectator(it))
                };
                if let Some(hearer) = players.get(index).filter(is_among) {
                    hearer.session.chat.hear(&line);
                    hearers.push(hearer.id());
                }
            }
            // Anyone may have been in the map, so anyone may report what was said there.
            team.map(|_| hearers)
        }
        _ => {
            let (map, mut hearers) = (room.map(), Vec::new());
            let position = map.entity(player.avatar).map(|avatar| avatar.body.position);
            let near =
                position.map(|position| map.queries().nearby(position, NEARBY_METRES, Some(map.def().player_kind)));
            for avatar in near.unwrap_or_default() {
                if let Some(hearer) = players.index_of_avatar(avatar).and_then(|index| players.get(index)) {
                    hearer.session.chat.hear(&line);
                    hearers.push(hearer.id());
                }
            }
            Some(hearers)
        }
    };
    social.transcript.note(Speech { from, time_ms: clock.date_ms(now) as i64, channel, text: text.into(), hearers });
}
