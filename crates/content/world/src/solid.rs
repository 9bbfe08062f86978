//! Kinds that have a shape of their own: solid things, rigid bodies, blocks and wheeled vehicles.

use glam::{Quat, Vec3, Vec3Swizzles};
use holm_engine::{RigidDef, RigidShape};
use holm_format::{self as format, Either, Keyword, SolidShape as Shape};
use holm_protocol::{MeshData, SolidData};
use holm_sim::{Chassis, Directions, Layer, LightBody, Mode, Movement};

use crate::figure::Figure;
use crate::{scene, shapes, surface};

/// A lighter body is kicked, and does not block. A body of the second mass stops vehicles too.
const LIGHT_KILOGRAMS: f32 = 5.0;
const HEAVY_KILOGRAMS: f32 = 300.0;
const BLOCK_KILOGRAMS_PER_CUBIC_METRE: f32 = 400.0;
/// The width and the height of a vehicle with no model, as shares of its length.
const PLAIN_VEHICLE: [f32; 2] = [0.6, 0.4];

/// A kind's shape, in the terms of each part that needs it.
#[derive(Default)]
pub(crate) struct Solid {
    pub(crate) data: Option<SolidData>,
    pub(crate) look: Option<scene::Solid>,
    pub(crate) rigid: Option<RigidDef>,
    pub(crate) light: Option<LightBody>,
    pub(crate) rolling_radius: Option<f32>,
    pub(crate) is_fixture: bool,
    /// Whether it has a shape only to be drawn and touched.
    pub(crate) is_passable: bool,
}

/// A kind's model as it collides, turned to face +Z.
struct Geometry {
    mesh: MeshData,
    low: Vec3,
    size: Vec3,
}

pub(crate) struct Builder<'a> {
    kind: &'a format::Kind,
    geometry: Option<Geometry>,
    /// The meshes of all kinds, which come first among those of every level.
    meshes: &'a mut Vec<MeshData>,
}

impl<'a> Builder<'a> {
    /// Builds a kind's shape, if it has one, and sets how it moves to suit.
    pub(crate) fn build(
        kind: &'a format::Kind,
        figure: Option<&Figure>,
        movement: &mut Movement,
        meshes: &'a mut Vec<MeshData>,
    ) -> Solid {
        let is_solid = !matches!(*kind.solid, Either::First(false));
        let has_seat = !matches!(*kind.seat, Either::First(false));
        let has_shape = is_solid
            || has_seat
            || kind.size.is_some()
            || kind.body.is_some()
            || kind.vehicle.is_some()
            || kind.block.is_some();
        if !has_shape {
            kind.surface.forbid(", or the kind must have `solid = true`");
            return Solid::default();
        }
        let mut builder = Self { kind, geometry: figure.and_then(Geometry::of), meshes };
        let walks = kind.movement.is_written()
            || kind.wander.is_written()
            || kind.flee.is_written()
            || kind.follow.is_written();
        if let Some(vehicle) = kind.vehicle.as_ref() {
            builder.vehicle(vehicle, movement)
        } else if let Some(body) = kind.body.as_ref() {
            builder.body(body, movement)
        } else if let Some(block) = kind.block.as_ref() {
            builder.block(block, movement)
        } else if walks || (*kind.floats && kind.size.is_none() && !has_seat) {
            builder.character(movement)
        } else {
            builder.fixture(is_solid, movement)
        }
    }

    fn fixture(&mut self, is_solid: bool, movement: &mut Movement) -> Solid {
        let shape = self.named_shape().unwrap_or(if self.geometry.is_some() { Shape::Mesh } else { Shape::Box });
        let (mut data, look) = self.shape(shape, self.size(*self.kind.size), Layer::Fixed, movement);
        data.surface = surface::build(&self.kind.surface);
        if data.surface.is_some_and(|surface| surface.is_water) && shape != Shape::Box {
            self.kind.surface.span.report("only a box can be water", "write `solid = \"box\"`");
        }
        movement.mode = Mode::Passive;
        let look = scene::Solid { surface: surface::look(data.surface), ..look };
        Solid {
            data: Some(data),
            look: Some(look),
            is_fixture: true,
            is_passable: !is_solid && data.surface.is_none(),
            ..Solid::default()
        }
    }

    /// A character that blocks the way is drawn as any other is.
    fn character(&mut self, movement: &mut Movement) -> Solid {
        let reason = " of a kind that moves by itself: a character has a `height`, and a thing is moved with `moveTo`";
        self.kind.size.forbid(reason);
        self.kind.surface.forbid(reason);
        let shape = self.named_shape().unwrap_or(Shape::Cylinder);
        if matches!(shape, Shape::Hull | Shape::Mesh) {
            self.kind.solid.span.report("a character's model bends, so it cannot be its shape", "write `solid = true`");
        }
        let size = Vec3::new(2.0 * movement.radius, movement.height, 2.0 * movement.radius);
        Solid { data: Some(self.shape(shape, size, Layer::Loose, &mut movement.clone()).0), ..Solid::default() }
    }

