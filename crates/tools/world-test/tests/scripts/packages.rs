use std::fs;

use holm_world::{Folder, World};

use crate::rig::{Bench, try_load};

const PACKAGES: [(&str, &str); 10] = [
    ("modern/package.json", r#"{ "type": "module", "exports": { ".": { "node": "./no.js", "import": "./yes.js" } } }"#),
    ("modern/yes.js", "import old from 'old'; export const double = (it) => old.add(it, it);"),
    ("modern/node_modules/old/index.js", "exports.add = (a, b) => a + b + require('./extra.json').more;"),
    ("modern/node_modules/old/extra.json", r#"{ "more": 100 }"#),
    ("old/package.json", r#"{ "main": "lib/main", "browser": { "fs": false } }"#),
    ("old/lib/main.js", "require('fs'); exports.first = 1; exports.second = require('./cycle').next;"),
    ("old/lib/cycle.js", "exports.next = require('./main').first + 1;"),
    ("@scope/name/deep/part.js", "export default 'deep';"),
    ("needy/index.js", "import 'node:fs';"),
    ("needy/package.json", "\u{feff}{}"),
];

fn load_with_packages(script: &str) -> Result<World, String> {
    let folder = tempfile::tempdir().unwrap();
    let own = [("world.toml", "script = 'main.ts'"), ("maps/field.toml", "terrain.size = 50"), ("main.ts", script)];
    let packages = PACKAGES.map(|(path, text)| (format!("node_modules/{path}"), text));
    for (path, text) in own.map(|(path, text)| (path.to_owned(), text)).into_iter().chain(packages) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    World::load(&Folder::Disk(folder.path().into())).map_err(|it| it.to_string())
}

#[test]
fn packages_are_found_by_name_as_modules_or_as_common_js() {
    let script =
        "import { double } from 'modern'; import { second } from 'old'; import deep from '@scope/name/deep/part';
        console.log(double(2), second, deep);";
    let mut bench = Bench::new(load_with_packages(script).unwrap());
    bench.connect("Ann", None, 0.05);
    bench.run(1.0);
    assert!(bench.server.take_log().concat().contains("104 2 deep"));
}

#[test]
fn a_package_that_cannot_work_is_refused_with_its_reason() {
    for (name, reason) in
        [("absent", "npm install absent"), ("needy", "a part of Node"), ("modern/yes.js", "not exported")]
    {
        let problems = load_with_packages(&format!("import '{name}';")).err().unwrap();
        assert!(problems.contains(reason), "{problems}");
    }
}

#[test]
fn what_scripts_lack_fails_when_the_world_is_loaded() {
    for (code, reason) in [
        ("new Intl.NumberFormat()", "only en-US"),
        ("(1).toLocaleString('de-DE')", "no locale `de-DE`"),
        ("performance.now()", "map.time"),
        ("crypto.subtle", "randomUUID"),
        ("fetch('https://example.org')", "[fetch]"),
        ("process.env.KEY", "world.secret"),
        ("today()", "import { today }"),
    ] {
        let problems = try_load(&format!("map.onJoin(() => {code});"), &[]).err().unwrap().to_string();
        assert!(problems.contains(reason), "{problems}");
    }
    assert!(try_load("if (typeof process === 'object') process.exit();", &[]).is_ok());
}
