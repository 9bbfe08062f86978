//! Where a value is written, so that a later check can point at it and an editor can write it back.

use std::fmt;
use std::ops::{Deref, Range, RangeInclusive};
use std::sync::Arc;

use crate::{Fault, Problem, Source};

/// The place of a table or a value in its file. It is one pointer, since every key that is left out holds its table's.
#[derive(Clone)]
pub struct Span(Arc<SpanData>);

#[derive(Clone)]
struct SpanData {
    source: Arc<Source>,
    bytes: Range<usize>,
    /// The top of the file has no parent.
    parent: Option<(Span, Step)>,
    subject: Option<String>,
}

/// One step from a table or a list to a value in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The key is spelt as it is in the file.
    Key(String),
    Index(usize),
}

impl Span {
    pub(crate) fn root(source: &Arc<Source>) -> Self {
        Self(SpanData { source: Arc::clone(source), bytes: 0..0, parent: None, subject: None }.into())
    }

    pub(crate) fn child(&self, step: Step, bytes: Range<usize>) -> Self {
        let source = Arc::clone(&self.0.source);
        Self(SpanData { source, bytes, parent: Some((self.clone(), step)), subject: None }.into())
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// For a table with a `[header]`, these are the bytes of the header.
    pub fn bytes(&self) -> Range<usize> {
        self.0.bytes.clone()
    }

    /// The steps from the top of the file. A single `[prop]` that stands for a list of one has no index.
    pub fn path(&self) -> Vec<Step> {
        let mut steps: Vec<Step> = self.steps_up().cloned().collect();
        steps.reverse();
        steps
    }

    /// Returns a span whose problems name `subject`, which is something inside the file that this value names.
    pub fn about(&self, subject: String) -> Self {
        Self(SpanData { subject: Some(subject), ..SpanData::clone(&self.0) }.into())
    }

    /// Makes an error without reporting it.
    pub fn problem(&self, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        self.problem_of(Fault::new(cause, help))
    }

    pub fn report(&self, cause: impl Into<String>, help: impl Into<String>) {
        self.fail(Fault::new(cause, help));
    }

    pub fn fail(&self, fault: Fault) {
        self.source().add(self.problem_of(fault));
    }

    pub fn warn(&self, cause: impl Into<String>, help: impl Into<String>) {
        self.source().add(Problem { is_warning: true, ..self.problem(cause, help) });
    }

    /// Reports that the value must be `what`. It always returns `None`, so that a reader can give up in one expression.
    pub fn expected<T>(&self, what: &str) -> Option<T> {
        self.report(format!("bad value for `{}`", self.key()), format!("it must be {what}"));
        None
    }

    /// Returns the number if it is in the range, and otherwise reports it.
    pub fn within<N: PartialOrd + fmt::Display>(&self, number: N, range: &RangeInclusive<N>) -> Option<N> {
        if range.contains(&number) {
            return Some(number);
        }
        self.expected(&format!("a number from {} to {}", range.start(), range.end()))
    }

    /// An item of a list has the key of its list.
    pub(crate) fn key(&self) -> &str {
        let key = self.steps_up().find_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
        key.unwrap_or_default()
    }

    fn steps_up(&self) -> impl Iterator<Item = &Step> {
        std::iter::successors(self.0.parent.as_ref(), |(span, _)| span.0.parent.as_ref()).map(|(_, step)| step)
    }

    fn problem_of(&self, mut fault: Fault) -> Problem {
        if let Some(subject) = &self.0.subject {
            fault.cause = format!("{subject}: {}", fault.cause);
        }
        self.source().problem(self.bytes(), fault)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{:?}", self.source().path(), self.bytes())
    }
}

/// The value of one key of a table.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    pub value: T,
    /// For a key that is left out, this is the span of its table.
    pub span: Span,
    pub(crate) key: &'static str,
    pub(crate) presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    LeftOut,
    Accepted,
    Refused,
}

impl<T> Spanned<T> {
    /// Whether the file has the key, even with a value that was refused.
    pub fn is_written(&self) -> bool {
        self.presence != Presence::LeftOut
    }

    /// Whether the value was reported as wrong. Checks ask this so as not to report the consequences too.
    pub fn is_refused(&self) -> bool {
        self.presence == Presence::Refused
    }

    /// Reports the key if it is left out, for one that only another key makes necessary.
    pub fn require(&self, example: &str) -> &T {
        if !self.is_written() {
            self.span.report(format!("`{}` is missing", self.key), format!("add `{} = {example}`", self.key));
        }
        &self.value
    }

    /// Reports the key if it is written, for one that another key rules out. `reason` follows "it must be left out".
    pub fn forbid(&self, reason: &str) {
        if self.is_written() {
            self.span.expected::<()>(&format!("left out{reason}"));
        }
    }

    /// Turns the errors in this value into warnings, for a key that turns out to have no effect.
    pub fn excuse(&self) {
        if self.is_refused() {
            self.span.source().downgrade_errors(self.span.bytes());
        }
    }

    pub(crate) fn map_value<U>(self, change: impl FnOnce(T) -> U) -> Spanned<U> {
        Spanned { value: change(self.value), span: self.span, key: self.key, presence: self.presence }
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
