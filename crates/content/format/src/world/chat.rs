//! The `[chat]` of `world.toml`.

use crate::values::*;

tables! {
    pub struct Chat {
        /// Players write to the first unless they choose another. Without `world`, nobody is told who joins and leaves.
        channels: Option<Vec<Channel>> = list(keyword()).optional("`world`, `nearby`, `party`, `team` and `private`"),
    }
}

keywords! {
    pub enum Channel as "channel" {
        World = "world",
        Map = "map",
        Nearby = "nearby",
        Party = "party",
        Team = "team",
        Private = "private",
    }
}
