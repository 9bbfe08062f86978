//! A primitive's vertices as rows of plain numbers, which can be merged, cut up and rounded.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec3};
use optimesh::vcacheoptimizer::optimize_vertex_cache;
use serde_json::{Value, json};

use crate::accessor::{Accessor, Accessors, Component};
use crate::document::Document;
use crate::{Result, scene, tree};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Column {
    /// The morph target that it belongs to.
    target: Option<usize>,
    name: String,
    pub(super) start: usize,
    pub(super) width: usize,
}

pub(super) struct Geometry {
    /// The positions come first.
    pub(super) layout: Vec<Column>,
    pub(super) stride: usize,
    pub(super) rows: Vec<f32>,
    pub(super) indices: Vec<u32>,
}

impl Geometry {
    /// Reads the vertices that a primitive uses, and welds those that are the same.
    pub(super) fn read(document: &Document, primitive: &Value) -> Result<Self> {
        let targets = tree::list(primitive, "targets").iter().enumerate().map(|(at, it)| (Some(at), it));
        let mut sources = Vec::new();
        for (target, set) in [(None, &primitive["attributes"])].into_iter().chain(targets) {
            for (name, reference) in set.as_object().into_iter().flatten().filter(|it| !it.0.starts_with('_')) {
                sources.extend(document.accessors.at(reference).map(|accessor| (target, name, accessor)));
            }
        }
        sources.sort_by_key(|(target, name, _)| (*target, *name != "POSITION", *name));
        let (mut layout, mut stride) = (Vec::new(), 0);
        for &(target, name, accessor) in &sources {
            layout.push(Column { target, name: name.clone(), start: stride, width: accessor.width });
            stride += accessor.width;
        }
        let mut indices = scene::triangles(document, primitive, sources[0].2.count()).into_flattened();
        let used = renumber(&mut indices);
        document.accessors.spend(used.len() * stride / 4)?;
        let mut all = Vec::with_capacity(used.len() * stride);
        for vertex in used {
            all.extend(sources.iter().flat_map(|(.., accessor)| accessor.real_item(vertex as usize)));
        }
        let (mut firsts, mut rows, mut welded) = (HashMap::<&[u8], u32>::new(), Vec::new(), Vec::new());
        for row in all.chunks(stride) {
            welded.push(*firsts.entry(bytemuck::cast_slice(row)).or_insert_with(|| {
                rows.extend_from_slice(row);
                (rows.len() / stride - 1) as u32
            }));
        }
        Ok(Self { layout, stride, rows, indices: indices.iter().map(|index| welded[*index as usize]).collect() })
    }

    pub(super) fn count(&self) -> usize {
        self.rows.len() / self.stride
    }

    pub(super) fn column(&self, name: &str) -> Option<&Column> {
        self.layout.iter().find(|column| column.target.is_none() && column.name == name)
    }

    pub(super) fn position(&self, vertex: u32) -> Vec3 {
        Vec3::from_slice(&self.rows[vertex as usize * self.stride..])
    }

    pub(super) fn is_rigid(&self) -> bool {
        self.column("JOINTS_0").is_none() && self.layout.iter().all(|column| column.target.is_none())
    }

    pub(super) fn without_vertices(&self) -> Self {
        Self { layout: self.layout.clone(), stride: self.stride, rows: Vec::new(), indices: Vec::new() }
    }

    pub(super) fn append(&mut self, other: Self) {
        let first = self.count() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.rows.extend(other.rows);
    }

    /// Returns a geometry of these triangles alone.
    pub(super) fn select(&self, mut indices: Vec<u32>) -> Self {
        let row = |vertex: u32| &self.rows[vertex as usize * self.stride..][..self.stride];
        let rows = renumber(&mut indices).into_iter().flat_map(row).copied().collect();
        Self { rows, indices, ..self.without_vertices() }
    }

    pub(super) fn transform(&mut self, matrix: Mat4) {
        let (along, sign) = (Mat3::from_mat4(matrix), 1f32.copysign(matrix.determinant()));
        let across = along.inverse().transpose();
        let [normal, tangent] = ["NORMAL", "TANGENT"].map(|name| self.column(name).map(|column| column.start));
        for row in self.rows.chunks_mut(self.stride) {
            matrix.transform_point3(Vec3::from_slice(row)).write_to_slice(row);
            for (start, turn) in [(normal, across), (tangent, along)] {
                if let Some(part) = start.map(|start| &mut row[start..]) {
                    (turn * Vec3::from_slice(part)).normalize_or(Vec3::Y).write_to_slice(part);
                }
            }
            if let Some(start) = tangent {
                row[start + 3] *= sign;
            }
        }
        for corners in self.indices.chunks_mut(3).filter(|_| sign < 0.0) {
            corners.swap(1, 2);
        }
    }

