//! A `surface`: a preset's name, or a table.

use holm_format::{self as format, Either, Spanned, SurfacePreset};
use holm_sim::Surface;

use crate::scene::SurfaceLook;

pub(crate) type Written = Spanned<Option<Either<SurfacePreset, format::Surface>>>;

pub(crate) fn build(written: &Written) -> Option<Surface> {
    Some(match written.as_ref()? {
        Either::First(SurfacePreset::Ice) => Surface { grip: 0.08, ..Surface::PLAIN },
        Either::First(SurfacePreset::Trampoline) => Surface { bounce: 5.0, ..Surface::PLAIN },
        Either::First(SurfacePreset::Conveyor) => Surface { conveyor: 3.0, ..Surface::PLAIN },
        Either::First(SurfacePreset::Boost) => Surface { boost: 32.0, ..Surface::PLAIN },
        Either::First(SurfacePreset::Ladder) => Surface { is_ladder: true, ..Surface::PLAIN },
        Either::First(SurfacePreset::Water) => Surface { is_water: true, ..Surface::PLAIN },
        Either::Second(it) => {
            Surface { grip: *it.grip, bounce: *it.bounce, conveyor: *it.conveyor, boost: *it.boost, ..Surface::PLAIN }
        }
    })
}

/// A surface that does several things is drawn as the one that matters most to a player.
pub(crate) fn look(surface: Option<Surface>) -> Option<SurfaceLook> {
    let surface = surface?;
    let kinds = [
        ("water", surface.is_water),
        ("ladder", surface.is_ladder),
        ("conveyor", surface.conveyor != 0.0),
        ("boost", surface.boost > 0.0),
        ("trampoline", surface.bounce > 0.0),
        ("ice", surface.grip < 1.0),
    ];
    Some(SurfaceLook { kind: kinds.into_iter().find(|(_, applies)| *applies)?.0, speed: surface.conveyor })
}
