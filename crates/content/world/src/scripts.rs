//! Finds and compiles a script and all that it imports.

use std::collections::BTreeMap;
use std::sync::Arc;

use holm_format::{Fault, File, Source};
use holm_script::{
    Compiled, Failure, Import, Library, MAX_SCRIPT_BYTES, Module, STACK_BYTES, SyntaxError, Target, compile,
};

use crate::packages::{BY_PATH, Packages, export_from_common_js, is_in_package, wrap_common_js};
use crate::{Folder, Problem};

const MAX_MODULES: usize = 10_000;
/// The compiler recurses once for each level of nesting, and at worst every byte is a level.
const STACK_BYTES_PER_BYTE: usize = 4096;
/// Packages test this to leave out their checks. What replaces it is as long, so that places in the text stay as they are.
const NODE_ENV: [&str; 2] = ["process.env.NODE_ENV", "\"production\"        "];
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
    packages: Packages,
    /// The files of packages that have been looked at. Each that is CommonJS has what it requires.
    common_js: BTreeMap<String, Option<Vec<String>>>,
    /// The modules that are in no file.
    generated: BTreeMap<String, String>,
}

impl<'a> Scripts<'a> {
    pub(crate) fn new(folder: &'a Folder, side: Side) -> Self {
        let (paths, library, problems, imports, common_js, generated) = Default::default();
        Self { folder, side, paths, library, problems, imports, packages: Packages::new(), common_js, generated }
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
            let generated = self.generated.get(&path).map(|code| Ok(Source::new(path.clone(), code.as_bytes())));
            match generated.unwrap_or_else(|| self.folder.open(&path, MAX_SCRIPT_BYTES as u64 >> 20)) {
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
        let [prefix, suffix] = self.wrapping_of(path);
        let body = if is_in_package(path) { text.replace(NODE_ENV[0], NODE_ENV[1]) } else { text.into() };
        let target = if self.side == Side::Server { Target::Room } else { Target::Plain };
        let resolve = |import: Import| {
            self.resolve(path, &import).map_err(|fault| faults.push((import.span, fault))).unwrap_or_default()
        };
        let compiled = compile_deeply(&format!("{prefix}{body}{suffix}"), target, resolve);
        let compiled = compiled.map_err(|errors| {
            faults.extend(errors.into_iter().map(|SyntaxError { cause, help, span }| (span, Fault { cause, help })));
        });
        for (span, fault) in faults {
            let [start, end] = [span.start, span.end].map(|at| at.saturating_sub(prefix.len()).min(text.len()));
            source.report(start..end, fault);
        }
        compiled.ok()
    }

    /// Returns what goes before and after a file's text to make it a module.
    fn wrapping_of(&mut self, path: &str) -> [String; 2] {
        if path.to_lowercase().ends_with(".json") && !self.generated.contains_key(path) {
            return ["export default ".into(), String::new()];
        }
        let Some(specifiers) = self.requires_of(path) else { return Default::default() };
        // One that cannot be found is an error only if it is reached, since packages try for what only Node has.
        let find = |specifier: String| {
            Some((specifier.clone(), self.packages.resolve(self.folder, path, &specifier, true).ok()?))
        };
        wrap_common_js(&specifiers.into_iter().filter_map(find).collect::<Vec<_>>())
    }

    /// Returns what a file requires, or none unless it is a package's and is CommonJS.
    fn requires_of(&mut self, path: &str) -> Option<Vec<String>> {
        if !is_in_package(path) || path.ends_with(".json") || self.generated.contains_key(path) {
            return None;
        }
        let look = || {
            let source = self.folder.open(path, MAX_SCRIPT_BYTES as u64 >> 20).ok()?;
            let compiled = compile_deeply(source.text()?, Target::Plain, |_| String::new()).ok()?;
            (!compiled.is_module).then(|| compiled.usage.requires.into_iter().map(|(specifier, _)| specifier).collect())
        };
        self.common_js.entry(path.into()).or_insert_with(look).clone()
    }

    fn resolve(&mut self, from: &str, import: &Import) -> Result<String, Fault> {
        let specifier = import.specifier;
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
            ("three", Side::Client) if !is_in_package(from) => {
                ("three.js is not imported", "your script's function is given it, as `page.THREE`")
            }
            _ => {
                let path = self.find_imported(from, import)?;
                let index =
                    self.enlist(&path).ok_or_else(|| Fault::new("there are over 10,000 scripts", "merge some"))?;
                self.imports.entry(from.into()).or_default().push(path.clone());
                return Ok(if self.side == Side::Client { format!("./{index}.js") } else { path });
            }
        };
        Err(Fault::new(format!("cannot import `{specifier}`: {cause}"), help))
    }

    fn find_imported(&mut self, from: &str, Import { specifier, names, .. }: &Import) -> Result<String, Fault> {
        if let Some(path) = specifier.strip_prefix(BY_PATH).filter(|_| is_in_package(from)) {
            return Ok(path.into());
        } else if specifier.starts_with(['.', '/']) && !is_in_package(from) {
            return self.find(from, specifier);
        }
        let (path, code) = match self.packages.resolve(self.folder, from, specifier, false)? {
            None => ("node_modules/.empty".into(), "export default {};".into()),
            Some(path) if self.requires_of(&path).is_none() => return Ok(path),
            Some(path) => {
                let cause = format!("`{specifier}` is a CommonJS package, so it cannot be imported with `*`");
                let mut names =
                    names.clone().ok_or_else(|| Fault::new(cause, "import its default, or name what you need"))?;
                names.sort();
                names.dedup();
                (format!("{path}?{}", names.join(",")), export_from_common_js(&path, &names))
            }
        };
        self.generated.insert(path.clone(), code);
        Ok(path)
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

/// Compiles on a thread whose stack is large enough for any nesting.
fn compile_deeply(
    text: &str,
    target: Target,
    resolve: impl FnMut(Import) -> String + Send,
) -> Result<Compiled, Vec<SyntaxError>> {
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES + text.len() * STACK_BYTES_PER_BYTE);
    let compiled =
        std::thread::scope(|scope| builder.spawn_scoped(scope, || compile(text, target, resolve)).ok()?.join().ok());
    let too_large =
        || vec![SyntaxError { cause: "there is not enough memory to compile this".into(), help: None, span: 0..0 }];
    compiled.unwrap_or_else(|| Err(too_large()))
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
