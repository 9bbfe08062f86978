//! Adds and removes lines and items, and disturbs nothing round them.

use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Splice {
    pub(crate) at: Range<usize>,
    pub(crate) text: String,
}

/// A splice that adds an item, and where that item will be.
pub(crate) type Addition = (Splice, Range<usize>);

#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) text: &'a str,
    pub(crate) newline: &'static str,
}

impl Splice {
    pub(crate) fn cut(at: Range<usize>) -> Self {
        Self { at, text: String::new() }
    }

    /// Returns the splice that undoes it.
    pub(crate) fn apply(&self, text: &mut String) -> Self {
        let old = text[self.at.clone()].to_owned();
        text.replace_range(self.at.clone(), &self.text);
        Self { at: self.at.start..self.at.start + self.text.len(), text: old }
    }
}

impl Layout<'_> {
    pub(crate) fn line_start(self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// It is before the line's ending.
    pub(crate) fn line_end(self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    pub(crate) fn indent_at(self, at: usize) -> String {
        self.text[self.line_start(at)..].chars().take_while(|letter| matches!(letter, ' ' | '\t')).collect()
    }

    /// Adds a line after the one that holds `at`.
    pub(crate) fn add_line(self, at: usize, line: &str) -> Splice {
        let end = self.line_end(at);
        Splice { at: end..end, text: format!("{}{line}", self.newline) }
    }

    /// Adds a header and its lines after the line that holds `after`, or else at the end.
    pub(crate) fn add_section(self, after: Option<usize>, section: &str) -> Addition {
        let end = after.map_or(self.text.trim_end_matches(['\r', '\n']).len(), |at| self.line_end(at));
        let (gap, ending) = if end == 0 { (String::new(), self.newline) } else { (self.newline.repeat(2), "") };
        (
            Splice { at: end..end, text: format!("{gap}{section}{ending}") },
            end + gap.len()..end + gap.len() + section.len(),
        )
    }

    /// Removes the lines that hold a range. A section also loses the empty line before it.
    pub(crate) fn cut_lines(self, range: &Range<usize>, is_section: bool) -> Splice {
        let (mut start, end) = (self.line_start(range.start), self.line_end(range.end));
        let without_ending = |text: &str| Some(text.strip_suffix('\n')?.trim_end_matches('\r').len());
        let Some(before) = without_ending(&self.text[..start]) else {
            return Splice::cut(0..self.text.len() - self.text[end..].trim_start_matches(['\r', '\n']).len());
        };
        let is_followed_by_a_gap = self.text[end..].lines().nth(1).is_none_or(|line| line.trim().is_empty());
        start = without_ending(&self.text[..before]).filter(|_| is_section && is_followed_by_a_gap).unwrap_or(before);
        Splice::cut(start..end)
    }

    /// Adds an item after the last of a list in brackets or braces.
    pub(crate) fn add_item(self, last: &Range<usize>, item: &str) -> Addition {
        let (comma, end) = (self.comma_after(last.end), self.line_end(last.end));
        let (at, before, after) = if !self.is_alone_on_its_lines(last) || comma.is_some_and(|comma| comma > end) {
            (last.end..last.end, ", ".into(), "")
        } else if comma.is_some() {
            (end..end, format!("{}{}", self.newline, self.indent_at(last.start)), ",")
        } else {
            (last.end..end, format!(",{}{}{}", &self.text[last.end..end], self.newline, self.indent_at(last.start)), "")
        };
        let place = at.start + before.len()..at.start + before.len() + item.len();
        (Splice { at, text: format!("{before}{item}{after}") }, place)
    }

    /// Adds an item to the empty list that has this range.
    pub(crate) fn add_first_item(self, list: &Range<usize>, item: &str) -> Addition {
        let (at, is_tall) = (list.start + 1, self.text[list.clone()].contains('\n'));
        let (at, before, after) =
            if is_tall { (self.line_end(at), format!("{}  ", self.newline), ",") } else { (at, String::new(), "") };
        (
            Splice { at: at..at, text: format!("{before}{item}{after}") },
            at + before.len()..at + before.len() + item.len(),
        )
    }

    /// Removes an item of a list in brackets or braces, with one comma.
    pub(crate) fn cut_item(self, item: &Range<usize>) -> Splice {
        let comma = self.comma_after(item.end);
        if self.is_alone_on_its_lines(item) && comma.is_none_or(|comma| comma < self.line_end(item.end)) {
            return self.cut_lines(item, false);
        }
        let before = self.text[..item.start].trim_end_matches([' ', '\t']);
        match (comma, before.strip_suffix(',')) {
            (_, Some(earlier)) if comma.is_none_or(|comma| comma == item.end) => Splice::cut(earlier.len()..item.end),
            (Some(comma), _) => {
                Splice::cut(item.start..self.text.len() - self.text[comma + 1..].trim_start_matches(' ').len())
            }
            (None, _) => Splice::cut(item.clone()),
        }
    }

    /// Returns the place of the first thing from `at` on that is not a space or a comment.
    pub(crate) fn skip_space(self, mut at: usize) -> usize {
        loop {
            at = self.text.len() - self.text[at..].trim_start().len();
            if !self.text[at..].starts_with('#') {
                return at;
            }
            at = self.line_end(at);
        }
    }

    pub(crate) fn comma_after(self, at: usize) -> Option<usize> {
        Some(self.skip_space(at)).filter(|at| self.text[*at..].starts_with(','))
    }

    fn is_alone_on_its_lines(self, item: &Range<usize>) -> bool {
        let after = self.text[item.end..].trim_start_matches([' ', '\t', ',']);
        self.text[..item.start].trim_end_matches([' ', '\t']).ends_with('\n') && after.starts_with(['\r', '\n', '#'])
    }
}
