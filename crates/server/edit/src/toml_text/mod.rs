//! Changes one value of a TOML text by a splice, so that every other byte stays as it was.

mod layout;
pub(crate) mod write;

use std::ops::Range;

use holm_format::is_key;
use serde_json::{Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) use self::layout::{Addition, Layout, Splice};
use crate::{Result, Step};

pub(crate) type Node<'a> = Spanned<DeValue<'a>>;

/// How a value is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// All of it is after one `=`, or within something that is.
    Inline,
    /// A table under a `[header]`, or the top of the file.
    Section,
    /// A list of tables under `[[headers]]`.
    Sections,
    /// A table that is named only in dotted keys or in longer headers.
    Implied,
}

pub(crate) fn parse(text: &str) -> Result<Node<'_>> {
    let refuse = |error: toml::de::Error| {
        let line = text.bytes().take(error.span().unwrap_or_default().start).filter(|it| *it == b'\n').count() + 1;
        format!("line {line}: {}", error.message())
    };
    Ok(Spanned::new(0..0, DeValue::Table(DeTable::parse(text).map_err(refuse)?.into_inner())))
}

pub(crate) fn form_of(text: &str, node: &Node) -> Form {
    match (node.get_ref(), text.as_bytes().get(node.span().start)) {
        (DeValue::Table(_), _) if node.span().is_empty() => Form::Section,
        (DeValue::Table(_), Some(b'[')) => Form::Section,
        (DeValue::Table(_), Some(b'{')) => Form::Inline,
        (DeValue::Table(_), _) => Form::Implied,
        (DeValue::Array(items), _) if items.first().is_some_and(|it| form_of(text, it) == Form::Section) => {
            Form::Sections
        }
        _ => Form::Inline,
    }
}

/// From the start of a value or its header to the end of all that it holds.
pub(crate) fn extent(text: &str, node: &Node) -> Range<usize> {
    let inner = children(node).filter(|_| form_of(text, node) != Form::Inline).map(|child| extent(text, child).end);
    node.span().start..inner.fold(node.span().end, usize::max)
}

pub(crate) fn find<'a, 'b>(root: &'a Node<'b>, path: &[Step]) -> Option<&'a Node<'b>> {
    path.iter().try_fold(root, |node, step| Some(child(node, step)?.1))
}

/// Returns the next splice towards giving `path` this value, and whether it is the last. With none, there is nothing to do.
pub(crate) fn next_splice(layout: Layout, path: &[Step], value: &Value) -> Result<Option<(Splice, bool)>> {
    let (root, text) = (parse(layout.text)?, layout.text);
    let (mut nodes, mut names) = (vec![&root], Vec::new());
    for step in path {
        let Some((name, node)) = child(nodes[nodes.len() - 1], step) else { break };
        nodes.push(node);
        names.push(name);
    }
    let (node, missing) = (nodes[nodes.len() - 1], &path[names.len()..]);
    let whole = nested(missing.get(1..).unwrap_or_default(), value);
    Ok(match (missing.first(), node.get_ref(), form_of(text, node)) {
        (Some(_), ..) if value.is_null() => None,
        (None, ..) if names.is_empty() => return Err("An edit must name a key.".into()),
        (None, _, Form::Inline) if !value.is_null() => next_change(layout, node, value).map(|splice| (splice, false)),
        (None, _, form) => {
            // The next item of a list would take its place, and be removed too.
            let is_last =
                form == Form::Inline || (form == Form::Section && children(node).all(|it| !has_sections(text, it)));
            if !value.is_null() && matches!(path.last(), Some(Step::Index(_))) {
                return Err("Change this entry key by key.".into());
            }
            Some((cut_something(layout, &nodes), is_last && value.is_null()))
        }
        (Some(Step::Key(key)), DeValue::Table(_), _) => Some((add_key(layout, &nodes, &names, key, &whole), true)),
        (Some(Step::Index(index)), DeValue::Array(items), form) if *index == items.len() => {
            let last = items.last().map(|it| extent(text, it));
            let (splice, _) = match last {
                Some(last) if form == Form::Sections => {
                    layout.add_section(Some(last.end), &section(layout, "[[", &names, &whole))
                }
                Some(last) => layout.add_item(&last, &write::value(&whole)),
                None => layout.add_first_item(&node.span(), &write::value(&whole)),
            };
            Some((splice, true))
        }
        _ => return Err("What it would change is no longer there.".into()),
    })
}

