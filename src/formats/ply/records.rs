//! What is kept of a PLY file's records, whatever types their properties have.

use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use crate::mesh::Row;
use crate::scene::Vector;

/// An index that no vertex has. In a strip it starts the next.
const NEGATIVE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Vertex {
    pub position: [f64; 3],
    normal: Vector,
    /// Whole numbers are scaled to run from 0 to 1, and others are as written, but never below 0.
    pub colour: Row,
}

impl Vertex {
    /// Zero if it has no direction.
    pub fn unit_normal(&self) -> Row {
        let unit = self.normal.try_normalize(0.0).filter(|unit| unit.iter().all(|part| part.is_finite()));
        unit.unwrap_or_default().cast().push(0.0).into()
    }
}

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let (value, white) = match property {
            Property::Char(value) => (value.into(), 255.0),
            Property::UChar(value) => (value.into(), 255.0),
            Property::Short(value) => (value.into(), 255.0),
            Property::UShort(value) => (value.into(), 65_535.0),
            Property::Int(value) => (value.into(), 255.0),
            Property::UInt(value) => (value.into(), 255.0),
            Property::Float(value) => (value.into(), 1.0),
            Property::Double(value) => (value, 1.0),
            _ => return PropertyAccessResult::Ignored,
        };
        let level = || f64::max(value / white, 0.0) as f32;
        match name {
            "x" => self.position[0] = value,
            "y" => self.position[1] = value,
            "z" => self.position[2] = value,
            "nx" => self.normal.x = value,
            "ny" => self.normal.y = value,
            "nz" => self.normal.z = value,
            "red" | "diffuse_red" => self.colour[0] = level(),
            "green" | "diffuse_green" => self.colour[1] = level(),
            "blue" | "diffuse_blue" => self.colour[2] = level(),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

/// The indices of its corners.
pub(super) struct Face(pub Vec<u32>);

impl Face {
    /// The triangles, if the indices are those of strips.
    pub fn strips(&self) -> impl Iterator<Item = [u32; 3]> {
        let strips = self.0.split(|&index| index == NEGATIVE);
        let triples = strips.flat_map(|strip| strip.windows(3).enumerate());
        triples.map(|(at, triple)| [triple[at % 2], triple[1 - at % 2], triple[2]])
    }
}

impl PropertyAccess for Face {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
            list.into_iter().map(|index| index.try_into().unwrap_or(NEGATIVE)).collect()
        }
        self.0 = match property {
            _ if !matches!(name, "vertex_indices" | "vertex_index") => return PropertyAccessResult::Ignored,
            Property::ListChar(list) => indices(list),
            Property::ListUChar(list) => indices(list),
            Property::ListShort(list) => indices(list),
            Property::ListUShort(list) => indices(list),
            Property::ListInt(list) => indices(list),
            Property::ListUInt(list) => list,
            _ => return PropertyAccessResult::UnsupportedType,
        };
        PropertyAccessResult::Set
    }
}
