//! Finds the files of packages in a world's `node_modules`, and wraps those that are CommonJS as modules.

use std::path::Path;

use holm_format::Fault;
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
use serde_json::json;

use crate::Folder;

/// Starts a specifier that is a path from the top of the world's folder. Only the code that is written here has those.
pub(crate) const BY_PATH: &str = "holm-file:";

pub(crate) struct Packages {
    for_import: Resolver,
    for_require: Resolver,
}

pub(crate) fn is_in_package(path: &str) -> bool {
    path.split('/').any(|step| step == "node_modules")
}

impl Packages {
    /// Server scripts take a package's build for browsers too, since that needs nothing of Node's.
    pub(crate) fn new() -> Self {
        let texts = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect::<Vec<_>>();
        let options = |conditions: &[&str], mains: &[&str]| ResolveOptions {
            condition_names: texts(conditions),
            main_fields: texts(mains),
            alias_fields: vec![texts(&["browser"])],
            extensions: texts(&[".js", ".mjs", ".cjs", ".json", ".ts"]),
            node_path: false,
            ..ResolveOptions::default()
        };
        let for_import = Resolver::new(options(&["browser", "module", "import"], &["browser", "module", "main"]));
        let for_require = for_import.clone_with_options(options(&["browser", "require"], &["browser", "main"]));
        Self { for_import, for_require }
    }

    /// Returns the path of what a file imports, or none if its package says that browsers do without that.
    ///
    /// A folder that copies its files also keeps each answer, as if it were a file, so that a recording needs no resolver.
    pub(crate) fn resolve(
        &self,
        folder: &Folder,
        from: &str,
        specifier: &str,
        is_required: bool,
    ) -> Result<Option<String>, Fault> {
        let note = format!("node_modules/.resolved/{}", json!([from, specifier, is_required]));
        let path = match folder.root() {
            Some(root) => self.resolve_on_disk(root, from, specifier, is_required)?,
            None => String::from_utf8_lossy(folder.recall(&note).ok_or_else(|| not_installed(specifier))?).into_owned(),
        };
        folder.remember(note, path.clone().into_bytes());
        Ok(Some(path).filter(|path| !path.is_empty()))
    }

    fn resolve_on_disk(&self, root: &Path, from: &str, specifier: &str, is_required: bool) -> Result<String, Fault> {
        let root = root.canonicalize().map_err(|_| not_installed(specifier))?;
        let resolver = if is_required { &self.for_require } else { &self.for_import };
        let found = match resolver.resolve(root.join(from).parent().unwrap_or(&root), specifier) {
            Ok(found) => found.path().canonicalize().map_err(|_| not_installed(specifier))?,
            Err(ResolveError::Ignored(_)) => return Ok(String::new()),
            Err(ResolveError::NotFound(_)) if !is_part_of_node(specifier) => return Err(not_installed(specifier)),
            Err(ResolveError::NotFound(_)) => {
                let cause =
                    format!("cannot import `{specifier}`: it is a part of Node, and scripts do not run in that");
                return Err(Fault::new(cause, "use a package that also works in browsers"));
            }
            Err(error) => return Err(Fault { cause: format!("cannot import `{specifier}`: {error}"), help: None }),
        };
        let outside = |_| {
            Fault::new(format!("`{specifier}` is installed outside the world's folder"), "install it in that folder")
        };
        Ok(found.strip_prefix(&root).map_err(outside)?.to_string_lossy().replace('\\', "/"))
    }
}

/// This is asked last, since a package may replace a part of Node or do without it.
fn is_part_of_node(specifier: &str) -> bool {
    let resolver =
        Resolver::new(ResolveOptions { builtin_modules: true, modules: Vec::new(), ..ResolveOptions::default() });
    matches!(resolver.resolve("/", specifier), Err(ResolveError::Builtin { .. }))
}

fn not_installed(specifier: &str) -> Fault {
    let package: Vec<&str> = specifier.split('/').take(1 + usize::from(specifier.starts_with('@'))).collect();
    Fault::new(
        format!("cannot import `{specifier}`: the world's `node_modules` has no such package or file"),
        format!(
            "run `npm install {}` in the world's folder. A file of your own starts with ./ or ../",
            package.join("/")
        ),
    )
}

/// Returns what goes before and after the text of a CommonJS file. The first has no line break, so lines keep their numbers.
/// `required` has each specifier that could be found, with its path.
pub(crate) fn wrap_common_js(required: &[(String, Option<String>)]) -> [String; 2] {
    let (mut imports, mut table) = (String::new(), String::new());
    for (index, (specifier, path)) in required.iter().enumerate() {
        let value = match path {
            None => "({})".into(),
            Some(path) if path.ends_with(".json") => format!("holm{index}.default"),
            Some(_) => format!("holm{index}.holmRequire?.() ?? holm{index}"),
        };
        imports.extend(
            path.iter().map(|path| format!("import * as holm{index} from {};", json!(format!("{BY_PATH}{path}")))),
        );
        table += &format!("if (name === {}) return {value};", json!(specifier));
    }
    let require = format!("(name) => {{ {table} throw new Error(`cannot require ${{name}}`); }}");
    [
        format!(
            "{imports} var holmModule; export function holmRequire() {{ if (!holmModule) {{ holmModule = {{ exports: {{}} }}; (function (module, exports, require, global) {{"
        ),
        format!(
            "\n}}).call(holmModule.exports, holmModule, holmModule.exports, {require}, globalThis); }} return holmModule.exports; }}"
        ),
    ]
}

/// Returns a module that exports these names of a CommonJS file.
pub(crate) fn export_from_common_js(path: &str, names: &[String]) -> String {
    let mut code =
        format!("import {{ holmRequire }} from {}; const all = holmRequire();", json!(format!("{BY_PATH}{path}")));
    for (index, name) in names.iter().enumerate() {
        let value = if name == "default" {
            "all?.__esModule ? all.default : all".into()
        } else {
            format!("all[{}]", json!(name))
        };
        code += &format!("const export{index} = {value}; export {{ export{index} as {} }};", json!(name));
    }
    code
}
