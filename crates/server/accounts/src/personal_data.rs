//! Exports and deletes all that is saved of one player. It reads a lot, so it runs beside the thread for accounts.

use std::sync::Arc;
use std::time::Duration;

use holm_common::clock;
use holm_data::{Key, Scope, Value};
use holm_social::AccountId;
use holm_store::{Account, Error, LastPlace, Report};
use http::StatusCode;
use serde_json::json;
use tokio::sync::Semaphore;

use crate::deletion::erase_mentions;
use crate::refusal::{AccountResult, Refusal};
use crate::service::{AccountTask, Accounts};
use crate::users::User;
use crate::{deletion, sanctions, users};

const LEAVING_PATIENCE: Duration = Duration::from_secs(10);
const LEAVING_PAUSE: Duration = Duration::from_millis(20);
const MOST_WAITING: usize = 100;

/// Runs work that reads whole tables, one piece at a time, so that it never crowds out players who are joining.
pub async fn scan_in_background<T: Send + 'static>(
    accounts: &Arc<Accounts>,
    work: impl FnOnce(&Accounts) -> Result<T, Error> + Send + 'static,
) -> AccountResult<T> {
    static QUEUE: Semaphore = Semaphore::const_new(MOST_WAITING);
    static TURN: Semaphore = Semaphore::const_new(1);
    let _place = QUEUE.try_acquire().map_err(|_| Refusal::busy())?;
    let (turn, accounts) = (TURN.acquire().await.map_err(|_| Refusal::busy())?, Arc::clone(accounts));
    // The permit moves into the task, because the work goes on even if the client disconnects.
    Ok(tokio::task::spawn_blocking(move || (work(&accounts), turn).0).await.map_err(|_| Refusal::busy())??)
}

/// Exports a player's data. The export has no password, no token and no report by another player.
pub async fn export(accounts: &Arc<Accounts>, User { id, account }: User) -> AccountResult<serde_json::Value> {
    let (role, sanctions) = accounts.ask(move |task| Ok((task.role(id)?, sanctions::list_own(task, id)?))).await?;
    accounts.has_saved().await;
    scan_in_background(accounts, move |accounts| {
        let (store, now) = (&accounts.store, accounts.clock.time(clock::now()));
        let mut saved = json!({ "player": null, "party": null, "scores": {}, "collections": {} });
        for key in accounts.documents.keys_of(id.0)? {
            let value = json!(accounts.documents.read_saved(&key)?);
            match key.scope() {
                Scope::Player => saved["player"] = value,
                Scope::Party => saved["party"] = value,
                Scope::Score => saved["scores"][value["board"].as_str().unwrap_or_default()] = value["score"].clone(),
                _ => saved["collections"][key.rest()] = value,
            }
        }
        let mut blocked = Vec::new();
        for other in &account.blocked {
            blocked.extend(store.get::<Account>(other, now)?.map(|it| it.name));
        }
        let mut reports = Vec::new();
        store.scan(now, |_, report: Report| {
            if report.by_account == Some(id.0) {
                reports.push(json!({ "time": report.time, "of": report.name, "reason": report.reason }));
            }
        })?;
        let place = store.get::<LastPlace>(id, now)?;
        Ok(json!({
            "world": accounts.world.current().name,
            "exported": now,
            "account": id.to_string(),
            "name": account.name,
            "avatar": account.avatar,
            "role": role,
            "hasPassword": account.password.is_some(),
            "isInvited": account.is_invited,
            "lastJoined": account.seen,
            "lastAddress": account.address,
            "place": place.map(|it| json!({ "map": it.map, "position": it.position, "health": it.health })),
            "data": saved,
            "blocked": blocked,
            "sanctions": sanctions,
            "openReportsMade": reports,
        }))
    })
    .await
}

/// Deletes a player. The account goes last, so that a failed deletion can be repeated. The work goes on if the caller is dropped.
pub async fn delete(accounts: &Arc<Accounts>, by: User, id: AccountId) -> AccountResult<()> {
    let accounts = Arc::clone(accounts);
    let work = async move {
        let unfinished = || {
            let why = "Not all of it could be deleted yet. The staff can finish it on the admin page.";
            Refusal(StatusCode::SERVICE_UNAVAILABLE, why.into())
        };
        let (asker, is_own_wish) = (by.clone(), by.id == id);
        let begin = move |task: &AccountTask| deletion::begin(task, &asker, id).and(users::find(task, id));
        let (user, began) = (accounts.ask(begin).await?.ok_or_else(unfinished)?, clock::now());
        // Their map's script may save something as they leave.
        while accounts.social.directory.is_online(id) {
            if clock::now() - began > LEAVING_PATIENCE {
                return Err(unfinished());
            }
            tokio::time::sleep(LEAVING_PAUSE).await;
        }
        // Their own document can be locked only once their last handlers have ended, so the others are looked for after that.
        if !accounts.documents.rewrite(&[Key::player(id)], |_| Value::Null).await || !accounts.has_saved().await {
            return Err(unfinished());
        }
        let keys = scan_in_background(&accounts, move |accounts| accounts.documents.keys_of(id.0)).await?;
        if !accounts.documents.rewrite(&keys, |_| Value::Null).await {
            return Err(unfinished());
        }
        let erase = move |accounts: &Accounts| {
            erase_mentions(&accounts.store, &user, is_own_wish, accounts.clock.time(clock::now()))
        };
        let batch = scan_in_background(&accounts, erase).await?;
        accounts.ask(move |task| deletion::finish(task, &by, id, batch)).await
    };
    tokio::spawn(work).await.map_err(|_| Refusal::busy())?
}

/// Puts a player's new name in their scores, so that the old name does not stay on the leaderboards.
pub async fn rename_scores(accounts: &Arc<Accounts>, id: AccountId) -> AccountResult<()> {
    accounts.has_saved().await;
    let (mut keys, account) = scan_in_background(accounts, move |accounts| {
        Ok((accounts.documents.keys_of(id.0)?, accounts.store.get::<Account>(id, 0)?.unwrap_or_default()))
    })
    .await?;
    keys.retain(|key| key.scope() == Scope::Score);
    let rename = |score: &Value| {
        let mut fields = json!(score);
        if let Some(name) = fields.get_mut("name") {
            *name = account.name.as_str().into();
        }
        serde_json::from_value(fields).unwrap_or_else(|_| score.clone())
    };
    if accounts.documents.rewrite(&keys, rename).await {
        return Ok(());
    }
    Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, "The name has changed, but not yet on the leaderboards.".into()))
}
