//! What is wrong with a world, told as a compiler would tell it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report, Severity};

const MOST_SHOWN: usize = 100;
const LONGEST_LINE_SHOWN: usize = 1000;

#[derive(Clone, Debug)]
pub struct Problem {
    /// Relative to the world's folder.
    pub file: String,
    pub cause: String,
    pub help: Option<String>,
    /// A warning does not keep the world from running.
    pub is_warning: bool,
    /// The file's text, and the bytes at fault.
    pub place: Option<(Arc<str>, Range<usize>)>,
}

impl Problem {
    pub fn in_file(file: &str, cause: impl Into<String>, help: Option<&str>) -> Self {
        Self { file: file.into(), cause: cause.into(), help: help.map(Into::into), is_warning: false, place: None }
    }

    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|(text, span)| text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line().map(|line| format!(":{line}")).unwrap_or_default();
        let place = self.place.as_ref().filter(|(text, span)| {
            let (before, after) = text.split_at(text.floor_char_boundary(span.start));
            before.rsplit('\n').take(2).chain(after.split('\n').take(2)).all(|line| line.len() <= LONGEST_LINE_SHOWN)
        });
        let labels: Vec<_> = place.iter().map(|(_, span)| LabeledSpan::underline(span.clone())).collect();
        let (severity, word) = if self.is_warning { (Severity::Warning, "warning: ") } else { (Severity::Error, "") };
        let diagnostic = MietteDiagnostic::new(format!("{}{line}: {word}{}", self.file, self.cause));
        let diagnostic = MietteDiagnostic { help: self.help.clone(), ..diagnostic.with_severity(severity) };
        let mut report = Report::new(diagnostic.with_labels(labels));
        if let Some((text, _)) = place {
            report = report.with_source_code(NamedSource::new(&self.file, Arc::clone(text)));
        }
        let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor());
        handler.with_wrap_lines(false).with_context_lines(1).render_report(out, report.as_ref())
    }
}

/// A cause and its help, from code that does not know which part of a file is to blame.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: Some(help.into()) }
    }
}

#[derive(Debug)]
pub struct Problems(pub Vec<Problem>);

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let count = self.0.len();
        let warnings = self.0.iter().filter(|problem| problem.is_warning).count();
        let counts = [(count - warnings, "problem"), (warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
        let counts = counts.map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }));
        writeln!(out, "the world has {}", counts.collect::<Vec<_>>().join(" and "))?;
        self.0.iter().take(MOST_SHOWN).try_for_each(|problem| write!(out, "\n{problem}"))?;
        if count > MOST_SHOWN { writeln!(out, "\nand {} more", count - MOST_SHOWN) } else { Ok(()) }
    }
}

impl std::error::Error for Problems {}
