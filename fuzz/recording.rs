//! Any bytes as a recording, and as the journal in a sound one.

#![no_main]

mod rig;

use std::io::{Cursor, Write};

use flate2::write::ZlibEncoder;
use holm_protocol::encode;
use holm_server::{Recording, RecordingQueue};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut head = Vec::new();
    RecordingQueue::write_head(Default::default(), &mut head).unwrap();
    Recording::open(Cursor::new([&head, bytes].concat())).unwrap();

    let document = ("", 0u64, "");
    let opening = encode(&(2u8, 0u64, "a", (0u64, 0.0, document, document)));
    for chunk in [opening, encode(&(3u8, 0u64, bytes)), bytes.into()] {
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::none());
        encoder.write_all(&chunk).unwrap();
        let packed = encoder.finish().unwrap();
        head.extend((packed.len() as u32).to_le_bytes().into_iter().chain(packed));
    }
    // The last chunk may say that a newer version made it.
    let Ok(recording) = Recording::open(Cursor::new(head)) else { return };
    for run in &recording.runs {
        _ = recording.verify(run, &rig::WORLD);
    }
});
