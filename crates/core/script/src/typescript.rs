//! The runtime's declarations of all that passes between it and Rust as JSON.

use holm_protocol::TypeScript;

use crate::Catalogue;
use crate::call::Call;
use crate::orders::Order;
use crate::questions::{Facts, Question, RayHit};

pub fn in_typescript() -> String {
    let file = TypeScript::starting_with(r#"import type { Point } from "./cues";"#);
    file.with::<Call>().with::<Order>().with::<Question>().with::<Facts>().with::<RayHit>().with::<Catalogue>().finish()
}
