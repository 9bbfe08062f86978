//! Points and regions, as authors write them.

use std::rc::Rc;

use glam::{DVec2, DVec3, Vec2};
use holm_engine::Region;
use holm_sim::{Angle, Terrain, TerrainPoint};

use crate::reader::{Table, Value};

const MOST_STOPS: usize = 256;
const MAX_COORDINATE: f64 = 100_000.0;

/// The terrain, or without one a level plane at height zero.
#[derive(Clone)]
pub(super) struct Ground {
    terrain: Option<Rc<Terrain>>,
    /// Places are written from here.
    pub(super) origin: DVec2,
    side_length: Option<f32>,
    has_sea: bool,
}

impl Ground {
    pub(super) fn new(terrain: Option<Terrain>, side_length: Option<f32>, has_sea: bool) -> Self {
        Self { terrain: terrain.map(Rc::new), origin: DVec2::ZERO, side_length, has_sea }
    }

    pub(super) fn about(&self, origin: DVec2) -> Self {
        Self { origin, ..self.clone() }
    }

    pub(super) fn is_side_view(&self) -> bool {
        self.side_length.is_some()
    }

    pub(super) fn usual_yaw(&self) -> Angle {
        Angle::facing(self.is_side_view().into(), (!self.is_side_view()).into())
    }

    pub(super) fn at(&self, spot: DVec2) -> TerrainPoint {
        self.terrain.as_ref().map_or(TerrainPoint { height: 0.0, gradient: Vec2::ZERO }, |terrain| terrain.at(spot))
    }

    pub(super) fn half_size(&self) -> Option<DVec2> {
        self.terrain.as_deref().filter(|_| !self.has_sea).map(Terrain::half_size)
    }

    pub(super) fn contains(&self, spot: DVec2) -> bool {
        self.half_size().is_none_or(|half| spot.abs().cmple(half).all())
    }

    /// At `height`, or without one on the ground.
    pub(super) fn place(&self, spot: DVec2, height: Option<f64>) -> DVec3 {
        DVec3::new(spot.x, height.unwrap_or_else(|| self.at(spot).height.into()), spot.y)
    }

    /// `[x, y, z]`, or `[x, z]` for a place on the ground, or in a side view `[x, y]`. The flag says whether it has two numbers.
    pub(super) fn position(&self, value: &Value) -> Option<(DVec3, bool)> {
        let (spot, height) = self.point(value)?;
        Some((self.place(spot, height), value.items()?.len() == 2))
    }

    /// Reads `around`, `radius`, `size`, `turn` and `yaw`.
    pub(super) fn region(&self, table: &Table, default: Region) -> Region {
        let around = table.get("around").and_then(|value| self.point_on_map(&value));
        let angle = |key| table.number(key, -360.0..=360.0).map(|degrees| Angle::from_radians(degrees.to_radians()));
        let size = table.get("size").and_then(|size| size.spread(0.0..=200_000.0, "[60, 60]")).map(Vec2::from);
        let radius = table.number("radius", 0.0..=100_000.0);
        let is_given = size.is_some() || radius.is_some();
        let (centre, height) = around.unwrap_or((self.origin, None));
        Region {
            centre,
            height,
            size: size.unwrap_or(if is_given { Vec2::ZERO } else { default.size }),
            radius: radius.unwrap_or(if is_given { 0.0 } else { default.radius }),
            turn: angle("turn").unwrap_or_default(),
            yaw: angle("yaw").or(default.yaw),
        }
    }

    pub(super) fn place_on_map(&self, value: &Value) -> Option<DVec3> {
        self.point_on_map(value).map(|(spot, height)| self.place(spot, height))
    }

    /// A list of at least `fewest` places.
    pub(super) fn path(&self, value: &Value, fewest: usize) -> Option<Vec<DVec3>> {
        let items =
            value.items().filter(|items| (fewest..=MOST_STOPS).contains(&items.len()) && items[0].raw().is_array());
        let items =
            items.or_else(|| value.expected(&format!("{fewest} to {MOST_STOPS} places, as in [[0, 0], [10, 5]]")))?;
        items.iter().map(|item| self.place_on_map(item)).collect()
    }

    fn point_on_map(&self, value: &Value) -> Option<(DVec2, Option<f64>)> {
        let (spot, height) = self.point(value)?;
        if let Some(half) = self.side_length.map(|length| f64::from(length) / 2.0) {
            let help = format!("write [x, y], with X from -{half} to {half}");
            if spot.x.abs() > half || spot.y != 0.0 {
                value.report("this is off the map", help);
            }
        } else if let Some(DVec2 { x, y: z }) = self.half_size().filter(|_| !self.contains(spot)) {
            let help = format!("the terrain is centred on [0, 0]: X runs from -{x} to {x}, and Z from -{z} to {z}");
            value.report("this is off the terrain", help);
        }
        Some((spot, height))
    }

    fn point(&self, value: &Value) -> Option<(DVec2, Option<f64>)> {
        let coordinate = |item: &Value| item.real(-MAX_COORDINATE..=MAX_COORDINATE);
        match value.items().as_deref() {
            Some([x, y]) if self.is_side_view() => {
                Some((self.origin + DVec2::new(coordinate(x)?, 0.0), Some(coordinate(y)?)))
            }
            Some([x, z]) => Some((self.origin + DVec2::new(coordinate(x)?, coordinate(z)?), None)),
            Some([x, y, z]) => Some((self.origin + DVec2::new(coordinate(x)?, coordinate(z)?), Some(coordinate(y)?))),
            _ if self.is_side_view() => value.expected("[x, y]"),
            _ => value.expected("[x, z] for a place on the ground, or [x, y, z]"),
        }
    }
}
