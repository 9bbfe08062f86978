use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use holm_store::*;
use rand::{RngExt, SeedableRng};
use rusqlite::Connection;

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    entries.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())).collect()
}

#[test]
fn reads_agree_with_a_model_through_commits_and_crashes() {
    for seed in 0..8 {
        let (mut random, folder) = (rand_pcg::Pcg32::seed_from_u64(seed), tempfile::tempdir().unwrap());
        let mut store = Store::open(folder.path()).unwrap();
        let (mut model, mut committed, mut last_id) = (BTreeMap::new(), BTreeMap::new(), 0);
        for step in 0..300 {
            let key = random.random_range(0..12).to_string() + "'; --";
            match random.random_range(0..20) {
                0 => {
                    drop(store);
                    (store, model) = (Store::open(folder.path()).unwrap(), committed.clone());
                }
                1..4 => {
                    store.commit().unwrap();
                    assert_eq!(store.saved(), store.issued());
                    committed = model.clone();
                }
                4..9 => _ = (store.remove::<Name>(&key), model.remove(&key)),
                _ => {
                    assert!(store.put(&key, &Name { account: step }) > store.saved());
                    model.insert(key.clone(), Name { account: step });
                }
            }
            assert_eq!(store.get::<Name>(&key, 0).unwrap(), model.get(&key).cloned(), "seed {seed}");
            assert_eq!(store.list::<Name>(5, 0).unwrap(), Vec::from_iter(model.clone().into_iter().rev().take(5)));
            assert!(std::mem::replace(&mut last_id, store.new_id()) < last_id);
        }
    }
}

#[test]
fn a_failed_commit_keeps_everything_and_the_newer_value_wins() {
    let folder = tempfile::tempdir().unwrap();
    let (store, other) = (Store::open(folder.path()).unwrap(), Connection::open(folder.path().join(DATABASE)).unwrap());
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    store.write(Batch::default().with("a", &Name { account: 1 }).with("b", &Name { account: 1 }));
    assert!(store.commit().is_err() && store.saved() == 0);
    store.put("a", &Name { account: 2 });
    let Health { trouble, unsaved_rows, .. } = store.health();
    assert_eq!((trouble.as_deref(), unsaved_rows), (Some("database is locked"), 2));
    other.execute_batch("ROLLBACK").unwrap();
    store.commit().unwrap();
    let sum: i64 = other.query_row("SELECT sum(value ->> 'account') FROM names", [], |row| row.get(0)).unwrap();
    assert_eq!((sum, store.health().trouble), (3, None));
}

#[test]
fn what_expires_goes_with_all_that_is_its() {
    let store = Store::in_memory().unwrap();
    for (account, expires) in [(1, Some(100)), (2, Some(300)), (3, None)] {
        let mut batch = Batch::default().with(account, &Account { expires, ..Account::default() });
        batch.put_text(PLAYER_DATA, account, "{}".into());
        store.write(batch.with(account, &Place::default()).with(account, &Token { account, epoch: 0, expires: None }));
    }
    assert_eq!(store.get::<Account>(1, 200).unwrap(), None);
    store.commit().and_then(|()| store.sweep(200)).unwrap();
    let counts = [
        store.list::<Account>(9, 0).unwrap().len(),
        store.list::<Place>(9, 0).unwrap().len(),
        store.list::<Token>(9, 0).unwrap().len(),
    ];
    assert_eq!(counts, [2; 3]);
    assert_eq!(["1", "2"].map(|key| store.text(PLAYER_DATA, key).unwrap().0.is_some()), [false, true]);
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
    before.iter().for_each(|(name, bytes)| fs::write(crashed.path().join(name), bytes).unwrap());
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
            (0..50).for_each(|key| batch.put_text(PLAYER_DATA, key, format!("{round:04}").repeat(1000)));
            store.write(batch);
            store.commit().unwrap();
        }
        fs::read_dir(folder.path()).unwrap().flatten().map(|it| it.metadata().unwrap().len()).sum::<u64>()
    });
    assert!(sizes[2] < sizes[0] * 11 / 10, "{sizes:?}");
}
