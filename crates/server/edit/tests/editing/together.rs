//! Several editors and a text editor, all at once.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::*;

const MAPS: [&str; 3] = [
    "# Top\nsky.fog = 90 # far\nbox = [\n  # Walls\n  { name = \"a\", at = [1, 2] }, # one\n  {size=2,light.range=3}\n]\n\
     scatter = [{ count = 1 }, { count = 2 }]\n\n[[prop]]\nmodel = 'x'\n[prop.light]\nrange = 2\n\n# Next\n[[prop]]\ntags = [\n 'a',\n 'b'\n]",
    "\u{feff}[[Box]]\r\n  Color = 'red'\r\n[sky]\r\nfog = 20\r\n[[scatter]]\r\n[[location]]\r\n[[location.box]]\r\nsize = 1\r\n",
    "box = [ { at = [0, 0] } , { yaw = 3,\n  size = 1, # c\n } ,]\nprop = [\n]\n",
];

fn random_op(page: &Page, random: &mut Pcg32) -> Value {
    let paths = [
        json!(["at"]),
        json!(["yaw"]),
        json!(["colour"]),
        json!(["light"]),
        json!(["light", "range"]),
        json!(["tags", 0]),
        json!(["box", 0]),
    ];
    let (thing, path) = (page.things.keys().choose(random), paths.choose(random).unwrap().clone());
    let value = match &path[0] {
        _ if random.random_bool(0.3) => Value::Null,
        key if key == "box" || path == json!(["light"]) => json!({ "range": random.random_range(1..9) }),
        _ => [json!([1.5, random.random_range(0..99)]), json!("#\"]"), json!(random.random_range(0..99))]
            .choose(random)
            .unwrap()
            .clone(),
    };
    match (random.random_range(0..10), thing) {
        (0, Some(thing)) => remove(thing),
        (1..6, Some(thing)) => set(Some(thing), path, value),
        (6..8, _) => set(
            None,
            [json!(["sky"]), json!(["sky", "fog"]), json!(["sea", "waves"]), json!(["open"])]
                .choose(random)
                .unwrap()
                .clone(),
            value,
        ),
        _ => add(
            ["box", "prop", "scatter", "light"].choose(random).unwrap(),
            &random.random::<u64>().to_string(),
            json!({ "at": [1, 2] }),
        ),
    }
}

fn contents(page: &Page) -> (Vec<String>, Value) {
    let mut things: Vec<String> = page.things.values().map(|(list, value)| format!("{list} {value}")).collect();
    things.sort();
    (things, page.rest.clone())
}

#[test]
fn all_views_end_equal_to_a_fresh_load() {
    let mut failures = 0;
    for seed in 0..30 {
        let (rig, mut random) = (Rig::new(MAPS[seed % 3]), Pcg32::seed_from_u64(seed as u64));
        let mut pages = ["Ann", "Bo", "Cy"].map(|name| rig.page(name));
        let mut commits = vec![rig.text()];
        for _ in 0..80 {
            // A page acts on what it last heard, which may be long out of date.
            let page = &mut pages[random.random_range(0..3)];
            match random.random_range(0..20) {
                0..4 => drop(page.step("undo")),
                4..6 => drop(page.step("redo")),
                6 => fs::write(rig.path(MAP), rig.text() + "\n\n[[sign]]\ntext = 'outside'\n").unwrap(),
                7 => fs::write(rig.path(MAP), commits.choose(&mut random).unwrap()).unwrap(),
                8 => {
                    rig.editor.refresh();
                    commits.push(rig.text());
                }
                _ => {
                    let ops: Vec<Value> =
                        (0..random.random_range(1..4)).map(|_| random_op(page, &mut random)).collect();
                    let error = page.try_edit(&ops);
                    assert!(
                        !error.as_ref().is_some_and(|it| it.contains("unreadable") || it.contains("error")),
                        "seed {seed}: {error:?} {ops:?}\n{}",
                        rig.text()
                    );
                    failures += usize::from(error.is_some());
                }
            }
        }
        rig.editor.refresh();
        let fresh = Rig::new(&rig.text());
        for page in &mut pages {
            page.catch_up();
            assert_eq!(contents(page), contents(&fresh.page("New")), "seed {seed}:\n{}", rig.text());
        }
    }
    assert!(failures < 400, "{failures} of about 1,300 edits were refused");
}

#[test]
fn undoing_everything_restores_every_byte_and_redoing_it_does_too() {
    for seed in 0..30 {
        let (rig, mut random) = (Rig::new(MAPS[seed % 3]), Pcg32::seed_from_u64(seed as u64));
        let mut page = rig.page("Ann");
        for _ in 0..25 {
            page.try_edit(&[random_op(&page, &mut random), random_op(&page, &mut random)]);
        }
        for (way, wanted) in [("undo", MAPS[seed % 3].to_owned()), ("redo", rig.text())] {
            for _ in 0..25 {
                assert_eq!(page.step(way), None, "seed {seed}");
            }
            assert_eq!(rig.text(), wanted, "seed {seed}");
        }
    }
}

#[test]
fn undo_is_each_persons_own() {
    let rig = Rig::new("box = [\n  { name = \"a\", size = 1 },\n  { name = \"b\" , size = 1.0 },\n]\n");
    let [mut ann, mut bo] = ["Ann", "Bo"].map(|name| rig.page(name));
    let [a, b] = ["a", "b"].map(|name| ann.id_of(name));
    ann.edit(set(Some(&a), json!(["size"]), json!(2)));
    ann.edit(set(Some(&a), json!(["yaw"]), json!(90)));
    ann.edit(remove(&b));
    bo.edit(set(Some(&a), json!(["size"]), json!(3)));
    assert_eq!([ann.step("undo"), ann.step("undo")], [None, None]);
    assert!(ann.step("undo").unwrap().contains("passed over"));
    assert_eq!(rig.text(), "box = [\n  { name = \"a\", size = 3 },\n  { name = \"b\" , size = 1.0 },\n]\n");
}
