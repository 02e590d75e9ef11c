//! Names and numbers, which a model and its libraries write alike.

use std::borrow::Cow;

/// In UTF-8. Text that is copied from a web page has it for spaces.
pub(in crate::formats) const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

pub(in crate::formats) fn with_plain_spaces(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut plain, mut copied) = (Vec::new(), 0);
    for at in memchr::memchr_iter(NO_BREAK_SPACE[0], text).filter(|&at| text[at..].starts_with(&NO_BREAK_SPACE)) {
        plain.extend(text[copied..at].iter().chain(b" "));
        copied = at + NO_BREAK_SPACE.len();
    }
    if copied == 0 { text.into() } else { [&plain, &text[copied..]].concat().into() }
}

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

/// The words before a comment.
pub(in crate::formats) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

pub(super) fn number(word: &[u8]) -> Option<f32> {
    let value = fast_float2::parse(word).ok().or_else(|| with_decimal_comma(word).map(|value| value as f32));
    value.filter(|value| value.is_finite())
}
