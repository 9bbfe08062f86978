//! `/admin` and what its page fetches. `web/src/admin/api.ts` has the shapes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Query, Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holm_accounts::moderation::StaffAction;
use holm_accounts::records;
use holm_accounts::roster::{self, Search};
use holm_accounts::users::{Credential, User};
use holm_accounts::{AccountResult, AccountTask, Accounts, Refusal, audit, moderation, personal_data, users};
use holm_instance::Sample;
use holm_operations::{Running, Status, UpdateOptions};
use holm_social::AccountId;
use holm_store::{Node, NodeId, Role};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::guard::{ApiResult, MOST_BODY_BYTES, check_origin, header, read_json};
use crate::policy::players_url;
use crate::site::Site;
use crate::{cookies, download, ground};

/// Enough for the longest word list.
const MOST_ORDER_BYTES: usize = 2 << 20;
const PAGE_POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

/// Every route that is added here is behind the guard.
pub(crate) fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    Router::new()
        .route("/admin/live", get(live))
        .route("/admin/records", get(records))
        .route("/admin/ground", get(picture_ground))
        .route("/admin/roster", get(list_players))
        .route("/admin/closed-reports", get(closed_reports))
        .route("/admin/act", post(act))
        .route("/admin/export", post(export))
        .route("/admin/delete", post(delete))
        .route("/admin/backup", post(download_backup))
        .route("/admin/update", post(update_world))
        .route_layer(from_fn_with_state(Arc::clone(site), admit_staff))
}

