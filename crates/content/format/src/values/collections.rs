//! Lists, and tables whose keys are the author's own names.

use std::collections::HashSet;

use super::ValueType;
use crate::node::Node;
use crate::{Span, Type};

pub(crate) struct ListType<V> {
    item: V,
    limit: Option<(usize, &'static str)>,
}

/// A single value, such as a `[prop]` in place of a `[[prop]]`, is a list of one. Items that are refused are left out.
pub(crate) fn list<V: ValueType>(item: V) -> ListType<V> {
    ListType { item, limit: None }
}

impl<V> ListType<V> {
    /// The first item beyond `most` is reported with `cause`, and the rest are not read.
    pub(crate) fn at_most(self, most: usize, cause: &'static str) -> Self {
        Self { limit: Some((most, cause)), ..self }
    }
}

impl<V: ValueType> ValueType for ListType<V> {
    type Value = Vec<V::Value>;

    fn read(&self, node: &Node) -> Option<Self::Value> {
        let Some(mut items) = node.as_items() else { return self.item.read(node).map(|only| vec![only]) };
        if let Some((most, cause)) = self.limit
            && let Some(extra) = items.get(most)
        {
            extra.span.report(cause, "remove some");
            items.truncate(most);
        }
        let items = items.iter().take_while(|_| !node.span.source().has_too_many_errors());
        Some(items.filter_map(|item| self.item.read(item)).collect())
    }

    fn describe(&self) -> Type {
        let list = Type::List { of: self.item.describe().into(), fewest: 0, most: self.limit.map(|(most, _)| most) };
        match self.item.describe() {
            // A single table is forgiven but not advertised, since an author could not add a second one below it.
            Type::Table { .. } => list,
            // A bare list of numbers would be read as several items.
            Type::Numbers { .. } => list,
            item => Type::Either { options: vec![item, list] },
        }
    }
}

/// One entry of a table such as `[kinds]`.
#[derive(Clone, Debug)]
pub struct Named<T> {
    pub name: String,
    pub span: Span,
    /// An entry whose value was refused keeps its name, so that references to it are not reported too.
    pub value: Option<T>,
}

pub(crate) struct NamedType<V> {
    item: V,
    most: usize,
    too_many: Option<&'static str>,
    is_case_sensitive: bool,
}

/// At most `most` entries, in the order of the file. No two names may differ only in letter case.
pub(crate) fn named<V: ValueType>(item: V, most: usize) -> NamedType<V> {
    NamedType { item, most, too_many: None, is_case_sensitive: false }
}

impl<V> NamedType<V> {
    /// Allows names that differ only in letter case, for those that become properties in scripts.
    pub(crate) fn case_sensitive(self) -> Self {
        Self { is_case_sensitive: true, ..self }
    }

    /// Replaces the usual error for too many entries.
    pub(crate) fn too_many(self, cause: &'static str) -> Self {
        Self { too_many: Some(cause), ..self }
    }
}

impl<V: ValueType> ValueType for NamedType<V> {
    type Value = Vec<Named<V::Value>>;

    fn read(&self, node: &Node) -> Option<Self::Value> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for (name, entry) in node.entries()?.iter() {
            if found.len() == self.most {
                let usual = format!("there can be at most {} {}", self.most, node.span.key());
                entry.span.report(self.too_many.unwrap_or(&usual), "remove some");
                break;
            }
            if !self.is_case_sensitive && !seen.insert(name.to_lowercase()) {
                entry.span.report(format!("`{name}` is there twice, in different letter case"), "rename one");
            }
            found.push(Named { name: name.into(), value: self.item.read(&entry), span: entry.span });
        }
        Some(found)
    }

    fn describe(&self) -> Type {
        Type::Named { of: self.item.describe().into(), most: Some(self.most) }
    }
}
