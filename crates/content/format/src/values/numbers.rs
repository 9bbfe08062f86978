//! Numbers, and short lists of them.

use std::ops::RangeInclusive;

use super::{ValueType, read_each};
use crate::node::Node;
use crate::{Bounds, Type};

fn read_number(node: &Node) -> Option<f64> {
    node.as_number().or_else(|| node.span.expected("a number, without quotes or units"))
}

fn without_fraction(number: f64, node: &Node) -> Option<i64> {
    if number.fract() == 0.0 { Some(number as i64) } else { node.span.expected("a whole number") }
}

pub(crate) struct NumberType(Option<RangeInclusive<f32>>);

pub(crate) fn number(range: RangeInclusive<f32>) -> NumberType {
    NumberType(Some(range))
}

/// An angle in degrees, of up to a full turn either way.
pub(crate) fn angle() -> NumberType {
    number(-360.0..=360.0)
}

/// Its range depends on other keys, so the caller checks it with [`Span::within`](crate::Span::within).
pub(crate) fn any_number() -> NumberType {
    NumberType(None)
}

impl ValueType for NumberType {
    type Value = f32;

    fn read(&self, node: &Node) -> Option<f32> {
        // It is rounded as the bounds were, so that 0.1 is within a range that starts at 0.1.
        let number = read_number(node)? as f32;
        match &self.0 {
            Some(range) => node.span.within(number, range),
            None => Some(number),
        }
    }

    fn describe(&self) -> Type {
        Type::Number { bounds: self.0.as_ref().map(Bounds::of) }
    }
}

/// A number that keeps all of its precision.
pub(super) struct PreciseType(pub(super) RangeInclusive<f64>);

/// A number that a script will use. Every whole one in this range is exact in JavaScript.
pub(super) fn script_number() -> PreciseType {
    PreciseType(-1e15..=1e15)
}

impl ValueType for PreciseType {
    type Value = f64;

    fn read(&self, node: &Node) -> Option<f64> {
        node.span.within(read_number(node)?, &self.0)
    }

    fn describe(&self) -> Type {
        Type::Number { bounds: Some(Bounds::of(&self.0)) }
    }
}

pub(crate) struct WholeType(RangeInclusive<u32>);

pub(crate) fn whole(range: RangeInclusive<u32>) -> WholeType {
    WholeType(range)
}

impl ValueType for WholeType {
    type Value = u32;

    fn read(&self, node: &Node) -> Option<u32> {
        let number = PreciseType(f64::from(*self.0.start())..=f64::from(*self.0.end())).read(node)?;
        Some(without_fraction(number, node)? as u32)
    }

    fn describe(&self) -> Type {
        Type::Whole { bounds: Some(Bounds::of(&self.0)) }
    }
}

pub(crate) struct AnyWholeType;

/// Its range depends on other keys, as that of [`any_number`] does.
pub(crate) fn any_whole() -> AnyWholeType {
    AnyWholeType
}

impl ValueType for AnyWholeType {
    type Value = i64;

    fn read(&self, node: &Node) -> Option<i64> {
        without_fraction(read_number(node)?, node)
    }

    fn describe(&self) -> Type {
        Type::Whole { bounds: None }
    }
}

pub(crate) struct NumbersType<const N: usize> {
    range: RangeInclusive<f32>,
    example: &'static str,
    spreads: bool,
}

/// A list of `N` numbers, written like `example`.
pub(crate) fn numbers<const N: usize>(range: RangeInclusive<f32>, example: &'static str) -> NumbersType<N> {
    NumbersType { range, example, spreads: false }
}

/// A list of `N` numbers, or one number that stands for all of them.
pub(crate) fn spread<const N: usize>(range: RangeInclusive<f32>, example: &'static str) -> NumbersType<N> {
    NumbersType { range, example, spreads: true }
}

impl<const N: usize> ValueType for NumbersType<N> {
    type Value = [f32; N];

    fn read(&self, node: &Node) -> Option<[f32; N]> {
        let each = number(self.range.clone());
        match node.as_items() {
            Some(items) if items.len() == N => read_each(&each, &items)?.try_into().ok(),
            None if self.spreads => Some([each.read(node)?; N]),
            _ => node.span.expected(&format!("a list like {}", self.example)),
        }
    }

    fn describe(&self) -> Type {
        Type::Numbers { bounds: Bounds::of(&self.range), fewest: N, most: N, spreads: self.spreads }
    }
}
