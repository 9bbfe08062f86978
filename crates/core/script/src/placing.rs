//! What the runtime needs in order to let a player place something.

use glam::{DVec3, Vec3};
use holm_engine::{Map, Refusal};
use holm_protocol::AreaOutline;
use holm_sim::Angle;
use serde::{Deserialize, Serialize};

use crate::natives::handle;

#[derive(Deserialize, ts_rs::TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Fit {
    kind: u16,
    #[ts(type = "Point")]
    at: DVec3,
    /// In degrees.
    yaw: f32,
    /// The player whose private entities are in the way too.
    player: Option<f64>,
}

#[derive(Serialize, ts_rs::TS)]
pub(crate) struct Fitted {
    #[ts(type = "Point")]
    position: DVec3,
    #[ts(type = "Point")]
    size: Vec3,
    fits: bool,
}

impl Fit {
    pub(crate) fn try_in(self, map: &Map) -> Result<Fitted, Refusal> {
        let level = &map.def().level;
        level.kinds.get(usize::from(self.kind)).ok_or(Refusal::BadValue)?;
        let (position, fits) = match map.queries().check_position(self.at) {
            Ok(()) => {
                let yaw = Angle::from_radians(self.yaw.to_radians());
                map.queries().place(self.kind, self.at, yaw, self.player.map(handle))
            }
            Err(_) => (self.at, false),
        };
        Ok(Fitted { position, size: level.size_of(self.kind), fits })
    }
}

/// Gives an area's shape as seen from above.
pub(crate) fn outline(map: &Map, area: usize) -> Result<AreaOutline, Refusal> {
    let region = map.def().areas.get(area).ok_or(Refusal::BadValue)?.region;
    let (at, size) = (DVec3::new(region.centre.x, 0.0, region.centre.y), region.size.to_array());
    Ok(AreaOutline { name: String::new(), at, size, radius: region.radius, turn: region.turn.radians(), height: None })
}
