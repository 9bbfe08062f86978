//! Texts that refer to something outside their table. The caller looks them up, and reports through their spans.

use super::{ValueType, text};
use crate::node::Node;
use crate::{Span, Type, same_name, suggest};

/// In "double quotes", the `\t` of "models\tree.glb" is a tab. These give what was meant.
const ESCAPES: [(char, &str); 6] =
    [('\t', "/t"), ('\r', "/r"), ('\n', "/n"), ('\u{8}', "/b"), ('\u{c}', "/f"), ('\u{1b}', "/e")];

/// The path of a file, which may not exist.
#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub span: Span,
}

pub(crate) struct FileType;

pub(crate) fn file() -> FileType {
    FileType
}

impl ValueType for FileType {
    type Value = File;

    fn read(&self, node: &Node) -> Option<File> {
        let path = ESCAPES.iter().fold(text().read(node)?, |path, (escape, meant)| path.replace(*escape, meant));
        Some(File { path, span: node.span.clone() })
    }

    fn describe(&self) -> Type {
        Type::File
    }
}

/// The name of something such as a kind, a map or a bone, which may not exist.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
    of: &'static str,
}

impl Name {
    /// Returns its index among `names`, or reports that it is not there.
    pub fn find_in(&self, names: &[impl AsRef<str>]) -> Option<usize> {
        self.find_as(self.of, names)
    }

    /// Like [`Name::find_in`], for a name whose table does not say what it is `of`.
    pub fn find_as(&self, of: &str, names: &[impl AsRef<str>]) -> Option<usize> {
        let (text, names) = (self.text.trim(), || names.iter().map(AsRef::as_ref));
        let found = names().position(|name| name == text).or_else(|| names().position(|name| same_name(name, text)));
        if found.is_none() {
            self.span.report(format!("there is no {of} `{text}`"), suggest(text, &names().collect::<Vec<_>>()));
        }
        found
    }
}

pub(crate) struct NameType(&'static str);

/// `of` completes the error "there is no …".
pub(crate) fn name(of: &'static str) -> NameType {
    NameType(of)
}

impl ValueType for NameType {
    type Value = Name;

    fn read(&self, node: &Node) -> Option<Name> {
        Some(Name { text: text().read(node)?, span: node.span.clone(), of: self.0 })
    }

    fn describe(&self) -> Type {
        Type::Name { of: self.0 }
    }
}
