//! Reads the numbers behind an accessor. The `gltf` crate's own reader panics on a file that lies.

use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, Root};

use crate::{ImportError, MAX_TRIANGLES, damaged};

pub(crate) fn read<const N: usize>(
    root: &Root,
    binary: &[u8],
    index: Index<Accessor>,
) -> Result<Vec<[f64; N]>, ImportError> {
    let accessor = root.get(index).ok_or(damaged("a mesh uses a missing accessor"))?;
    if accessor.count.0 > 3 * MAX_TRIANGLES as u64 {
        return Err(ImportError::TooLarge("4,000,000 triangles"));
    }
    let Checked::Valid(component) = accessor.component_type else { return Err(damaged("an unknown number type")) };
    let source = Source { root, binary, component: component.0, is_normalised: accessor.normalized };
    let mut items = match accessor.buffer_view {
        Some(view) => source.items(view, accessor.byte_offset.unwrap_or_default(), accessor.count)?,
        None => vec![[0.0; N]; accessor.count.0 as usize],
    };
    if let Some(sparse) = &accessor.sparse {
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err(damaged("an unknown number type"));
        };
        let count = USize64(sparse.count.0.min(accessor.count.0));
        let places = Source { component: component.0, is_normalised: false, ..source };
        let places = places.items::<1>(sparse.indices.buffer_view, sparse.indices.byte_offset, count)?;
        for ([place], value) in
            places.into_iter().zip(source.items(sparse.values.buffer_view, sparse.values.byte_offset, count)?)
        {
            *items.get_mut(place as usize).ok_or(damaged("a sparse value out of range"))? = value;
        }
    }
    Ok(items)
}

#[derive(Clone, Copy)]
struct Source<'a> {
    root: &'a Root,
    binary: &'a [u8],
    component: ComponentType,
    is_normalised: bool,
}

impl Source<'_> {
    fn items<const N: usize>(
        &self,
        view: Index<View>,
        offset: USize64,
        count: USize64,
    ) -> Result<Vec<[f64; N]>, ImportError> {
        let view = self.root.get(view).ok_or(damaged("an accessor uses a missing view"))?;
        let size = self.component.size();
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(size * N);
        let in_view = self.binary.get(view.byte_offset.unwrap_or_default().0 as usize..);
        let bytes =
            in_view.and_then(|bytes| bytes.get(offset.0 as usize..view.byte_length.0 as usize)).unwrap_or_default();
        let items = bytes.chunks(stride).take(count.0 as usize).filter(|item| item.len() >= size * N);
        let items: Vec<_> = items.map(|item| std::array::from_fn(|part| self.number(&item[part * size..]))).collect();
        if items.len() as u64 == count.0 { Ok(items) } else { Err(damaged("a mesh has less data than it says")) }
    }

    fn number(&self, bytes: &[u8]) -> f64 {
        let (value, full_scale): (f64, f64) = match self.component {
            ComponentType::I8 => ((bytes[0] as i8).into(), 127.0),
            ComponentType::U8 => (bytes[0].into(), 255.0),
            ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), 32_767.0),
            ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), 65_535.0),
            ComponentType::U32 => (u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), 1.0),
            ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        };
        if self.is_normalised { (value / full_scale).max(-1.0) } else { value }
    }
}
