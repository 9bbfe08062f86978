//! The flags for signing in through an OpenID Connect provider.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use holm_server::Provider;

#[derive(clap::Args)]
#[command(next_help_heading = "Signing in")]
pub(crate) struct SignIn {
    /// Let players sign in through this OpenID Connect provider, such as https://id.example.org
    #[arg(long, value_name = "URL", requires = "oidc_client_id")]
    oidc_issuer: Option<String>,
    /// The id that the provider has given this server
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
    /// Its secret, if it has one. Prefer the variable HOLM_OIDC_CLIENT_SECRET
    #[arg(long, value_name = "SECRET", requires = "oidc_issuer")]
    oidc_client_secret: Option<String>,
    /// What the buttons call the provider [default: its host]
    #[arg(long, value_name = "NAME", requires = "oidc_issuer")]
    oidc_name: Option<String>,
    /// Let in everyone who signs in there, with no invitation
    #[arg(long, requires = "oidc_issuer")]
    oidc_admits: bool,
}

impl SignIn {
    pub(crate) fn provider(&self) -> Result<Option<Arc<Provider>>> {
        let (Some(issuer), Some(id)) = (&self.oidc_issuer, &self.oidc_client_id) else { return Ok(None) };
        let provider =
            Provider::new(issuer, id, self.oidc_client_secret.as_deref(), self.oidc_name.as_deref(), self.oidc_admits);
        Ok(Some(provider.map_err(|why| anyhow!("--oidc-issuer: {why}"))?.into()))
    }
}
