//! One face of a map, in the render space of one frame.

use nalgebra::Matrix4;

use super::casters::{PAGE_SIDE, PageCasters};
use super::face::Face;
use super::light_buffer::LightBuffer;
use super::page::Page;
use super::survey::Survey;
use crate::base::simd::*;
use crate::engine::raster::Projection;
use crate::engine::world::World;
use crate::scene::Vector;

/// By how many texels rounding may move a caster, and a point. A texel looks far enough round itself for both.
const CASTER_TOLERANCE: f32 = 0.1;
pub(super) const POINT_TOLERANCE: f64 = 0.05;
/// Farther from the light than this w, depth is too coarse.
const MOST_W: f32 = 1000.0;

#[derive(Clone, Copy)]
pub(super) struct PlacedFace<'a> {
    pub face: &'a Face,
    pub clip_from_render: &'a Projection,
    /// Nothing beyond its sides casts a shadow, and its rim is empty.
    pub holds_all: bool,
    pub light: [f32; 3],
    /// How far this frame's rounding may move a caster, in texels where w is 1.
    pub blur: f32,
    /// A point is precise enough if its w is above this times its largest coordinate, plus that.
    pub least_w: [f32; 2],
}

/// Where sixteen points lie in a face.
pub(super) struct Texel<S: Simd> {
    pub column: U<S>,
    pub row: U<S>,
    pub depth: F<S>,
    /// The lanes that the face can speak for.
    pub is_known: Mask<S>,
}

impl<'a> PlacedFace<'a> {
    /// The x and y of the centre of its last texel.
    #[inline(always)]
    pub fn last_centre(&self) -> [f32; 2] {
        self.face.size.map(|pages| (pages * PAGE_SIDE) as f32 - 0.5)
    }

    /// Whether it can place points within this range of w, whose coordinates are at most `magnitude`.
    #[inline(always)]
    pub fn is_precise<S: Simd>(&self, least_w: F<S>, most_w: F<S>, magnitude: F<S>) -> Mask<S> {
        least_w.simd_gt(fma(magnitude, self.least_w[0], self.least_w[1])) & most_w.simd_lt(MOST_W)
    }

    #[inline(always)]
    pub fn texel_of<S: Simd>(&self, point: V3<S>) -> Texel<S> {
        let [last_x, last_y] = self.last_centre();
        let clip = self.clip_from_render.point(point);
        let at = clip.divided();
        let (x, y) = (at.x.max(0.0).min(last_x), at.y.max(0.0).min(last_y));
        let mut is_known = self.is_precise(clip.w, clip.w, point.abs().largest());
        if !self.holds_all {
            is_known &= x.simd_eq(at.x) & y.simd_eq(at.y);
        }
        Texel { column: as_index(x), row: as_index(y), depth: at.depth, is_known }
    }

    #[inline(always)]
    pub fn page_of<S: Simd>(&self, texel: &Texel<S>) -> U<S> {
        (texel.row >> PAGE_SIDE.ilog2()) * self.face.size[0] + (texel.column >> PAGE_SIDE.ilog2())
    }

    /// It is surveyed on first use. `None` if its casters are too near the light for this frame's precision.
    #[inline(always)]
    pub fn page<S: Simd>(&self, simd: S, world: &World, index: u32) -> Option<&'a Page> {
        let page = match self.face.pages[index as usize].get() {
            Some(page) => page,
            None => self.survey(simd, world, index),
        };
        ((self.blur.max(page.frame_blur) + page.mesh_blur) * page.magnification <= CASTER_TOLERANCE).then_some(page)
    }

    /// Likewise.
    #[inline(always)]
    pub fn light_buffer<S: Simd>(&self, simd: S, world: &World, index: u32) -> Option<&'a LightBuffer> {
        let page = self.page(simd, world, index)?;
        page.light_buffer.get_or_init(|| Box::new(LightBuffer::new(simd, &self.casters(simd, world, index)))).as_ref()
    }

    /// Two threads that want a page at once both survey it.
    #[simd]
    #[inline(never)]
    fn survey<S: Simd>(&self, simd: S, world: &World, index: u32) -> &'a Page {
        let casters = self.casters(simd, world, index);
        let mut survey = Survey::new(self.face.convergence);
        survey.draw(simd, &casters);
        let mesh_blur = casters.rounding / (self.face.texel * world.view.scale) as f32;
        let page = Page::new(simd, &survey, self.blur, mesh_blur);
        self.face.pages[index as usize].get_or_init(|| Box::new(page))
    }

    fn casters<'b, 'w, S: Simd>(&self, simd: S, world: &'b World<'w>, index: u32) -> PageCasters<'b, 'w> {
        let columns = self.face.size[0];
        let middle = [index % columns, index / columns].map(|at| f64::from(at * PAGE_SIDE + PAGE_SIDE / 2) + 0.5);
        let page_from_face = Matrix4::new_translation(&Vector::new(-middle[0], -middle[1], 0.0));
        let page_from_render = Projection::new(&(page_from_face * self.face.clip_from_render(&world.view)));
        PageCasters::find(simd, world, &page_from_render, self.light)
    }
}
