//! The files that are open, and the one way in which they change: all of an edit reaches the disk, or none of it does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use crate::disk::Disk;
use crate::document::{Change, Document};
use crate::messages::{FileChange, Runs, ThingState};
use crate::open_file::{Content, OpenFile, description_of};
use crate::raster::Raster;
use crate::{Op, RasterKind, Result, Step, ToPage};

const MOST_TOML_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(crate) enum Action {
    Op(Op),
    /// Turns one version of a document back into another, byte for byte. If the document has moved on, it does the first of
    /// `meanings`; the second is what undoing that means.
    Revert {
        file: String,
        versions: [u64; 2],
        changes: Vec<Change>,
        meanings: Box<[Option<Meaning>; 2]>,
    },
    /// Replaces a whole file, unless someone else has.
    Replace {
        file: String,
        contents: [Option<Arc<[u8]>>; 2],
    },
}

/// An edit to a document, which can be made whatever else has changed in it.
#[derive(Clone)]
pub(crate) enum Meaning {
    /// It is passed over unless the key has the value `expected`, if one is given.
    Set {
        thing: Option<String>,
        path: Vec<Step>,
        value: Value,
        expected: Option<Value>,
    },
    Add {
        list: String,
        thing: String,
        value: Value,
        source: Option<String>,
    },
    Remove {
        thing: String,
    },
}

pub(crate) struct Workspace {
    pub(crate) disk: Disk,
    files: BTreeMap<String, OpenFile>,
    /// The files that the present edit has used.
    in_use: BTreeSet<String>,
    painted: Vec<(String, Runs)>,
    /// What every page has yet to be told.
    pub(crate) news: Vec<ToPage>,
}

impl Workspace {
    pub(crate) fn new(disk: Disk) -> Self {
        Self { disk, files: BTreeMap::new(), in_use: BTreeSet::new(), painted: Vec::new(), news: Vec::new() }
    }

