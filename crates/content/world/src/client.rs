//! The `[client]` of `world.toml`: the author's own code and style for the page.

use holm_format as format;

use crate::assets::{Assets, hash};
use crate::scripts::{Scripts, Side};
use crate::{Folder, Problem, scene};

/// Returns the paths of the scripts that browsers get too.
pub(crate) fn build(
    client: &format::Client,
    folder: &Folder,
    assets: &mut Assets,
    problems: &mut Vec<Problem>,
) -> (scene::Client, Vec<String>) {
    let mut scripts = Scripts::new(folder, Side::Client);
    let entry = client.script.as_ref().and_then(|file| scripts.add_named(file));
    let codes: Vec<&str> =
        scripts.paths.iter().filter_map(|path| Some(&*scripts.library.0.get(path)?.compiled.code)).collect();
    // The modules import each other by number, perhaps in a cycle, so one hash of them all names their folder.
    let base = format!("world/{}", hash(codes.join("\0").as_bytes()));
    for (index, code) in codes.iter().enumerate() {
        assets.serve_at(format!("{base}/{index}.js"), "text/javascript", code.as_bytes().to_vec());
    }
    let style = client.style.as_ref().and_then(|file| assets.style(file));
    let pictures =
        client.pictures.iter().filter_map(|it| Some((it.name.clone(), assets.texture(it.value.as_ref()?)?.url)));
    let pictures = pictures.collect();
    let models =
        client.models.iter().filter_map(|it| Some((it.name.clone(), assets.model(it.value.as_ref()?)?.url.clone())));
    let models = models.collect();
    let files =
        client.files.iter().filter_map(|it| Some((it.name.clone(), assets.any_file(it.value.as_ref()?)?))).collect();
    let client = scene::Client { script: entry.map(|_| format!("{base}/0.js")), style, pictures, models, files };
    problems.append(&mut scripts.problems);
    (client, scripts.paths)
}