/// A list is changed item by item, so that its comments and its spacing stay. Returns none once it has this value.
fn next_change(layout: Layout, node: &Node, value: &Value) -> Option<Splice> {
    let whole = || Splice { at: node.span(), text: write::value(value) };
    let (Some(items), Some(wanted)) = (node.get_ref().as_array(), value.as_array()) else {
        let (written, new) = (&layout.text[node.span()], whole());
        let is_same_number = value.is_number() && written.parse::<f64>().ok() == value.as_f64();
        let is_same_text = value.is_string() && node.get_ref().as_str() == value.as_str();
        return Some(new).filter(|new| !is_same_number && !is_same_text && new.text != written);
    };
    let is_plain = !layout.text[node.span()].contains(['#', '\n']);
    if items.len() != wanted.len() && (is_plain || items.is_empty()) {
        return Some(whole());
    }
    items.iter().zip(wanted).find_map(|(item, value)| next_change(layout, item, value)).or_else(|| {
        let last = items.last()?.span();
        match wanted.get(items.len()) {
            Some(next) => Some(layout.add_item(&last, &write::value(next)).0),
            None => (items.len() > wanted.len()).then(|| layout.cut_item(&last)),
        }
    })
}

/// `opening` is `[` or `[[`. A name is none for a step into a list.
pub(crate) fn section(layout: Layout, opening: &str, names: &[Option<&str>], table: &Value) -> String {
    let names: Vec<&str> = names.iter().copied().flatten().collect();
    let header = format!("{opening}{}{}", write::dotted(&names), "]".repeat(opening.len()));
    [vec![header], write::pairs(table)].concat().join(layout.newline)
}

fn child<'a, 'b>(node: &'a Node<'b>, step: &Step) -> Option<(Option<&'a str>, &'a Node<'b>)> {
    match (node.get_ref(), step) {
        (DeValue::Array(items), Step::Index(index)) => Some((None, items.get(*index)?)),
        (DeValue::Table(table), Step::Key(key)) => {
            let exact = table.iter().find(|(written, _)| written.get_ref() == key);
            let (written, node) = exact.or_else(|| table.iter().find(|(written, _)| is_key(written.get_ref(), key)))?;
            Some((Some(written.get_ref()), node))
        }
        _ => None,
    }
}

fn children<'a, 'b>(node: &'a Node<'b>) -> impl Iterator<Item = &'a Node<'b>> {
    let of_table = node.get_ref().as_table().into_iter().flat_map(|table| table.values());
    of_table.chain(node.get_ref().as_array().into_iter().flat_map(|items| items.iter()))
}

fn has_sections(text: &str, node: &Node) -> bool {
    match form_of(text, node) {
        Form::Inline => false,
        Form::Section | Form::Sections => true,
        Form::Implied => children(node).any(|child| has_sections(text, child)),
    }
}

/// Lists the values that follow an `=` of a table's own, in the order of the text.
fn own_values(text: &str, table: &Node) -> Vec<Range<usize>> {
    let of_child = |child: &Node| match form_of(text, child) {
        Form::Inline => vec![child.span()],
        Form::Implied => own_values(text, child),
        Form::Section | Form::Sections => Vec::new(),
    };
    let mut values: Vec<_> = children(table).flat_map(of_child).collect();
    values.sort_by_key(|range| range.start);
    values
}

