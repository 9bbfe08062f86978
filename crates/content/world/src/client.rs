//! The `[client]` of `world.toml`: the author's own code and style for the page.

use crate::assets::{Assets, hash};
use crate::reader::Table;
use crate::scripts::{Scripts, Side};
use crate::{Folder, Problem, scene};

/// Returns the paths of the scripts that browsers get too.
pub(crate) fn read(
    table: &Table,
    folder: &Folder,
    assets: &mut Assets,
    problems: &mut Vec<Problem>,
) -> (scene::Client, Vec<String>) {
    let mut scripts = Scripts::new(folder, Side::Client);
    let entry = table.get("script").and_then(|value| scripts.add_named(&value));
    let codes: Vec<&str> =
        scripts.paths.iter().filter_map(|path| Some(&*scripts.library.0.get(path)?.compiled.code)).collect();
    // They import each other by number, perhaps in a circle, so one hash names them all.
    let base = format!("world/{}", hash(codes.join("\0").as_bytes()));
    for (index, code) in codes.iter().enumerate() {
        assets.serve_at(format!("{base}/{index}.js"), "text/javascript", code.as_bytes().to_vec());
    }
    let pictures = table.named_in("pictures", 1024);
    let client = scene::Client {
        script: entry.map(|_| format!("{base}/0.js")),
        style: table.get("style").and_then(|value| assets.style(&value)),
        pictures: pictures.iter().filter_map(|value| Some((value.key.into(), assets.texture(value)?.url))).collect(),
    };
    problems.append(&mut scripts.problems);
    (client, scripts.paths)
}
