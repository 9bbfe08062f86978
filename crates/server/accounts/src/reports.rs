//! Players' reports of each other, and who of the staff may read and close them.

use holm_social::{AccountId, PlayerMessage};
use holm_store::{Batch, ClosedReport, Report, Role, Staff, Time, serial_key};

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;
use crate::users::User;

/// How long a report stays open, and how long it can be read after it is closed.
const REPORT_SECONDS: Time = 90 * 86_400;
pub(crate) const MOST_OPEN_REPORTS: usize = 1000;
const MOST_REPORTS_EACH: usize = 10;

pub fn file(task: &AccountTask, by: &User, other: &User, reason: &str) -> AccountResult<String> {
    let (store, name) = (task.store, &other.account.name);
    let open = store.list::<Report>(MOST_OPEN_REPORTS, task.time)?;
    let own = open.iter().filter(|(_, report)| report.by_account == Some(by.id.0));
    if open.len() >= MOST_OPEN_REPORTS || own.count() >= MOST_REPORTS_EACH {
        return Err(Refusal::new("That was not sent: too many reports are waiting for the staff."));
    }
    let report = Report {
        time: task.time,
        by: by.account.name.clone(),
        by_account: Some(by.id.0),
        account: other.id.0,
        name: name.clone(),
        reason: reason.into(),
        quotes: task.accounts.social.transcript.quote(other.id, by.id, task.time),
        lines: Vec::new(),
        expires: Some(task.time + REPORT_SECONDS),
    };
    store.put(serial_key(task.time, store.new_id()), &report);
    tracing::info!(by = report.by, player = name, reason, "report");
    let staff = task.directory.select(|it| (it.role > Role::Player).then_some(it.id));
    for id in staff.into_iter().filter(|id| *id != other.id) {
        let notice = format!("{} has reported {name}. The admin page has more.", report.by);
        task.directory.send(id, PlayerMessage::Notice(notice));
    }
    Ok(match report.quotes.len() {
        0 => format!("Your report of {name} has gone to the staff. It quotes no messages, as none were found."),
        1 => format!("Your report of {name} has gone to the staff, with their last message."),
        count => format!("Your report of {name} has gone to the staff, with their last {count} messages."),
    })
}

/// Staff may not read reports about themselves, unless the staff has only one member.
pub(crate) fn may_read_own_reports(task: &AccountTask) -> AccountResult<bool> {
    Ok(task.store.list::<Staff>(2, task.time)?.len() < 2)
}

pub(crate) fn close(task: &AccountTask, by: &User, key: &str, batch: &mut Batch) -> AccountResult<Report> {
    task.require_lease(format!("report {key}"))?;
    let may_read_own = may_read_own_reports(task)?;
    let report = task.get::<Report>(key)?.filter(|report| report.account != by.id.0 || may_read_own);
    let report = report.ok_or(Refusal::new("That report is closed already."))?;
    if task.role(AccountId(report.account))? == Role::Moderator && task.role(by.id)? < Role::Owner {
        return Err(Refusal::forbidden("Only an owner can close a report of a moderator."));
    }
    let closed = ClosedReport {
        report: report.clone(),
        time: task.time,
        by: by.account.name.clone(),
        by_account: by.id.0,
        expires: Some(task.time + REPORT_SECONDS),
    };
    batch.remove::<Report>(key);
    batch.put(serial_key(task.time, task.store.new_id()), &closed);
    Ok(report)
}
