//! The `[actions.*]` of `world.toml`.

use crate::Span;
use crate::values::*;

tables! {
    pub struct Action {
        /// A letter or a digit (by its place on an American keyboard), `click` or `right_click`. W, A, S, D, E and Q
        /// are taken.
        key: Option<KeyCode> = text().then(KeyCode::parse).required("\"F\""),
        /// Shown on its touch button, and among the hints.
        label: Option<String> = text().optional("its name"),
        /// The fewest seconds between two uses by one player.
        cooldown: f32 = number(0.0..=3600.0).or(0.2),
        /// Where the page offers it.
        maps: Option<Vec<Name>> = list(name("map")).optional("all"),
    }
}

/// A keyboard event's `code`, `Click` or `RightClick`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyCode(pub String);

impl KeyCode {
    fn parse(written: String, span: &Span) -> Option<Self> {
        let written = written.to_ascii_uppercase().replace([' ', '_', '-'], "");
        Some(Self(match written.trim_start_matches("KEY").trim_start_matches("DIGIT").as_bytes() {
            [letter @ b'A'..=b'Z'] => format!("Key{}", char::from(*letter)),
            [digit @ b'0'..=b'9'] => format!("Digit{}", char::from(*digit)),
            b"CLICK" | b"LEFTCLICK" => "Click".into(),
            b"RIGHTCLICK" => "RightClick".into(),
            _ => return span.expected("a Latin letter, a digit, \"click\" or \"right_click\""),
        }))
    }
}
