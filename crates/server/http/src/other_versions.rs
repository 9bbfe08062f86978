//! The files of versions that this node does not serve, for pages whose maps are running them.

use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::files::{File, NEIGHBOURS_ENDING};
use crate::site::Site;

/// When the files that are kept pass this size, all are forgotten.
const MOST_KEPT_BYTES: usize = 256 << 20;
const MOST_FETCHES: usize = 8;
const MOST_URL_BYTES: usize = 512;

pub struct OtherVersions {
    kept: Mutex<HashMap<String, Arc<File>>>,
    fetches: Semaphore,
}

impl Default for OtherVersions {
    fn default() -> Self {
        Self { kept: Mutex::default(), fetches: Semaphore::new(MOST_FETCHES) }
    }
}

pub(crate) async fn find(site: &Site, url: &str) -> Option<Arc<File>> {
    let OtherVersions { kept, fetches } = &site.other_versions;
    if !url.starts_with("world/") || url.len() > MOST_URL_BYTES {
        return None;
    } else if url.ends_with(NEIGHBOURS_ENDING) {
        // The portals of an earlier version lead to the newest, whose files this node's own lists have.
        return Some(File::changing("application/json", Bytes::from_static(b"{}")));
    }
    let _turn = fetches.acquire().await.ok()?;
    if let Some(file) = kept.lock().get(url) {
        return Some(Arc::clone(file));
    }
    let file = match site.accounts.world.asset(url) {
        Some(asset) => File::immutable(asset.media_type.into(), Bytes::from_owner(asset.bytes)),
        None => {
            let (media_type, bytes) = site.peers.asset(url.into()).await.ok()?;
            File::immutable(media_type.into(), bytes.into())
        }
    };
    let mut kept = kept.lock();
    if kept.values().map(|file| file.bytes.len()).sum::<usize>() > MOST_KEPT_BYTES {
        kept.clear();
    }
    kept.insert(url.into(), Arc::clone(&file));
    Some(file)
}
