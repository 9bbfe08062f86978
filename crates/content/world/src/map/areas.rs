//! A map's `[[area]]` and `[[portal]]` entries.

use glam::DVec3;
use holm_engine::{AreaDef, Portal, Region};

use super::places::Ground;
use crate::folder::same_name;
use crate::reader::{Pin, Table};

const MAX_AREAS: usize = 10_000;
/// Of an area that is given a floor but no height.
const USUAL_HEIGHT: f32 = 3.0;

pub(crate) struct Area {
    pub(crate) def: AreaDef,
    /// Of its middle, on its floor.
    pub(crate) position: DVec3,
    /// What a portal that is drawn is called, and its colour.
    pub(crate) sign: Option<(String, String)>,
    /// Where it is declared, and where its `arrive` is.
    pub(crate) pins: [Pin; 2],
}

impl Area {
    pub(crate) const PORTAL_COLOUR: &str = "#7fd6ff";
}

/// `maps` are the world's.
pub(super) fn read(map: &Table, ground: &Ground, maps: &[&str]) -> Vec<Area> {
    let mut areas = Vec::new();
    for table in map.tables("area") {
        let name = table.require("name", "\"pond\"").and_then(|name| name.text());
        areas.push(read_one(&table, ground, name.unwrap_or_default(), 5.0));
    }
    for table in map.tables("portal") {
        let mut area = read_one(&table, ground, table.text("name").unwrap_or_default(), 1.2);
        let to =
            table.require("to", "\"one of your maps\"").and_then(|to| to.choice("map", maps)).map(|index| maps[index]);
        let arrive = table.get("arrive");
        let label = table.text("label").or(to).unwrap_or_default().to_owned();
        let colour = table.colour("colour").unwrap_or_else(|| Area::PORTAL_COLOUR.into());
        area.sign = table.flag("visible").unwrap_or(true).then_some((label, colour));
        area.def.portal =
            to.map(|map| Portal { map: map.into(), arrive: arrive.and_then(|it| Some(it.text()?.trim().into())) });
        area.pins[1] = arrive.map_or_else(|| table.pin(), |arrive| arrive.pin());
        areas.push(area);
    }
    areas
}

/// Once the model's markers have joined them.
pub(super) fn check(map: &Table, areas: &mut Vec<Area>) {
    if areas.len() > MAX_AREAS {
        map.report::<()>("a map has at most 10,000 areas and portals", "remove some");
        areas.truncate(MAX_AREAS);
    }
    let mut named: Vec<&Area> = areas.iter().filter(|area| !area.def.name.is_empty()).collect();
    named.sort_by_cached_key(|area| area.def.name.to_lowercase());
    for [_, second] in named.array_windows().filter(|[a, b]| same_name(&a.def.name, &b.def.name)) {
        map.add(second.pins[0].problem(format!("there are two areas called `{}`", second.def.name), "rename one"));
    }
}

fn read_one(table: &Table, ground: &Ground, name: &str, radius: f32) -> Area {
    let region = ground.region(table, Region { radius, ..Region::default() });
    let position = ground.place(region.centre, region.height);
    let tall = Some(region.size.y).filter(|tall| ground.is_side_view() && *tall > 0.0);
    let heights = match table.number("height", 0.01..=100_000.0).or(tall).or(region.height.map(|_| USUAL_HEIGHT)) {
        Some(height) => [position.y, position.y + f64::from(height)],
        None => [f64::NEG_INFINITY, f64::INFINITY],
    };
    let def = AreaDef { name: name.trim().into(), region, heights, portal: None };
    Area { def, position, sign: None, pins: [table.pin(), table.pin()] }
}
