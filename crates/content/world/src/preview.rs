//! The pictures by which a link and a home screen show a world.

use std::io::Cursor;

use holm_format as format;
use image::{DynamicImage, ImageFormat};

use crate::assets::Assets;

const LONGEST_SIDE: u32 = 8192;
/// Chat programs show no more, and some refuse a large file.
const PICTURE_SIDE: u32 = 1200;
const ICON_SIDE: u32 = 512;

pub struct Preview {
    pub description: String,
    /// The URL of a JPEG.
    pub picture: Option<String>,
    /// The URL of a square PNG.
    pub icon: Option<String>,
}

pub(crate) fn build(world: &format::World, assets: &mut Assets) -> Preview {
    let source = world.picture.as_ref().and_then(|file| assets.picture(file, LONGEST_SIDE)).map(|it| it.0);
    let mut serve = |picture: DynamicImage, format: ImageFormat| {
        let mut bytes = Vec::new();
        picture.into_rgb8().write_to(&mut Cursor::new(&mut bytes), format).ok()?;
        Some(assets.serve(format.extensions_str().first()?, format.to_mime_type(), bytes))
    };
    let picture = source.as_ref().and_then(|it| {
        serve(it.thumbnail(it.width().min(PICTURE_SIDE), it.height().min(PICTURE_SIDE)), ImageFormat::Jpeg)
    });
    let icon = source.and_then(|it| {
        let side = it.width().min(it.height());
        let middle = it.crop_imm((it.width() - side) / 2, (it.height() - side) / 2, side, side);
        serve(middle.thumbnail_exact(ICON_SIDE, ICON_SIDE), ImageFormat::Png)
    });
    Preview { description: world.description.value.clone(), picture, icon }
}
