//! Finds the globals and locales that a server script uses and that are not there, which would otherwise fail only in play.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use holm_format::closest;
use holm_script::{Catalogue, Library, Module};

use crate::Problem;
use crate::packages::is_in_package;

const HOLM_EXPORTS: [&str; 7] = ["map", "world", "vec", "after", "every", "wait", "today"];
const CRYPTO: [&str; 2] = ["crypto.randomUUID", "crypto.getRandomValues"];
const NO_LOCALES: &str = "the server has only en-US: pages format the numbers in counters and panels in each player's \
    language, and `today` knows the time zones";

/// Each reason, and the names that it is given for.
const REASONS: [(&str, &str); 8] = [
    (NO_LOCALES, "Intl"),
    ("it would show the real time, and a map must replay exactly: use `map.time` or `Date.now()`", "performance"),
    ("it would show when memory is freed, and a map must replay exactly", "WeakRef FinalizationRegistry"),
    ("the server has no page: use `player.panel`, or a client script", "window document navigator location alert self"),
    ("scripts have no files: use saved data, such as `player.data`", "localStorage sessionStorage indexedDB Blob File"),
    (
        "a map does not run in Node: use `import`, and `world.secret` for a variable",
        "process require module Buffer global",
    ),
    (
        "`fetch` is the only way out of a map, and it gives up by itself after 10 s",
        "WebSocket XMLHttpRequest AbortController AbortSignal Request FormData",
    ),
    ("use `every(0, …)` for each tick, or `after`", "requestAnimationFrame setImmediate Worker"),
];

/// `shared` are the modules that the client script has too, which may use a page's globals there. Packages are not looked at,
/// since most name what they would use in other surroundings.
pub(crate) fn find(
    library: &Library,
    globals: &BTreeSet<String>,
    shared: &[String],
    catalogue: &Catalogue,
) -> Vec<Problem> {
    let guarded: BTreeSet<&String> = library.0.values().flat_map(|it| &it.compiled.usage.guarded).collect();
    let mut problems = Vec::new();
    for (file, module) in library.0.iter().filter(|(file, _)| !is_in_package(file) && !shared.contains(file)) {
        let usage = &module.compiled.usage;
        for (name, span) in usage.globals.iter().filter(|(name, _)| !guarded.contains(name)) {
            if name == "fetch" && catalogue.hosts.is_empty() {
                let help = "add `hosts = [\"api.example.org\"]` under [fetch] in world.toml";
                problems.push(problem(
                    file,
                    module,
                    span,
                    "`fetch` reaches only listed hosts, and there are none".into(),
                    help,
                ));
            } else if !globals.contains(name) && name != "arguments" && !CRYPTO.contains(&name.as_str()) {
                let cause = format!("server scripts have no `{name}`");
                problems.push(problem(file, module, span, cause, &reason(name, globals)));
            }
        }
        for (locale, span) in usage.locales.iter().filter(|(it, _)| !["en", "en-us"].contains(&&*it.to_lowercase())) {
            problems.push(problem(file, module, span, format!("server scripts have no locale `{locale}`"), NO_LOCALES));
        }
    }
    problems
}

fn reason(name: &str, globals: &BTreeSet<String>) -> String {
    if let Some((reason, _)) = REASONS.iter().find(|(_, names)| names.split(' ').any(|it| it == name)) {
        (*reason).into()
    } else if HOLM_EXPORTS.contains(&name) {
        format!("add `import {{ {name} }} from \"holm\"`")
    } else if name.starts_with("crypto.") {
        "`crypto` has only `randomUUID` and `getRandomValues`, and Holm checks a webhook's signature itself".into()
    } else if let Some(near) = closest(name, globals.iter().map(String::as_str)) {
        format!("did you mean `{near}`?")
    } else {
        "declare it or import it: beyond the language, scripts have only the globals that docs/outside.md lists".into()
    }
}

fn problem(file: &str, module: &Module, span: &Range<usize>, cause: String, help: &str) -> Problem {
    let place = module.source.get(span.clone()).map(|_| (Arc::clone(&module.source), span.clone()));
    Problem { file: file.into(), cause, help: Some(help.into()), place, is_warning: false }
}