/// Returns the range of the `key = value` in an inline table that ends with this value.
fn inline_pair(layout: Layout, table: &Node, value: &Range<usize>) -> Range<usize> {
    let before = own_values(layout.text, table).into_iter().rfind(|other| other.start < value.start);
    let opening = before.and_then(|before| layout.comma_after(before.end)).unwrap_or(table.span().start);
    layout.skip_space(opening + 1)..value.end
}

/// The last of `nodes` that has braces, brackets or a header of its own.
fn holder_of(text: &str, nodes: &[&Node]) -> usize {
    nodes.iter().rposition(|node| form_of(text, node) != Form::Implied).unwrap_or_default()
}

fn nested(path: &[Step], value: &Value) -> Value {
    path.iter().rev().fold(value.clone(), |inner, step| match step {
        Step::Key(key) => json!({ key: inner }),
        Step::Index(_) => json!([inner]),
    })
}

fn add_key(layout: Layout, nodes: &[&Node], names: &[Option<&str>], key: &str, value: &Value) -> Splice {
    let (text, table, at) = (layout.text, nodes[nodes.len() - 1], holder_of(layout.text, nodes));
    let (holder, last) = (nodes[at], own_values(text, table).pop());
    let prefix: Vec<&str> = names[at..].iter().copied().flatten().chain([key]).collect();
    let pair = format!("{} = {}", write::dotted(&prefix), write::value(value));
    let add_section = |more: &[Option<&str>], table: &Value| {
        let after = Some(extent(text, nodes[nodes.len() - 1]).end).filter(|_| !names.is_empty());
        layout.add_section(after, &section(layout, "[", &[names, more].concat(), table)).0
    };
    // Such as the first of a world's `kinds`.
    let sole_table =
        value.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next()).filter(|it| it.1.is_object());
    match (form_of(text, holder), last) {
        (Form::Inline, Some(last)) => layout.add_item(&inline_pair(layout, holder, &last), &pair).0,
        (Form::Inline, None) => Splice { at: holder.span(), text: format!("{{ {pair} }}") },
        _ if let Some((name, inner)) = sole_table.filter(|_| names.is_empty()) => {
            add_section(&[Some(key), Some(name)], inner)
        }
        (_, Some(last)) => layout.add_line(last.end, &(layout.indent_at(last.start) + &pair)),
        _ if form_of(text, table) == Form::Implied && value.is_object() => add_section(&[Some(key)], value),
        _ if form_of(text, table) == Form::Implied => add_section(&[], &json!({ key: value })),
        _ if !names.is_empty() => layout.add_line(table.span().end, &pair),
        _ => {
            // The comments at the top stay there, since they may name the file's schema.
            let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#') && line.ends_with('\n'));
            let start = comments.map(str::len).sum();
            Splice { at: start..start, text: pair + layout.newline }
        }
    }
}

/// Removes the last of `nodes`, or a part of it if it is written in several places.
fn cut_something(layout: Layout, nodes: &[&Node]) -> Splice {
    let (text, (node, above)) = (layout.text, nodes.split_last().expect("a path starts at the top of the file"));
    let (form, holder) = (form_of(text, node), above[holder_of(text, above)]);
    let part =
        children(node).find(|child| form != Form::Inline && (form != Form::Section || has_sections(text, child)));
    match (part, form, holder.get_ref()) {
        (Some(part), ..) => cut_something(layout, &[nodes, &[part]].concat()),
        (None, Form::Section, _) => layout.cut_lines(&extent(text, node), true),
        (None, _, DeValue::Array(_)) => layout.cut_item(&node.span()),
        _ if form_of(text, holder) != Form::Inline => layout.cut_lines(&node.span(), false),
        _ if own_values(text, holder).len() == 1 => Splice { at: holder.span(), text: "{}".into() },
        _ => layout.cut_item(&inline_pair(layout, holder, &node.span())),
    }
}
