//! Meshes with their materials, as a file or a program gives them.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::extremes::bounds_of;
use super::{Clip, Motion, Part, Polygons, Posed, outermost};
use crate::assets::mesh::{Geometry, Primitive};
use crate::scene::{Bounds, Camera, Light, Material, Materials, Point, Transform, Up};

/// A clone shares the meshes and the materials.
#[derive(Clone, Serialize, Deserialize)]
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
    pub lights: Vec<Light>,
    /// Blender writes its lights in units of its own.
    pub is_from_blender: bool,
    /// It stands for a shape, so its faces have no numbers.
    pub is_shape: bool,
    /// The reflection model that suits its format.
    pub usual_materials: Materials,
    /// All that its file has, and the one that may move it.
    pub clips: Arc<[Clip]>,
    #[serde(skip)]
    pub motion: Option<Motion>,
    /// What has moved it from where its file puts it.
    pub adjustment: Option<Box<Transform>>,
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
        let bounds = bounds_of(&parts);
        let parts = parts.into();
        Self {
            parts,
            materials,
            bounds,
            up: Up::Y,
            polygons: None,
            cameras,
            lights,
            is_from_blender: false,
            is_shape: false,
            usual_materials: Materials::Phong,
            clips: Arc::default(),
            motion: None,
            adjustment: None,
        }
    }

    /// At this time of its clip, if it has one.
    pub fn at(&self, now: f64) -> Self {
        let Some(motion) = &self.motion else { return self.clone() };
        let later = Self {
            up: self.up,
            is_from_blender: self.is_from_blender,
            usual_materials: self.usual_materials,
            clips: Arc::clone(&self.clips),
            motion: Some(Motion { now, ..motion.clone() }),
            ..Self::of(motion.rig.pose(Some(now)), Arc::clone(&self.materials))
        };
        match &self.adjustment {
            Some(adjustment) => later.adjusted(adjustment),
            None => later,
        }
    }

    /// Moved, in every pose of its clip.
    pub fn adjusted(&self, adjustment: &Transform) -> Self {
        let parts: Arc<[Part]> = self.parts.iter().filter_map(|part| part.placed(adjustment)).collect();
        let adjustment = Some(Box::new(*adjustment * self.adjustment.as_deref().copied().unwrap_or_default()));
        Self { bounds: bounds_of(&parts), parts, adjustment, ..self.clone() }
    }

    /// The least y of its vertices under a model matrix.
    pub fn lowest_under(&self, matrix: &Transform) -> f64 {
        matrix.point(&outermost(&self.parts, None, |vertex| -matrix.point(vertex).y)).y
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
