//! Reads TOML while collecting problems. A bad value is reported and reads as absent; a key that nobody asked for is
//! reported when its table is dropped.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::folder::{Fault, same_name};
use crate::problem::suggest;
use crate::{Folder, Problem};

const MAX_TEXT_CHARS: usize = 1000;
const MOST_PROBLEMS_IN_A_FILE: usize = 200;

pub(crate) struct Source {
    path: String,
    text: Arc<str>,
    problems: RefCell<Vec<Problem>>,
}

impl Source {
    pub(crate) fn open(folder: &Folder, path: &str, most_mib: u64) -> Result<Self, Problem> {
        let whole_file = |Fault { cause, help }| Problem::in_file(path, cause, help.as_deref());
        let path = folder.find("", path).map_err(whole_file)?;
        let bytes = folder.read(&path, most_mib).map_err(whole_file)?;
        // This follows a byte order mark, if there is one.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let source = Self { path, text: text.into(), problems: RefCell::default() };
        if let Some(start) =
            source.text.find(|letter| letter == '\0' || (is_garbled && letter == char::REPLACEMENT_CHARACTER))
        {
            source
                .report(start..start, Fault::new("this is not UTF-8 text", "save the file with UTF-8 as its encoding"));
        }
        Ok(source)
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// None if it is not text.
    pub(crate) fn text(&self) -> Option<&Arc<str>> {
        Some(&self.text).filter(|_| self.problems.borrow().is_empty())
    }

    /// Returns `None` if the text is not TOML.
    pub(crate) fn read<T>(&self, read: impl FnOnce(Table) -> T) -> Option<T> {
        match DeTable::parse(&self.text) {
            _ if !self.problems.borrow().is_empty() => None,
            Ok(root) => Some(read(Table::new(self, root.get_ref(), 0..0))),
            Err(error) => {
                let span = error.span().unwrap_or_default();
                let line =
                    self.text[self.text.get(..span.start)?.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
                self.report(span, Fault::new(error.message(), syntax_help(error.message(), line.unwrap_or_default())));
                None
            }
        }
    }

    pub(crate) fn into_problems(self) -> Vec<Problem> {
        let mut problems = self.problems.into_inner();
        problems.sort_by_key(|problem| problem.place.as_ref().map(|(_, span)| span.start));
        problems
    }

    pub(crate) fn report(&self, span: Range<usize>, Fault { cause, help }: Fault) {
        self.add(Problem { help, ..self.pin(span).problem(cause, "") });
    }

    fn add(&self, problem: Problem) {
        if !self.is_hopeless() {
            self.problems.borrow_mut().push(problem);
        }
    }

    fn pin(&self, span: Range<usize>) -> Pin {
        Pin { file: self.path.clone(), place: (Arc::clone(&self.text), span), subject: None }
    }

    fn is_hopeless(&self) -> bool {
        self.problems.borrow().iter().filter(|problem| !problem.is_warning).count() >= MOST_PROBLEMS_IN_A_FILE
    }
}

/// A place in a file, for a problem that may come to light after the file has been read.
#[derive(Clone)]
pub(crate) struct Pin {
    file: String,
    place: (Arc<str>, Range<usize>),
    subject: Option<String>,
}

impl Pin {
    /// For something inside the file that is named at this place.
    pub(crate) fn about(&self, subject: String) -> Self {
        Self { subject: Some(subject), ..self.clone() }
    }

    pub(crate) fn problem(&self, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        let subject = self.subject.as_ref().map(|subject| format!("{subject}: ")).unwrap_or_default();
        let cause = subject + &cause.into();
        Problem { place: Some(self.place.clone()), ..Problem::in_file(&self.file, cause, Some(&help.into())) }
    }
}

fn syntax_help(message: &str, line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’', '＝', '，', '\u{a0}', '\u{3000}', '−']) {
        "this line has typographic quotes, spaces or signs: type plain ones, such as \" and ="
    } else if line.starts_with("```") {
        "remove this line: it belongs to the page that the text was copied from"
    } else if line.contains('\\') {
        "write paths with forward slashes, or put them in 'single quotes'"
    } else if message.contains("duplicate") {
        "give each key once; a list of tables is written with double brackets, as in [[spawn]]"
    } else {
        "write `key = value`, with text in \"quotes\" and numbers like 1.5"
    }
}

pub(crate) struct Table<'a> {
    source: &'a Source,
    entries: &'a DeTable<'a>,
    span: Range<usize>,
    asked: RefCell<Vec<&'static str>>,
    allows_any_key: Cell<bool>,
}

impl<'a> Table<'a> {
    fn new(source: &'a Source, entries: &'a DeTable<'a>, span: Range<usize>) -> Self {
        Self { source, entries, span, asked: RefCell::default(), allows_any_key: Cell::new(false) }
    }

