//! Reads a recording. Only its index stays in memory.

use std::collections::{BTreeMap, VecDeque};
use std::io::{Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};

use flate2::read::ZlibDecoder;
use holm_data::Document;
use holm_protocol::{decode, decode_each};
use holm_script::{Entry, Room, Setting};
use holm_world::World;
use parking_lot::Mutex;

use crate::build;
use crate::format;
use crate::format::{Chunk, MAGIC, Record, VERSION};
use crate::records::parse_document;

/// This is larger than the largest file of a world.
const MOST_CHUNK_BYTES: u64 = 600 << 20;

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

pub struct Recording {
    source: Mutex<Box<dyn Source>>,
    /// The world's files. Take them to load the world.
    pub files: BTreeMap<String, Vec<u8>>,
    /// In order of opening.
    pub runs: Vec<Run>,
    /// Whether the recording ends with the mark of an orderly stop.
    pub is_whole: bool,
    /// How many bytes cannot be read. A last chunk that was cut off while being written does not count.
    pub damaged_bytes: u64,
    /// The build that made it, if that is not this one.
    pub other_build: Option<String>,
    version: u32,
}

/// The life of one room.
pub struct Run {
    pub map: String,
    pub ticks: u64,
    pub players: usize,
    setting: Setting,
    /// Where its journal's chunks are.
    offsets: Vec<u64>,
}

/// How a run went when it was played again.
#[derive(Debug, PartialEq, Eq)]
pub enum Replayed {
    /// The replay matched. The number is how many times the state was compared.
    Identical(usize),
    /// The replay had diverged by this tick.
    Differs(u64),
    Crashed(u64),
    /// The run played to its end, but was recorded in an earlier format whose digests this build cannot check.
    Unchecked,
}

/// A run that is being played.
pub struct Playback<'a> {
    recording: &'a Recording,
    offsets: std::slice::Iter<'a, u64>,
    entries: VecDeque<Entry>,
    pub room: Room,
    pub ticks: u64,
    digests: usize,
    differs_at: Option<u64>,
}

impl Recording {
    /// Opens a recording. One that is cut short or damaged is read up to that point.
    pub fn open(mut source: impl Read + Seek + Send + 'static) -> Result<Self, &'static str> {
        let mut magic = [0; MAGIC.len()];
        if source.read_exact(&mut magic).is_err() || magic != MAGIC {
            return Err("it is not a recording. `holm serve --record FILE` makes one");
        }
        let Some((Chunk::Build(maker), mut offset)) = read_chunk(&mut source, MAGIC.len() as u64) else {
            return Err("it ends before anything was recorded");
        };
        let (mut files, mut runs, mut is_whole, mut version) = (BTreeMap::new(), BTreeMap::new(), false, 1);
        while let Some((chunk, next)) = read_chunk(&mut source, offset) {
            match chunk {
                Chunk::File(path, bytes) => _ = files.insert(path, bytes),
                Chunk::Version(newer) if newer > VERSION => return Err("a newer version of Holm made it. Update Holm"),
                Chunk::Version(own) => version = own,
                Chunk::Opening { run, map, seed, date_ms, world_data, map_data } => {
                    let [Some(world), Some(own)] = [world_data, map_data].map(|it| parse_document(&it.json)) else {
                        break;
                    };
                    let [world, own] = [world, own].map(|value| Document { value, ..Document::default() });
                    let setting = Setting { seed, date_ms, world, map: own, ..Setting::default() };
                    runs.insert(run, Run { map, ticks: 0, players: 0, setting, offsets: Vec::new() });
                }
                Chunk::HandlerSteps { run, steps } => {
                    let Some(run) = runs.get_mut(&run) else { break };
                    run.setting.handler_steps = Some(steps);
                }
                Chunk::Instance { run, info, documents } => {
                    let read = |it: &format::Document| {
                        Some((
                            it.key.as_str().into(),
                            Document { value: parse_document(&it.json)?, ..Document::default() },
                        ))
                    };
                    let own = serde_json::from_str(&info).ok().zip(documents.iter().map(read).collect());
                    let Some((run, own)) = runs.get_mut(&run).zip(own) else { break };
                    (run.setting.instance, run.setting.documents) = own;
                }
                Chunk::Journal { run, records } => {
                    let Some(run) = runs.get_mut(&run) else { break };
                    for record in decode_each(&records).map_while(Result::ok) {
                        run.ticks += u64::from(matches!(record, Record::Step));
                        run.players += usize::from(matches!(
                            record,
                            Record::JoinAs { .. } | Record::Join { .. } | Record::JoinV1 { .. }
                        ));
                    }
                    run.offsets.push(offset);
                }
                Chunk::End => is_whole = true,
                Chunk::Build(_) => break,
            }
            offset = next;
        }
        let runs = runs.into_values().filter(|run| run.ticks > 0).collect();
        let (mut head, rest) =
            ([0; size_of::<u32>()], source.seek(SeekFrom::End(0)).unwrap_or(0).saturating_sub(offset));
        let has_head = source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(&mut head)).is_ok();
        let length = u64::from(u32::from_le_bytes(head));
        let is_torn = !has_head || (rest < length + head.len() as u64 && length <= MOST_CHUNK_BYTES);
        let other_build = Some(maker).filter(|maker| *maker != build());
        Ok(Self {
            source: Mutex::new(Box::new(source)),
            files,
            runs,
            is_whole,
            damaged_bytes: if is_torn { 0 } else { rest },
            other_build,
            version,
        })
    }

