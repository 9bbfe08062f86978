//! The runtime's declarations of all that passes between it and Rust as JSON.

use holm_protocol::TypeScript;

use crate::call::Call;
use crate::commands::EntityCommand;
use crate::placing::Fitted;
use crate::requests::{EntityInfo, RayHit, ScriptRequest};
use crate::{Catalogue, InstanceInfo};

pub fn in_typescript() -> String {
    let file = TypeScript::starting_with(r#"import type { Point } from "./ui-events";"#);
    file.with::<Call>()
        .with::<EntityCommand>()
        .with::<ScriptRequest>()
        .with::<EntityInfo>()
        .with::<RayHit>()
        .with::<Catalogue>()
        .with::<InstanceInfo>()
        .with::<Fitted>()
        .finish()
}
