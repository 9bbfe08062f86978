//! All that a world declares about its saved data.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Serialize;

use crate::key::{ENTITIES, INSTANCES, WEBHOOKS};
use crate::{Key, Scope, Shape, Value};

/// The shape of `Score` in the script runtime's `leaderboard.ts`. The store indexes every field but the name.
static SCORE: LazyLock<Arc<Shape>> = LazyLock::new(|| {
    let texts = ["board", "name"].map(|key| (key.into(), Shape::Text { initial: String::new() }.into()));
    let numbers = ["bucket", "score", "tiebreak"].map(|key| (key.into(), Shape::Number { initial: 0.0 }.into()));
    Shape::Record { fields: texts.into_iter().chain(numbers).collect() }.into()
});

/// The shape of `TEXTS` in the script runtime's `shapes.ts`, in which Holm keeps JSON of its own.
static TEXTS: LazyLock<Arc<Shape>> = LazyLock::new(|| {
    let table = Shape::Table { of: Shape::Text { initial: String::new() }.into() };
    Shape::Record { fields: [("all".into(), table.into())].into() }.into()
});

#[derive(Clone, Default, Serialize, ts_rs::TS)]
pub struct Schema {
    pub player: Arc<Shape>,
    pub party: Arc<Shape>,
    pub map: Arc<Shape>,
    pub instance: Arc<Shape>,
    pub world: Arc<Shape>,
    /// The shape of the entries of each collection.
    pub collections: BTreeMap<String, Arc<Shape>>,
    pub leaderboards: BTreeMap<String, Leaderboard>,
}

#[derive(Clone, Copy, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Leaderboard {
    pub is_lowest_first: bool,
    pub keep: Keep,
}

/// What becomes of a score when the same player submits another.
#[derive(Clone, Copy, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    Best,
    Latest,
    Sum,
}

/// A document's value, with the shape that it is known to have.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub value: Value,
    pub shape: Arc<Shape>,
}

impl Schema {
    /// An entry of a collection that is no longer declared has no fields that a script can see.
    pub fn shape_of(&self, key: &Key) -> Arc<Shape> {
        Arc::clone(match key.scope() {
            Scope::World => &self.world,
            Scope::Map => &self.map,
            Scope::Party => &self.party,
            Scope::Player => &self.player,
            Scope::Score => &SCORE,
            Scope::Entry if key.rest().starts_with(INSTANCES) => &self.instance,
            Scope::Entry if key.rest().starts_with(ENTITIES) || key.rest().starts_with(WEBHOOKS) => &TEXTS,
            Scope::Entry => {
                let name = key.rest().split('/').next().unwrap_or_default();
                let found = self.collections.iter().find(|(other, _)| other.to_lowercase() == name);
                return found.map(|(_, shape)| Arc::clone(shape)).unwrap_or_default();
            }
        })
    }
}

impl Document {
    /// Converts a value from the store, which any earlier declaration may have written, to the current shape.
    pub fn adopt(value: &Value, shape: Arc<Shape>) -> Self {
        Self { value: if value.is_null() { Value::Null } else { shape.adopt(value) }, shape }
    }

    /// Converts the document to a shape. This costs nothing if it has that shape already.
    pub fn with_shape(&self, shape: Arc<Shape>) -> Self {
        if self.shape == shape { Self { value: self.value.clone(), shape } } else { Self::adopt(&self.value, shape) }
    }

    /// What a script would read, with the defaults for a document that has never been saved.
    pub fn visible(&self) -> Value {
        self.shape.visible(&self.value)
    }
}
