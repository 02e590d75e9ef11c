//! Adding and removing whole lines of a file, in its own encoding and with its own line ends.

use std::collections::BTreeSet;
use std::io::Read;

use super::encoding::Encoding;
use crate::formats::text::{decoded, lines};

pub(crate) struct FileLines<'a> {
    encoding: Encoding,
    mark: &'a [u8],
    /// Each with its end, which the last may lack.
    lines: Vec<[&'a [u8]; 2]>,
}

impl<'a> FileLines<'a> {
    pub fn of(file: &'a [u8]) -> Self {
        let mut text = Vec::new();
        // Memory cannot fail to be read.
        _ = decoded(file).read_to_end(&mut text);
        let (encoding, mark) = Encoding::of(file);
        let (mark, mut rest) = file.split_at(mark);
        let mut take = |text: &[u8]| rest.split_off(..encoding.length(text).min(rest.len())).unwrap_or_default();
        let with_end = |(_, line): (usize, &[u8])| {
            let after = &text[line.as_ptr().addr() - text.as_ptr().addr() + line.len()..];
            [take(line), take(&after[..after.len().min(1 + usize::from(after.starts_with(b"\r\n")))])]
        };
        Self { encoding, mark, lines: lines(&text).map(with_end).collect() }
    }

    pub fn count(&self) -> usize {
        self.lines.len()
    }

    /// With copies of the lines of these numbers after the last.
    pub fn with_copies(&self, numbers: impl Iterator<Item = usize>) -> Vec<u8> {
        self.joined(self.lines.iter().chain(numbers.filter_map(|number| self.lines.get(number.checked_sub(1)?))))
    }

    pub fn without(&self, numbers: &BTreeSet<usize>) -> Vec<u8> {
        self.joined((1..).zip(&self.lines).filter(|(number, _)| !numbers.contains(number)).map(|(_, line)| line))
    }

    /// The result ends in a line end only if the file does.
    fn joined<'l>(&'l self, lines: impl Iterator<Item = &'l [&'a [u8]; 2]>) -> Vec<u8> {
        let mut usual = self.lines.first().map(|[_, end]| end.to_vec()).unwrap_or_default();
        if usual.is_empty() {
            self.encoding.append("\n", &mut usual);
        }
        let mut pieces = vec![self.mark];
        pieces.extend(lines.flat_map(|&[line, end]| [line, if end.is_empty() { &usual[..] } else { end }]));
        if pieces.len() > 1 && self.lines.last().is_some_and(|[_, end]| end.is_empty()) {
            pieces.pop();
        }
        pieces.concat()
    }
}
