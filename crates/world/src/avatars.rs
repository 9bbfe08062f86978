//! The `[avatars.*]` and `emotes` of `world.toml`. An avatar changes only how a player looks, so none has an advantage.

use serde::Serialize;

use crate::assets::Assets;
use crate::kinds::{Kind, read_tint};
use crate::reader::{Table, Value};
use crate::{clips, figure, same_name, scene};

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
        let figure = figure::read(&table, table.table("animation").as_ref(), assets);
        let look = figure.map(|figure| {
            // Scripts know the clips and bones of the player's kind, so each is matched with the avatar's by name.
            let clip = |name: &String| figure.look.clips.iter().position(|clip| same_name(&clip.name, name));
            let mut clips: Vec<_> = player.info.clips.iter().map(clip).collect();
            if let Some(death) = player.def.death_clip {
                clips[usize::from(death)] = figure.death_clip.map(usize::from);
            }
            let nodes =
                player.info.bones.iter().map(|bone| clips::named_bone(&figure.model.facts.nodes, bone)).collect();
            looks.push(scene::Kind {
                model: Some(figure.look),
                matches: Some(scene::Matches { clips, nodes }),
                ..player.look.clone()
            });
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
    values
        .iter()
        .skip(MAX_EMOTES)
        .take(1)
        .for_each(|extra| extra.report("a world has at most 32 emotes", "remove some"));
    let command = |clip: usize| clips::stem(names[clip]).to_lowercase().replace(char::is_whitespace, "-");
    values
        .iter()
        .filter_map(|value| value.choice("clip of the player", &names))
        .map(|clip| (command(clip), clip as u16))
        .collect()
}
