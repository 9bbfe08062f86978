//! The people who are editing, and the order of their edits.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use holm_world::{Folder, Problem, World, editing};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::broadcast;

use crate::disk::Disk;
use crate::history::History;
use crate::messages::{BuiltMap, ProblemInfo};
use crate::workspace::{Action, Workspace};
use crate::{FromPage, Play, RasterKind, Result, ToPage, UploadError, is_world_file};

/// A page that is this many messages behind must connect again.
const MOST_WAITING: usize = 1024;
const MOST_OPS: usize = 100_000;
/// Beyond this many pages in one run, the history of one that has left is forgotten.
const MOST_HISTORIES: usize = 256;
const MOST_PRESENCE_BYTES: usize = 64 << 10;
const MOST_PROBLEMS: usize = 200;

type UseExample = Box<dyn Fn(&str) -> Result<()> + Send + Sync>;

/// What the editor needs of the program round it.
pub struct Hooks {
    /// Each example's name and summary.
    pub examples: Vec<(String, String)>,
    pub use_example: UseExample,
    pub play: Box<dyn Fn(Play) + Send + Sync>,
}

/// A message, and the editor that it is for if it is not for all.
pub type Outgoing = (Option<Arc<str>>, Arc<str>);

pub struct Editor {
    secret: String,
    pub folder: Folder,
    hooks: OnceLock<Hooks>,
    state: Mutex<State>,
    /// It is apart from the rest, so that a long edit holds up nobody's camera.
    presences: Mutex<BTreeMap<String, Value>>,
    outgoing: broadcast::Sender<Outgoing>,
}

struct State {
    workspace: Workspace,
    files: BTreeMap<String, String>,
    histories: HashMap<String, History>,
    problems: Vec<ProblemInfo>,
    maps: BTreeMap<String, BuiltMap>,
}

impl Editor {
    /// `root` must be canonical.
    pub fn new(root: PathBuf, secret: String) -> Self {
        let (workspace, (files, histories, problems, maps)) =
            (Workspace::new(Disk { root: root.clone() }), Default::default());
        let editor = Self {
            secret,
            folder: Folder::Disk(root),
            hooks: OnceLock::new(),
            state: State { workspace, files, histories, problems, maps }.into(),
            presences: Mutex::default(),
            outgoing: broadcast::channel(MOST_WAITING).0,
        };
        editor.refresh();
        editor
    }

    pub fn set_hooks(&self, hooks: Hooks) {
        self.hooks.get_or_init(|| hooks);
    }

