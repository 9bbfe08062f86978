//! The text of one file, and the problems that have been found in it.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use toml::de::DeTable;

use crate::node::Entries;
use crate::{Fault, Problem, Span};

/// Beyond this many errors, more would help nobody, so they are dropped and lists are not read further.
const MOST_ERRORS: usize = 200;

/// The reader and all later checks report here, so that a file's problems are sorted together and share one limit.
pub struct Source {
    path: String,
    pub(crate) text: Arc<str>,
    problems: Mutex<Vec<Problem>>,
}

impl Source {
    /// `path` is relative to the world's folder. Spans count the bytes of the decoded text, whose lines end in `\n`.
    pub fn new(path: String, bytes: &[u8]) -> Arc<Self> {
        // This follows a byte order mark, if there is one.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let source = Self { path, text: text.into(), problems: Mutex::default() };
        let is_binary = |letter| letter == '\0' || (is_garbled && letter == char::REPLACEMENT_CHARACTER);
        if let Some(start) = source.text.find(is_binary) {
            let fault = Fault::new("this is not UTF-8 text", "save the file with UTF-8 as its encoding");
            source.report(start..start, fault);
        }
        source.into()
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns `None` once there is a problem, such as that the file is not text.
    pub fn text(&self) -> Option<&Arc<str>> {
        self.problems.lock().is_empty().then_some(&self.text)
    }

    pub fn whole_text(&self) -> &str {
        &self.text
    }

    pub fn report(&self, bytes: Range<usize>, fault: Fault) {
        self.add(self.problem(bytes, fault));
    }

    pub fn add(&self, problem: Problem) {
        if !self.has_too_many_errors() {
            self.problems.lock().push(problem);
        }
    }

    /// Returns the problems in the order of the text, and forgets them.
    pub fn take_problems(&self) -> Vec<Problem> {
        let mut problems = std::mem::take(&mut *self.problems.lock());
        problems.sort_by_key(|problem| problem.place.as_ref().map(|(_, bytes)| bytes.start));
        problems
    }

    /// Gives the top of the file to `read`. Returns `None` if the text is not TOML.
    pub(crate) fn parse<T>(self: &Arc<Self>, read: impl FnOnce(Entries) -> T) -> Option<T> {
        match DeTable::parse(self.text()?) {
            Ok(root) => Some(read(Entries::root(root.get_ref(), Span::root(self)))),
            Err(error) => {
                let bytes = error.span().unwrap_or_default();
                let before = &self.text[..self.text.floor_char_boundary(bytes.start)];
                let line = self.text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
                self.report(bytes, Fault::new(error.message(), syntax_help(error.message(), line.unwrap_or_default())));
                None
            }
        }
    }

    pub(crate) fn problem(&self, bytes: Range<usize>, Fault { cause, help }: Fault) -> Problem {
        Problem {
            file: self.path.clone(),
            cause,
            help,
            is_warning: false,
            place: Some((Arc::clone(&self.text), bytes)),
        }
    }

    pub(crate) fn has_too_many_errors(&self) -> bool {
        self.problems.lock().iter().filter(|problem| !problem.is_warning).count() >= MOST_ERRORS
    }

    pub(crate) fn downgrade_errors(&self, within: Range<usize>) {
        // Other errors may have been dropped by now, and the file must not pass without them.
        if self.has_too_many_errors() {
            return;
        }
        for problem in self.problems.lock().iter_mut() {
            problem.is_warning |= problem.place.as_ref().is_some_and(|(_, bytes)| within.contains(&bytes.start));
        }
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
