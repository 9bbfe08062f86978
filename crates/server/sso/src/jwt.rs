//! Checks the JWT with which the host's own site vouches for someone.

use holm_accounts::sign_in::Vouched;
use holm_accounts::{AccountResult, Refusal};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{DecodingKey, Validation};
use serde::Deserialize;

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

    pub fn check(&self, jwt: &str) -> AccountResult<Vouched> {
        let mut rules = Validation::new_for_family(self.0.family());
        rules.set_required_spec_claims(&["exp", "sub", "aud"]);
        rules.set_audience(&[AUDIENCE]);
        rules.validate_nbf = true;
        let why = match jsonwebtoken::decode::<Claims>(jwt, &self.0, &rules).map_err(|error| error.into_kind()) {
            Ok(token) if (1..=MOST_SUBJECT_BYTES).contains(&token.claims.sub.len()) => {
                return Ok(Vouched { subject: token.claims.sub, name: token.claims.name, is_invited: true });
            }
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
