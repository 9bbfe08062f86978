use holm_protocol::{Act, ActKind, ClientMessage, Tick};
use holm_sim::Angle;
use rand::{RngExt, SeedableRng};

use crate::rig::*;

/// Line 1 of a script. The fault that follows is on line 3, among types that the compiler strips.
const HEALTHY: &str = "let beats = 0; every(0.1, () => beats++); map.onCommand('beats', () => console.log(beats > 5));
interface Stripped { a: number; b: string } type Also = Stripped[];
";

fn fails_alone(handler: &str, cause: &str) {
    let script = format!("{HEALTHY}map.onCommand('go', {handler});\nmap.onCommand('go', () => console.log('next'));");
    let mut bench = Bench::with_ann(&script);
    bench.say("/go");
    let failures = bench.failures();
    assert!(
        failures.len() == 1 && failures[0].starts_with("main.ts:3: ") && failures[0].contains(cause),
        "{handler}: {failures:?}"
    );
    bench.say("/beats");
    assert_eq!(
        (bench.server.take_log(), bench.failures()),
        (vec!["next".to_owned(), "true".into()], vec![]),
        "{handler}"
    );
}

#[test]
fn a_handler_that_throws_fails_alone_with_its_line() {
    fails_alone("(p: Also) => { (undefined as any).boom; }", "TypeError");
    fails_alone("() => { throw 'a string'; }", "a string");
    fails_alone("() => { throw null; }", "null");
    fails_alone("() => { throw { toString() { throw 1; } }; }", "something was thrown");
    fails_alone("async () => { await wait(0.2); throw new Error('later'); }", "later");
    fails_alone("function again(): number { return again() + 1; }", "stack");
}

#[test]
fn a_handler_that_loops_is_stopped() {
    for handler in [
        "() => { while (true) {} }",
        "() => { for (;;) try { while (true) {} } catch {} }",
        "async () => { await wait(0.1); while (true) {} }",
        "async () => { while (true) await 0; }",
        "() => { (function fork() { Promise.resolve().then(fork); Promise.resolve().then(fork); })(); }",
        "() => { /(a+)+$/.test('a'.repeat(60) + 'b'); }",
        "() => { const big = new Float64Array(1e6); while (true) big.slice(); }",
        "(p) => { while (true) map.nearby(p, 1e5); }",
    ] {
        fails_alone(handler, "stopped, because it ran for too long");
    }
}

#[test]
fn a_loop_is_named_by_its_own_line() {
    for before in ["", "const a = 1;", "console.log([1].map((it) => {\n return it;\n}));"] {
        for endless in ["while (true) {}", "for (let n = 0; ; n++) {}", "do {} while (true);"] {
            let failures = Bench::with_ann(&format!("map.onJoin(() => {{\n{before}\n{endless}\n}});")).failures();
            assert!(
                failures[0].starts_with(&format!("main.ts:{}:", before.matches('\n').count() + 3)),
                "{before}{endless}: {failures:?}"
            );
        }
    }
}

#[test]
fn a_handler_that_allocates_without_end_is_stopped() {
    fails_alone("() => { const all = []; while (true) all.push(new Uint8Array(1e7)); }", "128 MiB");
    fails_alone("() => { let text = 'x'; while (true) text = text.repeat(2); }", "stopped");
    fails_alone("() => { const all = []; while (true) all.push({ a: [all.length] }); }", "stopped");
    fails_alone("() => { try { new ArrayBuffer(1e9); } catch {} }", "128 MiB");
}

#[test]
fn a_handler_that_keeps_running_away_is_switched_off() {
    let mut bench = Bench::with_ann("every(0.1, () => { console.log('try'); while (true) {} });");
    bench.run(2.0);
    assert_eq!(bench.server.take_log().len(), 3);
    assert!(bench.failures()[0].ends_with("this handler is now switched off."));
}

#[test]
fn a_script_that_fills_its_memory_starts_again_with_its_players() {
    let script = "const kept = []; console.log('start'); map.onJoin((p) => p.data.gold++);
        map.onCommand('leak', () => every(0, () => kept.push(new Uint8Array(4e6))));";
    let mut bench = Bench::with_ann(script);
    bench.say("/leak");
    bench.run(1.0);
    assert!(bench.failures()[0].starts_with("main.ts:2: stopped, because the script would hold"));
    assert_eq!((bench.server.take_log(), &bench.data("Ann")["gold"]), (vec!["start".to_owned(); 2], &2.into()));
}

