use holm_client::Event;
use holm_protocol::VoiceFrame;

use crate::rig::*;

const SCRIPT: &str = "
    map.onCommand('at', (player, text) => player.teleport([Number(text), 0]));
    map.onCommand('voice', (player, text) => player.setVoice(eval(`(${text || undefined})`)));
    map.onCommand('watch', (player) => { player.isSpectator = true; });
    map.onCommand('go', (player, text) => player.travel(text));";

/// In `body`, Ann, Bo and Cy have joined, and `names` lists whom a player hears.
#[track_caller]
fn talk(keys: &str, body: &str) {
    let world = changed_world("party_size = 3", &format!("party_size = 8\n{keys}"));
    let head = "const [bo, cy] = [await world.join('Bo'), await world.join('Cy')];
        const names = (player) => Object.keys(player.hearing).join(' ');";
    play(SCRIPT, &[("world.toml", &world)], &format!("{head}{body}"));
}

#[test]
fn a_voice_fades_with_distance_and_ends_at_its_range() {
    talk(
        "voice = true",
        "await bo.say('/at 15'); await cy.say('/at 31'); await ann.talk();
        expect([names(ann), names(bo), names(cy)]).toEqual(['', 'Ann', '']);
        expect(bo.hearing.Ann > 0.2 && bo.hearing.Ann < 0.5).toBe(true);
        await bo.say('/at 2');
        expect(bo.hearing.Ann).toBe(1);
        await ann.say('/voice { range: 60 }');
        expect(names(cy)).toBe('Ann');
        await ann.stopTalking();
        expect(names(bo)).toBe('');",
    );
}

#[test]
fn a_world_without_voice_carries_none() {
    let mut bench = Bench::with_ann("");
    bench.connect("Bo", None, 0.05);
    for sequence in 0..60 {
        bench.players[0].0.client.speak(VoiceFrame { sequence, is_for_party: false, opus: vec![0] });
        bench.run(0.02);
    }
    assert!(bench.players[1].1.iter().all(|event| !matches!(event, Event::Voice(_))));
    let problem = outcome("", &[], "await ann.talk();", 1).problem.unwrap();
    assert!(problem.to_string().contains("add `voice = true`"));
}

#[test]
fn a_listener_gets_the_five_nearest_and_a_stage_before_them() {
    talk(
        "voice = true",
        "const all = [];
        for (let at = 1; at <= 7; at++) {
            const player = all[at] = await world.join(`P${at}`);
            await player.say(`/at ${at * 2}`); await player.talk();
        }
        expect(names(ann)).toBe('P1 P2 P3 P4 P5');
        await all[2].stopTalking(); await world.wait(0.6);
        expect(names(ann)).toBe('P1 P3 P4 P5 P6');
        await bo.say('/at 90'); await bo.say('/voice { stage: true, room: `wings` }'); await bo.talk();
        expect([names(ann), ann.hearing.Bo]).toEqual(['Bo P1 P3 P4 P5', 1]);",
    );
}

#[test]
fn scripts_part_players_into_rooms() {
    talk(
        "voice = true",
        "await cy.say('/voice { room: `dead`, hears: [`main`], range: Infinity }');
        for (const player of [ann, bo, cy]) await player.talk();
        expect([names(ann), names(bo), names(cy)]).toEqual(['Bo', 'Ann', 'Ann Bo']);
        await bo.say('/at 80'); await bo.say('/voice { room: `dead` }');
        expect([names(ann), bo.hearing, names(cy)]).toEqual(['', { Cy: 1 }, 'Ann']);
        await ann.say('/voice { muted: true }');
        expect(names(cy)).toBe('');
        await ann.say('/voice');
        expect(names(cy)).toBe('Ann');
        await world.expectFailure('did you mean `range`', () => ann.say('/voice { rang: 3 }'));",
    );
}

#[test]
fn blocks_spectators_and_portals_keep_voices_apart() {
    talk(
        "voice = true",
        "await ann.talk(); await cy.talk(); await bo.say('/block Ann'); await cy.say('/watch');
        expect([names(ann), names(bo), names(cy)]).toEqual(['', '', 'Ann']);
        await bo.say('/unblock Ann');
        expect(names(bo)).toBe('Ann');
        await ann.say('/go hall'); await world.wait(0.5);
        expect([ann.map, names(bo), names(cy)]).toEqual(['hall', '', '']);",
    );
}

#[test]
fn a_party_hears_four_members_in_any_map_and_nobody_else_does() {
    talk(
        "voice = true",
        "await bo.joinParty(ann); await bo.say('/go hall'); await world.wait(0.5); await ann.talk('party');
        expect([bo.map, bo.hearing, names(cy)]).toEqual(['hall', { Ann: 1 }, '']);
        await bo.say('/block Ann');
        expect(names(bo)).toBe('');
        for (let at = 1; at <= 5; at++) {
            const player = await world.join(`P${at}`);
            await player.joinParty(ann); await player.talk('party');
        }
        expect(names(bo)).toBe('P1 P2 P3 P4');
        await bo.say('/leave');
        expect([names(bo), names(cy)]).toEqual(['', '']);",
    );
    talk(
        "voice = true\nchat.channels = ['nearby']",
        "await bo.joinParty(ann); await ann.talk('party'); expect([names(bo), names(cy)]).toEqual(['', '']);",
    );
}
