//! A world's dealings with other services: its scripts' requests, its secrets, and the signatures of its webhooks.
//!
//! Internal to Holm. No secret leaves this crate, except in a request to a listed host.

mod fetch;
mod network;
mod secrets;
mod stand_ins;
mod webhooks;

pub use crate::fetch::{Exchange, Outside, Reply};
pub use crate::secrets::{SECRET_PREFIX, Secrets};
pub use crate::stand_ins::StandIns;
pub use crate::webhooks::{SignatureError, verify};
