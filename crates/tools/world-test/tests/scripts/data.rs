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
        map.onCommand('caught', async (p) => { p.data.gold = 9; try { await world.update((it) => { it.count = 9; it.stock = NaN; }); } catch { p.data.gold++; } });
        map.onCommand('show', () => world.update((it) => console.log(it)));";
    let mut bench = Bench::with_ann(script);
    for line in ["/throw", "/loop", "/late", "/caught", "/show"] {
        bench.say(line);
    }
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
    assert_eq!(bench.failures(), ["main.ts:1: RangeError: the saved data of a player would be over 1 MB"]);
    let bytes = bench.server.player_records("Ann")[0].data.len();
    assert!((900_000..1_050_000).contains(&bytes), "{bytes}");
}

#[test]
fn random_changes_to_a_saved_list_match_those_to_a_plain_one() {
    let script = "for (let round = 0; round < 3; round++) map.onJoin(({ data }) => {
        const plain = [...data.marks];
        const any = (most) => Math.floor(Math.random() * most);
        for (let step = 0; step < 400; step++) {
            const [method, ...args] = [['push', any(9)], ['pop'], ['shift'], ['unshift', any(9), any(9)], ['splice', any(5), any(3), any(9)],
                ['reverse'], ['sort'], ['fill', any(9), any(9)], ['copyWithin', any(4), any(4)]][any(9)];
            const results = [plain, data.marks].map((list) => JSON.stringify([list[method](...args), list]));
            if (results[0] !== results[1]) throw new Error(`${method}: ${results}`);
            if (plain.length > 12) plain.length = data.marks.length = 4;
        }
        console.log('alike');
    });";
    assert_eq!(play(script, &[], ""), ["alike"; 3]);
}

#[test]
fn a_reference_behaves_as_it_would_to_an_ordinary_object() {
    let script = "function run(data) {
            const { bag, rows } = data, log = [];
            rows.push({ score: 3, tags: [] }, { score: 1, tags: [] }, { score: 2, tags: [] });
            const [three, one] = rows;
            rows.sort((a, b) => a.score - b.score); three.tags.push('moved');
            log.push(rows.indexOf(three), rows[0] === one, data.bag === bag);
            [rows[0], rows[2]] = [rows[2], rows[0]]; one.score = 10;
            const taken = rows.shift(); taken.score = 30; log.push(taken.tags[0], rows.length);
            rows.push(taken); taken.score++;
            bag.a = { count: 1, tags: [] }; bag.b = { count: 2, tags: [] };
            const first = bag.a; bag.a = bag.b; bag.b = first;
            const old = data.marks; data.marks = old.filter((it) => it > 1); old.push(9); log.push(old.length);
            bag[7] = { count: 7, tags: [] }; delete bag.a; log.push(Object.keys(bag));
            return JSON.stringify([log, data.rows, data.bag, data.marks]);
        }
        map.onJoin((p) => { console.log(run(p.data)); console.log(run({ bag: {}, marks: [3, 1, 2], rows: [] })); });";
    let world =
        changed_world("gold = 0, name", "rows = { list_of = { score = 0, tags = { list_of = '' } } }, gold = 0, name");
    let log = play(script, &[("world.toml", &world)], "");
    assert_eq!(log[0], log[1]);
}

#[test]
fn a_reference_that_is_kept_stays_good_through_an_undo_and_another_maps_change() {
    let script = "let rope;
        const { best } = world.data;
        map.onCommand('fail', (p) => { rope = p.data.bag.rope; rope.count = 9; throw new Error('no'); });
        map.onCommand('tag', (p) => { p.data.bag.rope.count += 5; rope.tags.push('x'); p.toast(best.join()); });
        map.onCommand('best', () => world.update((it) => { it.best = [1, 2]; }));";
    let body = "await world.expectFailure('no', () => ann.say('/fail'));
        await (await world.join('Bob', { map: 'hall' })).say('/best'); await ann.say('/tag');
        expect([ann.data.bag, ann.screen.toasts]).toEqual([{ rope: { count: 5, tags: ['x'] } }, ['1,2']]);";
    play(script, &[("world.toml", &changed_world("stock = 3", "best = [0], stock = 3"))], body);
}

