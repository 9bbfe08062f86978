//! All that a host can choose for a server.

use std::sync::Arc;

use holm_http::{Provider, SiteKey, Tunnel};
use holm_instance::{Recorder, UpdateSource};
use holm_net::{ConnectionLimits, Tls};
use holm_outside::{Secrets, StandIns};
use holm_store::Backups;

#[derive(Clone, Default)]
pub struct Settings {
    /// Shows problems on the page, and offers the overlay.
    pub is_dev: bool,
    /// Only `holm edit` has one.
    pub editor: Option<Arc<holm_edit::Editor>>,
    pub seed: u64,
    /// For a simulation: the date at its start, in milliseconds since 1970. It then never reads the real clock.
    pub fixed_date_ms: Option<f64>,
    /// For a simulation: the steps that one handler may take, in place of the usual number.
    pub handler_steps: Option<u64>,
    /// Whether players need an invitation, whatever the admin page says.
    pub needs_invitation: bool,
    /// Whether to save the world as invite-only, so that it stays so after a start without this setting.
    pub closes_world: bool,
    /// The link by which others on the local network come, if they can.
    pub lan_url: Option<String>,
    /// None if saved data lasts only until the server stops.
    pub backups: Option<Backups>,
    /// The address by which players come, if a proxy hides it.
    pub public_url: Option<String>,
    /// The near end of the tunnel of `--share`.
    pub tunnel: Option<Arc<Tunnel>>,
    /// Whether loopback may be anyone, because the host runs a tunnel or a proxy that does not name its clients.
    pub is_behind_tunnel: bool,
    /// An OpenID Connect provider by which players can sign in.
    pub provider: Option<Arc<Provider>>,
    pub has_public_metrics: bool,
    pub site_key: Option<SiteKey>,
    pub admission: ConnectionLimits,
    pub tls: Option<Tls>,
    /// The origins of other sites that may show the game in a frame.
    pub embedders: Vec<String>,
    pub recorder: Option<Recorder>,
    pub update_source: UpdateSource,
    pub secrets: Secrets,
    /// For a simulation: these answer scripts' requests, in place of the network.
    pub stand_ins: Option<Arc<StandIns>>,
}