    fn body(&mut self, body: &format::Body, movement: &mut Movement) -> Solid {
        let usual = if body.radius.is_some() {
            Shape::Sphere
        } else if self.geometry.is_some() {
            Shape::Hull
        } else {
            Shape::Box
        };
        let shape = body.shape.or(self.named_shape()).unwrap_or(usual);
        let mut size = self.size(body.size.or(*self.kind.size));
        match (shape, *body.radius) {
            (Shape::Mesh, _) => body.span.report("a body cannot be a \"mesh\"", "write `shape = \"hull\"`"),
            (Shape::Sphere, radius) => size = Vec3::splat(radius.map_or(size.max_element(), |radius| 2.0 * radius)),
            (Shape::Capsule | Shape::Cylinder, Some(radius)) => size = Vec3::new(2.0 * radius, size.y, 2.0 * radius),
            _ => body.radius.forbid(" of this shape, which has a `size`"),
        }
        let is_ball = shape == Shape::Sphere;
        let rigid = RigidDef {
            shape: match shape {
                Shape::Box => RigidShape::Box,
                Shape::Sphere => RigidShape::Sphere,
                Shape::Capsule => RigidShape::Capsule,
                Shape::Cylinder => RigidShape::Cylinder,
                Shape::Wedge | Shape::Hull | Shape::Mesh => RigidShape::Hull,
            },
            size,
            mass: body.mass.unwrap_or(if is_ball { 1.0 } else { 20.0 }),
            friction: *body.friction,
            bounce: *body.bounce,
            drag: body.drag.unwrap_or(if is_ball { 0.5 } else { 0.1 }),
            buoyancy: *body.buoyancy,
            gravity: *body.gravity,
            is_block: false,
        };
        let RigidDef { gravity, bounce, drag, .. } = rigid;
        let (radius, friction) = (size.y / 2.0, if is_ball { 0.0 } else { rigid.friction });
        let light = (rigid.mass < LIGHT_KILOGRAMS).then_some(LightBody {
            radius,
            gravity,
            bounce,
            drag,
            friction,
            kick: *body.kick,
        });
        if light.is_none() {
            body.kick.forbid(" of a body of 5 kg or more, which players push");
        }
        Solid { light, rolling_radius: is_ball.then_some(radius), ..self.rigid(shape, rigid, movement) }
    }

    fn block(&mut self, block: &Either<[f32; 3], format::Block>, movement: &mut Movement) -> Solid {
        let (size, mass) = match block {
            Either::First(size) => (Vec3::from(*size), None),
            Either::Second(block) => (Vec3::from(*block.size), *block.mass),
        };
        let mass = mass.unwrap_or(size.element_product() * BLOCK_KILOGRAMS_PER_CUBIC_METRE).max(LIGHT_KILOGRAMS);
        let (friction, gravity) = (0.7, 9.8);
        let rigid = RigidDef {
            shape: RigidShape::Box,
            size,
            mass,
            friction,
            bounce: 0.0,
            drag: 0.0,
            buoyancy: 0.0,
            gravity,
            is_block: true,
        };
        self.rigid(Shape::Box, rigid, movement)
    }

    fn rigid(&mut self, shape: Shape, rigid: RigidDef, movement: &mut Movement) -> Solid {
        self.kind.surface.forbid(" of a body, which has a `friction` and a `bounce`");
        let layer = if rigid.mass < HEAVY_KILOGRAMS { Layer::Loose } else { Layer::Heavy };
        let (data, look) = self.shape(shape, rigid.size, layer, movement);
        (movement.mode, movement.gravity) = (Mode::Passive, rigid.gravity);
        let (data, look) =
            (SolidData { turns_about_centre: true, ..data }, scene::Solid { pivot: rigid.size.y / 2.0, ..look });
        Solid { data: Some(data), look: Some(look), rigid: Some(rigid), ..Solid::default() }
    }

