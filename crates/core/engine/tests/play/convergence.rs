//! Random joins, leaves, crossings, stalls, secrets and budgets, then calm: every view must equal the server's.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3Swizzles;
use holm_engine::*;
use holm_protocol::*;
use rand::RngExt;

use crate::table::*;

const FIELDS: [&str; 3] = ["score", "plan", "gold"];

/// What the test knows of an entity, kept apart from the engine that it judges.
#[derive(Clone, Copy, Default)]
struct Facts {
    party: Option<PartyId>,
    /// For something that only its owner, or the owner's party, may see.
    secret: Option<(Audience, EntityId)>,
    fields: [f64; 3],
}

type Ledger = HashMap<EntityId, Facts>;

fn disturb(table: &mut Table, ledger: &mut Ledger) {
    let seat = table.random.random_range(0..table.seats.len());
    let handles: Vec<Handle> = table.map.queries().entities().map(|it| it.handle).collect();
    let Some(player) = table.seats[seat].handle.filter(|handle| handles.contains(handle)) else {
        table.connect(0.08, 0.04);
        return;
    };
    let anyone = handles[table.random.random_range(0..handles.len())];
    let (x, z) = (table.random.random_range(-130.0..130.0), table.random.random_range(-130.0..130.0));
    let party = [None, Some(PartyId(1)), Some(PartyId(2))][table.random.random_range(0..3)];
    match table.random.random_range(0..20) {
        0 => _ = table.connect(0.2, 0.1),
        1 => table.map.remove(anyone),
        2 | 3 => _ = table.map.spawn(STATUE, "Statue".into(), spot(x, z)).unwrap(),
        4..=6 => table.put(anyone, x, z),
        7 => table.seats[seat].down.is_stalled ^= true,
        8 => table.seats[seat].up.is_stalled ^= true,
        9 => table.seats[seat].is_frozen ^= true,
        10 => {
            table.map.entity_mut(anyone).unwrap().set_party(party);
            ledger.entry(anyone.id()).or_default().party = party;
        }
        11 if table.seats.iter().all(|seat| seat.handle != Some(anyone)) => {
            let audience = if x > 0.0 { Audience::Party } else { Audience::Owner };
            table.map.entity_mut(anyone).unwrap().set_audience(audience, Some(player));
            ledger.entry(anyone.id()).or_default().secret = Some((audience, player.id()));
        }
        12..=14 => {
            let field = table.random.random_range(0..3);
            table.map.entity_mut(player).unwrap().set_field(FIELDS[field], FieldValue::Number(x)).unwrap();
            ledger.entry(player.id()).or_default().fields[field] = x;
        }
        15 => table.map.clients().set_pace(Pace { ticks_per_snapshot: if x > 0.0 { 3 } else { 6 }, time_percent: 100 }),
        _ => table.fidget(seat),
    }
}

/// Returns how many entities it compared.
fn check_view(table: &mut Table, seat: usize, ledger: &Ledger, seed: u64) -> usize {
    let (me, figures) = (table.handle(seat), table.drawn(seat));
    let facts = |id| ledger.get(&id).copied().unwrap_or_default();
    assert_eq!(table.play(seat).me().position, table.truth(seat), "seed {seed}");
    let mut remotes: BTreeMap<_, _> = table.play(seat).remotes().map(|remote| (remote.identity.id, remote)).collect();
    assert_eq!(remotes.len(), table.play(seat).remotes().count(), "seed {seed}: an entity is doubled");

    for handle in table.map.queries().entities().map(|it| it.handle) {
        let Facts { party, secret, fields } = facts(handle.id());
        let is_ally = party.is_some() && party == facts(me.id()).party;
        let may_see = secret.is_none_or(|(audience, owner)| match (audience, party) {
            (Audience::Party, Some(_)) => is_ally,
            _ => owner == me.id(),
        });
        let metres = table.position(handle).xz().distance(table.truth(seat).xz());
        let Some(remote) = remotes.remove(&handle.id()) else {
            assert!(!may_see || metres > 99.99, "seed {seed}: {handle:?} is missing at {metres} m");
            continue;
        };
        assert!(may_see && metres < 104.01, "seed {seed}: {handle:?} should not be seen at {metres} m");
        if remote.identity.kind == PLAYER {
            let known = (0..3).filter(|index| [true, is_ally || handle == me, handle == me][*index]);
            let expected: Vec<_> =
                known.map(|index| Field { index: index as u8, value: FieldValue::Number(fields[index]) }).collect();
            assert_eq!(remote.fields().cloned().collect::<Vec<_>>(), expected, "seed {seed}");
        }
        if handle != me {
            let figure = figures.iter().find(|figure| figure.id == handle.id()).unwrap();
            assert!(figure.position.distance(table.position(handle)) < 0.015, "seed {seed}: {figure:?}");
        }
    }
    assert!(remotes.is_empty(), "seed {seed}: ghosts {:?}", remotes.keys());
    figures.len()
}

#[test]
fn every_view_converges_on_the_servers() {
    converge(0..60, [300, 1500, 30_000], 0);
}

/// There the viewers of a region share their surveys.
#[test]
fn every_view_converges_in_a_dense_crowd_too() {
    converge(100..112, [6000, 12_000, 30_000], 700);
}

fn converge(seeds: std::ops::Range<u64>, bandwidths: [u32; 3], statues: usize) {
    let mut compared = 0;
    for seed in seeds {
        let bandwidth = bandwidths[seed as usize % 3];
        let (mut table, mut ledger) = (Table::new(MapDef { bandwidth, ..meadow() }, seed), Ledger::new());
        for _ in 0..4 {
            table.join(0.05, 0.02);
        }
        for _ in 0..statues {
            table.map.spawn(STATUE, String::new(), Region { radius: 25.0, ..spot(0.0, 0.0) }).unwrap();
        }
        for _ in 0..300 {
            disturb(&mut table, &mut ledger);
            table.run(0.05);
        }
        for seat in &mut table.seats {
            (seat.up.is_stalled, seat.down.is_stalled, seat.is_frozen) = (false, false, false);
            *seat.client.controls() = seat.client.controls().released();
        }
        for seat in (0..4).filter(|_| statues > 0) {
            if table.map.entity(table.handle(seat)).is_some() {
                table.put(table.handle(seat), 0.1 + 1.2 * seat as f64, 0.1);
            }
        }
        table.run(12.0);
        for seat in 0..table.seats.len() {
            if table.map.entity(table.handle(seat)).is_some() {
                compared += check_view(&mut table, seat, &ledger, seed);
            }
        }
    }
    assert!(compared > 5000, "only {compared} entities were compared");
}
