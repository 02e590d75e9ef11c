//! The lines of a mesh that is too large to hold as text.

use std::io::{self, BufRead, BufReader, Read};

use crate::formats::fault::Fault;

/// Far more than any statement needs, so that a file of another kind is refused soon.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Reads no further than the end of each line, so binary data may follow.
pub(crate) struct Lines<R> {
    pub reader: R,
    /// Of the line that was read last.
    pub number: usize,
    line: Vec<u8>,
}

impl<R: Read> Lines<BufReader<R>> {
    pub fn new(text: R) -> Self {
        Self { reader: BufReader::with_capacity(64 << 10, text), number: 0, line: Vec::new() }
    }
}

impl<R: BufRead> Lines<R> {
    /// The next line that is not blank, without the blanks round it. Lines end at LF, CRLF or CR.
    pub fn next_line(&mut self) -> io::Result<Option<&mut [u8]>> {
        while self.read()? {
            if let Some(start) = self.line.iter().position(|byte| !byte.is_ascii_whitespace()) {
                let end = self.line.trim_ascii_end().len();
                return Ok(Some(&mut self.line[start..end]));
            }
        }
        Ok(None)
    }

    /// Returns false at the end of the file.
    fn read(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.number += 1;
        loop {
            let block = self.reader.fill_buf()?;
            let length = block.len();
            let end = memchr::memchr2(b'\n', b'\r', block).map(|at| (at, block[at]));
            self.line.extend_from_slice(&block[..end.map_or(length, |(at, _)| at)]);
            self.reader.consume(end.map_or(length, |(at, _)| at + 1));
            match end {
                Some((_, ending)) => {
                    if ending == b'\r' && self.reader.fill_buf()?.starts_with(b"\n") {
                        self.reader.consume(1);
                    }
                    return Ok(true);
                }
                None if length == 0 => return Ok(!self.line.is_empty()),
                None if self.line.len() > MAX_LINE_BYTES => {
                    let message = format!("a line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
                    return Err(Fault::error(Some(self.number), message, "check that the file is what its name says"));
                }
                None => {}
            }
        }
    }
}
