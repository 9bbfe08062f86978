//! The `[avatars.*]` and `emotes` of `world.toml`. An avatar changes only how a player looks, so none has an advantage.

use holm_format::{self as format, Named};
use serde::Serialize;

use crate::assets::Assets;
use crate::kinds::{Kind, tint_bytes};
use crate::{clips, figure, scene};

const USUAL_EMOTES: [&str; 10] = ["wave", "cheer", "dance", "bow", "clap", "laugh", "point", "salute", "yes", "no"];

#[derive(Clone, Debug, Serialize, ts_rs::TS)]
#[ts(rename = "AvatarInfo")]
pub struct Avatar {
    pub id: String,
    pub label: String,
    pub picture: Option<String>,
    pub tint: Option<[u8; 3]>,
    /// Its place among the scene's kinds, if it has a model of its own.
    pub look: Option<u16>,
}

/// Builds the avatars, and adds each that has a model to `looks`.
pub(crate) fn build(
    written: &[Named<format::Avatar>],
    player: &Kind,
    looks: &mut Vec<scene::Kind>,
    assets: &mut Assets,
) -> Vec<Avatar> {
    let mut avatars = Vec::new();
    for Named { name, value, .. } in written {
        let Some(avatar) = value else { continue };
        let own = figure::build(&avatar.figure, &avatar.animation, assets).map(|it| it.standing_in(player));
        let side = avatar.side.as_ref().and_then(|cutout| figure::build_cutout(cutout, assets));
        let side = side.map(|it| Box::new(it.standing_in(player)));
        let mut look = None;
        if own.is_some() || side.is_some() {
            look = Some(looks.len() as u16);
            looks.push(scene::Kind { side: side.or(player.look.side.clone()), ..own.unwrap_or(player.look.clone()) });
        }
        avatars.push(Avatar {
            id: name.clone(),
            label: avatar.label.as_deref().unwrap_or(name).into(),
            picture: avatar.picture.as_ref().and_then(|file| Some(assets.texture(file)?.url)),
            tint: tint_bytes(&avatar.tint),
            look,
        });
    }
    avatars
}

/// Returns each emote's command and its clip.
pub(crate) fn build_emotes(world: &format::World, player: &Kind) -> Vec<(String, u16)> {
    let names = &player.info.clips;
    let Some(listed) = world.emotes.as_ref() else {
        let usual = |word: &str| Some((word.into(), clips::bone(names, &[word])? as u16));
        return USUAL_EMOTES.into_iter().filter_map(usual).collect();
    };
    let command = |clip: usize| holm_import::stem(&names[clip]).replace(char::is_whitespace, "-");
    listed.iter().filter_map(|name| name.find_in(names)).map(|clip| (command(clip), clip as u16)).collect()
}
