//! Which edges of the meshes in view are drawn.

use nalgebra::{Matrix3, Matrix3x4, Vector4};
use rayon::prelude::*;

use super::segment::{Projector, Segment};
use crate::assets::mesh::{Edge, Geometry, Joint, PARALLEL_GRAIN};
use crate::engine::prepared::Summary;
use crate::engine::world::{Instance, World};
use crate::scene::{Bounds, Vector};

/// Faces that meet at a greater cosine are one flat face.
const FLAT: f32 = 0.999_999;
/// The cosine of a bend that the facets of a smooth solid never reach, and its rims always do.
const RIM: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selection {
    /// Outlines, borders, and creases that bend by more degrees than this. Hidden ones are left out.
    Features { crease: f64 },
    /// The sides of all polygons.
    Polygons,
}

/// The chosen edges, as the picture has them.
pub(super) fn chosen(world: &World, selection: Selection, projector: &Projector) -> Vec<Segment> {
    let view = &world.view;
    let may_be_seen = |it: &Summary| view.may_see_bounds(&it.bounds);
    let mut ids = Vec::new();
    world.prepared.bvh.search(may_be_seen, |id, _| ids.push(id));
    let instances: Vec<_> = ids.par_iter().map(|&id| world.instance(id)).filter(|it| !it.item.is_marks()).collect();

    // Otherwise each thread that came to a shared mesh would find its edges.
    instances.iter().filter(|it| it.mesh.triangle_count() > PARALLEL_GRAIN).for_each(|it| _ = it.mesh.edges());
    let segments_of = |instance: &&Instance| {
        let render_from_object = instance.render_from_object.matrix().cast();
        let source = Source { instance, render_from_object, projector };
        let mut segments = source.edges(world, selection);
        for plane in world.planes.iter().filter(|plane| selection != Selection::Polygons && !plane.is_hidden) {
            segments.extend(source.cut(plane.normal.push(-plane.offset)));
        }
        segments
    };
    instances.par_iter().flat_map_iter(segments_of).collect()
}

/// One instance, and the way from its space to the picture.
struct Source<'a, 'w> {
    instance: &'a Instance<'w>,
    render_from_object: Matrix3x4<f64>,
    projector: &'a Projector,
}

impl Source<'_, '_> {
    fn segment(&self, ends: [Vector; 2]) -> Option<Segment> {
        self.projector.segment(ends.map(|end| self.render_from_object * end.push(1.0)))
    }

    /// The mesh's own edges that are drawn.
    fn edges(&self, world: &World, selection: Selection) -> Vec<Segment> {
        let instance = self.instance;
        let geometry = &instance.mesh.geometry;
        let object_from_render: Matrix3x4<f64> = instance.object_from_render.matrix().cast();
        let normal_matrix: Matrix3<f64> = object_from_render.fixed_columns::<3>(0).transpose();
        let eye = if world.view.is_parallel() { (-world.view.forward).push(0.0) } else { Vector::zeros().push(1.0) };
        let fronts = fronts(geometry, object_from_render * eye, eye.w);
        let outlines = (selection == Selection::Polygons).then(|| instance.mesh.outlines()).flatten();
        let is_smooth_solid = instance.solid.is_some();
        let least_bend = match selection {
            Selection::Features { crease } if !is_smooth_solid => (crease.to_radians().cos() as f32).min(FLAT),
            _ => RIM,
        };
        let culls = world.style.cull_backfaces || (instance.fronts_only && selection != Selection::Polygons);

        let is_drawn = |edge: &&Edge| {
            let [first, second] = [fronts[edge.faces[0] as usize], fronts[edge.faces[1] as usize]];
            if culls && !first && !second {
                false
            } else if selection == Selection::Polygons {
                outlines.is_none_or(|outlines| outlines[edge.faces[0] as usize] >> edge.corner & 1 == 1)
            } else if edge.joint == Joint::Border {
                !is_smooth_solid
            } else if edge.joint == Joint::Sliver {
                false
            } else if (first != second) == (edge.joint == Joint::WoundAlike) {
                // The surface turns from the eye here.
                true
            } else if instance.stretches_normals && !is_smooth_solid && edge.bend < FLAT {
                edge.bend_under(geometry, |normal| normal_matrix * normal).is_some_and(|bend| bend < least_bend)
            } else {
                edge.bend < least_bend
            }
        };
        let edges = instance.mesh.edges().par_iter().with_min_len(PARALLEL_GRAIN);
        edges.filter(is_drawn).filter_map(|edge| self.segment(edge.ends(geometry))).collect()
    }

    /// Where the mesh passes through the plane of the points p with plane · (p, 1) = 0. That is its outline there.
    fn cut(&self, plane: Vector4<f64>) -> Vec<Segment> {
        let mesh = &*self.instance.mesh;
        let plane = self.render_from_object.tr_mul(&plane.xyz()) + Vector4::w() * plane.w;
        let height = |point: &Vector| plane.dot(&point.push(1.0));
        let bounds = Bounds::of_aabb(&mesh.bvh.bounds);
        let is_crossed = height(&bounds.centre().coords).abs() < plane.xyz().abs().dot(&bounds.half_size());

        let of_triangle = |triangle: usize| {
            let corners = mesh.geometry.corners_of(triangle);
            let heights = corners.each_ref().map(height);
            let sides =
                [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(from, to)| (heights[from] < 0.0) != (heights[to] < 0.0));
            let mut ends =
                sides.map(|(from, to)| corners[from].lerp(&corners[to], heights[from] / (heights[from] - heights[to])));
            self.segment([ends.next()?, ends.next()?])
        };
        let triangles = 0..if is_crossed { mesh.triangle_count() } else { 0 };
        triangles.into_par_iter().with_min_len(PARALLEL_GRAIN).filter_map(of_triangle).collect()
    }
}

/// Whether each triangle faces the eye. With a `weight` of 0 that is a direction, and with 1 a point.
fn fronts(geometry: &Geometry, eye: Vector, weight: f64) -> Vec<bool> {
    let faces_eye = |triangle: usize| {
        let [a, b, c] = geometry.corners_of(triangle);
        (b - a).cross(&(c - a)).dot(&(eye - a * weight)) > 0.0
    };
    (0..geometry.triangles.len()).into_par_iter().with_min_len(PARALLEL_GRAIN).map(faces_eye).collect()
}
