//! `translations/LANGUAGE.toml`: each text that players are shown, with what a page in that language shows instead.

use std::collections::{BTreeMap, BTreeSet};

use crate::assets::Assets;
use crate::reader::{Source, Table, Value};
use crate::scene::Url;
use crate::{Folder, Problem};

const MAX_MIB: u64 = 1;
const MAX_LANGUAGES: usize = 200;
/// A page tries every text with a placeholder against each text that it has no exact match for.
const MAX_PATTERNS: usize = 2000;

/// By language, in lower case.
pub(crate) fn read(folder: &Folder, assets: &mut Assets, problems: &mut Vec<Problem>) -> BTreeMap<String, Url> {
    let mut urls = BTreeMap::new();
    // As Notepad saves it.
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
            _ => Source::open(folder, &path, MAX_MIB),
        };
        match source {
            Ok(source) => {
                urls.extend(source.read(|table| (language, assets.serve_json(&read_texts(&table)))));
                problems.extend(source.into_problems());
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

fn read_texts<'a>(table: &Table<'a>) -> BTreeMap<&'a str, &'a str> {
    let texts: BTreeMap<_, _> = table.named().filter_map(|value| Some((value.key, read_text(&value)?))).collect();
    if texts.keys().filter(|key| !placeholders(key).is_empty()).count() > MAX_PATTERNS {
        table.report::<()>("at most 2,000 texts may have placeholders", "remove some");
    }
    texts
}

fn read_text<'a>(value: &Value<'a>) -> Option<&'a str> {
    if value.raw().is_table() {
        value.report("this is not a text", "put the original in quotes, as in \"Hello.\" = \"Hallo.\"");
        return None;
    }
    let (text, known) = (value.text()?, placeholders(value.key));
    if text.trim().is_empty() {
        value.report("this translation is empty", "remove the line to keep the original");
    } else if let Some(name) =
        known.iter().find(|it| text.contains(&format!("{{{it}")) && !placeholders(text).contains(*it))
    {
        value.report(format!("`{{{name}` is not closed"), format!("write `{{{name}}}`"));
    } else if let Some(stray) = placeholders(text).difference(&known).next() {
        value.report(format!("the original has no `{{{stray}}}`"), "leave placeholders' names as they are");
    } else if value.key.contains("}{") || known.iter().any(|name| value.key == format!("{{{name}}}")) {
        value.report("nothing says where this placeholder ends", "put some text beside each placeholder");
    }
    Some(text)
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    let names = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    names.filter(|name| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphabetic())).collect()
}
