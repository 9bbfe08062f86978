//! One suite, for SQLite and for PostgreSQL.

use std::collections::BTreeMap;

use holm_store::*;
use holm_testbed::Postgres;
use rand::{RngExt, SeedableRng};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::leases::join;

enum Home {
    Folder(TempDir),
    Postgres(Postgres),
}

impl Home {
    fn open(&self) -> Store {
        match self {
            Self::Folder(folder) => Store::open(folder.path()).unwrap(),
            Self::Postgres(server) => join(server, "a").unwrap(),
        }
    }

    fn during_an_outage(&self, work: impl FnOnce()) {
        match self {
            Self::Folder(folder) => {
                let other = Connection::open(folder.path().join(DATABASE)).unwrap();
                other.execute_batch("BEGIN IMMEDIATE").unwrap();
                work();
            }
            Self::Postgres(server) => {
                server.stop();
                work();
                server.start();
            }
        }
    }

    fn back_up(&self, to: &std::path::Path) -> Result<u64, Error> {
        match self {
            Self::Folder(folder) => backup(folder.path(), to),
            Self::Postgres(server) => backup_postgres(&server.url().parse().unwrap(), to),
        }
    }
}

macro_rules! on_both {
    ($($test:ident),*) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test(super::Home::Folder(tempfile::tempdir().unwrap())) })*
        }
        mod postgres {
            $(#[test] fn $test() {
                if let Some(server) = super::Postgres::new() {
                    super::$test(super::Home::Postgres(server));
                }
            })*
        }
    };
}

on_both!(
    reads_agree_with_a_model_through_commits_and_crashes,
    a_failed_commit_keeps_everything_and_the_newer_value_wins,
    what_expires_goes_with_all_that_is_its,
    a_backup_holds_every_row_and_no_id_is_given_twice,
    ranks_agree_with_a_sorted_list
);

