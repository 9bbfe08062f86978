use std::collections::{BTreeSet, HashSet};

use glam::Mat4;
use serde_json::{Value, json};

use crate::accessor::Accessor;
use crate::document::{Document, MAX_NODES, Pose, TOO_MANY_NODES};
use crate::{ImportError, Result, check, tree};

/// The depth of the nodes is limited, because browsers walk them by recursion.
const MAX_DEPTH: usize = 500;

pub(super) fn repair(document: &mut Document) -> Result<()> {
    let cameras = tree::list(&document.root, "cameras").len();
    for node in tree::select(&mut document.root, "nodes/*") {
        let (pose, matrix) = (Pose::of_node(node), tree::array(&node["matrix"]).map(|it| Mat4::from_cols_array(&it)));
        if matrix.is_some_and(|matrix| !matrix.abs_diff_eq(pose.matrix(), 0.01 * pose.scale.abs().max_element())) {
            document.warnings.leave_out("shear of nodes");
        }
        pose.write(node);
        if tree::index(&node["camera"]).is_none_or(|camera| camera >= cameras) {
            tree::take(node, "camera");
        }
    }
    let tops = find_tops(&document.root)?;
    let skin_tops = (0..tree::list(&document.root, "skins").len()).map(|skin| repair_skin(document, skin, &tops));
    let skin_tops = skin_tops.collect::<Result<Vec<_>>>()?;

    // Holm shows one scene, and it must have the joints of its skins.
    let root = &mut document.root;
    let scenes = tree::list(root, "scenes");
    let chosen = scenes.get(tree::index(&root["scene"]).unwrap_or(0)).or(scenes.first());
    if scenes.iter().filter(|scene| !tree::list(scene, "nodes").is_empty()).count() > 1 {
        document.warnings.leave_out("scenes other than the main one");
    }
    let mut shown: BTreeSet<usize> = match chosen {
        Some(scene) => tree::indices(scene, "nodes").into_iter().map(|node| tops[node]).collect(),
        None => tops.iter().copied().collect(),
    };
    let mut scene = chosen.cloned().unwrap_or(json!({}));
    shown.extend(skin_tops.iter().flatten());
    let mut shown = Vec::from_iter(shown);
    if skin_tops.iter().any(|tops| tops.len() > 1) {
        shown = vec![document.add("nodes", json!({ "children": shown }))];
    }
    scene["nodes"] = shown.into();
    (document.root["scenes"], document.root["scene"]) = (json!([scene]), 0.into());
    Ok(())
}

/// The topmost ancestor of each node.
fn find_tops(root: &Value) -> Result<Vec<usize>> {
    let nodes = tree::list(root, "nodes");
    if nodes.len() > MAX_NODES {
        return Err(TOO_MANY_NODES);
    }
    let (mut is_child, mut tops) = (vec![false; nodes.len()], vec![None; nodes.len()]);
    for child in nodes.iter().flat_map(|node| tree::indices(node, "children")) {
        check(!std::mem::replace(&mut is_child[child], true), "a node has two parents")?;
    }
    let mut waiting: Vec<_> = (0..nodes.len()).filter(|node| !is_child[*node]).map(|top| (top, top, 0)).collect();
    while let Some((node, top, depth)) = waiting.pop() {
        if depth > MAX_DEPTH {
            return Err(ImportError::TooLarge("500 levels of nodes"));
        }
        tops[node] = Some(top);
        waiting.extend(tree::indices(&nodes[node], "children").into_iter().map(|child| (child, top, depth + 1)));
    }
    tops.into_iter().collect::<Option<_>>().ok_or(crate::damaged("a node is its own ancestor"))
}

/// Repairs a skin, and returns the topmost ancestors of its joints.
fn repair_skin(document: &mut Document, index: usize, tops: &[usize]) -> Result<BTreeSet<usize>> {
    let mut joints = tree::indices(&document.root["skins"][index], "joints");
    check(!joints.is_empty(), "a skin has no joints")?;
    let own_tops = joints.iter().map(|joint| tops[*joint]).collect();
    // A skin may not list a node twice, so a new child node stands in for each repeat.
    let mut seen = HashSet::new();
    for joint in joints.iter_mut().filter(|joint| !seen.insert(**joint)) {
        *joint = document.add_node("", Pose::IDENTITY, Some(*joint))?;
    }
    let skin = &mut document.root["skins"][index];
    tree::take(skin, "skeleton");
    if let Some(binds) = document.accessors.at(&skin["inverseBindMatrices"]) {
        let mut values = binds.values.get(..joints.len() * 16).unwrap_or_default().to_vec();
        check(!values.is_empty(), "a skin has fewer bind poses than joints")?;
        check(values.iter().all(|value| value.is_finite()), "a bind pose is not a number")?;
        for matrix in values.as_chunks_mut::<16>().0 {
            (matrix[3], matrix[7], matrix[11], matrix[15]) = (0.0, 0.0, 0.0, 1.0);
        }
        skin["inverseBindMatrices"] = document.accessors.add(Accessor::new(16, values))?.into();
    }
    skin["joints"] = joints.into();
    Ok(own_tops)
}
