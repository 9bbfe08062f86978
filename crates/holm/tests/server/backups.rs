use std::fs;

use serde_json::json;

use crate::club::*;
use crate::rig::*;

#[test]
fn a_start_makes_the_days_backup_and_keeps_a_week_of_them() {
    let mut club = Club::new();
    let folder = club.server.data().join("backups");
    let names = || {
        let names =
            fs::read_dir(&folder).into_iter().flatten().map(|it| it.unwrap().file_name().into_string().unwrap());
        names.filter(|name| !name.starts_with('.')).collect::<std::collections::BTreeSet<_>>()
    };
    until(|| names().len() == 1);
    club.server.kill();
    fs::remove_dir_all(&folder).and_then(|()| fs::create_dir(&folder)).unwrap();
    for name in (1..=9).map(|day| format!("daily-2020-01-0{day}.db")).chain(["mine.db".into()]) {
        fs::write(folder.join(name), "").unwrap();
    }
    club.restart();
    until(|| names().len() == 8);
    assert_eq!([names().first().unwrap(), names().last().unwrap()], ["daily-2020-01-04.db", "mine.db"]);
    assert_eq!(club.records()["backups"]["count"], 7);
}

#[test]
fn a_restore_refuses_bad_files_and_a_running_server_and_keeps_what_it_replaces() {
    let mut club = Club::new();
    let (path, data) = (club.server.path().to_owned(), club.server.data());
    let restore = |file: &str| {
        let output = holm(&["restore", &format!("{path}/{file}"), &path]);
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    assert!(holm(&["backup", &format!("{path}/good.db"), &path]).status.success());
    let good = fs::read(format!("{path}/good.db")).unwrap();
    let _bob = club.server.join_as("bob", "Bob");
    assert_eq!(club.act(json!({ "action": "announce", "text": "saved" })), 200);
    assert!(matches!(restore("good.db"), (false, why) if why.contains("Stop it first")));
    club.server.kill();
    for (bytes, why) in
        [(&b""[..], "not a Holm"), (b"text", "not a Holm"), (&good[..good.len() / 2], "cannot be restored")]
    {
        fs::write(format!("{path}/bad.db"), bytes).unwrap();
        assert!(matches!(restore("bad.db"), (false, said) if said.contains(why)), "{why}");
    }

    let (is_restored, said) = restore("good.db");
    let aside = said.rsplit_once("kept in ").unwrap().1.trim().strip_prefix(&path).unwrap().to_owned();
    club.restart();
    assert!(is_restored && club.read("olga", "roster")["found"] == 1);
    assert_eq!(club.read("olga", "records")["deeds"][0][1]["action"], "restore");
    club.server.kill();
    fs::remove_file(data.join("holm.db-wal")).ok();
    fs::write(data.join("holm.db"), "damaged").unwrap();
    assert_eq!(restore(&format!("{aside}/holm.db")).1.lines().count(), 3);
    club.restart();
    assert_eq!(club.read("olga", "roster")["found"], 2);
}
