//! The moderation log.

use holm_store::{AuditEntry, Batch, Store, Time, serial_key};

use crate::service::AccountTask;
use crate::users::User;

/// Logs a staff action that changes no row, and so has no batch to join.
pub fn record_alone(task: &AccountTask, by: &User, action: &str, target: Option<&User>) {
    let mut batch = Batch::default();
    record(task, &mut batch, by, action, target, "");
    task.store.write(batch);
}

pub fn record(task: &AccountTask, batch: &mut Batch, by: &User, action: &str, target: Option<&User>, detail: &str) {
    let entry = AuditEntry {
        time: task.time,
        by: by.account.name.clone(),
        by_account: Some(by.id.0),
        action: action.into(),
        target: target.map(|it| it.account.name.clone()).unwrap_or_default(),
        target_account: target.map(|it| it.id.0),
        detail: detail.into(),
    };
    tracing::info!(action, by = entry.by, by_account = by.id.0, player = entry.target, detail, "moderation");
    batch.put(serial_key(task.time, task.store.new_id()), &entry);
}

/// Adds something that was done from the command line to the moderation log.
pub fn log_command(store: &Store, action: &str, player: Option<(u64, &str)>, now: Time) {
    let (by, action, detail) = ("The command line".into(), action.into(), String::new());
    let (target, target_account) = player.map(|(account, name)| (name.into(), Some(account))).unwrap_or_default();
    let entry = AuditEntry { time: now, by, by_account: None, action, target, target_account, detail };
    store.put(serial_key(now, store.new_id()), &entry);
}
