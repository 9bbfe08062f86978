//! A map's `camera`.

use crate::Type;
use crate::node::Node;
use crate::values::*;

tables! {
    pub struct Camera {
        /// With the last two, the keys and the stick point across the screen.
        mode: Option<CameraMode> = keyword().required("\"top_down\""),
        /// How far it is from the player, before they zoom.
        distance: Option<f32> = number(1.0..=200.0).optional("3.2 heights, or 18 for `top_down`"),
        /// How steeply `top_down` looks down.
        pitch: Option<f32> = number(10.0..=90.0).optional("58"),
        /// The way `top_down` faces.
        yaw: Option<f32> = angle().optional("0"),
        /// Where `fixed` stands. It needs one.
        at: Option<Place> = place().optional("none"),
        /// What `fixed` looks at.
        look_at: Option<Place> = place().optional("the player"),
    }
}

keywords! {
    pub enum CameraMode as "camera" {
        ThirdPerson = "third_person",
        FirstPerson = "first_person",
        TopDown = "top_down",
        Fixed = "fixed",
    }
}

/// A mode that is named without a table, which rules out `fixed`.
pub(super) struct ModeWithoutPlace;

impl ValueType for ModeWithoutPlace {
    type Value = CameraMode;

    fn read(&self, node: &Node) -> Option<CameraMode> {
        let mode = keyword().read(node)?;
        if mode == CameraMode::Fixed {
            node.span
                .report("a fixed camera needs a place", "write `camera = { mode = \"fixed\", at = [0, 20, -20] }`");
            return None;
        }
        Some(mode)
    }

    fn describe(&self) -> Type {
        let modes = CameraMode::ALL.iter().filter(|mode| **mode != CameraMode::Fixed);
        Type::Keyword { words: modes.map(|mode| mode.word()).collect() }
    }
}
