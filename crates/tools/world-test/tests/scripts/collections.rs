//! Collections, leaderboards and the data of players who are elsewhere.

use crate::rig::*;

#[test]
fn entries_are_made_read_listed_and_deleted_by_any_key() {
    let script = "const homes = world.collection('Homes');
        map.onJoin(async () => {
            const keys = ['b', 'a/1', 'a/2', 'a', 'Ä 東京', '', \"'; DROP TABLE entries; --\", '__proto__'];
            for (const key of keys) homes.update(key, (it) => { it.owner = key; it.things.push(key.length); });
            homes.update('untouched', (it) => it.level);
            console.log(await homes.get('a/1'), await homes.get('untouched'));
            const page = async (options) => (await homes.list(options)).map((it) => it.key);
            console.log(await page(), await page({ prefix: 'a/' }), await page({ after: 'a/1', limit: 2 }));
            await homes.delete('a');
            console.log(await homes.get('a'), await homes.update('a', (it) => it));
            const copy = await homes.get('b');
            try { copy.things.push(1); } catch (error) { console.log(error.name); }
        });";
    let expected = [
        r#"{"level":1,"owner":"a/1","things":[3]} undefined"#,
        r#"["","'; DROP TABLE entries; --","__proto__","a","a/1","a/2","b","Ä 東京"] ["a/1","a/2"] ["a/2","b"]"#,
        r#"undefined {"level":1,"owner":"","things":[]}"#,
        "TypeError",
    ];
    assert_eq!(
        play(script, &[], "await world.wait(1); expect(world.collection('homes').list().length).toBe(7);"),
        expected
    );
}

#[test]
fn a_collection_holds_more_than_a_document_can_and_is_paged_through() {
    let script = "map.onCommand('fill', async (p) => {
        const homes = world.collection('homes');
        for (let from = 0; from < 3000; from += 500) {
            await Promise.all(Array.from({ length: 500 }, (_, n) => homes.update(`${from + n}`, (it) => { it.owner = 'x'.repeat(3000); })));
        }
        let [count, pages] = [0, 0];
        for (let page = await homes.list({ limit: 1000 }); page.length > 0; page = await homes.list({ limit: 1000, after: page.at(-1).key })) {
            count += page.length; pages++;
        }
        p.toast(`${count} in ${pages}`);
    });";
    play(
        script,
        &[],
        "await ann.say('/fill'); await world.until(() => ann.screen.toasts[0]); expect(ann.screen.toasts).toEqual(['3000 in 5']);",
    );
}

#[test]
fn entries_scores_and_gifts_are_undone_with_their_handler() {
    let script = "map.onCommand('all', (p, account) => {
        p.data.gold -= 5; p.toast('sent');
        world.leaderboard('laps').submit(p, 5);
        world.collection('homes').update('a', (it) => { it.level++; });
        return world.players.update(account, (it) => { if (it.gold > 0) throw new Error('rich enough'); it.gold += 5; });
    });";
    let body = "const bob = await world.join('Bob'); const { account } = bob; await bob.leave(); await world.wait(15);
        const state = () => [ann.data.gold, world.playerData(account).gold, world.collection('homes').get('a')?.level, world.leaderboard('laps').top().length, ann.screen.toasts.length];
        await world.expectFailure('there is no player with the account \"7\"', () => ann.say('/all 7'));
        expect(state()).toEqual([0, 0, undefined, 0, 0]);
        await ann.say(`/all ${account}`); expect(state()).toEqual([-5, 5, 2, 1, 1]);
        await world.expectFailure('rich enough', () => ann.say(`/all ${account}`)); expect(state()).toEqual([-5, 5, 2, 1, 1]);
        expect((await world.join('Bob')).data.gold).toBe(5);";
    play(script, &[], body);
}

#[test]
fn a_gift_reaches_a_player_who_is_earning_in_this_map_or_another_and_nothing_is_lost() {
    let script = "let earned = 0;
        every(0, () => { for (const p of map.players) { p.data.gold++; p.data.marks[0]++; } });
        map.onCommand('gift', (p, account) => world.players.update(account, (it) => { it.gold += 1000; p.data.gold -= 1000; }));";
    let body = "const [bob, cat] = [await world.join('Bob', { map: 'hall' }), await world.join('Cat')];
        await world.race(() => ann.say(`/gift ${bob.account}`), () => bob.say(`/gift ${ann.account}`), () => cat.say(`/gift ${bob.account}`));
        await ann.say(`/gift ${cat.account}`); await ann.say(`/gift ${cat.account}`); await world.wait(1);
        expect([ann, bob, cat].map((it) => it.data.gold - it.data.marks[0] + 3)).toEqual([-2000, 1000, 1000]);
        expect(bob.data.marks[0]).toBeGreaterThan(150);";
    play(script, &[], body);
}

