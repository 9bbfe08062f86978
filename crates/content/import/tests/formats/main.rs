mod babylon;
mod damage;
mod dragonbones;
mod fbx;
mod gltf;
mod lighten;
mod rigs;
mod samples;
mod unity;

use std::path::Path;

use glam::Vec3;
use holm_import::{ImportError, Model, Part, Source};
use serde_json::Value;

/// A model's file, which is the first, and those beside it.
#[derive(Clone)]
struct Files(Vec<(String, Vec<u8>)>);

impl Files {
    fn json(name: &str, json: &Value) -> Self {
        Self(vec![(name.into(), json.to_string().into())])
    }

    fn and(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.push((name.into(), bytes.into()));
        self
    }

    fn with_source<T>(&self, act: impl FnOnce(&Source) -> T) -> T {
        let neighbours: Vec<String> = self.0.iter().map(|(name, _)| name.clone()).collect();
        let read = |uri: &str| {
            self.0.iter().find(|(name, _)| name == uri).map(|it| it.1.clone()).ok_or("it is missing".into())
        };
        act(&Source { bytes: &self.0[0].1, name: &self.0[0].0, neighbours: &neighbours, read: &read })
    }

    fn import(&self) -> Result<Model, ImportError> {
        self.with_source(holm_import::import)
    }

    fn refusal(&self) -> String {
        self.import().err().expect("it was not refused").to_string()
    }

    /// From the glb that was written, so that the writer is tested too.
    fn pose(&self, clip: &str, seconds: f32) -> Vec<Part> {
        let model = self.import().unwrap();
        let clip = model.clips.iter().position(|it| it.name == clip).expect("no such clip");
        holm_import::poses(&Source::alone(&model.glb), &[(clip, seconds)]).unwrap().remove(0)
    }

    fn bounds(&self, clip: &str, seconds: f32) -> [Vec3; 2] {
        bounds(&self.pose(clip, seconds))
    }
}

/// Of the parts that are not scaled to nothing.
fn bounds(parts: &[Part]) -> [Vec3; 2] {
    let shown = parts.iter().filter(|part| part.vertices.iter().any(|it| it.distance(part.vertices[0]) > 1e-6));
    shown.flat_map(|part| &part.vertices).fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(*it), high.max(*it)])
}

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 2e-3), "{actual} is not {expected:?}");
}

fn glb_json(glb: &[u8]) -> Value {
    serde_json::from_slice(&glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize]).unwrap()
}

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(width, height).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Fails unless the Khronos validator finds no error in any. `cargo xtask test` installs it.
fn validate(glbs: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let folder = tempfile::tempdir().unwrap();
    for (name, glb) in glbs {
        std::fs::write(folder.path().join(name.replace('/', " ")), glb).unwrap();
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/validate.mjs");
    let output = std::process::Command::new("node").arg(script).arg(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

/// One of each format, with as many of its features as fit.
fn specimens() -> [Files; 5] {
    [
        gltf::sloppy(),
        gltf::meshopt(),
        babylon::files(&babylon::scene()),
        unity::files(),
        dragonbones::files(&dragonbones::everything()),
    ]
}

#[test]
fn every_format_gives_a_valid_glb_that_imports_unchanged() {
    let models = specimens().map(|files| files.import().unwrap());
    for model in &models {
        let again = holm_import::import(&Source::alone(&model.glb)).unwrap();
        assert_eq!((&again.nodes, &again.clips, again.parts.len()), (&model.nodes, &model.clips, model.parts.len()));
    }
    validate(models.into_iter().enumerate().map(|(index, model)| (index.to_string(), model.glb)));
}

#[test]
fn text_formats_are_read_however_they_were_saved() {
    for files in specimens().into_iter().filter(|files| files.0[0].1[0] == b'{') {
        let text = format!("\u{feff}\r\n {}\r\n", str::from_utf8(&files.0[0].1).unwrap());
        for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let mut saved = files.clone();
            saved.0[0].1 = bytes;
            assert!(saved.import().unwrap().glb == files.import().unwrap().glb);
        }
    }
}

#[test]
fn other_files_are_not_taken_for_models() {
    for bytes in [&b"{}"[..], b"[1]", b"v 0 0 0\n", &[0; 100], &png(4, 4)] {
        assert_eq!(holm_import::import(&Source::alone(bytes)).err(), Some(ImportError::NotAModel));
    }
}