/// Serves the admin page, which holds no data. Anyone but staff gets it with a 401, and the page then offers to sign in.
pub(crate) async fn page(State(site): State<Arc<Site>>, headers: HeaderMap) -> Response {
    let status = if may_look(&site, &headers).await { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
    let html = Html(site.files.current().admin_page.clone());
    (status, [(CACHE_CONTROL, "no-store"), (CONTENT_SECURITY_POLICY, PAGE_POLICY)], html).into_response()
}

/// Rights go with the token that the page sends, or else with whoever the browser remembers.
/// The role is looked up for each request, so a dismissal or a sign-out holds at once.
async fn staff(site: &Site, headers: &HeaderMap) -> AccountResult<(User, Role)> {
    check_origin(headers, &site.settings)?;
    let sent = header(headers, AUTHORIZATION.as_str()).and_then(|it| it.strip_prefix("Bearer ")).map(String::from);
    let token = sent.or_else(|| cookies::remembered(headers, &site.settings).into_iter().next());
    let credential = token.and_then(|token| Credential::of(&token).ok());
    site.accounts
        .ask(move |task| users::require_staff(task, credential.map_or(Ok(None), |it| users::find_by_token(task, &it))?))
        .await
}

/// Checks a URL that is opened by hand, and so carries no token. Staff who are signed in for one tab count while that tab plays.
pub(crate) async fn may_look(site: &Site, headers: &HeaderMap) -> bool {
    let settings = &site.settings;
    let of_tab = cookies::staff_tab(headers, settings).filter(|_| check_origin(headers, settings).is_ok());
    let is_playing = of_tab.map(|credential| credential.key()).is_some_and(|key| {
        !site.social.directory.select(|it| (it.role > Role::Player && it.token == key).then_some(())).is_empty()
    });
    is_playing || staff(site, headers).await.is_ok()
}

async fn admit_staff(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> ApiResult<Response> {
    let staff = staff(&site, request.headers()).await?;
    request.extensions_mut().insert(staff);
    Ok(([(CACHE_CONTROL, "no-store")], next.run(request).await).into_response())
}

#[derive(Deserialize)]
struct LiveQuery {
    instance: Option<u64>,
    #[serde(default)]
    since: u64,
}

#[derive(Deserialize)]
struct RosterQuery {
    #[serde(default)]
    find: String,
    invitation: Option<String>,
    id: Option<AccountId>,
    #[serde(default)]
    skip: usize,
}

#[derive(Deserialize)]
struct GroundQuery {
    map: String,
    x: f64,
    z: f64,
    size: f64,
}

async fn live(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    Query(query): Query<LiveQuery>,
    headers: HeaderMap,
) -> Json<Value> {
    let gather = async |surveyed| {
        let own = Status::of(&site.instances, &site.accounts.store, &site.script_log, surveyed);
        let (own, others) = tokio::join!(own, site.peers.statuses(surveyed));
        let mut all = others.unwrap_or_default();
        all.push((site.accounts.store.node(), own));
        all.sort_by_key(|(node, _)| *node);
        all
    };
    let (mut surveyed, mut statuses) = (query.instance, gather(query.instance).await);
    if busiest_first(&statuses).iter().all(|it| Some(it.number) != surveyed) {
        surveyed = busiest_first(&statuses).first().map(|it| it.number);
        statuses = gather(surveyed).await;
    }
    let each = || statuses.iter().map(|(_, status)| status);
    Json(json!({
        "me": { "id": me.id, "name": me.account.name, "role": role },
        "maps": site.accounts.world.current().maps.iter().map(|map| &map.id).collect::<Vec<_>>(),
        "playersUrl": players_url(&site.settings, &headers),
        "instances": busiest_first(&statuses),
        "instance": surveyed,
        "sightings": each().flat_map(|it| &it.sightings).collect::<Vec<_>>(),
        "samples": site.history.since(query.since),
        "failures": each().flat_map(|it| &it.failures).collect::<Vec<_>>(),
        "saving": {
            "trouble": each().find_map(|it| it.trouble.as_ref()),
            "unsavedRows": each().map(|it| it.unsaved_rows).sum::<usize>(),
        },
        "nodes": describe_nodes(&site, &statuses),
    }))
}

fn busiest_first(statuses: &[(NodeId, Status)]) -> Vec<&Running> {
    let mut instances: Vec<_> = statuses.iter().flat_map(|(_, status)| &status.instances).collect();
    instances.sort_by_key(|it| std::cmp::Reverse(it.players));
    instances
}

fn describe_nodes(site: &Site, statuses: &[(NodeId, Status)]) -> Vec<Value> {
    let describe = |(node, figures): (Node, Option<Sample>)| {
        let status = statuses.iter().find(|(id, _)| *id == node.id).map(|(_, status)| status);
        json!({
            "name": node.name,
            "address": node.address,
            "isThisOne": node.id == site.accounts.store.node(),
            "isDraining": node.is_draining,
            "instances": status.map(|it| &it.instances),
            "figures": figures,
        })
    };
    site.peers.nodes().into_iter().map(describe).collect()
}

async fn records(State(site): State<Arc<Site>>, Extension((me, _)): Extension<(User, Role)>) -> ApiResult<Json<Value>> {
    let mut records = site.accounts.ask(move |task| records::read(task, me.id)).await?;
    records["backups"] = site.backups.describe();
    records["versions"] = site.rollout.describe().await;
    Ok(Json(records))
}

async fn closed_reports(
    State(site): State<Arc<Site>>,
    Extension((me, _)): Extension<(User, Role)>,
) -> ApiResult<Json<Value>> {
    Ok(site.accounts.ask(move |task| records::closed_reports(task, me.id)).await.map(Json)?)
}

async fn list_players(State(site): State<Arc<Site>>, Query(query): Query<RosterQuery>) -> ApiResult<Json<Value>> {
    let search = Search { text: query.find, invitation: query.invitation, id: query.id, skipped: query.skip };
    let read = move |accounts: &Accounts| {
        let present = HashMap::from_iter(accounts.social.directory.select(|it| Some((it.id, it.map.clone()))));
        let (found, players) = roster::search(&accounts.store, &present, &search, accounts.clock.time(Instant::now()))?;
        Ok(json!({ "present": present.len(), "found": found, "players": players }))
    };
    Ok(personal_data::scan_in_background(&site.accounts, read).await.map(Json)?)
}

async fn picture_ground(State(site): State<Arc<Site>>, Query(query): Query<GroundQuery>) -> ApiResult<Json<Value>> {
    let (world, GroundQuery { map, x, z, size }) = (site.accounts.world.current(), query);
    let map = world.find_map(&map).filter(|_| [x, z, size].iter().all(|it| it.abs() <= 1e6));
    let map = map.ok_or(Refusal::new("Name a map, and give x, z and size."))?;
    let picture = tokio::task::spawn_blocking(move || ground::picture(&world.maps[map], [x, z].into(), size));
    Ok(picture.await.map(Json).map_err(|_| Refusal::new("That map cannot be drawn."))?)
}

async fn act(
    State(site): State<Arc<Site>>,
    Extension((me, _)): Extension<(User, Role)>,
    request: Request,
) -> ApiResult<Json<Value>> {
    let order: StaffAction = read_json(request, MOST_ORDER_BYTES).await?;
    let renamed = if let StaffAction::Rename { who, .. } = order { Some(who) } else { None };
    let answer = site.accounts.ask(move |task| moderation::execute(task, users::find(task, me.id)?, order)).await?;
    if let Some(id) = renamed {
        personal_data::rename_scores(&site.accounts, id).await?;
    }
    Ok(Json(json!({ "answer": answer.text, "link": answer.link, "isSaved": site.accounts.has_saved().await })))
}

#[derive(Deserialize)]
struct Chosen {
    who: AccountId,
}

async fn export(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    request: Request,
) -> ApiResult<Json<Value>> {
    require_owner(role)?;
    let Chosen { who } = read_json(request, MOST_BODY_BYTES).await?;
    let find = move |task: &AccountTask| {
        let user = users::find(task, who)?.ok_or(Refusal::new("There is no such player."))?;
        audit::record_alone(task, &me, "export", Some(&user));
        Ok(user)
    };
    Ok(personal_data::export(&site.accounts, site.accounts.ask(find).await?).await.map(Json)?)
}

async fn delete(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    request: Request,
) -> ApiResult<Json<Value>> {
    require_owner(role)?;
    let Chosen { who } = read_json(request, MOST_BODY_BYTES).await?;
    personal_data::delete(&site.accounts, me, who).await?;
    Ok(Json(json!({ "answer": "That player has been deleted.", "isSaved": site.accounts.has_saved().await })))
}

/// Only an owner may download a backup, since it has every player's address and password hash.
async fn download_backup(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
) -> ApiResult<Response> {
    require_owner(role)?;
    site.accounts.submit(move |task| audit::record_alone(task, &me, "backup", None));
    Ok(download::backup(site.backups.copy_now(&site.accounts.store).await?).await?)
}

async fn update_world(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    request: Request,
) -> ApiResult<Json<Value>> {
    require_owner(role)?;
    let order: UpdateOptions = read_json(request, MOST_BODY_BYTES).await?;
    // It is a task of its own, so that closing the page cannot stop it between two nodes.
    let updating = tokio::spawn(async move {
        let action = order.action_name();
        let answer = site.rollout.run(order).await?;
        site.accounts.submit(move |task| audit::record_alone(task, &me, action, None));
        Ok::<_, String>(answer)
    });
    let answer = updating.await.map_err(|error| Refusal::new(error.to_string()))?.map_err(Refusal::new)?;
    Ok(Json(json!({ "answer": answer })))
}

fn require_owner(role: Role) -> AccountResult<()> {
    if role == Role::Owner { Ok(()) } else { Err(Refusal::forbidden("Only an owner can do that.")) }
}
