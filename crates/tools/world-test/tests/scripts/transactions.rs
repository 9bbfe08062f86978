//! A handler's changes stand or fall together, whatever stops it and whoever races it.

use holm_server::Settings;
use serde_json::json;

use crate::rig::*;

const BOB_IN_THE_HALL: &str = "const bob = await world.join('Bob', { map: 'hall' });";

#[test]
fn the_loser_of_a_race_pays_nothing_and_is_shown_nothing() {
    let script = "map.onJoin((p) => { p.fields.gold = p.data.gold = 5; });
        map.onCommand('buy', (p) => {
            p.fields.gold = p.data.gold -= 5;
            const sale = world.update((it) => { if (it.stock < 3) throw new Error('sold out'); it.stock -= 3; });
            p.party.update((it) => { it.wins++; });
            p.data.bag.sword.count++; p.toast('bought'); p.counter('Swords', 1); p.attach('crown');
            sale.then(() => p.say('thanks'), (error) => p.toast(error.message));
        });";
    let body = "const state = (it) => [it.data.gold, it.fields.gold, it.data.bag, it.party.data.wins, it.screen.toasts, it.screen.counters, it.items];
        const loser = [5, 5, {}, 0, ['sold out'], {}, []];
        await world.race(() => ann.say('/buy'), () => bob.say('/buy'));
        expect(state(ann)).toEqual([0, 0, { sword: { count: 1, tags: [] } }, 1, ['bought'], { Swords: 1 }, ['crown']]);
        expect(state(bob)).toEqual(loser);
        // With no race it is just the same.
        const cat = await world.join('Cat');
        await cat.say('/buy');
        expect(state(cat)).toEqual(loser);";
    play(script, &[], &format!("{BOB_IN_THE_HALL} {body}"));
}

#[test]
fn a_purchase_from_shared_coins_is_one_step() {
    let script = "map.onCommand('buy', async (p) => {
        const isPaid = await world.update((it) => {
            console.log('run');
            if (it.stock < 2) return false;
            it.stock -= 2; p.data.gold++;
            return true;
        });
        p.toast(`${isPaid}`);
    });";
    let body = "await world.race(() => ann.say('/buy'), () => bob.say('/buy'));
        expect([ann, bob].map((it) => [it.data.gold, it.screen.toasts])).toEqual([[1, ['true']], [0, ['false']]]);";
    assert_eq!(play(script, &[], &format!("{BOB_IN_THE_HALL} {body}")).len(), 3, "the loser's function runs twice");
}

#[test]
fn a_handler_that_follows_a_failed_purchase_in_the_same_tick_keeps_what_it_earns() {
    let script = "map.onCommand('buy', (p) => { p.data.gold -= 5; world.update((it) => { if ((it.stock -= 3) < 0) throw 0; }).catch(() => {}); });
        map.onCommand('buy', (p) => { p.data.gold += 100; });";
    let body = "await world.race(() => ann.say('/buy'), () => bob.say('/buy')); expect([ann.data.gold, bob.data.gold]).toEqual([95, 100]);";
    play(script, &[], &format!("{BOB_IN_THE_HALL} {body}"));
}

#[test]
fn each_continuation_fails_alone() {
    for waiting in [
        "await over; prize(p);",
        "await (async () => { await over; prize(p); })();",
        "await over.then(() => prize(p)).finally(() => {});",
        "await Promise.all([over, wait(0).then(() => over).then(() => prize(p))]);",
        "try { await over.then(() => { throw 1; }); } catch { prize(p); }",
        "await over; await null; prize(p);",
    ] {
        let script = format!(
            "const over = new Promise((end) => map.onCommand('end', (p) => {{ p.data.name = 'judge'; end(); }}));
            function prize(p) {{
                p.fields.gold = p.data.gold += 10; map.players[0].data.marks[0]++; p.toast('won');
                if (p.name === 'Bob') throw new Error('unlucky');
            }}
            map.onJoin(async (p) => {{ {waiting} }});"
        );
        let body = "const [bob, cat] = [await world.join('Bob'), await world.join('Cat')];
            expect(await world.expectFailure('unlucky', () => ann.say('/end'))).toContain('main.ts:4');
            expect([ann, bob, cat].map((it) => [it.data.gold, it.fields.gold, it.screen.toasts])).toEqual([[10, 10, ['won']], [0, 0, []], [10, 10, ['won']]]);
            expect([ann.data.marks[0], ann.data.name]).toEqual([5, 'judge']);";
        play(&script, &[], body);
    }
}

