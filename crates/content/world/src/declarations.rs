//! `world.d.ts`: the names and shapes of one world, for its author's editor.

use std::collections::{BTreeMap, BTreeSet};

use holm_data::Shape;
use holm_protocol::FieldValue;
use holm_script::Catalogue;

use crate::kinds::Kinds;

pub(crate) fn write(catalogue: &Catalogue, kinds: &Kinds) -> String {
    let fields = kinds.list.iter().map(|kind| {
        let fields = kind.def.fields.iter().map(|field| {
            let shape = match field.default.clone() {
                FieldValue::Flag(initial) => Shape::Flag { initial },
                FieldValue::Number(initial) => Shape::Number { initial },
                FieldValue::Text(initial) => Shape::Text { initial },
            };
            (field.name.as_str().into(), shape.into())
        });
        (kind.info.id.clone(), Shape::Record { fields: fields.collect() })
    });
    let record = |fields: BTreeMap<String, Shape>| {
        Shape::Record { fields: fields.into_iter().map(|(key, shape)| (key.into(), shape.into())).collect() }
            .typescript()
    };
    let collections = catalogue.data.collections.iter().map(|(name, shape)| (name.clone(), Shape::clone(shape)));
    let clips = catalogue.kinds.iter().map(|kind| format!("{}: {}; ", union([&kind.id]), union(&kind.clips)));
    let members = [
        ("kinds", record(fields.collect())),
        ("messages", record(catalogue.messages.clone())),
        ("playerData", catalogue.data.player.typescript()),
        ("partyData", catalogue.data.party.typescript()),
        ("mapData", catalogue.data.map.typescript()),
        ("instanceData", catalogue.data.instance.typescript()),
        ("params", catalogue.params.typescript()),
        ("queue", union(catalogue.queues.keys())),
        ("secret", union(&catalogue.secrets)),
        ("webhook", union(catalogue.webhooks.keys())),
        ("worldData", catalogue.data.world.typescript()),
        ("collections", record(collections.collect())),
        ("leaderboard", union(catalogue.data.leaderboards.keys())),
        ("map", union(catalogue.maps.keys())),
        ("area", union(catalogue.maps.values().flatten())),
        ("action", union(&catalogue.actions)),
        ("item", union(&catalogue.items)),
        ("sound", union(&catalogue.sounds)),
        ("effect", union(&catalogue.effects)),
        ("tag", union(&catalogue.tags)),
        ("clip", union(catalogue.kinds.iter().flat_map(|kind| &kind.clips))),
        ("clips", format!("{{ {}}}", clips.collect::<String>())),
    ];
    let members: String = members.iter().map(|(key, written)| format!("    {key}: {written};\n")).collect();
    let head = "// `holm dev` writes this from your TOML files, so changes made here are lost.";
    format!("{head}\ndeclare module \"holm\" {{\n  export interface Declared {{\n{members}  }}\n}}\n")
}

fn union<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: BTreeSet<_> = names.into_iter().filter(|name| !name.is_empty()).collect();
    let quoted: Vec<_> = names.into_iter().map(|name| serde_json::Value::from(&**name).to_string()).collect();
    if quoted.is_empty() { "never".into() } else { quoted.join(" | ") }
}
