//! One TOML file: its text, and where each of its things is in that.
//!
//! A thing is an entry of one of the file's lists of tables, such as a prop. An edit to one parses only that one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use holm_format::{TableDescription, Type};
use serde_json::Value;

use crate::messages::ThingState;
use crate::toml_text::{self, Addition, Form, Layout, Splice, write};
use crate::{Result, Step, json};

/// Makes a thing that is written in braces into a TOML text of its own.
const INLINE_PREFIX: &str = "thing = ";
/// No value is written in more places than this.
const MOST_SPLICES: usize = 10_000;

static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) id: String,
    range: Range<usize>,
}

#[derive(Clone, Debug)]
enum Effect {
    /// It is outside every thing.
    None,
    Within(&'static str, usize),
    Adds(&'static str, usize, Entry),
    Removes(&'static str, usize),
}

/// A splice, with what it does to the things.
#[derive(Clone, Debug)]
pub(crate) struct Change(Splice, Effect);

pub(crate) struct Document {
    pub(crate) text: String,
    /// It is the same only for the same text with the same things.
    pub(crate) version: u64,
    description: &'static TableDescription,
    newline: &'static str,
    lists: BTreeMap<&'static str, Vec<Entry>>,
    /// Each thing that has changed since these were taken, with its list. None stands for the file's other keys.
    pub(crate) touched: Vec<Option<(&'static str, String)>>,
}

impl Document {
    /// The things keep the ids that they had in the `earlier` version, as far as they can be recognised.
    pub(crate) fn new(text: String, description: &'static TableDescription, earlier: Option<&Self>) -> Result<Self> {
        let (root, mut lists) = (toml_text::parse(&text)?, BTreeMap::new());
        let newline = if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" };
        for (list, _) in lists_of(description) {
            let items = toml_text::find(&root, &[Step::Key(list.into())]).and_then(|node| node.get_ref().as_array());
            let tables = items.into_iter().flat_map(|items| items.iter()).filter(|item| item.get_ref().is_table());
            let end_of =
                |item: &toml_text::Node| match (toml_text::form_of(&text, item), toml_text::extent(&text, item).end) {
                    (Form::Inline, end) => end,
                    (_, end) => Layout { text: &text, newline }.line_end(end),
                };
            let ranges: Vec<_> = tables.map(|item| item.span().start..end_of(item)).collect();
            let ids = recognise(&text, &ranges, earlier.map(|it| (&*it.text, &it.lists[list][..])));
            lists.insert(list, ids.into_iter().zip(ranges).map(|(id, range)| Entry { id, range }).collect::<Vec<_>>());
        }
        let mut all: Vec<&Range<usize>> = lists.values().flatten().map(|entry| &entry.range).collect();
        all.sort_unstable_by_key(|range| range.start);
        if let Some([_, inner]) = all.array_windows().find(|[a, b]| a.end > b.start) {
            let line = text[..inner.start].lines().count() + 1;
            return Err(format!("line {line}: this entry stands between two parts of another, so move it below those"));
        }
        drop(root);
        Ok(Self { text, version: next_number(), description, newline, lists, touched: Vec::new() })
    }

    pub(crate) fn things(&self) -> Vec<ThingState> {
        let indices = self.lists.iter().flat_map(|(list, entries)| (0..entries.len()).map(move |index| (*list, index)));
        indices.map(|(list, index)| self.thing(list, index)).collect()
    }

    pub(crate) fn thing(&self, list: &str, index: usize) -> ThingState {
        let (id, value) = (self.lists[list][index].id.clone(), self.get(Some((list, index)), &[]));
        ThingState { id, list: list.into(), value }
    }

    pub(crate) fn list(&self, list: &str) -> &[Entry] {
        self.lists.get(list).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn find(&self, id: &str) -> Option<(&'static str, usize)> {
        self.lists.iter().find_map(|(list, entries)| Some((*list, entries.iter().position(|entry| entry.id == id)?)))
    }

    /// `line` and `column` count from zero, and the column is in bytes.
    pub(crate) fn thing_at(&self, line: usize, column: usize) -> Option<String> {
        let at = self.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
        Some(self.lists.values().flatten().find(|entry| entry.range.contains(&at))?.id.clone())
    }

    /// Returns a value of a thing, or of the file's other keys. It is null if it is not there.
    pub(crate) fn get(&self, thing: Option<(&str, usize)>, path: &[Step]) -> Value {
        let (text, start, _) = self.window(thing);
        let Ok(root) = toml_text::parse(&text) else { return Value::Null };
        let description = thing.and_then(|(list, _)| lists_of(self.description).find(|it| it.0 == list)).map(|it| it.1);
        let is_wanted = |key: &str| thing.is_some() || !self.lists.contains_key(key);
        let table = toml_text::find(&root, &start).and_then(|node| node.get_ref().as_table());
        let whole =
            table.map_or(Value::Null, |it| json::of_table(it, description.unwrap_or(self.description), is_wanted));
        let step_into = |value: &'_ Value, step: &Step| match step {
            Step::Key(key) => value[key].clone(),
            Step::Index(index) => value[index].clone(),
        };
        path.iter().fold(whole, |value, step| step_into(&value, step))
    }

    pub(crate) fn source(&self, list: &str, index: usize) -> String {
        self.text[self.lists[list][index].range.clone()].to_owned()
    }

    /// This and the two below return the changes that undo them, in the order in which those must be made.
    pub(crate) fn set(
        &mut self,
        thing: Option<(&'static str, usize)>,
        path: &[Step],
        value: &Value,
    ) -> Result<Vec<Change>> {
        let names_a_list =
            |step: &Step| matches!(step, Step::Key(key) if self.lists.keys().any(|it| holm_format::is_key(key, it)));
        if path.first().is_none_or(|first| thing.is_none() && names_a_list(first)) {
            return Err("Things are added, changed and removed one by one.".into());
        }
        let (mut text, start, shift) = self.window(thing);
        let (path, mut splices) = ([&start, path].concat(), Vec::new());
        while let Some((splice, is_last)) =
            toml_text::next_splice(Layout { text: &text, newline: self.newline }, &path, value)?
        {
            splice.apply(&mut text);
            splices.push(splice);
            if is_last || splices.len() == MOST_SPLICES {
                break;
            }
        }
        toml_text::parse(&text).map_err(|cause| format!("That would leave the file unreadable ({cause})."))?;
        let effect = thing.map_or(Effect::None, |(list, index)| Effect::Within(list, index));
        let place = |at: usize| at.wrapping_add_signed(shift);
        let change = |Splice { at, text }| Change(Splice { at: place(at.start)..place(at.end), text }, effect.clone());
        Ok(self.apply(splices.into_iter().map(change).collect()))
    }

    /// Adds a thing at the end of its list. Its old `source` is used if that fits the way in which the list is written.
    pub(crate) fn add(&mut self, list: &str, id: &str, value: &Value, source: Option<&str>) -> Result<Vec<Change>> {
        let (&list, entries) =
            self.lists.get_key_value(list).ok_or_else(|| format!("This file has no `{list:.40}`."))?;
        if !value.is_object() || self.find(id).is_some() {
            return Err("That thing is there already.".into());
        }
        let layout = Layout { text: &self.text, newline: self.newline };
        let old_if = |opening: char| source.filter(|it| it.starts_with(opening)).map(str::to_owned);
        let inline = || old_if('{').unwrap_or_else(|| write::value(value));
        let section =
            |name: &str| old_if('[').unwrap_or_else(|| toml_text::section(layout, "[[", &[Some(name)], value));
        let (splice, range): Addition = match entries.last().map(|entry| &entry.range) {
            Some(last) if self.text[last.clone()].starts_with('{') => layout.add_item(last, &inline()),
            Some(last) => layout.add_section(Some(last.end), &section(&self.first_key(last))),
            None => match toml_text::find(&toml_text::parse(&self.text)?, &[Step::Key(list.into())]) {
                Some(node) if node.get_ref().as_array().is_some_and(|it| it.is_empty()) => {
                    layout.add_first_item(&node.span(), &inline())
                }
                Some(_) => return Err(format!("`{list}` is not a list of tables in this file.")),
                None => layout.add_section(None, &section(list)),
            },
        };
        let effect = Effect::Adds(list, entries.len(), Entry { id: id.into(), range });
        Ok(self.apply(vec![Change(splice, effect)]))
    }

    pub(crate) fn remove(&mut self, list: &'static str, index: usize) -> Vec<Change> {
        let (layout, range) = (Layout { text: &self.text, newline: self.newline }, &self.lists[list][index].range);
        let splice = if self.text[range.clone()].starts_with('{') {
            layout.cut_item(range)
        } else {
            layout.cut_lines(range, true)
        };
        self.apply(vec![Change(splice, Effect::Removes(list, index))])
    }

    pub(crate) fn apply(&mut self, changes: Vec<Change>) -> Vec<Change> {
        let mut undoing: Vec<Change> = changes.into_iter().map(|change| self.apply_one(change)).collect();
        undoing.reverse();
        self.version = next_number();
        undoing
    }

    fn apply_one(&mut self, Change(splice, effect): Change) -> Change {
        let (undoing, growth) = (splice.apply(&mut self.text), splice.text.len() as isize - splice.at.len() as isize);
        let mut own = match effect {
            Effect::Within(list, index) | Effect::Removes(list, index) => Some(self.entries(list).remove(index)),
            Effect::None | Effect::Adds(..) => None,
        };
        for Entry { range, .. } in self.lists.values_mut().flatten().filter(|entry| entry.range.start >= splice.at.end)
        {
            *range = range.start.wrapping_add_signed(growth)..range.end.wrapping_add_signed(growth);
        }
        let (opposite, touched) = match (effect, own.take()) {
            (Effect::Within(list, index), Some(mut entry)) => {
                entry.range.end = entry.range.end.wrapping_add_signed(growth);
                (Effect::Within(list, index), Some((list, self.entries(list).insert_mut(index, entry).id.clone())))
            }
            (Effect::Removes(list, index), Some(entry)) => {
                (Effect::Adds(list, index, entry.clone()), Some((list, entry.id)))
            }
            (Effect::Adds(list, index, entry), _) => {
                (Effect::Removes(list, index), Some((list, self.entries(list).insert_mut(index, entry).id.clone())))
            }
            _ => (Effect::None, None),
        };
        self.touched.push(touched);
        Change(undoing, opposite)
    }

    fn entries(&mut self, list: &'static str) -> &mut Vec<Entry> {
        self.lists.entry(list).or_default()
    }

    /// Returns a TOML text that holds a thing alone, the path to the thing in that, and how far its places are from the file's.
    fn window(&self, thing: Option<(&str, usize)>) -> (String, Vec<Step>, isize) {
        let Some(range) = thing.map(|(list, index)| &self.lists[list][index].range) else {
            return (self.text.clone(), Vec::new(), 0);
        };
        let (text, start) = (&self.text[range.clone()], range.start as isize);
        if text.starts_with('{') {
            (format!("{INLINE_PREFIX}{text}"), vec![Step::Key("thing".into())], start - INLINE_PREFIX.len() as isize)
        } else {
            (text.into(), vec![Step::Key(self.first_key(range)), Step::Index(0)], start)
        }
    }

    /// The name of a section's list, as its header spells it.
    fn first_key(&self, section: &Range<usize>) -> String {
        let header = self.text[section.clone()].split(']').next().unwrap_or_default();
        header.trim_matches(['[', ' ', '\t', '"', '\'']).into()
    }
}

fn next_number() -> u64 {
    NEXT_NUMBER.fetch_add(1, Relaxed)
}

fn lists_of(file: &'static TableDescription) -> impl Iterator<Item = (&'static str, &'static TableDescription)> {
    file.all_keys().into_iter().filter_map(|key| match &key.value_type {
        Type::List { of, .. } if let Type::Table { table } = **of => Some((key.name, table)),
        _ => None,
    })
}

/// An entry whose text is unchanged keeps its id. Any other takes that of the one that followed the same neighbour, if it is free.
fn recognise(text: &str, ranges: &[Range<usize>], earlier: Option<(&str, &[Entry])>) -> Vec<String> {
    let (old_text, old) = earlier.unwrap_or_default();
    let mut by_text: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, entry) in old.iter().enumerate() {
        by_text.entry(&old_text[entry.range.clone()]).or_default().push_back(index);
    }
    let same: Vec<Option<usize>> =
        ranges.iter().map(|range| by_text.get_mut(&text[range.clone()])?.pop_front()).collect();
    let (mut is_free, mut next) = (vec![true; old.len()], 0);
    for index in same.iter().flatten() {
        is_free[*index] = false;
    }
    let id_of = |same: Option<usize>| {
        let Some(index) = same.or(Some(next).filter(|next| is_free.get(*next) == Some(&true))) else {
            return next_number().to_string();
        };
        (is_free[index], next) = (false, index + 1);
        old[index].id.clone()
    };
    same.into_iter().map(id_of).collect()
}
