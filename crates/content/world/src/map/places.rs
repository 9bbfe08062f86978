//! Points and regions, as authors write them.

use std::rc::Rc;

use glam::{DVec2, DVec3, Vec2};
use holm_engine::Region;
use holm_format::{self as format, Coordinates, Place};
use holm_sim::{Angle, Terrain, TerrainPoint};

/// The terrain, or without one a level plane at height zero.
#[derive(Clone)]
pub(super) struct Ground {
    terrain: Option<Rc<Terrain>>,
    /// The origin that written places are relative to.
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

    /// The size of the terrain, or of the square that a scatter covers without one.
    pub(super) fn size(&self) -> DVec2 {
        self.terrain.as_deref().map_or(DVec2::splat(100.0), |terrain| terrain.half_size() * 2.0)
    }

    pub(super) fn contains(&self, spot: DVec2) -> bool {
        self.half_size().is_none_or(|half| spot.abs().cmple(half).all())
    }

    /// Returns the position of a spot at `height`, or on the ground if there is no height.
    pub(super) fn place(&self, spot: DVec2, height: Option<f64>) -> DVec3 {
        DVec3::new(spot.x, height.unwrap_or_else(|| self.at(spot).height.into()), spot.y)
    }

    /// Returns a place's position. It may be off the map, as a camera or a distant prop is.
    pub(super) fn position(&self, place: &Place) -> DVec3 {
        let (spot, height) = self.point(place);
        self.place(spot, height)
    }

    /// `default` gives the extent of a region that has neither a `size` nor a `radius`, and the yaw of one with no
    /// `yaw`.
    pub(super) fn region(&self, region: &format::Region, default: Region) -> Region {
        let (centre, height) = region.around.as_ref().map_or((self.origin, None), |around| self.point_on_map(around));
        let angle = |degrees: f32| Angle::from_radians(degrees.to_radians());
        let is_given = region.size.is_some() || region.radius.is_some();
        Region {
            centre,
            height,
            size: region.size.map_or(if is_given { Vec2::ZERO } else { default.size }, Vec2::from),
            radius: region.radius.unwrap_or(if is_given { 0.0 } else { default.radius }),
            turn: angle(*region.turn),
            yaw: region.yaw.map(angle).or(default.yaw),
        }
    }

    /// Like [`Ground::position`], but it reports a place that is off the map.
    pub(super) fn position_on_map(&self, place: &Place) -> DVec3 {
        let (spot, height) = self.point_on_map(place);
        self.place(spot, height)
    }

    fn point_on_map(&self, place: &Place) -> (DVec2, Option<f64>) {
        let (spot, height) = self.point(place);
        if let Some(half) = self.side_length.map(|length| f64::from(length) / 2.0) {
            let help = format!("write [x, y], with X from -{half} to {half}");
            if spot.x.abs() > half || spot.y != 0.0 {
                place.span.report("this is off the map", help);
            }
        } else if let Some(DVec2 { x, y: z }) = self.half_size().filter(|_| !self.contains(spot)) {
            let help = format!("the terrain is centred on [0, 0]: X runs from -{x} to {x}, and Z from -{z} to {z}");
            place.span.report("this is off the terrain", help);
        }
        (spot, height)
    }

    /// Returns the spot on the ground, and the height if one is written.
    fn point(&self, place: &Place) -> (DVec2, Option<f64>) {
        match place.coordinates {
            Coordinates::Two([x, y]) if self.is_side_view() => (self.origin + DVec2::new(x, 0.0), Some(y)),
            Coordinates::Two([x, z]) => (self.origin + DVec2::new(x, z), None),
            Coordinates::Three([x, y, z]) => (self.origin + DVec2::new(x, z), Some(y)),
        }
    }
}
