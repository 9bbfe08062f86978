//! The page's declarations of all that crosses as JSON or as rows.

use holm_client::Gait;
use holm_protocol::{Channel, ClipEnding, Goodbye, Health, TypeScript};

use crate::events::{ChatKind, CoreEvent, Stats};
use crate::looks::{FieldState, Looks, PlayingClip};
use crate::rows::{COLUMNS, ROW_LENGTH};

pub fn in_typescript() -> String {
    let declare = |(index, name): (usize, &&str)| format!("export const {} = {index};\n", name.to_uppercase());
    let columns: String = COLUMNS.iter().enumerate().map(declare).collect();
    let gaits = Gait::ALL.map(|gait| format!("{gait:?}").to_lowercase());
    let constants = format!(
        "\n// The columns of a figure's row.\n{columns}export const ROW_LENGTH = {ROW_LENGTH};\nexport const GAITS = {gaits:?} as const;"
    );
    let file = TypeScript::starting_with(&constants)
        .with::<CoreEvent>()
        .with::<ChatKind>()
        .with::<Channel>()
        .with::<Goodbye>();
    file.with::<Stats>()
        .with::<Looks>()
        .with::<PlayingClip>()
        .with::<ClipEnding>()
        .with::<Health>()
        .with::<FieldState>()
        .finish()
}