    /// Takes up whatever other programs have saved.
    pub(crate) fn refresh_all<'a>(&mut self, listed: impl Iterator<Item = &'a String>) {
        let documents = listed.filter(|file| description_of(file).is_some());
        for file in documents.cloned().chain(self.files.keys().cloned()).collect::<BTreeSet<_>>() {
            self.refresh(&file).ok();
        }
    }

    pub(crate) fn all_documents(&self) -> Vec<ToPage> {
        self.files.keys().filter_map(|file| self.whole(file)).collect()
    }

    pub(crate) fn document(&self, file: &str) -> Option<&Document> {
        if let Content::Toml(document, None) = &self.files.get(file)?.content { document.as_ref() } else { None }
    }

    pub(crate) fn raster(&mut self, file: &str, kind: RasterKind) -> Result<&mut Raster> {
        if !self.in_use.contains(file) {
            self.refresh(file)?;
        }
        let open = self.files.get_mut(file).ok_or_else(|| format!("There is no file `{file}`."))?;
        match &open.content {
            Content::Raster(raster) if raster.kind == kind => {}
            Content::Other if let Some(bytes) = &open.given => {
                open.content = Content::Raster(Raster::read(file, kind, bytes.to_vec())?)
            }
            _ => return Err(format!("`{file}` cannot be painted on in this way.")),
        }
        if let Content::Raster(raster) = &mut open.content { Ok(raster) } else { unreachable!("it has just been read") }
    }

    /// Returns the actions that undo these.
    pub(crate) fn commit(&mut self, actions: Vec<Action>) -> Result<Vec<Action>> {
        let mut undoing = Vec::new();
        let result =
            actions.into_iter().try_for_each(|action| self.apply(action, &mut undoing)).and_then(|()| self.save());
        undoing.reverse();
        if result.is_err() {
            for action in std::mem::take(&mut undoing) {
                self.apply(action, &mut Vec::new()).ok();
            }
        }
        let painted = std::mem::take(&mut self.painted).into_iter().filter(|_| result.is_ok());
        self.news.extend(painted.map(|(file, runs)| ToPage::Painted { file, runs }));
        for file in std::mem::take(&mut self.in_use) {
            self.report(file);
        }
        result.map(|()| undoing)
    }

    fn apply(&mut self, action: Action, undoing: &mut Vec<Action>) -> Result<()> {
        let bytes_of = |text: String| Arc::from(text.into_bytes());
        match action {
            Action::Op(Op::Set { file, thing, path, value }) => {
                undoing.extend(self.change(file, Meaning::Set { thing, path, value, expected: None })?);
            }
            Action::Op(Op::Add { file, list, thing, value }) => {
                undoing.extend(self.change(file, Meaning::Add { list, thing, value, source: None })?);
            }
            Action::Op(Op::Remove { file, thing }) => {
                self.pin_seeds(&file, &thing, undoing)?;
                undoing.extend(self.change(file, Meaning::Remove { thing })?);
            }
            Action::Op(Op::Write { file, before, text }) => {
                undoing.push(self.replace(file, [before.map(bytes_of), Some(bytes_of(text))])?);
            }
            Action::Op(Op::NewRaster { file, kind, side, fill, from }) => {
                let png = match from {
                    Some(from) => self.raster(&from, kind)?.to_png(),
                    None => Raster::filled(kind, side, fill)?.to_png(),
                };
                undoing.push(self.replace(file, [None, Some(png.into())])?);
            }
            Action::Op(Op::Stroke { file, kind, runs }) => {
                self.begin_using(&file)?;
                if !file.to_lowercase().ends_with(".png") {
                    return Err(format!("`{file}` cannot be painted on, since it is not a PNG."));
                }
                let [runs, values] = self.raster(&file, kind)?.add(&runs)?;
                self.painted.push((file.clone(), values));
                undoing.push(Action::Op(Op::Stroke { file, kind, runs }));
            }
            Action::Replace { file, contents } => {
                if self.begin_using(&file)?.bytes() == contents[0] {
                    undoing.push(self.replace(file, contents)?);
                }
            }
            Action::Revert { file, versions: [from, to], changes, meanings } => {
                let ([meaning, opposite], document) = (*meanings, self.document_mut(&file)?);
                if document.version == from {
                    let changes = document.apply(changes);
                    document.version = to;
                    undoing.push(Action::Revert {
                        file,
                        versions: [to, from],
                        changes,
                        meanings: [opposite, meaning].into(),
                    });
                } else if let Some(meaning) = meaning {
                    if let Meaning::Remove { thing } = &meaning {
                        self.pin_seeds(&file, thing, undoing)?;
                    }
                    undoing.extend(self.change(file, meaning)?);
                }
            }
        }
        Ok(())
    }

    /// Returns none if it changes nothing.
    fn change(&mut self, file: String, meaning: Meaning) -> Result<Option<Action>> {
        let document = self.document_mut(&file)?;
        let before = document.version;
        let (changes, meanings) = match meaning.clone() {
            Meaning::Set { thing, path, value, expected } => {
                let place = thing.as_ref().and_then(|id| document.find(id));
                if thing.is_some() && place.is_none() {
                    return Ok(None);
                }
                let old = document.get(place, &path);
                if is_same(&old, &value) || expected.is_some_and(|expected| !is_same(&expected, &old)) {
                    return Ok(None);
                }
                // Once an item has gone from a list, only the whole list can be put back.
                let is_an_item = matches!(path.last(), Some(Step::Index(_))) && (value.is_null() || old.is_null());
                let scope = path[..path.len() - usize::from(is_an_item)].to_vec();
                let (old, changes) =
                    (if is_an_item { document.get(place, &scope) } else { old }, document.set(place, &path, &value)?);
                let new = if is_an_item { document.get(place, &scope) } else { value };
                let set = |value: &Value, expected: &Value| Meaning::Set {
                    thing: thing.clone(),
                    path: scope.clone(),
                    value: value.clone(),
                    expected: Some(expected.clone()),
                };
                (changes, [set(&old, &new), set(&new, &old)])
            }
            Meaning::Add { thing, .. } if document.find(&thing).is_some() => return Ok(None),
            Meaning::Add { list, thing, value, source } => {
                (document.add(&list, &thing, &value, source.as_deref())?, [Meaning::Remove { thing }, meaning])
            }
            Meaning::Remove { thing } => {
                let Some((list, index)) = document.find(&thing) else { return Ok(None) };
                let (value, source) = (document.thing(list, index).value, Some(document.source(list, index)));
                (document.remove(list, index), [Meaning::Add { list: list.into(), thing, value, source }, meaning])
            }
        };
        Ok(Some(Action::Revert {
            file,
            versions: [document.version, before],
            changes,
            meanings: meanings.map(Some).into(),
        }))
    }

    /// A scatter's seed is its place in its list unless it says otherwise, so those from the one that goes on are made to say.
    fn pin_seeds(&mut self, file: &str, leaving: &str, undoing: &mut Vec<Action>) -> Result<()> {
        let (document, path) = (self.document_mut(file)?, vec![Step::Key("seed".into())]);
        let entries = document.list("scatter").iter().enumerate().skip_while(|(_, entry)| entry.id != leaving);
        for (index, thing) in entries.map(|(index, entry)| (index, Some(entry.id.clone()))).collect::<Vec<_>>() {
            let pin = Meaning::Set { thing, path: path.clone(), value: index.into(), expected: Some(Value::Null) };
            if let Some(Action::Revert { file, versions, changes, .. }) = self.change(file.into(), pin)? {
                // If others have edited the file since, the places may differ, and so the seed stays.
                undoing.push(Action::Revert { file, versions, changes, meanings: Default::default() });
            }
        }
        Ok(())
    }

    fn replace(&mut self, file: String, [before, after]: [Option<Arc<[u8]>>; 2]) -> Result<Action> {
        let open = self.begin_using(&file)?;
        if open.bytes() != before {
            let how = if before.is_some() { "has been changed by someone else" } else { "is there already" };
            return Err(format!("`{file}` {how}, so it was left alone."));
        }
        open.take_up(&file, after.clone());
        self.painted.push((file.clone(), Runs::new()));
        Ok(Action::Replace { file, contents: [after, before] })
    }

    fn document_mut(&mut self, file: &str) -> Result<&mut Document> {
        match &mut self.begin_using(file)?.content {
            Content::Toml(Some(document), None) => Ok(document),
            Content::Toml(_, Some(error)) => Err(format!("`{file}` has an error, so it was left alone: {error}.")),
            _ => Err(format!("There is no file `{file}`.")),
        }
    }

    fn begin_using(&mut self, file: &str) -> Result<&mut OpenFile> {
        if !self.in_use.contains(file) {
            self.refresh(file)?;
            self.in_use.insert(file.into());
        }
        Ok(self.files.get_mut(file).expect("it has been read"))
    }

    fn refresh(&mut self, file: &str) -> Result<()> {
        let bytes = self.disk.read(file)?;
        let open = self.files.entry(file.into()).or_default();
        if open.on_disk.as_deref() != bytes.as_deref() {
            let was_painted = matches!(open.content, Content::Raster(_));
            open.on_disk = bytes.map(Arc::from);
            open.take_up(file, open.on_disk.clone());
            self.news.extend(was_painted.then(|| ToPage::Painted { file: file.into(), runs: Runs::new() }));
            self.news.extend(self.whole(file));
        }
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let mut saved: Vec<(&String, Option<Arc<[u8]>>)> = Vec::new();
        for file in &self.in_use {
            let (open, bytes) = (&self.files[file], self.files[file].bytes());
            let is_too_long = matches!(open.content, Content::Toml(..))
                && bytes.as_ref().is_some_and(|it| it.len() > MOST_TOML_BYTES);
            let result = match is_too_long {
                _ if bytes == open.on_disk => continue,
                true => Err(format!("`{file}` would be larger than 16 MiB.")),
                false => self.disk.replace(file, open.on_disk.as_deref(), bytes.as_deref()),
            };
            if result.is_err() {
                // If this fails too, the file is taken up as it is, as another program's would be.
                for (file, bytes) in saved {
                    self.disk.replace(file, bytes.as_deref(), self.files[file].on_disk.as_deref()).ok();
                }
                return result;
            }
            saved.push((file, bytes));
        }
        for (file, bytes) in saved {
            self.files.entry(file.clone()).and_modify(|open| open.on_disk = bytes);
        }
        Ok(())
    }

    /// Tells of what an edit has changed in a file.
    fn report(&mut self, file: String) {
        let was_replaced = self
            .news
            .iter()
            .any(|it| matches!(it, ToPage::Painted { file: other, runs } if *other == file && runs.is_empty()));
        let Some(Content::Toml(Some(document), None)) =
            self.files.get_mut(&file).map(|open| &mut open.content).filter(|_| !was_replaced)
        else {
            return self.news.extend(self.whole(&file));
        };
        let touched: BTreeSet<_> = document.touched.drain(..).collect();
        let rest = if touched.contains(&None) { document.get(None, &[]) } else { Value::Null };
        let mut gone: BTreeSet<(&str, &str)> =
            touched.iter().flatten().map(|(list, id)| (*list, id.as_str())).collect();
        let mut things = Vec::new();
        for list in gone.iter().map(|it| it.0).collect::<BTreeSet<_>>() {
            let present =
                document.list(list).iter().enumerate().filter(|(_, entry)| gone.remove(&(list, entry.id.as_str())));
            things.extend(present.map(|(index, _)| document.thing(list, index)));
        }
        things.extend(gone.into_iter().map(|(list, id)| ThingState {
            id: id.into(),
            list: list.into(),
            value: Value::Null,
        }));
        if !touched.is_empty() {
            self.news.push(ToPage::Changed(FileChange { file, is_whole: false, things, rest, error: None }));
        }
    }

    /// A file that is gone is told of as an empty one.
    fn whole(&self, file: &str) -> Option<ToPage> {
        let Content::Toml(document, error) = &self.files.get(file)?.content else { return None };
        let (things, rest) = document.as_ref().map(|it| (it.things(), it.get(None, &[]))).unwrap_or_default();
        Some(ToPage::Changed(FileChange { file: file.into(), is_whole: true, things, rest, error: error.clone() }))
    }
}

/// 2 and 2.0 are the same.
fn is_same(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => a.keys().chain(b.keys()).all(|key| is_same(&first[key], &second[key])),
        _ => first == second,
    }
}
