use crate::*;

const MATERIALS: &str = "newmtl Pane\nKd 1 0 0\nd 0.5\nnewmtl Wall\nmap_Kd C:\\art\\my wall.png\n";
const SQUARES: &str = "mtllib my room.mtl\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nvt 0 0\nusemtl Pane\nf 1/1 2/1 3/1 4/1\nusemtl Wall\nf 1/1 2/1 3/1\n";
/// A triangle of 100 cm with Z up, which rises by 200 cm in its one take, under a lamp.
const RISING: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
 P: "UpAxis", "int", "Integer", "",2
 P: "UpAxisSign", "int", "Integer", "",1
 P: "FrontAxis", "int", "Integer", "",1
 P: "FrontAxisSign", "int", "Integer", "",-1
 P: "CoordAxis", "int", "Integer", "",0
 P: "CoordAxisSign", "int", "Integer", "",1
 P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
 Geometry: 1, "Geometry::", "Mesh" {
  Vertices: *9 { a: 0,0,0,100,0,0,0,0,100 }
  PolygonVertexIndex: *3 { a: 0,1,-3 }
 }
 Model: 2, "Model::Sail", "Mesh" { }
 AnimationStack: 3, "AnimStack::Rise", "" { }
 AnimationLayer: 4, "AnimLayer::", "" { }
 AnimationCurveNode: 5, "AnimCurveNode::T", "" { }
 AnimationCurve: 6, "AnimCurve::", "" {
  KeyTime: *2 { a: 0,46186158000 }
  KeyValueFloat: *2 { a: 0,200 }
  KeyAttrFlags: *1 { a: 4 }
  KeyAttrDataFloat: *4 { a: 0,0,0,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
 Model: 7, "Model::Lamp", "Light" { Properties70: {
  P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300
 } }
 NodeAttribute: 8, "NodeAttribute::Lamp", "Light" { }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",4,3
 C: "OO",5,4
 C: "OP",5,2, "Lcl Translation"
 C: "OP",6,5, "d|Z"
 C: "OO",7,0
 C: "OO",8,7
}
"#;

fn room(text: &str) -> Files {
    Files(vec![("Room.OBJ".into(), text.into())])
}

fn rising() -> Files {
    Files(vec![("sail.fbx".into(), RISING.into())])
}

#[test]
fn an_obj_has_its_materials_however_it_was_saved() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let model =
        room(&saved(SQUARES)).and("my room.mtl", saved(MATERIALS)).and("my wall.png", png(2, 2)).import().unwrap();
    let materials = &glb_json(&model.glb)["materials"];
    assert_eq!((&materials[0]["alphaMode"], &model.warnings[..]), (&"BLEND".into(), &[][..]));
    assert!(materials[1]["pbrMetallicRoughness"]["baseColorTexture"].is_object());
    assert_near(bounds(&model.parts)[1], [2.0, 3.0, 0.0]);
    validate([("room".to_owned(), model.glb)]);
    assert!(room(SQUARES).import().unwrap().warnings[0].contains(".mtl"));
    assert!(room("some words").refusal().contains("damaged"));
}

#[test]
fn an_fbx_is_in_metres_with_y_up() {
    let model = rising().import().unwrap();
    assert_near(bounds(&model.parts)[1], [1.0, 1.0, 0.0]);
    assert_near(rising().bounds("Rise", 0.5)[1], [1.0, 2.0, 0.0]);
    assert_near(model.lights[0].position, [0.0, 3.0, 0.0]);
    validate([("sail".to_owned(), model.glb)]);
}

#[test]
fn mangled_files_are_read_or_refused() {
    use rand::{RngExt, SeedableRng};
    let mut read = 0;
    for seed in 0..600 {
        let (mut random, mut files) =
            (rand_pcg::Pcg32::seed_from_u64(seed), [rising(), room(SQUARES)][seed as usize % 2].clone());
        let bytes = &mut files.0[0].1;
        let at = random.random_range(0..bytes.len());
        bytes.splice(
            at..at + 1,
            ["9", "-1", "1e99", "", "}", "nan", ",", "4000000000"][random.random_range(0..8)].bytes(),
        );
        read += usize::from(files.import().is_ok());
    }
    assert!((100..600).contains(&read), "{read}");
}
