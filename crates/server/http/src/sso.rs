//! Signs in someone whom the host's own site vouches for, with a JWT that it posts from a form.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::CACHE_CONTROL;
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use holm_accounts::sign_in;
use holm_accounts::users::Credential;
use holm_accounts::{AccountResult, Refusal};
use holm_common::secrets;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{DecodingKey, Validation};
use serde::Deserialize;

use crate::files::escape;
use crate::guard::{MOST_BODY_BYTES, read_body};
use crate::site::Site;

const FEWEST_SECRET_BYTES: usize = 32;
const MOST_SUBJECT_BYTES: usize = 256;
const AUDIENCE: &str = "holm";

#[derive(Clone)]
pub struct SiteKey(DecodingKey);

#[derive(Deserialize)]
struct Claims {
    sub: String,
    #[serde(default)]
    name: String,
}

impl SiteKey {
    /// Parses a public key in PEM, or else a shared secret. The key decides the algorithms, so a token cannot choose
    /// another kind.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        if text.contains("PRIVATE KEY") {
            Err("this is a private key: give Holm only the public one")
        } else if text.contains("-----BEGIN") {
            let readers = [DecodingKey::from_rsa_pem, DecodingKey::from_ec_pem, DecodingKey::from_ed_pem];
            readers
                .iter()
                .find_map(|read| read(text.as_bytes()).ok())
                .map(Self)
                .ok_or("this is not an RSA, EC or Ed25519 public key")
        } else {
            let key = DecodingKey::from_secret(text.as_bytes()).ok().filter(|_| text.len() >= FEWEST_SECRET_BYTES);
            key.map(Self).ok_or("a secret needs at least 32 characters")
        }
    }

    fn check(&self, jwt: &str) -> AccountResult<Claims> {
        let mut rules = Validation::new_for_family(self.0.family());
        rules.set_required_spec_claims(&["exp", "sub", "aud"]);
        rules.set_audience(&[AUDIENCE]);
        rules.validate_nbf = true;
        let why = match jsonwebtoken::decode::<Claims>(jwt, &self.0, &rules).map_err(|error| error.into_kind()) {
            Ok(token) if (1..=MOST_SUBJECT_BYTES).contains(&token.claims.sub.len()) => return Ok(token.claims),
            Ok(_) => "its `sub` must have 1 to 256 bytes".into(),
            Err(ErrorKind::ExpiredSignature) => "it has expired".into(),
            Err(ErrorKind::ImmatureSignature) => "it is not valid yet".into(),
            Err(ErrorKind::InvalidAudience) => format!("its `aud` must be `{AUDIENCE}`"),
            Err(ErrorKind::MissingRequiredClaim(claim)) => format!("it has no `{claim}`"),
            Err(ErrorKind::InvalidSignature | ErrorKind::InvalidAlgorithm) => {
                "it is not signed with this server's key".into()
            }
            Err(_) => "it is not a JWT whose `sub` and `name` are text".into(),
        };
        Err(Refusal::forbidden(format!("The sign-in token was refused: {why}. Go back, and try again.")))
    }
}

/// Answers with the game's page, which holds a token for that player.
pub(crate) async fn sign_in(State(site): State<Arc<Site>>, request: Request) -> Response {
    let page = async {
        let key = site.settings.site_key.as_ref().ok_or(Refusal::new("This server takes no sign-in tokens."))?;
        // The body is read as a form whatever its content type, since a script on the host's site may not set one.
        let body: Bytes = read_body(request, MOST_BODY_BYTES).await?;
        let field = form_urlencoded::parse(&body).find(|(name, _)| name == "jwt");
        let (_, jwt) = field.ok_or(Refusal::new("The form has no field `jwt`."))?;
        let (Claims { sub, name }, token) = (key.check(jwt.trim())?, secrets::secret::<32>());
        let credential = Credential::of(&token)?;
        let vouched = sign_in::Vouched { subject: sub, name, is_invited: true };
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
