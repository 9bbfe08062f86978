//! Hinges, sliders, ropes and springs.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Quat, Vec3};
use holm_protocol::Rope;
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, Pose,
    RigidBodyBuilder, RigidBodyHandle, RopeJointBuilder, SpringJointBuilder,
};

use super::zone::Zone;
use crate::state::MapState;
use crate::{Handle, Refusal};

const MOST_ON_ONE_ENTITY: usize = 16;
/// How quickly a motor reaches its speed, per second.
const MOTOR_GAIN: f32 = 50.0;
/// A spring's usual stiffness and damping, for each kilogram of its body.
const STIFFNESS: f32 = 30.0;
const DAMPING: f32 = 1.0;

/// Places and axes are in the map's space, as things stand when it is made.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub other: JointEnd,
    /// A hinge's pivot, or where a rope or a spring is tied to the body.
    pub at: Option<DVec3>,
    pub kind: JointKind,
}

#[derive(Clone, Copy, Debug)]
pub enum JointEnd {
    Entity(Handle),
    Place(DVec3),
}

/// Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub enum JointKind {
    Hinge { axis: Vec3, limits: Option<[f32; 2]>, speed: Option<f32> },
    Slider { axis: Vec3, limits: Option<[f32; 2]>, speed: Option<f32> },
    Rope { length: Option<f32> },
    Spring { length: Option<f32>, stiffness: Option<f32>, damping: Option<f32> },
}

#[derive(Default)]
pub(super) struct Joints {
    records: BTreeMap<u32, Record>,
    /// Each entity that is at either end of a joint, with that joint.
    ends: BTreeSet<(Handle, u32)>,
    last_id: u32,
}

struct Record {
    zone: u32,
    joint: ImpulseJointHandle,
    own: (Handle, RigidBodyHandle),
    other: Option<Handle>,
    /// The body that stands for the other end, unless that is a rigid body itself.
    anchor: Option<RigidBodyHandle>,
    rope: Option<Rope>,
}

impl Joints {
    pub(super) fn of(&self, handle: Handle) -> Vec<u32> {
        self.ends.range((handle, 0)..=(handle, u32::MAX)).map(|(_, id)| *id).collect()
    }

    pub(super) fn add(
        &mut self,
        state: &mut MapState,
        (zone_id, zone): (u32, &mut Zone),
        own: (Handle, RigidBodyHandle),
        other_body: Option<RigidBodyHandle>,
        joint: &Joint,
    ) -> Result<u32, Refusal> {
        let (other, other_pose) = match joint.other {
            JointEnd::Entity(other) if other == own.0 => {
                return Err(Refusal::Unfit("a body cannot be joined to itself"));
            }
            JointEnd::Entity(other) => {
                (Some(other), zone.pose_of(state, state.entities.get(other).ok_or(Refusal::Gone)?))
            }
            JointEnd::Place(place) => (None, Pose::from_translation((place - zone.origin).as_vec3())),
        };
        if self.of(own.0).len() >= MOST_ON_ONE_ENTITY {
            return Err(Refusal::Unfit("a body has at most 16 joints"));
        }
        let anchor = other_body
            .is_none()
            .then(|| zone.world.insert_body(RigidBodyBuilder::kinematic_position_based().pose(other_pose)));
        let first = other_body.or(anchor).ok_or(Refusal::Gone)?;
        let (body, at) = (&zone.world.bodies[own.1], joint.at.map(|at| (at - zone.origin).as_vec3()));
        let poses = [*zone.world.bodies[first].position(), *body.position()];
        let built = build(joint.kind, poses, at, body.mass());
        let rope = matches!(joint.kind, JointKind::Rope { .. } | JointKind::Spring { .. }).then(|| {
            let base = other.and_then(|it| state.entities.get(it)).map_or(DVec3::ZERO, |it| it.body.position);
            let to = (zone.origin + other_pose.translation.as_dvec3() - base).as_vec3();
            Rope { from: built.local_anchor2(), entity: other.map(Handle::id), to }
        });
        let joint = zone.world.insert_impulse_joint(first, own.1, built);
        self.last_id += 1;
        self.records.insert(self.last_id, Record { zone: zone_id, joint, own, other, anchor, rope });
        self.ends.extend(other.into_iter().chain([own.0]).map(|end| (end, self.last_id)));
        self.describe_ropes(state, own.0);
        Ok(self.last_id)
    }

