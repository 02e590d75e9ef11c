//! Turns the fans that the parsers make into sound triangles, once every vertex is known.

use earcut::Earcut;
use nalgebra::Vector3;
use rayon::prelude::*;

use super::sweep;
use crate::assets::mesh::{Corners, Row, UNUSABLE, vector_of};

/// Set in the fourth entry of each triangle of a face's fan but the first.
pub(crate) const SAME_FACE: u32 = 1 << 31;
/// Triangles in one parallel task.
const BATCH: usize = 1 << 14;
/// Ear clipping copes better with a faulty outline, but its time grows with the square of the corners.
const MOST_EARS: usize = 1024;

fn position(positions: &[Row], index: u32) -> &Row {
    positions.get(index as usize).unwrap_or(&UNUSABLE)
}

pub(crate) fn same_face(_: &Corners, next: &Corners) -> bool {
    next[3] & SAME_FACE != 0
}

/// The box round the vertices that `triangles` use, or `None` if there are none or one is unusable.
pub(crate) fn extent(positions: &[Row], triangles: &[Corners]) -> Option<[Row; 2]> {
    // A comparison is one instruction for the whole row, which `f32::min` is not.
    fn union([min, max]: [Row; 2], [low, high]: [Row; 2]) -> [Row; 2] {
        [
            std::array::from_fn(|i| if min[i] < low[i] { min[i] } else { low[i] }),
            std::array::from_fn(|i| if max[i] > high[i] { max[i] } else { high[i] }),
        ]
    }
    let of_batch = |batch: &[Corners]| {
        let mut extent = [[f32::INFINITY; 4], [f32::NEG_INFINITY; 4]];
        for &[a, b, c, _] in batch {
            let point = |index| [*position(positions, index); 2];
            extent = union(extent, union(union(point(a), point(b)), point(c)));
        }
        extent
    };
    triangles.par_chunks(BATCH).map(of_batch).reduce_with(union).filter(|[_, max]| max[0].is_finite())
}

/// For each triangle, whether every vertex of its face is usable.
pub(crate) fn usable(positions: &[Row], triangles: &[Corners]) -> Vec<bool> {
    let is_usable = |triangle: &Corners| triangle[..3].iter().all(|&index| *position(positions, index) != UNUSABLE);
    triangles.chunk_by(same_face).flat_map(|fan| std::iter::repeat_n(fan.iter().all(is_usable), fan.len())).collect()
}

/// Removes the items whose entry in `keep` is false.
pub(crate) fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() != Some(&false));
}

/// See [`Geometry::continues_polygon`](crate::assets::mesh::Geometry::continues_polygon).
pub(crate) fn continuations(triangles: &[Corners]) -> Vec<bool> {
    let all = || triangles.par_iter().with_min_len(BATCH).map(|triangle| triangle[3] & SAME_FACE != 0);
    if all().any(|continues| continues) { all().collect() } else { Vec::new() }
}

/// Cuts anew each face whose fan folds over, and clears [`SAME_FACE`]. Each attribute is empty, or follows.
pub(crate) fn triangulate(positions: &[Row], triangles: &mut [Corners], mut attributes: [&mut [Corners]; 3]) {
    let middle = triangles.len() / 2;
    if triangles.len() > BATCH
        && let Some(offset) = triangles[middle..].iter().position(|triangle| triangle[3] & SAME_FACE == 0)
    {
        let (left, right) = triangles.split_at_mut(middle + offset);
        let [first, second, third] = attributes.map(|corners| corners.split_at_mut(corners.len().min(middle + offset)));
        rayon::join(
            || triangulate(positions, left, [first.0, second.0, third.0]),
            || triangulate(positions, right, [first.1, second.1, third.1]),
        );
        return;
    }
    let mut start = 0;
    for fan in triangles.chunk_by_mut(same_face) {
        if let Some(cuts) = better_cuts(positions, fan) {
            recut(fan, &cuts);
            for corners in attributes.iter_mut().filter_map(|corners| corners.get_mut(start..start + fan.len())) {
                recut(corners, &cuts);
            }
        }
        fan.iter_mut().for_each(|triangle| triangle[3] &= !SAME_FACE);
        start += fan.len();
    }
}

fn outline(fan: &[Corners]) -> impl Iterator<Item = u32> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|triangle| triangle[2]))
}

/// Triples of places in the outline, or `None` if the fan will do.
fn better_cuts(positions: &[Row], fan: &[Corners]) -> Option<Vec<usize>> {
    if fan.len() == 1 {
        return None;
    }
    let point = |index: u32| vector_of(positions[index as usize]);
    let area = |&[a, b, c, _]: &Corners| (point(b) - point(a)).cross(&(point(c) - point(a)));
    if let [first, second] = fan {
        return (area(first).dot(&area(second)) < 0.0).then(|| vec![1, 2, 3, 1, 3, 0]);
    }
    let normal: Vector3<f64> = fan.iter().map(area).sum();
    if fan.iter().all(|triangle| area(triangle).dot(&normal) >= 0.0) {
        return None;
    }
    let along = normal.iamax();
    let flat = outline(fan).map(point).map(|point| [point[(along + 1) % 3], point[(along + 2) % 3]]);
    if fan.len() > MOST_EARS {
        let cuts = sweep::cuts(flat.map(|[x, y]| [x * normal[along].signum(), y]));
        return (!cuts.is_empty()).then_some(cuts);
    }
    let mut cuts = Vec::new();
    Earcut::new().earcut(flat, &[], &mut cuts);

    // Earcut winds its triangles one way, whichever way the outline runs.
    let outline: Vec<u32> = outline(fan).collect();
    for cut in cuts.chunks_exact_mut(3) {
        if area(&[outline[cut[0]], outline[cut[1]], outline[cut[2]], 0])[along] * normal[along] < 0.0 {
            cut.swap(1, 2);
        }
    }
    (!cuts.is_empty()).then_some(cuts)
}

/// Corners on a straight edge make fewer cuts than the fan has triangles; the rest shrink to a point.
fn recut(fan: &mut [Corners], cuts: &[usize]) {
    let outline: Vec<u32> = outline(fan).collect();
    for (number, triangle) in fan.iter_mut().enumerate() {
        for corner in 0..3 {
            triangle[corner] = outline[cuts.get(3 * number + corner).copied().unwrap_or(0)];
        }
    }
}
