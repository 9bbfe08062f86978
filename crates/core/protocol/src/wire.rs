//! Bytes to messages and back.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct Malformed(pub &'static str);

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, message);
    bytes
}

pub fn append(bytes: &mut Vec<u8>, message: &impl Serialize) {
    *bytes = postcard::to_extend(message, std::mem::take(bytes)).expect("every message can be written to memory");
}

/// Reads exactly one message.
pub fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Result<T, Malformed> {
    let message = take(&mut bytes)?;
    if bytes.is_empty() { Ok(message) } else { Err(Malformed("bytes after its end")) }
}

/// Reads messages to the end of the frame, or to the first that is malformed.
pub fn decode_each<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> impl Iterator<Item = Result<T, Malformed>> {
    std::iter::from_fn(move || (!bytes.is_empty()).then(|| take(&mut bytes)))
}

/// Reads one value from the front of `bytes`. An error leaves them empty.
#[inline]
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, Malformed> {
    let (value, rest) = postcard::take_from_bytes(std::mem::take(bytes)).map_err(|error| match error {
        postcard::Error::DeserializeUnexpectedEnd => Malformed("cut short"),
        _ => Malformed("a value out of range"),
    })?;
    *bytes = rest;
    Ok(value)
}

/// Serde would otherwise write a byte slice one element at a time.
pub(crate) fn as_bytes<S: serde::Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
