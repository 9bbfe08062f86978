//! What players type: lines for the channels, and `/commands`.

use std::time::Instant;

use holm_accounts::commands;
use holm_accounts::commands::TypedCommand;
use holm_net::CloseReason;
use holm_protocol::{Channel, PartyRequest};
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
/// Aliases for commands. A script's command of the same name takes precedence.
const SHORT_FORMS: [(&str, &str); 8] = [
    ("n", "nearby"),
    ("p", "party"),
    ("w", "whisper"),
    ("msg", "whisper"),
    ("tell", "whisper"),
    ("me", "emote"),
    ("tp", "goto"),
    ("?", "help"),
];
const HELP: [(Role, &str); 5] = [
    (
        Role::Player,
        "/n TEXT is for those nearby, /p TEXT for your party and /w NAME TEXT for one player, whom /r TEXT answers. /me TEXT says what you do.",
    ),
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
    let Some(Player { session, avatar, .. }) = players.get(index) else { return Ok(()) };
    let Ok(text) = text::line(typed).map_err(|why| session.chat.notify(format!("That was not sent. {why}"))) else {
        return Ok(());
    };
    if text.is_empty() || !session.may_chat(&text, now) {
        return Ok(());
    }
    // A keyboard for Chinese or Japanese types the wide slash.
    let (name, rest) =
        text.strip_prefix(['/', '／']).map_or(("world", &*text), |it| it.split_once(' ').unwrap_or((it, "")));
    let (name, services, avatar) = (name.to_lowercase(), &context.services, *avatar);
    let (rules, is_staff) = (services.social.rules.current(), session.chat.permissions().is_staff());
    // Commands are filtered too, since a script may show their text. A report or a block may have to name the word.
    if !is_staff && !["report", "block", "unblock"].contains(&&*name) && rules.words.is_found_in(rest) {
        session.chat.notify("That was not sent: it has a word that this world does not allow.");
        return Ok(());
    } else if !OWN_COMMANDS.contains(&&*name) && room.command(avatar, &name, rest) {
        return Ok(());
    }
    let name = SHORT_FORMS.iter().find(|(short, _)| *short == name).map_or(&*name, |(_, long)| long);
    let is_speech = ["world", "nearby", "party", "whisper", "emote"].contains(&name);
    if is_speech && !session.chat.may_speak(&rules.saved, services.clock.time(now)) {
        return Ok(());
    } else if name == "party" && rules.saved.is_private_chat_off && !is_staff {
        session.chat.notify(PRIVATE_CHAT_OFF);
        return Ok(());
    }
    let emote = |name: &str| context.world.emotes.iter().find(|(emote, _)| emote == name).map(|(_, clip)| *clip);
    match name {
        "help" => help(&context.world, room, &mut session.chat),
        "world" => say(context, room, players, index, (Channel::World, rest), now),
        "nearby" => say(context, room, players, index, (Channel::Nearby, rest), now),
        "party" => say(context, room, players, index, (Channel::Party, rest), now),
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

fn help(world: &World, room: &Room, chat: &mut ChatSession) {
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
    if text.is_empty() {
        return player.notify("Write your message after the command.");
    }
    let (from, Services { social, clock, .. }, session) = (player.id(), &*context.services, &player.session);
    let line = Line::said(from, channel, (from, &session.identity.name), session.chat.permissions().is_staff(), text);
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
