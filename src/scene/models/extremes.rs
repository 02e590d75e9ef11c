//! The outermost vertices of a model, found through its meshes' trees, so that instances cost little.

use rayon::prelude::*;

use super::Part;
use crate::assets::mesh::vector_of;
use crate::base::simd::each_lane;
use crate::scene::{Bounds, Point, Vector};

const PARTS_PER_TASK: usize = 512;

/// A measure, and the vertex that has it.
type Best = (f64, Vector);

/// The vertex `within` a box that has the greatest `measure`. Over any box, that must be greatest at a corner.
pub(crate) fn outermost(parts: &[Part], within: Option<&Bounds>, measure: impl Fn(&Vector) -> f64 + Sync) -> Vector {
    let search = Search { within, measure };
    let bound_of = |part: &Part| search.bound(part, part.mesh_bounds());
    let bounds: Vec<f64> = parts.par_iter().with_min_len(PARTS_PER_TASK).map(bound_of).collect();

    // The most promising part rules out most of the others.
    let mut first = (f64::NEG_INFINITY, Vector::zeros());
    let Some(promising) = (0..parts.len()).max_by(|&a, &b| bounds[a].total_cmp(&bounds[b])) else { return first.1 };
    search.improve(&parts[promising], &mut first);
    if parts.len() == 1 {
        return first.1;
    }
    let of_task = |(parts, bounds): (&[Part], &[f64])| {
        let mut best = first;
        for (part, &bound) in parts.iter().zip(bounds) {
            if bound > best.0 {
                search.improve(part, &mut best);
            }
        }
        best
    };
    // A tie goes to the earlier vertex, however the work was split.
    let tasks = parts.par_chunks(PARTS_PER_TASK).zip(bounds.par_chunks(PARTS_PER_TASK));
    tasks.map(of_task).reduce(|| first, |earlier, later| if later.0 > earlier.0 { later } else { earlier }).1
}

/// The tightest box round the vertices in use. With no parts it is the origin.
pub(super) fn bounds_of(parts: &[Part]) -> Bounds {
    let keeps_axes = |part: &Part| {
        part.model_from_mesh.linear.row_iter().all(|row| row.iter().filter(|&&factor| factor != 0.0).count() <= 1)
    };
    if parts.iter().all(keeps_axes) {
        let corners_of = |part: &Part| {
            let Bounds { min, max } = part.mesh_bounds();
            [min, max].map(|corner| Point::from(part.model_from_mesh.point(&corner.coords)))
        };
        return Bounds::of_points(parts.iter().flat_map(corners_of)).unwrap_or(Bounds::of_point(Point::origin()));
    }
    let end = |sign: f64| Vector::from_fn(|axis, _| outermost(parts, None, |point| sign * point[axis])[axis]).into();
    Bounds { min: end(-1.0), max: end(1.0) }
}

struct Search<'a, M> {
    within: Option<&'a Bounds>,
    measure: M,
}

impl<M: Fn(&Vector) -> f64> Search<'_, M> {
    /// For a box in the space of a part's mesh.
    fn bound(&self, part: &Part, Bounds { min, max }: Bounds) -> f64 {
        let corner = |bits: usize| Vector::from_fn(|axis, _| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] });
        (0..8).map(|bits| (self.measure)(&part.model_from_mesh.point(&corner(bits)))).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Branch and bound, with the most promising child first.
    fn improve(&self, part: &Part, best: &mut Best) {
        let mesh = &*part.mesh;
        // Each entry is a bound and a leaf's triangles, or else an empty range that starts at a node's index.
        let mut stack = vec![(f64::INFINITY, 0..0)];
        while let Some((bound, items)) = stack.pop() {
            if bound <= best.0 {
                continue;
            }
            if items.is_empty() {
                let node = &mesh.bvh.nodes[items.start];
                let height = stack.len();
                for lane in each_lane(node.children) {
                    let [centre, half_size] =
                        [&node.centre, &node.half_size].map(|it| Vector::from_fn(|axis, _| it[axis].0[lane].into()));
                    stack.push((self.bound(part, Bounds::around(centre.into(), half_size)), node.items(lane)));
                }
                stack[height..].sort_by(|a, b| a.0.total_cmp(&b.0));
                continue;
            }
            for &corner in mesh.geometry.triangles[items].iter().flat_map(|triangle| &triangle[..3]) {
                let point = part.model_from_mesh.point(&vector_of(mesh.geometry.positions[corner as usize]));
                let measure = (self.measure)(&point);
                if measure > best.0 && self.within.is_none_or(|bounds| bounds.distance_to(&point.into()) == 0.0) {
                    *best = (measure, point);
                }
            }
        }
    }
}
