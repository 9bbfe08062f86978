//! What the reader forgives, and what it says of the rest.

use holm_format::{Instances, Map, World};

use crate::{problems, read_map};

#[test]
fn keys_and_words_may_be_spelt_freely() {
    let map = read_map("viewDistance = 20\nMAX-PLAYERS = 3\ninstances = 'When Full'\nsky.sunColor = 'F00'");
    assert_eq!((*map.view_distance, *map.max_players, *map.instances), (20.0, 3, Instances::WhenFull));
    assert_eq!(*map.sky.sun_colour, "#ff0000");
    assert!(map.span.source().take_problems().is_empty());
}

#[test]
fn each_mistake_is_told_once_with_help() {
    let (world, map) = (World::description(), Map::description());
    let many = |count, entry: fn(usize) -> String| (0..count).map(entry).collect::<String>();
    for (file, text, cause, help) in [
        (world, "tick_rate = 30\ntickRate = 30", "`tick_rate` and `tickRate` are the same key", "remove one"),
        (world, "party_size = 1.5", "bad value for `party_size`", "a whole number"),
        (world, "effects = { a = {}, A = {} }", "`A` is there twice", "rename one"),
        (world, "kinds.a.respawn = 'never'", "bad value for `respawn`", "without quotes or units, or true or false"),
        (world, "collections.'a/b'.level = 1", "has a `/`", "use letters"),
        (world, "data.world.a = { list_of = 0, most = 3 }", "unknown key `most`", "`list_of`"),
        (world, &format!("name = '{}'", "é".repeat(1001)), "bad value for `name`", "at most 1,000 characters"),
        (world, &many(40, |n| format!("actions.a{n}.key = 'F'\n")), "there can be at most 32 actions", "remove some"),
        (map, &many(300, |_| "[[ambience]]\nsound = 'a'\n".into()), "at most 256 ambient sounds", "remove some"),
        (map, "fog = 100", "unknown key `fog`", "belongs in a map's sky"),
        (map, "terrain = { size = 9, height = [5, 1] }", "bad value for `height`", "in that order"),
        (map, "box = { at = [0, 0], size = [4, 2] }", "bad value for `size`", "a list like [4, 2, 0.5]"),
        (map, "side.length = 9\nbox.at = [0, 0]", "`size` is missing", "`size = [4, 2]`"),
        (map, "side.length = 9\nstart.around = 1", "bad value for `around`", "must be [x, y]"),
    ] {
        let [problem] = &problems(file, text)[..] else { panic!("{text}: {:?}", problems(file, text)) };
        assert!(problem.cause.contains(cause) && problem.help.as_ref().unwrap().contains(help), "{problem}");
    }
}

#[test]
fn all_mistakes_are_told_in_the_order_of_the_file_up_to_a_limit() {
    let found = problems(Map::description(), "prop = { at = ['a', 'b'] }\nnmae = 1\nopen = 1");
    assert_eq!(found.iter().map(|problem| problem.line().unwrap()).collect::<Vec<_>>(), [1, 1, 1, 2, 3]);
    assert_eq!(problems(Map::description(), "[[prop]]\n".repeat(1000)).len(), 200);
}

#[test]
fn an_error_cannot_be_excused_once_others_may_have_been_dropped() {
    for (props, is_excused) in [(1, true), (1000, false)] {
        let map = read_map(&format!("open = 1\n{}", "[[prop]]\n".repeat(props)));
        map.open.excuse();
        let found = map.span.source().take_problems();
        assert_eq!((found[0].is_warning, found[1].is_warning), (is_excused, false));
    }
}
