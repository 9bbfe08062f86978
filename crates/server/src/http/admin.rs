//! `/admin` and what its page fetches. `web/src/admin/api.ts` has the shapes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holm_store::{Node, NodeId, Role};
use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::{MOST_BODY_BYTES, check_origin, header, read_json};
use super::policy::players_url;
use super::{Site, cookies, ground};
use crate::accounts::{AccountResult, AccountTask, Credential, Refusal, StaffAction, User};
use crate::cluster::Cluster;
use crate::directory::AccountId;
use crate::roster::{self, Search};
use crate::shared::Shared;
use crate::status::{Running, Status};
use crate::{lock, personal_data};

/// Enough for the longest word list.
const MOST_ORDER_BYTES: usize = 2 << 20;
const PAGE_POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

/// Every route that is added here is behind the guard.
pub(super) fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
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
        .route_layer(from_fn_with_state(Arc::clone(site), admit_staff))
}

/// The page holds no data. Anyone else gets it with a 401, and it then offers to sign in.
pub(super) async fn page(State(site): State<Arc<Site>>, headers: HeaderMap) -> Response {
    let status = if may_look(&site, &headers).await { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
    let html = Html(site.shared.edition().files.admin_page.clone());
    (status, [(CACHE_CONTROL, "no-store"), (CONTENT_SECURITY_POLICY, PAGE_POLICY)], html).into_response()
}

/// Rights go with the token that the page sends, or else with whoever the browser remembers.
/// The role is looked up for each request, so a dismissal or a sign-out holds at once.
async fn staff(site: &Site, headers: &HeaderMap) -> AccountResult<(User, Role)> {
    check_origin(headers, &site.shared.settings)?;
    let sent = header(headers, AUTHORIZATION.as_str()).and_then(|it| it.strip_prefix("Bearer ")).map(String::from);
    let token = sent.or_else(|| cookies::remembered(headers, &site.shared.settings).into_iter().next());
    let credential = token.and_then(|token| Credential::of(&token).ok());
    site.shared.ask_task(move |task| task.staff(credential.map_or(Ok(None), |it| task.user_of(&it))?)).await
}

/// For an address that is opened by hand, and so carries no token. Staff whom only a tab remembers count while it plays.
pub(super) async fn may_look(site: &Site, headers: &HeaderMap) -> bool {
    let (shared, settings) = (&site.shared, &site.shared.settings);
    let of_tab = cookies::staff_tab(headers, settings).filter(|_| check_origin(headers, settings).is_ok());
    let is_playing = of_tab.map(|credential| credential.key()).is_some_and(|key| {
        lock(&shared.directory).people().any(|(_, person)| person.role > Role::Player && person.token == key)
    });
    is_playing || staff(site, headers).await.is_ok()
}

async fn admit_staff(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> AccountResult<Response> {
    let staff = staff(&site, request.headers()).await?;
    request.extensions_mut().insert(staff);
    Ok(([(CACHE_CONTROL, "no-store")], next.run(request).await).into_response())
}

fn query(uri: &Uri) -> HashMap<String, String> {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect()
}

async fn live(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    uri: Uri,
    headers: HeaderMap,
) -> Json<Value> {
    let (shared, query) = (&site.shared, query(&uri));
    let number = |key: &str| query.get(key).and_then(|text| text.parse::<u64>().ok());
    let gather = async |surveyed| {
        let Some(cluster) = &shared.cluster else {
            return vec![(NodeId::default(), Status::of(shared, surveyed).await)];
        };
        let (own, mut all) = tokio::join!(Status::of(shared, surveyed), cluster.statuses(shared, surveyed));
        all.push((cluster.id, own));
        all.sort_by_key(|(node, _)| *node);
        all
    };
    let (mut surveyed, mut statuses) = (number("instance"), gather(number("instance")).await);
    if busiest_first(&statuses).iter().all(|it| Some(it.number) != surveyed) {
        surveyed = busiest_first(&statuses).first().map(|it| it.number);
        statuses = gather(surveyed).await;
    }
    let each = || statuses.iter().map(|(_, status)| status);
    Json(json!({
        "me": { "id": me.id, "name": me.account.name, "role": role },
        "maps": shared.edition().world.maps.iter().map(|map| &map.id).collect::<Vec<_>>(),
        "playersUrl": players_url(&shared.settings, &headers),
        "instances": busiest_first(&statuses),
        "instance": surveyed,
        "sightings": each().flat_map(|it| &it.sightings).collect::<Vec<_>>(),
        "samples": site.history.since(number("since").unwrap_or(0)),
        "failures": each().flat_map(|it| &it.failures).collect::<Vec<_>>(),
        "saving": {
            "trouble": each().find_map(|it| it.trouble.as_ref()),
            "unsavedRows": each().map(|it| it.unsaved_rows).sum::<usize>(),
        },
        "nodes": shared.cluster.as_ref().map(|cluster| describe_nodes(cluster, &statuses)).unwrap_or_default(),
    }))
}

fn busiest_first(statuses: &[(NodeId, Status)]) -> Vec<&Running> {
    let mut instances: Vec<_> = statuses.iter().flat_map(|(_, status)| &status.instances).collect();
    instances.sort_by_key(|it| std::cmp::Reverse(it.players));
    instances
}

fn describe_nodes(cluster: &Cluster, statuses: &[(NodeId, Status)]) -> Vec<Value> {
    let describe = |node: Node| {
        let status = statuses.iter().find(|(id, _)| *id == node.id).map(|(_, status)| status);
        json!({
            "name": node.name,
            "address": node.address,
            "isThisOne": node.id == cluster.id,
            "isDraining": node.is_draining,
            "instances": status.map(|it| &it.instances),
            "figures": cluster.figures_of(node.id),
        })
    };
    cluster.node_list().nodes.into_iter().map(describe).collect()
}

async fn records(
    State(site): State<Arc<Site>>,
    Extension((me, _)): Extension<(User, Role)>,
) -> AccountResult<Json<Value>> {
    let mut records = site.shared.ask_task(move |task| task.records(me.id)).await?;
    records["backups"] = site.backups.describe(&site.shared);
    Ok(Json(records))
}

async fn closed_reports(
    State(site): State<Arc<Site>>,
    Extension((me, _)): Extension<(User, Role)>,
) -> AccountResult<Json<Value>> {
    site.shared.ask_task(move |task| task.closed_reports(me.id)).await.map(Json)
}

async fn list_players(State(site): State<Arc<Site>>, uri: Uri) -> AccountResult<Json<Value>> {
    let mut query = query(&uri);
    let search = Search {
        text: query.remove("find").unwrap_or_default(),
        invitation: query.remove("invitation"),
        id: query.get("id").and_then(|id| id.parse().ok()).map(AccountId),
        skipped: query.get("skip").and_then(|count| count.parse().ok()).unwrap_or(0),
    };
    let read = move |shared: &Shared| {
        let present: HashMap<_, _> = lock(&shared.directory).people().map(|(id, it)| (id, it.map.clone())).collect();
        let (found, players) = roster::search(&shared.store, &present, &search, shared.time(Instant::now()))?;
        Ok(json!({ "present": present.len(), "found": found, "players": players }))
    };
    personal_data::scan_in_background(&site.shared, read).await.map(Json)
}

async fn picture_ground(State(site): State<Arc<Site>>, uri: Uri) -> AccountResult<Json<Value>> {
    let (world, query) = (Arc::clone(&site.shared.edition().world), query(&uri));
    let number = |key: &str| query.get(key)?.parse::<f64>().ok().filter(|it| it.abs() <= 1e6);
    let asked = (|| Some((world.find_map(query.get("map")?)?, [number("x")?, number("z")?], number("size")?)))();
    let (map, centre, size) = asked.ok_or(Refusal::new("Name a map, and give x, z and size."))?;
    let picture = tokio::task::spawn_blocking(move || ground::picture(&world.maps[map], centre.into(), size));
    picture.await.map(Json).map_err(|_| Refusal::new("That map cannot be drawn."))
}

async fn act(
    State(site): State<Arc<Site>>,
    Extension((me, _)): Extension<(User, Role)>,
    request: Request,
) -> AccountResult<Json<Value>> {
    let order: StaffAction = read_json(request, MOST_ORDER_BYTES).await?;
    let renamed = if let StaffAction::Rename { who, .. } = order { Some(who) } else { None };
    let answer = site.shared.ask_task(move |task| task.execute(task.user(me.id)?, order)).await?;
    if let Some(id) = renamed {
        personal_data::rename_scores(&site.shared, id).await?;
    }
    Ok(Json(json!({ "answer": answer.text, "link": answer.link, "isSaved": site.shared.has_saved().await })))
}

#[derive(Deserialize)]
struct Chosen {
    who: AccountId,
}

async fn export(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    request: Request,
) -> AccountResult<Json<Value>> {
    require_owner(role)?;
    let Chosen { who } = read_json(request, MOST_BODY_BYTES).await?;
    let find = move |task: &AccountTask| {
        let user = task.user(who)?.ok_or(Refusal::new("There is no such player."))?;
        task.record_alone(&me, "export", Some(&user));
        Ok(user)
    };
    personal_data::export(&site.shared, site.shared.ask_task(find).await?).await.map(Json)
}

async fn delete(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
    request: Request,
) -> AccountResult<Json<Value>> {
    require_owner(role)?;
    let Chosen { who } = read_json(request, MOST_BODY_BYTES).await?;
    personal_data::delete(&site.shared, me, who).await?;
    Ok(Json(json!({ "answer": "That player has been deleted.", "isSaved": site.shared.has_saved().await })))
}

/// A backup has every player's address and the hash of their password.
async fn download_backup(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(User, Role)>,
) -> AccountResult<Response> {
    require_owner(role)?;
    site.shared.tell_task(move |task| task.record_alone(&me, "backup", None));
    site.backups.download(&site.shared).await
}

fn require_owner(role: Role) -> AccountResult<()> {
    if role == Role::Owner { Ok(()) } else { Err(Refusal::forbidden("Only an owner can do that.")) }
}
