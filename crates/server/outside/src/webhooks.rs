//! Checks the signature of a webhook's call. Each scheme is an HMAC with SHA-256.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use holm_common::secrets::{hash, hexadecimal};
use holm_world::{Scheme, Webhook};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use crate::Secrets;

/// A call that was signed further from now than this is refused.
const TOLERANCE_SECONDS: u64 = 300;
const ID_DIGITS: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub enum SignatureError {
    NoSecret,
    /// It has the name of the header that is missing.
    Unsigned(&'static str),
    Wrong,
    Stale,
}

/// Returns an id that is the same for each attempt to deliver one event. `now` is in seconds since 1970.
pub fn verify<'a>(
    webhook: &Webhook,
    secrets: &Secrets,
    header: impl Fn(&str) -> Option<&'a str>,
    body: &str,
    now: i64,
) -> Result<String, SignatureError> {
    let secret = secrets.get(&webhook.secret).ok_or(SignatureError::NoSecret)?;
    let header = |name: &'static str| header(name).ok_or(SignatureError::Unsigned(name));
    let event = match webhook.scheme {
        Scheme::Standard => {
            let (id, time) = (header("webhook-id")?, header("webhook-timestamp")?);
            let key = secret.strip_prefix("whsec_").and_then(|key| STANDARD.decode(key).ok()).unwrap_or(secret.into());
            let expected = format!("v1,{}", STANDARD.encode(sign(&key, &format!("{id}.{time}.{body}"))));
            check(header("webhook-signature")?.split(' '), &expected)?;
            check_time(time, now)?;
            id.to_owned()
        }
        // Its delivery's id is not signed, so only the body tells a new event from an old one that is sent again.
        Scheme::GitHub => {
            let expected = format!("sha256={}", hexadecimal(&sign(secret.as_bytes(), body)));
            check([header("x-hub-signature-256")?], &expected)?;
            body.to_owned()
        }
        Scheme::Stripe => {
            let parts = header("stripe-signature")?.split(',').map(str::trim);
            let time = parts.clone().find_map(|part| part.strip_prefix("t=")).ok_or(SignatureError::Wrong)?;
            check(parts, &format!("v1={}", hexadecimal(&sign(secret.as_bytes(), &format!("{time}.{body}")))))?;
            check_time(time, now)?;
            let event: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
            event["id"].as_str().unwrap_or(body).to_owned()
        }
    };
    Ok(hash(&event)[..ID_DIGITS].into())
}

fn sign(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("an HMAC takes a key of any length");
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

/// A sender that is changing its secret signs with both.
fn check<'a>(signatures: impl IntoIterator<Item = &'a str>, expected: &str) -> Result<(), SignatureError> {
    let is_right = signatures.into_iter().any(|it| it.as_bytes().ct_eq(expected.as_bytes()).into());
    if is_right { Ok(()) } else { Err(SignatureError::Wrong) }
}

fn check_time(time: &str, now: i64) -> Result<(), SignatureError> {
    let is_fresh = time.parse().is_ok_and(|time: i64| time.abs_diff(now) <= TOLERANCE_SECONDS);
    if is_fresh { Ok(()) } else { Err(SignatureError::Stale) }
}
