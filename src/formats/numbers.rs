//! Numbers as the writers of text meshes spell them.

use super::mtl::words::with_decimal_comma;
use crate::mesh::Row;
use crate::scene::Vector;

/// A fraction above this shows that a file's colours run to 255.
const MOST_AS_FRACTION: f32 = 2.0;

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// With a point or a comma. The ways in which C libraries print what is no number, such as `-nan(ind)`, give NaN.
pub(super) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| with_decimal_comma(word)).or_else(|| {
        let unsigned = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
        matches!(&unsigned.get(..3)?.to_ascii_lowercase()[..], b"nan" | b"1.#" | b"1,#").then_some(f64::NAN)
    })
}

/// A number that no vertex has, if it is negative or not whole.
pub(super) fn index(value: f64) -> u32 {
    if f64::from(value as u32) == value { value as u32 } else { u32::MAX }
}

/// Zero if it has no direction.
pub(super) fn unit_row(direction: [f64; 3]) -> Row {
    let unit = Vector::from(direction).try_normalize(0.0).filter(|unit| unit.iter().all(|part| part.is_finite()));
    unit.unwrap_or_default().cast().push(0.0).into()
}

pub(super) fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

/// From 0 to 1.
pub(super) fn fraction(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// The level of white among colours that may run to 1 or to 255.
pub(super) fn white_among(colours: &[Row]) -> f32 {
    if colours.as_flattened().iter().any(|&level| level > MOST_AS_FRACTION) { 255.0 } else { 1.0 }
}

/// The shortest decimal within `error` of `value`. It has no exponent, which miniRT does not know.
pub(super) fn decimal(value: f64, error: f64) -> String {
    let is_close = |text: &String| text.parse().is_ok_and(|read: f64| (read - value).abs() <= error);
    let text = (0..40).map(|places| format!("{value:.places$}")).find(is_close).unwrap_or_else(|| value.to_string());
    if text == "-0" { "0".into() } else { text }
}
