//! Has TypeScript check a world's types, if it is installed.

use std::path::Path;
use std::process::Command;

use holm_world::World;

use crate::completion;

pub(crate) enum TypeCheck {
    Passed,
    /// It holds what TypeScript has printed.
    Failed(String),
    /// It holds the reason.
    Skipped(String),
}

pub(crate) fn check(root: &Path, world: &World) -> TypeCheck {
    let root = std::path::absolute(root).unwrap_or(root.into());
    let local = root.ancestors().map(|folder| folder.join("node_modules/.bin"));
    let mut compilers = local.filter_map(|folder| which::which_in("tsc", Some(folder), &root).ok());
    let Some(compiler) = compilers.next().or_else(|| which::which("tsc").ok()) else {
        return TypeCheck::Skipped(
            "TypeScript is not installed. `npm install typescript` in the world's folder adds it".into(),
        );
    };
    if let Err(error) = completion::refresh(&root, world) {
        return TypeCheck::Skipped(format!("{} cannot be written: {error}", completion::FOLDER));
    }
    let own = root.join("tsconfig.json");
    let project = if own.is_file() { own } else { root.join(completion::FOLDER).join("tsconfig.json") };
    let mut command = Command::new(compiler);
    match command.args(["--noEmit", "--pretty", "false", "--project"]).arg(project).current_dir(&root).output() {
        Ok(output) if output.status.success() => TypeCheck::Passed,
        Ok(output) if !output.stdout.is_empty() => {
            TypeCheck::Failed(String::from_utf8_lossy(&output.stdout).trim().into())
        }
        Ok(output) => {
            TypeCheck::Skipped(format!("TypeScript did not run: {}", String::from_utf8_lossy(&output.stderr).trim()))
        }
        Err(error) => TypeCheck::Skipped(format!("TypeScript did not run: {error}")),
    }
}