#[test]
fn events_that_cause_each_other_do_not_hold_up_the_tick() {
    let mut bench = Bench::with_ann("map.onHit((victim) => victim.damage(0)); map.onJoin((p) => p.damage(0));");
    assert!(bench.players[0].0.client.play().unwrap().stats().snapshots > 10);
    bench.run(1.0);
    assert_eq!(bench.failures(), [""; 0]);
}

#[test]
fn mistakes_are_named() {
    for (handler, cause) in [
        (
            "(p) => { const it = map.spawn('crab', p, { name: 'Mo' }); it.remove(); it.position; }",
            "crab \"Mo\" has been removed",
        ),
        ("(p) => p.teleport([0, 0 / 0, 0])", "not [0, NaN, 0]"),
        ("(p) => p.teleport([1e30, 0])", "off the map"),
        ("(p) => { p.fields.gold = NaN; }", "fields.gold must be a finite number, not NaN"),
        ("(p) => { p.data.gold += undefined; }", "player.data.gold must be a finite number, not NaN"),
        ("(p) => { p.data.glod++; }", "did you mean `gold`?"),
        ("(p) => p.setMovement({ gravity: 0 })", "`gravity` must be from 0.1 to 200"),
        ("(p) => p.setMovement({ sped: 9 })", "did you mean `speed`?"),
        ("(p) => p.play('Wav')", "did you mean `Wave`?"),
        ("(p) => p.travel('hal')", "did you mean `hall`?"),
        ("(p) => p.remove()", "a player cannot be removed"),
        ("(p) => { p.position = [0, 0, 0]; }", "use `teleport`"),
        ("(p) => map.spawn('coin', p).damage(1)", "add `health = 100` to [kinds.coin]"),
        ("() => { world.data.stock = 1; }", "change it in world.update"),
        ("(p) => world.update(() => p.toast('no'))", "must change only its data"),
        ("() => globalThis['fetch']('http://127.0.0.1/')", "only listed hosts"),
        ("() => import('holm:native')", "cannot import"),
        ("() => import('../other.ts')", "cannot import"),
    ] {
        fails_alone(handler, cause);
    }
}

#[test]
fn a_player_who_has_left_is_a_clear_error_too() {
    let mut bench = Bench::with_ann("map.onLeave((p) => after(0.5, () => p.toast(p.name + p.account)));");
    bench.connect("Bob", None, 0.0);
    bench.run(1.0);
    bench.players.pop().unwrap().0.pipe.close();
    bench.run(1.0);
    assert_eq!(bench.failures(), ["main.ts:1: player \"Bob\" has left the map: check `.exists` first"]);
}

#[test]
fn no_call_with_any_arguments_harms_the_state() {
    let script = "const any = (list) => list[Math.floor(Math.random() * list.length)];
    const numbers = [0, -1, 0.5, 3, 99, 1e5, 1e14, 1e39, -1e300, 5e-324, NaN, Infinity];
    const names = ['crab', 'coin', 'player', 'crown', 'Wave', 'puff', 'order', 'field', 'pond', '', '\\ud800', '#f00', '__proto__'];
    const keys = ['speed', 'jump', 'gravity', 'dash', 'yaw', 'radius', 'rate', 'within', 'reach', 'pause', 'to', 'at', 'mode', 'owner'];
    const value = () => any([() => any(numbers), () => any(names), () => any(map.entities()), () => ({ [any(keys)]: value() }),
        () => [any(numbers), any(numbers), any(numbers)], () => [any(numbers), any(numbers)], () => [value(), value()], () => any([null, undefined, true])])();
    let accepted = 0;
    every(0, () => { for (let call = 0; call < 20; call++) {
        const subject = any([map, ...map.players, ...map.spectators, any(map.entities()) ?? map]);
        const members = [subject, Object.getPrototypeOf(subject)].flatMap((it) => Object.getOwnPropertyNames(Object.getPrototypeOf(it)));
        const key = any(members.filter((it) => !/^(_|constructor|forget|travel|update|setParty|hearAnswer|endWalk|on)/.test(it)));
        try { typeof subject[key] === 'function' ? subject[key](...[value(), value(), value()].slice(any([0, 1, 2]))) : subject[key] = value(); accepted++; } catch {}
    } });
    map.onCommand('look', () => console.log(accepted > 2000, map.entities().every((it) =>
        [...it.position, ...it.velocity, it.yaw, it.kind === 'coin' ? 0 : it.health].every(Number.isFinite))));";
    let mut bench = Bench::with_ann(script);
    bench.run(30.0);
    bench.say("/look");
    assert_eq!((bench.server.take_log(), bench.failures()), (vec!["true true".to_owned()], vec![]));
    assert!(bench.players[0].0.client.play().unwrap().body().position.is_finite());
}

