//! `POST /webhooks/NAME`. It answers 200 only once the script's changes are saved, so a sender that tries again loses nothing.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use holm_accounts::Refusal;
use holm_instance::{WEBHOOK_PATIENCE, WebhookCall};
use holm_outside::{SignatureError, verify};
use holm_world::same_name;
use tokio::sync::oneshot;

use crate::guard::{ApiResult, header, read_body};
use crate::site::Site;

const MOST_BODY_BYTES: usize = 1 << 20;

pub(crate) async fn receive(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    request: Request,
) -> ApiResult<&'static str> {
    let world = site.accounts.world.current();
    let webhook = world.webhooks.iter().find(|webhook| same_name(&webhook.name, &name));
    let webhook = webhook.ok_or(Refusal(StatusCode::NOT_FOUND, "This world has no such webhook.".into()))?;
    let headers = request.headers().clone();
    let body: String = read_body(request, MOST_BODY_BYTES).await?;
    let now = site.accounts.clock.time(Instant::now());
    let id = verify(webhook, &site.secrets, |name| header(&headers, name), &body, now).map_err(refusal)?;
    let (answer, answered) = oneshot::channel();
    site.placement.deliver(WebhookCall { name: webhook.name.clone(), map: webhook.map.clone(), id, body }, answer);
    match tokio::time::timeout(WEBHOOK_PATIENCE, answered).await {
        Ok(Ok(true)) => Ok("ok\n"),
        Ok(Ok(false)) => {
            Err(Refusal(StatusCode::INTERNAL_SERVER_ERROR, "The world's script failed. Try again.".into()).into())
        }
        _ => {
            Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, "The world's script did not answer. Try again.".into()).into())
        }
    }
}

fn refusal(error: SignatureError) -> Refusal {
    let why = match error {
        SignatureError::NoSecret => {
            return Refusal(StatusCode::SERVICE_UNAVAILABLE, "The server has no secret for this webhook.".into());
        }
        SignatureError::Unsigned(header) => format!("The header {header} is missing."),
        SignatureError::Wrong => "The signature is wrong.".into(),
        SignatureError::Stale => "The signature's time is more than 5 minutes from the server's.".into(),
    };
    Refusal(StatusCode::UNAUTHORIZED, why)
}
