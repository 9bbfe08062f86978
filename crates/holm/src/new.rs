//! `holm new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use holm_world::{Folder, World};

use crate::{completion, worlds};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder to make. It must be new or empty. Without one, the examples are listed
    dir: Option<PathBuf>,
    /// The world to copy
    #[arg(long, value_name = "WORLD", default_value = worlds::EXAMPLES[0].0, value_parser = examples())]
    from: String,
}

fn examples() -> PossibleValuesParser {
    PossibleValuesParser::new(worlds::EXAMPLES.map(|(name, summary)| PossibleValue::new(name).help(summary)))
}

fn list_examples() -> String {
    worlds::EXAMPLES.iter().map(|(name, summary)| format!("  {name:<10}{summary}\n")).collect()
}

pub(crate) fn run(Options { dir, from }: &Options) -> Result<()> {
    let Some(dir) = dir else {
        println!("`holm new DIR --from NAME` starts a world from one of these:\n\n{}", list_examples());
        return Ok(());
    };
    write_example(dir, from)?;
    let shown = dir.display().to_string();
    let quoted = if shown.contains(' ') { format!("\"{shown}\"") } else { shown };
    println!("Made a world in {quoted}. To play it, and see each change as you save it:\n\n  holm dev {quoted}\n");
    if from == worlds::EXAMPLES[0].0 {
        println!("With `--from NAME`, a world can start from any of these:\n\n{}", list_examples());
    }
    Ok(())
}

pub(crate) fn write_example(dir: &Path, from: &str) -> Result<()> {
    refuse_to_overwrite(dir)?;
    let mut files = worlds::built_in(from);
    let world = World::load(&Folder::Memory(files.clone()))?;
    files.insert("tsconfig.json".into(), completion::TSCONFIG.as_bytes());
    for (path, bytes) in files.into_iter().map(|(path, bytes)| (dir.join(path), bytes)) {
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::create_new(&path)?.write_all(bytes)
        };
        write().with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    completion::refresh(dir, &world).context("cannot write the editor's files")
}

/// A folder fresh from `git init` counts as empty.
pub(crate) fn refuse_to_overwrite(dir: &Path) -> Result<()> {
    ensure!(!dir.is_file(), "`{}` is a file: name a new folder", dir.display());
    let names = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.file_name());
    match names.filter(|name| ![".git", ".DS_Store"].iter().any(|harmless| name == harmless)).max() {
        Some(name) => bail!(
            "`{}` is not empty: it has `{}`. Nothing was changed; name a new folder",
            dir.display(),
            name.display()
        ),
        None => Ok(()),
    }
}
