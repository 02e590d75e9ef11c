//! Cuts a line into fields, and reads the numbers in them.

use std::ops::Range;

use crate::formats::text::numbers::bounded;

/// Far more than any element has. It bounds the memory that one line takes.
const MAX_FIELDS: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    pub text: &'a [u8],
    /// Where the text is in its line.
    pub span: Range<usize>,
}

impl<'a> Field<'a> {
    pub fn within(line: &'a [u8], span: Range<usize>) -> Self {
        Self { text: &line[span.clone()], span }
    }

    pub fn number(&self) -> Option<f64> {
        bounded(self.text)
    }

    pub fn triple(&self) -> Option<[f64; 3]> {
        let mut parts = self.text.split(|&byte| byte == b',').map(|part| bounded(&part[blanks(part)..]));
        let triple = [parts.next()??, parts.next()??, parts.next()??];
        parts.next().is_none().then_some(triple)
    }

    pub fn starts_like_a_number(&self) -> bool {
        self.text.iter().find(|byte| !b"+-., \t".contains(byte)).is_some_and(u8::is_ascii_digit)
    }

    pub fn unquoted(&self) -> &'a [u8] {
        let text = self.text.strip_prefix(b"\"").unwrap_or(self.text);
        text.strip_suffix(b"\"").unwrap_or(text)
    }
}

/// The fields before any comment. `1, 2, 3` is one field.
pub(crate) fn split(line: &[u8]) -> Vec<Field<'_>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let without_comma = |span: Range<usize>| span.start..span.end - usize::from(line[span.end - 1] == b',');
    let commas = |span: Range<usize>| line[without_comma(span)].iter().filter(|&&byte| byte == b',').count();
    let mut at = blanks(line);
    while spans.len() < MAX_FIELDS && !matches!(line[at..], [] | [b'#', ..] | [b'/', b'/', ..]) {
        let end = at + word_length(&line[at..]);
        match spans.last_mut() {
            Some(last) if line[last.end - 1] == b',' && commas(last.start..end) < 3 => last.end = end,
            _ => spans.push(at..end),
        }
        at = end + blanks(&line[end..]);
    }
    spans.into_iter().map(without_comma).map(|span| Field::within(line, span)).collect()
}

/// The first word, which is empty on a line with no element.
pub(crate) fn identifier(line: &[u8]) -> Field<'_> {
    let start = blanks(line);
    Field::within(line, start..start + word_length(&line[start..]))
}

/// How many bytes of blanks `text` starts with.
pub(crate) fn blanks(text: &[u8]) -> usize {
    let mut rest = text;
    while let [b' ' | b'\t' | 0x0b | 0x0c, after @ ..] | [0xc2, 0xa0, after @ ..] = rest {
        rest = after;
    }
    text.len() - rest.len()
}

fn word_length(text: &[u8]) -> usize {
    let mut at = 0;
    while at < text.len() && text[at] != b'#' && blanks(&text[at..]) == 0 {
        let opens_quote = text[at] == b'"' && (at == 0 || text[at - 1] == b'=');
        let quoted = if opens_quote { memchr::memchr(b'"', &text[at + 1..]) } else { None };
        at += quoted.map_or(1, |length| length + 2);
    }
    at
}
