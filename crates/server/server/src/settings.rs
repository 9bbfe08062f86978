//! All that a host can choose for a server.

use std::sync::Arc;

use holm_http::SiteSettings;
use holm_net::ConnectionLimits;
use holm_operations::UpdateSource;
use holm_outside::{Secrets, StandIns};
use holm_recording::Recorder;
use holm_store::Backups;

#[derive(Clone, Default)]
pub struct Settings {
    /// Shows problems on the page, and offers the overlay.
    pub is_dev: bool,
    pub site: SiteSettings,
    pub seed: u64,
    /// For a simulation: the date at its start, in milliseconds since 1970. It then never reads the real clock.
    pub fixed_date_ms: Option<f64>,
    /// For a simulation: the steps that one handler may take, in place of the usual number.
    pub handler_steps: Option<u64>,
    /// Whether players need an invitation, whatever the admin page says.
    pub needs_invitation: bool,
    /// Whether to save the world as invite-only, so that it stays so after a start without this setting.
    pub closes_world: bool,
    /// None if saved data lasts only until the server stops.
    pub backups: Option<Backups>,
    pub admission: ConnectionLimits,
    pub recorder: Option<Recorder>,
    pub update_source: UpdateSource,
    pub secrets: Secrets,
    /// For a simulation: these answer scripts' requests, in place of the network.
    pub stand_ins: Option<Arc<StandIns>>,
}
