//! What the routes share.

use std::sync::Arc;

use holm_accounts::{Accounts, Passwords};
use holm_instance::{InstanceRegistry, LobbyHandle, Placement, ScriptLog};
use holm_net::{ConnectionLimiter, Tls, Workers, webtransport};
use holm_operations::{BackupService, Peers, Rollout};
use holm_outside::Secrets;
use holm_social::Social;
use holm_sso::{Provider, SiteKey};
use parking_lot::Mutex;

use crate::files::{LiveFiles, escape};
use crate::history::History;
use crate::other_versions::OtherVersions;

#[derive(Clone, Default)]
pub struct SiteSettings {
    /// The address by which players come, if a proxy hides it.
    pub public_url: Option<String>,
    /// The link by which others on the local network come, if they can.
    pub lan_url: Option<String>,
    /// The near end of the tunnel of `--share`.
    pub tunnel: Option<Arc<Tunnel>>,
    /// Whether loopback may be anyone, because the host runs a tunnel or a proxy that does not name its clients.
    pub is_behind_tunnel: bool,
    /// An OpenID Connect provider by which players can sign in.
    pub provider: Option<Arc<Provider>>,
    pub has_public_metrics: bool,
    pub site_key: Option<SiteKey>,
    pub tls: Option<Tls>,
    /// The origins of other sites that may show the game in a frame.
    pub embedders: Vec<String>,
    /// Only `holm edit` has one.
    pub editor: Option<Arc<holm_edit::Editor>>,
}

/// A tunnel has a port of its own, so that those who come through it are never taken for this machine.
pub struct Tunnel {
    pub listener: std::net::TcpListener,
    /// The public link. It may change when the tunnel is opened again.
    pub link: Mutex<String>,
}

impl SiteSettings {
    /// The link by which players on the internet come.
    pub(crate) fn public_link(&self) -> Option<String> {
        self.public_url.clone().or_else(|| Some(self.tunnel.as_ref()?.link.lock().clone()))
    }
}

pub struct Site {
    pub settings: SiteSettings,
    pub files: Arc<LiveFiles>,
    pub limiter: Arc<ConnectionLimiter>,
    pub datagrams: Option<Arc<webtransport::Listener>>,
    pub workers: Workers,
    pub lobby: LobbyHandle,
    pub accounts: Arc<Accounts>,
    pub social: Arc<Social>,
    pub instances: Arc<InstanceRegistry>,
    pub script_log: Arc<Mutex<ScriptLog>>,
    pub peers: Arc<dyn Peers>,
    pub placement: Arc<dyn Placement>,
    pub secrets: Secrets,
    pub passwords: Passwords,
    pub history: History,
    pub backups: BackupService,
    pub rollout: Rollout,
    pub other_versions: OtherVersions,
}

impl Site {
    /// The game's page, with the other nodes that it can turn to.
    pub(crate) fn page(&self) -> String {
        let page = self.files.current().get("").map(|page| String::from_utf8_lossy(&page.bytes).into_owned());
        let named = format!("data-siblings=\"{}\"", escape(&self.peers.sibling_urls().join(" ")));
        let provider = self.settings.provider.as_ref().map_or("", |provider| &provider.name);
        page.unwrap_or_default()
            .replacen("data-provider=\"\"", &format!("data-provider=\"{}\"", escape(provider)), 1)
            .replacen("data-siblings=\"\"", &named, 1)
    }
}
