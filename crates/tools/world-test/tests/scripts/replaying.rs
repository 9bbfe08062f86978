use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use holm_server::{Recorder, Recording, RecordingQueue, Replayed};
use holm_world::{Folder, Tests, World};
use holm_world_test::TestRun;

/// Plays one test, and replays its recording. Returns how many checks were identical, and the file.
fn replay(folder: &str, file: &str, test: usize) -> (usize, Vec<u8>) {
    let folder = Folder::Disk(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let (world, tests) = (Arc::new(World::load(&folder).unwrap()), Tests::load(&folder).unwrap());
    let ((recorder, queue), mut bytes) = (Recorder::new(), Vec::new());
    RecordingQueue::write_head(Default::default(), &mut bytes).unwrap();
    let writer = std::thread::spawn(move || queue.write(&mut bytes).map(|()| bytes));
    assert!(TestRun::recorded(&world, &tests, file, 1, Some(recorder.clone())).unwrap().run(test).problem.is_none());
    recorder.finish();

    let bytes = writer.join().unwrap().unwrap();
    let recording = Recording::open(Cursor::new(bytes.clone())).unwrap();
    let checks = recording.runs.iter().map(|run| match recording.verify(run, &world) {
        Replayed::Identical(checks) => checks,
        other => panic!("{file} {test}, {}: {other:?}", run.map),
    });
    (checks.sum(), bytes)
}

/// They have ships, turrets, tumbling blocks, streamed islands and searches for ways.
#[test]
fn the_bundled_worlds_missions_replay_to_the_identical_state() {
    assert!(replay("../../../worlds/isles", "sea.test.ts", 1).0 > 1000);
}

#[test]
fn panels_matches_and_requests_replay_to_the_identical_state() {
    for (file, tests) in [("panels.test.ts", 0..10), ("instances.test.ts", 0..5), ("outside.test.ts", 0..3)] {
        for test in tests {
            assert!(replay("tests/games", file, test).0 > 0, "{file} {test}");
        }
    }
}

#[test]
fn a_recording_has_the_reply_but_not_the_secret_in_it() {
    let (_, bytes) = replay("tests/games", "outside.test.ts", 2);
    let mut text = Vec::new();
    for start in 0..bytes.len() {
        // Each block of the file is compressed by itself.
        flate2::read::ZlibDecoder::new(&bytes[start..]).read_to_end(&mut text).ok();
    }
    let text = String::from_utf8_lossy(&text);
    assert!(text.contains("your key is [secret]") && !text.contains("test-KEY"));
}