    pub(super) fn remove(&mut self, state: &mut MapState, zones: &mut BTreeMap<u32, Zone>, id: u32) {
        let Some(record) = self.records.remove(&id) else { return };
        for end in record.other.into_iter().chain([record.own.0]) {
            self.ends.remove(&(end, id));
        }
        if let Some(zone) = zones.get_mut(&record.zone) {
            zone.world.remove_impulse_joint(record.joint);
            if let Some(anchor) = record.anchor {
                zone.world.remove_body(anchor);
            }
            zone.is_awake = true;
        }
        self.describe_ropes(state, record.own.0);
    }

    /// Moves the bodies that stand for other entities to where those now are.
    pub(super) fn move_anchors(&self, state: &MapState, zones: &mut BTreeMap<u32, Zone>) {
        for record in self.records.values() {
            let Some((anchor, other)) = record.anchor.zip(record.other.and_then(|it| state.entities.get(it))) else {
                continue;
            };
            let Some(zone) = zones.get_mut(&record.zone) else { continue };
            let pose = zone.pose_of(state, other);
            if *zone.world.bodies[anchor].position() != pose {
                zone.world.bodies[anchor].set_next_kinematic_position(pose);
                zone.world.wake_up(record.own.1, true);
                zone.is_awake = true;
            }
        }
    }

    fn describe_ropes(&self, state: &mut MapState, handle: Handle) {
        let own = self.of(handle).into_iter().map(|id| &self.records[&id]).filter(|record| record.own.0 == handle);
        let ropes = own.filter_map(|record| record.rope).collect();
        state.entities.change_appearance(handle, |appearance| appearance.ropes = ropes);
    }
}

/// `poses` are those of the other end and of the body.
fn build(kind: JointKind, poses: [Pose; 2], at: Option<Vec3>, mass: f32) -> GenericJoint {
    let tied = at.unwrap_or(poses[1].translation);
    let (anchor, present) = (poses[1].inverse_transform_point(tied), tied.distance(poses[0].translation));
    let about = |locked, free, point, axis: Vec3, limits: Option<[f32; 2]>, speed: Option<f32>| {
        let frame = Pose::from_parts(point, Quat::from_rotation_arc(Vec3::X, axis));
        let mut joint = GenericJointBuilder::new(locked)
            .local_frame1(poses[0].inverse() * frame)
            .local_frame2(poses[1].inverse() * frame)
            .contacts_enabled(false);
        if let Some(limits) = limits {
            joint = joint.limits(free, limits);
        }
        if let Some(speed) = speed {
            joint = joint.motor_velocity(free, speed, MOTOR_GAIN);
        }
        joint.build()
    };
    match kind {
        JointKind::Hinge { axis, limits, speed } => about(
            JointAxesMask::LOCKED_REVOLUTE_AXES,
            JointAxis::AngX,
            at.unwrap_or(poses[0].translation),
            axis,
            limits,
            speed,
        ),
        JointKind::Slider { axis, limits, speed } => {
            about(JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX, tied, axis, limits, speed)
        }
        JointKind::Rope { length } => {
            RopeJointBuilder::new(length.unwrap_or(present).max(0.01)).local_anchor2(anchor).build().into()
        }
        JointKind::Spring { length, stiffness, damping } => {
            let (stiffness, damping) = (stiffness.unwrap_or(STIFFNESS * mass), damping.unwrap_or(DAMPING * mass));
            let spring = SpringJointBuilder::new(length.unwrap_or(present), stiffness, damping);
            spring.spring_model(MotorModel::ForceBased).local_anchor2(anchor).build().into()
        }
    }
}
