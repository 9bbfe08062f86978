//! What players type: lines for the channels, and `/commands`.

use std::time::Instant;

use holm_protocol::{Channel, PartyRequest};
use holm_store::Role;
use holm_world::OWN_COMMANDS;

use super::{Host, PlayerMessage};
use crate::accounts::{PRIVATE_CHAT_OFF, TypedCommand};
use crate::chat::Line;
use crate::connection::CloseReason;
use crate::transcript::Speech;
use crate::{lock, text};

const NEARBY_METRES: f32 = 30.0;
/// Each gives way to a script's command of the same name.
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

impl Host {
    pub(super) fn hear(&mut self, index: usize, typed: &str, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let connection = &mut seat.connection;
        let Ok(text) = text::line(typed).map_err(|why| connection.notify(format!("That was not sent. {why}"))) else {
            return Ok(());
        };
        if text.is_empty() || !connection.may_chat(&text, now) {
            return Ok(());
        }
        // A keyboard for Chinese or Japanese types the wide one.
        let (name, rest) =
            text.strip_prefix(['/', '／']).map_or(("world", &*text), |it| it.split_once(' ').unwrap_or((it, "")));
        let name = name.to_lowercase();
        let rules = self.shared.rules.current();
        // A script may show what follows its command. A report may have to name the word.
        let is_for_staff = connection.permissions.is_staff() || ["report", "block", "unblock"].contains(&&*name);
        if !is_for_staff && rules.words.is_found_in(rest) {
            connection.notify("That was not sent: it has a word that this world does not allow.");
            return Ok(());
        }
        let is_scripted = !OWN_COMMANDS.contains(&&*name) && self.room.command(seat.state.avatar, &name, rest);
        if is_scripted {
            return Ok(());
        }
        let name = SHORT_FORMS.iter().find(|(short, _)| *short == name).map_or(&*name, |(_, long)| long);
        let is_speech = ["world", "nearby", "party", "whisper", "emote"].contains(&name);
        if is_speech && !connection.may_speak(&rules.saved, self.shared.time(now)) {
            return Ok(());
        } else if name == "party" && rules.saved.is_private_chat_off && !connection.permissions.is_staff() {
            connection.notify(PRIVATE_CHAT_OFF);
            return Ok(());
        }
        let emote =
            |name: &str| self.edition.world.emotes.iter().find(|(emote, _)| emote == name).map(|(_, clip)| *clip);
        match name {
            "help" => self.help(index),
            "world" => self.say(index, Channel::World, rest, now),
            "nearby" => self.say(index, Channel::Nearby, rest, now),
            "party" => self.say(index, Channel::Party, rest, now),
            "emote" if let Some(clip) = emote(&rest.to_lowercase()) => self.room.emote(seat.state.avatar, clip),
            "emote" => self.say(index, Channel::Emote, rest, now),
            "players" => self.list_players(index, rest.into()),
            "invite" => return self.ask_party(index, PartyRequest::Invite(rest.trim_matches('"').into()), now),
            "leave" => return self.ask_party(index, PartyRequest::Leave, now),
            _ if OWN_COMMANDS.contains(&name) => {
                let typed = TypedCommand { by: connection.person, command: name.into(), rest: rest.into() };
                self.shared.tell_task(move |task| task.run_command(&typed));
            }
            _ if let Some(clip) = emote(name) => self.room.emote(seat.state.avatar, clip),
            _ => connection.notify(format!("There is no /{name} here. /help lists the commands.")),
        }
        Ok(())
    }

    pub(super) fn list_players(&mut self, index: usize, filter: String) {
        let Some(connection) = self.seats.get(index).map(|seat| &seat.connection) else { return };
        let (asker, blocked) = (connection.person, connection.permissions.blocked.clone());
        self.shared.tell_task(move |task| task.list_players(asker, &blocked, &filter));
    }

    fn help(&mut self, index: usize) {
        let Some(connection) = self.seats.get(index).map(|seat| &mut seat.connection) else { return };
        let role = connection.permissions.role;
        HELP.iter().filter(|(least, _)| role >= *least).for_each(|(_, line)| connection.notify(*line));
        let emotes = self.edition.world.emotes.iter().map(|(emote, _)| emote.clone()).collect();
        for (what, commands) in [("Emotes:", emotes), ("This map also has", self.room.commands())] {
            (!commands.is_empty()).then(|| connection.notify(format!("{what} /{}.", commands.join(", /"))));
        }
    }

    fn say(&mut self, index: usize, channel: Channel, text: &str, now: Instant) {
        let Some(seat) = self.seats.get(index) else { return };
        let (connection, avatar) = (&mut seat.connection, seat.state.avatar);
        if text.is_empty() {
            return connection.notify("Write your message after the command.");
        }
        let from = connection.person;
        let line = Line::said(from, channel, (from, &connection.name), connection.permissions.is_staff(), text);
        let mut hearers = Vec::new();
        match channel {
            Channel::World => _ = self.shared.chat.post(line),
            Channel::Party => {
                // From the directory, which knows of a removal before this map does.
                let mut directory = lock(&self.shared.directory);
                let party = directory.person(from).map(|person| person.party).unwrap_or_default();
                hearers.extend(directory.members(party).map(|(id, _)| id));
                if hearers.len() == 1 {
                    connection.notify("Nobody else is in your party.");
                }
                for member in &hearers {
                    directory.send(*member, PlayerMessage::Hear(line.clone()));
                }
            }
            _ => {
                let map = self.room.map();
                let near = map
                    .state(avatar)
                    .map(|(body, _)| map.nearby(body.position, NEARBY_METRES, Some(map.def().player_kind)));
                for hearer in near.unwrap_or_default() {
                    if let Some(seat) = self.seats.get(self.seats_by_avatar[hearer.index()]) {
                        seat.connection.hear(&line);
                        hearers.push(seat.connection.person);
                    }
                }
            }
        }
        let (time_ms, hearers) = (self.shared.date_ms(now) as i64, (channel != Channel::World).then_some(hearers));
        self.shared.transcript.note(Speech { from, time_ms, channel, text: text.into(), hearers });
    }
}
