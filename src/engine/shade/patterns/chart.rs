//! Texture coordinates round a point, and the part of a pattern that a pixel covers there.

use super::spots::Spots;
use crate::assets::texture::{Footprint, Layer, Texture, Wrap};
use crate::base::simd::*;
use crate::engine::prepared::Read;
use crate::scene::Map;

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
    /// If the mesh has its own: the tangent in render space, of any length; and the sign of the front's normal ×
    /// tangent that a normal map's green runs along.
    pub tangent: Option<(V3<S>, F<S>)>,
}

impl<S: Simd> Chart<S> {
    #[inline(always)]
    pub fn new(at: [F<S>; 2], gradients: [V3<S>; 2]) -> Self {
        Self { origin: [0.0; 2], at, gradients, relief: splat(at[0].simd, 1.0), tangent: None }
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
    pub fn footprint(&self, scale: [f32; 2], offset: [f32; 2], wraps: [Wrap; 2]) -> Footprint<S> {
        let mut footprint = Footprint { centre: self.chart.at, squares: self.squares, mixed: self.mixed };
        for (axis, wrap) in wraps.into_iter().enumerate() {
            let factor = self.tile * scale[axis];
            let start = self.chart.origin[axis] * f64::from(factor) + f64::from(offset[axis]);
            footprint.centre[axis] = fma(self.chart.at[axis], factor, wrap.reduced(start) as f32);
            footprint.squares[axis] *= factor * factor;
            footprint.mixed *= factor;
        }
        footprint
    }

    #[inline(always)]
    pub fn footprint_on(&self, map: &Map) -> Footprint<S> {
        if map.skew == [0.0; 2] {
            return self.footprint(map.scale, map.offset, map.addressing.wraps);
        }
        self.transformed([[map.scale[0], map.skew[0]], [map.skew[1], map.scale[1]]]).footprint(
            [1.0; 2],
            map.offset,
            map.addressing.wraps,
        )
    }

    /// With its coordinates and its ellipse taken through a matrix.
    #[inline(always)]
    fn transformed(&self, [[a, b], [c, d]]: [[f32; 2]; 2]) -> Self {
        let [u, v] = self.chart.at;
        let [uu, vv] = self.squares;
        let uv = self.mixed;
        let [x, y] = self.chart.origin;
        let origin = [f64::from(a) * x + f64::from(b) * y, f64::from(c) * x + f64::from(d) * y];
        Self {
            chart: Chart { origin, at: [fma(u, a, v * b), fma(u, c, v * d)], ..self.chart },
            squares: [
                fma(uu, a * a, fma(uv, 2.0 * a * b, vv * (b * b))),
                fma(uu, c * c, fma(uv, 2.0 * c * d, vv * (d * d))),
            ],
            mixed: fma(uu, a * c, fma(uv, a * d + b * c, vv * (b * d))),
            ..*self
        }
    }

    #[simd]
    #[inline(never)]
    pub fn read(&self, simd: S, group: &[Read], is_linear: bool) -> [V3<S>; Texture::MOST_TOGETHER] {
        let layers = group.iter().map(|read| (&*read.map.texture, read.layer.unwrap_or(Layer::of_colour(is_linear))));
        let map = &group[0].map;
        Texture::filtered_together(layers, &self.footprint_on(map), map.addressing, self.lanes)
    }
}
