//! What `/admin` reads of the saved data. `web/src/admin/api.ts` has the shapes.

use holm_social::AccountId;
use holm_store::{AccessLink, AuditEntry, ClosedReport, Report, Sanction};
use serde_json::{Value, json};

use crate::refusal::AccountResult;
use crate::reports::MOST_OPEN_REPORTS;
use crate::sanctions::Kind;
use crate::service::AccountTask;
use crate::{reports, users};

const MOST_ROWS: usize = 500;
const MOST_CLOSED_REPORTS: usize = 200;

/// Returns the records that `viewer`, who is on the staff, may see.
pub fn read(task: &AccountTask, viewer: AccountId) -> AccountResult<Value> {
    let (store, may_read_own) = (task.store, reports::may_read_own_reports(task)?);
    let may_read = |account: u64| account != viewer.0 || may_read_own;
    let mut reports = store.list::<Report>(MOST_OPEN_REPORTS, task.time)?;
    reports.retain(|(_, report)| may_read(report.account));
    let mut entries = store.list::<AuditEntry>(MOST_ROWS, task.time)?;
    entries.retain(|(_, entry)| entry.action != "resolve" || entry.target_account.is_none_or(may_read));
    let mut invitations = Vec::new();
    store.scan(task.time, |key, pass: AccessLink| {
        if pass.is_invitation() {
            invitations.push((!pass.works(task.time), -pass.ends.or(pass.expires).unwrap_or(0), key.to_owned(), pass));
        }
    })?;
    invitations.sort_by(|a, b| (a.0, a.1, &a.2).cmp(&(b.0, b.1, &b.2)));
    let invitations = invitations.into_iter().take(MOST_ROWS).map(|(is_over, ends, key, pass)| {
        let AccessLink { label, uses_left, used, .. } = pass;
        json!({ "key": key, "label": label, "usesLeft": uses_left, "used": used, "ends": -ends, "works": !is_over })
    });
    let rules = &task.accounts.social.rules.current().saved;
    Ok(json!({
        "reports": reports,
        "sanctions": list_sanctions(task)?,
        "invitations": invitations.collect::<Vec<_>>(),
        "deeds": entries,
        "rules": {
            "closed": task.accounts.needs_invitation(),
            "mustStayClosed": task.accounts.must_stay_closed,
            "chatMuted": rules.is_chat_muted,
            "privateChatOff": rules.is_private_chat_off,
            "hasVoice": task.accounts.world.current().has_voice,
            "voiceOff": rules.is_voice_off,
            "words": rules.words.join("\n"),
        },
    }))
}

/// Newest first.
pub fn closed_reports(task: &AccountTask, viewer: AccountId) -> AccountResult<Value> {
    let may_read_own = reports::may_read_own_reports(task)?;
    let mut closed = task.store.list::<ClosedReport>(MOST_CLOSED_REPORTS, task.time)?;
    closed.retain(|(_, it)| it.report.account != viewer.0 || may_read_own);
    Ok(json!(closed))
}

/// Lists the sanctions, each with the address, browsers and other players that it covers.
fn list_sanctions(task: &AccountTask) -> AccountResult<Vec<Value>> {
    let mut own_rows = Vec::new();
    task.store.scan(task.time, |key, sanction: Sanction| {
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| key == kind.key(sanction.account)) {
            own_rows.push((kind, sanction));
        }
    })?;
    own_rows.sort_by_key(|(kind, sanction)| (std::cmp::Reverse(sanction.account), kind.name()));
    let mut listed = Vec::new();
    for (kind, sanction) in own_rows.into_iter().take(MOST_ROWS) {
        let user = users::find(task, AccountId(sanction.account))?;
        let has_browser = user.as_ref().is_some_and(|user| !user.account.browser.is_empty());
        listed.push(json!({
            "kind": kind.name(),
            "id": sanction.account,
            "name": user.map_or(sanction.name, |user| user.account.name),
            "reason": sanction.reason,
            "until": sanction.until,
            "address": sanction.address,
            "browsers": sanction.browsers.map_or(usize::from(has_browser), |all| all.len()),
            "also": name_each(task, &sanction.also)?,
            "freed": name_each(task, &sanction.freed)?,
        }));
    }
    Ok(listed)
}

fn name_each(task: &AccountTask, accounts: &[u64]) -> AccountResult<Vec<Value>> {
    let mut named = Vec::new();
    for account in accounts {
        let user = users::find(task, AccountId(*account))?;
        named.extend(user.map(|user| json!({ "id": account, "name": user.account.name })));
    }
    Ok(named)
}
