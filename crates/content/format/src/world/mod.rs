//! The tables of `world.toml`.

mod actions;
mod behaviour;
mod chat;
mod craft;
mod data;
mod figure;
mod kind;
mod media;
mod movement;
mod outside;
mod physics;
mod queues;

use std::sync::Arc;

use holm_data::Shape;

pub use self::actions::*;
pub use self::behaviour::*;
pub use self::chat::*;
pub use self::craft::*;
pub use self::data::*;
pub use self::figure::*;
pub use self::kind::*;
pub use self::media::*;
pub use self::movement::*;
pub use self::outside::*;
pub use self::physics::*;
pub use self::queues::*;
use crate::Source;
use crate::node::Node;
use crate::table::Table;
use crate::values::*;

/// The newest world format that this build reads.
const FORMAT: u32 = 1;
const DEFAULT_NAME: &str = "Holm";

tables! {
    /// `world.toml`.
    pub struct World {
        /// The version of this format.
        format: u32 = whole(1..=u32::MAX).or(FORMAT),
        /// The title of the page.
        name: String = text().then(|name, _| Some(unless_blank(name))).or(DEFAULT_NAME.into()),
        /// A sentence about the world, which a pasted link shows.
        description: String = text().or("A world to play in together, in your browser.".into()),
        /// What a pasted link shows. Its middle is also the icon on a phone's home screen.
        picture: Option<File> = file().optional("Holm's icon"),
        /// The map where players arrive: its file's name without `.toml`.
        start: Option<Name> = name("map").optional("the only map"),
        /// A script that runs in every map, before the map's own.
        script: Option<File> = file().optional("none"),
        /// The most players in a party. 1 switches parties off.
        party_size: u32 = whole(1..=64).or(8),
        /// Whether players can [talk](voice.md) with their microphones.
        voice: bool = flag().or(false),
        /// With `invite`, a newcomer needs an [invitation link](hosting.md#invitations). `holm dev` and `holm test`
        /// ignore it.
        access: Access = keyword().or(Access::Open),
        /// Steps a second.
        tick_rate: u32 = whole(20..=120).or(60),
        /// Updates to each player a second, from 5 to `tick_rate`, rounded to a whole number of ticks.
        snapshot_rate: i64 = any_whole().or(20),
        /// The kinds of entity. Players are of the kind `player`.
        kinds: Vec<Named<Kind>> = named(table(), 1024).or_empty(),
        /// The looks that players choose among. The first is the default.
        avatars: Vec<Named<Avatar>> = named(table(), 64).or_empty(),
        /// Clips of the player's kind that players can play from the chat.
        emotes: Option<Vec<Name>> = list(name("clip of the player"))
            .at_most(32, "a world has at most 32 emotes")
            .optional("those called wave, cheer, dance, bow, clap, laugh, point, salute, yes or no"),
        /// Models that can be attached to entities.
        items: Vec<Named<Item>> = named(table(), 1024).or_empty(),
        /// What players can do with a key or a button.
        actions: Vec<Named<Action>> = named(table(), 32).or_empty(),
        /// WAV, MP3, Ogg, FLAC or M4A files that scripts can play. Long ones are streamed.
        sounds: Vec<Named<File>> = named(file(), 1024).or_empty(),
        /// Bursts of particles that scripts can show.
        effects: Vec<Named<Effect>> = named(table(), 1024).or_empty(),
        /// What scripts keep.
        data: Data = table().or_defaults("none"),
        /// The fields of one entry of each [collection](saved-data.md#collections), as in `data`.
        collections: Vec<Named<Shape>> = named(shape().then(collection_entry), 256).then(row_prefixes).or_empty(),
        /// Scores that are kept in order.
        leaderboards: Vec<Named<Leaderboard>> = named(table(), 256).then(row_prefixes).or_empty(),
        /// The shapes of messages between the server's scripts and the client script, and between maps.
        messages: Vec<Named<Shape>> = named(shape(), 256).or_empty(),
        /// The fields that an [instance](instances.md) can be started with, with their defaults, as in `data`.
        params: Shape = record().or_empty(),
        /// Where players [wait for a match](instances.md#queues).
        queues: Vec<Named<Queue>> = named(table(), 256).or_empty(),
        /// Which channels the chat has.
        chat: Chat = table().or_defaults("all but `map`"),
        /// What scripts may [reach outside](outside.md) the world.
        fetch: Fetch = table().or_defaults("nothing"),
        /// Addresses at which [other services](outside.md#webhooks) can call a script.
        webhooks: Vec<Named<Webhook>> = named(table(), 256).then(row_prefixes).or_empty(),
        /// Your own code and style for the page.
        client: Client = table().or_defaults("none"),
    }

    pub struct Client {
        /// TypeScript that runs in the page.
        script: Option<File> = file().optional("none"),
        /// A `.css` file.
        style: Option<File> = file().optional("none"),
        /// PNG or JPEG files for its HTML, and for the icons of panels.
        pictures: Vec<Named<File>> = named(file(), 1024).or_empty(),
        /// Models that it can load.
        models: Vec<Named<File>> = named(file(), 1024).or_empty(),
        /// Any other files that it can load, of up to 64 MiB each. Anyone can download them.
        files: Vec<Named<File>> = named(file(), 1024).or_empty(),
    }
}

keywords! {
    pub enum Access as "access" {
        Open = "open",
        Invite = "invite",
    }
}

impl World {
    /// Returns `None` if the file is not TOML, or is in a newer format, whose keys would all seem to be mistakes.
    pub fn read(source: &Arc<Source>) -> Option<Self> {
        source.parse(|entries| {
            if let Some(format) = entries.spellings("format").find(is_newer_format) {
                let help = format!("update Holm, or write `format = {FORMAT}`");
                format.span.report("this world is in a newer format than this Holm reads", help);
                return None;
            }
            Some(Self::read_whole(&entries))
        })?
    }
}

fn is_newer_format(format: &Node) -> bool {
    format.as_number().is_some_and(|number| number > FORMAT.into() && number.fract() == 0.0)
}

fn unless_blank(name: String) -> String {
    if name.trim().is_empty() { DEFAULT_NAME.into() } else { name }
}
