//! Any bytes as a model. Whatever is accepted must be accepted again as the glb that it became.

#![no_main]

use holm_import::{Source, import};

const ATLAS: &[u8] = include_bytes!("../worlds/isles/street/kite_tex.json");
const PICTURE: &[u8] = include_bytes!("../worlds/isles/street/kite_tex.png");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |uri: &str| match uri.rsplit('.').next() {
        Some("json") => Ok(ATLAS.to_vec()),
        Some("png") => Ok(PICTURE.to_vec()),
        _ => Ok(bytes.to_vec()),
    };
    if let Ok(model) = import(&Source { bytes, name: "a_ske.json", neighbours: &["a_tex.json".into()], read: &read }) {
        import(&Source::alone(&model.glb)).expect("its own output is readable");
    }
});
