use serde_json::json;

use crate::rig::*;

#[test]
fn saved_data_behaves_like_ordinary_objects() {
    let script = "map.onJoin(({ data }) => {
        const { bag, marks } = data;
        console.log(bag.rope.count, 'rope' in bag, Object.keys(bag), bag.constructor.count);
        bag.rope.tags.push('wet'); bag.rope.count += 2; bag['__proto__'] = { count: 1 }; bag.gone = {}; delete bag.gone;
        marks.sort(); marks.unshift(8, 9); marks.splice(1, 1); marks.pop();
        console.log(data, [...marks].map((it) => it * 2), Array.isArray(marks));
    });";
    let data = r#"{"bag":{"rope":{"count":2,"tags":["wet"]},"__proto__":{"count":1,"tags":[]}},"gold":0,"marks":[8,1,2],"name":""}"#;
    let log = play(script, &[], "console.log(ann.data);");
    assert_eq!(log, ["0 false [] 0", &format!("{data} [16,2,4] true"), data]);
}

#[test]
fn a_handler_that_fails_changes_no_data_in_any_scope() {
    let script = "
        const spend = (p) => { p.data.gold -= 5; p.data.bag.hat.count++; p.data.marks.length = 0; world.update((it) => { it.stock--; }); };
        map.onCommand('throw', (p) => { spend(p); throw new Error('no'); });
        map.onCommand('loop', (p) => { spend(p); world.update(() => { while (true) {} }); });
        map.onCommand('late', async (p) => { p.data.name = 'kept'; await wait(0.1); spend(p); throw new Error('no'); });
        map.onCommand('caught', (p) => { try { world.update((it) => { it.count = 9; it.stock = NaN; }); } catch { p.data.gold++; } });
        map.onCommand('show', () => world.update((it) => console.log(it)));";
    let mut bench = Bench::with_ann(script);
    ["/throw", "/loop", "/late", "/caught", "/show"].into_iter().for_each(|line| bench.say(line));
    assert_eq!((bench.failures().len(), bench.server.take_log()), (3, vec![r#"{"count":0,"stock":3}"#.to_owned()]));
    assert_eq!(bench.data("Ann"), json!({ "gold": 1, "name": "kept", "bag": {}, "marks": [3, 1, 2] }));
}

#[test]
fn maps_that_race_for_shared_data_lose_no_update_and_sell_nothing_twice() {
    let script = "
        let left = 100;
        const stop = every(0, async () => {
            if (Date.now() < Date.UTC(2030, 0, 1, 12, 0, 3)) return;
            if (--left === 0) stop();
            world.update((it) => { it.count++; });
            map.update((it) => { it.visits++; });
            const isSold = await world.update((it) => it.stock > 0 && it.stock-- > 0);
            if (isSold) map.players[0].data.gold++;
        });
        map.onCommand('count', (p) => p.toast(world.data.count));";
    let body = "const bob = await world.join('Bob', { map: 'hall' }); await world.wait(6);
        expect([world.data, world.mapData('hall'), ann.data.gold + bob.data.gold]).toEqual([{ count: 200, stock: 0 }, { visits: 100 }, 3]);
        await ann.say('/count'); await bob.say('/count');
        expect([...ann.screen.toasts, ...bob.screen.toasts]).toEqual(['200', '200']);";
    play(script, &[], body);
}

#[test]
fn data_outlasts_a_change_of_its_declaration() {
    let mut bench = Bench::with_ann("map.onJoin((p) => { p.data.gold = 7; p.data.name = 'Ann'; });");
    let script = "map.onJoin((p) => { console.log(p.data); p.data.marks[0]++; });";
    let changed = changed_world("gold = 0, name = \"\",", "gold = \"none\", level = 1,");
    for files in [&[("world.toml", changed.as_str())][..], &[]] {
        bench.server.publish(load(script, files)).unwrap();
        bench.run(1.0);
    }
    let expected = [
        r#"{"bag":{},"gold":"none","level":1,"marks":[3,1,2]}"#,
        r#"{"bag":{},"gold":7,"marks":[4,1,2],"name":"Ann"}"#,
    ];
    assert_eq!(bench.server.take_log(), expected);
}

#[test]
fn data_has_a_limit_and_stays_as_it_was_past_it() {
    let mut bench =
        Bench::with_ann("map.onJoin((p) => every(0, () => { p.data.bag[map.time].tags.push('x'.repeat(9000)); }));");
    bench.run(3.0);
    assert_eq!(bench.failures(), ["main.ts:1: RangeError: this saved data would be over 1 MB"]);
    let bytes = bench.server.dossiers("Ann")[0].data.len();
    assert!((900_000..1_050_000).contains(&bytes), "{bytes}");
}

#[test]
fn random_changes_to_a_saved_list_match_those_to_a_plain_one() {
    let script = "map.onJoin(({ data }) => {
        const plain = [...data.marks];
        const any = (most) => Math.floor(Math.random() * most);
        for (let step = 0; step < 1000; step++) {
            const [method, ...args] = [['push', any(9)], ['pop'], ['shift'], ['unshift', any(9), any(9)], ['splice', any(5), any(3), any(9)],
                ['reverse'], ['sort'], ['fill', any(9), any(9)], ['copyWithin', any(4), any(4)]][any(9)];
            const results = [plain, data.marks].map((list) => JSON.stringify([list[method](...args), list]));
            if (results[0] !== results[1]) throw new Error(`${method}: ${results}`);
            if (plain.length > 12) plain.length = data.marks.length = 4;
        }
        console.log('alike');
    });";
    assert_eq!(play(script, &[], ""), ["alike"]);
}
