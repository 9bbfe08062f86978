//! `/admin` and what its page fetches. `web/src/admin/api.ts` has the shapes.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holm_store::{Node, NodeId, Role};
use serde_json::{Value, json};

use super::guard::{check_origin, read_json, staff_cookie};
use super::{Site, ground};
use crate::cluster::Cluster;
use crate::office::{Denial, Holder, Verdict};
use crate::status::{Running, Status};

const PAGE_POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

/// Every route that is added here is behind the guard.
pub(super) fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    Router::new()
        .route("/admin/live", get(live))
        .route("/admin/records", get(records))
        .route("/admin/ground", get(picture_ground))
        .route("/admin/act", post(act))
        .route_layer(from_fn_with_state(Arc::clone(site), admit_staff))
}

/// The page holds no data. Anyone else gets it with a 401, and it then offers to sign in.
pub(super) async fn page(State(site): State<Arc<Site>>, headers: HeaderMap) -> Response {
    let status = if staff(&site, &headers).await.is_ok() { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
    let html = Html(site.shared.edition().files.admin_page.clone());
    (status, [(CACHE_CONTROL, "no-store"), (CONTENT_SECURITY_POLICY, PAGE_POLICY)], html).into_response()
}

/// The role is looked up for each request, so a dismissal holds at once.
pub(super) async fn staff(site: &Site, headers: &HeaderMap) -> Verdict<(Holder, Role)> {
    check_origin(headers, &site.shared.settings)?;
    let credential = staff_cookie(headers).ok_or(Denial::forbidden("Only staff can do that."))?;
    site.shared.ask_office(move |office| office.staff(office.holder_of(&credential)?)).await
}

async fn admit_staff(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Verdict<Response> {
    let staff = staff(&site, request.headers()).await?;
    request.extensions_mut().insert(staff);
    Ok(([(CACHE_CONTROL, "no-store")], next.run(request).await).into_response())
}

fn query(uri: &Uri) -> HashMap<String, String> {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect()
}

async fn live(
    State(site): State<Arc<Site>>,
    Extension((me, role)): Extension<(Holder, Role)>,
    uri: Uri,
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
        "needsInvitation": shared.settings.needs_invitation,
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
    cluster.roll().nodes.into_iter().map(describe).collect()
}

async fn records(State(site): State<Arc<Site>>, uri: Uri) -> Verdict<Json<Value>> {
    let filter = query(&uri).remove("find").unwrap_or_default();
    site.shared.ask_office(move |office| office.records(&filter)).await.map(Json)
}

async fn picture_ground(State(site): State<Arc<Site>>, uri: Uri) -> Verdict<Json<Value>> {
    let (world, query) = (Arc::clone(&site.shared.edition().world), query(&uri));
    let number = |key: &str| query.get(key)?.parse::<f64>().ok().filter(|it| it.abs() <= 1e6);
    let asked = (|| Some((world.find_map(query.get("map")?)?, [number("x")?, number("z")?], number("size")?)))();
    let (map, centre, size) = asked.ok_or(Denial::new("Name a map, and give x, z and size."))?;
    let picture = tokio::task::spawn_blocking(move || ground::picture(&world.maps[map], centre.into(), size));
    picture.await.map(Json).map_err(|_| Denial::new("That map cannot be drawn."))
}

async fn act(
    State(site): State<Arc<Site>>,
    Extension((me, _)): Extension<(Holder, Role)>,
    request: Request,
) -> Verdict<Json<Value>> {
    let order = read_json(request).await?;
    let answer = site.shared.ask_office(move |office| office.obey(Some(me), order)).await?;
    Ok(Json(json!({ "answer": answer, "isSaved": site.shared.has_saved().await })))
}
