use crate::rig::*;

#[test]
fn events_come_in_order_and_leaving_the_map_leaves_its_areas() {
    let script = "
        map.onJoin((p) => console.log('join', p.name));
        map.onLeave((p) => console.log('leave', p.name, p.exists));
        const stop = map.area('Pond').onEnter((p) => { console.log('once'); stop(); });
        map.area('pond').onEnter((p) => console.log('enter', map.area('pond').entities('player')));
        map.area('pond').onLeave((p) => console.log('out', map.area('pond').contains(p)));
        map.area('pond').onEnter('crab', (c) => console.log('crab in', c.kind));
        map.onCommand('/Crab', (p, text) => map.spawn('crab', map.area('pond'), { name: text }));";
    let script = format!("if (map.id === 'field') {{ {script} }}");
    let body = "await ann.walkTo(ann.area('pond')); await ann.walkTo([0, 0]); await ann.say('/crab Mr Pinch');
        await ann.say('/nope'); await ann.walkTo(ann.area('pond'));
        expect(ann.entities('crab')[0].name).toBe('Mr Pinch');
        expect(ann.screen.chat).toEqual(['There is no /nope here. /help lists the commands.']);
        await ann.leave();";
    let enter = r#"enter ["player \"Ann\""]"#;
    assert_eq!(
        play(&script, &[], body),
        ["join Ann", "once", enter, "out false", "crab in crab", enter, "out true", "leave Ann true"]
    );
}

#[test]
fn timers_share_one_clock_and_do_not_drift() {
    let script = "
        const log = (what) => () => console.log(what, map.time, Date.now() - began);
        let began; after(0.5, () => { began = Date.now() - 500; });
        let beats = 0;
        every(0.025, () => beats++);
        after(2, log('second')); after(1, log('first')); setTimeout(log('third'), 2000);
        after(1.5, log('cancelled'))();
        wait(3).then(log('waited')).then(() => console.log(beats, new Date().getUTCFullYear()));";
    let log = play(script, &[], "await world.wait(3);");
    assert_eq!(log[..4], ["first 1 1000", "second 2 2000", "third 2 2000", "waited 3 3000"]);
    assert!(["119 2030", "120 2030"].contains(&log[4].as_str()), "{log:?}");
}

#[test]
fn damage_kills_and_the_dead_are_helpless_until_they_respawn() {
    let script = "
        const crab = map.spawn('crab', [0, 5]);
        crab.onDeath((by) => console.log('crab died', by.name, crab.isDead));
        map.onAction('zap', (p, aim) => aim.hit()?.entity?.damage(60.5, p));
        map.onHit((victim, amount, by) => console.log('hit', victim.kind, amount, victim.health));
        map.onRespawn((p) => console.log('back', p.name, p.health));";
    let body = "const bob = await world.join('Bob'); await bob.walkTo([5, 0]);
        const [crab] = ann.entities('crab');
        for (const target of [crab, bob, bob]) { ann.lookAt(target); await ann.press('zap'); }
        expect([bob.health, ann.entities('player')[0].clip]).toEqual([0, 'Death']);
        const [x] = bob.position;
        bob.lookAt(ann); bob.steer({ forward: 1 }); await bob.press('zap'); bob.steer();
        expect([bob.position[0], ann.health]).toEqual([x, 100]);
        await world.until(() => bob.health === 100);
        expect([crab.exists, bob.clip, Math.round(bob.position[0])]).toEqual([false, undefined, 0]);";
    let hits = ["hit crab 60.5 0", "crab died Ann true", "hit player 60.5 39.5", "hit player 60.5 0", "back Bob 100"];
    assert_eq!(play(script, &[], body), hits);
}

#[test]
fn fields_and_entities_reach_only_their_audience() {
    let script = "map.onJoin((p) => {
        Object.assign(p.fields, { team: 'red', gold: 5 });
        if (p.name !== 'Ann') return;
        map.spawn('crab', [3, 3], { owner: p }).fields.secret += 1;
        map.spawn('coin', [9, 1, 9], { owner: p, audience: 'owner' });
    });";
    let body = "const bob = await world.join('Bob');
        expect([ann.fields, bob.entities('player')[0].fields]).toEqual([{ team: 'red', gold: 5 }, { team: 'red' }]);
        expect([ann, bob].map((it) => [it.entities('crab')[0].fields, it.entities('coin').length])).toEqual([[{ secret: 8 }, 1], [{}, 0]]);
        await bob.joinParty(ann);
        expect(bob.entities('crab')[0].fields).toEqual({ secret: 8 });";
    play(script, &[], body);
}

#[test]
fn the_maps_screen_reaches_latecomers_and_a_players_own_covers_it() {
    let script = "
        map.objective('All'); map.counter('Round', 1); map.bar('Tide', 3, { max: 4, color: '#f00' });
        map.scoreboard('Top', [['<b>', 1]]); map.marker('X', [1, 2]);
        map.onCommand('own', (p, text) => p.objective(text || undefined));
        map.onCommand('all', (p, text) => { map.objective(text); map.counter('Round', undefined); });";
    let body = "await ann.say('/own Mine'); await ann.say('/all Next');
        const bob = await world.join('Bob');
        expect([ann, bob].map((it) => it.screen.objective)).toEqual(['Mine', 'Next']);
        expect(bob.screen).toMatchObject({ bars: { Tide: 3 }, scoreboards: { Top: [['<b>', 1]] }, markers: { X: [1, 0, 2] } });
        await ann.say('/own');
        expect([ann.screen.objective, ann.screen.counters]).toEqual(['Next', {}]);";
    play(script, &[], body);
}