    pub(crate) fn get(&self, key: &'static str) -> Option<Value<'a>> {
        self.asked.borrow_mut().push(key);
        let mut matches = self.values().filter(|value| is_key(value.key, key));
        let first = matches.next()?;
        if let Some(second) = matches.next() {
            second.report(format!("`{}` and `{}` are the same key", first.key, second.key), "remove one of them");
        }
        Some(first)
    }

    pub(crate) fn require(&self, key: &'static str, example: &str) -> Option<Value<'a>> {
        self.get(key).or_else(|| self.report(format!("`{key}` is missing"), format!("add `{key} = {example}`")))
    }

    /// For a table whose keys are the author's own names.
    pub(crate) fn named(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.ignore_rest();
        self.values()
    }

    /// The entries of such a table, if there is one. No two have the same name.
    pub(crate) fn named_in(&self, key: &'static str, most: usize) -> Vec<Value<'a>> {
        let mut values: Vec<Value> = self.table(key).map(|table| table.named().collect()).unwrap_or_default();
        if let Some(extra) = values.get(most) {
            extra.report(format!("there can be at most {most} {key}"), "remove some");
            values.truncate(most);
        }
        let mut names = HashSet::new();
        for value in values.iter().filter(|value| !names.insert(value.key.to_lowercase())) {
            value.report(format!("`{}` is there twice, in different letter case", value.key), "rename one");
        }
        values
    }

    /// Stands in for a table that is left out, so that its defaults are read.
    pub(crate) fn empty(&self) -> Self {
        static NOTHING: LazyLock<DeTable> = LazyLock::new(DeTable::new);
        Self::new(self.source, &NOTHING, self.span.clone())
    }

    pub(crate) fn pin(&self) -> Pin {
        self.source.pin(self.span.clone())
    }

    pub(crate) fn add(&self, problem: Problem) {
        self.source.add(problem);
    }

    pub(crate) fn warn(&self, cause: String, help: String) {
        self.add(Problem { is_warning: true, ..Problem::in_file(&self.source.path, cause, Some(&help)) });
    }

    pub(crate) fn text(&self, key: &'static str) -> Option<&'a str> {
        self.get(key)?.text()
    }

    /// `pitch`, `yaw` and `roll`: about X, Y and Z, in radians.
    pub(crate) fn rotation(&self) -> Vec3 {
        Vec3::from(["pitch", "yaw", "roll"].map(|key| self.number(key, -360.0..=360.0).unwrap_or(0.0).to_radians()))
    }

    /// Whether no error has been found in the file so far.
    pub(crate) fn is_sound(&self) -> bool {
        self.source.problems.borrow().iter().all(|problem| problem.is_warning)
    }

    pub(crate) fn ignore_rest(&self) {
        self.allows_any_key.set(true);
    }

    pub(crate) fn number(&self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        self.get(key)?.number(range)
    }

    pub(crate) fn whole(&self, key: &'static str, range: RangeInclusive<u32>) -> Option<u32> {
        self.get(key)?.whole(range)
    }

    pub(crate) fn flag(&self, key: &'static str) -> Option<bool> {
        self.get(key)?.flag()
    }

    pub(crate) fn table(&self, key: &'static str) -> Option<Table<'a>> {
        self.get(key)?.table()
    }

    /// `[[key]]` tables. A single `[key]` is taken as a list of one.
    pub(crate) fn tables(&self, key: &'static str) -> Vec<Table<'a>> {
        let Some(value) = self.get(key) else { return Vec::new() };
        value.items().unwrap_or_else(|| vec![value]).iter().filter_map(Value::table).collect()
    }

    /// As `#rrggbb`.
    pub(crate) fn colour(&self, key: &'static str) -> Option<String> {
        let value = self.get(key)?;
        let digits = value.raw().as_str().map(|text| text.trim().trim_start_matches('#'));
        match digits.filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            Some(digits) if digits.len() == 6 => Some(format!("#{digits}")),
            Some(digits) if digits.len() == 3 => {
                Some(digits.chars().fold("#".into(), |text, digit| format!("{text}{digit}{digit}")))
            }
            _ => value.expected("a colour such as \"#86b04c\""),
        }
    }

    pub(crate) fn report<T>(&self, cause: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.source.report(self.span.clone(), Fault::new(cause, help));
        None
    }

    fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let source = self.source;
        self.entries.iter().map(move |(key, value)| Value { source, key: key.get_ref(), value })
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let known = self.asked.borrow();
        for key in self.entries.keys().filter(|_| !self.allows_any_key.get() && !self.source.is_hopeless()) {
            if !known.iter().any(|known| is_key(key.get_ref(), known)) {
                self.source.report(
                    key.span(),
                    Fault::new(format!("unknown key `{}`", key.get_ref()), unknown_key_help(key.get_ref(), &known)),
                );
            }
        }
    }
}

fn unknown_key_help(key: &str, known: &[&str]) -> String {
    let is_among = |keys: &str| keys.split(' ').any(|other| is_key(key, other));
    if is_among(
        "terrain side start open view_distance bandwidth max_players format tick_rate snapshot_rate script camera instances players_collide party_size",
    ) && !known.contains(&"start")
    {
        "move this line to the top of the file: below a [header], it belongs to that header".into()
    } else if is_among("fog sun_colour sun_yaw sun_elevation horizon_colour") {
        format!("it belongs in a map's sky, as in `sky = {{ {key} = … }}`")
    } else {
        suggest(key, known)
    }
}

/// `viewDistance`, `view-distance` and `VIEW_DISTANCE` are all `view_distance`, and `color` is `colour`.
fn is_key(written: &str, key: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(written).eq(letters(key))
        || (key.ends_with("colour") && letters(written).eq(letters(&key.replace("our", "or"))))
}

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    source: &'a Source,
    pub(crate) key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn raw(&self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// The file that it is in.
    pub(crate) fn file(&self) -> &'a str {
        &self.source.path
    }

    pub(crate) fn text(&self) -> Option<&'a str> {
        let text = self.raw().as_str().or_else(|| self.expected("text in quotes"))?;
        if text.chars().count() <= MAX_TEXT_CHARS { Some(text) } else { self.expected("at most 1,000 characters") }
    }

    pub(crate) fn flag(&self) -> Option<bool> {
        self.raw().as_bool().or_else(|| self.expected("true or false, without quotes"))
    }

    /// In "double quotes", the \t of "models\tree.glb" is a tab. This gives what was meant.
    pub(crate) fn path(&self) -> Option<String> {
        let escapes = [('\t', "/t"), ('\r', "/r"), ('\n', "/n"), ('\u{8}', "/b"), ('\u{c}', "/f"), ('\u{1b}', "/e")];
        Some(escapes.iter().fold(self.text()?.to_owned(), |path, (escape, meant)| path.replace(*escape, meant)))
    }

    pub(crate) fn pin(&self) -> Pin {
        self.source.pin(self.value.span())
    }

    /// Like [`Value::choice`] among Holm's own words, which may be spelt as freely as keys.
    pub(crate) fn keyword(&self, what: &str, words: &[&str]) -> Option<usize> {
        let text = self.text()?;
        words.iter().position(|word| is_key(text, word)).or_else(|| self.choice(what, words))
    }

    /// The place of its text among `names`.
    pub(crate) fn choice(&self, what: &str, names: &[&str]) -> Option<usize> {
        let text = self.text()?.trim();
        let found =
            names.iter().position(|name| *name == text).or_else(|| names.iter().position(|name| same_name(name, text)));
        if found.is_none() {
            self.report(format!("there is no {what} `{text}`"), suggest(text, names));
        }
        found
    }

    pub(crate) fn real(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = match self.raw() {
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).map_or(f64::NAN, |it| it as f64)
            }
            DeValue::Float(number) => number.as_str().parse().unwrap_or(f64::NAN),
            _ => return self.expected("a number, without quotes or units"),
        };
        if range.contains(&number) {
            return Some(number);
        }
        self.expected(&format!("a number from {} to {}", *range.start() as f32, *range.end() as f32))
    }

