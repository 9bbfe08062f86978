//! Packs `worlds/` for the executable to embed. Each file is compressed, and one that several worlds have is kept once.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use flate2::Compression;
use flate2::read::DeflateEncoder;

/// Working on a world in a checkout leaves these behind, as it does hidden folders. The first holds players' data.
const LEFT_BEHIND: [&str; 2] = ["holm-data", "node_modules"];

fn main() -> Result<()> {
    let (worlds, out) = (Path::new("../../worlds"), PathBuf::from(env::var("OUT_DIR")?));
    println!("cargo::rerun-if-changed={}", worlds.display());
    let mut paths_by_content = BTreeMap::<Vec<u8>, Vec<String>>::new();
    let mut folders = vec![worlds.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if path.is_file() {
                let inside = path.strip_prefix(worlds)?.to_string_lossy().replace('\\', "/");
                paths_by_content.entry(fs::read(&path)?).or_default().push(inside);
            } else if !name.starts_with('.') && !LEFT_BEHIND.contains(&&*name) {
                folders.push(path);
            }
        }
    }
    let (mut packed, mut index) = (Vec::new(), String::new());
    for (content, mut paths) in paths_by_content {
        let start = packed.len();
        DeflateEncoder::new(&content[..], Compression::default()).read_to_end(&mut packed)?;
        paths.sort();
        for path in paths {
            writeln!(index, "({path:?}, {start}..{}),", packed.len())?;
        }
    }
    fs::write(out.join("worlds.deflate"), packed)?;
    Ok(fs::write(out.join("worlds.rs"), format!("&[{index}]"))?)
}
