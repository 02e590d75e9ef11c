//! The words and names on a line of a text mesh, or of its library.

use std::borrow::Cow;

/// In UTF-8. Text that is copied from a web page has it for spaces.
pub(crate) const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

pub(crate) fn with_plain_spaces(text: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    let mut copied = 0;
    for at in memchr::memchr_iter(NO_BREAK_SPACE[0], text).filter(|&at| text[at..].starts_with(&NO_BREAK_SPACE)) {
        plain.extend(text[copied..at].iter().chain(b" "));
        copied = at + NO_BREAK_SPACE.len();
    }
    if copied == 0 { text.into() } else { [&plain, &text[copied..]].concat().into() }
}

/// `rest` of a line, trimmed and without its comment. The `#` of `Material #25.png` or `#ff8000` starts none.
pub(crate) fn name_in(rest: &[u8]) -> &[u8] {
    let is_comment = |word: &[u8]| match word.trim_ascii_end() {
        [b'#', b'0'..=b'9', ..] => false,
        [b'#', digits @ ..] => digits.is_empty() || !digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    };
    let words = rest.split_inclusive(u8::is_ascii_whitespace).take_while(|word| !is_comment(word));
    rest[..words.map(<[u8]>::len).sum()].trim_ascii()
}

pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(crate) fn words_before_comment(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(line).take_while(|word| word[0] != b'#')
}
