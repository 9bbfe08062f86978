//! Passes a world's files between nodes. A page fetches from the node that it came to, and its map may be running another
//! version on another node.

use serde::{Deserialize, Serialize};

use crate::Member;
use crate::calls::Call;

/// A piece is small enough not to hold up the players who share the link.
const PIECE_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub(crate) struct Piece {
    media_type: String,
    bytes: Vec<u8>,
}

impl Member {
    pub(crate) fn read_piece(&self, url: &str, number: usize) -> Option<Piece> {
        let asset = self.services.world.asset(url)?;
        let bytes = asset.bytes.chunks(PIECE_BYTES).nth(number).unwrap_or_default().into();
        Some(Piece { media_type: asset.media_type.into(), bytes })
    }

    /// Returns the file's media type and its bytes.
    pub(crate) async fn fetch_asset(&self, url: String) -> Option<(String, Vec<u8>)> {
        let call = |piece| Call::Asset { url: url.clone(), piece };
        let answers = self.ask_all::<Option<Piece>>(|| call(0)).await;
        let (node, Piece { media_type, mut bytes }) = answers.into_iter().find_map(|(node, it)| Some((node, it?)))?;
        let mut pieces = 1;
        while bytes.len() == pieces * PIECE_BYTES {
            bytes.extend(self.ask::<Option<Piece>>(node, call(pieces)).await??.bytes);
            pieces += 1;
        }
        Some((media_type, bytes))
    }
}