#[test]
fn a_leaderboard_matches_a_sorted_list_under_each_rule() {
    for (rule, keep, sign) in [
        ("{}", "Math.max(old, score)", -1),
        ("{ order = 'lowest' }", "Math.min(old, score)", 1),
        ("{ keep = 'latest' }", "score", -1),
        ("{ keep = 'sum', order = 'lowest' }", "old + score", 1),
    ] {
        let script = format!(
            "map.onJoin(async () => {{
                const [board, model] = [world.leaderboard('laps'), new Map()];
                for (let round = 0; round < 300; round++) {{
                    const [account, kind] = [`${{Math.floor(Math.random() * 60)}}`, Math.floor(Math.random() * 4)];
                    const score = [Math.floor(Math.random() * 4), Math.random() - 0.5, 1e6 + Math.random(), -Math.floor(Math.random() * 1e12)][kind];
                    const old = model.get(account);
                    model.set(account, old === undefined ? score : {keep});
                    board.submit({{ account, name: `N${{account}}` }}, score);
                    if (round % 50 === 0) {{ board.remove(account); model.delete(account); await wait(0); }}
                }}
                const scores = [...model.values()].sort((a, b) => {sign} * (a - b));
                const [top, ranks] = [await board.top(1000), await Promise.all([...model.keys()].map((it) => board.rank(it, {{ period: 'week' }})))];
                const isRight = (it) => it.score === model.get(it.account) && it.rank === scores.indexOf(it.score) + 1 && it.name === `N${{it.account}}`;
                console.log(top.every((it, at) => it.score === scores[at] && isRight(it)) && top.length === model.size,
                    ranks.every((it) => isRight(it) && it.of === model.size), await board.rank('nobody'));
            }});"
        );
        let world = changed_world("leaderboards.laps = {}", &format!("leaderboards.laps = {rule}"));
        assert_eq!(play(&script, &[("world.toml", &world)], "await world.wait(3);"), ["true true undefined"], "{rule}");
    }
}

#[test]
fn a_read_sees_what_earlier_handlers_of_the_map_have_changed() {
    let script = "const board = world.leaderboard('laps');
        map.onJoin((player) => void board.submit(player, 7));
        map.onJoin(async () => console.log((await board.top())[0]?.score));
        map.onJoin(async (player) => console.log((await board.rank(player))?.score));";
    let world = changed_world("leaderboards.laps = {}", "leaderboards.laps = {}");
    assert_eq!(play(script, &[("world.toml", &world)], "await world.wait(1);"), ["7", "7"]);
}

#[test]
fn days_and_weeks_start_afresh_and_can_be_looked_back_at() {
    // It is a Sunday, five seconds before midnight.
    let script = "const board = world.leaderboard('laps');
        const shown = async (options) => (await board.top(9, options)).map((it) => it.name).join('');
        map.onCommand('submit', (_, name) => board.submit({ account: name, name }, 1));
        map.onCommand('show', async () => console.log(await Promise.all(
            [{}, { period: 'day' }, { period: 'day', ago: 1 }, { period: 'week' }, { period: 'week', ago: 1 }].map(shown))));";
    let settings = holm_server::Settings { fixed_date_ms: Some(1_893_974_395_000.0), ..Default::default() };
    let mut bench = Bench::with_settings(load(script, &[]), settings);
    bench.connect("Ann", None, 0.0);
    bench.run(1.0);
    for line in ["/submit C", "/submit B", "/show", "", "", "/submit A", "/show"] {
        bench.say(line);
    }
    assert_eq!(bench.server.take_log(), [r#"["CB","CB","","CB",""]"#, r#"["CBA","A","CB","A","CB"]"#]);
}

#[test]
fn declarations_that_cannot_work_are_named() {
    for (from, to, cause) in [
        ("leaderboards.laps = {}", "leaderboards.laps.order = 'lowst'", "lowst"),
        ("leaderboards.laps = {}", "leaderboards.'a/b' = {}", "has a `/`"),
        ("leaderboards.laps = {}", "collections.coins = 0", "the fields of one entry"),
    ] {
        let problems = try_load("", &[("world.toml", &changed_world(from, to))]).err().unwrap().to_string();
        assert!(problems.contains(cause), "{problems}");
    }
}

#[test]
fn an_update_in_on_leave_can_change_the_data_of_the_player_who_leaves() {
    let script = "let gone;
        map.onCommand('earn', (p) => { p.data.gold += 5; });
        map.onCommand('late', () => world.update(() => { gone.data.gold = 99; }));
        map.onLeave((p) => {
            gone = p;
            world.collection('homes').update(p.name, (home) => { home.level += p.data.gold; p.data.gold = 0; });
        });";
    play(
        script,
        &[],
        "const bob = await world.join('Bob'), { account } = bob;
        await bob.say('/earn');
        await bob.leave();
        await world.expectFailure('has left the map', () => ann.say('/late'));
        expect([world.collection('homes').get('Bob').level, world.playerData(account).gold]).toEqual([6, 0]);",
    );
}

#[test]
fn a_misused_update_says_what_to_write_instead() {
    let script = "const homes = world.collection('homes');
        map.onCommand('wait', () => homes.update('a', async () => { await homes.get('b'); }));
        map.onCommand('nest', () => homes.update('a', () => homes.update('b', () => {})));
        map.onCommand('after', async () => { (await homes.update('a', (it) => it)).level = 2; });";
    play(
        script,
        &[],
        "await world.expectFailure('cannot be async', () => ann.say('/wait'));
        await world.expectFailure('call both with no `await` between', () => ann.say('/nest'));
        await world.expectFailure('homes.update(key, (data)', () => ann.say('/after'));",
    );
}
