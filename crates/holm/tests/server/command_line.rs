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
