//! Makes random secrets, and hashes them.

use sha2::{Digest, Sha256};

/// Hashes without a salt, so use it only for secrets that are too long to guess.
pub fn hash(secret: &str) -> String {
    hexadecimal(&Sha256::digest(secret))
}

/// Returns `BYTES` random bytes, in hexadecimal.
pub fn secret<const BYTES: usize>() -> String {
    hexadecimal(&random_bytes::<BYTES>())
}

pub fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
