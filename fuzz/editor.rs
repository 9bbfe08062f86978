//! Any text as a map that is edited, and after a zero, any messages from the editor's page. Undoing must restore every byte.

#![no_main]

use std::fs;

use holm_edit::{Editor, FromPage};
use serde_json::{Value, json};

const MAP: &str = "maps/a.toml";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (map, messages) = text.split_once('\0').unwrap_or((text, ""));
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    fs::create_dir(root.join("maps")).unwrap();
    fs::write(root.join(MAP), map).unwrap();
    let editor = Editor::new(root.clone(), String::new());

    let mut ops = vec![json!({ "type": "add", "file": MAP, "list": "box", "thing": "new", "value": { "at": [1, 2] } })];
    for message in editor.join("Ann").0 {
        let message: Value = serde_json::from_str(&message).unwrap();
        for (index, thing) in message["things"].as_array().into_iter().flatten().take(4).enumerate() {
            ops.push(json!({ "type": "set", "file": MAP, "thing": thing["id"], "path": ["at"], "value": [index, 0.5] }));
            if index % 2 == 1 {
                ops.push(json!({ "type": "remove", "file": MAP, "thing": thing["id"] }));
            }
        }
    }
    let edits = ops.len() as u32;
    for (number, op) in (1..).zip(ops) {
        let edit = json!({ "type": "edit", "number": number, "label": "", "ops": [op] });
        editor.receive("Ann", serde_json::from_value(edit).unwrap());
    }
    for number in edits + 1..=2 * edits {
        editor.receive("Ann", FromPage::Undo { number });
    }
    assert_eq!(fs::read_to_string(root.join(MAP)).unwrap(), map);

    for message in messages.lines().filter_map(|line| serde_json::from_str(line).ok()) {
        editor.receive("Bo", message);
    }
});
