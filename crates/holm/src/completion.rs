//! The files that let an editor complete a world's TOML and TypeScript.

use std::fs;
use std::io;
use std::path::Path;

use holm_world::World;
use serde_json::json;

pub(crate) const FOLDER: &str = ".holm";

pub(crate) const TSCONFIG: &str = "{ \"extends\": \"./.holm/tsconfig.json\" }\n";

/// A world without a client script is offered only the globals that the server has.
fn base_tsconfig(world: &World) -> String {
    let (libraries, globals) = match world.has_client_script {
        true => (vec!["ES2023", "DOM"], None),
        false => (vec!["ES2023"], Some("server/globals.d.ts")),
    };
    let options = json!({
        "strict": true,
        "noEmit": true,
        "skipLibCheck": true,
        "target": "ES2023",
        "module": "Preserve",
        "moduleDetection": "auto",
        "allowImportingTsExtensions": true,
        "lib": libraries,
        "types": [],
    });
    let included: Vec<_> = ["../**/*.ts", "*.d.ts"].into_iter().chain(globals).collect();
    format!("{:#}\n", json!({ "compilerOptions": options, "include": included, "exclude": ["../node_modules"] }))
}

/// Lists every text of the interface as a TOML line, with the key that a translation needs.
fn interface_texts() -> String {
    let texts: serde_json::Map<_, _> =
        serde_json::from_str(include_str!("../../../web/src/words/ru.json")).unwrap_or_default();
    texts.keys().map(|text| format!("{0} = {0}\n", serde_json::Value::from(text.as_str()))).collect()
}

/// Writes only the files that differ, so that editors and watchers are not disturbed for nothing.
pub(crate) fn refresh(root: &Path, world: &World) -> io::Result<()> {
    let files = [
        ("holm.d.ts", holm_script::DECLARATIONS),
        ("server/globals.d.ts", holm_script::GLOBAL_DECLARATIONS),
        ("tsconfig.json", &base_tsconfig(world)),
        ("test.d.ts", holm_world_test::DECLARATIONS),
        ("client.d.ts", include_str!("../../../web/types/client.d.ts")),
        ("interface.txt", &interface_texts()),
        ("world.d.ts", &world.declarations),
        ("world.schema.json", include_str!("../../content/world/schemas/world.schema.json")),
        ("map.schema.json", include_str!("../../content/world/schemas/map.schema.json")),
    ];
    let folder = root.join(FOLDER);
    for (path, text) in files.map(|(name, text)| (folder.join(name), text)) {
        // A world may come from a stranger, and a symbolic link here could point at any file.
        if path.ancestors().take_while(|it| it.starts_with(&folder)).any(Path::is_symlink) {
            return Err(io::Error::other(format!("`{}` is a link", path.display())));
        } else if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
    }
    Ok(())
}
