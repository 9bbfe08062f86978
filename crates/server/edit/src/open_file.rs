//! A file as it is on disk, and as edits have left it.

use std::sync::Arc;

use holm_format::TableDescription;

use crate::document::Document;
use crate::raster::Raster;

const BOM: &str = "\u{feff}";

#[derive(Default)]
pub(crate) enum Content {
    /// With an error, it is the last version that could be read, if any could.
    Toml(Option<Document>, Option<String>),
    Raster(Raster),
    #[default]
    Other,
}

#[derive(Default)]
pub(crate) struct OpenFile {
    pub(crate) on_disk: Option<Arc<[u8]>>,
    /// The bytes that `content` was read from.
    pub(crate) given: Option<Arc<[u8]>>,
    pub(crate) content: Content,
}

/// Returns the format of a file that the editor keeps open.
pub(crate) fn description_of(file: &str) -> Option<&'static TableDescription> {
    match file.to_lowercase().strip_suffix(".toml")?.split('/').collect::<Vec<_>>()[..] {
        ["world"] => Some(holm_format::World::description()),
        ["maps", _] => Some(holm_format::Map::description()),
        ["prefabs", _] => Some(holm_format::Contents::description()),
        _ => None,
    }
}

impl OpenFile {
    pub(crate) fn bytes(&self) -> Option<Arc<[u8]>> {
        match &self.content {
            Content::Toml(Some(document), None) => {
                let has_mark = self.given.as_ref().is_some_and(|bytes| bytes.starts_with(BOM.as_bytes()));
                Some([if has_mark { BOM } else { "" }, &document.text].concat().into_bytes().into())
            }
            Content::Raster(raster) => Some(raster.to_png().into()),
            Content::Toml(..) | Content::Other => self.given.clone(),
        }
    }

    pub(crate) fn take_up(&mut self, file: &str, bytes: Option<Arc<[u8]>>) {
        self.given = bytes;
        let Some(description) = description_of(file) else { return self.content = Content::Other };
        let earlier = if let Content::Toml(document, _) = &mut self.content { document.take() } else { None };
        let read = |bytes: &[u8]| {
            let text = str::from_utf8(bytes).map_err(|_| "it is not saved as UTF-8")?;
            Document::new(text.strip_prefix(BOM).unwrap_or(text).into(), description, earlier.as_ref())
        };
        self.content = match self.given.as_deref().map(read).transpose() {
            Ok(document) => Content::Toml(document, None),
            Err(error) => Content::Toml(earlier, Some(error)),
        };
    }
}
