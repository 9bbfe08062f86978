//! The `[avatars.*]` and `emotes` of `world.toml`. An avatar changes only how a player looks, so none has an advantage.

use serde::Serialize;

use crate::assets::Assets;
use crate::kinds::{Kind, read_tint};
use crate::reader::{Table, Value};
use crate::{clips, figure, scene};

const MAX_AVATARS: usize = 64;
const MAX_EMOTES: usize = 32;
const USUAL_EMOTES: [&str; 10] = ["wave", "cheer", "dance", "bow", "clap", "laugh", "point", "salute", "yes", "no"];

#[derive(Clone, Debug, Serialize)]
pub struct Avatar {
    pub id: String,
    pub label: String,
    pub picture: Option<String>,
    pub tint: Option<[u8; 3]>,
    /// Its place among the scene's kinds, if it has a model of its own.
    pub look: Option<u16>,
}

/// Those with a model are added to `looks`.
pub(crate) fn read(world: &Table, player: &Kind, looks: &mut Vec<scene::Kind>, assets: &mut Assets) -> Vec<Avatar> {
    let read = |value: &Value| {
        let table = value.table()?;
        let own = figure::read(&table, table.table("animation").as_ref(), assets).map(|it| it.standing_in(player));
        let side = figure::read_side(&table, assets).map(|it| Box::new(it.standing_in(player)));
        let look = (own.is_some() || side.is_some()).then(|| {
            looks.push(scene::Kind { side: side.or(player.look.side.clone()), ..own.unwrap_or(player.look.clone()) });
            looks.len() as u16 - 1
        });
        Some(Avatar {
            id: value.key.into(),
            label: table.text("label").unwrap_or(value.key).into(),
            picture: table.get("picture").and_then(|value| Some(assets.texture(&value)?.url)),
            tint: read_tint(&table),
            look,
        })
    };
    world.named_in("avatars", MAX_AVATARS).iter().filter_map(read).collect()
}

/// Each as its command and its clip.
pub(crate) fn read_emotes(world: &Table, player: &Kind) -> Vec<(String, u16)> {
    let names: Vec<&str> = player.info.clips.iter().map(String::as_str).collect();
    let Some(listed) = world.get("emotes") else {
        let usual = |word: &str| Some((word.into(), clips::bone(&player.info.clips, &[word])? as u16));
        return USUAL_EMOTES.into_iter().filter_map(usual).collect();
    };
    let values = listed.items().unwrap_or_else(|| vec![listed]);
    if let Some(extra) = values.get(MAX_EMOTES) {
        extra.report("a world has at most 32 emotes", "remove some");
    }
    let command = |clip: usize| clips::stem(names[clip]).to_lowercase().replace(char::is_whitespace, "-");
    values
        .iter()
        .filter_map(|value| value.choice("clip of the player", &names))
        .map(|clip| (command(clip), clip as u16))
        .collect()
}
