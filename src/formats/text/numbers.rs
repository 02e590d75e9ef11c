//! Numbers as text files spell them.

use crate::scene::MAX_MAGNITUDE;

/// With a point or a comma. The ways in which C libraries print what is no number, such as `-nan(ind)`, give NaN.
pub(crate) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| with_decimal_comma(word)).or_else(|| {
        let unsigned = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
        matches!(&unsigned.get(..3)?.to_ascii_lowercase()[..], b"nan" | b"1.#" | b"1,#").then_some(f64::NAN)
    })
}

/// With a point or a comma, and rounded only once.
pub(crate) fn finite_f32(word: &[u8]) -> Option<f32> {
    let value = fast_float2::parse(word).ok().or_else(|| with_decimal_comma(word).map(|value| value as f32));
    value.filter(|value| value.is_finite())
}

/// A number such as `0,5`, from an exporter that follows its user's language.
pub(crate) fn with_decimal_comma(word: &[u8]) -> Option<f64> {
    let comma = memchr::memchr(b',', word)?;
    fast_float2::parse([&word[..comma], b".", &word[comma + 1..]].concat()).ok()
}

/// As scenes and scripts take it: with a point, and up to [`MAX_MAGNITUDE`] in size.
#[inline]
pub(crate) fn bounded(word: &[u8]) -> Option<f64> {
    // The comparison also turns away `nan` and `inf`.
    fast_float2::parse(word).ok().filter(|value: &f64| value.abs() <= MAX_MAGNITUDE)
}

/// The shortest decimal within `error` of `value`. It has no exponent, which miniRT does not know.
pub(crate) fn decimal(value: f64, error: f64) -> String {
    let is_close = |text: &String| text.parse().is_ok_and(|read: f64| (read - value).abs() <= error);
    let text = (0..40).map(|places| format!("{value:.places$}")).find(is_close).unwrap_or_else(|| value.to_string());
    if text == "-0" { "0".into() } else { text }
}
