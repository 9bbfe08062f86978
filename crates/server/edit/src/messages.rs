//! What an editor's page and the server say to each other, as JSON.

use std::collections::BTreeMap;

use holm_protocol::TypeScript;
use holm_world::MapCost;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(untagged)]
pub enum Step {
    Index(usize),
    Key(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RasterKind {
    /// One channel of 16 bits.
    Heights,
    /// Three channels of 8 bits.
    Paint,
    /// One channel of 8 bits.
    Mask,
}

/// Each is the place of a first sample, and numbers for that sample and those after it.
pub(crate) type Runs = Vec<(usize, Vec<i32>)>;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Op {
    /// Sets a key of a thing, or without one of the file. Null removes the key, and the index after a list's end adds to it.
    Set {
        file: String,
        thing: Option<String>,
        path: Vec<Step>,
        #[ts(type = "unknown")]
        value: Value,
    },
    Add {
        file: String,
        list: String,
        thing: String,
        #[ts(type = "Record<string, unknown>")]
        value: Value,
    },
    Remove {
        file: String,
        thing: String,
    },
    /// Replaces a file of text if it still holds `before`, or without that makes a new one.
    Write {
        file: String,
        before: Option<String>,
        text: String,
    },
    /// Makes a picture to paint on. It is a copy of `from`, or else a square that is filled with one value.
    NewRaster {
        file: String,
        kind: RasterKind,
        side: u32,
        fill: u16,
        from: Option<String>,
    },
    /// Adds to a picture's samples, so that the strokes of several people combine.
    Stroke {
        file: String,
        kind: RasterKind,
        runs: Runs,
    },
}

#[derive(Deserialize, TS)]
pub struct Play {
    pub name: String,
    pub map: String,
    pub at: [f64; 3],
    /// In radians.
    pub yaw: f32,
}

/// `number` counts a page's requests, so that one that is sent again after a lost connection is done only once.
#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FromPage {
    Hello {
        secret: String,
        editor: String,
    },
    Edit {
        number: u32,
        label: String,
        ops: Vec<Op>,
    },
    Undo {
        number: u32,
    },
    Redo {
        number: u32,
    },
    UseExample {
        number: u32,
        name: String,
    },
    Presence {
        #[ts(type = "unknown")]
        state: Value,
    },
    Play(Play),
}

/// One entry of one of a file's lists. Without a value, it has been removed.
#[derive(Serialize, TS)]
pub struct ThingState {
    pub id: String,
    pub list: String,
    #[ts(type = "Record<string, unknown> | null")]
    pub value: Value,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub file: String,
    /// Whether it lists all of the file's things, and not only those that have changed.
    pub is_whole: bool,
    pub things: Vec<ThingState>,
    /// The file's other keys, unless they are as they were.
    #[ts(type = "Record<string, unknown> | null")]
    pub rest: Value,
    /// Why the file cannot be edited. It is then shown as it last was.
    pub error: Option<String>,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProblemInfo {
    pub file: String,
    pub line: Option<usize>,
    pub thing: Option<String>,
    pub cause: String,
    pub help: Option<String>,
    pub is_warning: bool,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BuiltMap {
    pub scene_url: String,
    pub cost: MapCost,
}

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToPage {
    Welcome {
        /// The number of the page's last request that has been dealt with.
        done: u32,
        /// The descriptions of `world.toml`, a map and a prefab.
        #[ts(type = "Formats")]
        formats: Value,
        /// They are offered only in an empty folder.
        examples: Vec<(String, String)>,
    },
    Refused {
        why: String,
    },
    Changed(FileChange),
    /// Every file of the world, each with a text that changes when the file does.
    Files {
        files: BTreeMap<String, String>,
    },
    /// New values for some of a picture's samples. With none, all of it may have changed.
    Painted {
        file: String,
        runs: Runs,
    },
    Done {
        number: u32,
        error: Option<String>,
        /// The labels of what would be undone and redone next.
        undo: Option<String>,
        redo: Option<String>,
    },
    Presence {
        editor: String,
        #[ts(type = "unknown")]
        state: Value,
    },
    /// The maps are those of the last version that had no error.
    Built {
        problems: Vec<ProblemInfo>,
        maps: BTreeMap<String, BuiltMap>,
    },
}

pub fn messages_in_typescript() -> String {
    TypeScript::starting_with(r#"import type { Formats } from "../editor/format";"#)
        .with::<FromPage>()
        .with::<ToPage>()
        .finish()
}
