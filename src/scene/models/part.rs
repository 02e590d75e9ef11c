//! A placed mesh, of which a model may have many.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::assets::mesh::{Geometry, TriangleMesh};
use crate::scene::{Bounds, Material, Point, Transform};

/// One mesh at one place in a model.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Part {
    #[serde(with = "crate::scene::sharing")]
    pub mesh: Arc<TriangleMesh>,
    /// It puts back what was taken from the file's coordinates before they were rounded to `f32`.
    pub model_from_mesh: Transform,
    /// Its materials among the model's. If there are several, each triangle's slot picks one.
    pub slots: Range<u32>,
    /// The slots whose triangles the mesh keeps apart, since light could pass through them when it was built.
    pub apart_slots: Arc<[u32]>,
    /// The number in the model of its mesh's face 0.
    pub first_face: u32,
}

impl Part {
    /// `materials` are those of its slots, of which the first is `first` in the model.
    pub fn new(geometry: Geometry, origin: Point, materials: &[Material], first: u32) -> Self {
        let see_through: Vec<bool> = materials.iter().map(Material::is_see_through).collect();
        Self::grouped(geometry, origin, &see_through, first)
    }

    /// The same, from whether light may pass through each slot.
    pub fn grouped(geometry: Geometry, origin: Point, see_through: &[bool], first: u32) -> Self {
        let is_apart = |slot: u32| see_through.len() > 1 && see_through[slot as usize];
        Self {
            mesh: Arc::new(TriangleMesh::grouped(geometry, is_apart)),
            model_from_mesh: Transform::moving(origin.coords),
            slots: first..first + see_through.len() as u32,
            apart_slots: (0..see_through.len() as u32).filter(|&slot| is_apart(slot)).collect(),
            first_face: 0,
        }
    }

    /// The same mesh, moved on. `None` if that takes it out of the range of numbers.
    pub fn placed(&self, transform: &Transform) -> Option<Self> {
        const LARGEST: f64 = 1e39;
        let model_from_mesh = *transform * self.model_from_mesh;
        let Bounds { min, max } = model_from_mesh.bounds_of(&self.mesh_bounds());
        let mut numbers = min.iter().chain(max.iter()).chain(&model_from_mesh.linear);
        numbers.all(|number| number.abs() < LARGEST).then(|| Self { model_from_mesh, ..self.clone() })
    }

    /// In the mesh's own coordinates.
    pub fn mesh_bounds(&self) -> Bounds {
        Bounds::of_aabb(&self.mesh.bvh.bounds)
    }
}
