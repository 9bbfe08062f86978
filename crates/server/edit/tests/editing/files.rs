//! Nothing is overwritten, lost or written in the wrong place.

use holm_edit::{RasterKind, UploadError};

use crate::*;

const BOX: &str = "[[box]]\nname = \"a\"\nsize = 1\n";

#[test]
fn a_save_that_nobody_has_noticed_yet_is_kept() {
    let rig = Rig::new(BOX);
    let mut page = rig.page("Ann");
    fs::write(rig.path(MAP), format!("# Mine\n[[box]]\nsize = 5\n\n{BOX}")).unwrap();
    page.edit(set(Some(&page.id_of("a")), json!(["size"]), json!(2)));
    assert_eq!((rig.text(), page.things.len()), (format!("# Mine\n[[box]]\nsize = 5\n\n{}", BOX.replace('1', "2")), 2));
}

#[test]
fn a_file_with_an_error_or_that_is_read_only_is_left_alone() {
    let rig = Rig::new(BOX);
    let (mut page, broken) = (rig.page("Ann"), format!("{BOX}oops\n"));
    let grow = [set(Some(&page.id_of("a")), json!(["size"]), json!(2))];
    fs::write(rig.path(MAP), &broken).unwrap();
    assert!(page.try_edit(&grow).unwrap().contains("line 4"));
    assert_eq!((rig.text(), page.things.len()), (broken, 1));

    fs::write(rig.path(MAP), BOX).unwrap();
    let mut permissions = rig.path(MAP).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(rig.path(MAP), permissions).unwrap();
    let first = json!({ "type": "write", "file": "a.ts", "before": null, "text": "" });
    assert!(page.try_edit(&[first, grow[0].clone()]).unwrap().contains("read-only"));
    assert_eq!(
        (rig.text(), rig.path("a.ts").exists(), &page.things[&page.id_of("a")].1["size"]),
        (BOX.into(), false, &json!(1))
    );
}

#[test]
fn a_request_that_is_sent_again_is_done_once() {
    let rig = Rig::new(BOX);
    let mut page = rig.page("Ann");
    let longer = set(Some(&page.id_of("a")), json!(["size"]), json!(2));
    page.edit(longer);
    page.edit(add("box", "b", json!({})));
    for _ in 0..2 {
        page.count = 2;
        page.step("undo");
    }
    assert_eq!(rig.text(), BOX.replace('1', "2"));
}

#[test]
fn nothing_is_written_outside_the_folder_or_over_another_file() {
    let (rig, outside) = (Rig::new(BOX), tempfile::tempdir().unwrap());
    let mut names = vec![
        "../a.png",
        "/a.png",
        "maps/../../a.png",
        "..\\a.png",
        "C:/a.png",
        ".git/a.js",
        "a.exe",
        "nul.png",
        "holm-data/a.json",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path(), rig.path("link")).unwrap();
        std::os::unix::fs::symlink(outside.path().join("a.png"), rig.path("dangling.png")).unwrap();
        names.extend(["link/a.png", "link/deeper/a.png", "dangling.png"]);
    }
    for name in names {
        assert!(matches!(rig.editor.upload(name, b"x", true), Err(UploadError::Other(_))), "{name}");
    }
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
    assert!(rig.editor.upload("models/Мой дом.glb", b"x", false).is_ok());
    assert!(matches!(rig.editor.upload("models/Мой дом.glb", b"y", false), Err(UploadError::Exists)));
    assert!(rig.page("Ann").try_edit(&[json!({ "type": "write", "file": MAP, "before": null, "text": "" })]).is_some());
    assert_eq!((fs::read(rig.path("models/Мой дом.glb")).unwrap(), rig.text()), (b"x".into(), BOX.into()));
}

#[test]
fn strokes_combine_and_undoing_them_restores_the_very_file() {
    let rig = Rig::new(BOX);
    image::GrayImage::from_raw(2, 2, vec![0, 1, 2, 255]).unwrap().save(rig.path("h.png")).unwrap();
    let (original, [mut ann, mut bo]) =
        (fs::read(rig.path("h.png")).unwrap(), ["Ann", "Bo"].map(|name| rig.page(name)));
    let stroke =
        |changes: [i32; 2]| json!({ "type": "stroke", "file": "h.png", "kind": "heights", "runs": [[2, changes]] });
    let saved = || image::open(rig.path("h.png")).unwrap().into_luma16().into_raw();
    ann.edit(stroke([10, 10]));
    bo.edit(stroke([5, -5]));
    assert_eq!(saved(), [0, 257, 529, 65_530]);
    ann.step("undo");
    assert_eq!(saved(), [0, 257, 519, 65_530]);
    assert_eq!(rig.editor.read_raster("h.png", RasterKind::Heights).unwrap()[8..10], 519u16.to_le_bytes());
    bo.step("undo");
    assert_eq!(fs::read(rig.path("h.png")).unwrap(), original);
}
