//! A light's map, and how one frame sees it.

use std::sync::Arc;

use super::face::Face;
use super::placed_face::{POINT_TOLERANCE, PlacedFace};
use crate::engine::raster::Projection;
use crate::engine::world::{Anchor, Light, World};
use crate::scene::Bounds;

/// The share of its distance from the eye by which rounding may move a caster, and a point.
const CASTER_ROUNDING: f64 = 2e-6;
const POINT_ROUNDING: f64 = 1e-6;

/// One face that holds all the casters, or the six of a cube.
pub(super) struct LightMap {
    pub faces: Vec<Face>,
    casters: Bounds,
}

impl LightMap {
    pub fn new(anchor: Anchor, casters: &Bounds) -> Option<Self> {
        let faces = match (Face::fitted(anchor, casters), anchor) {
            (Some(face), _) => vec![face],
            (None, Anchor::At(light)) => {
                let distance = Some(casters.radius()).filter(|distance| distance.is_normal())?;
                (0..6).map(|index| Face::of_cube(&light, index, distance)).collect()
            }
            (None, Anchor::Along(_)) => return None,
        };
        Some(Self { faces, casters: *casters })
    }
}

/// A map in the render space of one frame.
pub(crate) struct PlacedMap {
    map: Arc<LightMap>,
    projections: Vec<Projection>,
    light: [f32; 3],
    /// As in a [`PlacedFace`].
    blur: f32,
    least_w: [f32; 2],
}

impl PlacedMap {
    pub(super) fn new(map: Arc<LightMap>, world: &World, light: &Light) -> Self {
        let view = &world.view;
        let farthest = view.point(&map.casters.min).amax().max(view.point(&map.casters.max).amax());
        let texel = map.faces[0].texel * view.scale;
        // A frame takes a sun for a far point, and a map for parallel rays.
        let parallax = if matches!(light.anchor, Anchor::Along(_)) {
            6.0 * farthest * farthest / light.position.norm()
        } else {
            0.0
        };
        let per_distance = POINT_ROUNDING / (POINT_TOLERANCE * texel);
        Self {
            projections: map.faces.iter().map(|face| Projection::new(&face.clip_from_render(view))).collect(),
            blur: ((CASTER_ROUNDING * farthest + parallax) / texel) as f32,
            least_w: [per_distance as f32, (per_distance * farthest) as f32],
            light: light.place,
            map,
        }
    }

    /// The index of the face that a point lies under.
    #[inline(always)]
    pub(super) fn face_over(&self, point: [f32; 3]) -> usize {
        let direction = [0, 1, 2].map(|axis| point[axis] - self.light[axis]);
        let [x, y, z] = direction.map(f32::abs);
        let axis = if x > y.max(z) {
            0
        } else if y > z {
            1
        } else {
            2
        };
        if self.projections.len() == 1 { 0 } else { 2 * axis + usize::from(direction[axis] < 0.0) }
    }

    #[inline(always)]
    pub(super) fn face(&self, index: usize) -> PlacedFace<'_> {
        PlacedFace {
            face: &self.map.faces[index],
            clip_from_render: &self.projections[index],
            holds_all: self.projections.len() == 1,
            light: self.light,
            blur: self.blur,
            least_w: self.least_w,
        }
    }
}
