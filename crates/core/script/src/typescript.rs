//! The runtime's declarations of all that passes between it and Rust as JSON.

use holm_protocol::TypeScript;

use crate::Catalogue;
use crate::call::Call;
use crate::commands::EntityCommand;
use crate::requests::{EntityInfo, RayHit, ScriptRequest};

pub fn in_typescript() -> String {
    let file = TypeScript::starting_with(r#"import type { Point } from "./ui-events";"#);
    file.with::<Call>()
        .with::<EntityCommand>()
        .with::<ScriptRequest>()
        .with::<EntityInfo>()
        .with::<RayHit>()
        .with::<Catalogue>()
        .finish()
}
