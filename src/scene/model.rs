//! A mesh from a file, with its materials.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::{Bounds, Material, Point, Polygons, Up};
use crate::mesh::{Geometry, Mesh};

type LazyMesh = LazyLock<Mesh, Box<dyn FnOnce() -> Mesh + Send>>;

pub(crate) struct Model {
    /// What the file's coordinates were taken from before they were rounded to `f32`.
    pub origin: Point,
    /// The box round the vertices that faces use, in the file's coordinates.
    pub bounds: Bounds,
    /// One for each material slot that the triangles name. Never empty.
    pub materials: Vec<Material>,
    /// Degenerate ones included.
    pub triangle_count: usize,
    /// What is usual in its format.
    pub up: Up,
    /// Kept only for scripts, whose objects each have one material.
    pub polygons: Option<Arc<Polygons>>,
    /// Clustered on first use: reading a file should not pay for drawing it.
    mesh: Arc<LazyMesh>,
}

impl Model {
    pub fn new(geometry: Geometry, origin: Point, bounds: Bounds, materials: Vec<Material>) -> Self {
        let triangle_count = geometry.triangles.len();
        Self {
            origin,
            bounds,
            materials,
            triangle_count,
            up: Up::Y,
            polygons: None,
            mesh: Arc::new(LazyLock::new(Box::new(|| Mesh::new(geometry)))),
        }
    }

    /// The same mesh, shared, with another material for each slot.
    pub fn with_materials(&self, materials: Vec<Material>) -> Self {
        Self { materials, polygons: self.polygons.clone(), mesh: Arc::clone(&self.mesh), ..*self }
    }

    /// The first call builds in parallel, so it must not race with another on the same thread pool.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
