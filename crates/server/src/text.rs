//! Tidies what players type. It stays text: whoever shows it must not treat it as markup.

use holm_protocol::MAX_NAME_CHARS;

/// One line, without control characters or the marks that reverse the text around them.
pub(crate) fn tidy(text: &str) -> String {
    let is_hidden =
        |letter: &char| matches!(letter, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let visible: String = text.chars().filter(|letter| !is_hidden(letter)).collect();
    let words = visible.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn name(typed: &str) -> String {
    let name: String = tidy(typed).chars().take(MAX_NAME_CHARS).collect();
    if name.is_empty() { "Guest".into() } else { name.trim_end().into() }
}

/// So many random bytes, in hexadecimal.
pub(crate) fn secret<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_one_short_visible_line_in_any_script() {
        assert_eq!(name("  Ann\r\n\u{1b}[2J\u{202e} 小明 "), "Ann [2J 小明");
        assert_eq!(name(" \u{200b}\t"), "Guest");
        assert_eq!(name(&"я".repeat(99)), "я".repeat(24));
    }
}
