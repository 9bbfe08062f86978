//! What must hold, worked out from the world's description and from what the clients were shown.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3Swizzles};
use holm_protocol::FieldValue;
use holm_server::Simulation;

use crate::actor::Actor;
use crate::ledger::Ledger;
use crate::servers::Servers;
use crate::storm::TICK;
use crate::world::{HOME, RADIUS, TOP_SPEED, WALLS};

/// How far a crab can have gone since it was drawn.
const CRAB_METRES: f64 = 2.0;

#[derive(Default)]
pub(crate) struct Judge {
    /// By instance and entity: the last tick, and the place then.
    trails: BTreeMap<(u64, u32), (u32, DVec3)>,
    pub(crate) trace: u64,
}

macro_rules! demand {
    ($holds:expr, $($problem:tt)*) => {
        if let false = $holds {
            return Err(format!($($problem)*));
        }
    };
}

pub(crate) use demand;

impl Judge {
    pub(crate) fn watch_bodies(&mut self, servers: &mut Servers) -> Result<(), String> {
        let mut avatars = Vec::new();
        let mut note = |_: &str, instance, map: &holm_engine::Map| {
            let players = map.queries().entities().filter(|it| it.kind == map.def().player_kind);
            avatars.extend(players.map(|facts| {
                ((instance, facts.handle.id().0), map.tick().0, facts.name.to_owned(), facts.body.position)
            }));
        };
        for server in servers.all() {
            server.inspect(&mut note);
        }
        let (earlier, mut people) = (std::mem::take(&mut self.trails), BTreeSet::new());
        for (key, tick, name, position) in avatars {
            demand!(people.insert(name[..3].to_owned()), "{name} has two avatars");
            let from_wall = |(centre, size): &(DVec2, DVec2)| {
                ((position.xz() - *centre).abs() - *size / 2.0).max(DVec2::ZERO).length()
            };
            demand!(WALLS.iter().all(|wall| from_wall(wall) > RADIUS * 0.8), "{name} is inside a wall at {position}");
            if let Some((_, before)) = earlier.get(&key).filter(|(then, _)| then + 1 == tick) {
                let (speed, is_home) = (before.xz().distance(position.xz()) / TICK, position.xz().distance(HOME) < 0.2);
                // Being pushed out of a corner adds a few millimetres to that step.
                let slack = if WALLS.iter().any(|wall| from_wall(wall) < RADIUS + 0.1) { 1.1 } else { 1.001 };
                demand!(speed <= TOP_SPEED * slack || is_home, "{name} is too fast, at {speed:.1} m/s, at {position}");
            }
            self.trails.insert(key, (tick, position));
            self.trace = self.trace.rotate_left(5) ^ position.x.to_bits() ^ position.z.to_bits();
        }
        self.trace &= u64::from(u32::MAX);
        Ok(())
    }

    /// By now everyone is back, in their own party, and all that the servers have is saved.
    pub(crate) fn settle(servers: &mut Servers, actors: &mut [Actor], ledger: &Ledger) -> Result<(), String> {
        for actor in actors {
            let mut servers = servers.all();
            let found = servers
                .iter_mut()
                .enumerate()
                .flat_map(|(at, it)| it.player_records(&actor.name).into_iter().map(move |it| (at, it)));
            let (player_records, name): (Vec<_>, _) = (found.collect(), &actor.name);
            demand!(
                player_records.len() == 1 && player_records[0].1.map == actor.map,
                "{name} is not back in {}: {player_records:?}",
                actor.map
            );
            let (at, record) = &player_records[0];
            let (gold, purse) = (ledger.players[name].gold, format!(r#"{{"coins":{}}}"#, ledger.purses[name]));
            demand!(record.party.to_string() == record.account, "{name} cannot get back to their own party");
            demand!(record.party_data == purse, "{name} cannot reach their party's {purse}: {record:?}");
            compare_view(servers[*at], actor, record.instance, gold)?;
        }
        Ok(())
    }
}

fn compare_view(
    server: &Simulation,
    Actor { name, client, .. }: &mut Actor,
    own_instance: u64,
    gold: i64,
) -> Result<(), String> {
    let mut truth = BTreeMap::new();
    server.inspect(|_, instance, map| {
        let all = map.queries().entities().filter(|_| instance == own_instance).map(|it| (it.handle.id(), it));
        truth.extend(all.map(|(id, it)| (id, (it.name.to_owned(), it.body.position, it.fields.first().cloned()))));
    });
    let play = client.play_mut().unwrap();
    let mut drawn = BTreeMap::from([(play.id(), play.me().position)]);
    play.draw(|_, figure| _ = drawn.insert(figure.id, figure.position));
    demand!(
        drawn.keys().eq(truth.keys()) && play.remotes().count() == truth.len(),
        "{name} sees {drawn:?}, not {truth:?}"
    );
    for remote in play.remotes() {
        let (id, field) = (remote.identity.id, remote.fields().next().map(|field| field.value.clone()));
        let (true_name, position, true_field) = &truth[&id];
        let slack = if true_name.is_empty() {
            CRAB_METRES
        } else if id == play.id() {
            1e-3
        } else {
            0.03
        };
        let is_right =
            remote.identity.name == *true_name && field == *true_field && drawn[&id].distance(*position) < slack;
        demand!(is_right, "{name} sees {:?} at {} with {field:?}, not {:?}", remote.identity, drawn[&id], truth[&id]);
        demand!(
            id != play.id() || field == Some(FieldValue::Number(gold as f64)),
            "{name} sees {field:?}, and has {gold}"
        );
    }
    Ok(())
}
