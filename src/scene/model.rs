//! Meshes with their materials, as a file or a program gives them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Bounds, Material, Point, Polygons, Transform, Up};
use crate::mesh::{Geometry, TriangleMesh};

/// A clone shares the meshes and the materials.
#[derive(Clone)]
pub(crate) struct Model {
    pub parts: Arc<[Part]>,
    /// Never empty.
    pub materials: Arc<[Material]>,
    /// The box round the vertices that faces use, in the file's coordinates.
    pub bounds: Bounds,
    /// What is usual in its format.
    pub up: Up,
    /// Kept only for scripts, whose objects each have one material.
    pub polygons: Option<Arc<Polygons>>,
}

/// One mesh at one place in a model.
#[derive(Clone)]
pub(crate) struct Part {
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
        let is_apart = |slot: u32| materials.len() > 1 && see_through[slot as usize];
        Self {
            mesh: Arc::new(TriangleMesh::grouped(geometry, is_apart)),
            model_from_mesh: Transform::moving(origin.coords),
            slots: first..first + materials.len() as u32,
            apart_slots: (0..materials.len() as u32).filter(|&slot| is_apart(slot)).collect(),
            first_face: 0,
        }
    }

    /// In the mesh's own coordinates.
    pub fn mesh_bounds(&self) -> Bounds {
        Bounds::of_aabb(&self.mesh.bvh.bounds)
    }
}

impl Model {
    /// Of one mesh, which has a triangle. Its positions count from `origin`.
    pub fn new(geometry: Geometry, origin: Point, materials: Vec<Material>) -> Self {
        Self::of_part(Part::new(geometry, origin, &materials, 0), materials.into())
    }

    /// Of one part, which is only moved.
    pub fn of_part(part: Part, materials: Arc<[Material]>) -> Self {
        let Bounds { min, max } = part.mesh_bounds();
        let origin = part.model_from_mesh.translation;
        let bounds = Bounds { min: min + origin, max: max + origin };
        Self { parts: [part].into(), materials, bounds, up: Up::Y, polygons: None }
    }

    /// The same meshes, shared, with another material for each slot.
    pub fn with_materials(&self, materials: Vec<Material>) -> Self {
        Self { materials: materials.into(), ..self.clone() }
    }

    /// Degenerate ones included.
    pub fn triangle_count(&self) -> u64 {
        self.parts.iter().map(|part| part.mesh.triangle_count() as u64).sum()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
