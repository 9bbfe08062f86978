//! The row of numbers that the renderer reads in place for each figure.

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
    /// The id of what it is aboard, or -1.
    carrier,
}

pub(crate) const ROW_LENGTH: usize = COLUMNS.len();

pub(crate) fn row(place: f64, figure: &Figure, kinds: &[KindData], remote: Option<&Remote>) -> [f64; ROW_LENGTH] {
    let (gait, rate, drift) = figure.stride(&kinds[usize::from(figure.kind)]);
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
        look: remote.and_then(|remote| remote.appearance.as_ref()?.look).unwrap_or(figure.kind).into(),
        carrier: figure.carrier.map_or(-1.0, |carrier| carrier.0.into()),
    };
    row.to_array()
}
