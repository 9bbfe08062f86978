//! The row of numbers that the renderer reads in place for each figure.

use glam::Vec3;
use holm_client::{Figure, Remote};
use holm_protocol::KindData;

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {
        struct Row {
            $($(#[$doc])* $name: f64),*
        }

        pub(crate) const COLUMNS: &[&str] = &[$(stringify!($name)),*];

        impl Row {
            fn to_array(&self) -> [f64; ROW_LENGTH] {
                [$(self.$name),*]
            }
        }
    };
}

columns! {
    /// The figure's index in the roster, or -1 for the player's own avatar.
    place,
    id,
    kind,
    x,
    y,
    z,
    yaw,
    pitch,
    roll,
    /// Where its head looks or its turret points, from its own yaw.
    aim_yaw,
    aim_pitch,
    /// A vehicle's throttle and steering, each from -1 to 1.
    throttle,
    steering,
    gait,
    rate,
    drift,
    revision,
    /// The kind that it is drawn as, which for a player may be an avatar.
    look,
    /// The id of what it is aboard or attached to, or -1.
    carrier,
    /// Which of the scene's parts it is, or -1.
    part,
    scale_x,
    scale_y,
    scale_z,
    hidden,
    seated,
    /// Its speed along its own Z.
    speed,
    /// 1 if its position and angles need no smoothing.
    fixed,
}

pub(crate) const ROW_LENGTH: usize = COLUMNS.len();

pub(crate) fn row(place: f64, figure: &Figure, kinds: &[KindData], remote: Option<&Remote>) -> [f64; ROW_LENGTH] {
    let (gait, rate, drift) = figure.stride(&kinds[usize::from(figure.kind)]);
    let look = remote.and_then(|remote| remote.appearance.as_deref());
    let scale = look.and_then(|look| look.scale).unwrap_or(Vec3::ONE).as_dvec3();
    let is_vehicle = kinds[usize::from(figure.kind)].movement.mode.is_vehicle();
    let row = Row {
        place,
        id: figure.id.0.into(),
        kind: figure.kind.into(),
        x: figure.position.x,
        y: figure.position.y,
        z: figure.position.z,
        yaw: figure.yaw.into(),
        pitch: figure.tilt.x.into(),
        roll: figure.tilt.y.into(),
        aim_yaw: figure.aim.x.into(),
        aim_pitch: figure.aim.y.into(),
        throttle: figure.drive.throttle.into(),
        steering: figure.drive.steering.into(),
        gait: (gait as u8).into(),
        rate: rate.into(),
        drift: drift.into(),
        revision: remote.map_or(0, |remote| remote.revision).into(),
        look: look.and_then(|look| look.look).unwrap_or(figure.kind).into(),
        carrier: figure.carrier.map_or(-1.0, |carrier| carrier.0.into()),
        part: look.and_then(|look| look.part).map_or(-1.0, f64::from),
        scale_x: scale.x,
        scale_y: scale.y,
        scale_z: scale.z,
        hidden: look.is_some_and(|look| look.is_hidden).into(),
        seated: look.is_some_and(|look| look.is_seated).into(),
        speed: if is_vehicle { figure.velocity.dot(figure.orientation().yaw.axes().0).into() } else { 0.0 },
        fixed: figure.is_exact.into(),
    };
    row.to_array()
}
