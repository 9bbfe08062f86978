//! What the routes share.

use std::sync::Arc;

use holm_accounts::{Accounts, Passwords};
use holm_instance::{InstanceRegistry, LobbyHandle, Peers, Placement, ScriptLog};
use holm_net::{ConnectionLimiter, Tls, Workers, webtransport};
use holm_outside::Secrets;
use holm_social::Social;
use parking_lot::Mutex;

use crate::backups::BackupService;
use crate::files::{LiveFiles, escape};
use crate::history::History;
use crate::sso::SiteKey;

#[derive(Default)]
pub struct SiteSettings {
    /// The address by which players come, if a proxy hides it.
    pub public_url: Option<String>,
    /// The link by which others on the local network come, if they can.
    pub lan_url: Option<String>,
    pub has_public_metrics: bool,
    pub site_key: Option<SiteKey>,
    pub tls: Option<Tls>,
    /// The origins of other sites that may show the game in a frame.
    pub embedders: Vec<String>,
    pub editor: Option<Arc<holm_edit::Editor>>,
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
}

impl Site {
    /// The game's page, with the other nodes that it can turn to.
    pub(crate) fn page(&self) -> String {
        let page = self.files.current().get("").map(|page| String::from_utf8_lossy(&page.bytes).into_owned());
        let named = format!("data-siblings=\"{}\"", escape(&self.peers.sibling_urls().join(" ")));
        page.unwrap_or_default().replacen("data-siblings=\"\"", &named, 1)
    }
}
