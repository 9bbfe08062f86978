//! A map's `[[location]]` entries: parts of it that are loaded on approach.

use glam::{DVec2, Vec3Swizzles};
use holm_engine::LocationDef;
use holm_format as format;
use holm_protocol::{Piece, encode, piece_id};
use holm_sim::Space;

use super::areas::{self, Area};
use super::places::Ground;
use super::props::Props;
use super::spawns::{self, Spawn};
use super::{chart, markers};
use crate::Common;
use crate::assets::Assets;
use crate::scene::{self, Chart};

pub(super) struct Location {
    pub(super) def: LocationDef,
    pub(super) look: scene::Location,
    pub(super) chart: Chart,
    pub(super) spawns: Vec<Spawn>,
}

/// Builds the locations. Adds their colliders to `whole`, and their areas to `areas`, since areas are never unloaded.
pub(super) fn build(
    written: &[format::Location],
    (ground, whole): (&Ground, &mut Space),
    view_distance: f32,
    common: &Common,
    assets: &mut Assets,
    areas: &mut Vec<Area>,
) -> Vec<Location> {
    let mut locations = Vec::new();
    for location in written {
        let centre = location.at.as_ref().map_or(DVec2::ZERO, |at| ground.position(at).xz());
        let (ground, label) = (ground.about(centre), location.label.as_deref().unwrap_or_default());
        let props = Props::of_contents(&location.contents, Vec::new(), &ground, assets);
        for span in &props.parts.spans {
            span.report(
                "scenery in a location cannot have a `name` or `tags`",
                "move it out of the location, or spawn a solid kind",
            );
        }
        let mut spawns = spawns::build(&location.contents, common, &ground);
        areas.extend(areas::build(&location.contents, &ground, &common.maps));
        let mut pieces = props.pieces();
        if pieces.len() > Piece::MOST_IN_A_LOCATION {
            location.span.report("a location has at most 65,536 solid props", "split it up");
            pieces.clear();
        }
        for (index, piece) in pieces.iter().enumerate() {
            piece.add_to(whole, piece_id(locations.len(), index));
        }
        for layout in &props.layouts {
            markers::read(layout, whole, common, &mut spawns, areas);
        }
        spawns.retain(|spawn| spawn.def.kind != common.kinds.player);

        let corners = pieces.iter().flat_map(|it| {
            it.triangles.as_flattened().iter().chain(&BOX_CORNERS).map(|corner| it.placement.to_world(*corner).xz())
        });
        let drawn = props.drawn.iter().flat_map(|it| it.placements.chunks(9)).map(|it| DVec2::new(it[0], it[2]));
        let offsets: Vec<DVec2> = corners
            .chain(drawn)
            .chain(spawns.iter().map(|it| it.def.region.centre))
            .map(|spot| spot - centre)
            .collect();
        let [radius, half] = [DVec2::length, |it: DVec2| it.abs().max_element()]
            .map(|measure| offsets.iter().copied().map(measure).fold(8.0, f64::max) + 4.0);
        let url = assets.serve("location", "application/octet-stream", encode(&pieces));
        locations.push(Location {
            look: scene::Location {
                at: centre.into(),
                reach: radius as f32 + view_distance + LocationDef::MARGIN_METRES,
                url,
                props: props.drawn,
                lights: props.lights,
            },
            def: LocationDef {
                centre,
                radius: radius as f32,
                pieces,
                spawns: spawns.iter().map(|spawn| spawn.def.clone()).collect(),
            },
            chart: chart::draw(whole, centre, 2.0 * half, label, assets),
            spawns,
        });
    }
    locations
}

const BOX_CORNERS: [glam::Vec3; 4] =
    [glam::vec3(0.5, 0.0, 0.5), glam::vec3(-0.5, 0.0, 0.5), glam::vec3(0.5, 0.0, -0.5), glam::vec3(-0.5, 0.0, -0.5)];
