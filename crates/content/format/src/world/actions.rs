//! The `[actions.*]` of `world.toml`.

use crate::Span;
use crate::values::*;

tables! {
    pub struct Action {
        /// A letter, a digit or a sign (by its place on an American keyboard), `tab`, `backspace`, `delete`, `insert`,
        /// `home`, `end`, `page_up`, `page_down`, `f1` to `f10`, `numpad_0` to `numpad_9`, `click`, `right_click` or
        /// `middle_click`. W, A, S, D, E and Q are taken.
        key: Option<KeyCode> = text().then(KeyCode::parse).required("\"F\""),
        /// Shown on its touch button, and among the hints.
        label: Option<String> = text().optional("its name"),
        /// The fewest seconds between two uses by one player.
        cooldown: f32 = number(0.0..=3600.0).or(0.2),
        /// Whether it acts again after each `cooldown`, for as long as it is held.
        repeat: bool = flag().or(false),
        /// Whether it is for [pointing](panels.md#pointing). The mouse then stays free, and a finger taps its target.
        point: bool = flag().or(false),
        /// Where the page offers it.
        maps: Option<Vec<Name>> = list(name("map")).optional("all"),
    }
}

/// A keyboard event's `code`, `Click`, `RightClick` or `MiddleClick`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyCode(pub String);

/// Each code, and the other way in which it may be written.
const NAMED_KEYS: [(&str, &str); 22] = [
    ("Click", "LEFTCLICK"),
    ("RightClick", "RIGHTCLICK"),
    ("MiddleClick", "MIDDLECLICK"),
    ("Tab", "\t"),
    ("Backspace", "BACKSPACE"),
    ("Delete", "DEL"),
    ("Insert", "INS"),
    ("Home", "HOME"),
    ("End", "END"),
    ("PageUp", "PGUP"),
    ("PageDown", "PGDN"),
    ("Backquote", "`"),
    ("Minus", "-"),
    ("Equal", "="),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Backslash", "\\"),
    ("Semicolon", ";"),
    ("Quote", "'"),
    ("Comma", ","),
    ("Period", "."),
    ("Slash", "/"),
];

impl KeyCode {
    fn parse(written: String, span: &Span) -> Option<Self> {
        let plain =
            if written.len() == 1 { written } else { written.replace([' ', '_', '-'], "") }.to_ascii_uppercase();
        if let Some((code, _)) =
            NAMED_KEYS.iter().find(|(code, other)| code.eq_ignore_ascii_case(&plain) || *other == plain)
        {
            return Some(Self((*code).into()));
        }
        Some(Self(match plain.trim_start_matches("KEY").trim_start_matches("DIGIT").as_bytes() {
            [letter @ b'A'..=b'Z'] => format!("Key{}", char::from(*letter)),
            [digit @ b'0'..=b'9'] => format!("Digit{}", char::from(*digit)),
            [b'F', b'1'..=b'9'] | b"F10" => plain,
            [b'N', b'U', b'M', b'P', b'A', b'D', digit @ b'0'..=b'9'] => format!("Numpad{}", char::from(*digit)),
            _ => {
                return span.expected("a Latin letter, a digit, a sign, or a key such as \"tab\", \"f2\" or \"click\"");
            }
        }))
    }
}