    fn vehicle(&mut self, vehicle: &format::Vehicle, movement: &mut Movement) -> Solid {
        let reason = " of a vehicle, which has a `length` and a `width`";
        self.kind.size.forbid(reason);
        self.kind.height.forbid(reason);
        self.kind.surface.forbid(" of a vehicle");
        let plain = Vec3::new(PLAIN_VEHICLE[0], PLAIN_VEHICLE[1], 1.0);
        let drawn = self.geometry.as_ref().map_or(plain, |it| it.size / it.size.z) * *vehicle.length;
        let size = drawn.with_x(vehicle.width.unwrap_or(drawn.x));
        if vehicle.width.is_some_and(|width| width > *vehicle.length) {
            vehicle.width.span.report("this vehicle's `width` is more than its `length`", "make it longer");
        }
        let (data, mut look) = self.shape(Shape::Box, size, Layer::Loose, movement);
        // A model keeps its proportions, whatever width it collides with.
        if let Some(geometry) = &self.geometry {
            (look.model_scale, look.model_offset) = geometry.fit(drawn);
        }
        let chassis = Chassis {
            length: *vehicle.length,
            turn: vehicle.turn.to_radians(),
            brake: *vehicle.brake,
            grip: *vehicle.grip,
            drift: *vehicle.drift,
            suspension: *vehicle.suspension,
        };
        *movement = Movement {
            speed: Directions::all(*vehicle.speed),
            acceleration: Directions::all(*vehicle.acceleration),
            gravity: *vehicle.gravity,
            radius: size.x.min(size.z) / 2.0,
            mode: Mode::Wheels(chassis),
            flies: *vehicle.flies,
            ..*movement
        };
        Solid { data: Some(data), look: Some(look), ..Solid::default() }
    }

    fn named_shape(&self) -> Option<Shape> {
        if let Either::Second(shape) = *self.kind.solid { Some(shape) } else { None }
    }

    /// The size that is written, or else the model's, scaled to the kind's `height` if that is written.
    fn size(&self, written: Option<[f32; 3]>) -> Vec3 {
        if let Some(size) = written {
            self.kind.height.forbid(", since there is a `size`");
            return size.into();
        }
        let own = self.geometry.as_ref().map_or(Vec3::ONE, |geometry| geometry.size);
        let size = if self.kind.height.is_written() { own * *self.kind.height / own.y } else { own };
        size.min(Vec3::splat(2000.0))
    }

    /// Makes the collider and the look of a shape that fills `size`, and gives the body that size.
    fn shape(&mut self, shape: Shape, size: Vec3, layer: Layer, movement: &mut Movement) -> (SolidData, scene::Solid) {
        let (model_scale, model_offset) =
            self.geometry.as_ref().map_or(([1.0; 3], [0.0; 3]), |geometry| geometry.fit(size));
        let centre = Vec3::Y * size.y / 2.0;
        let fitted = self.geometry.as_ref().map(|it| {
            let place = |vertex: &Vec3| *vertex * Vec3::from(model_scale) + Vec3::from(model_offset) - centre;
            MeshData { vertices: it.mesh.vertices.iter().map(place).collect(), ..it.mesh.clone() }
        });
        if fitted.is_none() && matches!(shape, Shape::Hull | Shape::Mesh) {
            self.kind.figure.model.require("\"models/crate.glb\"");
        }
        let mesh = match shape {
            Shape::Box => None,
            Shape::Sphere => shapes::sphere(size),
            Shape::Capsule => shapes::capsule(size),
            Shape::Cylinder => shapes::cylinder(size),
            Shape::Wedge => shapes::wedge(size),
            Shape::Hull => fitted.and_then(|mesh| shapes::simplified_hull(&mesh.vertices, size)),
            Shape::Mesh => fitted,
        };
        let scale = if mesh.is_some() { Vec3::ONE } else { size };
        let mesh = mesh.map(|mesh| add_mesh(self.meshes, mesh));
        (movement.height, movement.radius) = (size.y.min(1000.0), size.xz().max_element() / 2.0);
        movement.step = movement.step.min(size.y / 4.0);
        let drawn = if matches!(shape, Shape::Hull | Shape::Mesh) { Shape::Box } else { shape };
        (
            SolidData { mesh, size: scale, centre, turns_about_centre: false, surface: None, layer },
            scene::Solid {
                shape: drawn.word(),
                size: size.into(),
                model_scale,
                model_offset,
                pivot: 0.0,
                surface: None,
            },
        )
    }
}

pub(crate) fn add_mesh(meshes: &mut Vec<MeshData>, mesh: MeshData) -> u32 {
    meshes.push(mesh);
    meshes.len() as u32 - 1
}

impl Geometry {
    fn of(figure: &Figure) -> Option<Self> {
        let (mut mesh, turn) = (figure.model.collision_mesh(false), Quat::from_rotation_y(-figure.look.facing));
        for vertex in &mut mesh.vertices {
            *vertex = turn * *vertex;
        }
        let corners = figure.model.facts.parts.iter().filter(|part| !part.is_collider).flat_map(|part| &part.vertices);
        let corners = corners.map(|vertex| turn * *vertex).chain(mesh.vertices.iter().copied());
        let (low, high) = (corners.clone().reduce(Vec3::min)?, corners.reduce(Vec3::max)?);
        Some(Self { mesh, low, size: (high - low).max(Vec3::splat(0.01)) })
    }

    /// The scale and then the offset that make the model fill a size, with the middle of its base at the origin.
    fn fit(&self, size: Vec3) -> ([f32; 3], [f32; 3]) {
        let scale = size / self.size;
        (scale.into(), (-(self.low + self.size.with_y(0.0) / 2.0) * scale).into())
    }
}
