//! The page's declarations of all that crosses as JSON or as rows.

use holm_client::Gait;
use holm_protocol::{PROBE, TypeScript};

use crate::events::{CoreEvent, Stats};
use crate::looks::{FieldState, Looks};
use crate::riding::Station;
use crate::rows::{COLUMNS, ROW_LENGTH};

pub fn in_typescript() -> String {
    let declare = |(index, name): (usize, &&str)| format!("export const {} = {index};\n", name.to_uppercase());
    let columns: String = COLUMNS.iter().enumerate().map(declare).collect();
    let gaits = Gait::ALL.map(|gait| format!("{gait:?}").to_lowercase());
    let stations = Station::ALL.map(|station| format!("{station:?}").to_lowercase());
    let constants = format!(
        "\n// The columns of a figure's row.\n{columns}export const ROW_LENGTH = {ROW_LENGTH};\nexport const GAITS = {gaits:?} as const;\nexport const STATIONS = {stations:?} as const;\nexport const PROBE = {PROBE};"
    );
    TypeScript::starting_with(&constants)
        .with::<CoreEvent>()
        .with::<Stats>()
        .with::<Looks>()
        .with::<FieldState>()
        .finish()
}