#[test]
fn a_dialogue_ends_by_a_choice_by_closing_or_by_another() {
    let script = "map.spawn('crab', [0, 6]).onInteract(async (p) => console.log(await p.ask('Well?', ['Yes', 'No'])));";
    let body = "await ann.walkTo(ann.entities('crab')[0]);
        await ann.interact(); await ann.choose('No');
        await ann.interact(); await ann.choose();
        await ann.interact(); await ann.interact(); await ann.leave();";
    assert_eq!(play(script, &[], body), ["No", "undefined", "undefined"]);
}

#[test]
fn things_are_dressed_played_steered_and_found() {
    let script = "map.onJoin(async (p) => {
        p.attach('crown'); p.play('wave', { upperBody: true }); p.label = 'Queen'; p.setMovement({ speed: 8 });
        const [near, far] = [map.spawn('crab', [0, -3]), map.spawn('coin', [20, 5, 0])];
        console.log(map.nearby(p, 30).map((it) => it.kind), map.nearby(p, 5, 'coin'), map.entities('crab')[0] === near);
        const hit = map.ray([0, 1, 5], [0, 0, -9], { ignore: p });
        console.log(hit.entity === near, hit.distance.toFixed(2), hit.normal, map.ray([0, 3, 0], [0, -1, 1], { kind: 'coin' }).point.map(Math.round));
        console.log(await far.walkTo([0, 1, 20]), far.position);
        const replaced = near.walkTo([50, 50]);
        near.stop();
        console.log(await replaced);
    });
    map.onTouch('coin', (p, coin) => { coin.remove(); p.detach('crown'); });";
    let body = "expect([ann.items, ann.clip, ann.label]).toEqual([['crown'], 'Wave', 'Queen']);
        await world.wait(25);
        const began = world.time;
        await ann.walkTo(ann.entities('coin')[0], { within: 0 });
        expect([ann.items, world.time - began < 3.5]).toEqual([[], true]);";
    assert_eq!(
        play(script, &[], body),
        [r#"["crab","coin"] [] true"#, "true 7.65 [0,0,1] [0,0,3]", "true [0,1,20]", "false"]
    );
}

#[test]
fn a_message_of_another_shape_never_reaches_the_script() {
    let script = "map.onMessage('order', (p, order) => { console.log(order); p.send('order', order); });";
    let body = r#"const bad = [null, [], { dish: 1 }, { sides: ['x'] }, { price: 0 }, JSON.parse('{"__proto__": {}}')];
        for (const message of [...bad, { dish: 'pie' }]) await ann.send('order', message);
        await ann.send('refund', {});
        expect(ann.screen.chat).toHaveLength(7);
        expect(ann.screen.chat[3]).toContain('order.sides[0] must be a finite number');
        expect(ann.screen.messages).toEqual([{ name: 'order', message: { dish: 'pie', sides: [] } }]);"#;
    assert_eq!(play(script, &[], body), [r#"{"dish":"pie","sides":[]}"#]);
}

#[test]
fn scripts_import_each_other_however_their_files_are_named_and_saved() {
    let script = "import { two } from './Lib/Число (1).js'; import levels from './levels.json' with { type: 'json' };
        import type { Nothing } from './absent'; enum Colour { Red, Blue } console.log(two, levels.last, Colour.Blue);";
    let files = [
        ("lib/число (1).ts", "\u{feff}export * from '../deep';\r\n"),
        ("deep/index.ts", "export const two: number = 2;"),
        ("levels.json", "{ \"last\": 9 }"),
    ];
    assert_eq!(play(script, &files, ""), ["2 9 1"]);
}

#[test]
fn a_misspelt_property_or_method_is_named() {
    let script = r#"const crab = map.spawn("crab", [0, 0]);
        for (const slip of [() => crab.lable = "x", () => map.islocked = true, () => map.tost("x"), () => crab.colony = 1]) {
            try { slip(); } catch (error) { console.log(error.message); }
        }
        crab.lookAt([5, 0]);
        console.log(crab, Math.round(crab.yaw), [crab.colony]);"#;
    let log = play(script, &[], "");
    for (line, hint) in log.iter().zip(["`label`?", "`isLocked`?", "`toast`?", "in a Map", " 90 [undefined]"]) {
        assert!(line.ends_with(hint), "{line}");
    }
    assert_eq!(log.len(), 5);
}

#[test]
fn a_name_that_only_play_would_try_and_a_script_that_never_runs_are_warned_of() {
    let script = "map.onJoin((it) => it.play('Wavee'));\n// it.play('Old')\nmap.onJoin((it) => it.play('wa' + 've'));";
    let warnings = load(script, &[("new.ts", "import { map } from 'holm';")]).warnings;
    let causes: Vec<_> = warnings.0.iter().map(|it| (it.file.as_str(), it.cause.as_str())).collect();
    assert_eq!(causes, [("main.ts", "there is no clip `Wavee`"), ("new.ts", "this script never runs")]);
}

#[test]
fn a_new_walk_calls_off_the_last() {
    let body = "ann.walkTo([30, 0]); await world.wait(0.5); await ann.walkTo([0, -10]); await world.wait(10);
        expect(ann.position[2]).toBeLessThan(-9);";
    play("", &[], body);
}
