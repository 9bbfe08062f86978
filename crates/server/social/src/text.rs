//! Tidies what players type. It stays text: whoever shows it must not treat it as markup.

use holm_protocol::MAX_CHAT_CHARS;
use unicode_normalization::char::is_combining_mark;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

const MOST_ADDRESS_BYTES: usize = 24;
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

/// A page starts each message with its channel, such as `/party` or `/whisper id:7`, which does not count towards its length.
fn without_address(line: &str) -> &str {
    let mut rest = line;
    for start in ["/", "id:"] {
        match rest.split_once(' ') {
            Some((word, after)) if word.starts_with(start) && word.len() <= MOST_ADDRESS_BYTES => rest = after,
            _ => break,
        }
    }
    rest
}

/// Tidies a line, or refuses it if it is too long. The result is empty if there would be nothing to see.
pub fn line(typed: &str) -> Result<String, String> {
    let line = Some(tidy(typed)).filter(|line| without_address(line).chars().count() <= MAX_CHAT_CHARS);
    let (mut line, mut marks) = (line.ok_or(format!("A message can have {MAX_CHAT_CHARS} characters at most."))?, 0);
    line.retain(|letter| {
        marks = if is_combining_mark(letter) { marks + 1 } else { marks * usize::from(is_invisible(letter)) };
        marks <= MOST_MARKS_IN_A_ROW
    });
    Ok(if line.chars().all(|letter| letter == ' ' || is_invisible(letter)) { String::new() } else { line })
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
