//! What players type: lines for everyone, and `/commands`.

use std::time::Instant;

use holm_protocol::{ChatLine, MAX_CHAT_CHARS, PartyRequest};

use super::Host;
use crate::connection::Ending;
use crate::text;

const HELP: &str = "/invite NAME asks someone into your party, and /leave leaves it.";

impl Host {
    pub(super) fn hear(&mut self, index: usize, typed: &str, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (connection, text) = (&mut seat.connection, text::tidy(typed));
        if text.chars().count() > MAX_CHAT_CHARS {
            connection.notify(format!("That was not sent: a message can have {MAX_CHAT_CHARS} characters at most."));
            return Ok(());
        } else if text.is_empty() || !connection.may_chat(&text, now) {
            return Ok(());
        }
        let Some(command) = text.strip_prefix('/') else {
            self.shared.chat.post(ChatLine::Said { name: connection.name.clone(), text });
            return Ok(());
        };
        let (name, rest) = command.split_once(' ').unwrap_or((command, ""));
        match name.to_lowercase().as_str() {
            "help" => {
                connection.notify(HELP);
                let own = self.room.commands().join(", /");
                (!own.is_empty()).then(|| connection.notify(format!("This map also has /{own}.")));
            }
            "invite" => return self.ask_party(index, PartyRequest::Invite(rest.into()), now),
            "leave" => return self.ask_party(index, PartyRequest::Leave, now),
            name if self.room.command(seat.state.avatar, name, rest) => {}
            name => connection.notify(format!("There is no /{name} here. /help lists the commands.")),
        }
        Ok(())
    }
}
