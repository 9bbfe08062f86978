//! Keeps what Holm uses of VRM 0.x and 1.0, which is the map of a humanoid's bones.

use serde_json::{Value, json};

use crate::document::Document;
use crate::rig::BONE_KEY;
use crate::tree;

pub(super) fn resolve(document: &mut Document) {
    let Some(extensions) = document.root.get_mut("extensions") else { return };
    let [old, new, springs] = ["VRM", "VRMC_vrm", "VRMC_springBone"].map(|name| tree::take(extensions, name));
    let listed = tree::list(&old["humanoid"], "humanBones").iter().filter_map(|it| Some((it["bone"].as_str()?, it)));
    let named = new["humanoid"]["humanBones"].as_object().into_iter().flatten().map(|(name, it)| (name.as_str(), it));
    for (name, bone) in listed.chain(named) {
        let nodes = document.root.get_mut("nodes");
        if let Some(node) = nodes.zip(tree::index(&bone["node"])).and_then(|(nodes, index)| nodes.get_mut(index)) {
            set_extra(node, BONE_KEY, name.into());
        }
    }
    if old.is_object() {
        set_extra(&mut document.root["asset"], "facing", 180.into());
    }
    if !tree::list(&old["secondaryAnimation"], "boneGroups").is_empty() || !tree::list(&springs, "springs").is_empty() {
        document.warnings.leave_out("spring bones");
    }
}

fn set_extra(owner: &mut Value, key: &str, value: Value) {
    if !owner["extras"].is_object() {
        tree::set(owner, "extras", json!({}));
    }
    owner["extras"][key] = value;
}
