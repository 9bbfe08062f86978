use crate::*;

#[derive(Default)]
struct Writer(Vec<u8>);

/// A property, and keys as slope in, slope out, time and value.
type Curve<'a> = (&'a str, &'a [[f32; 4]]);

impl Writer {
    fn whole(&mut self, numbers: &[i32]) -> &mut Self {
        self.0.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        self.0.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.whole(&[text.len() as i32]).0.extend(text.bytes());
        self
    }

    fn placed(&mut self, name: &str, height: f32) -> &mut Self {
        self.text(name).floats(&[0.0, height, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0])
    }

    fn clip(&mut self, name: &str, wrap: u8, curves: &[Curve]) {
        self.text(name).floats(&[30.0, 2.0]).0.push(wrap);
        self.whole(&[curves.len() as i32]);
        for (property, keys) in curves {
            self.text("hips/arm").text(property).whole(&[keys.len() as i32]);
            for [arriving, leaving, time, value] in *keys {
                _ = self.floats(&[*arriving, *leaving, 0.0, *time, *value]);
            }
        }
    }
}

/// A triangle whose second corner, at (1, 2, 0), hangs on a bone at (0, 2, 0). Every clip is 2 s long.
pub(crate) fn files() -> Files {
    let mut out = Writer::default();
    out.text("狐").whole(&[2]).placed("hips", 0.0).whole(&[-1]).placed("arm", 2.0).whole(&[0]).whole(&[4]);
    let (slide, step) =
        ([[0.0, 8.0, 0.0, 0.0], [0.0, 0.0, 1.0, 4.0]], [[0.0, f32::INFINITY, 0.0, 0.0], [0.0, 0.0, 0.75, 3.0]]);
    out.clip("Walk_fox", 4, &[("m_LocalPosition.x", &slide), ("m_LocalPosition.z", &step)]);
    out.clip("attack_001", 1, &[("m_LocalRotation.y", &[[0.5, 0.5, 0.0, 0.0], [0.5, 0.5, 2.0, 1.0]])]);
    out.clip("attack_002", 2, &[("m_Enabled", &slide)]);
    out.clip("_odd", 0, &[]);
    out.whole(&[1]).placed("body", 50.0).whole(&[2, -1, 1]);
    out.whole(&[3])
        .floats(&[0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 1.0, 0.0, 0.0])
        .whole(&[0, 3])
        .floats(&[0.0; 6])
        .whole(&[0, 0, 0]);
    out.whole(&[3]).0.extend([0, 0, 1, 0, 2, 0]);
    out.whole(&[0, 2]);
    for height in [0.0, -2.0] {
        out.floats(&[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, height, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    }
    out.whole(&[3]);
    for joint in [0, 1, 0] {
        out.whole(&[joint, 0, 0, 0]).floats(&[1.0, 0.0, 0.0, 0.0]);
    }
    Files(vec![("fox.skin".into(), out.0)]).and("fox.png", png(2, 2))
}

#[test]
fn each_number_follows_its_own_curve_with_slopes_and_steps_and_holds_its_last_key() {
    let corner = |clip, seconds| files().pose(clip, seconds)[0].vertices[1];
    assert_near(corner("Walk", 0.5), [-4.0, 2.0, 0.0]);
    assert_near(corner("Walk", 0.74), [-4.729, 2.0, 0.0]);
    assert_near(corner("Walk", 0.75), [-4.75, 2.0, 3.0]);
    assert_near(corner("Walk", 2.0), [-5.0, 2.0, 3.0]);
    // Halfway it is (0, 0.5, 0, 1) before it is normalised, which turns X to (0.6, 0, -0.8).
    assert_near(corner("attack_001", 1.0), [-0.6, 2.0, -0.8]);
}

#[test]
fn clips_keep_their_lengths_and_wrap_modes_and_names_are_shortened_only_if_that_is_safe() {
    let model = files().import().unwrap();
    let clips: Vec<_> = model.clips.iter().map(|clip| (&*clip.name, clip.seconds)).collect();
    assert_eq!(clips, [("Walk", 2.0), ("attack_001", 2.0), ("attack_002", 2.0), ("_odd", 2.0)]);
    let json = glb_json(&model.glb);
    assert_eq!([0, 1, 2].map(|clip| json["animations"][clip]["extras"]["wrap"].clone()), ["pingpong", "once", "loop"]);
    assert_eq!((model.parts[0].triangles[0], model.pixels), ([0, 2, 1], 4));
    assert_eq!(model.warnings, ["Holm does not show its curves of m_Enabled"]);
}

#[test]
fn trailing_bytes_are_a_warning_and_a_count_that_cannot_be_is_an_error() {
    let mut files = files();
    files.0[0].1.extend([7; 9]);
    assert!(files.import().unwrap().warnings[0].contains("last 9 bytes"));
    files.0[0].1[7..11].copy_from_slice(&i32::MAX.to_le_bytes());
    assert!(files.refusal().contains("no room for 2147483647 bones"));
}
