//! Finds mistakes in scripts that would otherwise show only in play. The checks only search the text, so most give warnings.

use std::sync::Arc;

use holm_format::suggest;
use holm_script::{Catalogue, Library, MAX_SCRIPT_BYTES};

use crate::{Folder, Problem, same_name};

/// Warns of a quoted name that nothing in the world has, as in `.play("Wavee")`.
pub(crate) fn find_unknown_names(library: &Library, catalogue: &Catalogue, problems: &mut Vec<Problem>) {
    let kinds = &catalogue.kinds;
    let calls: [(&str, &str, Vec<&String>); 7] = [
        (".play(", "clip", kinds.iter().flat_map(|kind| &kind.clips).collect()),
        (".spawn(", "kind", kinds.iter().map(|kind| &kind.id).collect()),
        (".launch(", "kind", kinds.iter().map(|kind| &kind.id).collect()),
        (".attach(", "item", catalogue.items.iter().collect()),
        (".sound(", "sound", catalogue.sounds.iter().collect()),
        (".effect(", "effect", catalogue.effects.iter().collect()),
        (".travel(", "map", catalogue.maps.keys().collect()),
    ];
    for (file, module) in &library.0 {
        let player = kinds.iter().find(|kind| kind.id == "player").map_or(&[][..], |kind| &kind.clips);
        for (start, name) in quoted_after(&module.source, "player.play(") {
            let has = |clips: &[String]| clips.iter().any(|clip| same_name(clip, name));
            if let Some(other) = kinds.iter().find(|kind| has(&kind.clips)).filter(|_| !has(player)) {
                problems.push(Problem {
                    file: file.clone(),
                    cause: format!("a player has no clip `{name}`: only a {} has", other.id),
                    help: Some("add it to `clips` in [kinds.player], or play one of the player's own".into()),
                    place: Some((Arc::clone(&module.source), start..start + name.len())),
                    is_warning: false,
                });
            }
        }
        for (call, what, names) in &calls {
            for (start, name) in quoted_after(&module.source, call) {
                if !names.iter().any(|known| same_name(known, name)) {
                    problems.push(Problem {
                        file: file.clone(),
                        cause: format!("there is no {what} `{name}`"),
                        help: Some(suggest(name, &names.iter().map(|name| name.as_str()).collect::<Vec<_>>())),
                        place: Some((Arc::clone(&module.source), start..start + name.len())),
                        is_warning: true,
                    });
                }
            }
        }
    }
}

/// Warns of a server script that nothing names or imports.
pub(crate) fn find_idle_scripts(folder: &Folder, library: &Library, problems: &mut Vec<Problem>) {
    let is_script = |path: &String| path.ends_with(".ts") && !path.ends_with(".d.ts") && !path.ends_with(".test.ts");
    for path in folder.all_files().into_iter().filter(|path| is_script(path) && !library.0.contains_key(path)) {
        let bytes = folder.read(&path, MAX_SCRIPT_BYTES as u64 >> 20).unwrap_or_default();
        let uses_holm =
            |line: &str| !line.contains("import type") && line.replace('\'', "\"").contains("from \"holm\"");
        if String::from_utf8_lossy(&bytes).lines().any(uses_holm) {
            let help = "name it as a `script`, or import it from one that is named";
            problems
                .push(Problem { is_warning: true, ..Problem::in_file(&path, "this script never runs", Some(help)) });
        }
    }
}

/// Each whole, quoted first argument of a call that is not in a line comment, with its offset.
fn quoted_after<'a>(source: &'a str, call: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    source.match_indices(call).take(100_000).filter_map(move |(at, _)| {
        let start = at + call.len() + 1;
        let quote = source[start - 1..].chars().next().filter(|letter| "\"'".contains(*letter))?;
        let (name, rest) = source[start..].split_once([quote, '\n'])?;
        let before = source[source.floor_char_boundary(at.saturating_sub(200))..at].rsplit('\n').next()?;
        (rest.starts_with([')', ',']) && !before.contains("//")).then_some((start, name))
    })
}
