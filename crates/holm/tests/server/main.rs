//! The real executable, over real sockets on loopback.

mod authoring;
#[cfg(unix)]
mod backups;
mod club;
mod cluster;
mod command_line;
mod compatibility;
mod config;
mod conversation;
mod http;
mod identity;
mod load;
mod moderation;
mod older;
mod personal_data;
mod player;
mod public;
mod replay;
mod rig;
mod sanctions;
mod saving;
mod updating;
mod voice;
