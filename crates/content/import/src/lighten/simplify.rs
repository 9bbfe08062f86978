//! Simplifies all of a model's primitives by the same error, so that a plain wall is kept while a dense statue is thinned.

use std::collections::HashMap;

use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_LOCK_BORDER, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SIMPLIFY_SPARSE,
    SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexData, simplify_with_attributes,
};

use super::geometry::{Geometry, split_by_place};

/// The greatest errors, as shares of the model's size: of the finest level, of one that keeps the seams of its pictures, and of any.
const MOST_FINE_ERROR: f32 = 0.005;
const MOST_SEAMED_ERROR: f32 = 0.02;
const MOST_ERROR: f32 = 0.1;
/// Each level has at most this share of the triangles of the one before.
const LEVEL_SHARE: f32 = 0.4;
const LEAST_AREA_SHARE: f32 = 0.7;
const MOST_LEVELS: usize = 6;
const FEWEST_TRIANGLES: usize = 150;
/// Cells keep their edges in this many levels, so that no gap shows between those that are near.
const SEALED_LEVELS: usize = 2;
const WEIGHTS: [(&str, f32); 2] = [("NORMAL", 0.4), ("COLOR_0", 1.0)];

pub(super) struct Subject {
    pub(super) geometry: Geometry,
    pub(super) levels: Vec<Vec<u32>>,
    pub(super) mesh: usize,
    pub(super) material: Option<usize>,
    /// What the scene scales it by, and how many times it shows it.
    pub(super) scale: f32,
    copies: usize,
    is_cell: bool,
}

/// A subject that is being made coarser, step by step.
struct Progress {
    indices: Vec<u32>,
    attributes: Vec<f32>,
    weights: Vec<f32>,
    /// Marks the vertices at which a picture is cut.
    seams: Vec<u8>,
    area: f32,
}

impl Subject {
    pub(super) fn new(geometry: Geometry, mesh: usize, material: Option<usize>, scale: f32, copies: usize) -> Self {
        Self { geometry, levels: Vec::new(), mesh, material, scale, copies, is_cell: false }
    }

    pub(super) fn into_cells(self, most: usize) -> Vec<Self> {
        let triangles = self.geometry.indices.as_chunks().0;
        if triangles.len() <= 2 * most || !self.geometry.is_rigid() {
            return vec![self];
        }
        let cell = |triangles: Vec<[u32; 3]>| Self {
            geometry: self.geometry.select(triangles.into_flattened()),
            levels: Vec::new(),
            is_cell: true,
            ..self
        };
        split_by_place(triangles, |vertex| self.geometry.position(vertex), most).into_iter().map(cell).collect()
    }
}

impl Progress {
    fn new(Subject { geometry, .. }: &Subject) -> Self {
        let weighted = WEIGHTS.iter().filter_map(|(name, weight)| Some((geometry.column(name)?.start, *weight)));
        let (starts, weights): (Vec<usize>, Vec<f32>) = weighted.unzip();
        let rows = || geometry.rows.chunks(geometry.stride);
        let attributes = rows().flat_map(|row| starts.iter().flat_map(|start| &row[*start..][..3])).copied().collect();
        let sets: Vec<usize> =
            ["TEXCOORD_0", "TEXCOORD_1"].iter().filter_map(|it| Some(geometry.column(it)?.start)).collect();
        let (mut seams, mut firsts) = (vec![0; geometry.count()], HashMap::<&[u8], &[f32]>::new());
        for (seam, row) in seams.iter_mut().zip(rows()).filter(|_| !sets.is_empty()) {
            let first = firsts.entry(bytemuck::cast_slice(&row[..3])).or_insert(row);
            if sets.iter().any(|start| first[*start..][..2] != row[*start..][..2]) {
                *seam = SIMPLIFY_VERTEX_PROTECT;
            }
        }
        let weights = weights.into_iter().flat_map(|weight| [weight; 3]).collect();
        Self {
            indices: geometry.indices.clone(),
            attributes,
            weights,
            seams,
            area: area_of(geometry, &geometry.indices),
        }
    }

