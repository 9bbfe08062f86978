//! Any text as the messages of the older protocols, a line each.

#![no_main]

use holm_legacy::{ChatRequest, MapRequest, Relay};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut relay = Relay::default();
    let mut ids = [(); 3].map(|()| relay.open());
    for (index, line) in text.lines().enumerate() {
        _ = (serde_json::from_str::<MapRequest>(line), serde_json::from_str::<ChatRequest>(line));
        relay.receive(ids[index % 3], line);
        if line.is_empty() {
            relay.close(std::mem::replace(&mut ids[index % 3], u64::MAX), index % 2 == 0);
            ids[index % 3] = relay.open();
        }
    }
    assert!(ids.iter().all(|id| relay.take(*id).unwrap()[0] == format!("@id:{id}")));
});
