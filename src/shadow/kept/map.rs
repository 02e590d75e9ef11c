//! A light's map, and how one frame sees it.

use std::sync::Arc;

use nalgebra::Matrix4;

use super::face::Face;
use super::page::Page;
use super::survey::{PAGE_SIDE, Survey};
use crate::raster::Projection;
use crate::scene::{Bounds, Vector};
use crate::simd::*;
use crate::world::{Anchor, Light, World};

/// The share of its distance from the eye by which rounding may move a caster, and a point.
const CASTER_ROUNDING: f64 = 2e-6;
const POINT_ROUNDING: f64 = 1e-6;
/// By how many texels that may move them. A survey looks far enough round each texel for both.
const CASTER_TOLERANCE: f32 = 0.1;
const POINT_TOLERANCE: f64 = 0.05;

/// One face that holds all the casters, or the six of a cube.
pub(super) struct LightMap {
    faces: Vec<Face>,
    casters: Bounds,
}

impl LightMap {
    pub fn new(anchor: Anchor, casters: &Bounds) -> Option<Self> {
        let faces = match (Face::fitted(anchor, casters), anchor) {
            (Some(face), _) => vec![face],
            (None, Anchor::At(light)) => {
                let distance = Some(casters.half_size().norm()).filter(|distance| distance.is_normal())?;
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
    /// How far this frame's rounding may move a caster, in texels where w is 1.
    blur: f32,
    /// A point is precise enough if its w is above this times its largest coordinate, plus that.
    pub(super) least_w: [f32; 2],
}

/// One face of a [`PlacedMap`].
#[derive(Clone, Copy)]
pub(super) struct PlacedFace<'a> {
    pub face: &'a Face,
    pub clip_from_render: &'a Projection,
    /// Nothing beyond its sides casts a shadow.
    pub holds_all: bool,
    blur: f32,
    light: [f32; 3],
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

    /// The face that a point lies under.
    #[inline(always)]
    pub(super) fn face_over(&self, point: [f32; 3]) -> PlacedFace<'_> {
        let direction = [0, 1, 2].map(|axis| point[axis] - self.light[axis]);
        let holds_all = self.projections.len() == 1;
        let [x, y, z] = direction.map(f32::abs);
        let axis = if x > y.max(z) {
            0
        } else if y > z {
            1
        } else {
            2
        };
        let index = if holds_all { 0 } else { 2 * axis + usize::from(direction[axis] < 0.0) };
        PlacedFace {
            face: &self.map.faces[index],
            clip_from_render: &self.projections[index],
            holds_all,
            blur: self.blur,
            light: self.light,
        }
    }
}

impl<'a> PlacedFace<'a> {
    /// It is surveyed on first use. `None` if its casters are too near the light for this frame's precision.
    #[inline(always)]
    pub fn page<S: Simd>(&self, simd: S, world: &World, index: u32) -> Option<&'a Page> {
        let page = match self.face.pages[index as usize].get() {
            Some(page) => page,
            None => self.survey(simd, world, index),
        };
        ((self.blur.max(page.frame_blur) + page.mesh_blur) * page.magnification <= CASTER_TOLERANCE).then_some(page)
    }

    /// Two threads that want a page at once both survey it.
    #[simd]
    #[inline(never)]
    fn survey<S: Simd>(&self, simd: S, world: &World, index: u32) -> &'a Page {
        let Face { size: [columns, _], convergence, texel, .. } = *self.face;
        let middle = [index % columns, index / columns].map(|at| f64::from(at * PAGE_SIDE + PAGE_SIDE / 2) + 0.5);
        let page_from_face = Matrix4::new_translation(&Vector::new(-middle[0], -middle[1], 0.0));
        let mut survey = Survey::new(convergence);
        survey.draw(
            simd,
            world,
            &Projection::new(&(page_from_face * self.face.clip_from_render(&world.view))),
            self.light,
        );
        let mesh_blur = survey.rounding / (texel * world.view.scale) as f32;
        let page = Page::new(simd, &survey, self.blur, mesh_blur);
        self.face.pages[index as usize].get_or_init(|| Box::new(page))
    }
}