    pub fn verify(&self, run: &Run, world: &World) -> Replayed {
        let Ok(Some(mut playback)) = catch_unwind(AssertUnwindSafe(|| self.play(run, world))) else {
            return Replayed::Differs(0);
        };
        let played = catch_unwind(AssertUnwindSafe(|| while playback.differs_at.is_none() && playback.step() {}));
        match (playback.differs_at, played) {
            (Some(tick), _) => Replayed::Differs(tick),
            (None, Err(_)) => Replayed::Crashed(playback.ticks),
            (None, Ok(())) if self.version < VERSION => Replayed::Unchecked,
            (None, Ok(())) => Replayed::Identical(playback.digests),
        }
    }

    /// Starts playing a run. Returns none if the world lacks its map.
    pub fn play<'a>(&'a self, run: &'a Run, world: &World) -> Option<Playback<'a>> {
        let map = &world.maps[world.find_map(&run.map)?];
        let setting = Setting { clocks: Some(holm_world::CLOCKS), ..run.setting.clone() };
        let mut room = Room::new(map.def.clone(), map.script.as_ref(), &setting);
        room.keep_journal();
        let (offsets, entries) = (run.offsets.iter(), VecDeque::new());
        Some(Playback { recording: self, offsets, entries, room, ticks: 0, digests: 0, differs_at: None })
    }
}

impl Playback<'_> {
    /// Plays up to the end of the next tick. Returns whether there was one.
    pub fn step(&mut self) -> bool {
        while let Some(entry) = self.next_entry() {
            let is_step = matches!(entry, Entry::Step);
            self.digests += usize::from(matches!(entry, Entry::Digest(_)));
            if !self.room.replay(entry) {
                self.differs_at.get_or_insert(self.ticks);
            }
            if is_step {
                self.ticks += 1;
                return true;
            }
        }
        false
    }

    fn next_entry(&mut self) -> Option<Entry> {
        while self.entries.is_empty() {
            let offset = *self.offsets.next()?;
            let (Chunk::Journal { records, .. }, _) = read_chunk(&mut *self.recording.source.lock(), offset)? else {
                continue;
            };
            for record in decode_each::<Record>(&records) {
                match record.ok() {
                    Some(Record::Digest(_)) if self.recording.version < VERSION => {}
                    record => match record.and_then(Record::into_entries) {
                        Some(entries) => self.entries.extend(entries),
                        None => _ = self.differs_at.get_or_insert(self.ticks),
                    },
                }
            }
        }
        self.entries.pop_front()
    }
}

/// Returns the chunk at `offset`, and the offset of the next chunk.
fn read_chunk(source: &mut impl Source, offset: u64) -> Option<(Chunk, u64)> {
    let (mut head, mut bytes) = ([0; size_of::<u32>()], Vec::new());
    source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(&mut head)).ok()?;
    let length = u64::from(u32::from_le_bytes(head));
    let mut decoder = ZlibDecoder::new(source.take(length)).take(MOST_CHUNK_BYTES);
    decoder.read_to_end(&mut bytes).ok().filter(|_| decoder.get_ref().total_in() == length)?;
    Some((decode(&bytes).ok()?, offset + head.len() as u64 + length))
}