#[test]
fn a_script_that_cannot_start_is_a_problem_with_its_line() {
    for (script, cause) in [
        ("\n\nlet x = ;", "Unexpected token"),
        ("\n\nimport fs from 'node:fs'; fs.rm();", "cannot import `node:fs`"),
        ("\n\nimport '../outside';", "outside the world's folder"),
        ("\n\nimport './mian';", "there is no file"),
        ("\n\nmap.onAction('zapp', () => {});", "did you mean `zap`?"),
        ("\n\nwhile (true) {}", "ran for too long"),
        ("\n\nconst a = 1; const a = 2;", "already been declared"),
    ] {
        let problems = try_load(script, &[]).err().unwrap().0;
        assert_eq!((problems.len(), &*problems[0].file, problems[0].line()), (1, "main.ts", Some(3)), "{problems:?}");
        assert!(problems[0].cause.contains(cause), "{problems:?}");
    }
    let problems = try_load("\n\nimport { evry } from 'holm'; evry();", &[]).err().unwrap().0;
    assert!(problems[0].file == "main.ts" && problems[0].cause.contains("evry"), "{problems:?}");
}

#[test]
fn any_nesting_or_mangling_loads_or_is_refused() {
    for opening in ["(", "[", "{", "!", "a=>", "a?a:", "`${", "if(a)"] {
        assert!(try_load(&opening.repeat(50_000 / opening.len()), &[]).is_err(), "{opening}");
    }
    assert!(try_load(&" ".repeat(1 << 20), &[]).err().unwrap().0[0].cause.contains("larger than 1 MiB"));
    let sound = include_str!("../../../../../worlds/starter/scripts/meadow.ts")
        .replace("import { map }", "import { map as _ }")
        .replace("pad", "pönd");
    let (mut random, mut refused) = (rand_pcg::Pcg32::seed_from_u64(1), 0);
    for _ in 0..100 {
        let mut letters: Vec<char> = sound.chars().collect();
        let (from, to) = (random.random_range(0..letters.len()), random.random_range(0..letters.len()));
        letters[to] = letters[from];
        refused += try_load(&String::from_iter(letters), &[])
            .err()
            .map_or(0, |it| usize::from(it.to_string().contains("main.ts")));
    }
    assert!(refused > 50);
}

/// Whatever the script holds, the loop's temporary object is the first in a new page of the heap at one of these counts.
#[test]
fn what_a_loop_costs_does_not_depend_on_the_layout_of_the_heap() {
    let script = "const held = [];
        for (let count = 0; count < 70; count++) map.onJoin(() => {
            held.push({ count });
            for (let turn = 0; turn < 70_000; turn++) ({ turn });
            if (count === 69) console.log('all ran');
        });";
    assert_eq!(play(script, &[], "await world.wait(1);"), ["all ran"]);
}

#[test]
fn acts_keep_their_order_when_a_pages_clock_is_set_back() {
    let mut bench = Bench::with_ann(
        "map.onAction('zap', () => console.log('down')); map.onRelease('zap', () => console.log('up'));",
    );
    let mut now = Tick::default();
    bench.server.inspect(|_, _, map| now = map.tick());
    let client = &mut bench.players[0].0.client;
    for (kind, tick) in [(ActKind::Action(0), now.plus(20)), (ActKind::Release(0), now)] {
        client.send(&ClientMessage::Act(Act { kind, tick, lag: 0, yaw: Angle(0), pitch: Angle(0), pointer: None }));
    }
    bench.run(1.0);
    assert_eq!(bench.server.take_log(), ["down", "up"]);
}

#[test]
fn two_presses_in_one_tick_both_count_unless_the_action_has_a_cooldown() {
    let mut bench = Bench::with_ann("for (const name of ['zap', 'dig']) map.onAction(name, () => console.log(name));");
    let mut tick = Tick::default();
    bench.server.inspect(|_, _, map| tick = map.tick());
    let client = &mut bench.players[0].0.client;
    for kind in [0, 0, 1, 1].map(ActKind::Action) {
        client.send(&ClientMessage::Act(Act { kind, tick, lag: 0, yaw: Angle(0), pitch: Angle(0), pointer: None }));
    }
    bench.run(1.0);
    assert_eq!(bench.server.take_log(), ["zap", "dig", "dig"]);
}
