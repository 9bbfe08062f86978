use holm_client::Event;
use holm_protocol::{ClientMessage, PartyRequest};
use rand::{RngExt, SeedableRng};

use crate::rig::*;

fn hall(settings: &str) -> String {
    format!("{settings}\nterrain = {{ size = 60 }}\nportal = [{{ to = 'field', around = [0, 8] }}]")
}

#[test]
fn a_player_crosses_with_data_and_health_and_does_not_bounce_back() {
    let script = "map.onJoin((p) => { p.damage(10); p.data.gold++; p.counter(map.id, 1); });
        map.onLeave((p) => { p.data.name += map.id[0]; });";
    let body = "const bob = await world.join('Bob');
        await ann.walkTo(ann.portal('hall'));
        expect([ann.map, bob.entities('player'), ann.screen.counters]).toEqual(['hall', [], { hall: 1 }]);
        await bob.say('hello?');
        await ann.walkTo(ann.portal('field')); await world.wait(2);
        expect([ann.map, ann.health, ann.data.gold, ann.data.name, ann.screen.chat]).toEqual(['field', 70, 3, 'fh', ['Bob: hello?']]);
        expect(Math.hypot(ann.position[0] + 10, ann.position[2])).toBeLessThan(1.3);";
    play(script, &[], body);
}

#[test]
fn a_full_or_locked_map_turns_players_away_and_they_stay_where_they_were() {
    let script = "map.onCommand('lock', () => { map.isLocked = true; }); map.onCommand('go', (p) => p.travel('hall'));";
    let body = "const [bob, cat] = [await world.join('Bob'), await world.join('Cat')];
        await Promise.all([ann, bob, cat].map((it) => it.say('/go'))); await world.wait(1);
        expect([ann.map, bob.map, cat.map, cat.screen.chat]).toEqual(['hall', 'hall', 'field', ['There is no room in hall just now.']]);
        await ann.say('/lock'); await bob.leave(); await cat.say('/go');
        await cat.walkTo([5, 5]);
        expect(cat.map).toBe('field');
        await ann.leave(); await cat.say('/go'); await world.until(() => cat.map === 'hall');";
    play(script, &[("maps/hall.toml", &hall("max_players = 2"))], body);
}

#[test]
fn matches_fill_up_keep_parties_together_and_start_afresh() {
    let script =
        "let joins = 0; map.onJoin((p) => p.counter('Joins', ++joins)); map.onCommand('go', (p) => p.travel('hall'));";
    let body = "const all = [ann];
        for (const name of ['Bob', 'Cat', 'Dev']) all.push(await world.join(name));
        const [, bob, cat, dev] = all, eve = await world.join('Eve', { friend: dev });
        const go = async (it) => { await it.say('/go'); await world.until(() => it.map === 'hall'); await world.wait(0.5); };
        for (const it of all) await go(it);
        await bob.leave(); await go(eve);
        expect([ann, cat, dev, eve].map((it) => it.instance === ann.instance)).toEqual([true, true, false, false]);
        for (const it of [ann, cat, dev, eve]) await it.leave();
        const fay = await world.join('Fay'); await go(fay);
        expect(fay.screen.counters.Joins).toBe(1);";
    play(script, &[("maps/hall.toml", &hall("max_players = 3\ninstances = 'when_full'"))], body);
}

#[test]
fn a_party_link_leads_to_the_friends_side_and_the_longest_present_takes_over() {
    let script = "map.onCommand('win', (p) => p.party.update((it) => { it.wins++; }));
        map.onParty((p) => p.objective(p.party.members.map((it) => it.name).join()));";
    let body = "await ann.walkTo(ann.portal('hall')); await ann.walkTo([15, -15]); await ann.say('/win');
        const bob = await world.join('Bob', { friend: ann }), cat = await world.join('Cat');
        expect([bob.instance, Math.hypot(bob.position[0] - 15, bob.position[2] + 15) < 2.5]).toEqual([ann.instance, true]);
        await cat.walkTo(cat.portal('hall'));
        expect([cat.instance === ann.instance, cat.party.data]).toEqual([false, { wins: 0 }]);
        await cat.joinParty(bob);
        expect([cat.instance, ann.screen.objective]).toEqual([ann.instance, 'Ann,Bob,Cat']);
        const dev = await world.join('Dev', { friend: ann });
        expect([dev.map, dev.screen.chat]).toEqual(['field', ['That party is full.']]);
        await ann.leave(); await cat.say('/win');
        expect(cat.party).toEqual({ members: ['Bob', 'Cat'], data: { wins: 2 } });
        await bob.say('/leave'); await world.until(() => cat.instance !== bob.instance);
        expect([bob.party, cat.party.members]).toEqual([{ members: ['Bob'], data: { wins: 0 } }, ['Cat']]);";
    play(script, &[("maps/hall.toml", &hall("instances = 'per_party'"))], body);
}