    /// Rounds the numbers to grids of powers of two, so that they compress well. Positions stay within a millimetre.
    pub(super) fn round(&mut self, scale: f32, is_high: bool) {
        let positions = || (0..self.count() as u32).map(|vertex| self.position(vertex));
        let (low, high) = (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
        let fineness = if is_high { 16_384.0 } else { 4096.0 };
        let wanted = ((high - low).max_element() / fineness).min(1e-3 / scale);
        let finest = low.abs().max(high.abs()).max_element() / 2f32.powi(21);
        let position_step = wanted.max(finest).max(1e-20).log2().floor().exp2();
        for column in self.layout.iter().filter(|column| column.target.is_none()) {
            let step = match column.name.split('_').next() {
                Some("POSITION") => position_step,
                Some("TEXCOORD") => 1.0 / fineness,
                Some("COLOR") => 1.0 / 1024.0,
                _ => continue,
            };
            for row in self.rows.chunks_mut(self.stride) {
                for value in &mut row[column.start..][..column.width] {
                    *value = (*value / step).round() * step;
                }
            }
        }
    }

    /// Returns it as a primitive, with its triangles and vertices in the order that a GPU and the compression like best.
    pub(super) fn write(&self, levels: &[Vec<u32>], accessors: &mut Accessors, is_quantised: bool) -> Result<Value> {
        let reorder = |indices: &[u32]| {
            let mut ordered = vec![0; indices.len()];
            optimize_vertex_cache(&mut ordered, indices, self.count());
            ordered
        };
        let mut indices = reorder(&self.indices);
        let used = renumber(&mut indices);
        let mut places = vec![0; self.count()];
        for (place, vertex) in (0..).zip(&used) {
            places[*vertex as usize] = place;
        }
        let component = if used.len() < u16::MAX.into() { Component::U16 } else { Component::U32 };
        let mut add_indices = |values: Vec<f32>| accessors.add_paid(Accessor { component, ..Accessor::new(1, values) });
        let mut primitive = json!({ "indices": add_indices(indices.iter().map(|it| *it as f32).collect()) });
        let (mut references, mut last) = (Vec::new(), (self.indices.len(), primitive["indices"].clone()));
        for level in levels.iter().take_while(|level| !level.is_empty()) {
            if level.len() != last.0 {
                let values = reorder(level).iter().map(|vertex| places[*vertex as usize] as f32).collect();
                last = (level.len(), add_indices(values).into());
            }
            references.push(last.1.clone());
        }
        let targets = self.layout.iter().filter_map(|column| column.target).max().map_or(0, |last| last + 1);
        (primitive["extras"], primitive["targets"]) =
            (json!({ "holmLevels": references }), vec![json!({}); targets].into());
        for Column { target, name, start, width } in &self.layout {
            let item = |vertex: &u32| &self.rows[*vertex as usize * self.stride + start..][..*width];
            let values: Vec<f32> = used.iter().flat_map(item).copied().collect();
            let accessor = match name.as_str() {
                "NORMAL" | "TANGENT" if is_quantised && target.is_none() => {
                    let values = values.iter().map(|value| (value * 127.0).round()).collect();
                    Accessor { values, width: *width, component: Component::I8, is_normalised: true }
                }
                _ if name.starts_with("JOINTS") => Accessor::whole(*width, values),
                _ => Accessor::new(*width, values),
            };
            let set = match target {
                Some(target) => &mut primitive["targets"][target],
                None => &mut primitive["attributes"],
            };
            set[name] = accessors.add(accessor)?.into();
        }
        Ok(primitive)
    }
}

/// Numbers the vertices in the order of their first use, and returns the number that each had before.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let (mut used, mut places) = (Vec::new(), HashMap::new());
    for index in indices {
        *index = *places.entry(*index).or_insert_with(|| {
            used.push(*index);
            used.len() as u32 - 1
        });
    }
    used
}

/// Sorts triangles into groups of at most `most` that lie together, by halving along the longest side.
pub fn split_by_place(triangles: &[[u32; 3]], position: impl Fn(u32) -> Vec3, most: usize) -> Vec<Vec<[u32; 3]>> {
    let mut placed: Vec<(Vec3, [u32; 3])> = triangles.iter().map(|it| (it.map(&position).iter().sum(), *it)).collect();
    let (mut waiting, mut groups) = (vec![&mut placed[..]], Vec::new());
    while let Some(group) = waiting.pop() {
        if group.len() <= most {
            let mut triangles: Vec<[u32; 3]> = group.iter().map(|it| it.1).collect();
            triangles.sort_unstable();
            groups.push(triangles);
            continue;
        }
        let [low, high] = group.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it.0), high.max(it.0)]);
        let (axis, half) = ((high - low).max_position(), group.len() / 2);
        group.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
        waiting.extend(<[_; 2]>::from(group.split_at_mut(half)));
    }
    groups
}