#[test]
fn only_what_follows_the_last_await_is_undone_and_a_caught_error_undoes_nothing() {
    let script = "async function risky(p) { await 0; p.data.gold += 10; throw new Error('no'); }
        map.onCommand('lost', async (p) => { p.data.gold++; await risky(p); });
        map.onCommand('caught', async (p) => { try { await risky(p); } catch { p.data.name = 'caught'; } });";
    let body = "await world.expectFailure('no', () => ann.say('/lost')); expect(ann.data.gold).toBe(1);
        await ann.say('/caught'); expect([ann.data.gold, ann.data.name]).toEqual([11, 'caught']);";
    play(script, &[], body);
}

#[test]
fn an_undone_handler_sends_nobody_away_and_delivers_nothing_later() {
    let script = "async function deliver(p) { try { await wait(0.5); p.data.name = 'delivered'; } finally { console.log('over'); } }
        map.onCommand('ticket', (p) => { p.data.gold -= 5; p.travel('hall'); p.ask('Ready?'); deliver(p); throw new Error('no'); });";
    let body = "await world.expectFailure('no', () => ann.say('/ticket')); await world.wait(2);
        expect([ann.map, ann.data.name, ann.screen.dialogue]).toEqual(['field', '', undefined]);";
    assert_eq!(play(script, &[], body), ["over"]);
}

/// QuickJS stops a script only at every 10,000th step, so the loop in front moves that point through the whole handler.
#[test]
fn a_handler_that_is_stopped_at_any_step_changes_nothing() {
    let script = "let turns = 0, reached, isWhole;
        const state = (p) => JSON.stringify([p.data, p.party.data, map.data, world.data, p.fields.gold]);
        const stops = new Set();
        map.onJoin((p) => { let before = state(p); const stop = every(0, () => {
            if (!isWhole && turns > 0 && state(p) !== before) console.log(`damaged at ${reached}`);
            if (!isWhole) stops.add(reached);
            [before, isWhole, reached] = [state(p), false, 0];
            if (++turns === 2500) return stop(), console.log([...stops].sort().join(''));
            after(0, () => {
                for (let turn = 0; turn < 6000 + 3 * turns; turn++);
                reached = 1; p.fields.gold = p.data.gold++; p.data.bag.hat.tags = ['a', 'b'];
                reached = 2; p.data.marks.sort((a, b) => (turns % 2 ? a - b : b - a)); p.data.marks.push(p.data.marks.shift());
                reached = 3; world.update((it) => { it.count++; it.stock--; });
                reached = 4; map.update((it) => it.visits++); p.party.update((it) => it.wins++);
                reached = 5; delete p.data.bag.hat; p.toast('done');
                isWhole = true;
            });
        }); });";
    let mut bench =
        Bench::with_settings(load(script, &[]), Settings { handler_steps: Some(20_200), ..Settings::default() });
    bench.connect("Ann", None, 0.0);
    bench.run(45.0);
    let log = bench.server.take_log();
    assert!(log.len() == 1 && ['1', '2', '3', '4'].iter().all(|part| log[0].contains(*part)), "{log:?}");
    let (world, gold): (serde_json::Value, _) =
        (bench.server.shared_data(None).parse().unwrap(), bench.data("Ann")["gold"].clone());
    assert!(world["count"] == gold && gold.as_u64() > Some(0), "{world} {gold}");
}