fn last_party(events: &[Event]) -> serde_json::Value {
    let is_party = |event: &Event| match event {
        Event::UiEvent(ui_event) if ui_event.slot == "party" => ui_event.json.parse().ok(),
        _ => None,
    };
    events.iter().rev().find_map(is_party).unwrap_or_default()
}

#[test]
fn only_the_leader_removes_a_member_whose_old_link_then_leads_nowhere() {
    let mut bench = Bench::with_ann("");
    bench.connect("Bob", None, 0.0);
    bench.run(1.0);
    let [ann, bob] = [0, 1].map(|index| last_party(&bench.players[index].1));
    let join = PartyRequest::Join(ann["code"].as_str().unwrap().into());
    let remove = |who: &serde_json::Value| PartyRequest::Remove(who["you"].as_u64().unwrap());
    for (sender, request, size) in [(1, join.clone(), 2), (1, remove(&ann), 2), (0, remove(&bob), 1), (1, join, 1)] {
        bench.players[sender].0.client.send(&ClientMessage::Party(request));
        bench.run(1.0);
        assert_eq!(last_party(&bench.players[0].1)["members"].as_array().unwrap().len(), size);
    }
}

#[test]
fn through_any_crossings_parties_and_reloads_each_player_is_in_one_map_and_loses_nothing() {
    let script = "map.onCommand('go', (p, to) => p.travel(to));
        map.onJoin((p) => { p.data.gold++; if (Math.random() < 0.2) p.travel(Math.random() < 0.5 ? 'hall' : 'den'); });
        map.onLeave((p) => { p.data.gold--; p.data.marks[0]++; world.update((it) => { it.count++; }); });";
    let (hall, den) = (hall("instances = 'per_party'"), hall("instances = 'when_full'\nmax_players = 2"));
    let world =
        |fog: usize| load(script, &[("maps/hall.toml", &hall), ("maps/den.toml", &format!("sky.fog = {fog}\n{den}"))]);
    let names = ["Ann", "Bob", "Cat", "Dev", "Eve"];
    for seed in 0..6 {
        let (mut random, mut bench) = (rand_pcg::Pcg32::seed_from_u64(seed), Bench::new(world(99)));
        for name in &names {
            bench.connect(name, None, random.random_range(0.0..0.4));
        }
        bench.run(2.0);
        let mut absences = [0; 5];
        for tick in 0..2400 {
            let (who, other) = (random.random_range(0..5), random.random_range(0..5));
            let code = last_party(&bench.players[other].1)["code"].as_str().unwrap_or_default().to_owned();
            let message = match random.random_range(0..300) {
                _ if tick > 2000 => None,
                0..15 => Some(ClientMessage::Chat(format!("/go {}", ["field", "hall", "den"][other % 3]))),
                15..19 => Some(ClientMessage::Party(PartyRequest::Join(code))),
                19..22 => Some(ClientMessage::Party(PartyRequest::Leave)),
                22 => {
                    bench.server.publish(world(100 + tick)).unwrap();
                    None
                }
                _ => None,
            };
            if let Some(message) = message {
                bench.players[who].0.client.send(&message);
            }
            bench.tick();
            for (name, absence) in names.iter().zip(&mut absences) {
                let maps = bench.server.player_records(name).len();
                *absence = if maps == 0 { *absence + 1 } else { 0 };
                assert!(maps <= 1 && *absence <= 1, "seed {seed}: {name} is in {maps} maps at tick {tick}");
            }
        }
        let mut leavings = 0;
        for (index, name) in names.iter().enumerate() {
            let (data, map) = (bench.data(name), bench.server.player_records(name).remove(0).map);
            let test_client = &bench.players[index].0;
            assert_eq!(
                (&data["gold"], &test_client.map, test_client.client.play().unwrap().body().is_held),
                (&1.into(), &map, false),
                "seed {seed}"
            );
            leavings += data["marks"][0].as_u64().unwrap() - 3;
        }
        assert!(leavings > 30 && bench.server.instances() <= 6, "seed {seed}");
        assert_eq!(
            (bench.server.shared_data(None), bench.failures()),
            (format!(r#"{{"count":{leavings},"stock":3}}"#), vec![])
        );
    }
}
