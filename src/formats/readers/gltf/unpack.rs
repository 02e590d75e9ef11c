//! The two ways in which glTF's geometry is compressed.

use std::collections::HashMap;

use super::data::Elements;
use super::json::{self, Gltf};
use crate::formats::building::budget::Budget;
use crate::formats::fault::Fault;

/// What a Draco stream holds. Its own counts win over those of the accessors.
pub(super) struct Unpacked<'a> {
    pub attributes: HashMap<&'a str, Elements>,
    pub indices: Option<Elements>,
}

/// The bytes of the view that a message calls `name`. Their memory has been granted.
#[cfg(feature = "meshopt")]
pub(super) fn meshopt(packed: &json::BufferView, stream: &[u8], name: &str) -> Result<Vec<u8>, Fault> {
    use meshoptimizer_rs::{Limits, Workspace, codec};

    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let unknown = |key: &str| Fault::damaged(format!("{name} has an unknown meshopt `{key}`"));
    let unreadable = |cause| Fault::damaged(format!("the meshopt data of {name} cannot be read: {cause}"));
    let mut bytes = match packed.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, stream, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, stream, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, stream, workspace),
        _ => return Err(unknown("mode")),
    }
    .map_err(unreadable)?;
    match packed.filter.as_str() {
        "" | "NONE" => Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        _ => return Err(unknown("filter")),
    }
    .map_err(unreadable)?;
    Ok(bytes)
}

#[cfg(not(feature = "meshopt"))]
pub(super) fn meshopt(_: &json::BufferView, _: &[u8], _: &str) -> Result<Vec<u8>, Fault> {
    Err(Fault::not_built("meshopt"))
}

/// A primitive's stream.
pub(super) struct DracoStream<'a> {
    pub bytes: &'a [u8],
    pub name: &'a str,
    pub budget: &'a Budget,
}

#[cfg(feature = "draco")]
pub(super) fn draco<'a>(
    gltf: &Gltf,
    primitive: &'a json::Primitive,
    stream: &DracoStream,
) -> Result<Unpacked<'a>, Fault> {
    use draco_core::decode_limits::DecodeLimits;
    use draco_core::decoder_buffer::DecoderBuffer;
    use draco_core::mesh::Mesh;
    use draco_core::mesh_decoder::MeshDecoder;

    use super::data::Component;

    const BYTES_PER_FACE: usize = 12;
    let DracoStream { bytes, name, budget } = *stream;
    let left = budget.left();
    let most = left / BYTES_PER_FACE as u64;
    let limits = DecodeLimits::default().with_max_decoded_bytes(left).with_max_points(most).with_max_faces(most);
    let mut mesh = Mesh::new();
    let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    outcome.map_err(|cause| Fault::damaged(format!("the Draco data of {name} cannot be read: {cause}")))?;

    let words = |bytes: Vec<u8>, component, width: usize, one| Elements {
        count: bytes.len() / (4 * width),
        data: bytes.into(),
        stride: 4 * width,
        component,
        width,
        one,
    };
    let mut attributes = HashMap::new();
    for (key, id) in primitive.extensions.draco.iter().flat_map(|draco| &draco.attributes) {
        let accessor = primitive.attributes.get(key).and_then(|accessor| gltf.accessors.get(accessor.0));
        let attribute = u32::try_from(id.0).ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let (Some(accessor), Some(attribute)) = (accessor, attribute) else { continue };
        let width = usize::from(attribute.num_components()).clamp(1, 4);
        budget.spend(mesh.num_points(), 4 * width, || name.to_owned())?;
        let numbers = attribute.read_f32s(mesh.num_points(), width).into_iter().flat_map(f32::to_le_bytes).collect();
        let is_whole = attribute.data_type() != draco_core::draco_types::DataType::Float32;
        let one = Component::of(accessor.component_type.0)
            .and_then(Component::one)
            .filter(|_| accessor.normalized && is_whole);
        attributes.insert(key.as_str(), words(numbers, Component::F32, width, one));
    }
    budget.spend(mesh.num_faces(), BYTES_PER_FACE, || name.to_owned())?;
    let corners = mesh.faces().as_flattened().iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
    Ok(Unpacked { attributes, indices: (mesh.num_faces() > 0).then(|| words(corners, Component::U32, 1, None)) })
}

#[cfg(not(feature = "draco"))]
pub(super) fn draco<'a>(_: &Gltf, _: &'a json::Primitive, _: &DracoStream) -> Result<Unpacked<'a>, Fault> {
    Err(Fault::not_built("draco"))
}
