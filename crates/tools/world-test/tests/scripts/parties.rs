//! A party's data stays with its founder.

use crate::rig::*;

const SCRIPT: &str = "map.onCommand('win', (p, count) => p.party.update((it) => { it.wins += Number(count); }));";
const FRIENDS: &str =
    "await ann.say('/win 1'); let bob = await world.join('Bob'); await bob.say('/win 20'); await bob.joinParty(ann);
    await bob.say('/win 300');
    const parties = (...players) => players.map((it) => `${it.party.members} ${it.party.data.wins}`);
    expect(parties(ann, bob)).toEqual(['Ann,Bob 301', 'Ann,Bob 301']);";

#[test]
fn a_visit_ends_with_everyone_in_their_own_party_whoever_ends_it() {
    for (ending, expected) in [
        ("await bob.say('/leave');", "['Ann 301', 'Bob 20']"),
        ("await ann.say('/leave');", "['Ann 301', 'Bob 20']"),
        ("await ann.joinParty(await world.join('Cat'));", "['Cat,Ann 0', 'Bob 20']"),
        ("await ann.joinParty(await world.join('Cat')); await ann.say('/leave');", "['Ann 301', 'Bob 20']"),
    ] {
        play(SCRIPT, &[], &format!("{FRIENDS} {ending} expect(parties(ann, bob)).toEqual({expected});"));
    }
}

#[test]
fn a_founder_who_comes_back_always_gets_in_and_leads() {
    let body = "await ann.leave(); await world.wait(15);
        const [cat, dev] = [await world.join('Cat', { friend: bob }), await world.join('Dev', { friend: bob })];
        await dev.say('/win 4000');
        expect(parties(await world.join('Ann'), cat, dev)).toEqual(['Ann,Bob,Cat 4301', 'Ann,Bob,Cat 4301', 'Dev 0']);";
    play(SCRIPT, &[], &format!("{FRIENDS} {body}"));
}

#[test]
fn a_visit_outlasts_a_restart_but_not_everyones_going_home() {
    let body = "await world.restart(); expect(parties(bob)).toEqual(['Ann,Bob 301']);
        await ann.leave(); await bob.say('/leave'); expect(parties(bob)).toEqual(['Bob 20']);
        const again = await world.join('Ann'); await bob.joinParty(again);
        await Promise.all([again.leave(), bob.leave()]); await world.wait(15);
        expect(parties(await world.join('Bob'), await world.join('Ann'))).toEqual(['Bob 20', 'Ann 301']);";
    play(SCRIPT, &[], &format!("{FRIENDS} {body}"));
}
