//! A model's pictures, in the formats that glTF allows.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, Rgb, RgbImage, RgbaImage};

use crate::document::Warnings;
use crate::{ImportError, Result, Source, damaged};

const MAX_SIDE: u32 = 16_384;
/// The limit on the decoded size of a picture that has to be converted.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
const KTX2: &[u8] = b"\xabKTX 20";

pub(crate) struct Picture {
    pub(crate) bytes: Vec<u8>,
    pub(crate) media_type: &'static str,
    pub(crate) size: [u32; 2],
    pub(crate) pixels: u64,
    /// Whether it only keeps the place of one that cannot be used.
    pub(crate) is_missing: bool,
}

impl Picture {
    /// `name` matters only for TGA, which cannot be told by its content.
    pub(crate) fn new(bytes: Vec<u8>, name: &str) -> Result<Self, String> {
        if bytes.starts_with(KTX2) {
            return Ok(Self::png(&transcode(&bytes)?));
        }
        let is_tga = name.to_lowercase().ends_with(".tga");
        let format = image::guess_format(&bytes).ok().or(is_tga.then_some(ImageFormat::Tga));
        let format =
            format.filter(ImageFormat::reading_enabled).ok_or("it is not a PNG, JPEG, WebP, KTX2, TIFF, BMP or TGA")?;
        let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
        let (width, height) = reader().into_dimensions().map_err(|error| error.to_string())?;
        if width.max(height) > MAX_SIDE || width.min(height) == 0 {
            return Err(format!("it is {width} × {height} pixels, and the limit is 16,384 a side"));
        } else if format == ImageFormat::Png && !bytes.windows(4).rev().any(|name| name == b"IEND") {
            return Err("it is cut short".into());
        } else if matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP) {
            let pixels = u64::from(width) * u64::from(height);
            let (media_type, size) = (format.to_mime_type(), [width, height]);
            return Ok(Self { bytes, media_type, size, pixels, is_missing: false });
        }
        Ok(Self::png(&decode(reader())?))
    }

    pub(crate) fn missing() -> Self {
        Self { is_missing: true, ..Self::png(&RgbImage::from_pixel(1, 1, Rgb([255; 3])).into()) }
    }

    pub(crate) fn decode(&self) -> Result<DynamicImage, String> {
        decode(ImageReader::new(Cursor::new(&self.bytes)).with_guessed_format().map_err(|error| error.to_string())?)
    }

    /// Finds a picture by the path in the model, which may be a path on its maker's machine.
    pub(crate) fn find(uri: &str, source: &Source) -> Result<Self, String> {
        let name = uri.rsplit(['/', '\\']).next().unwrap_or(uri);
        let bytes = fetch(uri, source).or_else(|error| fetch(name, source).map_err(|_| error));
        Self::new(
            bytes.map_err(|error| match error {
                ImportError::Companion { .. } if uri.contains(':') || uri.starts_with('/') => {
                    format!("it was on its maker's machine, so put `{name}` beside the model")
                }
                ImportError::Companion { cause, .. } => cause,
                other => other.to_string(),
            })?,
            name,
        )
    }

    pub(crate) fn png(picture: &DynamicImage) -> Self {
        let mut bytes = Cursor::new(Vec::new());
        picture.to_rgba8().write_to(&mut bytes, ImageFormat::Png).expect("any RGBA picture fits a PNG in memory");
        let size = [picture.width(), picture.height()];
        let pixels = u64::from(size[0] * size[1]);
        Self { bytes: bytes.into_inner(), media_type: "image/png", size, pixels, is_missing: false }
    }
}

fn decode(mut reader: ImageReader<Cursor<&Vec<u8>>>) -> Result<DynamicImage, String> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_UNPACKED_BYTES);
    reader.limits(limits);
    reader.decode().map_err(|error| error.to_string())
}

/// A browser's transcoder would be larger than all the rest of the page's code, so it is done here.
fn transcode(bytes: &[u8]) -> Result<DynamicImage, String> {
    let unusable = |error| format!("it is not a KTX2 with Basis compression, or is damaged ({error:?})");
    let transcoder = Transcoder::new(bytes).map_err(unusable)?;
    let (width, height) = transcoder.base_dimensions();
    if 4 * u64::from(width) * u64::from(height) > MAX_UNPACKED_BYTES
        || width.max(height) > MAX_SIDE
        || width.min(height) == 0
    {
        return Err(format!("it is {width} × {height} pixels, and the limit for a KTX2 is 8,192 × 8,192"));
    }
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unusable)?;
    Ok(RgbaImage::from_raw(width, height, pixels).ok_or("it is cut short")?.into())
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
