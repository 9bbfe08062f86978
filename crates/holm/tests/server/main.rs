//! The real executable, over real sockets on loopback.

mod authoring;
mod command_line;
mod conversation;
mod http;
mod identity;
mod load;
mod moderation;
mod older;
mod player;
mod public;
mod replay;
mod rig;
mod saving;
