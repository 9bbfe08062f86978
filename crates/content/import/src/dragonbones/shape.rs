//! The triangles of an image or a mesh.

use glam::{Affine2, Vec2};

use super::atlas::Region;
use super::transform::{Transform, matrix, pair};
use crate::influences::Influences;
use crate::json::Json;
use crate::{Result, check, damaged};

const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

pub(super) struct Shape {
    pub(super) points: Vec<Vec2>,
    /// Each point's texture coordinates on the atlas's page.
    pub(super) places: Vec<Vec2>,
    pub(super) indices: Vec<f32>,
    /// The transform from `points` to the bone's space, or for a weighted mesh to the space in which it was bound.
    pub(super) placing: Affine2,
    pub(super) binding: Option<Binding>,
}

pub(super) struct Binding {
    /// The bones that move the mesh, each with its matrix at binding.
    pub(super) bones: Vec<(usize, Affine2)>,
    /// Each vertex's joints and weights. The joints are indices into `bones`.
    pub(super) influences: Vec<Influences>,
}

impl Shape {
    /// Makes an image's quad. The untrimmed frame is what is centred, since a flip-book would otherwise jitter.
    pub(super) fn image(display: &Json, region: &Region) -> Self {
        let pivot =
            if display["pivot"].is_some() { pair(&display["pivot"], ["x", "y"], 0.0) } else { Vec2::splat(0.5) };
        Self {
            points: CORNERS.map(|corner| region.inset + corner * region.size - pivot * region.frame).into(),
            places: CORNERS.map(|corner| region.on_page(corner)).into(),
            indices: vec![0.0, 1.0, 2.0, 0.0, 2.0, 3.0],
            placing: Transform::read(&display["transform"]).matrix(),
            binding: None,
        }
    }

    /// `geometry` is the display itself, or the one that it shares its mesh with.
    pub(super) fn mesh(display: &Json, geometry: &Json, region: &Region, bone_count: usize) -> Result<Self> {
        let [points, places] = ["vertices", "uvs"].map(|key| pairs(geometry[key].floats()));
        check(points.len() == places.len(), "a mesh has more or fewer `uvs` than vertices")?;
        let binding =
            geometry["weights"].is_set().then(|| Binding::read(geometry, points.len(), bone_count)).transpose()?;
        Ok(Self {
            points,
            places: places.into_iter().map(|place| region.on_page(place)).collect(),
            indices: geometry["triangles"].floats(),
            placing: match binding {
                Some(_) => matrix(geometry["slotPose"].numbers()).unwrap_or_default(),
                None => Transform::read(&display["transform"]).matrix(),
            },
            binding,
        })
    }

    /// How far a deform key moves each point, in the same space as `placing` gives.
    pub(super) fn shifts(&self, key: &Json) -> Vec<Vec2> {
        let mut numbers = vec![0.0; self.points.len() * 2];
        let moved = numbers.iter_mut().skip(key["offset"].index().unwrap_or(0));
        for (number, shift) in moved.zip(key["vertices"].numbers()) {
            *number = *shift as f32;
        }
        pairs(numbers).into_iter().map(|shift| self.placing.transform_vector2(shift)).collect()
    }
}

impl Binding {
    fn read(geometry: &Json, vertices: usize, bone_count: usize) -> Result<Self> {
        let listed = geometry["bonePose"].numbers().as_chunks::<7>().0.iter().take(bone_count);
        let bones: Vec<_> = listed.filter_map(|seven| Some((seven[0] as usize, matrix(&seven[1..])?))).collect();
        check(bones.iter().all(|(bone, _)| *bone < bone_count), "a mesh hangs on a missing bone")?;
        let mut joints = vec![None; bone_count];
        for (joint, (bone, _)) in bones.iter().enumerate() {
            joints[*bone] = Some(joint);
        }
        let mut rest = geometry["weights"].numbers();
        let mut next_vertex = || {
            let (count, after) = rest.split_first()?;
            let (own, after) = after.split_at_checked((*count as usize).checked_mul(2)?)?;
            rest = after;
            own.as_chunks()
                .0
                .iter()
                .map(|[bone, weight]| Some(((*joints.get(*bone as usize)?)?, *weight as f32)))
                .collect()
        };
        let influences = (0..vertices).map(|_| next_vertex()).collect::<Option<_>>();
        Ok(Self {
            bones,
            influences: influences.ok_or(damaged("a mesh's weights do not match its vertices and bones"))?,
        })
    }
}

fn pairs(numbers: Vec<f32>) -> Vec<Vec2> {
    numbers.as_chunks().0.iter().copied().map(Vec2::from).collect()
}
