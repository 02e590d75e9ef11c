//! Meshes with their materials, as a file or a program gives them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Bounds, Camera, Clip, Material, Motion, OwnLight, Point, Polygons, Posed, Transform, Up, extremes};
use crate::mesh::{Geometry, Primitive, TriangleMesh};

/// A clone shares the meshes and the materials.
#[derive(Clone)]
pub(crate) struct Model {
    pub parts: Arc<[Part]>,
    /// Never empty.
    pub materials: Arc<[Material]>,
    /// The box round the vertices in use, in the file's coordinates.
    pub bounds: Bounds,
    /// What is usual in its format.
    pub up: Up,
    /// Kept only for scripts, whose objects each have one material.
    pub polygons: Option<Arc<Polygons>>,
    /// Its own, which count only if it is opened alone.
    pub cameras: Vec<Camera>,
    pub lights: Vec<OwnLight>,
    /// All that its file has, and the one that may move it.
    pub clips: Arc<[Clip]>,
    pub motion: Option<Motion>,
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

impl Model {
    /// Of one mesh, which has a triangle. Its positions count from `origin`.
    pub fn new(geometry: Geometry, origin: Point, materials: Vec<Material>) -> Self {
        Self::of_part(Part::new(geometry, origin, &materials, 0), materials.into())
    }

    pub fn of_part(part: Part, materials: Arc<[Material]>) -> Self {
        Self::of(Posed { parts: vec![part], ..Posed::default() }, materials)
    }

    /// Its faces are numbered part by part.
    pub fn of(Posed { mut parts, cameras, lights }: Posed, materials: Arc<[Material]>) -> Self {
        let mut faces = 0u32;
        for part in &mut parts {
            part.first_face = faces;
            faces = faces.saturating_add(part.mesh.triangle_count() as u32);
        }
        let bounds = extremes::bounds_of(&parts);
        let parts = parts.into();
        Self {
            parts,
            materials,
            bounds,
            up: Up::Y,
            polygons: None,
            cameras,
            lights,
            clips: Arc::default(),
            motion: None,
        }
    }

    /// At this time of its clip, if it has one.
    pub fn at(&self, now: f64) -> Self {
        let Some(motion) = &self.motion else { return self.clone() };
        Self {
            up: self.up,
            clips: Arc::clone(&self.clips),
            motion: Some(Motion { now, ..motion.clone() }),
            ..Self::of(motion.rig.pose(Some(now)), Arc::clone(&self.materials))
        }
    }

    /// The same meshes, shared, with another material for each slot.
    pub fn with_materials(&self, materials: Vec<Material>) -> Self {
        Self { materials: materials.into(), ..self.clone() }
    }

    /// Of all its instances, degenerate ones included.
    pub fn count(&self, primitive: Primitive) -> u64 {
        let meshes = self.parts.iter().map(|part| &part.mesh).filter(|mesh| mesh.geometry.primitive == primitive);
        meshes.map(|mesh| mesh.triangle_count() as u64).sum()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
