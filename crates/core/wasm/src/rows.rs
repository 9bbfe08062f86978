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
    /// It is -1 for the player's own.
    place,
    id,
    kind,
    x,
    y,
    z,
    yaw,
    head_yaw,
    head_pitch,
    gait,
    rate,
    drift,
    revision,
    /// The kind that it is drawn as, which for a player may be an avatar.
    look,
    /// The id of the ship or the gun that it is aboard, or -1.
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
        head_yaw: figure.head_yaw.into(),
        head_pitch: figure.head_pitch.into(),
        gait: (gait as u8).into(),
        rate: rate.into(),
        drift: drift.into(),
        revision: remote.map_or(0, |remote| remote.revision).into(),
        look: remote.and_then(|remote| remote.appearance.as_ref()?.look).unwrap_or(figure.kind).into(),
        carrier: figure.carrier.map_or(-1.0, |carrier| carrier.0.into()),
    };
    row.to_array()
}
