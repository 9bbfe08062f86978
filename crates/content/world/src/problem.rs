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
    pub(crate) place: Option<(Arc<str>, Range<usize>)>,
}

impl Problem {
    pub(crate) fn in_file(file: &str, cause: impl Into<String>, help: Option<&str>) -> Self {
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

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time in proportion to both lengths, and no real name is this long.
    let word: String = word.chars().take(200).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let contains = word.len().min(candidate.len()) > 2 && (candidate.contains(&word) || word.contains(&candidate));
        // Rigs put a prefix on their names, as in `mixamorig:Head`.
        let ending = candidate.rsplit([':', '|']).next().unwrap_or_default();
        let [whole, ending] =
            [candidate.as_str(), ending].map(|name| strsim::normalized_damerau_levenshtein(&word, name));
        whole.max(ending).max(if contains { 0.6 } else { 0.0 })
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// "Did you mean", or else the list of what is allowed.
pub(crate) fn suggest(word: &str, candidates: &[&str]) -> String {
    match closest(word, candidates.iter().copied()) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None if candidates.is_empty() => "there are none to choose from".into(),
        None => {
            let distinct = candidates.iter().enumerate().filter(|(index, it)| !candidates[..*index].contains(it));
            format!("choose from `{}`", distinct.map(|(_, it)| *it).take(40).collect::<Vec<_>>().join("`, `"))
        }
    }
}
