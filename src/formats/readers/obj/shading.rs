//! Chooses each face's normals: those of the file where it has them, and computed ones elsewhere.

use rayon::prelude::*;

use super::indices::Indices;
use crate::assets::mesh::normals::{DEFAULT_CREASE, Smoothing, smooth};
use crate::assets::mesh::{Attribute, Corners, Row};

const FLAT: Row = [0.0; 4];

/// The smoothing group of each of `count` triangles, given where the group changes.
pub(super) fn group_of_each(changes: &[(usize, u32)], count: usize) -> Vec<u32> {
    let mut groups = Vec::with_capacity(count);
    let mut group = 0;
    for &(triangle, next) in changes {
        groups.resize(triangle, group);
        group = next;
    }
    groups.resize(count, group);
    groups
}

/// `groups` is `None` if the file has no `s` statement, and is called only if a face needs it.
pub(super) fn normals(
    positions: &[Row],
    triangles: &[Corners],
    mut values: Vec<Row>,
    indices: Indices,
    groups: Option<impl FnOnce() -> Vec<u32>>,
) -> Option<Attribute> {
    let compute = |triangles: &[Corners], groups: Option<Vec<u32>>| {
        smooth(positions, triangles, groups.as_deref().map_or(Smoothing::Crease(DEFAULT_CREASE), Smoothing::Groups))
    };
    if values.is_empty() || matches!(indices, Indices::Absent) {
        return compute(triangles, groups.map(|groups| groups()));
    }
    if matches!(indices, Indices::LikePositions)
        && values.len() >= positions.len()
        && values.par_chunks(1 << 14).all(|batch| !batch.contains(&FLAT))
    {
        values.truncate(positions.len());
        return Some(Attribute::per_vertex(values));
    }

    let mut corners = indices.into_corners(triangles);
    let flat = values.len() as u32;
    values.push(FLAT);
    let flatten_or_report = |(triangle, corners): (usize, &mut Corners)| {
        let is_lacking = corners[..3].iter().any(|&index| index >= flat);
        if is_lacking || corners[..3].iter().any(|&index| values[index as usize] == FLAT) {
            *corners = [flat, flat, flat, 0];
        }
        is_lacking.then_some(triangle)
    };
    let lacking: Vec<usize> = corners.par_iter_mut().enumerate().filter_map(flatten_or_report).collect();
    if !lacking.is_empty() {
        let bare = pick(triangles, &lacking);
        if let Some(computed) = compute(&bare, groups.map(|groups| pick(&groups(), &lacking))) {
            let first = values.len() as u32;
            values.extend(computed.values);
            for (&triangle, [a, b, c, _]) in lacking.iter().zip(computed.corners.unwrap_or(bare)) {
                corners[triangle] = [first + a, first + b, first + c, 0];
            }
        }
    }
    Some(Attribute { values, corners: Some(corners) })
}

fn pick<T: Copy>(items: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| items[index]).collect()
}
