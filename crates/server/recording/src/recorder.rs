//! Takes the maps' journals to a file, off their threads.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, mpsc};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use holm_data::{Document, Key};
use holm_protocol::{append, encode};
use holm_script::{Room, Setting};

use crate::format::{Chunk, MAGIC, Record, VERSION};
use crate::{build, format};

/// With more than this waiting for the disk, recording stops and play goes on.
const MOST_WAITING_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Recorder {
    chunks: mpsc::Sender<Vec<u8>>,
    state: Arc<State>,
}

/// The receiving end of a [`Recorder`], which writes its chunks to the file.
pub struct RecordingQueue {
    chunks: mpsc::Receiver<Vec<u8>>,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    runs: AtomicU64,
    waiting_bytes: AtomicUsize,
    has_overflowed: AtomicBool,
}

/// The recording of one room.
pub struct RecordedRun {
    recorder: Recorder,
    run: u64,
}

impl Recorder {
    pub fn new() -> (Self, RecordingQueue) {
        let ((sender, receiver), state) = (mpsc::channel(), Arc::<State>::default());
        (Self { chunks: sender, state: Arc::clone(&state) }, RecordingQueue { chunks: receiver, state })
    }

    /// Call once every map has stopped.
    pub fn finish(self) {
        self.send(&Chunk::End);
        self.chunks.send(Vec::new()).ok();
    }

    pub fn begin(&self, map: &str, setting: &Setting, room: &mut Room) -> RecordedRun {
        let run = self.state.runs.fetch_add(1, Relaxed);
        let document =
            |key: Key, it: &Document| format::Document { key: key.to_string(), version: 0, json: it.value.to_string() };
        let (world_data, map_data) = (document(Key::world(), &setting.world), document(Key::map(map), &setting.map));
        self.send(&Chunk::Opening {
            run,
            map: map.into(),
            seed: setting.seed,
            date_ms: setting.date_ms,
            world_data,
            map_data,
        });
        let documents = setting.documents.iter().map(|(key, it)| document(key.clone(), it)).collect();
        self.send(&Chunk::Instance {
            run,
            info: serde_json::to_string(&setting.instance).unwrap_or_default(),
            documents,
        });
        if let Some(steps) = setting.handler_steps {
            self.send(&Chunk::HandlerSteps { run, steps });
        }
        room.keep_journal();
        RecordedRun { recorder: self.clone(), run }
    }

    fn send(&self, chunk: &Chunk) {
        let bytes = encode(chunk);
        let is_too_much = self.state.waiting_bytes.fetch_add(bytes.len(), Relaxed) > MOST_WAITING_BYTES;
        if !self.state.has_overflowed.fetch_or(is_too_much, Relaxed) && !is_too_much {
            self.chunks.send(bytes).ok();
        }
    }
}

impl RecordedRun {
    pub fn save(&self, room: &mut Room) {
        room.note_digest();
        self.save_unchecked(room);
    }

    /// Saves the journal without a digest. That suits a room that has crashed, whose state means nothing.
    pub fn save_unchecked(&self, room: &mut Room) {
        let mut records = Vec::new();
        for entry in room.take_journal() {
            append(&mut records, &Record::from(entry));
        }
        if !records.is_empty() {
            self.recorder.send(&Chunk::Journal { run: self.run, records });
        }
    }
}

impl RecordingQueue {
    /// Starts a recording with its header and the world's files.
    pub fn write_head(files: BTreeMap<String, Vec<u8>>, out: &mut impl Write) -> io::Result<()> {
        out.write_all(MAGIC)?;
        let mut chunks = [Chunk::Build(build()), Chunk::Version(VERSION)]
            .into_iter()
            .chain(files.into_iter().map(|(path, it)| Chunk::File(path, it)));
        chunks.try_for_each(|chunk| write_chunk(&encode(&chunk), out))
    }

    /// Writes chunks until the recorder is finished or dropped.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        for chunk in self.chunks.iter().take_while(|chunk| !chunk.is_empty()) {
            self.state.waiting_bytes.fetch_sub(chunk.len(), Relaxed);
            write_chunk(&chunk, out)?;
            if self.state.has_overflowed.load(Relaxed) {
                return Err(io::Error::other("the disk cannot keep up"));
            }
        }
        Ok(())
    }
}

fn write_chunk(chunk: &[u8], out: &mut impl Write) -> io::Result<()> {
    let mut encoder = ZlibEncoder::new(vec![0; size_of::<u32>()], Compression::fast());
    encoder.write_all(chunk)?;
    let mut bytes = encoder.finish()?;
    let length = (bytes.len() - size_of::<u32>()) as u32;
    bytes[..size_of::<u32>()].copy_from_slice(&length.to_le_bytes());
    out.write_all(&bytes)
}
