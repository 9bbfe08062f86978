//! Parses the length of a ban or a mute, as staff type it. A missed length would mean for ever, so an unclear one is refused.

use holm_store::Time;

const UNITS: [(&[&str], f64); 7] = [
    (&["s", "sec", "secs", "second", "seconds"], 1.0 / 60.0),
    (&["m", "min", "mins", "minute", "minutes"], 1.0),
    (&["h", "hr", "hrs", "hour", "hours"], 60.0),
    (&["d", "day", "days"], 1440.0),
    (&["w", "wk", "wks", "week", "weeks"], 7.0 * 1440.0),
    (&["month", "months"], 30.0 * 1440.0),
    (&["y", "year", "years"], 365.0 * 1440.0),
];
const NUMBERS: [(&str, f64); 17] = [
    ("half", 0.5),
    ("a", 1.0),
    ("an", 1.0),
    ("one", 1.0),
    ("two", 2.0),
    ("three", 3.0),
    ("four", 4.0),
    ("five", 5.0),
    ("six", 6.0),
    ("seven", 7.0),
    ("eight", 8.0),
    ("nine", 9.0),
    ("ten", 10.0),
    ("fifteen", 15.0),
    ("twenty", 20.0),
    ("thirty", 30.0),
    ("sixty", 60.0),
];
const FOR_EVER: [&str; 6] = ["forever", "ever", "good", "permanent", "permanently", "indefinitely"];
/// A reason with one of these was probably meant to give a length.
const HINTS: [&str; 12] =
    ["until", "till", "til", "today", "tonight", "tomorrow", "lesson", "period", "while", "bit", "now", "fortnight"];
const UNCLEAR: &str =
    "Nothing was done, as the length is unclear. Write it right after the name, like 10m, 2 hours, 7d or forever.";

/// Returns the minutes, or none for ever, and the reason that follows.
pub fn split_length(text: &str) -> Result<(Option<u32>, &str), &'static str> {
    let (first, after_first) = next_word(text);
    let mut rest = if first == "for" { after_first } else { text };
    let (word, after_word) = next_word(rest);
    if FOR_EVER.contains(&&*word) && (first == "for" || !["ever", "good"].contains(&&*word)) {
        return Ok((None, trim(after_word)));
    }
    let mut minutes = 0.0;
    while let Some((more, after)) = read_amount(rest) {
        minutes += more;
        rest = after;
        if let (word, after) = next_word(rest)
            && word == "and"
            && read_amount(after).is_some()
        {
            rest = after;
        }
    }
    if minutes > 0.0 {
        return Ok((Some(minutes.ceil() as u32), trim(rest)));
    }
    let mut words = text.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase);
    let hints_at_length = words.any(|word| HINTS.contains(&&*word) || (word.len() > 1 && unit_of(&word).is_some()));
    if hints_at_length || text.contains(char::is_numeric) { Err(UNCLEAR) } else { Ok((None, text)) }
}

/// Writes a length of time in words, such as "10 minutes".
pub fn span(seconds: Time) -> String {
    let (unit, length) = [("day", 86_400), ("hour", 3600)]
        .into_iter()
        .find(|(_, length)| seconds > 2 * length - 60)
        .unwrap_or(("minute", 60));
    let count = (seconds.saturating_add(length / 2) / length).max(1);
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// Reads a number and its unit. Returns the minutes, and the rest of the text.
fn read_amount(text: &str) -> Option<(f64, &str)> {
    let text = text.trim_start();
    let after_digits = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let (count, rest) = if after_digits.len() < text.len() {
        (text[..text.len() - after_digits.len()].parse().ok()?, after_digits)
    } else {
        let (word, rest) = next_word(text);
        let (_, count) = NUMBERS.iter().find(|(name, _)| *name == word)?;
        let (article, after_article) = next_word(rest);
        (*count, if word == "half" && ["a", "an"].contains(&&*article) { after_article } else { rest })
    };
    let (unit, rest) = next_word(rest);
    Some((count * unit_of(&unit)?, rest))
}

fn unit_of(word: &str) -> Option<f64> {
    UNITS.iter().find(|(names, _)| names.contains(&word)).map(|(_, minutes)| *minutes)
}

/// Returns the next word in lower case, and the text that follows it.
fn next_word(text: &str) -> (String, &str) {
    let text = text.trim_start();
    let rest = text.trim_start_matches(char::is_alphabetic);
    (text[..text.len() - rest.len()].to_lowercase(), rest)
}

fn trim(reason: &str) -> &str {
    reason.trim_start_matches([' ', ',', ':', '.', '-'])
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_length_is_read_as_people_write_it_and_never_guessed() {
        for (text, minutes, reason) in [
            ("", None, ""),
            ("for shouting", None, "for shouting"),
            ("a bad word", None, "a bad word"),
            ("good riddance", None, "good riddance"),
            ("forever rude 3 times", None, "rude 3 times"),
            ("for good", None, ""),
            ("10m", Some(10), ""),
            ("for 10 minutes", Some(10), ""),
            ("For 10 MINS, for shouting", Some(10), "for shouting"),
            ("for an hour", Some(60), ""),
            ("half an hour: rude", Some(30), "rude"),
            ("ten minutes", Some(10), ""),
            ("1.5h", Some(90), ""),
            ("1h30m rude", Some(90), "rude"),
            ("1 hour and 5 minutes and no more", Some(65), "and no more"),
            ("30s", Some(1), ""),
            ("99999999999999 years", Some(u32::MAX), ""),
        ] {
            assert_eq!(split_length(text), Ok((minutes, reason)), "{text}");
        }
        for text in
            ["10", "10x", "0m", "-5m", "hours", "rude 10m", "until tomorrow", "forty minutes", "10 минут", "１０分"]
        {
            assert_eq!(split_length(text), Err(UNCLEAR), "{text}");
        }
    }

    #[test]
    fn nothing_with_a_digit_lasts_for_ever_by_accident() {
        let parts = ["for", " ", " ", "1", "0", ".", "m", "hour", "and", "a", "half", "rude", "я", ",", "İ"];
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..20_000 {
            let text: String =
                (0..random.random_range(0..8)).map(|_| parts[random.random_range(0..parts.len())]).collect();
            assert!(!matches!(split_length(&text), Ok((None, _))) || !text.contains(['0', '1']), "{text:?}");
        }
    }
}
