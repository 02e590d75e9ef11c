//! A program's arrays of vertices, into the rows of a mesh.

use crate::api::checked::{Checked, direction, point, require};
use crate::assets::mesh::{Attribute, Positions, Row, row_of};
use crate::scene::{Point, Vector};

pub(super) fn require_one_each(wanted: usize, things: &str, given: usize, values: &str) -> Checked<()> {
    require(given == wanted, || format!("a mesh with {wanted} {things} needs as many {values}, not {given}"))
}

/// With the origin that they count from.
pub(super) fn rounded(positions: &[[f64; 3]]) -> Checked<(Point, Vec<Row>)> {
    positions.iter().try_for_each(|&position| point(position).map(drop))?;
    Ok(Positions::of(positions))
}

pub(super) fn unit_normals(normals: &[[f64; 3]], positions: usize) -> Checked<Attribute> {
    require_one_each(positions, "positions", normals.len(), "normals")?;
    let unit = |&normal: &[f64; 3]| match Vector::from(normal).norm() {
        length @ 1e-15..1e15 => Ok(row_of(Vector::from(normal) * length.recip())),
        _ => Ok(row_of(*direction(normal)?)),
    };
    let mut rows = Vec::with_capacity(normals.len());
    normals.iter().try_for_each(|normal| unit(normal).map(|row| rows.push(row)))?;
    Ok(Attribute::per_vertex(rows))
}

pub(super) fn coordinates(given: &[[f32; 2]], positions: usize) -> Checked<Attribute> {
    require_one_each(positions, "positions", given.len(), "texture coordinates")?;
    require(given.as_flattened().iter().all(|value| value.is_finite()), || "texture coordinates are finite".into())?;
    Ok(Attribute::per_vertex(given.iter().map(|&[u, v]| [u, v, 0.0, 0.0]).collect()))
}
