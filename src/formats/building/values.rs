//! Whatever numbers a file holds, made sound for a mesh.

use crate::assets::mesh::{Row, row_of};
use crate::scene::Vector;

/// A fraction above this shows that a file's colours run to 255.
const MOST_AS_FRACTION: f32 = 2.0;

/// A number that no vertex has, if it is negative or not whole.
pub(crate) fn index(value: f64) -> u32 {
    if f64::from(value as u32) == value { value as u32 } else { u32::MAX }
}

/// Zero if it has no direction.
pub(crate) fn unit_row(direction: [f64; 3]) -> Row {
    let unit = Vector::from(direction).try_normalize(0.0).filter(|unit| unit.iter().all(|part| part.is_finite()));
    row_of(unit.unwrap_or_default())
}

#[inline]
pub(crate) fn coordinates_row([u, v]: [f64; 2]) -> Row {
    [finite_or_zero(u as f32), finite_or_zero(v as f32), 0.0, 0.0]
}

#[inline]
pub(crate) fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

/// From 0 to 1.
pub(crate) fn fraction(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// The level of white among colours that may run to 1 or to 255.
pub(crate) fn white_among(colours: &[Row]) -> f32 {
    if colours.as_flattened().iter().any(|&level| level > MOST_AS_FRACTION) { 255.0 } else { 1.0 }
}
