//! Holding a programmer's numbers to what the scene model takes for granted.

use std::fmt;

use nalgebra::Matrix4;

use crate::formats::MAX_PICTURE_SIDE;
use crate::scene::{Direction, MAX_LIGHTS, MAX_MAGNITUDE, MAX_OBJECTS, Point, Transform, Vector, direction_of};

/// Why a scene or one of its parts cannot be built or changed. It displays the rule and the value that broke it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError(pub(super) String);

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BuildError {}

pub(super) type Checked<T> = Result<T, BuildError>;

pub(super) fn require(holds: bool, message: impl FnOnce() -> String) -> Checked<()> {
    if holds { Ok(()) } else { Err(BuildError(message())) }
}

/// `whole` with one more of its parts set, or the earlier of their errors.
pub(super) fn changed<T, Part>(whole: Checked<T>, part: Checked<Part>, set: impl FnOnce(&mut T, Part)) -> Checked<T> {
    let mut whole = whole?;
    set(&mut whole, part?);
    Ok(whole)
}

pub(super) fn point(at: [f64; 3]) -> Checked<Point> {
    let is_sound = at.iter().all(|value| value.abs() <= MAX_MAGNITUDE);
    require(is_sound, || format!("coordinates lie within 1e15 of zero, and {at:?} do not"))?;
    Ok(at.into())
}

pub(super) fn direction(along: [f64; 3]) -> Checked<Direction> {
    let vector: Vector = point(along)?.coords;
    direction_of(vector).ok_or_else(|| BuildError("a direction cannot be zero".into()))
}

pub(super) fn positive(value: f64) -> Checked<f64> {
    let is_sound = (MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE).contains(&value);
    require(is_sound, || format!("a size or factor is from 1e-15 to 1e15, not {value}"))?;
    Ok(value)
}

pub(super) fn not_negative(value: f64) -> Checked<f64> {
    if value == 0.0 { Ok(0.0) } else { positive(value) }
}

pub(super) fn fraction(value: f32) -> Checked<f32> {
    require((0.0..=1.0).contains(&value), || format!("a ratio or share is from 0 to 1, not {value}"))?;
    Ok(value)
}

pub(super) fn field_of_view(degrees: f64) -> Checked<()> {
    let is_sound = positive(degrees).is_ok_and(|degrees| degrees <= 179.0);
    require(is_sound, || format!("a field of view is above 0 and at most 179, not {degrees}"))
}

pub(super) fn fractions<const N: usize>(values: [f32; N]) -> Checked<[f32; N]> {
    values.iter().try_for_each(|&value| fraction(value).map(drop)).map(|()| values)
}

/// Red, green and blue of light, which may exceed 1.
pub(super) fn light(rgb: [f32; 3]) -> Checked<[f32; 3]> {
    let is_sound = rgb.iter().all(|level| (0.0..=MAX_MAGNITUDE as f32).contains(level));
    require(is_sound, || format!("light is from 0 to 1e15, not {rgb:?}")).map(|()| rgb)
}

pub(super) fn affine(rows: [[f64; 4]; 4]) -> Checked<Transform> {
    const ROUNDING: f64 = 1e-6;
    let is_sound = rows.as_flattened().iter().all(|value| value.abs() <= MAX_MAGNITUDE);
    require(is_sound, || format!("the numbers of a matrix lie within 1e15 of zero, and those of {rows:?} do not"))?;
    let is_affine = rows[3].iter().zip([0.0, 0.0, 0.0, 1.0]).all(|(value, wanted)| (value - wanted).abs() <= ROUNDING);
    require(is_affine, || format!("the last row of a matrix is 0, 0, 0, 1, not {:?}; is it transposed?", rows[3]))?;
    Ok(Transform::of_matrix(&Matrix4::from(rows).transpose()))
}

/// `what` has its article, as in "a texture".
pub(super) fn picture_size(what: &str, width: u32, height: u32, pixels: usize) -> Checked<()> {
    let is_sound = [width, height].iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side));
    require(is_sound, || format!("{what} has 1 to 16,384 pixels a side, not {width} by {height}"))?;
    let is_whole = pixels == width as usize * height as usize;
    require(is_whole, || format!("{what} of {width} by {height} cannot be made of {pixels} pixels"))
}

pub(super) fn light_count(count: usize) -> Checked<()> {
    require(count <= MAX_LIGHTS, || "a scene has at most 4,096 lights".into())
}

pub(super) fn object_count(count: usize) -> Checked<()> {
    require(count <= MAX_OBJECTS, || "a scene has at most 10 million objects".into())
}
