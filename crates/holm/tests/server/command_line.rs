use crate::rig::*;

#[track_caller]
fn assert_refused(arguments: &[&str], parts: &[&str]) {
    let output = holm(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_port_in_use_says_so() {
    let server = Server::flat();
    assert_refused(&["--listen", &server.address], &["is in use", "--listen"]);
}

#[test]
fn a_broken_world_says_where_and_how_to_mend_it() {
    let folder = world("", &[("field", "\nterain = { size = [9, 9] }")]);
    assert_refused(
        &["serve", folder.path().to_str().unwrap()],
        &["maps/field.toml:2", "unknown key `terain`", "did you mean `terrain`?"],
    );
    assert_refused(
        &["serve", folder.path().join("maps").to_str().unwrap()],
        &["no file `world.toml`", "a world is a folder"],
    );
    assert_refused(&["no-such-folder"], &["there is no folder `no-such-folder`"]);
}

#[test]
fn import_writes_a_whole_glb_or_nothing_and_never_over_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let kite = concat!(env!("CARGO_MANIFEST_DIR"), "/../../worlds/isles/street/kite_ske.json");
    assert!(holm(&["import", kite, "-o", &path("a b.glb")]).status.success());
    let glb = std::fs::read(path("a b.glb")).unwrap();
    std::fs::write(path("short"), &glb[..glb.len() / 2]).unwrap();
    for (source, output, cause) in
        [("short", "a b.glb", "cut short"), ("short", "new.glb", "cut short"), ("a b.glb", "./a b.glb", "overwrite")]
    {
        let result = holm(&["import", &path(source), "-o", &path(output)]);
        assert_eq!((result.status.code(), String::from_utf8_lossy(&result.stderr).contains(cause)), (Some(1), true));
    }
    assert_eq!((std::fs::read(path("a b.glb")).unwrap(), folder.path().read_dir().unwrap().count()), (glb, 2));
}
