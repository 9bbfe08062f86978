//! Reads the numbers of each accessor, through its view, from the buffers.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use super::compression;
use crate::accessor::{Accessor, Component, TYPES};
use crate::document::Document;
use crate::{
    ImportError, MAX_MODEL_BYTES, MAX_TRIANGLES, Result, Source, TOO_MUCH_DATA, check, damaged, picture, tree,
};

/// An accessor with no data of its own may have this many items, or as many as any that has data.
const MOST_IMPLIED_ITEMS: usize = 65_536;

pub(super) struct Views<'a> {
    buffers: Vec<Cow<'a, [u8]>>,
    /// Each view's buffer, its range in that buffer, and its stride or 0.
    views: Vec<(usize, Range<usize>, usize)>,
    pub(super) has_meshopt: bool,
}

pub(super) struct View<'a> {
    pub(super) bytes: &'a [u8],
    stride: usize,
}

impl<'a> Views<'a> {
    pub(super) fn read(document: &Document, binary: &'a [u8], source: &Source) -> Result<Self> {
        let (mut all, mut room) =
            (Self { buffers: Vec::new(), views: Vec::new(), has_meshopt: false }, MAX_MODEL_BYTES);
        for buffer in tree::list(&document.root, "buffers") {
            all.buffers.push(match buffer["uri"].as_str() {
                _ if compression::meshopt_of(buffer)["fallback"] == true => Cow::Borrowed(&[]),
                Some(uri) => picture::fetch(uri, source)?.into(),
                None => binary.into(),
            });
            room = room
                .checked_sub(all.buffers.last().filter(|_| buffer["uri"].is_string()).map_or(0, |it| it.len()))
                .ok_or(TOO_MUCH_DATA)?;
        }
        let stored = all.buffers.len();
        for view in tree::list(&document.root, "bufferViews") {
            let packed = Some(compression::meshopt_of(view)).filter(|it| it.is_object());
            let [buffer, start, length] =
                ["buffer", "byteOffset", "byteLength"].map(|key| size(packed.unwrap_or(view), key));
            let whole = all.buffers[..stored].get(buffer).ok_or(damaged("a view of a missing buffer"))?;
            let range = start..start.saturating_add(length);
            let bytes = whole.get(range.clone()).ok_or(damaged("its data is shorter than it says"))?;
            if let Some(packed) = packed {
                let unpacked = compression::meshopt(packed, bytes, &mut room)?;
                all.views.push((all.buffers.len(), 0..unpacked.len(), size(view, "byteStride")));
                all.buffers.push(unpacked.into());
                all.has_meshopt = true;
            } else {
                all.views.push((buffer, range, size(view, "byteStride")));
            }
        }
        Ok(all)
    }

    pub(super) fn get(&self, reference: &Value) -> Result<View<'_>> {
        let view = tree::index(reference).and_then(|index| self.views.get(index));
        let (buffer, range, stride) = view.ok_or(damaged("something uses a missing view"))?;
        Ok(View { bytes: &self.buffers[*buffer][range.clone()], stride: *stride })
    }

    /// `place` has a view and an offset into it.
    fn numbers(&self, place: &Value, component: Component, width: usize, count: usize) -> Result<Vec<f32>> {
        let (view, item_size) = (self.get(&place["bufferView"])?, component.size() * width);
        let (bytes, stride) =
            (view.bytes.get(size(place, "byteOffset")..).unwrap_or_default(), view.stride.max(item_size));
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(item_size));
        check(needed <= bytes.len(), "a mesh or a clip has less data than it says")?;
        let mut numbers = Vec::with_capacity(count * width);
        for item in bytes.chunks(stride).take(count) {
            numbers.extend(item[..item_size].chunks(component.size()).map(|bytes| component.read(bytes)));
        }
        Ok(numbers)
    }
}

/// Reads every accessor. Returns whether any were compressed with Draco.
pub(super) fn read_accessors(document: &mut Document, views: &Views) -> Result<bool> {
    let mut unpacked = compression::draco(document, views)?;
    let (has_draco, list) = (!unpacked.is_empty(), tree::list(&document.root, "accessors"));
    let backed =
        list.iter().enumerate().filter(|(index, it)| it["bufferView"].is_number() || unpacked.contains_key(index));
    let most_implied = backed.map(|(_, it)| size(it, "count")).fold(MOST_IMPLIED_ITEMS, usize::max);
    let mut implied = Vec::new();
    for (index, json) in list.iter().enumerate() {
        let (count, component) = (size(json, "count"), component(json)?);
        let width = TYPES.iter().find(|(name, _)| json["type"] == *name).map_or(4, |(_, width)| *width);
        if count > 3 * MAX_TRIANGLES {
            return Err(ImportError::TooLarge("4,000,000 triangles"));
        }
        let values = match unpacked.remove(&index) {
            Some(values) => values,
            None if json["bufferView"].is_null() => {
                check(count <= most_implied, "a mesh or a clip has less data than it says")?;
                implied.push((index, count * width));
                Vec::new()
            }
            None => views.numbers(json, component, width, count)?,
        };
        let is_normalised = json["normalized"] == true && component.size() < 4;
        document.accessors.add(Accessor { values, width, component, is_normalised })?;
    }
    // Accessors without data are allocated last, once the others have shown how many items are really there.
    implied.iter().try_for_each(|(_, length)| document.accessors.spend(*length))?;
    for (index, length) in implied {
        document.accessors[index].values = vec![0.0; length];
    }
    for (index, json) in list.iter().enumerate().filter(|(_, json)| json["sparse"].is_object()) {
        apply_sparse(&mut document.accessors[index], &json["sparse"], views)?;
    }
    Ok(has_draco)
}

fn apply_sparse(accessor: &mut Accessor, sparse: &Value, views: &Views) -> Result<()> {
    let (count, width) = (size(sparse, "count"), accessor.width);
    check(count <= accessor.count(), "a sparse accessor has more values than places")?;
    let places = views.numbers(&sparse["indices"], component(&sparse["indices"])?, 1, count)?;
    let values = views.numbers(&sparse["values"], accessor.component, width, count)?;
    for (place, value) in places.into_iter().zip(values.chunks(width)) {
        let item = accessor.values.chunks_exact_mut(width).nth(place as usize);
        item.ok_or(damaged("a sparse value out of range"))?.copy_from_slice(value);
    }
    Ok(())
}

fn component(json: &Value) -> Result<Component> {
    Component::from_code(size(json, "componentType")).ok_or(damaged("an unknown number type"))
}

/// Reads a size, which is zero if the key is absent.
pub(super) fn size(json: &Value, key: &str) -> usize {
    tree::index(&json[key]).unwrap_or(0)
}
