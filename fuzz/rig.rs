//! What the targets share.

#![allow(dead_code, reason = "each target uses some of it")]

use std::sync::{Arc, LazyLock};

use holm_world::{Folder, World};

const SETTINGS: &str = "start = 'a'
    script = 'main.ts'
    voice = true
    kinds.kart = { vehicle = {}, prompt = 'Drive' }
    kinds.crate = { body = { size = [1, 1, 1] }, prompt = 'Lift' }
    kinds.player = { health = 10, fields.score = 0 }
    kinds.boat = { ship = {}, guns = {}, prompt = 'Board', health = 100 }
    kinds.crab = { prompt = 'Poke', wander = { every = 1 } }
    actions.zap = { key = 'f' }
    messages.m = { a = '', b = { list_of = 0 } }
    data.player.last = ''";
const MAP: &str = "open = true
    sea = {}
    players_collide = true
    terrain = { size = 40 }
    spawn = [{ kind = 'crab', around = [1, 0] }, { kind = 'boat', around = [0, 3] }, { kind = 'kart', around = [1, -1] }, { kind = 'crate', around = [-1, 1] }]
    portal = [{ to = 'b', around = [-3, 0] }]";
const SCRIPT: &str = "import { map } from 'holm';
    map.onMessage('m', (player, { a }) => { player.data.last = a; });
    map.onCommand('c', (player, text) => player.toast(text));
    map.onCommand('b', (player) => player.board(map.entities('boat')[0], 'helm'));
    map.onCommand('p', async (player) => { const spot = await player.place('crate'); if (spot) map.spawn('crate', spot.position); });
    map.onJoin((player) => player.panel('shop', { items: [{ button: 'Buy', onPress: () => player.toast('Bought') }] }));
    map.onAction('zap', (player, aim) => { aim.hit(); player.ask('Well?', ['Yes', 'No']); });";

pub static WORLD: LazyLock<Arc<World>> = LazyLock::new(|| {
    let files = [("world.toml", SETTINGS), ("maps/a.toml", MAP), ("maps/b.toml", MAP), ("main.ts", SCRIPT)];
    World::load(&Folder::Memory(files.map(|(path, text)| (path.into(), text.as_bytes())).into())).unwrap().into()
});

/// Cuts bytes into steps. Each is a byte that says what to do, a length, and that many bytes.
pub fn steps(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let ([what, length], rest) = bytes.split_first_chunk()?;
        let part;
        (part, bytes) = rest.split_at(rest.len().min(usize::from(*length)));
        Some((*what, part))
    })
}
