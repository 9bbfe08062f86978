//! Runs a map's TypeScript against the engine.
//!
//! Internal to Holm. It does no I/O: a [`Room`] is a function of its seed and the calls made on it. The script API is
//! itself TypeScript, in `runtime/`, over a handful of native functions; `types/holm.d.ts` describes it.

mod backlog;
mod budget;
mod bytecode;
mod call;
mod commands;
mod commit;
mod compile;
mod data;
mod effects;
mod held_queries;
mod instance;
mod journal;
mod motion;
mod movement;
mod natives;
mod placing;
mod program;
mod pure;
mod requests;
mod room;
mod runner;
mod screens;
mod script;
mod server_request;
mod timers;
mod typescript;
mod usage;
mod vm;

pub use budget::Limits;
pub use commands::Post;
pub use compile::{Compiled, Import, MAX_SCRIPT_BYTES, SyntaxError, Target, compile};
pub use instance::InstanceInfo;
pub use journal::Entry;
pub use program::{AreaInfo, Catalogue, KindInfo, Library, MapScript, Module, QueueInfo, RUNTIME};
pub use room::{Clocks, JoiningPlayer, Output, PartyMember, PartyState, Room, Setting};
pub use server_request::{
    Broadcast, Fetch, InstanceFilter, Journey, Notice, ServerRequest, Target as InstanceTarget, VoiceRules,
};
pub use typescript::in_typescript;
pub use usage::Usage;
pub use vm::{Failure, Vm};

/// `holm.d.ts`, for authors' editors.
pub const DECLARATIONS: &str = include_str!("../types/holm.d.ts");

/// The globals that server scripts have beyond the language's own, for an editor that does not offer a browser's.
pub const GLOBAL_DECLARATIONS: &str = include_str!("../globals.d.ts");

/// The stack size for a thread that runs or compiles scripts. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 8 << 20;
