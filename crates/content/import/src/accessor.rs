//! The numbers behind glTF's accessors, and the budget that keeps a small file from asking for a lot of memory.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use crate::{ImportError, MAX_MODEL_BYTES, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    pub(crate) fn from_code(code: usize) -> Option<Self> {
        [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32].into_iter().find(|it| *it as usize == code)
    }

    pub(crate) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    pub(crate) fn read(self, bytes: &[u8]) -> f32 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32,
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    pub(crate) fn write(self, value: f32, out: &mut Vec<u8>) {
        let bits = if self == Self::F32 { value.to_bits() } else { value as i32 as u32 };
        out.extend_from_slice(&bits.to_le_bytes()[..self.size()]);
    }

    fn full_scale(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 | Self::F32 => 1.0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Accessor {
    /// The values as the file stores them, so that quantised data stays small. Every index below the limit on vertices is exact
    /// in an `f32`.
    pub(crate) values: Vec<f32>,
    pub(crate) width: usize,
    pub(crate) component: Component,
    pub(crate) is_normalised: bool,
}

pub(crate) const TYPES: [(&str, usize); 6] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT3", 9), ("MAT4", 16)];

impl Accessor {
    pub(crate) fn new(width: usize, values: Vec<f32>) -> Self {
        Self { values, width, component: Component::F32, is_normalised: false }
    }

    /// Stores whole numbers in the smallest type that holds them. A type's largest value is reserved, so it is never used.
    pub(crate) fn whole(width: usize, values: Vec<f32>) -> Self {
        let most = values.iter().copied().fold(0.0, f32::max);
        let fitting = [Component::U8, Component::U16].into_iter().find(|it| most < it.full_scale());
        Self { component: fitting.unwrap_or(Component::U32), ..Self::new(width, values) }
    }

    pub(crate) fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// Returns the numbers that the values stand for, with any normalisation undone.
    pub(crate) fn real(&self) -> Vec<f32> {
        self.values.iter().map(|value| self.real_value(*value)).collect()
    }

    pub(crate) fn real_item(&self, index: usize) -> impl Iterator<Item = f32> {
        self.values[index * self.width..][..self.width].iter().map(|value| self.real_value(*value))
    }

    fn real_value(&self, value: f32) -> f32 {
        if self.is_normalised { (value / self.component.full_scale()).max(-1.0) } else { value }
    }
}

pub(crate) struct Accessors {
    list: Vec<Accessor>,
    numbers_left: Cell<usize>,
}

impl Default for Accessors {
    fn default() -> Self {
        Self { list: Vec::new(), numbers_left: Cell::new(MAX_MODEL_BYTES / 4) }
    }
}

impl Accessors {
    /// Charges the budget. Call this before allocating or processing this many numbers.
    pub(crate) fn spend(&self, numbers: usize) -> Result<()> {
        let left = self.numbers_left.get().checked_sub(numbers);
        self.numbers_left.set(left.ok_or(ImportError::TooLarge("256 MiB of vertices and keys, once unpacked"))?);
        Ok(())
    }

    pub(crate) fn renew_budget(&mut self) {
        self.numbers_left = Self::default().numbers_left;
    }

    pub(crate) fn add(&mut self, accessor: Accessor) -> Result<usize> {
        self.spend(accessor.values.len() + 16)?;
        Ok(self.add_paid(accessor))
    }

    pub(crate) fn add_paid(&mut self, accessor: Accessor) -> usize {
        self.list.push(accessor);
        self.list.len() - 1
    }

    pub(crate) fn floats(&mut self, width: usize, values: Vec<f32>) -> Result<usize> {
        self.add(Accessor::new(width, values))
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn at(&self, reference: &serde_json::Value) -> Option<&Accessor> {
        self.list.get(crate::tree::index(reference)?)
    }
}

impl Index<usize> for Accessors {
    type Output = Accessor;

    fn index(&self, index: usize) -> &Accessor {
        &self.list[index]
    }
}

impl IndexMut<usize> for Accessors {
    fn index_mut(&mut self, index: usize) -> &mut Accessor {
        &mut self.list[index]
    }
}
