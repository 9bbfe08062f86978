//! Writes TypeScript's declarations of Rust types. A test keeps the files in the `generated` folders up to date.

use ts_rs::{Config, TS};

use crate::{AreaOutline, ListedPlayer, PartyMember, ServerCue, Surface};

/// The text of one file.
pub struct TypeScript(String);

impl TypeScript {
    pub fn starting_with(lines: &str) -> Self {
        Self(format!(
            "// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.\n{lines}\n"
        ))
    }

    /// Each type that it names must be added too.
    pub fn with<T: TS>(self) -> Self {
        let declaration = T::decl(&Config::new().with_large_int("number"));
        Self(format!("{}\n{}export {declaration}\n", self.0, T::docs().unwrap_or_default()))
    }

    pub fn finish(self) -> String {
        self.0
    }
}

pub fn cues_in_typescript() -> String {
    let start = "export type Point = readonly [number, number, number];\nexport type Role = \"player\" | \"moderator\" | \"owner\";";
    let file = TypeScript::starting_with(start).with::<ServerCue>().with::<Surface>().with::<PartyMember>();
    file.with::<ListedPlayer>().with::<AreaOutline>().finish()
}