    /// Returns how many triangles the scene then has of it.
    fn coarsen(&mut self, subject: &Subject, error: f32, size: f32, keeps_edges: bool) -> usize {
        let Subject { geometry, scale, copies, .. } = subject;
        if !self.indices.is_empty() {
            let options = SIMPLIFY_SPARSE | SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PERMISSIVE | SIMPLIFY_PRUNE;
            let options = options | if keeps_edges { SIMPLIFY_LOCK_BORDER } else { 0 };
            let (mut fewer, count) = (vec![0; self.indices.len()], self.weights.len());
            let (length, _) = simplify_with_attributes(
                &mut fewer,
                &self.indices,
                &VertexData { positions: &geometry.rows, count: geometry.count(), stride: 4 * geometry.stride },
                &Attributes { data: &self.attributes, stride: 4 * count, weights: &self.weights, count },
                Some(&self.seams[..]).filter(|_| error < size * MOST_SEAMED_ERROR),
                &SimplifyTarget { target_index_count: 0, target_error: error / scale, options },
            );
            fewer.truncate(length);
            // Each bead of a curtain is too small to matter, but together they are a surface.
            if area_of(geometry, &fewer) >= self.area * LEAST_AREA_SHARE {
                self.indices = fewer;
            }
        }
        self.indices.len() / 3 * copies
    }
}

/// Simplifies the subjects themselves until they have at most `most` triangles. Returns the error that this took.
pub(super) fn reduce(subjects: &mut [Subject], most: usize, size: f32) -> f32 {
    let (mut error, mut total) = (first_error(subjects).clamp(size * 1e-6, size * 1e-3), count(subjects));
    if total <= most {
        return error;
    }
    let mut all: Vec<Progress> = subjects.iter().map(Progress::new).collect();
    while total > most && error < size * MOST_FINE_ERROR {
        error *= if total > 2 * most { 2.0 } else { 1.3 };
        total = all.iter_mut().zip(&*subjects).map(|(it, subject)| it.coarsen(subject, error, size, true)).sum();
    }
    for (subject, progress) in subjects.iter_mut().zip(all) {
        subject.geometry = subject.geometry.select(progress.indices);
    }
    error
}

/// Gives each subject its coarser levels, and returns the error of each level.
pub(super) fn add_levels(subjects: &mut [Subject], mut error: f32, size: f32) -> Vec<f32> {
    let (mut errors, mut last) = (Vec::new(), count(subjects));
    let mut all: Vec<Progress> = subjects.iter().map(Progress::new).collect();
    while last > FEWEST_TRIANGLES && errors.len() < MOST_LEVELS && error < size * MOST_ERROR {
        error *= 1.6;
        let is_sealed = errors.len() < SEALED_LEVELS;
        let coarsen =
            |(it, subject): (&mut Progress, &Subject)| it.coarsen(subject, error, size, subject.is_cell && is_sealed);
        let total: usize = all.iter_mut().zip(&*subjects).map(coarsen).sum();
        let share = if error < size * MOST_ERROR { LEVEL_SHARE } else { 0.8 };
        if total > 0 && total as f32 <= last as f32 * share {
            for (subject, progress) in subjects.iter_mut().zip(&all) {
                subject.levels.push(progress.indices.clone());
            }
            errors.push(error);
            last = total;
        }
    }
    errors
}

fn area_of(geometry: &Geometry, indices: &[u32]) -> f32 {
    let twice = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| geometry.position(vertex));
        f64::from((b - a).cross(c - a).length())
    };
    (indices.as_chunks().0.iter().map(twice).sum::<f64>() / 2.0) as f32
}

fn count(subjects: &[Subject]) -> usize {
    subjects.iter().map(|subject| subject.geometry.indices.len() / 3 * subject.copies).sum()
}

/// An error at which little would change yet, judged by the usual length of an edge.
fn first_error(subjects: &[Subject]) -> f32 {
    let mut lengths = Vec::new();
    for Subject { geometry, scale, .. } in subjects {
        let length = |corners: &[u32]| geometry.position(corners[0]).distance(geometry.position(corners[1])) * scale;
        lengths.extend(geometry.indices.chunks(3).step_by(97).map(length));
    }
    lengths.sort_by(f32::total_cmp);
    lengths.get(lengths.len() / 2).map_or(0.0, |length| length * 0.02)
}
