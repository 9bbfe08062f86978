//! A picture that is painted with a brush: a heightmap, a terrain's paint, or a scatter's mask.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::messages::Runs;
use crate::{RasterKind, Result};

const MOST_SIDE: u32 = 4097;

pub(crate) struct Raster {
    pub(crate) kind: RasterKind,
    size: [u32; 2],
    samples: Vec<u16>,
    /// What the file held when it was read, which is written again whenever the samples come back to those.
    original: (Vec<u8>, Vec<u16>),
}

impl Raster {
    pub(crate) fn filled(kind: RasterKind, side: u32, fill: u16) -> Result<Self> {
        if !(2..=MOST_SIDE).contains(&side) {
            return Err("A picture to paint on has from 2 to 4,097 pixels a side.".into());
        }
        let samples = vec![fill; (side * side) as usize * channels(kind)];
        Ok(Self { kind, size: [side; 2], samples, original: Default::default() })
    }

    pub(crate) fn read(file: &str, kind: RasterKind, bytes: Vec<u8>) -> Result<Self> {
        let (columns, samples) =
            holm_world::editing::decode_samples(file, &bytes, MOST_SIDE, kind == RasterKind::Heights, channels(kind))?;
        let size = [columns, (samples.len() / channels(kind)) as u32 / columns];
        // Only a PNG is ever written back.
        let original = if bytes.starts_with(b"\x89PNG") { (bytes, samples.clone()) } else { Default::default() };
        Ok(Self { kind, size, samples, original })
    }

    /// Returns the runs that undo it, and the new values.
    pub(crate) fn add(&mut self, runs: &Runs) -> Result<[Runs; 2]> {
        if runs.iter().any(|(start, changes)| start.saturating_add(changes.len()) > self.samples.len()) {
            return Err("The picture has changed its size, so the stroke was left out.".into());
        }
        let (most, mut undoing) = (if self.kind == RasterKind::Heights { 65_535 } else { 255 }, Runs::new());
        for (start, changes) in runs {
            let change = |(sample, change): (&mut u16, &i32)| {
                let old = i32::from(*sample);
                *sample = old.saturating_add(*change).clamp(0, most) as u16;
                old - i32::from(*sample)
            };
            undoing.push((*start, self.samples[*start..].iter_mut().zip(changes).map(change).collect()));
        }
        undoing.reverse();
        let values = |(start, changes): &(usize, Vec<i32>)| {
            (*start, self.samples[*start..][..changes.len()].iter().map(|it| i32::from(*it)).collect())
        };
        Ok([undoing, runs.iter().map(values).collect()])
    }

    pub(crate) fn to_png(&self) -> Vec<u8> {
        if self.samples == self.original.1 {
            return self.original.0.clone();
        }
        let bytes = || self.samples.iter().map(|it| *it as u8).collect();
        let (raw, colour): (Vec<u8>, _) = match self.kind {
            RasterKind::Heights => (
                self.samples.iter().map(|it| it.to_ne_bytes()).collect::<Vec<_>>().into_flattened(),
                ExtendedColorType::L16,
            ),
            RasterKind::Paint => (bytes(), ExtendedColorType::Rgb8),
            RasterKind::Mask => (bytes(), ExtendedColorType::L8),
        };
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
        encoder.write_image(&raw, self.size[0], self.size[1], colour).expect("a PNG of the right size fits in memory");
        png
    }

    /// Its width and height, and then its samples, all as little-endian numbers of 16 bits.
    pub(crate) fn for_page(&self) -> Vec<u8> {
        self.size.map(|side| side as u16).iter().chain(&self.samples).flat_map(|it| it.to_le_bytes()).collect()
    }
}

fn channels(kind: RasterKind) -> usize {
    if kind == RasterKind::Paint { 3 } else { 1 }
}
