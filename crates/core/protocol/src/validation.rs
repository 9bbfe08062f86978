//! Refuses numbers that decode, but that no world makes and the simulation cannot take. The bounds are generous.

use holm_sim::{Body, Controller, Directions, Mode, Movement, Placement, Route, Surface};

use crate::{Appearance, KindData, Malformed, SolidData};

const MOST_METRES: f32 = 1e7;
const MOST_BODY_METRES: f32 = 1000.0;
const MOST_RATE: f32 = 1e5;

pub trait Validate {
    fn is_valid(&self) -> bool;

    fn check(&self) -> Result<(), Malformed> {
        self.is_valid().then_some(()).ok_or(Malformed("a number out of range"))
    }
}

fn are_within(most: f32, numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(|number| number.abs() <= most)
}

impl Validate for Movement {
    fn is_valid(&self) -> bool {
        let ways = [self.acceleration, self.speed].map(|Directions { forward, back, side }| [forward, back, side]);
        let dash = self.dash.map(|it| [it.speed, it.seconds, it.cooldown]).unwrap_or_default();
        let rest = [self.friction, self.gravity, self.jump, self.run, self.air_control, self.step, self.max_gradient];
        let (lengths, handling) = match self.mode {
            Mode::Sail(hull) => ([hull.length, 1.0], [hull.turn, 0.0, 0.0, 0.0]),
            Mode::Wheels(it) => ([it.length, it.suspension], [it.turn, it.brake, it.grip, it.drift]),
            Mode::Walk | Mode::Fly | Mode::Passive => ([1.0; 2], [0.0; 4]),
        };
        let sizes = [self.height, self.radius, lengths[0], lengths[1]];
        let mut rates = ways.into_iter().flatten().chain(dash).chain(rest).chain(handling);
        rates.all(|rate| (0.0..=MOST_RATE).contains(&rate))
            && sizes.iter().all(|size| (1e-3..=MOST_BODY_METRES).contains(size))
    }
}

impl Validate for Body {
    fn is_valid(&self) -> bool {
        let is_controller_valid = match self.controller {
            Controller::Sail(state) => are_within(MOST_RATE, [state.heading, state.spin, state.sail, state.rudder]),
            Controller::Wheels(it) => {
                let slopes = [it.slope, it.slope_rate].into_iter().flat_map(|slope| slope.to_array());
                are_within(MOST_RATE, slopes.chain([it.heading, it.spin, it.throttle, it.steering]))
            }
            Controller::Fly(state) => {
                are_within(MOST_METRES, state.destination.unwrap_or_default().as_vec3().to_array())
            }
            Controller::Deck(deck, _) => {
                deck.half_size.extend(deck.height).to_array().iter().all(|size| (0.0..=MOST_BODY_METRES).contains(size))
            }
            Controller::Walk(_) | Controller::Seated | Controller::Passive => true,
        };
        let walk = self.walk_state().copied().unwrap_or_default();
        let places = [self.position.as_vec3(), walk.anchor.map(|anchor| anchor.offset).unwrap_or_default()];
        is_controller_valid
            && are_within(MOST_METRES, places.iter().flat_map(|place| place.to_array()))
            && are_within(
                MOST_RATE,
                self.velocity.to_array().into_iter().chain(walk.wall.unwrap_or_default().to_array()),
            )
    }
}

impl Validate for Placement {
    fn is_valid(&self) -> bool {
        are_within(MOST_METRES, [self.position.as_vec3(), self.scale].iter().flat_map(|it| it.to_array()))
            && are_within(2.0, self.rotation.to_array())
    }
}

impl Validate for Route {
    fn is_valid(&self) -> bool {
        are_within(
            MOST_METRES,
            self.stops.iter().flat_map(|stop| stop.to_array()).chain([self.speed, self.pause, self.spin]),
        ) && self.swing.is_none_or(|it| are_within(MOST_RATE, [it.angle, it.length, it.seconds, 1.0 / it.seconds]))
    }
}

impl<T: Validate> Validate for Option<T> {
    fn is_valid(&self) -> bool {
        self.as_ref().is_none_or(T::is_valid)
    }
}

impl Validate for Surface {
    fn is_valid(&self) -> bool {
        [self.grip, self.bounce, self.conveyor.abs(), self.boost].iter().all(|it| (0.0..=MOST_BODY_METRES).contains(it))
    }
}

impl Validate for SolidData {
    fn is_valid(&self) -> bool {
        are_within(MOST_METRES, [self.size, self.centre].iter().flat_map(|it| it.to_array())) && self.surface.is_valid()
    }
}

impl Validate for KindData {
    fn is_valid(&self) -> bool {
        let light = self.light.map(|it| [it.gravity, it.bounce, it.drag, it.friction, it.kick]).unwrap_or_default();
        let mut radii = self.light.map(|it| it.radius).into_iter().chain(self.rolling_radius);
        self.movement.is_valid()
            && self.solid.is_valid()
            && light.iter().all(|rate| (0.0..=MOST_RATE).contains(rate))
            && radii.all(|radius| (1e-3..=MOST_BODY_METRES).contains(&radius))
    }
}

impl Validate for Appearance {
    fn is_valid(&self) -> bool {
        let is_course_valid = self.course.as_deref().is_none_or(|course| {
            let (shift, turn) = course.offset.as_deref().copied().unwrap_or_default();
            course.route.as_deref().is_none_or(Route::is_valid)
                && are_within(MOST_METRES, shift.to_array())
                && are_within(2.0, turn.to_array())
        });
        is_course_valid && self.scale().to_array().iter().all(|scale| (1e-3..=MOST_BODY_METRES).contains(scale))
    }
}
