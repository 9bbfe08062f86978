//! A model's pictures, in the formats that glTF allows.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use image::{DynamicImage, ImageFormat, ImageReader, Limits, Rgb, RgbImage};

use crate::document::Warnings;
use crate::{ImportError, Result, Source, damaged};

const MAX_SIDE: u32 = 16_384;
/// The limit on the decoded size of a picture that has to be converted.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

pub(crate) struct Picture {
    pub(crate) bytes: Vec<u8>,
    pub(crate) media_type: &'static str,
    pub(crate) size: [u32; 2],
    pub(crate) pixels: u64,
}

impl Picture {
    /// `name` matters only for TGA, which cannot be told by its content.
    pub(crate) fn new(bytes: Vec<u8>, name: &str) -> Result<Self, String> {
        let is_tga = name.to_lowercase().ends_with(".tga");
        let format = image::guess_format(&bytes).ok().or(is_tga.then_some(ImageFormat::Tga));
        let format = format.filter(ImageFormat::reading_enabled).ok_or("it is not a PNG, JPEG, WebP, BMP or TGA")?;
        let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
        let (width, height) = reader().into_dimensions().map_err(|error| error.to_string())?;
        if width.max(height) > MAX_SIDE || width.min(height) == 0 {
            return Err(format!("it is {width} × {height} pixels, and the limit is 16,384 a side"));
        } else if format == ImageFormat::Png && !bytes.windows(4).rev().any(|name| name == b"IEND") {
            return Err("it is cut short".into());
        } else if matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP) {
            let pixels = u64::from(width) * u64::from(height);
            return Ok(Self { bytes, media_type: format.to_mime_type(), size: [width, height], pixels });
        }
        let (mut reader, mut limits) = (reader(), Limits::default());
        limits.max_alloc = Some(MAX_UNPACKED_BYTES);
        reader.limits(limits);
        Ok(Self::png(&reader.decode().map_err(|error| error.to_string())?))
    }

    /// Returns a white pixel, which stands in for a picture that cannot be used.
    pub(crate) fn white() -> Self {
        Self::png(&RgbImage::from_pixel(1, 1, Rgb([255; 3])).into())
    }

    /// Finds a picture by the path in the model, which may be a path on its maker's machine.
    pub(crate) fn find(uri: &str, source: &Source) -> Result<Self, String> {
        let name = uri.rsplit(['/', '\\']).next().unwrap_or(uri);
        let bytes = fetch(uri, source).or_else(|error| fetch(name, source).map_err(|_| error));
        Self::new(
            bytes.map_err(|error| match error {
                ImportError::Companion { cause, .. } => cause,
                other => other.to_string(),
            })?,
            name,
        )
    }

    fn png(picture: &DynamicImage) -> Self {
        let mut bytes = Cursor::new(Vec::new());
        picture.to_rgba8().write_to(&mut bytes, ImageFormat::Png).expect("any RGBA picture fits a PNG in memory");
        let size = [picture.width(), picture.height()];
        Self { bytes: bytes.into_inner(), media_type: "image/png", size, pixels: u64::from(size[0] * size[1]) }
    }
}

pub(crate) fn warn_of_missing(warnings: &Warnings, uri: &str, cause: &str) {
    let name = if uri.is_empty() || uri.starts_with("data:") { "inside it".into() } else { format!("`{uri}`") };
    warnings.add(format!("it is drawn without the picture {name}: {cause}"));
}

/// Returns the bytes of a `data:` address, or of a file beside the model.
pub(crate) fn fetch(uri: &str, source: &Source) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let digits: Vec<u8> = data.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
        return STANDARD_NO_PAD.decode(digits).map_err(damaged);
    }
    // Exporters disagree on whether to escape names.
    let unescaped = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let companion = |cause| ImportError::Companion { uri: unescaped.chars().take(300).collect(), cause };
    (source.read)(&unescaped).or_else(|cause| (source.read)(uri).map_err(|_| companion(cause)))
}
