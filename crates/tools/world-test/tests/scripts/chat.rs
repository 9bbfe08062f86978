use crate::rig::*;

/// Ann and Bob are a party, far apart. Cat stands by Ann, and Dev is in another map.
fn with_company(script: &str, body: &str) {
    let script = format!("map.onCommand('far', (player) => player.teleport([80, 80])); {script}");
    let company = "const bob = await world.join('Bob', { friend: ann }), cat = await world.join('Cat');
        const dev = await world.join('Dev', { map: 'hall' });
        await bob.say('/far');
        const last = (player) => player.screen.chat.at(-1);
        const say = async (player, line) => { await player.say(line); await world.wait(1); };
        const hearers = async (player, line) => {
            await say(player, line);
            return [ann, bob, cat, dev].filter((it) => it.screen.chat.join().includes(line.split(' ').at(-1))).map((it) => it.name).join();
        };";
    play(&script, &[], &format!("{company} {body}"));
}

#[test]
fn each_channel_reaches_its_own_hearers_alone() {
    with_company(
        "",
        "
        expect(await hearers(ann, 'one')).toBe('Ann,Bob,Cat,Dev');
        expect(await hearers(ann, '/n two')).toBe('Ann,Cat');
        expect(await hearers(ann, '/p three')).toBe('Ann,Bob');
        expect(await hearers(ann, '/w dev four')).toBe('Ann,Dev');
        expect([last(ann), last(dev)]).toEqual(['(sent) Dev: four', '(private) Ann: four']);
        expect(await hearers(ann, '/me yawns')).toBe('Ann,Cat');
        expect(await hearers(ann, '/wisper Dev five')).toBe('');
        expect(await hearers(ann, '／w Nobody six')).toBe('');
        await say(bob, '/leave');
        expect(await hearers(ann, '/p seven')).toBe('Ann');",
    );
}

#[test]
fn a_private_message_is_not_sent_on_a_guess() {
    with_company(
        "",
        r#"
        const twin = await world.join('Cat 2');
        expect(await hearers(ann, '/w Cat 2 apples')).toBe('Ann');
        expect(last(ann)).toContain('in quotes: /whisper "Cat" 2 apples  or  /whisper "Cat 2" apples');
        expect(twin.screen.chat.join().includes('apples')).toBe(false);
        expect(await hearers(ann, '/w "Cat 2" pears')).toBe('Ann');
        expect(last(twin)).toBe('(private) Ann: pears');
        await twin.leave();
        expect(await hearers(ann, '/w Cat 2 plums')).toBe('Ann');
        expect(await hearers(ann, '/w “Cat” 2 figs')).toBe('Ann,Cat');
        expect(await hearers(ann, '/w Dev 2 limes')).toBe('Ann,Dev');
        await world.join('Dev Patel');
        expect(await hearers(ann, '/w Dev Patle my secret')).toBe('Ann');
        expect(await hearers(ann, '/w Dev hello')).toBe('Ann,Dev');"#,
    );
}

#[test]
fn a_private_message_follows_a_player_through_a_portal() {
    with_company(
        "map.onCommand('go', (player) => player.travel(map.id === 'hall' ? 'field' : 'hall'));",
        "
        for (let lag = 0; lag < 20; lag++) {
            cat.say('/go');
            await world.wait(lag / 60);
            await say(ann, `/w Cat line${lag}`);
            expect(last(cat)).toBe(`(private) Ann: line${lag}`);
        }",
    );
}

#[test]
fn a_block_hides_every_channel_and_lasts_until_it_is_undone() {
    with_company("", "
        await say(cat, '/block ann');
        await cat.leave();
        const back = await world.join('Cat');
        for (const line of ['rude', '/n rude', '/w Cat rude', '/me is rude']) await say(ann, line);
        expect([back.screen.chat.join().includes('rude'), dev.screen.chat.join().includes('rude')]).toEqual([false, true]);
        await say(back, '/unblock Ann');
        await say(ann, 'sorry');
        expect(last(back)).toBe('Ann: sorry');");
}

#[test]
fn an_emote_plays_for_others_and_a_scripts_command_comes_before_a_short_form() {
    with_company("map.onCommand('n', (player) => player.say('north')); try { map.onCommand('Ban', () => {}); } catch (error) { map.objective(error.message); }", "
        await ann.say('/wave');
        expect(cat.entities('player')[0].clip).toBe('Wave');
        await say(ann, '/n');
        expect([last(ann), ann.screen.objective]).toEqual(['north', \"/ban is one of Holm's own commands: choose another name\"]);
        await say(ann, '/help');
        const help = ann.screen.chat.join();
        expect(['/w NAME', '/wave', '/far', '/ban'].map((part) => help.includes(part))).toEqual([true, true, true, false]);");
}
