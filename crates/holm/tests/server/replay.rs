use std::fs;
use std::path::Path;

use crate::rig::*;

const SCRIPT: &str = "import { map } from 'holm';
    map.onCommand('luck', (player) => { player.data.luck += Math.random(); player.say(`lucky at ${Date.now() > 0}`); });";

/// Returns whether it succeeded, and what it printed.
fn verify(file: &Path) -> (bool, String) {
    let output = holm(&["replay", file.to_str().unwrap(), "--verify"]);
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

/// Two players in a world that is gone when this returns, unless the server is kept.
fn record(file: &Path) -> Server {
    let folder = world("script = 'main.ts'\ndata.player.luck = 0", &[("field", FLAT)]);
    fs::write(folder.path().join("main.ts"), SCRIPT).unwrap();
    fs::write(folder.path().join("notes.txt"), "a secret of the host's").unwrap();
    let server = Server::with("serve", folder, &["--record", file.to_str().unwrap()]);
    let (mut ann, mut bob) = (server.join_as("ann", "Ann"), server.join_as("bob", "Bob"));
    ann.client.controls().forward = 100;
    ann.say("/w Bob a secret of Ann's");
    bob.hear("private Ann: a secret of Ann's");
    ann.say("/luck");
    ann.until(|ann| ann.snapshots() > 100);
    server
}

#[cfg(unix)]
#[test]
fn a_recording_replays_without_its_world_and_holds_no_secrets() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("запись 1.holm");
    assert!(record(&file).signal("TERM").success());
    let (is_identical, report) = verify(&file);
    assert!(
        is_identical && report.contains("2 arrivals: identical at each of") && !report.contains("cut short"),
        "{report}"
    );

    let (bytes, mut plain) = (fs::read(&file).unwrap(), Vec::new());
    let mut rest = &bytes[b"Holm recording\n".len()..];
    while let Some((head, tail)) = rest.split_first_chunk() {
        let chunk;
        (chunk, rest) = tail.split_at(u32::from_le_bytes(*head) as usize);
        std::io::copy(&mut flate2::read::ZlibDecoder::new(chunk), &mut plain).unwrap();
    }
    let text = String::from_utf8_lossy(&plain);
    assert!(
        text.contains("Bob") && text.contains("Math.random") && !text.contains("secret") && !text.contains("the token")
    );
}

#[test]
fn a_file_that_is_cut_or_damaged_anywhere_plays_up_to_there() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.holm");
    drop(record(&file));
    let (bytes, mut played) = (fs::read(&file).unwrap(), 0);
    for length in (0..=12).map(|part| bytes.len() * part / 12) {
        let damaged = [&bytes[..length], &[0x55; 9], bytes.get(length + 9..).unwrap_or_default()].concat();
        for variant in [&bytes[..length], &damaged] {
            fs::write(&file, variant).unwrap();
            let (is_identical, report) = verify(&file);
            let is_too_early =
                ["not a recording", "ends before", "nobody played"].iter().any(|why| report.contains(why));
            assert!(
                if is_identical {
                    report.contains("cut short")
                } else {
                    is_too_early || (variant.len() > length && report.contains("is damaged"))
                },
                "{length}: {report}"
            );
            played += usize::from(is_identical);
        }
    }
    assert!(played >= 2, "{played}");
    fs::write(&file, [&bytes[..bytes.len() - 9], &[0x55; 9], &bytes[bytes.len() - 9..]].concat()).unwrap();
    assert!(matches!(verify(&file), (false, report) if report.contains("is damaged")));
}
