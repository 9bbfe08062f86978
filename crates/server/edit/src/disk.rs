//! Reads and writes files, and only within the world's folder.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Result;

pub const MOST_UPLOAD_BYTES: usize = 256 << 20;
const MOST_PATH_BYTES: usize = 240;
/// Any other file may be a log, or a text editor's swap file.
const ENDINGS: &str = "toml ts js mjs json css glb gltf bin vrm fbx obj mtl babylon babylonmeshdata babylonbinarymeshdata skin \
                       bmp tga png jpg jpeg webp ktx2 tif tiff hdr raw r8 r16 r32 wav mp3 ogg opus flac m4a mp4 webm";
/// Windows takes these for devices, with any ending.
const DEVICES: &str =
    "con prn aux nul com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

pub enum UploadError {
    /// The file is there with other contents.
    Exists,
    Other(String),
}

pub(crate) struct Disk {
    /// It is canonical.
    pub(crate) root: PathBuf,
}

/// Whether a file's name ends as those that a world may use do.
pub fn is_world_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.split(' ').any(|known| ending.eq_ignore_ascii_case(known)))
}

impl Disk {
    /// Returns none for a file that is not there.
    pub(crate) fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let path = self.locate(file)?;
        if path.metadata().is_ok_and(|it| it.len() > MOST_UPLOAD_BYTES as u64) {
            return Err(format!("`{file}` is larger than 256 MiB."));
        }
        match fs::read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("`{file}` cannot be read: {error}.")),
        }
    }

    /// Replaces a file in one step, or with no bytes removes it. It is refused unless the file still holds `expected`.
    pub(crate) fn replace(&self, file: &str, expected: Option<&[u8]>, bytes: Option<&[u8]>) -> Result<()> {
        let (path, failed) =
            (self.locate(file)?, |error: std::io::Error| format!("`{file}` cannot be saved: {error}."));
        let permissions = path.metadata().ok().map(|it| it.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(format!("`{file}` cannot be saved, since it is read-only."));
        }
        let prepare = |bytes: &[u8]| {
            let folder = path.parent().unwrap_or(&self.root);
            fs::create_dir_all(folder)?;
            // It is made as any new file is, so that it gets the usual permissions.
            let mut new =
                tempfile::Builder::new().prefix(".holm-").make_in(folder, |path| fs::File::create_new(path))?;
            new.write_all(bytes)?;
            permissions.map_or(Ok(()), |it| new.as_file().set_permissions(it))?;
            new.as_file().sync_data().map(|()| new)
        };
        let new = bytes.map(prepare).transpose().map_err(failed)?;
        // This comes after the slow part, to leave another program the least time in which to save unnoticed.
        if self.read(file)?.as_deref() != expected {
            let how = if expected.is_some() { "has been changed by someone else" } else { "is there already" };
            return Err(format!("`{file}` {how}, so it was left alone."));
        }
        match new {
            Some(new) => new.persist(&path).map(drop).map_err(|error| failed(error.error)),
            None if expected.is_some() => fs::remove_file(&path).map_err(failed),
            None => Ok(()),
        }
    }

    pub(crate) fn upload(&self, file: &str, bytes: &[u8], may_replace: bool) -> Result<(), UploadError> {
        match self.read(file).map_err(UploadError::Other)? {
            Some(old) if old == bytes => Ok(()),
            Some(_) if !may_replace => Err(UploadError::Exists),
            old => self.replace(file, old.as_deref(), Some(bytes)).map_err(UploadError::Other),
        }
    }

    fn locate(&self, file: &str) -> Result<PathBuf> {
        let is_plain = |step: &str| {
            let is_device =
                DEVICES.split(' ').any(|it| step.split('.').next().is_some_and(|stem| stem.eq_ignore_ascii_case(it)));
            let is_reserved =
                is_device || ["", "node_modules", "holm-data"].iter().any(|it| step.eq_ignore_ascii_case(it));
            let has_odd_letter = step.contains(|letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter));
            !is_reserved && !has_odd_letter && !step.starts_with('.') && !step.ends_with(['.', ' '])
        };
        if file.len() > MOST_PATH_BYTES || !file.split('/').all(is_plain) {
            return Err(format!("`{file:.240}` is not a name that a file in the world's folder can have."));
        } else if !is_world_file(Path::new(file)) {
            return Err(format!("`{file}` is not a kind of file that Holm reads."));
        }
        let path = self.root.join(file);
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&self.root);
        let real = existing.canonicalize().ok().filter(|real| real.starts_with(&self.root));
        let real = real.ok_or_else(|| format!("`{file}` is a link that leads outside the world's folder."))?;
        Ok(if existing == path { real } else { path })
    }
}
