//! The words and numbers of OBJ statements.

use super::plain::{self, WINDOW, Window};
use crate::formats::text::numbers::with_decimal_comma;
use crate::formats::text::words::{NO_BREAK_SPACE, name_in, with_plain_spaces};

/// What must follow the text: a line end for the last statement, and room for wide loads.
pub(super) const PADDING: [u8; WINDOW + 8] = [b'\n'; WINDOW + 8];

/// A place in text that ends in [`PADDING`]. It is `Copy` so that rare paths can take it by value, which lets the
/// hot loop keep it in registers.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
    /// The line ends that were passed.
    pub lines: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(padded: &'a [u8]) -> Self {
        Self { text: padded, at: 0, lines: 0 }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.at + PADDING.len() >= self.text.len()
    }

    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text[self.at]
    }

    #[inline(always)]
    pub fn window(&self) -> &'a Window {
        self.text[self.at..].first_chunk().unwrap_or(&[b'\n'; WINDOW])
    }

    /// Passes what a plain reader found in the window.
    #[inline(always)]
    pub fn accept<T>(&mut self, found: Option<(T, usize)>) -> Option<T> {
        let (value, length) = found?;
        self.at += length;
        Some(value)
    }

    /// Passes `expected` if it comes next.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self, expected: &[u8; N]) -> bool {
        let found = self.text[self.at..self.at + N] == *expected;
        if found {
            self.at += N;
        }
        found
    }

    #[inline(always)]
    fn at_continuation(&self) -> bool {
        self.peek() == b'\\' && matches!(self.text[self.at + 1], b'\n' | b'\r') && !self.is_done()
    }

    #[inline(always)]
    fn at_no_break_space(&self) -> bool {
        self.peek() == NO_BREAK_SPACE[0] && self.text[self.at + 1] == NO_BREAK_SPACE[1]
    }

    #[inline(always)]
    pub fn at_word_end(&self) -> bool {
        self.peek() <= b' ' || self.peek() == b'#' || self.at_continuation() || self.at_no_break_space()
    }

    #[inline(always)]
    fn pass_line_end(&mut self) {
        self.at += if self.peek() == b'\r' && self.text[self.at + 1] == b'\n' { 2 } else { 1 };
        self.lines += 1;
    }

    /// Passes blanks and continuations, and tells whether the statement has another word.
    #[inline(always)]
    pub fn seek_word(&mut self) -> bool {
        self.take(b" ");
        loop {
            match self.peek() {
                b'-'..=b'9' => return true,
                b'\n' | b'\r' | b'#' => return false,
                ..=b' ' => self.at += 1,
                _ if self.at_continuation() => {
                    self.at += 1;
                    self.pass_line_end();
                }
                _ if self.at_no_break_space() => self.at += NO_BREAK_SPACE.len(),
                _ => return true,
            }
        }
    }

    /// What is left of the present word.
    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let start = self.at;
        while self.peek() > b' ' && !self.at_continuation() && !self.at_no_break_space() {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    /// The rest of the statement as a name. A continuation in it counts as one space.
    pub fn name(self) -> Vec<u8> {
        let statement = with_plain_spaces(&self.text[self.at..self.at_statement_end().at]);
        let lines = statement.split(|byte| matches!(byte, b'\n' | b'\r'));
        let parts = lines.map(|line| line.strip_suffix(b"\\").unwrap_or(line).trim_ascii());
        name_in(&parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(&b' ')).to_vec()
    }

    /// Moves to the start of the next statement.
    #[inline(always)]
    pub fn end_statement(&mut self) {
        if !self.at_line_end() {
            *self = self.at_statement_end();
        }
        self.pass_line_end();
    }

    fn at_statement_end(mut self) -> Self {
        let rest = &self.text[self.at..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or_default();
        if !rest[..length].ends_with(b"\\") {
            self.at += length;
            return self;
        }
        // A backslash that ends a comment continues nothing.
        while self.seek_word() {
            self.word();
        }
        self.at += memchr::memchr2(b'\n', b'\r', &self.text[self.at..]).unwrap_or_default();
        self
    }

    /// The next three words as numbers.
    #[inline(always)]
    pub fn vector(&mut self) -> [f64; 3] {
        match self.accept(plain::vector(self.window())) {
            Some(vector) => vector,
            None => [self.number(), self.number(), self.number()],
        }
    }

    #[inline(always)]
    pub fn at_line_end(&self) -> bool {
        matches!(self.peek(), b'\n' | b'\r')
    }

    /// The next word as a number: NaN if it is missing or unreadable.
    #[inline(always)]
    pub fn number(&mut self) -> f64 {
        if !self.seek_word() {
            return f64::NAN;
        }
        if let Some(value) = self.accept(plain::decimal(self.window(), 0)) {
            return value;
        }
        let value;
        (value, self.at) = self.any_number();
        value
    }

    #[inline(never)]
    fn any_number(mut self) -> (f64, usize) {
        let start = self.at;
        if let Ok((value, length)) = fast_float2::parse_partial(&self.text[self.at..]) {
            self.at += length;
            // `1.#IND` is how Windows writes NaN, not a number and a comment.
            if self.at_word_end() && !self.text[self.at - 1..].starts_with(b".#") {
                return (value, self.at);
            }
        }
        self.word();
        (with_decimal_comma(&self.text[start..self.at]).unwrap_or(f64::NAN), self.at)
    }

    /// The integer that starts here: 0, which is no valid index, if there is none or it is too large.
    #[inline(always)]
    pub fn index(&mut self) -> i32 {
        if let Some(value) = self.accept(plain::index(self.window(), 0)) {
            return value;
        }
        let value;
        (value, self.at) = self.any_index();
        value
    }

    #[inline(never)]
    fn any_index(mut self) -> (i32, usize) {
        let negative = self.take(b"-");
        self.take(b"+");
        let mut value = 0i64;
        while self.peek().is_ascii_digit() {
            value = (value * 10 + i64::from(self.peek() - b'0')).min(1 << 32);
            self.at += 1;
        }
        (i32::try_from(if negative { -value } else { value }).unwrap_or(0), self.at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_those_of_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let mut word = String::new();
            for choices in [["", "-", "-", "+"], [".", ".", ".", ""]] {
                word += choices[random.usize(..4)];
                word.extend((0..random.usize(..12)).map(|_| random.digit(10)));
            }
            word += ["", "", "", "", "e-3", "E+12", "x", ".5"][random.usize(..8)];
            let text = [word.as_bytes(), &PADDING].concat();
            let mut cursor = Cursor::new(&text);
            let (found, expected) = (cursor.number(), word.parse().unwrap_or(f64::NAN));
            assert_eq!(found.to_bits(), expected.to_bits(), "{word}");
            assert_eq!(cursor.at, word.len(), "{word}");
        }
    }

    #[test]
    fn indices_of_every_length_are_read() {
        for word in ["7", "1234567", "12345678", "2147483647", "2147483648", "-12", "+3", "", "99999999999999999999"] {
            let text = [word.as_bytes(), &PADDING].concat();
            assert_eq!(Cursor::new(&text).index(), word.parse().unwrap_or(0), "{word}");
        }
    }
}
