//! A map's `[[area]]` and `[[portal]]` entries.

use glam::DVec3;
use holm_engine::{AreaDef, Portal, Region};
use holm_format::{self as format, Contents, Span, same_name};

use super::places::Ground;
use crate::kinds::build_tags;

const MAX_AREAS: usize = 10_000;
/// The height of an area that is given a floor but no height.
const USUAL_HEIGHT: f32 = 3.0;

pub(crate) struct Area {
    pub(crate) def: AreaDef,
    pub(crate) tags: Vec<String>,
    /// The middle of the area, on its floor.
    pub(crate) position: DVec3,
    /// The label and colour of a portal that is drawn.
    pub(crate) sign: Option<(String, String)>,
    pub(crate) span: Span,
    /// A problem with where a portal leads is reported here.
    pub(crate) arrive_span: Span,
}

/// `maps` lists all the maps of the world.
pub(super) fn build(contents: &Contents, ground: &Ground, maps: &[&str]) -> Vec<Area> {
    let mut areas = Vec::new();
    for area in contents.area.iter() {
        if !area.tags.is_written() {
            area.name.require("\"pond\"");
        }
        let name = area.name.as_deref().unwrap_or_default();
        areas.push(Area { tags: build_tags(&area.tags), ..build_one(name, &area.region, *area.height, 5.0, ground) });
    }
    for portal in contents.portal.iter() {
        let mut area = build_one(&portal.name, &portal.region, *portal.height, 1.2, ground);
        let to = portal.to.as_ref().and_then(|to| to.find_in(maps)).map(|index| maps[index]);
        let label = portal.label.as_deref().or(to).unwrap_or_default();
        area.sign = portal.visible.then(|| (label.into(), portal.colour.value.clone()));
        let arrive = portal.arrive.as_ref().map(|name| name.text.trim().into());
        area.def.portal = to.map(|map| Portal { map: map.into(), arrive });
        area.arrive_span = portal.arrive.span.clone();
        areas.push(area);
    }
    areas
}

/// Checks the number of areas, and that their names differ. Call it after adding the areas from the models' markers.
pub(super) fn check(map: &Span, areas: &mut Vec<Area>) {
    if areas.len() > MAX_AREAS {
        map.report("a map has at most 10,000 areas and portals", "remove some");
        areas.truncate(MAX_AREAS);
    }
    let mut named: Vec<&Area> = areas.iter().filter(|area| !area.def.name.is_empty()).collect();
    named.sort_by_cached_key(|area| area.def.name.to_lowercase());
    for [_, second] in named.array_windows().filter(|[a, b]| same_name(&a.def.name, &b.def.name)) {
        second.span.report(format!("there are two areas called `{}`", second.def.name), "rename one");
    }
}

/// `radius` is for a region that gives no extent of its own.
fn build_one(name: &str, written: &format::Region, height: Option<f32>, radius: f32, ground: &Ground) -> Area {
    let region = ground.region(written, Region { radius, ..Region::default() });
    let position = ground.place(region.centre, region.height);
    let tall = Some(region.size.y).filter(|tall| ground.is_side_view() && *tall > 0.0);
    let heights = match height.or(tall).or(region.height.map(|_| USUAL_HEIGHT)) {
        Some(height) => [position.y, position.y + f64::from(height)],
        None => [f64::NEG_INFINITY, f64::INFINITY],
    };
    let def = AreaDef { name: name.trim().into(), region, heights, portal: None };
    Area { def, tags: Vec::new(), position, sign: None, span: written.span.clone(), arrive_span: written.span.clone() }
}
