//! `holm check` and `holm test`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use holm_world::{Problems, Tests, World};
use holm_world_test::{Outcome, TestRun};

use crate::types::{self, TypeCheck};
use crate::worlds;

/// `println!` would panic once a pager or `head` has closed the pipe.
macro_rules! say {
    ($($words:tt)*) => {{
        writeln!(std::io::stdout(), $($words)*).ok();
    }};
}

#[derive(clap::Args)]
pub(crate) struct CheckOptions {
    /// The world's folder [default: this folder, or else the bundled world]
    world: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct TestOptions {
    /// The world's folder [default: this folder, or else the bundled world]
    world: Option<PathBuf>,
    /// Run only the tests whose name or file has this in it
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// For all that is random. The same seed plays the same way every time
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(crate) fn check(options: &CheckOptions) -> Result<()> {
    let (folder, name) = worlds::here_or_bundled(options.world.as_deref())?;
    let (world, mut problems) = match World::load(&folder) {
        Ok(mut world) => {
            let warnings = Problems(std::mem::take(&mut world.warnings.0));
            (Some(world), warnings)
        }
        Err(problems) => (None, problems),
    };
    let in_tests = Tests::load(&folder).err().into_iter().flat_map(|problems| problems.0);
    // A problem in a file that both the world and its tests import would otherwise be listed twice.
    let in_tests: Vec<_> =
        in_tests.filter(|it| !problems.0.iter().any(|known| known.to_string() == it.to_string())).collect();
    problems.0.extend(in_tests);
    let Some(world) = world.filter(|_| problems.0.iter().all(|problem| problem.is_warning)) else { bail!(problems) };
    let has_scripts = world.has_client_script || world.maps.iter().any(|map| map.script.is_some());
    let (types, maps) =
        (folder.root().filter(|_| has_scripts).map(|root| types::check(root, &world)), world.maps.len());
    if !problems.0.is_empty() {
        say!("{problems}");
    } else if !matches!(types, Some(TypeCheck::Failed(_))) {
        say!("No problems in {name}, which has {maps} map{}.", plural(maps));
    }
    match types {
        Some(TypeCheck::Passed) => say!("TypeScript has checked its types."),
        Some(TypeCheck::Skipped(why)) => say!("Its types were not checked: {why}."),
        Some(TypeCheck::Failed(errors)) => bail!("TypeScript has found problems in {name}:\n\n{errors}"),
        None => {}
    }
    Ok(())
}

pub(crate) fn test(options: &TestOptions) -> Result<()> {
    let (folder, name) = worlds::here_or_bundled(options.world.as_deref())?;
    let world = Arc::new(World::load(&folder).with_context(|| format!("cannot test {name}"))?);
    let tests = Tests::load(&folder).with_context(|| format!("cannot test {name}"))?;
    let (began, mut passed, mut failed, mut played) = (Instant::now(), 0, 0, 0.0);
    say!("Testing {name}\n");
    for file in &tests.files {
        let prepare = || TestRun::new(&world, &tests, file, options.seed);
        let names = prepare().map(|run| run.names).unwrap_or_else(|problem| {
            say!("FAIL  {file}\n\n{problem}");
            failed += 1;
            Vec::new()
        });
        let is_wanted =
            |name: &str| options.only.as_ref().is_none_or(|text| name.contains(text) || file.contains(text));
        for (index, name) in names.iter().enumerate().filter(|(_, name)| is_wanted(name)) {
            let unready = |problem: Box<_>| Outcome { problem: Some(*problem), log: Vec::new(), seconds: 0.0 };
            let Outcome { problem, log, seconds } = prepare().map_or_else(unready, |run| run.run(index));
            say!("{}  {file}: {name} ({seconds:.1} s of play)", if problem.is_some() { "FAIL" } else { "ok  " });
            for line in &log {
                say!("      | {}", line.escape_debug().to_string().replace("\\\"", "\"").replace("\\'", "'"));
            }
            if let Some(problem) = &problem {
                say!("\n{problem}");
            }
            (passed, failed, played) =
                (passed + usize::from(problem.is_none()), failed + usize::from(problem.is_some()), played + seconds);
        }
    }
    ensure!(passed + failed > 0 || options.only.is_none(), "no test has that in its name");
    ensure!(passed + failed > 0, "{name} has no tests: they go in files called something.test.ts");
    say!("\n{passed} passed, {failed} failed: {played:.0} s of play in {:.1} s", began.elapsed().as_secs_f64());
    ensure!(failed == 0, "{failed} test{} failed, with --seed {}", plural(failed), options.seed);
    Ok(())
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
