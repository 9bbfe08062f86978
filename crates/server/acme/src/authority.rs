//! The conversation with an ACME authority.

use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use axum::body::{Body, to_bytes};
use axum::http::header::RETRY_AFTER;
use axum::http::{Request, Response};
use bytes::Bytes;
use instant_acme::{
    Account, AccountBuilder, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, Error, HttpClient,
    Identifier, NewAccount, NewOrder, Order, OrderStatus, Problem, RetryPolicy,
};
use parking_lot::Mutex;
use url::Host;

use crate::plain_http::Proofs;

/// Let's Encrypt certifies an IP address only under this profile.
const IP_PROFILE: &str = "shortlived";
const PATIENCE: Duration = Duration::from_secs(120);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(7 * 86_400);

pub(crate) struct Authority {
    directory: String,
    pub(crate) name: Host,
    pub(crate) proofs: Proofs,
    /// What a refusal has said of when to come back.
    pub(crate) retry_after: Arc<Mutex<Option<SystemTime>>>,
}

/// It blocks, which holds up nothing, since these requests have their thread to themselves.
struct Http(Arc<Mutex<Option<SystemTime>>>);

impl HttpClient for Http {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, Error>> + Send>> {
        let retry_after = Arc::clone(&self.0);
        Box::pin(async move {
            let (head, body) = request.into_parts();
            let body = to_bytes(Body::new(body), usize::MAX).await.map_err(|error| Error::Other(error.into()))?;
            let response = holm_net::http_client::request(Request::from_parts(head, body.into()))
                .map_err(|error| Error::Other(error.into()))?;
            if !response.status().is_success() {
                *retry_after.lock() = retry_time(&response);
            }
            Ok(response.map(BodyWrapper::<Bytes>::from).into())
        })
    }
}

fn retry_time(response: &Response<Vec<u8>>) -> Option<SystemTime> {
    let (text, now) = (response.headers().get(RETRY_AFTER)?.to_str().ok()?, SystemTime::now());
    let wait = text
        .parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| httpdate::parse_http_date(text).ok()?.duration_since(now).ok())?;
    Some(now + wait.min(LONGEST_RETRY_AFTER))
}

impl Authority {
    pub(crate) fn new(directory: String, name: Host) -> Self {
        Self { directory, name, proofs: Proofs::default(), retry_after: Arc::default() }
    }

    /// Returns the address of its terms, or its own if it names none.
    pub(crate) fn terms(&self) -> Result<String> {
        let response = holm_net::http_client::request(Request::get(&self.directory).body(Vec::new())?);
        let response =
            response.with_context(|| format!("cannot reach the certificate authority at {}", self.directory))?;
        let directory: serde_json::Value = serde_json::from_slice(response.body())
            .map_err(|_| anyhow!("{} is not an ACME directory", self.directory))?;
        Ok(directory["meta"]["termsOfService"].as_str().unwrap_or(&self.directory).replace(char::is_control, ""))
    }

    /// Returns the new account, as text to keep.
    pub(crate) async fn register(&self, email: Option<&str>) -> Result<String> {
        let contact = email.map(|email| format!("mailto:{email}"));
        let contact = Vec::from_iter(contact.as_deref());
        let account = NewAccount { contact: &contact, terms_of_service_agreed: true, only_return_existing: false };
        let (_, credentials) = self
            .builder()
            .create(&account, self.directory.clone(), None)
            .await
            .context("the authority has made no account")?;
        Ok(serde_json::to_string(&credentials)?)
    }

    /// Returns a chain and its key, in PEM.
    pub(crate) async fn order(&self, account: &str) -> Result<String> {
        let account = self.builder().from_credentials(serde_json::from_str(account)?).await;
        let account = account.context("cannot reach the certificate authority")?;
        let identifiers = [match self.name.clone() {
            Host::Domain(name) => Identifier::Dns(name),
            Host::Ipv4(address) => Identifier::Ip(address.into()),
            Host::Ipv6(address) => Identifier::Ip(address.into()),
        }];
        let mut request = NewOrder::new(&identifiers);
        if !matches!(self.name, Host::Domain(_)) && account.profiles().any(|it| it.name == IP_PROFILE) {
            request = request.profile(IP_PROFILE);
        }
        let mut order = account.new_order(&request).await?;
        self.offer_proofs(&mut order).await?;
        let polling = RetryPolicy::new().timeout(PATIENCE);
        let status = order.poll_ready(&polling).await;
        if !matches!(status, Ok(OrderStatus::Ready)) {
            bail!(
                find_problem(&mut order)
                    .await
                    .map_or(format!("the order has failed: {status:?}"), |it| self.explain(&it))
            );
        }
        let key = order.finalize().await?;
        Ok(format!("{}\n{key}", order.poll_certificate(&polling).await?))
    }

    fn builder(&self) -> AccountBuilder {
        Account::builder_with_http(Box::new(Http(Arc::clone(&self.retry_after))))
    }

    async fn offer_proofs(&self, order: &mut Order) -> Result<()> {
        self.proofs.lock().clear();
        let mut authorizations = order.authorizations();
        while let Some(mut authorization) = authorizations.next().await.transpose()? {
            if authorization.status != AuthorizationStatus::Pending {
                continue;
            }
            let mut challenge =
                authorization.challenge(ChallengeType::Http01).context("the authority takes no proof on port 80")?;
            self.proofs.lock().insert(challenge.token.clone(), challenge.key_authorization().as_str().into());
            challenge.set_ready().await?;
        }
        Ok(())
    }

    fn explain(&self, problem: &Problem) -> String {
        let (name, detail) = (&self.name, problem.detail.as_deref().unwrap_or_default().replace(char::is_control, ""));
        let kind = problem.r#type.as_deref().and_then(|it| it.rsplit(':').next()).unwrap_or_default();
        // Some authorities report a failed lookup as a failed connection.
        let is_unknown = kind == "dns" || ["lookup", "resolv"].iter().any(|word| detail.contains(word));
        let is_name = matches!(name, Host::Domain(_));
        let cause = match kind {
            _ if is_unknown => {
                format!("{name} has no DNS record yet. Add an A record with this server's public address")
            }
            "connection" if is_name => {
                format!(
                    "port 80 of {name} is closed. Open it in the firewall, and check that the DNS record has this server's address"
                )
            }
            "connection" => format!("port 80 of {name} is closed. Open it in the firewall"),
            "unauthorized" | "incorrectResponse" if is_name => {
                format!("another server answers for {name}. Correct its DNS records, both A and AAAA")
            }
            "unauthorized" | "incorrectResponse" => {
                format!("another server answers at {name}. Is that this server's address?")
            }
            _ => "the authority has refused".into(),
        };
        format!("{cause}. The authority says: {detail}")
    }
}

async fn find_problem(order: &mut Order) -> Option<Problem> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await?.ok()?;
    authorization.refresh().await.ok()?.challenges.iter().find_map(|challenge| challenge.error.clone())
}
