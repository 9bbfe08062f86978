use std::sync::Arc;

use holm_data::{Document, List, Object, Patch, Shape, Value, merge, reuse};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;

fn value(json: serde_json::Value) -> Value {
    Value::from(&json)
}

fn random_value(random: &mut Pcg32, depth: u32) -> Value {
    let size = [0, 3, 20, 300][random.random_range(0..if depth > 1 { 4 } else { 2 })];
    match random.random_range(0..if depth == 0 { 2 } else { 5 }) {
        0 => Value::Number(f64::from(random.random_range(0..8)) / 2.0),
        1 => Value::Text("é".repeat(random.random_range(0..3)).into()),
        2 => {
            (0..size).map(|key| (format!("k{key}").into(), random_value(random, depth - 1))).collect::<Object>().into()
        }
        _ => (0..size).map(|_| random_value(random, depth - 1)).collect::<List>().into(),
    }
}

/// Makes one edit in a value, and the same one in its JSON.
fn edit(random: &mut Pcg32, value: &Value, model: &mut serde_json::Value) -> Value {
    let fresh = random_value(random, 1);
    match value {
        Value::List(list) if !list.is_empty() => {
            let (mut list, model) = (List::clone(list), model.as_array_mut().unwrap());
            let index = [0, list.len() - 1, random.random_range(0..list.len())][random.random_range(0..3)];
            let end = (index + random.random_range(0..3)).min(list.len());
            match random.random_range(0..5) {
                0 => list.set(index, edit(random, list.get(index).unwrap(), &mut model[index])),
                1 => {
                    model.reverse();
                    let mut items: Vec<_> = list.iter().cloned().collect();
                    items.reverse();
                    list.splice(0..list.len(), items);
                }
                2 => {
                    model.push(model[index].clone());
                    list.splice(list.len()..list.len(), vec![list.get(index).unwrap().clone()]);
                }
                _ => {
                    let count = random.random_range(0..3);
                    model.splice(index..end, vec![json!(fresh); count]);
                    list.splice(index..end, vec![fresh; count]);
                }
            }
            list.into()
        }
        Value::Object(object) => {
            let (mut object, model) = (Object::clone(object), model.as_object_mut().unwrap());
            let key = format!("k{}", random.random_range(0..object.len() + 2));
            match object.get(&key).cloned() {
                Some(_) if random.random() => _ = (object.remove(&key), model.shift_remove(&key)),
                Some(part) => object.set(key.as_str().into(), edit(random, &part, &mut model[&key])),
                None => _ = (model.insert(key.clone(), json!(fresh)), object.set(key.into(), fresh)),
            }
            object.into()
        }
        _ => {
            *model = json!(fresh);
            fresh
        }
    }
}

#[test]
fn random_edits_match_plain_json_and_travel_as_patches() {
    for seed in 0..300 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut old = random_value(&mut random, 2);
        let (mut model, mut replica) = (json!(old), value(json!(old)));
        for _ in 0..12 {
            let (text, mut new) = (old.to_string(), old.clone());
            for _ in 0..random.random_range(1..6) {
                new = edit(&mut random, &new, &mut model);
            }
            let patch = serde_json::to_string(&Patch::between(&old, &new)).unwrap();
            replica = serde_json::from_str::<Patch>(&patch).unwrap().apply(&replica).unwrap();
            let parsed = value(model.clone());
            assert_eq!(old.to_string(), text, "seed {seed}");
            for copy in [&new, &replica] {
                assert_eq!((copy.to_string(), copy.weight()), (model.to_string(), parsed.weight()), "seed {seed}");
            }
            let reread = reuse(&old, &parsed);
            assert_eq!((&reread, reread.weight()), (&new, new.weight()), "seed {seed}");
            old = new;
        }
    }
}

