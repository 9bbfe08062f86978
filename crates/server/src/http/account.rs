//! `/account`: what a page asks about its own player. Tokens and passwords come in the body, never in the address.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use holm_store::Role;
use serde::Deserialize;

use super::guard::{STAFF_COOKIE, check_origin, header, read_json};
use super::{Peer, Site};
use crate::gate::place_of;
use crate::names;
use crate::office::{Credential, Denial, Verdict};

const COOKIE_SECONDS: u32 = 30 * 86_400;

#[derive(Deserialize)]
struct Asking {
    token: String,
    #[serde(flatten)]
    wish: Wish,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Wish {
    Describe,
    TryLink {
        secret: String,
    },
    Redeem {
        secret: String,
        #[serde(default)]
        is_passing: bool,
    },
    SetPassword {
        password: String,
        #[serde(default)]
        current: String,
    },
    /// The token is a new one, which leads to that player from now on.
    SignIn {
        name: String,
        password: String,
    },
    SignOut,
}

pub(super) async fn answer(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> Verdict<Response> {
    let (shared, address) = (&site.shared, place_of(peer.address));
    check_origin(request.headers(), &shared.settings)?;
    let is_secure = header(request.headers(), "origin").is_some_and(|origin| origin.starts_with("https:"));
    let Asking { token, wish } = read_json(request).await?;
    let (credential, is_a_change) = (Credential::of(&token)?, !matches!(wish, Wish::Describe | Wish::TryLink { .. }));
    let own = credential.clone();
    match wish {
        Wish::Describe => {}
        Wish::TryLink { secret } => _ = shared.ask_office(move |office| office.try_link(&secret)).await?,
        Wish::Redeem { secret, is_passing } => {
            shared.ask_office(move |it| it.redeem(&own, is_passing, &secret)).await?
        }
        Wish::SetPassword { password, current } => set_password(&site, &address, own, &password, &current).await?,
        Wish::SignIn { name, password } => sign_in(&site, &address, own, name, &password).await?,
        Wish::SignOut => shared.ask_office(move |office| office.sign_out(&own)).await?,
    }
    let own = credential.clone();
    let (mut me, role) = shared.ask_office(move |office| office.describe(&own)).await?;
    me["isSaved"] = (!is_a_change || shared.has_saved().await).into();
    // With no path of its own, it is for the folder of this route, which keeps a proxy's prefix.
    let secure = if is_secure { "; Secure" } else { "" };
    let cookie =
        format!("{STAFF_COOKIE}={}; HttpOnly; SameSite=Strict; Max-Age={COOKIE_SECONDS}{secure}", credential.0);
    Ok(([(CACHE_CONTROL, "no-store")], (role > Role::Player).then_some([(SET_COOKIE, cookie)]), Json(me))
        .into_response())
}

async fn set_password(
    site: &Site,
    address: &str,
    credential: Credential,
    password: &str,
    current: &str,
) -> Verdict<()> {
    let own = credential.clone();
    let holder = site.shared.ask_office(move |office| office.holder_of(&own)).await?;
    let holder = holder.filter(|it| !it.account.name.is_empty()).ok_or(Denial::new("Join the world first."))?;
    let before = holder.account.password;
    if holder.account.is_vouched_for {
        return Err(Denial::new("You sign in on the host's own site, so you need no password here."));
    } else if before.is_some()
        && !site.passwords.is_right((address, &holder.id.to_string()), current, before.clone()).await?
    {
        return Err(Denial::forbidden("That is not your present password."));
    }
    let hash = site.passwords.hash(address, password).await?;
    site.shared.ask_office(move |office| office.set_password(&credential, before, hash)).await
}

async fn sign_in(site: &Site, address: &str, credential: Credential, name: String, password: &str) -> Verdict<()> {
    let [_, form] = names::forms(&names::clean(&name));
    let holder = site.shared.ask_office(move |office| office.holder_named(&name)).await?;
    let key = holder.as_ref().map_or(format!("name {form}"), |holder| holder.id.to_string());
    let hash = holder.as_ref().and_then(|holder| holder.account.password.clone());
    let is_right = site.passwords.is_right((address, &key), password, hash).await?;
    let holder = holder.filter(|_| is_right).ok_or(Denial::forbidden("That name and password do not go together."))?;
    site.shared.ask_office(move |office| office.sign_in(&credential, &holder)).await
}
