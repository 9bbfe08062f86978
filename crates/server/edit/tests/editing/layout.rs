//! An edit changes only its own bytes.

use crate::*;

/// The thing called `a` is edited, if there is one.
#[track_caller]
fn check(before: &str, op: impl Fn(Option<&str>) -> Value, after: &str) {
    for (mark, newline) in
        [("", "\n"), ("\u{feff}", "\r\n")].into_iter().filter(|it| it.0.is_empty() || before.contains('\n'))
    {
        let [before, after] = [before, after].map(|text| format!("{mark}{}", text.replace('\n', newline)));
        let rig = Rig::new(&before);
        let mut page = rig.page("Ann");
        let thing = before.contains("\"a\"").then(|| page.id_of("a"));
        page.edit(op(thing.as_deref()));
        assert_eq!(rig.text(), after);
        assert_eq!((page.step("undo"), rig.text()), (None, before));
        assert_eq!((page.step("redo"), rig.text()), (None, after));
    }
}

#[test]
fn a_value_changes_in_place_whatever_its_spelling() {
    let red = |it: Option<&str>| set(it, json!(["colour"]), json!("red"));
    check(
        "# top\n[[Box]] # one\nname = \"a\"\nCOLOR  =  'blue' # why\n",
        red,
        "# top\n[[Box]] # one\nname = \"a\"\nCOLOR  =  \"red\" # why\n",
    );
    check("box = [{name=\"a\",color='é'}]", red, "box = [{name=\"a\",color=\"red\"}]");
    let stop = |it: Option<&str>| set(it, json!(["path", 1]), json!([1.5, 2]));
    check(
        "[[platform]]\nname = \"a\"\npath = [\n  [0, 0], # x\n  [9, 9],\n]",
        stop,
        "[[platform]]\nname = \"a\"\npath = [\n  [0, 0], # x\n  [1.5, 2],\n]",
    );
    let platform = |path: &str| format!("[[platform]]\nname = \"a\"\npath = [\n{path}]");
    for (path, after) in [
        (json!([[1, 3], [9, 8]]), "  [ 1.0, 3 ], # x\n  [9, 8], # y\n"),
        (json!([[1, 0]]), "  [ 1.0, 0 ], # x\n"),
        (json!([[1, 0], [9, 9], [2, 2]]), "  [ 1.0, 0 ], # x\n  [9, 9], # y\n  [2, 2],\n"),
    ] {
        check(
            &platform("  [ 1.0, 0 ], # x\n  [9, 9], # y\n"),
            |it| set(it, json!(["path"]), path.clone()),
            &platform(after),
        );
    }
}

#[test]
fn a_key_is_added_in_the_form_that_its_table_has() {
    let fog = |_: Option<&str>| set(None, json!(["sky", "fog"]), json!(50));
    check("sky = { wind = 2 }\n", fog, "sky = { wind = 2, fog = 50 }\n");
    check("sky = {}\n", fog, "sky = { fog = 50 }\n");
    check("sky.wind = 2 # w\nopen = true\n", fog, "sky.wind = 2 # w\nsky.fog = 50\nopen = true\n");
    check("[sky]\n\n[sea]\n", fog, "[sky]\nfog = 50\n\n[sea]\n");
    check("#:schema x\n[[box]]\nsize = 1", fog, "#:schema x\nsky = { fog = 50 }\n[[box]]\nsize = 1");
    let range = |it: Option<&str>| set(it, json!(["light", "range"]), json!(3));
    check(
        "[[box]]\nname = \"a\"\n[box.light]\nangle = 9\n\n[[box]]\n",
        range,
        "[[box]]\nname = \"a\"\n[box.light]\nangle = 9\nrange = 3\n\n[[box]]\n",
    );
}

#[test]
fn a_key_is_removed_with_all_its_parts() {
    let sky = |_: Option<&str>| set(None, json!(["sky"]), Value::Null);
    check("sky.wind = 2\nopen = true\nsky.fog = 50\n", sky, "open = true\n");
    check("open = true\n\n[sky]\nfog = 50\n\n# Water\n[sea]\n", sky, "open = true\n\n# Water\n[sea]\n");
    let yaw = |it: Option<&str>| set(it, json!(["yaw"]), Value::Null);
    check("box = [{ yaw = 9, name = \"a\" }]", yaw, "box = [{ name = \"a\" }]");
    check("box = [{ name = \"a\", yaw = 9 }]", yaw, "box = [{ name = \"a\" }]");
}

#[test]
fn things_are_added_and_removed_in_the_style_of_their_list() {
    let new = |_: Option<&str>| add("box", "new", json!({ "at": [1, 2], "size": 2 }));
    check("open = true\n", new, "open = true\n\n[[box]]\nat = [1, 2]\nsize = 2\n");
    check(
        "[[box]]\nsize = 1 # s\n\n[sky]\n",
        new,
        "[[box]]\nsize = 1 # s\n\n[[box]]\nat = [1, 2]\nsize = 2\n\n[sky]\n",
    );
    check("box = [\n\t{ size = 1 } # s\n]\n", new, "box = [\n\t{ size = 1 }, # s\n\t{ at = [1, 2], size = 2 }\n]\n");
    check("box = []", new, "box = [{ at = [1, 2], size = 2 }]");
    let gone = |it: Option<&str>| remove(it.unwrap());
    check(
        "box = [\n  # Walls\n  { name = \"a\" }, # it\n  { size = 1 },\n]\n",
        gone,
        "box = [\n  # Walls\n  { size = 1 },\n]\n",
    );
    check("open = true\n\n[[box]]\nname = \"a\"\n\n[[box]]\nsize = 1\n", gone, "open = true\n\n[[box]]\nsize = 1\n");
}

#[test]
fn deleting_a_scatter_keeps_the_seeds_of_those_after_it() {
    let before = "scatter = [{ count = 1 }, { name = \"a\" }, { count = 2 }, { seed = 7 }]";
    check(before, |it| remove(it.unwrap()), "scatter = [{ count = 1 }, { count = 2, seed = 2 }, { seed = 7 }]");
}

#[test]
fn any_text_stays_text() {
    let (rig, text) = (Rig::new("[[sign]]\nname = \"a\"\n"), "\"\n[[box]]\\ \u{7f}\u{0} 名");
    let mut page = rig.page("Ann");
    page.edit(set(Some(&page.id_of("a")), json!([text]), json!(text)));
    let fresh = Rig::new(&rig.text());
    assert_eq!(
        Vec::from_iter(fresh.page("Bo").things.into_values()),
        [("sign".into(), json!({ "name": "a", text: text }))]
    );
}
