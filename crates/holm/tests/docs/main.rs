//! The docs are checked against the product, and what is generated from either must be up to date.

mod examples;
mod links;
mod script_reference;
mod typescript;

use std::fs;
use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

fn assert_generated(path: &str, text: &str) {
    if std::env::var_os("HOLM_UPDATE").is_some() {
        fs::write(in_repository(path), text).unwrap();
    }
    assert!(read(path) == text, "{path} is out of date: run `HOLM_UPDATE=1 cargo test --test docs`");
}
