//! The edges of the triangles that are seen, or of their polygons if they were cut from any.

use crate::base::simd::*;
use crate::engine::shade::Vertex;
use crate::engine::world::{View, World};
use crate::scene::Rgb;

/// On dark paper, and on light.
const FACE: [Rgb; 2] = [[0.2, 0.22, 0.26], [0.95, 0.95, 0.95]];
const EDGE: [Rgb; 2] = [[0.95, 0.97, 1.0], [0.0; 3]];
/// How much of its colour a surface keeps when seen edge on. Edges are shaded too, for meshes finer than the pixels.
const EDGE_ON: [f32; 2] = [0.45, 0.75];

/// A line fades out this many pixels beyond its side.
const FADE: f32 = 0.55;

/// A colour for lines that shows on this background.
pub(crate) fn ink_on(paper: Rgb) -> Rgb {
    EDGE[usize::from(is_light(paper))]
}

fn is_light([red, green, blue]: Rgb) -> bool {
    0.3 * red + 0.59 * green + 0.11 * blue > 0.5
}

#[simd]
#[inline(never)]
pub(super) fn colour<S: Simd>(simd: S, world: &World, direction: V3<S>, vertex: &Vertex<S>) -> V3<S> {
    let point = V3::load(simd, &vertex.surface.point);
    let normal = V3::load(simd, &vertex.surface.normal);
    let mut ink = splat(simd, 0.0);
    let reach = world.style.line_width as f32 / 2.0 + FADE;
    let mut instances = vertex.hits.by_instance(vertex.lanes);
    while let Some((id, lanes)) = instances.next(simd) {
        if world.is_plane(id) {
            continue;
        }
        let instance = world.instance(id);
        let indices = instance.mesh.indices(vertex.hits.triangles(simd));
        let corners = instance.mesh.corners(&indices);
        let drawn = match instance.mesh.outlines() {
            Some(outlines) => gather(outlines, vertex.hits.triangles(simd)),
            None => U::splat(simd, 0b111),
        };

        // Find how many pixels away the nearest drawn edge is.
        let mut nearest = splat(simd, reach);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let start = instance.render_from_object.point(corners[from]);
            let along = instance.render_from_object.direction(corners[to] - corners[from]);
            let pixels = match world.view.parallel_pixel {
                Some(width) => along.cross(direction).unit().dot(point - start).abs() / width,
                None => pixels_from_line(&world.view, start.cross(along), direction),
            };
            nearest = ((drawn & (1 << from)).simd_ne(0) & pixels.simd_lt(nearest)).select(pixels, nearest);
        }
        ink = mask(simd, lanes).select((-nearest + reach).min(1.0), ink);
    }
    let paper = usize::from(world.style.paper.is_some_and(is_light));
    let (face, edge) = (V3::splat(simd, FACE[paper]), V3::splat(simd, EDGE[paper]));
    (edge - face).mul_add(ink, face) * fma(normal.dot(direction.unit()).abs(), 1.0 - EDGE_ON[paper], EDGE_ON[paper])
}

/// How far a ray's pixel is from the line in which a plane through the eye cuts the picture. Unlike projecting the
/// edge's ends, this holds when one of them is behind the eye.
#[inline(always)]
fn pixels_from_line<S: Simd>(view: &View, plane: V3<S>, direction: V3<S>) -> F<S> {
    let forward = V3::splat(plane.x.simd, view.forward.cast::<f32>());
    plane.dot(direction).abs() * view.focal_length as f32 / plane.cross(forward).length_squared().sqrt()
}
