//! Finds and compiles a script and all that it imports.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use holm_format::{Fault, File, Source};
use holm_script::{Compiled, Failure, Library, MAX_SCRIPT_BYTES, Module, STACK_BYTES, SyntaxError, Target, compile};

use crate::{Folder, Problem};

const MAX_MODULES: usize = 1000;
/// The compiler recurses once for each level of nesting, and at worst every byte is a level.
const STACK_BYTES_PER_BYTE: usize = 4096;
const ENDINGS: [&str; 4] = [".ts", ".js", ".mjs", ".json"];

/// Where a script runs, which decides what it may import.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Server,
    Client,
    Test,
}

pub(crate) struct Scripts<'a> {
    folder: &'a Folder,
    side: Side,
    /// Every module that has been asked for, in that order.
    pub(crate) paths: Vec<String>,
    pub(crate) library: Library,
    pub(crate) problems: Vec<Problem>,
    imports: BTreeMap<String, Vec<String>>,
}

impl<'a> Scripts<'a> {
    pub(crate) fn new(folder: &'a Folder, side: Side) -> Self {
        let (paths, library, problems, imports) = Default::default();
        Self { folder, side, paths, library, problems, imports }
    }

    /// Adds the script that a key names, and returns its path.
    pub(crate) fn add_named(&mut self, file: &File) -> Option<String> {
        let path = self.find(file.span.source().path(), &file.path).map_err(|fault| file.span.fail(fault)).ok()?;
        self.add(&path);
        Some(path)
    }

    pub(crate) fn add(&mut self, path: &str) {
        let mut next = self.paths.len();
        self.enlist(path);
        while let Some(path) = self.paths.get(next).cloned() {
            next += 1;
            match self.folder.open(&path, MAX_SCRIPT_BYTES as u64 >> 20) {
                Ok(source) => {
                    let compiled = source.text().and_then(|text| self.compile(&source, text));
                    let module =
                        compiled.zip(source.text()).map(|(compiled, text)| Module::new(Arc::clone(text), compiled));
                    self.library.0.extend(module.map(|module| (path, module)));
                    self.problems.extend(source.take_problems());
                }
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    /// Whether a word occurs in any of these modules, or in those that they import.
    pub(crate) fn mentions(&self, entries: &[String], word: &str) -> bool {
        let (mut reached, mut next) = (entries.iter().collect::<Vec<_>>(), 0);
        while let Some(path) = reached.get(next) {
            let imports = self.imports.get(*path).into_iter().flatten();
            reached.extend(imports.filter(|it| !reached.contains(it)).collect::<Vec<_>>());
            next += 1;
        }
        reached.iter().filter_map(|path| self.library.0.get(*path)).any(|module| module.source.contains(word))
    }

    fn compile(&mut self, source: &Source, text: &str) -> Option<Compiled> {
        let (path, mut faults) = (source.path(), Vec::new());
        let prefix = if path.to_lowercase().ends_with(".json") { "export default " } else { "" };
        let target = if self.side == Side::Server { Target::Room } else { Target::Plain };
        let resolve = |specifier: &str, span: Range<usize>| {
            self.resolve(path, specifier).map_err(|fault| faults.push((span, fault))).unwrap_or_default()
        };
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES + text.len() * STACK_BYTES_PER_BYTE);
        let compiled = std::thread::scope(|scope| {
            builder.spawn_scoped(scope, || compile(&format!("{prefix}{text}"), target, resolve)).ok()?.join().ok()
        });
        let too_large =
            || vec![SyntaxError { cause: "there is not enough memory to compile this".into(), help: None, span: 0..0 }];
        let compiled = compiled.unwrap_or_else(|| Err(too_large())).map_err(|errors| {
            faults.extend(errors.into_iter().map(|SyntaxError { cause, help, span }| (span, Fault { cause, help })));
        });
        for (span, fault) in faults {
            let [start, end] = [span.start, span.end].map(|at| at.saturating_sub(prefix.len()).min(text.len()));
            source.report(start..end, fault);
        }
        compiled.ok()
    }

    fn resolve(&mut self, from: &str, specifier: &str) -> Result<String, Fault> {
        let (cause, help) = match (specifier, self.side) {
            ("holm", Side::Server) => return Ok("holm:holm".into()),
            ("holm/test", Side::Test) => return Ok("holm:test".into()),
            ("holm", Side::Client) => {
                ("a server script is never sent to browsers", "move what both sides need to a file of its own")
            }
            ("holm", Side::Test) => {
                ("a test cannot run a server script itself", "move what both need to a file of its own")
            }
            ("holm/test", _) => ("only tests can import `holm/test`", "name the file something.test.ts"),
            ("holm/client", _) => ("`holm/client` has only types", "write `import type { Page } from \"holm/client\"`"),
            ("three", Side::Client) => {
                ("three.js is not imported", "your script's function is given it, as `page.THREE`")
            }
            _ if specifier.starts_with(['.', '/']) => {
                let path = self.find(from, specifier)?;
                let index =
                    self.enlist(&path).ok_or_else(|| Fault::new("there are over 1,000 scripts", "merge some"))?;
                self.imports.entry(from.into()).or_default().push(path.clone());
                return Ok(if self.side == Side::Client { format!("./{index}.js") } else { path });
            }
            _ => (
                "scripts cannot import packages, or reach files or the network",
                "a file of your own starts with ./ or ../",
            ),
        };
        Err(Fault::new(format!("cannot import `{specifier}`: {cause}"), help))
    }

    fn enlist(&mut self, path: &str) -> Option<usize> {
        self.paths.iter().position(|known| known == path).or_else(|| {
            (self.paths.len() < MAX_MODULES).then(|| self.paths.push(path.into()))?;
            Some(self.paths.len() - 1)
        })
    }

    /// Resolves an import as TypeScript does: it tries the name with and without an ending, and takes `.js` to mean `.ts`.
    fn find(&self, from: &str, written: &str) -> Result<String, Fault> {
        let has_ending = ENDINGS.iter().any(|ending| written.to_lowercase().ends_with(ending));
        let stem = written.strip_suffix(".js").unwrap_or(written);
        let exact = if has_ending { written.to_owned() } else { format!("{written}.ts") };
        self.folder.find(from, &exact).or_else(|fault| {
            let others = [".ts", ".js", "/index.ts"].map(|ending| format!("{stem}{ending}"));
            others.iter().find_map(|other| self.folder.find(from, other).ok()).ok_or(fault)
        })
    }
}

/// A script's failure, with the line at which it happened.
pub fn script_problem(failure: &Failure, library: &Library) -> Problem {
    let (file, line, column) = failure.places.first().cloned().unwrap_or_default();
    let place = library.0.get(&file).filter(|_| line > 0).map(|module| {
        let start: usize = module.source.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        let text = module.source[start..].lines().next().unwrap_or_default();
        let offset = text.char_indices().nth(column as usize - 1).map_or(0, |(offset, _)| offset);
        (Arc::clone(&module.source), start + offset..start + text.len())
    });
    let callers = failure.places.iter().skip(1).take(3).map(|(file, line, _)| format!("called from {file}:{line}"));
    let help = Some(callers.collect::<Vec<_>>().join(", ")).filter(|help| !help.is_empty());
    Problem { file, cause: failure.message.clone(), help, place, is_warning: false }
}
