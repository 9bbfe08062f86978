//! Whether a player can reach something that has a prompt. The page and the server ask the same questions.

use glam::DVec3;
use holm_sim::{Filter, Movement, Stepper};

use crate::{EntityId, Level};

/// Something that has a prompt.
pub struct Prompted {
    pub id: EntityId,
    pub kind: u16,
    pub position: DVec3,
    /// Whether it follows a course, and so is measured by its collider and not by its kind's size.
    pub has_course: bool,
}

impl Level {
    /// The gap between a player and a thing.
    pub fn gap_to(&self, thing: &Prompted, (feet, player): (DVec3, &Movement), seconds: f64) -> f32 {
        let middle = feet + DVec3::Y * f64::from(player.height / 2.0);
        let gap = match self.space.collider(thing.id.collider()).filter(|_| thing.has_course) {
            Some(collider) => collider.nearest_in_box(seconds, middle).distance(middle) as f32,
            None => thing.position.distance(feet) as f32 - self.kinds[usize::from(thing.kind)].movement.half_length(),
        };
        gap - player.radius
    }

    /// Whether a wall or a floor hides all of a thing from a player. A ship is never hidden, since it lies under its quay.
    pub fn hides(&self, thing: &Prompted, (feet, player): (DVec3, &Movement), seconds: f64, filter: Filter) -> bool {
        let (kind, own) = (&self.kinds[usize::from(thing.kind)], thing.id.collider());
        if kind.carrier.as_ref().is_some_and(|carrier| carrier.deck.is_some()) {
            return false;
        }
        let eyes = [0.85, 0.4].map(|share| feet + DVec3::Y * f64::from(player.height * share));
        let points = match self.space.collider(own).filter(|_| thing.has_course) {
            Some(collider) => {
                let middle = collider.placement_at(seconds).to_world(collider.shape.bounds().center());
                [collider.nearest_in_box(seconds, eyes[0]).move_towards(middle, 0.02), middle]
            }
            None => [0.5, 0.95].map(|share| thing.position + DVec3::Y * f64::from(kind.movement.height * share)),
        };
        let mut stepper = Stepper::default();
        stepper.set_time(seconds);
        stepper.set_filter(Filter { own: Some(own), ..filter });
        eyes.into_iter().all(|eye| points.into_iter().all(|point| stepper.is_walled_off(&self.space, eye, point)))
    }
}
