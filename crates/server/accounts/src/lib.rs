//! Identity, roles and moderation: who a player is, what they are called, and what they may do.
//!
//! Each decision is a function of an [`AccountTask`]. Those run one at a time on one thread, so two never race and no map waits
//! for a read. In a cluster a task leases whatever two nodes must not both decide. Work that is slow, such as hashing a
//! password or reading whole tables, is async and runs beside that thread.

pub mod admission;
pub mod audit;
pub mod commands;
mod deletion;
pub mod invitations;
pub mod moderation;
pub mod naming;
pub mod party_links;
mod passwords;
pub mod personal_data;
pub mod records;
pub mod recovery;
mod refusal;
mod reports;
pub mod roster;
mod sanctions;
mod service;
pub mod sign_in;
pub mod social;
mod switches;
pub mod tries;
pub mod users;

pub use crate::passwords::Passwords;
pub use crate::refusal::{AccountResult, Refusal};
pub use crate::reports::file;
pub use crate::service::{AccountJob, AccountTask, Accounts};
