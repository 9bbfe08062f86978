//! What any player can do about another.

use holm_engine::Shown;
use holm_protocol::Channel;
use holm_store::Role;
use serde_json::json;

use super::{AccountResult, AccountTask, Refusal, User};
use crate::chat::Line;
use crate::directory::AccountId;
use crate::host::PlayerMessage;
use crate::lock;
use crate::transcript::Speech;

const MOST_BLOCKED: usize = 1000;
const MOST_LISTED: usize = 100;
pub(crate) const PRIVATE_CHAT_OFF: &str = "That was not sent: private chat is off. You can still write to the staff.";

impl AccountTask<'_> {
    /// The sender is not told if they are blocked.
    pub(super) fn whisper(&self, from: &User, to: &User, text: &str) -> AccountResult<()> {
        let name = &to.account.name;
        lock(&self.shared.directory).person(to.id).ok_or(Refusal::new(format!("{name} is not here just now.")))?;
        let is_staff = self.role(from.id)? > Role::Player;
        if self.shared.rules.current().saved.is_private_chat_off && !is_staff && self.role(to.id)? == Role::Player {
            return Err(Refusal::new(PRIVATE_CHAT_OFF));
        }
        let (channel, hearers) = (Channel::Private, Some(vec![to.id]));
        self.shared.transcript.note(Speech {
            from: from.id,
            time_ms: self.time_ms,
            channel,
            text: text.into(),
            hearers,
        });
        self.shared.send(
            to.id,
            PlayerMessage::Hear(Line::said(from.id, channel, (from.id, &from.account.name), is_staff, text)),
        );
        self.shared.send(from.id, PlayerMessage::Hear(Line::said(from.id, Channel::Sent, (to.id, name), false, text)));
        Ok(())
    }

    pub(super) fn block(&self, by: User, other: &User, is_blocked: bool) -> AccountResult<String> {
        if is_blocked && self.role(other.id)? > Role::Player {
            return Err(Refusal::new("Staff cannot be blocked. /report goes to the rest of them."));
        }
        let mut by = self.user_to_change(by.id)?.unwrap_or(by);
        let (blocked, name) = (&mut by.account.blocked, &other.account.name);
        blocked.retain(|id| *id != other.id.0);
        // The oldest give way, since many will be guests who are long gone.
        blocked.drain(..blocked.len().saturating_sub(MOST_BLOCKED - 1));
        blocked.extend(is_blocked.then_some(other.id.0));
        self.shared.store.put(by.id, &by.account);
        self.renew_permissions(&by)?;
        Ok(match is_blocked {
            true => format!("You will see no messages or invitations from {name}. /unblock undoes this."),
            false => format!("{name} is not blocked."),
        })
    }

    /// Sends the player list. Staff come first, and then the rest by name.
    pub(crate) fn list_players(&self, asker: AccountId, blocked: &[AccountId], filter: &str) {
        let (total, found) = lock(&self.shared.directory).search(filter, MOST_LISTED);
        let players: Vec<_> = found
            .iter()
            .map(|it| {
                let is_blocked = blocked.contains(&it.id);
                json!({ "account": it.id, "name": it.name, "map": it.map, "role": it.role, "isBlocked": is_blocked })
            })
            .collect();
        let cue = json!({ "type": "players", "total": total, "players": players });
        self.shared.send(asker, PlayerMessage::Cue(Shown::new("players", cue.to_string())));
    }
}
