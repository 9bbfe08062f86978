//! Tidies what players type. It stays text: whoever shows it must not treat it as markup.

use holm_protocol::MAX_CHAT_CHARS;
use sha2::{Digest, Sha256};

/// One line, without control characters or the marks that reverse the text around them.
pub(crate) fn tidy(text: &str) -> String {
    let is_hidden =
        |letter: &char| matches!(letter, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let visible: String = text.chars().filter(|letter| !is_hidden(letter)).collect();
    let words = visible.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Tidied, unless it is too long.
pub(crate) fn line(typed: &str) -> Result<String, String> {
    let line = Some(tidy(typed)).filter(|line| line.chars().count() <= MAX_CHAT_CHARS);
    line.ok_or(format!("A message can have {MAX_CHAT_CHARS} characters at most."))
}

/// For secrets that are too long to guess, which need no salt.
pub(crate) fn hash(secret: &str) -> String {
    hexadecimal(&Sha256::digest(secret))
}

/// So many random bytes, in hexadecimal.
pub(crate) fn secret<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hexadecimal(&bytes)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
