//! `translations/LANGUAGE.toml`: each text that players are shown, with what a page in that language shows instead.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::Source;
use crate::node::Node;
use crate::values::{ValueType, text};

/// A page tries every text with a placeholder against each text that it has no exact match for.
const MAX_PATTERNS: usize = 2000;

/// Returns the translations by their originals, or `None` if the file is not TOML.
pub fn read_translation(source: &Arc<Source>) -> Option<BTreeMap<String, String>> {
    source.parse(|entries| {
        let texts: BTreeMap<_, _> = entries
            .iter()
            .filter_map(|(original, node)| Some((original.to_owned(), read_text(original, &node)?)))
            .collect();
        if texts.keys().filter(|original| !placeholders(original).is_empty()).count() > MAX_PATTERNS {
            entries.span.report("at most 2,000 texts may have placeholders", "remove some");
        }
        texts
    })
}

fn read_text(original: &str, node: &Node) -> Option<String> {
    let span = &node.span;
    if node.raw.is_table() {
        span.report("this is not a text", "put the original in quotes, as in \"Hello.\" = \"Hallo.\"");
        return None;
    }
    let text = text().read(node)?;
    let (known, used) = (placeholders(original), placeholders(&text));
    if text.trim().is_empty() {
        span.report("this translation is empty", "remove the line to keep the original");
    } else if let Some(name) = known.difference(&used).find(|name| text.contains(&format!("{{{name}"))) {
        span.report(format!("`{{{name}` is not closed"), format!("write `{{{name}}}`"));
    } else if let Some(stray) = used.difference(&known).next() {
        span.report(format!("the original has no `{{{stray}}}`"), "leave placeholders' names as they are");
    } else if original.contains("}{") || known.iter().any(|name| original == format!("{{{name}}}")) {
        span.report("nothing says where this placeholder ends", "put some text beside each placeholder");
    }
    Some(text)
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    let names = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    names.filter(|name| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphabetic())).collect()
}