    pub(crate) fn number(&self, range: RangeInclusive<f32>) -> Option<f32> {
        // Widened by a rounding error, so that 0.1 is within a range that starts at 0.1.
        let (low, high) = (f64::from(*range.start()), f64::from(*range.end()));
        self.real(low - low.abs() * 2e-8..=high + high.abs() * 2e-8).map(|number| number as f32)
    }

    pub(crate) fn whole(&self, range: RangeInclusive<u32>) -> Option<u32> {
        let number = self.real(f64::from(*range.start())..=f64::from(*range.end()))?;
        if number.fract() == 0.0 { Some(number as u32) } else { self.expected("a whole number") }
    }

    /// A list of `N` numbers, written like `example`.
    pub(crate) fn numbers<const N: usize>(&self, range: RangeInclusive<f32>, example: &str) -> Option<[f32; N]> {
        let items = self
            .items()
            .filter(|items| items.len() == N)
            .or_else(|| self.expected(&format!("a list like {example}")))?;
        let numbers: Vec<f32> = items.iter().filter_map(|item| item.number(range.clone())).collect();
        numbers.try_into().ok()
    }

    /// A list of `N` numbers, or one number that stands for all of them.
    pub(crate) fn spread<const N: usize>(&self, range: RangeInclusive<f32>, example: &str) -> Option<[f32; N]> {
        if self.raw().is_array() { self.numbers(range, example) } else { self.number(range).map(|number| [number; N]) }
    }

    pub(crate) fn items(&self) -> Option<Vec<Self>> {
        Some(self.raw().as_array()?.iter().map(|value| Self { value, ..*self }).collect())
    }

    pub(crate) fn table(&self) -> Option<Table<'a>> {
        let entries = self.raw().as_table().or_else(|| self.expected("a table, such as { key = value }"))?;
        Some(Table::new(self.source, entries, self.value.span()))
    }

    pub(crate) fn expected<T>(&self, what: &str) -> Option<T> {
        self.report(format!("bad value for `{}`", self.key), format!("it must be {what}"));
        None
    }

    pub(crate) fn report(&self, cause: impl Into<String>, help: impl Into<String>) {
        self.fail(Fault::new(cause, help));
    }

    pub(crate) fn warn(&self, cause: String, help: &str) {
        self.source.add(Problem { is_warning: true, ..self.pin().problem(cause, help) });
    }

    pub(crate) fn fail(&self, fault: Fault) {
        self.source.report(self.value.span(), fault);
    }
}
