//! Finds a world's files by the paths that people really write, and never leaves its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use holm_format::{Fault, Problem, Source, closest, same_name};
use unicode_normalization::UnicodeNormalization;

use crate::packages::is_in_package;

const MOST_SEARCHED: usize = 20_000;

pub enum Folder {
    Disk(PathBuf),
    /// Reads like `Disk`, and keeps a copy of each file that it reads.
    Copying(PathBuf, Mutex<BTreeMap<String, Vec<u8>>>),
    /// Files by their paths, with forward slashes.
    Memory(BTreeMap<String, &'static [u8]>),
}

impl Folder {
    /// Returns the files that the folder holds in memory.
    pub fn into_files(self) -> BTreeMap<String, Vec<u8>> {
        match self {
            Self::Disk(_) => BTreeMap::new(),
            Self::Copying(_, copies) => copies.into_inner().unwrap_or_else(PoisonError::into_inner),
            Self::Memory(files) => files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect(),
        }
    }

    pub fn root(&self) -> Option<&Path> {
        match self {
            Self::Disk(root) | Self::Copying(root, _) => Some(root),
            Self::Memory(_) => None,
        }
    }

    /// Adds bytes to the copies, if the folder keeps any.
    pub(crate) fn remember(&self, path: String, bytes: Vec<u8>) {
        if let Self::Copying(_, copies) = self {
            copies.lock().unwrap_or_else(PoisonError::into_inner).insert(path, bytes);
        }
    }

    pub(crate) fn recall(&self, path: &str) -> Option<&[u8]> {
        if let Self::Memory(files) = self { files.get(path).copied() } else { None }
    }

