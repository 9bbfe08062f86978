//! Tidies what players type. It stays text: whoever shows it must not treat it as markup.

use holm_protocol::MAX_CHAT_CHARS;
use unicode_normalization::char::is_combining_mark;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// More combining marks than this would spill over the lines above and below.
pub(crate) const MOST_MARKS_IN_A_ROW: usize = 3;

/// One line, without control characters or the marks that reverse the text around them.
pub fn tidy(text: &str) -> String {
    let is_hidden =
        |letter: &char| matches!(letter, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let visible: String = text.chars().filter(|letter| !is_hidden(letter)).collect();
    let words = visible.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn check_length(message: &str) -> Result<(), String> {
    if message.chars().count() > MAX_CHAT_CHARS {
        return Err(format!("A message can have {MAX_CHAT_CHARS} characters at most."));
    }
    Ok(())
}

/// Cleans a line, or refuses it if it is too long.
pub fn line(typed: &str) -> Result<String, String> {
    let line = clean(typed);
    check_length(&line).map(|()| line)
}

/// Tidies a line, and drops the marks that would spill out of it. The result is empty if there would be nothing to see.
pub fn clean(typed: &str) -> String {
    let (mut line, mut marks) = (tidy(typed), 0);
    line.retain(|letter| {
        marks = if is_combining_mark(letter) { marks + 1 } else { marks * usize::from(is_invisible(letter)) };
        marks <= MOST_MARKS_IN_A_ROW
    });
    if line.chars().all(|letter| letter == ' ' || is_invisible(letter)) { String::new() } else { line }
}

/// Whether a character is invisible, by its category or as one of the few letters, marks and symbols that are drawn as nothing.
pub(crate) fn is_invisible(letter: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse, Unassigned};
    if letter.is_ascii() {
        return letter.is_control();
    }
    matches!(letter.general_category(), Control | Format | PrivateUse | Unassigned)
        || matches!(
            letter,
            '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{2800}'
        )
        || matches!(letter, '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{1d159}' | '\u{e0100}'..='\u{e01ef}')
}
