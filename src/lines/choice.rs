//! Which edges of the meshes in view are drawn.

use nalgebra::{Matrix3, Matrix3x4, Vector4};
use rayon::prelude::*;

use crate::mesh::{Edge, Geometry, Joint, PARALLEL_GRAIN};
use crate::prepared::Summary;
use crate::scene::{Bounds, Vector};
use crate::simd::Affine;
use crate::world::{Instance, World};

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

/// What `take` makes of the ends of each chosen edge, in render space.
pub(super) fn chosen<T: Send>(
    world: &World,
    selection: Selection,
    take: impl Fn([Vector; 2]) -> Option<T> + Sync,
) -> Vec<T> {
    let view = &world.view;
    let may_be_seen =
        |it: &Summary| view.may_see(&view.point(&it.bounds.centre()), it.bounds.half_size().norm() * view.scale);
    let mut ids = Vec::new();
    world.prepared.bvh.search(may_be_seen, |id, _| ids.push(id));
    let instances: Vec<_> = ids.par_iter().map(|&id| world.instance(id)).filter(|it| !it.item.is_marks()).collect();

    // Otherwise each thread that came to a shared mesh would find its edges.
    instances.iter().filter(|it| it.mesh.triangle_count() > PARALLEL_GRAIN).for_each(|it| _ = it.mesh.edges());
    let lines_of = |instance: &&Instance| {
        let planes = world.planes.iter().filter(|plane| selection != Selection::Polygons && !plane.is_hidden);
        let cuts = planes.flat_map(|plane| cut(instance, plane.normal.push(-plane.offset))).filter_map(&take);
        let mut lines = of_instance(world, instance, selection, &take);
        lines.extend(cuts);
        lines
    };
    instances.par_iter().flat_map_iter(lines_of).collect()
}

fn matrix(affine: &Affine) -> Matrix3x4<f64> {
    Matrix3x4::from_fn(|row, column| affine.0[row][column].into())
}

fn of_instance<T: Send>(
    world: &World,
    instance: &Instance,
    selection: Selection,
    take: &(impl Fn([Vector; 2]) -> Option<T> + Sync),
) -> Vec<T> {
    let geometry = &instance.mesh.geometry;
    let render_from_object = matrix(&instance.render_from_object);
    let object_from_render = matrix(&instance.object_from_render);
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
            true
        } else if instance.stretches_normals && !is_smooth_solid && edge.bend < FLAT {
            edge.bend_under(geometry, |normal| normal_matrix * normal).is_some_and(|bend| bend < least_bend)
        } else {
            edge.bend < least_bend
        }
    };
    let placed = |edge: &Edge| take(edge.ends(geometry).map(|end| render_from_object * end.push(1.0)));
    instance.mesh.edges().par_iter().with_min_len(PARALLEL_GRAIN).filter(is_drawn).filter_map(placed).collect()
}

/// Where a mesh passes through a plane, which is its outline there. That holds the points p with plane · (p, 1) = 0.
fn cut(instance: &Instance, plane: Vector4<f64>) -> Vec<[Vector; 2]> {
    let render_from_object = matrix(&instance.render_from_object);
    let plane = render_from_object.tr_mul(&plane.xyz()) + Vector4::w() * plane.w;
    let height = |point: &Vector| plane.dot(&point.push(1.0));
    let bounds = Bounds::of_aabb(&instance.mesh.bvh.bounds);
    let is_crossed = height(&bounds.centre().coords).abs() < plane.xyz().abs().dot(&bounds.half_size());

    let of_triangle = |triangle: usize| {
        let corners = instance.mesh.geometry.corners_of(triangle);
        let heights = corners.each_ref().map(height);
        let sides =
            [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(from, to)| (heights[from] < 0.0) != (heights[to] < 0.0));
        let mut ends =
            sides.map(|(from, to)| corners[from].lerp(&corners[to], heights[from] / (heights[from] - heights[to])));
        Some([ends.next()?, ends.next()?].map(|end| render_from_object * end.push(1.0)))
    };
    let triangles = 0..if is_crossed { instance.mesh.triangle_count() } else { 0 };
    triangles.into_par_iter().with_min_len(PARALLEL_GRAIN).filter_map(of_triangle).collect()
}

/// Whether each triangle faces the eye. With a `weight` of 0 that is a direction, and with 1 a point.
fn fronts(geometry: &Geometry, eye: Vector, weight: f64) -> Vec<bool> {
    let faces_eye = |triangle: usize| {
        let [a, b, c] = geometry.corners_of(triangle);
        (b - a).cross(&(c - a)).dot(&(eye - a * weight)) > 0.0
    };
    (0..geometry.triangles.len()).into_par_iter().with_min_len(PARALLEL_GRAIN).map(faces_eye).collect()
}
