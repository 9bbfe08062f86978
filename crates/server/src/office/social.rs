//! What any player can do about another.

use holm_engine::Shown;
use holm_protocol::Channel;
use holm_store::{Report, Role, Time, serial_key};
use serde_json::json;

use super::{Denial, Holder, Office, Verdict};
use crate::chat::Line;
use crate::directory::PersonId;
use crate::host::Errand;
use crate::lock;

const MOST_BLOCKED: usize = 1000;
const MOST_LISTED: usize = 100;
const REPORT_SECONDS: Time = 90 * 86_400;
const MOST_OPEN_REPORTS: usize = 1000;
const MOST_REPORTS_EACH: usize = 10;

impl Office<'_> {
    /// The sender is not told if they are blocked.
    pub(super) fn whisper(&self, from: &Holder, to: &Holder, text: &str) -> Verdict<()> {
        let name = &to.account.name;
        lock(&self.shared.directory).person(to.id).ok_or(Denial::new(format!("{name} is not here just now.")))?;
        let is_staff = self.role(from.id)? > Role::Player;
        self.shared
            .send(to.id, Errand::Hear(Line::said(from.id, Channel::Private, (&from.account.name, is_staff), text)));
        self.shared.send(from.id, Errand::Hear(Line::said(from.id, Channel::Sent, (name, false), text)));
        Ok(())
    }

    pub(super) fn block(&self, by: Holder, other: &Holder, is_blocked: bool) -> Verdict<String> {
        if is_blocked && self.role(other.id)? > Role::Player {
            return Err(Denial::new("Staff cannot be blocked. /report goes to the rest of them."));
        }
        let mut by = self.holder_to_change(by.id)?.unwrap_or(by);
        let (blocked, name) = (&mut by.account.blocked, &other.account.name);
        blocked.retain(|id| *id != other.id.0);
        // The oldest give way, since many will be guests who are long gone.
        blocked.drain(..blocked.len().saturating_sub(MOST_BLOCKED - 1));
        blocked.extend(is_blocked.then_some(other.id.0));
        self.shared.store.put(by.id, &by.account);
        self.renew_standing(&by)?;
        Ok(match is_blocked {
            true => format!("You will see no messages or invitations from {name}. /unblock undoes this."),
            false => format!("{name} is not blocked."),
        })
    }

    /// `heard` are the last lines that were sent to the reporter alone.
    pub(super) fn report(&self, by: &Holder, other: &Holder, reason: &str, heard: &[Line]) -> Verdict<String> {
        let (store, name) = (&self.shared.store, &other.account.name);
        let open = store.list::<Report>(MOST_OPEN_REPORTS, self.time)?;
        let own = || open.iter().map(|(_, report)| report).filter(|report| report.by == by.account.name);
        if open.len() >= MOST_OPEN_REPORTS || own().count() >= MOST_REPORTS_EACH {
            return Err(Denial::new("That was not sent: too many reports are waiting for the staff."));
        }
        let lines = self.shared.chat.last_from(other.id).into_iter().chain(heard.iter().cloned());
        let report = Report {
            time: self.time,
            by: by.account.name.clone(),
            account: other.id.0,
            name: name.clone(),
            reason: reason.into(),
            lines: lines.filter(|line| line.from == other.id).filter_map(|line| line.quote()).collect(),
            expires: Some(self.time + REPORT_SECONDS),
        };
        store.put(serial_key(self.time, store.new_id()), &report);
        tracing::info!(by = report.by, player = name, reason, "report");
        let staff: Vec<_> =
            lock(&self.shared.directory).people().filter(|(_, it)| it.role > Role::Player).map(|(id, _)| id).collect();
        for id in staff.into_iter().filter(|id| *id != other.id) {
            self.shared
                .send(id, Errand::Notice(format!("{} has reported {name}. The admin page has more.", report.by)));
        }
        Ok(format!("Your report of {name} has gone to the staff, with their last messages."))
    }

    /// Sends the player list. Staff come first, and then the rest by name.
    pub(crate) fn list_players(&self, asker: PersonId, blocked: &[PersonId], filter: &str) {
        let (total, found) = lock(&self.shared.directory).search(filter, MOST_LISTED);
        let players: Vec<_> = found
            .iter()
            .map(|it| json!({ "name": it.name, "map": it.map, "role": it.role, "isBlocked": blocked.contains(&it.id) }))
            .collect();
        let cue = json!({ "type": "players", "total": total, "players": players });
        self.shared.send(asker, Errand::Cue(Shown::new("players", cue.to_string())));
    }
}
