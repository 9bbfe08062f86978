//! The real executable, over real sockets on loopback.

mod authoring;
mod command_line;
mod conversation;
mod http;
mod load;
mod rig;
