//! Texture coordinates round a point, and the part of a pattern that a pixel covers there.

use super::spots::Spots;
use crate::scene::Map;
use crate::simd::*;
use crate::texture::{Footprint, Layer};

/// A beam that meets a surface at a smaller cosine than this is stretched no further.
const GRAZING: f32 = 1e-4;

/// Texture coordinates at sixteen points, before any tiling.
pub(super) struct Chart<S: Simd> {
    /// Is added to `at`. It may be too large for `f32` until whole repeats are taken off.
    pub origin: [f64; 2],
    pub at: [F<S>; 2],
    /// Of u and of v, in render space. Unlike differences between pixels, they do not jump at a seam.
    pub gradients: [V3<S>; 2],
    /// How much relief shows, from 0 at a pole, where right and up have no meaning, to 1.
    pub relief: F<S>,
}

impl<S: Simd> Chart<S> {
    #[inline(always)]
    pub fn new(at: [F<S>; 2], gradients: [V3<S>; 2]) -> Self {
        Self { origin: [0.0; 2], at, gradients, relief: splat(at[0].simd, 1.0) }
    }

    /// A projection along `right` and `up` that covers the square from −1 to 1 once.
    #[inline(always)]
    pub fn projected(point: V3<S>, right: V3<S>, up: V3<S>) -> Self {
        let half = splat(point.x.simd, 0.5);
        let (right, up) = (right * half, up * half);
        Self::new([point.dot(right) + half, point.dot(up) + half], [right, up])
    }

    /// Takes gradients that were found in an object's space to render space.
    #[inline(always)]
    pub fn placed(self, object_from_render: &Affine) -> Self {
        let [u, v] = self.gradients;
        Self { gradients: [object_from_render.normal_back(u), object_from_render.normal_back(v)], ..self }
    }
}

/// Where sixteen pixels' beams fall on a chart.
pub(super) struct Patch<S: Simd> {
    pub chart: Chart<S>,
    /// As in a [`Footprint`].
    squares: [F<S>; 2],
    mixed: F<S>,
    tile: f32,
    lanes: u16,
}

impl<S: Simd> Patch<S> {
    /// A step across the beam is carried along the ray to the surface (Igehy 1999). That gives each coordinate's
    /// gradient across the beam, and their products are the ellipse.
    #[inline(always)]
    pub fn new(chart: Chart<S>, spots: &Spots<S>, tile: f32) -> Self {
        let approach = spots.normal.dot(spots.direction);
        let slide = spots.normal * (splat(approach.simd, -1.0) / approach.abs().max(GRAZING).copysign(approach));
        let [u, v] = chart.gradients;
        let u = slide.mul_add(u.dot(spots.direction), u) * spots.width;
        let v = slide.mul_add(v.dot(spots.direction), v) * spots.width;
        Self { chart, squares: [u.length_squared(), v.length_squared()], mixed: u.dot(v), tile, lanes: spots.lanes }
    }

    /// On a pattern that is read at `coordinates × tile × scale + offset`.
    #[inline(always)]
    pub fn footprint(&self, scale: [f32; 2], offset: [f32; 2], repeats: bool) -> Footprint<S> {
        let mut footprint = Footprint { centre: self.chart.at, squares: self.squares, mixed: self.mixed };
        for axis in 0..2 {
            let factor = self.tile * scale[axis];
            let start = self.chart.origin[axis] * f64::from(factor) + f64::from(offset[axis]);
            let start = if repeats { start - start.floor() } else { start };
            footprint.centre[axis] = fma(self.chart.at[axis], factor, start as f32);
            footprint.squares[axis] *= factor * factor;
            footprint.mixed *= factor;
        }
        footprint
    }

    #[inline(always)]
    pub fn footprint_on(&self, map: &Map) -> Footprint<S> {
        self.footprint(map.scale, map.offset, !map.clamp)
    }

    #[simd]
    #[inline(never)]
    pub fn read(&self, simd: S, map: &Map, layer: Layer) -> V3<S> {
        map.texture.filtered(simd, layer, &self.footprint_on(map), map.clamp, self.lanes)
    }
}
