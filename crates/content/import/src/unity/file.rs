//! Parses the bytes of a `.skin`. A count is trusted only if the rest of the file could hold that many items.

use glam::Mat4;

use crate::document::{MAX_NODES, Pose, TOO_MANY_NODES, unit};
use crate::{ImportError, Result, check, damaged};

const MAX_NAME_BYTES: usize = 4096;

pub(super) struct File {
    pub(super) name: String,
    pub(super) bones: Vec<Bone>,
    pub(super) clips: Vec<Clip>,
    pub(super) renderers: usize,
    pub(super) mesh: Mesh,
    pub(super) bytes_left: usize,
}

pub(super) struct Bone {
    pub(super) name: String,
    pub(super) pose: Pose,
    pub(super) parent: Option<usize>,
}

pub(super) struct Clip {
    pub(super) name: String,
    pub(super) frame_rate: f32,
    pub(super) seconds: f32,
    pub(super) wrap: u8,
    pub(super) curves: Vec<Curve>,
}

pub(super) struct Curve {
    pub(super) path: String,
    pub(super) property: String,
    pub(super) keys: Vec<Key>,
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// Slopes, per second. An infinite one makes a step.
    pub(super) arriving: f32,
    pub(super) leaving: f32,
    pub(super) time: f32,
    pub(super) value: f32,
}

pub(super) struct Mesh {
    pub(super) name: String,
    pub(super) pose: Pose,
    pub(super) joints: Vec<Option<usize>>,
    /// Each vertex attribute's name in glTF, its width and its values. Positions are first.
    pub(super) attributes: Vec<(&'static str, usize, Vec<f32>)>,
    pub(super) indices: Vec<u16>,
    pub(super) bind_poses: Vec<Mat4>,
    pub(super) weights: Vec<[(usize, f32); 4]>,
}

/// Whether the bytes look like a `.skin`. The format has no magic number, but starts with a name, a count, and a bone's name.
pub(crate) fn is_likely(bytes: &[u8]) -> bool {
    let mut reader = Reader(bytes);
    let is_name = |name: Result<String>| name.is_ok_and(|name| !name.contains(char::is_control));
    is_name(reader.text())
        && reader.index().is_ok_and(|bones| bones.is_some())
        && is_name(reader.text())
        && bytes.iter().take(12).any(|byte| *byte != 0)
}

impl File {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let name = reader.text()?;
        let bones =
            reader.list("bones", 48, |it| Ok(Bone { name: it.text()?, pose: it.pose()?, parent: it.index()? }))?;
        if bones.len() > MAX_NODES {
            return Err(TOO_MANY_NODES);
        }
        check(
            bones.iter().enumerate().all(|(index, bone)| bone.parent < Some(index)),
            "a bone comes before its parent",
        )?;
        let clips = reader.list("clips", 17, Reader::clip)?;
        let renderers = reader.count("renderers", 1)?;
        check(renderers > 0, "it has no mesh")?;
        let mesh = reader.mesh()?;
        check(mesh.joints.iter().all(|joint| *joint < Some(bones.len())), "a joint is a bone that is missing")?;
        Ok(Self { name, bones, clips, renderers, mesh, bytes_left: reader.0.len() })
    }
}

struct Reader<'a>(&'a [u8]);

fn cut_short(detail: &str) -> ImportError {
    damaged(format!("the file is cut short, or is in a later .skin layout{detail}"))
}

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(|| cut_short(""))?;
        self.0 = rest;
        Ok(*bytes)
    }

    /// Reads an index. A negative one gives `None`.
    fn index(&mut self) -> Result<Option<usize>> {
        Ok(i32::from_le_bytes(self.bytes()?).try_into().ok())
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = f32::from_le_bytes(self.bytes()?);
        }
        Ok(floats)
    }

    fn count(&mut self, what: &str, least_bytes_each: usize) -> Result<usize> {
        let stated = i32::from_le_bytes(self.bytes()?);
        let count = usize::try_from(stated).ok().filter(|count| *count <= self.0.len() / least_bytes_each);
        count.ok_or_else(|| cut_short(&format!(": it has no room for {stated} {what}")))
    }

    fn list<T>(
        &mut self,
        what: &str,
        least_bytes_each: usize,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..self.count(what, least_bytes_each)?).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Result<String> {
        let length = self.count("bytes of a name", 1)?;
        let (bytes, rest) = self.0.split_at(length);
        self.0 = rest;
        let text = str::from_utf8(bytes).ok().filter(|_| length <= MAX_NAME_BYTES);
        text.map(Into::into).ok_or_else(|| cut_short(": a name is not text"))
    }

    fn pose(&mut self) -> Result<Pose> {
        Ok(Pose { translation: self.floats()?.into(), rotation: unit(self.floats()?), scale: self.floats()?.into() })
    }

    fn clip(&mut self) -> Result<Clip> {
        let (name, [frame_rate, seconds], [wrap]) = (self.text()?, self.floats()?, self.bytes()?);
        let key = |it: &mut Self| {
            it.floats().map(|[arriving, leaving, _mode, time, value]| Key { arriving, leaving, time, value })
        };
        let curve =
            |it: &mut Self| Ok(Curve { path: it.text()?, property: it.text()?, keys: it.list("keys", 20, key)? });
        Ok(Clip { name, frame_rate, seconds, wrap, curves: self.list("curves", 12, curve)? })
    }

    fn mesh(&mut self) -> Result<Mesh> {
        let (name, pose, joints) = (self.text()?, self.pose()?, self.list("joints", 4, Self::index)?);
        let mut attributes = Vec::new();
        for (name, width) in
            [("POSITION", 3), ("COLOR_0", 4), ("TEXCOORD_0", 2), ("TEXCOORD_1", 2), ("NORMAL", 3), ("TANGENT", 4)]
        {
            let values = (0..self.count("vertices", 4 * width)? * width).map(|_| Ok(self.floats::<1>()?[0]));
            attributes.push((name, width, values.collect::<Result<_>>()?));
        }
        let corners = |it: &mut Self| it.list("indices", 2, |it| it.bytes().map(u16::from_le_bytes));
        let (whole, parts) = (corners(self)?, self.list("submeshes", 4, corners)?);
        let bind_poses = self.list("bind poses", 64, |it| Ok(Mat4::from_cols_array(&it.floats()?).transpose()))?;
        let weights = self.list("weights", 32, |it| {
            let (joints, weights) = ([it.index()?, it.index()?, it.index()?, it.index()?], it.floats::<4>()?);
            Ok(std::array::from_fn(|place| joints[place].map_or((0, 0.0), |joint| (joint, weights[place]))))
        })?;
        let indices = if whole.is_empty() { parts.concat() } else { whole };
        Ok(Mesh { name, pose, joints, attributes, indices, bind_poses, weights })
    }
}
