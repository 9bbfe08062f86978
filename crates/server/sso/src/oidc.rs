//! Signs players in through an OpenID Connect provider, by the code flow with PKCE.
//!
//! The page keeps the state and the verifier while it is away, so the server keeps nothing, and any node can finish.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_accounts::sign_in::Vouched;
use holm_accounts::{AccountResult, Refusal};
use holm_common::secrets;
use http::StatusCode;
use openidconnect::core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreProviderMetadata};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, IssuerUrl,
    Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
};
use parking_lot::Mutex;
use serde_json::{Value, json};

/// A provider publishes a new key well before it signs with it.
const KEYS_LAST: Duration = Duration::from_secs(60);
const MOST_SUBJECT_BYTES: usize = 255;

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

pub struct Provider {
    /// What its buttons call it.
    pub name: String,
    issuer: IssuerUrl,
    client: (ClientId, Option<ClientSecret>),
    /// Whether its users need no invitation.
    admits: bool,
    metadata: Mutex<Option<(Instant, CoreProviderMetadata)>>,
}

impl Provider {
    pub fn new(
        issuer: &str,
        id: &str,
        secret: Option<&str>,
        name: Option<&str>,
        admits: bool,
    ) -> Result<Self, &'static str> {
        let issuer = IssuerUrl::new(issuer.trim().into()).map_err(|_| "write it like https://id.example.org")?;
        let host = issuer.url().host_str().unwrap_or_default();
        if issuer.url().scheme() != "https" && !holm_net::is_local(host) {
            return Err("it must start with https://");
        }
        let client = (ClientId::new(id.trim().into()), secret.map(|it| ClientSecret::new(it.trim().into())));
        Ok(Self { name: name.unwrap_or(host).into(), issuer, client, admits, metadata: None.into() })
    }

    /// Returns where the page must go, and what it must keep until it is back at `home`.
    pub async fn begin(self: Arc<Self>, home: String, is_shared: bool) -> AccountResult<Value> {
        in_background(move || {
            let (client, (challenge, verifier)) = (self.client(home)?, PkceCodeChallenge::new_random_sha256());
            let nonce = nonce_of(&verifier);
            let mut request =
                client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, || nonce);
            // The provider may still remember whoever used this computer last.
            if is_shared {
                request = request.add_prompt(CoreAuthPrompt::Login);
            }
            let (url, state, _) = request.add_scope(Scope::new("profile".into())).set_pkce_challenge(challenge).url();
            Ok(json!({ "url": url, "state": state.secret(), "verifier": verifier.secret() }))
        })
        .await
    }

    pub async fn finish(self: Arc<Self>, home: String, code: String, verifier: String) -> AccountResult<Vouched> {
        in_background(move || {
            let (client, verifier) = (self.client(home)?, PkceCodeVerifier::new(verifier));
            let nonce = nonce_of(&verifier);
            let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(|error| self.failure(&error))?;
            let answer = exchange
                .set_pkce_verifier(verifier)
                .request(&holm_net::http_client::request)
                .map_err(|error| self.failure(&error))?;
            let token = answer.id_token().ok_or_else(|| Refusal::new("The provider did not say who you are."))?;
            let claims = token.claims(&client.id_token_verifier(), &nonce).map_err(|error| self.failure(&error))?;
            if !(1..=MOST_SUBJECT_BYTES).contains(&claims.subject().len()) {
                return Err(Refusal::new("The provider did not say who you are."));
            }
            // An email address is not for other players to see, and some providers use it as the user name.
            let names = [
                claims.nickname().and_then(|it| it.get(None)).map(|it| it.as_str()),
                claims.preferred_username().map(|it| it.as_str()),
                claims.given_name().and_then(|it| it.get(None)).map(|it| it.as_str()),
                claims.name().and_then(|it| it.get(None)).map(|it| it.as_str()),
            ];
            Ok(Vouched {
                subject: format!("{} {}", self.issuer.as_str(), claims.subject().as_str()),
                name: names
                    .into_iter()
                    .flatten()
                    .find(|it| !it.trim().is_empty() && !it.contains('@'))
                    .unwrap_or_default()
                    .into(),
                is_invited: self.admits,
            })
        })
        .await
    }

    fn client(&self, home: String) -> AccountResult<Client> {
        let known = self.metadata.lock().clone().filter(|(time, _)| time.elapsed() < KEYS_LAST);
        let metadata = match known {
            Some((_, metadata)) => metadata,
            None => {
                let found = CoreProviderMetadata::discover(&self.issuer, &holm_net::http_client::request)
                    .map_err(|error| self.failure(&error))?;
                *self.metadata.lock() = Some((Instant::now(), found.clone()));
                found
            }
        };
        let home = RedirectUrl::new(home).map_err(|_| Refusal::new("This page's address is not a URL."))?;
        let (id, secret) = self.client.clone();
        Ok(CoreClient::from_provider_metadata(metadata, id, secret).set_redirect_uri(home))
    }

    /// The cause is for the host, so it goes to the log.
    fn failure(&self, error: &dyn Error) -> Refusal {
        let causes: Vec<_> = std::iter::successors(Some(error), |it| (*it).source()).map(|it| it.to_string()).collect();
        tracing::warn!(issuer = self.issuer.as_str(), cause = causes.join(": "), "a sign-in has failed");
        Refusal(
            StatusCode::BAD_GATEWAY,
            "That sign-in has failed. Try again, or tell the host, whose log has the cause.".into(),
        )
    }
}

fn nonce_of(verifier: &PkceCodeVerifier) -> Nonce {
    Nonce::new(secrets::hash(&format!("nonce {}", verifier.secret())))
}

async fn in_background<T: Send + 'static>(job: impl FnOnce() -> AccountResult<T> + Send + 'static) -> AccountResult<T> {
    tokio::task::spawn_blocking(job).await.map_err(|_| Refusal::new("The server is stopping."))?
}
