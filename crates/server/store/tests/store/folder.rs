use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use holm_store::*;
use rusqlite::Connection;

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    entries.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())).collect()
}

#[test]
fn newer_foreign_and_busy_folders_are_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(DATABASE);
    let assert_refused = |words: &str| {
        let before = files(folder.path());
        let error = Store::open(folder.path()).err().unwrap().to_string();
        assert!(error.contains(words) && files(folder.path()) == before, "{error}");
    };
    let first = Store::open(folder.path()).unwrap();
    assert_refused("another Holm is using");
    drop(first);
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 1000).unwrap();
    assert_refused("a newer version");
    assert!(matches!(backup(folder.path(), &folder.path().join("copy")), Err(Error::Newer(_))));
    fs::remove_file(&path).unwrap();
    Connection::open(&path).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert_refused("not a Holm database");
    fs::write(&path, "my notes").unwrap();
    assert_refused("not a Holm database");
}

#[test]
fn a_newer_version_that_is_only_in_the_log_is_refused_too() {
    let [folder, crashed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    drop(Store::open(folder.path()).unwrap());
    let newer = Connection::open(folder.path().join(DATABASE)).unwrap();
    newer.pragma_update(None, "user_version", 1000).unwrap();
    let before = files(folder.path());
    for (name, bytes) in &before {
        fs::write(crashed.path().join(name), bytes).unwrap();
    }
    assert!(matches!(Store::open(crashed.path()), Err(Error::Newer(_))));
    assert!(["holm.db", "holm.db-wal"].iter().all(|name| files(crashed.path())[*name] == before[*name]));
}

#[test]
fn the_files_stop_growing_when_the_same_rows_are_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let sizes = [(); 3].map(|()| {
        for round in 0..60 {
            let mut batch = Batch::default();
            for key in 0..50 {
                batch.put_text(PLAYER_DATA, key, format!("{round:04}").repeat(1000));
            }
            store.write(batch);
            store.commit().unwrap();
        }
        fs::read_dir(folder.path()).unwrap().flatten().map(|it| it.metadata().unwrap().len()).sum::<u64>()
    });
    assert!(sizes[2] < sizes[0] * 11 / 10, "{sizes:?}");
}
