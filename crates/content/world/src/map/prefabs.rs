//! A map's `[[prefab]]` entries, which become entries of the map itself.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, Vec3Swizzles};
use holm_format::{self as format, BoxSize, Contents, Coordinates, Place, Placing, Region, Spanned};

use super::places::Ground;
use super::props::{LIGHT_METRES, MAX_PROPS};

/// The contents of `prefabs/*.toml`, by name.
pub(crate) type Prefabs = BTreeMap<String, Contents>;

/// Where one copy is.
struct Frame {
    origin: DVec3,
    yaw: f32,
    /// If so, its regions follow the ground.
    is_on_ground: bool,
}

pub(super) fn expand(map: &format::Map, prefabs: &Prefabs, ground: &Ground) -> Contents {
    let (mut all, names) = (map.contents.value.clone(), prefabs.keys().collect::<Vec<_>>());
    for copy in map.prefab.iter() {
        let (Some(index), Some(at)) = (copy.of.as_ref().and_then(|name| name.find_in(&names)), copy.at.as_ref()) else {
            continue;
        };
        let is_on_ground = matches!(at.coordinates, Coordinates::Two(_)) && !ground.is_side_view();
        let frame = Frame { origin: ground.position(at), yaw: *copy.yaw, is_on_ground };
        frame.add(prefabs[names[index]].clone(), &mut all);
        let counts = [
            all.prop.len(),
            all.r#box.len(),
            all.light.len(),
            all.scatter.len(),
            all.spawn.len(),
            all.area.len(),
            all.portal.len(),
        ];
        if counts.iter().sum::<usize>() > MAX_PROPS {
            copy.span.report("a map's prefabs hold at most 200,000 things in all", "use fewer copies");
            break;
        }
    }
    all
}

impl Frame {
    fn add(&self, own: Contents, all: &mut Contents) {
        for mut prop in own.prop.value {
            self.move_placing(&mut prop.placing, 0.0);
            all.prop.value.push(prop);
        }
        for mut entry in own.r#box.value {
            let height = if let Some(BoxSize::Full([_, height, _])) = *entry.size { height } else { 0.0 };
            self.move_placing(&mut entry.placing, f64::from(height) / 2.0);
            all.r#box.value.push(entry);
        }
        for mut light in own.light.value {
            light.at.value = light.at.as_ref().map(|at| self.moved(at, LIGHT_METRES));
            let direction = &mut light.lamp.value.direction.value;
            *direction = (self.turn().as_quat() * glam::Vec3::from(*direction)).into();
            all.light.value.push(light);
        }
        for (index, mut scatter) in (0..).zip(own.scatter.value) {
            scatter.seed.value.get_or_insert(index);
            self.move_region(&mut scatter.region);
            all.scatter.value.push(scatter);
        }
        for mut spawn in own.spawn.value {
            self.move_region(&mut spawn.region);
            for stop in spawn.patrol.value.iter_mut().flatten().chain(&mut spawn.walk_to.value) {
                *stop = self.moved_spot(stop);
            }
            all.spawn.value.push(spawn);
        }
        for mut area in own.area.value {
            self.move_region(&mut area.region);
            all.area.value.push(area);
        }
        for mut portal in own.portal.value {
            self.move_region(&mut portal.region);
            all.portal.value.push(portal);
        }
    }

    fn turn(&self) -> DQuat {
        let (sin, cos) = libm::sincos(f64::from(self.yaw).to_radians() / 2.0);
        DQuat::from_xyzw(0.0, sin, 0.0, cos)
    }

    /// A place of two numbers is `rise` above the prefab's floor.
    fn moved(&self, place: &Place, rise: f64) -> Place {
        let local = match place.coordinates {
            Coordinates::Two([x, z]) => DVec3::new(x, rise, z),
            Coordinates::Three(point) => point.into(),
        };
        Place { coordinates: Coordinates::Three((self.origin + self.turn() * local).into()), span: place.span.clone() }
    }

    fn moved_spot(&self, place: &Place) -> Place {
        let mut moved = self.moved(place, 0.0);
        if let (Coordinates::Two(_), Coordinates::Three(point), true) =
            (place.coordinates, moved.coordinates, self.is_on_ground)
        {
            moved.coordinates = Coordinates::Two(DVec3::from(point).xz().into());
        }
        moved
    }

    fn move_placing(&self, Spanned { value: placing, .. }: &mut Spanned<Placing>, rise: f64) {
        placing.at.value = Some(self.moved(&or_origin(&placing.at), rise));
        placing.rotation.value.yaw.value += self.yaw;
    }

    fn move_region(&self, Spanned { value: region, .. }: &mut Spanned<Region>) {
        region.around.value = Some(self.moved_spot(&or_origin(&region.around)));
        region.turn.value += self.yaw;
        region.yaw.value = region.yaw.map(|yaw| yaw + self.yaw);
    }
}

fn or_origin(place: &Spanned<Option<Place>>) -> Place {
    place.value.clone().unwrap_or_else(|| Place { coordinates: Coordinates::Two([0.0; 2]), span: place.span.clone() })
}
