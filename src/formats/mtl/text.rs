//! Names and numbers, which a model and its libraries write alike.

/// `rest` of a line, trimmed and without its comment. The `#` of `Material #25.png` or `#ff8000` starts none.
pub(in crate::formats) fn name(rest: &[u8]) -> &[u8] {
    let is_comment = |word: &[u8]| match word.trim_ascii_end() {
        [b'#', b'0'..=b'9', ..] => false,
        [b'#', digits @ ..] => digits.is_empty() || !digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    };
    let words = rest.split_inclusive(u8::is_ascii_whitespace).take_while(|word| !is_comment(word));
    rest[..words.map(<[u8]>::len).sum()].trim_ascii()
}

/// A number such as `0,5`, from an exporter that follows its user's language.
pub(in crate::formats) fn with_decimal_comma(word: &[u8]) -> Option<f64> {
    let comma = memchr::memchr(b',', word)?;
    fast_float2::parse([&word[..comma], b".", &word[comma + 1..]].concat()).ok()
}
