use std::fs;
use std::path::Path;

use holm_client::Event;

use crate::rig::*;

fn run(command: &str, folder: &Path) -> (Option<i32>, String) {
    let output = holm(&[command, folder.to_str().unwrap()]);
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
fn new_never_overwrites_and_check_and_test_say_so_by_their_status() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("мой мир/a");
    assert_eq!(run("new", &folder).0, Some(0));
    fs::write(folder.join("scripts/rules.ts"), "export const GEMS_FOR_A_CROWN = 0.5;").unwrap();
    let (status, text) = run("new", &folder);
    assert!(status == Some(1) && text.contains("Nothing was changed"));
    assert_eq!(run("check", &folder).0, Some(0));
    let (status, text) = run("test", &folder);
    assert!(status == Some(1) && text.contains("gems.test.ts:") && text.contains("2 passed, 1 failed"), "{text}");

    fs::write(folder.join("broken.test.ts"), "\nlet let;").unwrap();
    let (status, text) = run("check", &folder);
    assert!(status == Some(1) && text.contains("broken.test.ts:2"), "{text}");
    assert!(run("test", world("", &[("field", FLAT)]).path()).1.contains("has no tests"));
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    assert!(String::from_utf8_lossy(&holm(&["chek"]).stderr).contains("did you mean `holm check`?"));
}

#[test]
fn dev_reloads_on_a_save_and_runs_the_last_good_version_after_a_broken_one() {
    let folder = world("script = 'main.ts'", &[("field", FLAT)]);
    let script = folder.path().join("main.ts");
    // As editors do: a new file takes the old one's place.
    let save = |answer: &str| {
        fs::write(
            script.with_extension("tmp"),
            format!("import {{ map }} from 'holm';\nmap.onJoin((p) => p.toast({answer}));"),
        )
        .unwrap();
        fs::rename(script.with_extension("tmp"), &script).unwrap();
    };
    save("'one'");
    let server = Server::with("dev", folder, &[]);
    let mut ann = server.join("Ann", None);
    let is_shown = |player: &Player, text: &str| {
        player.events.iter().any(|it| matches!(it, Event::UiEvent(ui_event) if ui_event.json.contains(text)))
    };
    ann.until(|ann| is_shown(ann, "one"));

    save("'two' +");
    ann.until(|ann| is_shown(ann, "main.ts:2: Unexpected token"));
    let mut bob = server.join("Bob", None);
    bob.until(|bob| is_shown(bob, "one") && is_shown(bob, "Unexpected token"));
    assert!(server.log().contains("main.ts:2: Unexpected token"));

    ann.events.clear();
    save("'three'");
    ann.until(|ann| ann.events.iter().any(|event| matches!(event, Event::Load(load) if load.is_reload)));
    server.enter(&mut ann);
    ann.until(|ann| is_shown(ann, "three") && is_shown(ann, r#""problems":[]"#));
    for path in ["main.ts", "world.toml", ".holm/world.d.ts", "world/../main.ts"] {
        assert_eq!(server.get(path, &[]).status(), 404);
    }
}
