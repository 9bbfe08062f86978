//! The world of the `battle` workload.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;

/// A run is not valid if it has fewer projectiles in the air than this, on average.
pub(super) const LEAST_BALLS: f64 = 2000.0;
const ISLAND: &[u8] = include_bytes!("../../../../../worlds/isles/sea/islands/deadman.glb");
const GUNS: &str = "speed = 35, reload = 0.45, arc = 90, range = 110, scatter = 8";

/// Every other player takes a helm, and the rest walk the deck of a ship that steers itself.
const SCRIPT: &str = "import { map } from 'holm';
const ships = map.entities('red').flatMap((red, index) => [red, map.entities('blue')[index]]);
let joined = 0;
map.onJoin((player) => player.board(ships[joined % ships.length], joined++ % 4 < 2 ? 'helm' : 'deck'));";

pub(super) fn write_world(folder: &Path) -> Result<()> {
    let mut world = format!("kinds.turret = {{ team = 'shore', health = 1e9, guns = {{ {GUNS} }} }}\n");
    let mut map = String::from("script = 'battle.ts'\nsea = {}\nview_distance = 250\nmax_players = 10000\n");
    for team in ["red", "blue"] {
        writeln!(world, "kinds.{team} = {{ team = '{team}', health = 1e9, ship = {{}}, guns = {{ {GUNS} }} }}")?;
    }
    for island in 0..10 {
        let (x, z) = (island % 5 * 300 - 600, island / 5 * 400 - 200);
        writeln!(map, "[[prop]]\nmodel = 'island.glb'\nat = [{x}, 0, {z}]\nmarkers = false")?;
        writeln!(map, "[[spawn]]\nkind = 'turret'\ncount = 10\naround = [{x}, {z}]\nradius = 45")?;
        for team in ["red", "blue"] {
            let lane = format!("around = [{}, {z}]\nsize = [140, 380]\npatrol = [[{x}, 0], [{x}, {}]]", x + 150, 2 * z);
            writeln!(map, "[[spawn]]\nkind = '{team}'\ncount = 10\n{lane}")?;
        }
    }
    let files = [("world.toml", world.as_bytes()), ("maps/sea.toml", map.as_bytes()), ("battle.ts", SCRIPT.as_bytes())];
    Ok(files
        .into_iter()
        .chain([("island.glb", ISLAND)])
        .try_for_each(|(path, bytes)| fs::write(folder.join(path), bytes))?)
}
