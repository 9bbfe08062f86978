//! Exports and deletes all that is saved of one player. It reads a lot, so it runs beside the office and not in it.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use holm_data::{Key, Scope, Value};
use holm_store::{Account, Error, Place, Report};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::directory::PersonId;
use crate::office::{Denial, Holder, Verdict, erase_mentions};
use crate::shared::Shared;
use crate::{clock, lock};

const LEAVING_PATIENCE: Duration = Duration::from_secs(10);
const LEAVING_PAUSE: Duration = Duration::from_millis(20);
const MOST_WAITING: usize = 100;

/// Runs work that reads whole tables, one piece at a time, so that it never crowds out players who are joining.
pub(crate) async fn read_slowly<T: Send + 'static>(
    shared: &Arc<Shared>,
    work: impl FnOnce(&Shared) -> Result<T, Error> + Send + 'static,
) -> Verdict<T> {
    static QUEUE: Semaphore = Semaphore::const_new(MOST_WAITING);
    static TURN: Semaphore = Semaphore::const_new(1);
    let _place = QUEUE.try_acquire().map_err(|_| Denial::busy())?;
    let (turn, shared) = (TURN.acquire().await.map_err(|_| Denial::busy())?, Arc::clone(shared));
    // The turn goes with the work, which a client that hangs up does not stop.
    Ok(tokio::task::spawn_blocking(move || (work(&shared), turn).0).await.map_err(|_| Denial::busy())??)
}

/// It has no password, token or other player's report.
pub(crate) async fn export(shared: &Arc<Shared>, Holder { id, account }: Holder) -> Verdict<serde_json::Value> {
    let (role, sanctions) = shared.ask_office(move |office| Ok((office.role(id)?, office.own_sanctions(id)?))).await?;
    shared.has_saved().await;
    read_slowly(shared, move |shared| {
        let (store, now) = (&shared.store, shared.time(clock::now()));
        let mut saved = json!({ "player": null, "party": null, "scores": {}, "collections": {} });
        for key in shared.documents.keys_of(id.0)? {
            let value = json!(shared.documents.read_saved(&key)?);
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
        let place = store.get::<Place>(id, now)?;
        Ok(json!({
            "world": shared.edition().world.name,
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

/// The account goes last, so that a deletion which fails can be made again. It goes on if its caller is dropped.
pub(crate) async fn delete(shared: &Arc<Shared>, by: Holder, id: PersonId) -> Verdict<()> {
    let shared = Arc::clone(shared);
    let work = async move {
        let unfinished = || {
            let why = "Not all of it could be deleted yet. The staff can finish it on the admin page.";
            Denial(StatusCode::SERVICE_UNAVAILABLE, why.into())
        };
        let (asker, is_own_wish) = (by.clone(), by.id == id);
        let begin = move |office: &crate::office::Office| office.begin_deletion(&asker, id).and(office.holder(id));
        let (holder, began) = (shared.ask_office(begin).await?.ok_or_else(unfinished)?, clock::now());
        // Their map's script may save something as they leave.
        while lock(&shared.directory).person(id).is_some() {
            if clock::now() - began > LEAVING_PATIENCE {
                return Err(unfinished());
            }
            tokio::time::sleep(LEAVING_PAUSE).await;
        }
        // Their own document is had only once their last handlers have ended, and the rest is looked for after that.
        if !shared.documents.rewrite(&[Key::player(id)], |_| Value::Null).await || !shared.has_saved().await {
            return Err(unfinished());
        }
        let keys = read_slowly(&shared, move |shared| shared.documents.keys_of(id.0)).await?;
        if !shared.documents.rewrite(&keys, |_| Value::Null).await {
            return Err(unfinished());
        }
        let erase =
            move |shared: &Shared| erase_mentions(&shared.store, &holder, is_own_wish, shared.time(clock::now()));
        let batch = read_slowly(&shared, erase).await?;
        shared.ask_office(move |office| office.finish_deletion(&by, id, batch)).await
    };
    tokio::spawn(work).await.map_err(|_| Denial::busy())?
}

/// After a change of name, so that the old one does not stay on the leaderboards.
pub(crate) async fn rename_scores(shared: &Arc<Shared>, id: PersonId) -> Verdict<()> {
    shared.has_saved().await;
    let (mut keys, account) = read_slowly(shared, move |shared| {
        Ok((shared.documents.keys_of(id.0)?, shared.store.get::<Account>(id, 0)?.unwrap_or_default()))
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
    if shared.documents.rewrite(&keys, rename).await {
        return Ok(());
    }
    Err(Denial(StatusCode::SERVICE_UNAVAILABLE, "The name has changed, but not yet on the leaderboards.".into()))
}
