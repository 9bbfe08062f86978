//! Finds the `translations/LANGUAGE.toml` of a world, and serves each to the pages in its language.

use std::collections::BTreeMap;

use holm_format::read_translation;

use crate::assets::Assets;
use crate::scene::Url;
use crate::{Folder, Problem};

const MAX_MIB: u64 = 1;
const MAX_LANGUAGES: usize = 200;

/// Returns the URL of each translation, by its language in lower case.
pub(crate) fn read(folder: &Folder, assets: &mut Assets, problems: &mut Vec<Problem>) -> BTreeMap<String, Url> {
    let mut urls = BTreeMap::new();
    // Notepad adds `.txt` to a file's name when it saves.
    for (_, path) in folder.files_in("translations", "txt").iter().filter(|(name, _)| name.ends_with(".toml")) {
        let problem = Problem::in_file(path, "this is not read, since its name ends in `.txt`", Some("take that off"));
        problems.push(Problem { is_warning: true, ..problem });
    }
    for (index, (name, path)) in folder.files_in("translations", "toml").into_iter().enumerate() {
        let language = name.to_lowercase().replace('_', "-");
        let refusal = |cause: &str, help| Problem::in_file(&path, cause, Some(help));
        let source = match () {
            _ if index >= MAX_LANGUAGES => Err(refusal("a world has at most 200 languages", "remove some")),
            _ if !is_language(&language) => {
                Err(refusal("this is not named after a language", "use a tag such as `de` or `pt-BR`"))
            }
            _ if urls.contains_key(&language) => {
                Err(refusal(&format!("another file is also for `{language}`"), "join the two"))
            }
            _ => folder.open(&path, MAX_MIB),
        };
        match source {
            Ok(source) => {
                urls.extend(read_translation(&source).map(|texts| (language, assets.serve_json(&texts))));
                problems.extend(source.take_problems());
            }
            Err(problem) => problems.push(problem),
        }
    }
    urls
}

fn is_language(tag: &str) -> bool {
    tag.split('-').enumerate().all(|(index, part)| {
        (2..=if index == 0 { 3 } else { 8 }).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric())
    })
}
