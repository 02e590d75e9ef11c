//! Buffers, views and accessors, each read or unpacked when something that is drawn first needs it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::data::{Component, Data, Elements};
use super::json::{self, Gltf, Whole, find};
use super::unpack;
use super::uri::{Resource, resolve};
use crate::formats::Reading;
use crate::formats::building::budget::Budget;
use crate::formats::fault::Fault;
use crate::formats::files::MAX_FILE_BYTES;

/// What is put in these takes no parallel work, so a thread may wait for it.
type Slots<T> = Vec<OnceLock<Result<T, Fault>>>;

pub(super) struct Store<'a> {
    pub gltf: &'a Gltf,
    pub path: &'a Path,
    pub reading: &'a Reading,
    pub budget: Budget,
    binary_chunk: Option<Data>,
    buffers: Slots<Data>,
    views: Slots<Data>,
    accessors: Slots<Elements>,
    named_files: Mutex<Vec<PathBuf>>,
}

fn slots<T>(count: usize) -> Slots<T> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

impl<'a> Store<'a> {
    pub fn new(
        gltf: &'a Gltf,
        binary_chunk: Option<Data>,
        budget: Budget,
        path: &'a Path,
        reading: &'a Reading,
    ) -> Self {
        Self {
            gltf,
            path,
            reading,
            budget,
            binary_chunk,
            buffers: slots(gltf.buffers.len()),
            views: slots(gltf.buffer_views.len()),
            accessors: slots(gltf.accessors.len()),
            named_files: Mutex::default(),
        }
    }

    /// The error is why it leads nowhere.
    pub fn resolve(&self, uri: &str) -> Result<Resource, String> {
        let resource = resolve(uri, self.path, self.reading.search())?;
        if let Resource::File(file) = &resource {
            self.named_files.lock().unwrap_or_else(PoisonError::into_inner).push(file.clone());
        }
        Ok(resource)
    }

    pub fn into_named_files(self) -> Vec<PathBuf> {
        self.named_files.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn buffer(&self, index: Whole) -> Result<Data, Fault> {
        let buffer = find(&self.gltf.buffers, "buffers", index)?;
        let missing = |cause: String| {
            Fault::new(format!("buffers[{}] is missing: {cause}", index.0), "keep its file beside the model")
        };
        let read = || {
            let data = match buffer.uri.as_deref().map(|uri| self.resolve(uri)).transpose().map_err(missing)? {
                Some(Resource::Bytes(bytes)) => bytes.into(),
                Some(Resource::File(file)) => {
                    let bytes =
                        self.reading.files.read(&file, MAX_FILE_BYTES).map_err(|cause| missing(cause.to_string()))?;
                    self.budget.add_file(bytes.len() as u64);
                    bytes.into()
                }
                None => self
                    .binary_chunk
                    .clone()
                    .filter(|_| index.0 == 0)
                    .ok_or_else(|| missing("it has no `uri`".into()))?,
            };
            if data.len() < buffer.byte_length.0 {
                let message =
                    format!("buffers[{}] declares {} bytes, but has {}", index.0, buffer.byte_length.0, data.len());
                return Err(Fault::damaged(message));
            }
            Ok(data)
        };
        self.buffers[index.0].get_or_init(read).clone()
    }

    pub fn view(&self, index: Whole) -> Result<Data, Fault> {
        let view = find(&self.gltf.buffer_views, "bufferViews", index)?;
        let name = || format!("bufferViews[{}]", index.0);
        let stored = |view: &json::BufferView| {
            let data = self.buffer(view.buffer)?.part(view.byte_offset.0, view.byte_length.0);
            data.ok_or_else(|| Fault::damaged(format!("{} reaches past the end of buffers[{}]", name(), view.buffer.0)))
        };
        let read = || {
            let Some(packed) = &view.extensions.meshopt else { return stored(view) };
            let stream = stored(packed)?;
            self.budget.spend(packed.count.0, packed.byte_stride.0, name)?;
            unpack::meshopt(packed, &stream, &name()).map(Data::from)
        };
        self.views[index.0].get_or_init(read).clone()
    }

    pub fn accessor(&self, index: Whole) -> Result<Elements, Fault> {
        let accessor = find(&self.gltf.accessors, "accessors", index)?;
        self.accessors[index.0].get_or_init(|| self.read_accessor(accessor, &format!("accessors[{}]", index.0))).clone()
    }

    /// All its numbers, which are paid for each time, since many things may ask for the same.
    pub fn numbers(&self, index: Whole) -> Result<Vec<f32>, Fault> {
        let elements = self.accessor(index)?;
        self.budget.spend(elements.count, 4 * elements.width, || format!("accessors[{}]", index.0))?;
        Ok(elements.numbers())
    }

    fn read_accessor(&self, accessor: &json::Accessor, name: &str) -> Result<Elements, Fault> {
        let unknown = |key: &str| Fault::damaged(format!("{name} has an unknown `{key}`"));
        let component_of =
            |it: &json::Accessor| Component::of(it.component_type.0).ok_or_else(|| unknown("componentType"));
        let component = component_of(accessor)?;
        let width = match accessor.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            _ => return Err(unknown("type")),
        };
        let (count, size) = (accessor.count.0, width * component.size());
        let one = component.one().filter(|_| accessor.normalized);
        let tight = Elements { data: Vec::new().into(), count, stride: size, component, width, one };
        let base = accessor
            .buffer_view
            .filter(|_| count > 0)
            .map(|_| self.in_view(accessor, tight.clone(), name))
            .transpose()?;
        let sparse = accessor.sparse.as_deref().filter(|sparse| sparse.count.0 > 0);
        if let (Some(base), None) = (&base, sparse) {
            return Ok(base.clone());
        }

        // Copy its elements, or start from zeros, and put in the sparse ones.
        self.budget.spend(count, size, || name.to_owned())?;
        let mut bytes = vec![0; count * size];
        if let Some(base) = base {
            bytes.chunks_mut(size).enumerate().for_each(|(element, bytes)| bytes.copy_from_slice(base.bytes(element)));
        }
        if let Some(json::Sparse { count: Whole(changed), indices, values }) = sparse {
            let component = component_of(indices)?;
            let form = Elements { count: *changed, stride: component.size(), component, width: 1, ..tight.clone() };
            let indices = self.in_view(indices, form, name)?;
            let values = self.in_view(values, Elements { count: *changed, ..tight.clone() }, name)?;
            for change in 0..*changed {
                let element = bytes.chunks_mut(size).nth(indices.index(change) as usize);
                let element =
                    element.ok_or_else(|| Fault::damaged(format!("{name} has a sparse index past its end")))?;
                element.copy_from_slice(values.bytes(change));
            }
        }
        Ok(Elements { data: bytes.into(), ..tight })
    }

    /// Finds at least one element of a tightly packed `form` at the view and the offset of `place`.
    fn in_view(&self, place: &json::Accessor, form: Elements, name: &str) -> Result<Elements, Fault> {
        let index = place.buffer_view.ok_or_else(|| Fault::damaged(format!("{name} lacks a `bufferView`")))?;
        let view = self.view(index)?;
        let stride = self.gltf.buffer_views[index.0].byte_stride.0.max(form.stride);
        let length = (form.count - 1).saturating_mul(stride).saturating_add(form.stride);
        let past_end = || Fault::damaged(format!("{name} reaches past the end of bufferViews[{}]", index.0));
        Ok(Elements { data: view.part(place.byte_offset.0, length).ok_or_else(past_end)?, stride, ..form })
    }
}
