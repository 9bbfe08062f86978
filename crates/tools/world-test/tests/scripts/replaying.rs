use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use holm_server::{Recorder, Recording, RecordingQueue, Replayed};
use holm_world::{Folder, Tests, World};
use holm_world_test::TestRun;

/// They have ships, turrets, tumbling blocks, streamed islands and searches for ways.
#[test]
fn the_bundled_worlds_missions_replay_to_the_identical_state() {
    let folder = Folder::Disk(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../worlds/isles"));
    let (world, tests) = (Arc::new(World::load(&folder).unwrap()), Tests::load(&folder).unwrap());
    let ((recorder, queue), mut file) = (Recorder::new(), Vec::new());
    RecordingQueue::write_head(Default::default(), &mut file).unwrap();
    let writer = std::thread::spawn(move || queue.write(&mut file).map(|()| file));
    assert!(
        TestRun::recorded(&world, &tests, "sea.test.ts", 1, Some(recorder.clone())).unwrap().run(1).problem.is_none()
    );
    recorder.finish();

    let recording = Recording::open(Cursor::new(writer.join().unwrap().unwrap())).unwrap();
    let checks = recording.runs.iter().map(|run| match recording.verify(run, &world) {
        Replayed::Identical(checks) => checks,
        other => panic!("{}: {other:?}", run.map),
    });
    assert!(checks.sum::<usize>() > 1000);
}
