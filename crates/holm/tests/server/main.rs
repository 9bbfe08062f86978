//! The real executable, over real sockets on loopback.

mod authoring;
mod command_line;
mod conversation;
mod http;
mod identity;
mod load;
mod moderation;
mod player;
mod rig;
mod saving;
