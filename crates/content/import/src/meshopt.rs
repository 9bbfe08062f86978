//! Packs a buffer view as `EXT_meshopt_compression` has it.

use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

pub(crate) const EXTENSION: &str = "EXT_meshopt_compression";
const MANTISSA_BITS: i32 = 23;

/// Returns the packed bytes, and what the extension says of them.
pub(crate) fn pack_triangles(indices: &[f32], stride: usize) -> (Vec<u8>, Value) {
    let indices: Vec<u32> = indices.iter().map(|index| *index as u32).collect();
    let mut packed = vec![0; indexcodec::encode_index_buffer_bound(indices.len(), u32::MAX as usize)];
    let length = indexcodec::encode_index_buffer(&mut packed, &indices);
    packed.truncate(length);
    (packed, json!({ "mode": "TRIANGLES", "byteStride": stride, "count": indices.len() }))
}

/// `floats` are the same numbers as `bytes`, if those are floats.
pub(crate) fn pack_vertices(bytes: &[u8], floats: Option<&[f32]>, stride: usize) -> (Vec<u8>, Value) {
    let (words, count) = (floats.and_then(with_shared_exponent), bytes.len() / stride);
    let mut packed = vec![0; vertexcodec::encode_vertex_buffer_bound(count, stride)];
    let length =
        vertexcodec::encode_vertex_buffer_level(&mut packed, words.as_deref().unwrap_or(bytes), count, stride, 2, 0);
    packed.truncate(length);
    let filter = words.map(|_| "EXPONENTIAL");
    (packed, json!({ "mode": "ATTRIBUTES", "byteStride": stride, "count": count, "filter": filter }))
}

/// Writes numbers as whole multiples of one power of two, if that loses nothing.
fn with_shared_exponent(values: &[f32]) -> Option<Vec<u8>> {
    let lowest_bit = |value: &f32| {
        let bits = value.to_bits();
        (bits >> MANTISSA_BITS & 0xff) as i32 - 127 - MANTISSA_BITS
            + (bits | 1 << MANTISSA_BITS).trailing_zeros() as i32
    };
    let exponent = values.iter().filter(|value| **value != 0.0).map(lowest_bit).min().filter(|it| it.abs() <= 100)?;
    let word = |value: &f32| {
        let whole = Some(value / 2f32.powi(exponent)).filter(|it| it.abs() < 2f32.powi(MANTISSA_BITS))?;
        Some((exponent << 24 | whole as i32 & 0xff_ffff).to_le_bytes())
    };
    Some(values.iter().map(word).collect::<Option<Vec<_>>>()?.into_flattened())
}
