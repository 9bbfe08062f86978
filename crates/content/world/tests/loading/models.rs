use serde_json::json;

use crate::*;

const KITE: &str = "kinds.player = { model = 'models/Kite_ske.json' }";

fn with_kite(world: &str, map: &str) -> tempfile::TempDir {
    let folder = folder(world, map);
    for name in ["kite_ske.json", "kite_tex.json", "kite_tex.png"] {
        fs::copy(isles().join("street").join(name), folder.path().join("models").join(name)).unwrap();
    }
    folder
}

fn causes(world: &str, map: &str) -> String {
    let problems = World::load(&Folder::Disk(with_kite(world, map).path().into())).err().unwrap().0;
    problems.iter().map(|it| format!("{}; {}\n", it.cause, it.help.as_deref().unwrap_or_default())).collect()
}

#[test]
fn a_model_is_converted_once_and_again_when_a_file_that_it_read_changes() {
    let folder = with_kite(KITE, FLAT);
    let load = || World::load(&Folder::Disk(folder.path().into())).unwrap();
    let url = || scene(&load())["kinds"][0]["model"]["url"].clone();
    let first = url();
    let kept = |ending: &str| {
        let mut files = fs::read_dir(folder.path().join(".holm/models")).unwrap().map(|file| file.unwrap().path());
        files.find(|path| path.extension().unwrap() == ending).unwrap()
    };
    let entry = fs::read_to_string(kept("json")).unwrap();
    fs::write(kept("json"), entry.replace(r#""warnings":[]"#, r#""warnings":["from the cache"]"#)).unwrap();
    assert!(load().warnings.to_string().contains("from the cache"));

    fs::write(kept("glb"), "cut short").unwrap();
    assert_eq!(url(), first);
    fs::copy(isles().join("street/child_tex.png"), folder.path().join("models/kite_tex.png")).unwrap();
    assert_ne!(url(), first);
}

#[test]
fn clips_are_cut_by_seconds_or_frames_and_become_gaits() {
    let rabbit = |cut: &str| format!("kinds.player = {{ model = 'models/rabbit.glb', clips.run = {{ {cut} }} }}");
    let model = &scene(&load(rabbit("of = 'walk', frames = [0, 5], fps = 20"), FLAT).unwrap())["kinds"][0]["model"];
    assert_eq!((&model["clips"][0]["cut"], &model["gaits"][2]), (&json!([0.0, 0.25]), &json!(0)));
    assert!(causes(&rabbit("frames = [0, 5]"), FLAT).contains("add `fps = 30`"));
    assert!(causes(&rabbit("seconds = [0, 99]"), FLAT).contains("[first, last], within the"));
    assert!(causes(&rabbit("of = 'Wolk'"), FLAT).contains("did you mean `Walk`"));
}

#[test]
fn in_a_side_view_two_numbers_are_x_and_y() {
    let map = "side.length = 30\nbox = { at = [4, 1], size = [2, 3] }\narea = { name = 'a', around = [-5, 2], size = [4, 6] }";
    let world = load("", map).unwrap();
    let def = &world.maps[0].def;
    assert_eq!((def.level.space.half_size(), def.areas[0].heights), (DVec2::new(15.0, 0.0), [2.0, 8.0]));
    assert_eq!(scene(&world)["props"][0]["placements"].as_array().unwrap()[..6], [4.0, 2.5, 0.0, 2.0, 3.0, 2.0]);
    assert!(causes("", "side.length = 30\nstart.around = [16, 0]").contains("X from -15 to 15"));
    assert!(causes("", &format!("{FLAT}ledge = {{ at = [0, 1], width = 2 }}")).contains("add `side ="));
}

#[test]
fn a_model_cannot_publish_the_worlds_own_files() {
    let folder = folder("kinds.player.model = 'thief.gltf'", FLAT);
    fs::write(folder.path().join("thief.gltf"), r#"{"asset":{"version":"2.0"},"buffers":[{"uri":"keys.json"}]}"#)
        .unwrap();
    fs::write(folder.path().join("keys.json"), "{}").unwrap();
    assert!(
        World::load(&Folder::Disk(folder.path().into())).err().unwrap().0[0].cause.contains("never sent to browsers")
    );
}
