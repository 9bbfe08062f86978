//! What any player can do about another.

use holm_protocol::Channel;
use holm_protocol::{ListedPlayer, ServerUiEvent};
use holm_social::Listed;
use holm_social::{AccountId, Line, PRIVATE_CHAT_OFF, PlayerMessage, Speech};
use holm_store::Role;

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;
use crate::users::User;
use crate::{sanctions, users};

const MOST_BLOCKED: usize = 1000;
const MOST_LISTED: usize = 100;

/// The sender is not told if they are blocked.
pub(crate) fn whisper(task: &AccountTask, from: &User, to: &User, text: &str) -> AccountResult<()> {
    let name = &to.account.name;
    task.directory.find(to.id).ok_or(Refusal::new(format!("{name} is not here just now.")))?;
    let is_staff = task.role(from.id)? > Role::Player;
    let is_off = task.accounts.social.rules.current().saved.is_private_chat_off
        || !task.accounts.world.current().channels.contains(&Channel::Private);
    if is_off && !is_staff && task.role(to.id)? == Role::Player {
        return Err(Refusal::new(PRIVATE_CHAT_OFF));
    }
    let (channel, hearers) = (Channel::Private, Some(vec![to.id]));
    task.accounts.social.transcript.note(Speech {
        from: from.id,
        time_ms: task.time_ms,
        channel,
        text: text.into(),
        hearers,
    });
    task.directory
        .send(to.id, PlayerMessage::Hear(Line::said(from.id, channel, (from.id, &from.account.name), is_staff, text)));
    task.directory.send(from.id, PlayerMessage::Hear(Line::said(from.id, Channel::Sent, (to.id, name), false, text)));
    Ok(())
}

pub(crate) fn block(task: &AccountTask, by: User, other: &User, is_blocked: bool) -> AccountResult<String> {
    if is_blocked && task.role(other.id)? > Role::Player {
        return Err(Refusal::new("Staff cannot be blocked. /report goes to the rest of them."));
    }
    let mut by = users::lock(task, by.id)?.unwrap_or(by);
    let (blocked, name) = (&mut by.account.blocked, &other.account.name);
    blocked.retain(|id| *id != other.id.0);
    if is_blocked {
        // A full list drops its oldest entries, since many will be guests who are long gone.
        blocked.drain(..blocked.len().saturating_sub(MOST_BLOCKED - 1));
        blocked.push(other.id.0);
    }
    task.store.put(by.id, &by.account);
    sanctions::publish_permissions(task, &by)?;
    Ok(match is_blocked {
        true => format!("You will see no messages or invitations from {name}. /unblock undoes this."),
        false => format!("{name} is not blocked."),
    })
}

/// Sends the player list. Staff come first, and then the rest by name.
pub fn list_players(task: &AccountTask, asker: AccountId, blocked: &[AccountId], filter: &str) {
    let (total, found) = task.directory.search(filter, MOST_LISTED);
    let list = |Listed { id, name, map, role }| ListedPlayer {
        account: id.0,
        name,
        map: map.unwrap_or_default(),
        role: role.name(),
        is_blocked: blocked.contains(&id),
    };
    let ui_event = ServerUiEvent::Players { total, players: found.into_iter().map(list).collect() };
    task.directory.send(asker, PlayerMessage::UiEvent(ui_event.into()));
}