#[test]
fn a_small_edit_of_a_large_value_is_a_small_patch() {
    let rows: List = (0..10_000).map(|score| value(json!({ "score": score }))).collect();
    let table: Object = (0..10_000).map(|key| (format!("k{key}").into(), Value::Number(0.0))).collect();
    let (mut new_rows, mut new_table) = (rows.clone(), table.clone());
    let mut row = rows.get(7000).unwrap().as_object().unwrap().clone();
    row.set("score".into(), Value::Number(-1.0));
    new_rows.set(7000, row.into());
    new_rows.splice(0..1, Vec::new());
    new_table.set("k5".into(), Value::Flag(true));
    let text = |old: Value, new: Value| json!(Patch::between(&old, &new)).to_string();
    assert_eq!(
        text(rows.into(), new_rows.into()),
        r#"{"items":[{"keep":[1,7000]},{"edit":[7000,{"fields":[{"edit":["score",{"set":-1}]}]}]},{"keep":[7001,10000]}]}"#
    );
    assert_eq!(text(table.into(), new_table.into()), r#"{"fields":[{"edit":["k5",{"set":true}]}]}"#);
}

#[test]
fn a_patch_for_another_value_is_refused() {
    for patch in [r#"{"items":[{"keep":[0,3]}]}"#, r#"{"items":[{"edit":[2,"same"]}]}"#, r#"{"fields":[]}"#] {
        assert_eq!(serde_json::from_str::<Patch>(patch).unwrap().apply(&value(json!([1, 2]))), None);
    }
}

#[test]
fn changes_merge_unless_they_touch_the_same_field() {
    let before = value(json!({ "bag": { "coins": 5, "hats": 0 }, "marks": [1] }));
    let after = value(json!({ "bag": { "coins": 0, "hats": 0 }, "marks": [1] }));
    let newest = value(json!({ "bag": { "coins": 5, "hats": 1 }, "marks": [1, 2] }));
    let after = reuse(&before, &after);
    let merged = value(json!({ "bag": { "coins": 0, "hats": 1 }, "marks": [1, 2] }));
    assert_eq!((merge(&before, &after, &newest), merge(&before, &after, &merged)), (Some(merged), None));
}

fn record(shape: &Shape) -> Arc<Shape> {
    Shape::Record { fields: [("gold".into(), shape.clone().into())].into() }.into()
}

#[test]
fn a_field_gets_each_of_its_values_back_through_any_changes_of_type() {
    let (number, text) = (Shape::Number { initial: 0.0 }, Shape::Text { initial: String::new() });
    let list = |of: &Shape| Shape::List { of: of.clone().into(), initial: Vec::new() };
    let types = [
        (list(&number), json!([1, 2])),
        (list(&text), json!(["a"])),
        (Shape::Table { of: number.clone().into() }, json!({ "a": 1 })),
        (Shape::Flag { initial: false }, json!(true)),
        (number, json!(7)),
        (text, json!("seven")),
    ];
    for seed in 0..200 {
        let (mut random, mut stored, mut is_written) = (Pcg32::seed_from_u64(seed), json!({}), [false; 6]);
        for _ in 0..30 {
            let index = random.random_range(0..types.len());
            let (shape, own) = &types[index];
            let document = Document::adopt(&value(stored), record(shape));
            let expected = if is_written[index] { own.clone() } else { json!(shape.initial()) };
            assert_eq!(json!(document.visible()), json!({ "gold": expected }), "seed {seed}");
            assert_eq!(document.value.weight(), document.visible().weight());
            assert!(document.shape.adopt(&document.value).is_same(&document.value));
            stored = json!(document.value);
            if random.random() {
                (stored["gold"], is_written[index]) = (own.clone(), true);
            }
        }
        assert!(stored.as_object().unwrap().len() <= types.len() + 2, "{stored}");
    }
}

#[test]
fn a_copy_that_the_first_release_left_behind_does_not_come_back_over_a_newer_value() {
    let list = record(&Shape::List { of: Shape::Number { initial: 0.0 }.into(), initial: Vec::new() });
    let read = |stored| json!(Document::adopt(&value(stored), Arc::clone(&list)).visible())["gold"].clone();
    assert_eq!(read(json!({ "gold": [], "was:gold": [1] })), json!([]));
    assert_eq!(read(json!({ "gold": "", "was:gold": [1] })), json!([1]));
}
