//! Tells the sounds that browsers can play from those that they cannot.

/// The codes of whole numbers and of floats in a WAV.
const PLAIN_SAMPLES: [u16; 2] = [1, 3];
const EXTENSIBLE: u16 = 0xfffe;

/// Returns a sound's ending and media type, or what it should have been.
pub(crate) fn type_of(bytes: &[u8]) -> Result<(&'static str, &'static str), &'static str> {
    let has = |bytes: &[u8], mark: &[u8]| bytes.windows(mark.len()).any(|it| it == mark);
    let start = &bytes[..bytes.len().min(128)];
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', chunks @ ..] => match encoding_of(chunks) {
            Some(code) if PLAIN_SAMPLES.contains(&code) => Ok(("wav", "audio/wav")),
            None => Err("a whole WAV, but this one is cut short: export it again"),
            _ => Err(
                "a WAV of plain PCM samples, since browsers cannot play ADPCM and the like: export it as 16-bit PCM, or as MP3",
            ),
        },
        [b'O', b'g', b'g', b'S', ..] if has(start, b"vorbis") || has(start, b"OpusHead") => Ok(("ogg", "audio/ogg")),
        [b'O', b'g', b'g', b'S', ..] => Err("an Ogg that holds Vorbis or Opus, since browsers play no other"),
        [b'f', b'L', b'a', b'C', ..] => Ok(("flac", "audio/flac")),
        [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfd, ..] => Ok(("mp3", "audio/mpeg")),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] if has(bytes, b"mp4a") => Ok(("m4a", "audio/mp4")),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => {
            Err("an M4A that holds AAC, since most browsers cannot play Apple Lossless")
        }
        _ => Err("a WAV, MP3, Ogg, FLAC or M4A file"),
    }
}

/// Whether a sound lasts about a minute or more, as music does. Decoded whole, it would take tens of megabytes.
pub(crate) fn is_long(ending: &str, bytes: usize) -> bool {
    bytes > if matches!(ending, "wav" | "flac") { 6 << 20 } else { 1 << 20 }
}

fn encoding_of(mut chunks: &[u8]) -> Option<u16> {
    while !chunks.starts_with(b"fmt ") {
        let length = u32::from_le_bytes(*chunks.get(4..)?.first_chunk()?) as usize;
        chunks = chunks.get(8 + length.next_multiple_of(2)..)?;
    }
    let code_at = |at: usize| Some(u16::from_le_bytes(*chunks.get(8 + at..)?.first_chunk()?));
    code_at(if code_at(0)? == EXTENSIBLE { 24 } else { 0 })
}

#[cfg(test)]
mod tests {
    use super::type_of;

    #[test]
    fn a_wav_must_have_plain_samples() {
        let wav = |code: u8| [&b"RIFF\0\0\0\0WAVEJUNK\x01\0\0\0x\0fmt \x10\0\0\0"[..], &[code, 0]].concat();
        assert_eq!([1, 3, 2, 17].map(|code| type_of(&wav(code)).is_ok()), [true, true, false, false]);
        assert!((0..wav(1).len()).all(|length| type_of(&wav(1)[..length]).is_err()));
    }
}