#[test]
fn ordinary_operations_work_up_to_the_limit() {
    let script = "const steps = [
            ({ marks }) => { while (marks.length < 100_000) marks.push(Math.random()); },
            ({ marks }) => void marks.sort((a, b) => a - b), ({ marks }) => void marks.reverse(),
            ({ marks }) => void marks.unshift(marks.pop()), (it) => { it.marks = it.marks.map((mark) => mark + 1); },
            (it) => console.log(JSON.parse(JSON.stringify(it)).marks.length), ({ marks }) => void marks.splice(1),
            (it) => { it.rows = Array.from({ length: 47_000 }, () => ({ score: Math.random() })); },
            ({ rows }) => void rows.sort((a, b) => b.score - a.score), ({ rows }) => { for (const row of rows) row.score *= 2; },
            (it) => { it.rows = it.rows.filter((row) => row.score >= 0); },
            ({ rows }) => console.log(rows.every((row, at) => at === 0 || rows[at - 1].score >= row.score)),
            ({ rows }) => { let count = 0; while (rows.shift()) count++; console.log(count); },
            ({ names }) => { for (let key = 0; key < 60_000; key++) names[`k${key}`] = key; },
            ({ names }) => console.log(Object.entries(names).sort((a, b) => b[1] - a[1])[0]),
        ];
        map.onCommand('go', async (p) => { for (const step of steps) await world.update(step); p.toast('done'); });";
    let big = "marks = { list_of = 0 }, rows = { list_of = { score = 0 } }, names = { table_of = 0 }, stock = 3";
    let body = "await ann.say('/go'); await world.until(() => ann.screen.toasts[0]);";
    let log = play(script, &[("world.toml", &changed_world("stock = 3", big))], body);
    assert_eq!(log, ["100000", "true", "47000", r#"["k59999",59999]"#]);
}

#[test]
fn a_large_document_comes_back_whole_after_a_crash_at_any_point_in_its_patches() {
    let script = "map.onCommand('edit', () => world.update(({ rows }) => {
        while (rows.length < 2000) rows.push({ score: rows.length });
        const any = () => Math.floor(Math.random() * rows.length);
        for (let edits = 0; edits < 40; edits++) rows[any()].score = Math.random();
        rows.splice(any(), 0, rows.splice(any(), 1)[0]);
    }));";
    let body = "for (let round = 0; round < 8; round++) {
        for (let edits = 0; edits <= round % 4; edits++) await ann.say('/edit');
        const before = world.data;
        await world.restart({ crash: true });
        expect(world.data).toEqual(before);
    }
    expect(world.data.rows.length).toBe(2000);";
    play(script, &[("world.toml", &changed_world("stock = 3", "rows = { list_of = { score = 0 } }, stock = 3"))], body);
}

#[test]
fn hidden_fields_leave_all_the_room_to_the_declared_ones() {
    let script = |field| {
        format!(
            "map.onJoin((p) => {{ p.data.{field} = Array(90).fill('x'.repeat(10_000)); console.log(p.data.{field}.length); }});"
        )
    };
    let files = |field| changed_world("gold = 0, name", &format!("{field} = {{ list_of = '' }}, gold = 0, name"));
    let mut bench = Bench::with_ann("");
    for field in ["first", "second"] {
        bench.server.publish(load(&script(field), &[("world.toml", &files(field))])).unwrap();
        bench.run(1.0);
    }
    bench.server.publish(load("", &[("world.toml", &files("first"))])).unwrap();
    bench.run(1.0);
    assert_eq!((bench.failures(), bench.server.take_log()), (vec![], vec!["90".to_owned(); 2]));
    assert_eq!(bench.data("Ann")["first"].as_array().unwrap().len(), 90);
}