fn reads_agree_with_a_model_through_commits_and_crashes(home: Home) {
    let (mut store, mut model, mut committed, mut last_id) = (home.open(), BTreeMap::new(), BTreeMap::new(), 0);
    for seed in 0..8 {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        for step in 0..300 {
            let start = ["", "a", "B", "_", "é", "名", "\0", "🦀"][random.random_range(0..8)];
            let key = format!("{start}{}'; --", random.random_range(0..2));
            match random.random_range(0..80) {
                0 => {
                    drop(store);
                    (store, model) = (home.open(), committed.clone());
                }
                1..14 => {
                    store.commit().unwrap();
                    assert_eq!(store.saved(), store.issued());
                    committed = model.clone();
                }
                14..34 => _ = (store.remove::<Name>(&key), model.remove(&key)),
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

fn a_failed_commit_keeps_everything_and_the_newer_value_wins(home: Home) {
    let store = home.open();
    home.during_an_outage(|| {
        store.write(Batch::default().with("a", &Name { account: 1 }).with("b", &Name { account: 1 }));
        assert!(store.commit().is_err() && store.saved() == 0);
        store.put("a", &Name { account: 2 });
        assert!(store.health().trouble.is_some() && store.health().unsaved_rows == 3);
    });
    assert!((0..1000).any(|_| store.commit().inspect_err(|_| std::thread::sleep(RENEW_EVERY / 10)).is_ok()));
    assert_eq!(store.health().trouble, None);
    drop(store);
    assert_eq!(home.open().list::<Name>(9, 0).unwrap().iter().map(|(_, it)| it.account).sum::<u64>(), 3);
}

fn what_expires_goes_with_all_that_is_its(home: Home) {
    let store = home.open();
    for (account, expires) in [(1, Some(100)), (2, Some(300)), (3, None)] {
        let mut batch = Batch::default().with(account, &Account { expires, ..Account::default() });
        batch.put_text(PLAYER_DATA, account, "{}".into());
        store.write(
            batch.with(account, &LastPlace::default()).with(account, &Token { account, epoch: 0, expires: None }),
        );
    }
    assert_eq!(store.get::<Account>(1, 200).unwrap(), None);
    store.commit().and_then(|()| store.sweep(200)).unwrap();
    let counts = [
        store.list::<Account>(9, 0).unwrap().len(),
        store.list::<LastPlace>(9, 0).unwrap().len(),
        store.list::<Token>(9, 0).unwrap().len(),
    ];
    assert_eq!(counts, [2; 3]);
    assert_eq!(["1", "2"].map(|key| store.text(PLAYER_DATA, key).unwrap().0.is_some()), [false, true]);
}

/// More than a page of rows, some in every table. Returns the last id that was given out.
fn fill(store: &Store) -> u64 {
    let mut batch = Batch::default();
    for key in 0..2500 {
        batch.put_text(PLAYER_DATA, key, format!("{{\"名\\u0000\":{key}}}"));
    }
    batch.put_text(DOCUMENTS, "world", "{}".into());
    let (text, expires) = (String::new, Some(Time::MAX));
    let sanction = Sanction { account: 1, until: expires, ..Sanction::default() };
    let report = Report { time: 1, account: 1, expires, ..Report::default() };
    batch.put(1, &ClosedReport { report: report.clone(), time: 2, by: text(), by_account: 2, expires });
    batch.put(1, &Rules::default());
    batch.put(1, &FailedAttempts { until: expires });
    let entry = AuditEntry {
        time: 1,
        by: text(),
        by_account: None,
        action: text(),
        target: text(),
        target_account: None,
        detail: text(),
    };
    batch.put(1, &OwnParty { party: 2, abandoned: None });
    for table in [ENTRIES, PATCHES] {
        batch.put_text(table, "homes/名", "{}".into());
    }
    batch.put_text(SCORES, "laps/all/1", score("laps/all", 1.5, 0));
    let batch = batch
        .with(1, &Account::default())
        .with(1, &Token { account: 1, epoch: 0, expires })
        .with(1, &LastPlace::default());
    let batch =
        batch.with("\0", &Name { account: 1 }).with(1, &Subject { account: 1 }).with(1, &Staff { role: Role::Owner });
    store.write(
        batch
            .with(1, &AccessLink { uses_left: 1, expires, ..AccessLink::default() })
            .with(1, &sanction)
            .with(1, &report)
            .with(1, &entry),
    );
    store.commit().unwrap();
    store.new_id()
}

/// Found from the file itself, so that a table that a copy forgets is missed.
fn dump(folder: &TempDir) -> Vec<(String, String, String, Option<i64>)> {
    let (file, mut rows) = (Connection::open(folder.path().join(DATABASE)).unwrap(), Vec::new());
    let mut tables = file
        .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('starts', 'score_counts')")
        .unwrap();
    for table in tables.query_map([], |row| row.get::<_, String>(0)).unwrap().flatten() {
        let mut query =
            file.prepare(&format!("SELECT '{table}', key, value, expires FROM {table} ORDER BY key")).unwrap();
        let own: Vec<_> = query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
        assert!(!own.is_empty(), "{table} is empty");
        rows.extend(own);
    }
    rows
}

fn a_backup_holds_every_row_and_no_id_is_given_twice(home: Home) {
    let ([model, restored], store) = ([(); 2].map(|()| tempfile::tempdir().unwrap()), home.open());
    let (last_id, _) = (fill(&store), fill(&Store::open(model.path()).unwrap()));
    home.back_up(&restored.path().join(DATABASE)).unwrap();
    assert!(matches!(home.back_up(&restored.path().join(DATABASE)), Err(Error::Exists(_))));
    assert_eq!(restored.path().read_dir().unwrap().count(), 1);
    assert_eq!(
        Store::open(restored.path()).unwrap().rank("laps/all/1", true).unwrap().unwrap().1,
        Rank { rank: 1, of: 1 }
    );
    assert!(dump(&restored) == dump(&model) && Store::open(restored.path()).unwrap().new_id() > last_id);
}

#[test]
fn a_folder_is_copied_into_postgres_whole_and_only_once() {
    let Some(server) = Postgres::new() else { return };
    let ([folder, back], address) = ([(); 2].map(|()| tempfile::tempdir().unwrap()), server.url().parse().unwrap());
    drop(Store::open(folder.path()).unwrap());
    let (store, copy) = (Store::open(folder.path()).unwrap(), || copy_to_postgres(folder.path(), &address));
    let last_id = fill(&store);
    assert!(matches!(copy(), Err(Error::InUse(_))));
    drop(store);
    assert_eq!(copy().unwrap(), 2518);
    assert!(copy().unwrap_err().to_string().contains("holds a world"));
    backup_postgres(&address, &back.path().join(DATABASE)).unwrap();
    assert!(dump(&back) == dump(&folder) && join(&server, "a").unwrap().new_id() > last_id);
}

fn score(board: &str, score: f64, tiebreak: u32) -> String {
    let bucket = (score / 10.0).floor() as i64;
    serde_json::json!({ "board": board, "name": "名", "score": score, "bucket": bucket, "tiebreak": tiebreak })
        .to_string()
}

fn ranks_agree_with_a_sorted_list(home: Home) {
    let (store, mut model, mut random) = (home.open(), BTreeMap::new(), rand_pcg::Pcg32::seed_from_u64(1));
    for round in 0..30 {
        let mut batch = Batch::default();
        for change in 0..20 {
            let (board, tiebreak) = (["a", "b"][change % 2], round * 20 + change as u32);
            let key = format!("{board}/{}", random.random_range(0..40));
            let points =
                [random.random_range(-30.0..30.0), f64::from(random.random_range(0..3))][random.random_range(0..2)];
            if random.random_ratio(1, 5) {
                batch.remove_text(SCORES, &key);
                model.remove(&key);
            } else {
                batch.put_text(SCORES, &key, score(board, points, tiebreak));
                model.insert(key, (points, tiebreak));
            }
        }
        store.write(batch);
        store.commit().unwrap();
        let mut sorted: Vec<_> = model.iter().filter(|(key, _)| key.starts_with('a')).collect();
        assert!(store.keys_from(SCORES, "a", sorted.len()).unwrap().iter().eq(sorted.iter().map(|(key, _)| *key)));
        sorted.sort_by(|a, b| a.1.partial_cmp(b.1).unwrap());
        for is_lowest_first in [true, false] {
            let top = store.top("a", is_lowest_first, 10).unwrap();
            assert!(top.iter().map(|(key, _)| key).eq(sorted.iter().take(10).map(|(key, _)| *key)));
            for (key, (points, _)) in &sorted {
                let rank = sorted.iter().position(|(_, (other, _))| other == points).unwrap() as u64 + 1;
                assert_eq!(
                    store.rank(key, is_lowest_first).unwrap().unwrap().1,
                    Rank { rank, of: sorted.len() as u64 }
                );
            }
            sorted.reverse();
        }
    }
}
