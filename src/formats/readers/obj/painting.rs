//! Makes texture coordinates and vertex colours whole, once every vertex is known.

use super::indices::Indices;
use crate::assets::mesh::{Attribute, Corners, Row};
use crate::formats::building::values::white_among;

/// Stands for the colour of a vertex that has none. The fourth entry of any other is 1.
pub(super) const UNCOLOURED: Row = [0.0; 4];

/// A face that lacks any of its coordinates lies at (0, 0).
pub(super) fn coordinates(
    mut values: Vec<Row>,
    indices: Indices,
    triangles: &[Corners],
    positions: usize,
) -> Option<Attribute> {
    if values.is_empty() || matches!(indices, Indices::Absent) {
        return None;
    }
    if matches!(indices, Indices::LikePositions) && values.len() >= positions {
        values.truncate(positions);
        return Some(Attribute::per_vertex(values));
    }
    let zero = values.len() as u32;
    values.push([0.0; 4]);
    let mut corners = indices.into_corners(triangles);
    for corners in corners.iter_mut().filter(|corners| corners[..3].iter().any(|&index| index >= zero)) {
        *corners = [zero, zero, zero, 0];
    }
    Some(Attribute { values, corners: Some(corners) })
}

/// A colour from 0 to 1 for each position, or nothing if none has one. Those without are white.
pub(super) fn colours(mut written: Vec<Row>, positions: usize) -> Option<Attribute> {
    if written.is_empty() {
        return None;
    }
    written.resize(positions, UNCOLOURED);
    let white = white_among(&written);
    for colour in &mut written {
        let [red, green, blue, _] =
            if *colour == UNCOLOURED { [1.0; 4] } else { colour.map(|level| (level / white).clamp(0.0, 1.0)) };
        *colour = [red, green, blue, 1.0];
    }
    Some(Attribute::per_vertex(written))
}
