//! The routes, and the files that browsers fetch. The page is bundled by this crate's build script, and embedded.
//!
//! It runs on one async thread and holds no rules: a route checks where a request comes from, and passes it on. A WebSocket
//! leaves this crate as soon as it has opened.

mod account;
mod admin;
mod cookies;
mod download;
mod editor;
mod files;
mod ground;
mod guard;
mod history;
mod metrics;
mod other_versions;
mod policy;
mod preview;
mod replay;
mod routes;
mod site;
mod sso;
mod viewer;
mod webhooks;

pub use crate::files::{LiveFiles, is_client_script};
pub use crate::replay::serve_replay_page;
pub use crate::routes::serve;
pub use crate::site::{Site, SiteSettings, Tunnel};
pub use crate::viewer::serve_viewer;
