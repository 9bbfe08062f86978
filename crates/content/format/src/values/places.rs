//! Places, paths and sizes, which a side view writes with fewer numbers.

use std::ops::RangeInclusive;

use super::numbers::PreciseType;
use super::{ValueType, numbers, read_each, spread};
use crate::node::Node;
use crate::{Bounds, Span, Type};

const COORDINATE: RangeInclusive<f64> = -100_000.0..=100_000.0;
const BOX_SIDE: RangeInclusive<f32> = 0.001..=200_000.0;
const MOST_STOPS: usize = 256;

#[derive(Clone, Debug)]
pub struct Place {
    pub coordinates: Coordinates,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    /// These are `[x, z]` on the ground, or `[x, y]` in a side view.
    Two([f64; 2]),
    Three([f64; 3]),
}

pub(crate) struct PlaceType;

pub(crate) fn place() -> PlaceType {
    PlaceType
}

impl ValueType for PlaceType {
    type Value = Place;

    fn read(&self, node: &Node) -> Option<Place> {
        let Some(items) = node.as_items().filter(|items| matches!(items.len(), 2 | 3)) else {
            let forms = if node.is_side_view { "[x, y]" } else { "[x, z] for a place on the ground, or [x, y, z]" };
            return node.span.expected(forms);
        };
        let numbers = read_each(&PreciseType(COORDINATE), &items)?;
        let coordinates = match numbers[..] {
            [x, y, z] => Coordinates::Three([x, y, z]),
            _ => Coordinates::Two([numbers[0], numbers[1]]),
        };
        Some(Place { coordinates, span: node.span.clone() })
    }

    fn describe(&self) -> Type {
        Type::Place { bounds: Bounds::of(&COORDINATE) }
    }
}

pub(crate) struct PathType {
    fewest: usize,
}

/// A list of at least `fewest` places.
pub(crate) fn path(fewest: usize) -> PathType {
    PathType { fewest }
}

impl ValueType for PathType {
    type Value = Vec<Place>;

    fn read(&self, node: &Node) -> Option<Vec<Place>> {
        let items = node.as_items().unwrap_or_default();
        // A single place is a list too, and deserves one error rather than one for each of its numbers.
        let is_nested = items.first().is_some_and(|first| first.raw.is_array());
        if !is_nested || !(self.fewest..=MOST_STOPS).contains(&items.len()) {
            return node.span.expected(&format!("{} to {MOST_STOPS} places, as in [[0, 0], [10, 5]]", self.fewest));
        }
        read_each(&place(), &items)
    }

    fn describe(&self) -> Type {
        Type::List { of: place().describe().into(), fewest: self.fewest, most: Some(MOST_STOPS) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoxSize {
    /// Only a side view may leave out the depth.
    Flat([f32; 2]),
    Full([f32; 3]),
}

pub(crate) struct BoxSizeType;

pub(crate) fn box_size() -> BoxSizeType {
    BoxSizeType
}

impl ValueType for BoxSizeType {
    type Value = BoxSize;

    fn read(&self, node: &Node) -> Option<BoxSize> {
        if node.is_side_view && node.raw.as_array().is_some_and(|items| items.len() == 2) {
            numbers(BOX_SIDE, "[4, 2]").read(node).map(BoxSize::Flat)
        } else {
            spread(BOX_SIDE, "[4, 2, 0.5]").read(node).map(BoxSize::Full)
        }
    }

    fn describe(&self) -> Type {
        Type::Numbers { bounds: Bounds::of(&BOX_SIDE), fewest: 2, most: 3, spreads: true }
    }
}
