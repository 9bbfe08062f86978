//! What an editor needs in order to write a value back.

use holm_format::Step;

use crate::read_map;

fn key(name: &str) -> Step {
    Step::Key(name.into())
}

#[test]
fn an_entry_keeps_its_file_key_and_index_and_a_value_its_bytes() {
    let text = "[[location]]\nat = [0, 0]\nbox = [7, { at = [1, 1], size = 2, Color = '#abc' }]";
    let map = read_map(text);
    let [entry] = &map.location[0].contents.r#box[..] else { panic!("the 7 is no box") };
    assert_eq!(entry.span.source().path(), "maps/test.toml");
    assert_eq!(entry.span.path(), [key("location"), Step::Index(0), key("box"), Step::Index(1)]);
    assert_eq!((entry.colour.as_str(), &text[entry.colour.span.bytes()]), ("#aabbcc", "'#abc'"));
    assert_eq!(entry.colour.span.path().last(), Some(&key("Color")));
}

#[test]
fn a_key_that_is_left_out_or_refused_has_its_default_and_says_which() {
    let map = read_map("[platform]\nspeed = 'fast'\nspin = 0");
    let platform = &map.platform[0];
    assert_eq!((*platform.speed, platform.speed.is_written(), platform.speed.is_refused()), (2.0, true, true));
    assert_eq!((*platform.spin, platform.spin.is_written(), platform.spin.is_refused()), (0.0, true, false));
    assert_eq!((*platform.pause, platform.pause.is_written()), (1.0, false));
    assert_eq!(platform.pause.span.path(), [key("platform")]);
}
