//! Waits for the disk, for an answer that must not be given before its change is saved.

use std::time::Duration;

use holm_common::clock;
use holm_store::Store;

const SAVE_PATIENCE: Duration = Duration::from_secs(3);

/// Returns whether all that has been written so far reaches the disk in good time.
pub async fn has_saved(store: &Store) -> bool {
    let (serial, began) = (store.flush(), clock::now());
    while store.saved() < serial && clock::now() - began < SAVE_PATIENCE {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    store.saved() >= serial
}