#[test]
fn a_handler_that_runs_out_of_memory_changes_nothing() {
    let script = "map.onCommand('hog', (p) => { const all = []; p.data.marks.length = 0;
        world.update((it) => { it.stock = 0; while (true) { all.push(new Uint8Array(1e7)); it.count++; } }); });";
    let mut bench = Bench::with_ann(script);
    bench.say("/hog");
    assert!(bench.failures()[0].contains("128 MiB"));
    assert_eq!(
        (&bench.data("Ann")["marks"], &*bench.server.shared_data(None)),
        (&json!([3, 1, 2]), r#"{"count":0,"stock":3}"#)
    );
}

#[test]
fn a_wait_whose_subject_goes_is_cancelled_quietly() {
    let script = "const watch = async (name, waiting) => { try { await waiting; console.log('went on'); } finally { console.log(name); } };
        map.onJoin((p) => {
            const [removed, killed] = [map.spawn('crab', [20, 20]), map.spawn('crab', [30, 30])];
            watch('removed', removed.walkTo([90, 90])); after(0.1, () => removed.remove());
            killed.walkTo([90, 90]); after(0.1, () => killed.remove());
            watch('left', p.ask('Well?').finally(() => world.update((it) => it.count++)));
        });";
    let body = "await world.wait(1); await ann.leave(); await world.wait(1); expect(world.data.count).toBe(1);";
    assert_eq!(play(script, &[], body), ["removed", "left"]);
}

#[test]
fn handlers_past_a_ticks_budget_wait_in_order_and_a_player_who_leaves_is_seen_to() {
    let script = "const order = [], ticks = new Set();
        map.onCommand('think', () => { for (let index = 0; index < 200; index++) after(0, () => {
            for (let turn = 0; turn < 400_000; turn++);
            order.push(index); ticks.add(map.time);
            if (index === 199) console.log(order.every((it, at) => it === at), ticks.size > 20);
        }); });
        map.onCommand('earn', (p) => { p.data.gold++; });
        map.onLeave((p) => { console.log(`${p.name} left with ${p.data.gold}`, order.length < 200); });";
    let body = "const bob = await world.join('Bob', { latency: 0 });
        ann.say('/think'); await world.wait(0.15); bob.say('/earn'); await world.wait(0.05); await bob.leave(); await world.wait(2);";
    assert_eq!(play(script, &[], body), ["Bob left with 1 true", "true true"]);
}

#[test]
fn what_on_leave_saves_outlasts_its_instance_and_a_stop_but_not_a_crash() {
    let script = "map.onLeave(async (p) => {
        p.data.gold++;
        const home = await world.collection('homes').get('all');
        await world.collection('homes').update('all', (it) => { it.level = (home?.level ?? 0) + 1; });
    });";
    let den = [("maps/hall.toml", "open = true\ninstances = 'per_party'\nterrain.size = 60")];
    let body = "const level = () => world.collection('homes').get('all').level;
        await (await world.join('Bob', { map: 'hall' })).leave(); await world.wait(1); expect(level()).toBe(1);
        await world.restart(); expect([level(), ann.data.gold]).toEqual([2, 1]);
        await world.restart({ crash: true }); expect([level(), ann.data.gold]).toEqual([2, 1]);
        await ann.walkTo([3, 3]);";
    play(script, &den, body);
}

#[test]
fn a_failure_that_is_expected_must_come_and_covers_no_other() {
    let script = "map.onCommand('fail', (_, text) => { throw new Error(text); });";
    let problem = |body| outcome(script, &[], body, 1).problem.unwrap().cause;
    assert!(problem("await world.expectFailure('one');").contains("no script had failed with \"one\""));
    assert!(problem("await world.expectFailure('one', () => ann.say('/fail two'));").contains("two"));
}
