//! Edits, as pages make them, and the files that result.

mod files;
mod layout;
mod together;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use holm_edit::{Editor, Outgoing};
use serde_json::{Value, json};
use tokio::sync::broadcast::Receiver;

const MAP: &str = "maps/m.toml";

struct Rig {
    folder: tempfile::TempDir,
    editor: Editor,
}

/// A page, with what it has been told of the map.
struct Page<'a> {
    rig: &'a Rig,
    name: String,
    news: Receiver<Outgoing>,
    count: u32,
    things: BTreeMap<String, (String, Value)>,
    rest: Value,
    error: Option<String>,
}

impl Rig {
    fn new(map: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("maps")).unwrap();
        fs::write(folder.path().join(MAP), map).unwrap();
        Self { editor: Editor::new(folder.path().canonicalize().unwrap(), "secret".into()), folder }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path(MAP)).unwrap()
    }

    fn page(&self, name: &str) -> Page<'_> {
        let (first, news) = self.editor.join(name);
        let mut page = Page {
            rig: self,
            name: name.into(),
            news,
            count: 0,
            things: BTreeMap::new(),
            rest: Value::Null,
            error: None,
        };
        for message in first {
            page.hear(&message);
        }
        page
    }
}

impl Page<'_> {
    fn hear(&mut self, message: &str) {
        let message: Value = serde_json::from_str(message).unwrap();
        if message["type"] == "done" {
            self.error = message["error"].as_str().map(Into::into);
        } else if message["type"] == "changed" && message["file"] == MAP {
            self.things.retain(|_, _| message["isWhole"] == false);
            for thing in message["things"].as_array().unwrap() {
                let [id, list] = ["id", "list"].map(|key| thing[key].as_str().unwrap().to_owned());
                self.things.insert(id, (list, thing["value"].clone()));
            }
            self.things.retain(|_, (_, value)| !value.is_null());
            if !message["rest"].is_null() {
                self.rest = message["rest"].clone();
            }
        }
    }

    fn catch_up(&mut self) {
        while let Ok((to, message)) = self.news.try_recv() {
            if to.is_none_or(|to| *to == *self.name) {
                self.hear(&message);
            }
        }
    }

    fn request(&mut self, mut message: Value) -> Option<String> {
        self.count += 1;
        message["number"] = self.count.into();
        self.rig.editor.receive(&self.name, serde_json::from_value(message).unwrap());
        self.catch_up();
        self.error.clone()
    }

    fn try_edit(&mut self, ops: &[Value]) -> Option<String> {
        self.request(json!({ "type": "edit", "label": "It", "ops": ops }))
    }

    #[track_caller]
    fn edit(&mut self, op: Value) {
        assert_eq!(self.try_edit(&[op]), None);
    }

    fn step(&mut self, way: &str) -> Option<String> {
        self.request(json!({ "type": way }))
    }

    fn id_of(&self, name: &str) -> String {
        self.things.iter().find(|(_, (_, value))| value["name"] == name).unwrap().0.clone()
    }
}

fn set(thing: Option<&str>, path: Value, value: Value) -> Value {
    json!({ "type": "set", "file": MAP, "thing": thing, "path": path, "value": value })
}

fn add(list: &str, thing: &str, value: Value) -> Value {
    json!({ "type": "add", "file": MAP, "list": list, "thing": thing, "value": value })
}

fn remove(thing: &str) -> Value {
    json!({ "type": "remove", "file": MAP, "thing": thing })
}