    /// It takes as long wherever a guess is wrong.
    pub fn is_secret(&self, guess: &str) -> bool {
        guess.len() == self.secret.len()
            && guess.bytes().zip(self.secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
    }

    /// Returns all that a page must know at first, and all that follows from that.
    pub fn join(&self, editor: &str) -> (Vec<String>, broadcast::Receiver<Outgoing>) {
        let (mut state, presences) = (self.state.lock(), self.presences.lock());
        if state.histories.len() >= MOST_HISTORIES {
            state.histories.retain(|other, _| other == editor || presences.contains_key(other));
        }
        let formats = json!({
            "world": holm_format::World::description(),
            "map": holm_format::Map::description(),
            "prefab": holm_format::Contents::description(),
        });
        let examples =
            self.hooks.get().filter(|_| state.files.is_empty()).map(|it| it.examples.clone()).unwrap_or_default();
        let history = state.histories.entry(editor.into()).or_default();
        let (welcome, done) = (ToPage::Welcome { done: history.done.0, formats, examples }, answer(history));
        let mut first = vec![welcome, ToPage::Files { files: state.files.clone() }];
        first.extend(state.workspace.all_documents());
        first.push(ToPage::Built { problems: state.problems.clone(), maps: state.maps.clone() });
        first.extend(
            presences.iter().map(|(editor, state)| ToPage::Presence { editor: editor.clone(), state: state.clone() }),
        );
        first.push(done);
        (first.iter().map(to_json).collect(), self.outgoing.subscribe())
    }

    pub fn leave(&self, editor: &str) {
        self.receive(editor, FromPage::Presence { state: Value::Null });
    }

    /// It returns once any edit is on disk.
    pub fn receive(&self, editor: &str, message: FromPage) {
        match message {
            FromPage::Edit { number, ops, .. } if ops.len() > MOST_OPS => {
                self.request(editor, number, |_, _| Err("One edit changes at most 100,000 things.".into()));
            }
            FromPage::Edit { number, label, ops } => {
                self.request(editor, number, |history, files| {
                    history.edit(files, &label, ops.into_iter().map(Action::Op).collect())
                });
            }
            FromPage::Undo { number } => self.request(editor, number, |history, files| history.step(files, false)),
            FromPage::Redo { number } => self.request(editor, number, |history, files| history.step(files, true)),
            FromPage::UseExample { number, name } => {
                self.request(editor, number, |_, _| {
                    self.hooks.get().map_or(Ok(()), |hooks| (hooks.use_example)(&name))
                });
                self.refresh();
            }
            FromPage::Presence { state } if state.to_string().len() <= MOST_PRESENCE_BYTES => {
                let mut presences = self.presences.lock();
                presences.insert(editor.into(), state.clone());
                presences.retain(|_, state| !state.is_null());
                self.send(None, &ToPage::Presence { editor: editor.into(), state });
            }
            FromPage::Play(play) if let Some(hooks) = self.hooks.get() => (hooks.play)(play),
            FromPage::Hello { .. } | FromPage::Presence { .. } | FromPage::Play(_) => {}
        }
    }

    /// Call it whenever something in the folder may have changed.
    pub fn refresh(&self) {
        let mut state = self.state.lock();
        let mut files = editing::list_files(&self.folder);
        files.retain(|file, _| is_world_file(file.as_ref()) && !file.starts_with("holm-data/"));
        state.workspace.refresh_all(files.keys());
        self.send_news(&mut state);
        if files != state.files {
            state.files = files.clone();
            self.send(None, &ToPage::Files { files });
        }
    }

    /// Tells of a load of the world. There is no `world` if it had errors.
    pub fn show_built(&self, world: Option<&World>, problems: &[Problem]) {
        let mut state = self.state.lock();
        let describe = |problem: &Problem| {
            let Problem { file, cause, help, is_warning, place } = problem.clone();
            let column =
                place.map(|(text, at)| text.bytes().take(at.start).rev().take_while(|it| *it != b'\n').count());
            let line = problem.line();
            let thing =
                line.zip(column).and_then(|(line, column)| state.workspace.document(&file)?.thing_at(line - 1, column));
            ProblemInfo { file, line, thing, cause, help, is_warning }
        };
        state.problems = problems.iter().take(MOST_PROBLEMS).map(describe).collect();
        if let Some(world) = world {
            state.maps = world
                .maps
                .iter()
                .map(|it| (it.id.clone(), BuiltMap { scene_url: it.scene_url.clone(), cost: it.cost }))
                .collect();
        }
        self.send(None, &ToPage::Built { problems: state.problems.clone(), maps: state.maps.clone() });
    }

    pub fn upload(&self, file: &str, bytes: &[u8], may_replace: bool) -> Result<(), UploadError> {
        self.state.lock().workspace.disk.upload(file, bytes, may_replace)?;
        self.refresh();
        Ok(())
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        self.state.lock().workspace.disk.read(file)?.ok_or_else(|| format!("There is no file `{file}`."))
    }

    pub fn read_raster(&self, file: &str, kind: RasterKind) -> Result<Vec<u8>> {
        let mut state = self.state.lock();
        let bytes = state.workspace.raster(file, kind).map(|raster| raster.for_page());
        self.send_news(&mut state);
        bytes
    }

    fn request(&self, editor: &str, number: u32, act: impl FnOnce(&mut History, &mut Workspace) -> Result<()>) {
        let state = &mut *self.state.lock();
        let history = state.histories.entry(editor.into()).or_default();
        if number > history.done.0 {
            history.done = (number, act(history, &mut state.workspace).err());
            let done = answer(history);
            self.send_news(state);
            self.send(Some(editor), &done);
        }
    }

    fn send_news(&self, state: &mut State) {
        for message in state.workspace.news.drain(..) {
            self.send(None, &message);
        }
    }

    fn send(&self, editor: Option<&str>, message: &ToPage) {
        if self.outgoing.receiver_count() > 0 {
            self.outgoing.send((editor.map(Arc::from), to_json(message).into())).ok();
        }
    }
}

fn answer(history: &History) -> ToPage {
    let ((number, error), [undo, redo]) = (history.done.clone(), history.labels());
    ToPage::Done { number, error, undo, redo }
}

fn to_json(message: &ToPage) -> String {
    serde_json::to_string(message).expect("a message's keys are all text")
}
