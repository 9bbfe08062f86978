//! The rows of a player who is being deleted. `personal_data` has the whole of it, and their documents.

use holm_protocol::Goodbye;
use holm_store::{
    Account, Batch, ClosedReport, Deed, Error, OwnParty, PLAYER_DATA, Place, Report, Role, Sanction, Staff, Store,
    Subject, Time,
};

use super::recovery::cancel_codes;
use super::{Denial, Holder, Kind, Office, Verdict};
use crate::directory::PersonId;
use crate::host::Errand;

pub(super) const DELETED: &str = "A deleted player";

impl Office<'_> {
    /// Checks that `by` may delete them, and signs them out everywhere, so that nothing more of theirs is saved.
    pub(crate) fn begin_deletion(&self, by: &Holder, id: PersonId) -> Verdict<()> {
        let mut holder = self.holder_to_change(id)?.ok_or(Denial::new("There is no such player."))?;
        if by.id != id && self.role(by.id)? < Role::Owner {
            return Err(Denial::forbidden("Only an owner can delete a player."));
        } else if self.role(id)? > Role::Player {
            return Err(Denial::forbidden("An owner must first remove them from the staff."));
        }
        holder.account.epoch = holder.account.epoch.wrapping_add(1);
        self.save(&mut holder, None, Batch::default());
        self.shared.send(id, Errand::Expel(Goodbye::SignedOut, "Your player has been deleted.".into()));
        Ok(())
    }

    /// A ban or a mute goes on covering the browser of someone who deletes themselves.
    pub(crate) fn finish_deletion(&self, by: &Holder, id: PersonId, mut batch: Batch) -> Verdict<()> {
        let Some(holder) = self.holder_to_change(id)? else { return Ok(()) };
        for kind in Kind::ALL {
            if by.id != id {
                self.lift(kind, &holder)?;
            } else if let Some(sanction) = self.get::<Sanction>(kind.key(id))? {
                batch.put(kind.key(id), &Sanction { name: DELETED.into(), ..sanction });
            }
        }
        self.release_name(&holder, &mut batch)?;
        // It has expired, so the next sweep removes it with its tokens, and with any gift that arrives meanwhile.
        batch.put(id, &Account { epoch: holder.account.epoch, expires: Some(self.time), ..Account::default() });
        batch.remove::<Place>(id);
        batch.remove::<OwnParty>(id);
        batch.remove::<Staff>(id);
        batch.remove_text(PLAYER_DATA, id);
        let nameless = Holder { id, account: Account { name: DELETED.into(), ..Account::default() } };
        let (doer, target) = if by.id == id { (&nameless, None) } else { (by, Some(&nameless)) };
        self.record(&mut batch, doer, "delete", target, "");
        self.shared.store.write(batch);
        self.shared.send(id, Errand::Expel(Goodbye::SignedOut, "Your player has been deleted.".into()));
        Ok(())
    }
}

/// Takes a player out of the reports and the log. That reads whole tables, so it is not for the office's thread.
/// An open report of someone who deletes themselves stays, since it is the reporter's too.
pub(crate) fn erase_mentions(store: &Store, holder: &Holder, is_own_wish: bool, now: Time) -> Result<Batch, Error> {
    let (id, mut batch) = (holder.id.0, Batch::default());
    cancel_codes(store, id, now)?;
    if holder.account.is_vouched_for {
        store.scan(now, |key, subject: Subject| {
            if subject.account == id {
                batch.remove::<Subject>(key);
            }
        })?;
    }
    // The first release saved only the reporter's name.
    let is_by_them = |report: &Report| report.by_account.map_or(report.by == holder.account.name, |by| by == id);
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
    store.scan(now, |key, mut deed: Deed| {
        let before = deed.clone();
        if deed.by_account == Some(id) {
            deed.by = DELETED.into();
        }
        if deed.target_account == Some(id) {
            (deed.target, deed.detail) = (DELETED.into(), String::new());
        } else if deed.action == "teleport" && deed.detail == format!("to {}", holder.account.name) {
            deed.detail.clear();
        }
        if deed != before {
            batch.put(key, &deed);
        }
    })?;
    Ok(batch)
}
