//! Any bytes as the level that a page loads.

#![no_main]

use holm_protocol::{Level, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(decode(bytes).and_then(|data| Level::new(&data))));