    /// The real path of `written`, which is looked for beside the file `from` and then from the top of the folder.
    pub(crate) fn locate(&self, from: &str, written: &str) -> Result<Option<String>, Fault> {
        let path = written.trim().replace('\\', "/");
        let outside =
            || Fault::new(format!("`{written}` is outside the world's folder"), "copy the file into the folder");
        if path.starts_with('/') || path.contains(':') {
            return Err(outside());
        }
        let beside = format!("{}/{path}", from.rsplit_once('/').map_or("", |(folder, _)| folder));
        for steps in [Some(steps(&beside).ok_or_else(outside)?), steps(&path)].into_iter().flatten() {
            if let Some(found) = self.follow(&steps)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Like [`Folder::locate`], with a guess at what was meant.
    pub(crate) fn find(&self, from: &str, written: &str) -> Result<String, Fault> {
        if let Some(found) = self.locate(from, written)? {
            return Ok(found);
        }
        let path = written.trim().replace('\\', "/");
        let files = self.all_files();
        let name = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let names: Vec<String> = files.iter().map(|file| name(file)).collect();
        let similar = closest(&name(&path), names.iter().map(String::as_str));
        let help = match files.iter().find(|file| Some(name(file).as_str()) == similar) {
            Some(file) => Some(format!("did you mean `{file}`?")),
            None => (!from.is_empty()).then(|| "put it in the world's folder, and give its path from there".into()),
        };
        Err(Fault { cause: format!("there is no file `{written}`"), help })
    }

    /// Finds and reads a file of text.
    pub(crate) fn open(&self, path: &str, most_mib: u64) -> Result<Arc<Source>, Problem> {
        let whole_file = |Fault { cause, help }| Problem::in_file(path, cause, help.as_deref());
        let found = if is_in_package(path) { path.into() } else { self.find("", path).map_err(whole_file)? };
        let bytes = self.read(&found, most_mib).map_err(whole_file)?;
        Ok(Source::new(found, &bytes))
    }

    pub(crate) fn read(&self, path: &str, most_mib: u64) -> Result<Vec<u8>, Fault> {
        let too_large = || Fault::new(format!("`{path}` is larger than {most_mib} MiB"), "make it smaller");
        let root = match self {
            Self::Memory(files) => {
                let bytes = files.get(path).copied().unwrap_or_default();
                return (bytes.len() as u64 <= most_mib << 20).then(|| bytes.to_vec()).ok_or_else(too_large);
            }
            Self::Disk(root) | Self::Copying(root, _) => root,
        };
        let unreadable =
            |error: std::io::Error| Fault { cause: format!("`{path}` cannot be read: {error}"), help: None };
        let real = root.join(path).canonicalize().map_err(unreadable)?;
        if !real.starts_with(root.canonicalize().map_err(unreadable)?) {
            return Err(Fault::new(
                format!("`{path}` is a link that leads outside the world's folder"),
                "copy the file in instead",
            ));
        }
        let metadata = real.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Fault::new(format!("`{path}` is not a file"), "name a file inside it"));
        }
        if metadata.len() > most_mib << 20 {
            return Err(too_large());
        }
        let bytes = fs::read(real).map_err(unreadable)?;
        if let Self::Copying(_, copies) = self {
            copies.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), bytes.clone());
        }
        Ok(bytes)
    }

    /// Lists the files with this ending in a folder, each as its name without the ending, and its path.
    pub(crate) fn files_in(&self, folder: &str, ending: &str) -> Vec<(String, String)> {
        let Ok(Some(folder)) = self.follow(&[folder]) else { return Vec::new() };
        let named = self.names_in(&folder).into_iter().filter_map(|name| {
            let (stem, _) = name.rsplit_once('.').filter(|(_, its_ending)| its_ending.eq_ignore_ascii_case(ending))?;
            Some((stem.nfc().collect(), format!("{folder}/{name}")))
        });
        named.collect()
    }

    fn follow(&self, steps: &[&str]) -> Result<Option<String>, Fault> {
        let mut path = String::new();
        for step in steps {
            let is_exact =
                matches!(self, Self::Disk(root) | Self::Copying(root, _) if root.join(&path).join(step).exists());
            let mut names = if is_exact { vec![(*step).to_owned()] } else { self.names_in(&path) };
            names.retain(|name| same_name(name, step));
            let name = match names.as_slice() {
                [] => return Ok(None),
                [name] => name,
                [first, second, ..] => {
                    return Err(Fault::new(
                        format!("`{step}` could be `{first}` or `{second}`"),
                        "write it exactly as one of them",
                    ));
                }
            };
            path = join(&path, name);
        }
        Ok(Some(path))
    }

    /// Lists a folder's names in order, without the hidden files that editors and archives leave.
    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Disk(root) | Self::Copying(root, _) => {
                let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
            }
            Self::Memory(files) => {
                let prefix = join(folder, "");
                files
                    .keys()
                    .filter_map(|path| Some(path.strip_prefix(&prefix)?.split('/').next()?.to_owned()))
                    .collect()
            }
        };
        names.retain(|name| !name.starts_with('.') && name != "node_modules");
        names.sort();
        names.dedup();
        names
    }

    /// Lists every file and folder. Beyond [`MOST_SEARCHED`] of them, deeper ones are left out.
    pub(crate) fn all_files(&self) -> Vec<String> {
        let mut paths = vec![String::new()];
        let mut next = 0;
        while next < paths.len() && paths.len() < MOST_SEARCHED {
            let folder = paths[next].clone();
            // A symbolic link is not followed, since it could lead out of the folder or form a cycle.
            let is_link = matches!(self, Self::Disk(root) | Self::Copying(root, _) if next > 0 && root.join(&folder).is_symlink());
            paths.extend(
                if is_link { Vec::new() } else { self.names_in(&folder) }.iter().map(|name| join(&folder, name)),
            );
            next += 1;
        }
        paths
    }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Splits a path into its components. Returns `None` if it climbs out of the top folder.
fn steps(path: &str) -> Option<Vec<&str>> {
    let mut steps = Vec::new();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." {
            steps.pop()?;
        } else {
            steps.push(step);
        }
    }
    Some(steps)
}
