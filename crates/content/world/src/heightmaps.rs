//! Reads heights from pictures, and from the RAW files of terrain tools.

use holm_format::Fault;
use image::{ColorType, DynamicImage};

use crate::assets::Heightmap;

pub(crate) fn is_raw(path: &str) -> bool {
    [".raw", ".r8", ".r16", ".r32"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

pub(crate) fn from_picture(picture: DynamicImage) -> Heightmap {
    let columns = picture.width();
    let levels = if matches!(picture.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        from_floats(picture.into_rgb32f().pixels().map(|pixel| pixel[0]).collect())
    } else if picture.color().has_color() {
        picture.into_rgb16().pixels().map(|pixel| (pixel.0.map(u32::from).iter().sum::<u32>() / 3) as u16).collect()
    } else {
        picture.into_luma16().into_raw()
    };
    Heightmap { columns, levels }
}

/// A RAW has no header. It is a square, of floats if it is called `.r32`, and otherwise of 16 bits if they make one, or else of 8.
pub(crate) fn from_raw(path: &str, bytes: &[u8], longest_side: u32) -> Result<Heightmap, Fault> {
    let sizes: &[usize] = if path.to_lowercase().ends_with(".r32") { &[4] } else { &[2, 1] };
    let square = |size: &usize| {
        Some((*size, (bytes.len() / size).isqrt())).filter(|(_, side)| side * side * size == bytes.len())
    };
    let Some((size, side)) =
        sizes.iter().find_map(square).filter(|(_, side)| (2..=longest_side as usize).contains(side))
    else {
        let help = format!("export a square of 16-bit samples, from 2 to {longest_side} a side, or a PNG");
        return Err(Fault::new(format!("`{path}` has {} bytes, which make no such square", bytes.len()), help));
    };
    let levels = match size {
        1 => bytes.iter().map(|level| u16::from(*level) * 257).collect(),
        2 => {
            // Tools write either order of bytes, and the wrong one turns any landscape into noise.
            let roughness =
                |levels: &Vec<u16>| levels.array_windows().map(|[a, b]| u64::from(a.abs_diff(*b))).sum::<u64>();
            let [little, big] = [u16::from_le_bytes, u16::from_be_bytes]
                .map(|read| bytes.as_chunks().0.iter().copied().map(read).collect());
            std::cmp::min_by_key(little, big, roughness)
        }
        _ => from_floats(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()),
    };
    Ok(Heightmap { columns: side as u32, levels })
}

/// Floats from 0 to 1 are shares of the terrain's `height`. Any others are stretched to fill it. Surveys mark gaps with huge negatives.
fn from_floats(heights: Vec<f32>) -> Vec<u16> {
    let known = heights.iter().copied().filter(|height| height.abs() < 9000.0);
    let (low, high) = known.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)));
    let (low, high) = if low >= 0.0 && high <= 1.0 { (0.0, 1.0) } else { (low, high) };
    heights.into_iter().map(|height| ((height - low) / (high - low) * f32::from(u16::MAX)).round() as u16).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raw_is_read_in_any_of_its_forms() {
        let slope: Vec<u16> = (0..81).map(|at| 257 * at + 100 * (at % 2)).collect();
        let read = |name, bytes: Vec<u8>| from_raw(name, &bytes, 9).map(|it| (it.columns, it.levels)).ok();
        for write in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(read("a.raw", slope.iter().copied().flat_map(write).collect()), Some((9, slope.clone())));
        }
        assert_eq!(read("a.RAW", vec![0, 1, 2, 255]), Some((2, vec![0, 257, 514, 65_535])));
        let surveyed = [-3e38f32, 200.0, 300.0, 400.0].into_iter().flat_map(f32::to_le_bytes).collect();
        assert_eq!(read("a.r32", surveyed), Some((2, vec![0, 0, 32_768, 65_535])));
        assert_eq!((read("a.raw", vec![0; 12]), read("a.raw", vec![0; 100])), (None, None));
    }
}
