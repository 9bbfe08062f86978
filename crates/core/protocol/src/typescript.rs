//! Writes TypeScript's declarations of Rust types. A test keeps the files in the `generated` folders up to date.

use std::any::TypeId;
use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::ServerUiEvent;

/// The text of one file.
pub struct TypeScript {
    text: String,
    visited: Vec<TypeId>,
    /// By name, since the library visits types in an order that changes from one build to the next.
    declarations: BTreeMap<String, String>,
}

impl TypeScript {
    pub fn starting_with(lines: &str) -> Self {
        let notice = "// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.";
        Self { text: format!("{notice}\n{lines}\n"), visited: Vec::new(), declarations: BTreeMap::new() }
    }

    /// Declares a type, and all those that it names.
    pub fn with<T: TS + 'static>(mut self) -> Self {
        self.visit::<T>();
        self
    }

    pub fn finish(self) -> String {
        self.text + &self.declarations.into_values().collect::<String>()
    }
}

impl TypeVisitor for TypeScript {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type that derives `TS` has a path.
        if T::output_path().is_none() || self.visited.contains(&TypeId::of::<T>()) {
            return;
        }
        self.visited.push(TypeId::of::<T>());
        let config = Config::new().with_large_int("number");
        let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
        let clash = self.declarations.insert(T::ident(&config), declaration);
        assert!(clash.is_none(), "two types are both called {}", T::ident(&config));
        T::visit_dependencies(self);
    }
}

pub fn ui_events_in_typescript() -> String {
    let start = "export type Point = readonly [number, number, number];\nexport type Role = \"player\" | \"moderator\" | \"owner\";";
    TypeScript::starting_with(start).with::<ServerUiEvent>().finish()
}
