//! Bytes to messages and back.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct Malformed(pub &'static str);

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, message);
    bytes
}

#[inline]
pub fn append(bytes: &mut Vec<u8>, message: &impl Serialize) {
    postcard::serialize_with_flavor(message, Appender(bytes)).expect("every message can be written to memory");
}

/// The library's own writers take their vector by value, and moving it costs more than a short message does.
struct Appender<'a>(&'a mut Vec<u8>);

impl Flavor for Appender<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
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
pub fn as_bytes<S: serde::Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
