//! The rows of a player who is being deleted. `personal_data` has the whole of it, and their documents.

use holm_protocol::Goodbye;
use holm_store::{
    Account, AuditEntry, Batch, ClosedReport, Error, OwnParty, PLAYER_DATA, Place, Report, Role, Sanction, Staff,
    Store, Subject, Time,
};

use super::recovery::cancel_codes;
use super::{AccountResult, AccountTask, Kind, Refusal, User};
use crate::directory::AccountId;
use crate::host::PlayerMessage;

pub(super) const DELETED: &str = "A deleted player";

impl AccountTask<'_> {
    /// Checks that `by` may delete them, and signs them out everywhere, so that nothing more of theirs is saved.
    pub(crate) fn begin_deletion(&self, by: &User, id: AccountId) -> AccountResult<()> {
        let mut user = self.user_to_change(id)?.ok_or(Refusal::new("There is no such player."))?;
        if by.id != id && self.role(by.id)? < Role::Owner {
            return Err(Refusal::forbidden("Only an owner can delete a player."));
        } else if self.role(id)? > Role::Player {
            return Err(Refusal::forbidden("An owner must first remove them from the staff."));
        }
        user.account.epoch = user.account.epoch.wrapping_add(1);
        self.save(&mut user, None, Batch::default());
        self.shared.send(id, PlayerMessage::Disconnect(Goodbye::SignedOut, "Your player has been deleted.".into()));
        Ok(())
    }

    /// A ban or a mute goes on covering the browser of someone who deletes themselves.
    pub(crate) fn finish_deletion(&self, by: &User, id: AccountId, mut batch: Batch) -> AccountResult<()> {
        let Some(user) = self.user_to_change(id)? else { return Ok(()) };
        for kind in Kind::ALL {
            if by.id != id {
                self.lift(kind, &user)?;
            } else if let Some(sanction) = self.get::<Sanction>(kind.key(id))? {
                batch.put(kind.key(id), &Sanction { name: DELETED.into(), ..sanction });
            }
        }
        self.release_name(&user, &mut batch)?;
        // It has expired, so the next sweep removes it with its tokens, and with any gift that arrives meanwhile.
        batch.put(id, &Account { epoch: user.account.epoch, expires: Some(self.time), ..Account::default() });
        batch.remove::<Place>(id);
        batch.remove::<OwnParty>(id);
        batch.remove::<Staff>(id);
        batch.remove_text(PLAYER_DATA, id);
        let nameless = User { id, account: Account { name: DELETED.into(), ..Account::default() } };
        let (doer, target) = if by.id == id { (&nameless, None) } else { (by, Some(&nameless)) };
        self.record(&mut batch, doer, "delete", target, "");
        self.shared.store.write(batch);
        self.shared.send(id, PlayerMessage::Disconnect(Goodbye::SignedOut, "Your player has been deleted.".into()));
        Ok(())
    }
}

/// Takes a player out of the reports and the log. That reads whole tables, so it is not for the account service's thread.
/// An open report of someone who deletes themselves stays, since it is the reporter's too.
pub(crate) fn erase_mentions(store: &Store, user: &User, is_own_wish: bool, now: Time) -> Result<Batch, Error> {
    let (id, mut batch) = (user.id.0, Batch::default());
    cancel_codes(store, id, now)?;
    if user.account.is_vouched_for {
        store.scan(now, |key, subject: Subject| {
            if subject.account == id {
                batch.remove::<Subject>(key);
            }
        })?;
    }
    // The first release saved only the reporter's name.
    let is_by_them = |report: &Report| report.by_account.map_or(report.by == user.account.name, |by| by == id);
    store.scan(now, |key, report: Report| {
        if report.account == id && !is_own_wish {
            batch.remove::<Report>(key);
        } else if is_by_them(&report) {
            batch.put(key, &Report { by: DELETED.into(), ..report });
        }
    })?;
    store.scan(now, |key, mut closed: ClosedReport| {
        if closed.report.account == id {
            batch.remove::<ClosedReport>(key);
        } else if closed.by_account == id || is_by_them(&closed.report) {
            if closed.by_account == id {
                closed.by = DELETED.into();
            }
            if is_by_them(&closed.report) {
                closed.report.by = DELETED.into();
            }
            batch.put(key, &closed);
        }
    })?;
    store.scan(now, |key, mut entry: AuditEntry| {
        let before = entry.clone();
        if entry.by_account == Some(id) {
            entry.by = DELETED.into();
        }
        if entry.target_account == Some(id) {
            (entry.target, entry.detail) = (DELETED.into(), String::new());
        } else if entry.action == "teleport" && entry.detail == format!("to {}", user.account.name) {
            entry.detail.clear();
        }
        if entry != before {
            batch.put(key, &entry);
        }
    })?;
    Ok(batch)
}
