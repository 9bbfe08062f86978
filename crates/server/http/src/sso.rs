//! Signs in someone whom the host's own site vouches for, with a JWT that it posts from a form.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::CACHE_CONTROL;
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use holm_accounts::Refusal;
use holm_accounts::sign_in;
use holm_accounts::users::Credential;
use holm_common::secrets;

use crate::files::escape;
use crate::guard::{MOST_BODY_BYTES, read_body};
use crate::site::Site;

/// Answers with the game's page, which holds a token for that player.
pub(crate) async fn sign_in(State(site): State<Arc<Site>>, request: Request) -> Response {
    let page = async {
        let key = site.settings.site_key.as_ref().ok_or(Refusal::new("This server takes no sign-in tokens."))?;
        // The body is read as a form whatever its content type, since a script on the host's site may not set one.
        let body: Bytes = read_body(request, MOST_BODY_BYTES).await?;
        let field = form_urlencoded::parse(&body).find(|(name, _)| name == "jwt");
        let (_, jwt) = field.ok_or(Refusal::new("The form has no field `jwt`."))?;
        let (vouched, token) = (key.check(jwt.trim())?, secrets::secret::<32>());
        let credential = Credential::of(&token)?;
        let notice = site.accounts.ask(move |task| sign_in::vouch(task, &credential, &vouched)).await?;
        // The token must be saved first, since the page may connect to another node.
        site.accounts.has_saved().await;
        let given = format!("data-token=\"{token}\" data-notice=\"{}\"", escape(&notice.unwrap_or_default()));
        Ok(site.page().replacen("data-token=\"\"", &given, 1))
    };
    match page.await {
        Ok(page) => ([(CACHE_CONTROL, "no-store")], Html(page)).into_response(),
        Err(Refusal(status, why)) => (status, why).into_response(),
    }
}
