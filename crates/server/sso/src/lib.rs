//! Single sign-on: finds out whom the host's own site, or an OpenID Connect provider, vouches for.
//!
//! It only checks tokens and talks to the provider. The `accounts` crate decides which account that person gets.

mod jwt;
mod oidc;

pub use crate::jwt::SiteKey;
pub use crate::oidc::Provider;
