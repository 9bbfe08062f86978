//! Removes the rows of a player who is being deleted. `personal_data` runs the whole deletion, and removes their documents.

use holm_protocol::DisconnectReason;
use holm_social::{AccountId, PlayerMessage};
use holm_store::{
    Account, AuditEntry, Batch, ClosedReport, Error, LastPlace, OwnParty, PLAYER_DATA, Report, Role, Sanction, Staff,
    Store, Subject, Time,
};

use crate::recovery::cancel_codes;
use crate::refusal::{AccountResult, Refusal};
use crate::sanctions::Kind;
use crate::service::AccountTask;
use crate::users::User;
use crate::{audit, naming, sanctions, users};

pub(crate) const DELETED: &str = "A deleted player";

/// Checks that `by` may delete them, and signs them out everywhere, so that nothing more of theirs is saved.
pub(crate) fn begin(task: &AccountTask, by: &User, id: AccountId) -> AccountResult<()> {
    let mut user = users::lock(task, id)?.ok_or(Refusal::new("There is no such player."))?;
    if by.id != id && task.role(by.id)? < Role::Owner {
        return Err(Refusal::forbidden("Only an owner can delete a player."));
    } else if task.role(id)? > Role::Player {
        return Err(Refusal::forbidden("An owner must first remove them from the staff."));
    }
    user.account.epoch = user.account.epoch.wrapping_add(1);
    users::save(task, &mut user, None, Batch::default());
    task.directory
        .send(id, PlayerMessage::Disconnect(DisconnectReason::SignedOut, "Your player has been deleted.".into()));
    Ok(())
}

/// Removes the account. If players delete themselves, their ban or mute goes on covering their browser.
pub(crate) fn finish(task: &AccountTask, by: &User, id: AccountId, mut batch: Batch) -> AccountResult<()> {
    let Some(user) = users::lock(task, id)? else { return Ok(()) };
    for kind in Kind::ALL {
        if by.id != id {
            sanctions::lift(task, kind, &user)?;
        } else if let Some(sanction) = task.get::<Sanction>(kind.key(id))? {
            batch.put(kind.key(id), &Sanction { name: DELETED.into(), ..sanction });
        }
    }
    naming::release_name(task, &user, &mut batch)?;
    // The account is saved as expired, so the next sweep removes it, its tokens and any gift that arrives meanwhile.
    batch.put(id, &Account { epoch: user.account.epoch, expires: Some(task.time), ..Account::default() });
    batch.remove::<LastPlace>(id);
    batch.remove::<OwnParty>(id);
    batch.remove::<Staff>(id);
    batch.remove_text(PLAYER_DATA, id);
    let nameless = User { id, account: Account { name: DELETED.into(), ..Account::default() } };
    let (doer, target) = if by.id == id { (&nameless, None) } else { (by, Some(&nameless)) };
    audit::record(task, &mut batch, doer, "delete", target, "");
    task.store.write(batch);
    task.directory
        .send(id, PlayerMessage::Disconnect(DisconnectReason::SignedOut, "Your player has been deleted.".into()));
    Ok(())
}

/// Takes a player out of the reports and the log. That reads whole tables, so it is not for the thread that runs tasks.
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
