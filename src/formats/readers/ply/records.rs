//! Reading an element's records: one thread cuts them apart, and all parse them.

use std::io::{self, BufRead};

use rayon::prelude::*;

use super::header::{Element, Encoding, Scalar};
use crate::base::diagnostic::quoted;
use crate::formats::fault::Fault;
use crate::formats::text::numbers::number;
use crate::formats::text::stream::Lines;
use crate::formats::text::words::words;

/// Records are read in rounds of at most this many, or a little over that many bytes, so a false count costs nothing.
const RECORDS_PER_ROUND: usize = 65_536;
const BYTES_PER_ROUND: usize = 4 << 20;
const RECORDS_PER_TASK: usize = 1024;

/// What follows the header.
pub(super) struct Body<R> {
    pub lines: Lines<R>,
    pub encoding: Encoding,
}

/// The numbers of one record.
pub(super) struct Record<'a> {
    values: &'a [f64],
    /// Where each property's start, and then where the last end.
    bounds: &'a [usize],
}

impl Record<'_> {
    pub fn list(&self, property: usize) -> &[f64] {
        &self.values[self.bounds[property]..self.bounds[property + 1]]
    }

    /// Of properties that are no lists.
    pub fn numbers<const N: usize>(&self, properties: [usize; N]) -> [f64; N] {
        properties.map(|property| self.values[self.bounds[property]])
    }
}

/// Records that are not parsed yet.
#[derive(Default)]
struct Round {
    bytes: Vec<u8>,
    /// Where each ends, and its line if it is text.
    records: Vec<(usize, Option<usize>)>,
    /// The file ends after them.
    is_last: bool,
    /// Why the next could not be read. It is told only after any fault of those before it.
    failure: Option<io::Error>,
}

/// The numbers of some records in a row, up to the first that cannot be read.
struct Parsed {
    values: Vec<f64>,
    bounds: Vec<usize>,
    count: usize,
}

impl<R: BufRead + Send> Body<R> {
    /// Hands the records to `take` in order, and returns their number. That is less than the element's count if the
    /// file ends after a whole one.
    pub fn for_each(
        &mut self,
        element: &Element,
        mut take: impl FnMut(&Record) -> io::Result<()> + Send,
    ) -> io::Result<usize> {
        let encoding = self.encoding;
        let width = element.properties.len();
        if width == 0 {
            return Ok(element.count);
        }
        let mut round = self.read_round(element, element.count);
        let mut done = 0;
        while !round.records.is_empty() || round.failure.is_some() {
            let is_last = round.is_last || round.failure.is_some();
            let left = if is_last { 0 } else { element.count - done - round.records.len() };
            let take_all = || {
                for (parsed, records) in
                    round.parse(encoding, element).iter().zip(round.records.chunks(RECORDS_PER_TASK))
                {
                    for first in (0..parsed.count).map(|record| record * width) {
                        take(&Record { values: &parsed.values, bounds: &parsed.bounds[first..=first + width] })?;
                    }
                    done += parsed.count;
                    if let Some(&(_, line)) = records.get(parsed.count) {
                        let message = format!("record {} of {} cannot be read", done + 1, quoted(&element.name));
                        return Err(Fault::error(
                            line,
                            message,
                            "a record holds a number for each `property` of its `element`",
                        ));
                    }
                }
                Ok(())
            };
            let (next, taken) = rayon::join(|| self.read_round(element, left), take_all);
            taken?;
            match std::mem::replace(&mut round, next).failure {
                Some(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Err(cut_short(element, done)),
                Some(error) => return Err(error),
                None => {}
            }
        }
        Ok(done)
    }

    fn read_round(&mut self, element: &Element, most: usize) -> Round {
        let mut round = Round::default();
        while round.records.len() < most.min(RECORDS_PER_ROUND) && round.bytes.len() < BYTES_PER_ROUND && !round.is_last
        {
            let outcome = match self.encoding {
                Encoding::Ascii => round.add_line(&mut self.lines),
                encoding => round.add_binary(&mut self.lines.reader, encoding, element),
            };
            round.is_last = !matches!(outcome, Ok(true));
            round.failure = outcome.err();
        }
        round
    }
}

pub(super) fn cut_short(element: &Element, found: usize) -> io::Error {
    Fault::cut_short(element.count, &format!("records of {}", quoted(&element.name)), found)
}

impl Round {
    /// Returns false at the end of the file.
    fn add_line(&mut self, lines: &mut Lines<impl BufRead>) -> io::Result<bool> {
        let Some(line) = lines.next_line()? else { return Ok(false) };
        self.bytes.extend_from_slice(line);
        self.records.push((self.bytes.len(), Some(lines.number)));
        Ok(true)
    }

    /// Likewise.
    fn add_binary(&mut self, reader: &mut impl BufRead, encoding: Encoding, element: &Element) -> io::Result<bool> {
        if reader.fill_buf()?.is_empty() {
            return Ok(false);
        }
        let mut wanted = 0;
        for property in &element.properties {
            wanted += property.length.unwrap_or(property.scalar).size();
            if let Some(length) = property.length {
                self.add_bytes(reader, wanted)?;
                let count = length.decode(&self.bytes[self.bytes.len() - length.size()..], encoding) as usize;
                wanted = count.min(usize::MAX / 16) * property.scalar.size();
            }
        }
        self.add_bytes(reader, wanted)?;
        self.records.push((self.bytes.len(), None));
        Ok(true)
    }

    /// It grows only by what the file really has.
    fn add_bytes(&mut self, reader: &mut impl BufRead, mut count: usize) -> io::Result<()> {
        while count > 0 {
            let buffer =
                Some(reader.fill_buf()?).filter(|buffer| !buffer.is_empty()).ok_or(io::ErrorKind::UnexpectedEof)?;
            let taken = count.min(buffer.len());
            self.bytes.extend_from_slice(&buffer[..taken]);
            reader.consume(taken);
            count -= taken;
        }
        Ok(())
    }

    fn parse(&self, encoding: Encoding, element: &Element) -> Vec<Parsed> {
        let of_task = |(task, records): (usize, &[(usize, Option<usize>)])| {
            let mut parsed = Parsed { values: Vec::new(), bounds: vec![0], count: 0 };
            let mut start = (task * RECORDS_PER_TASK).checked_sub(1).map_or(0, |before| self.records[before].0);
            for &(end, _) in records {
                let mut bytes = &self.bytes[std::mem::replace(&mut start, end)..end];
                let mut words = words(bytes);
                let outcome = match encoding {
                    Encoding::Ascii => parsed.add(element, |_| number(words.next()?)),
                    _ => parsed.add(element, |scalar| Some(scalar.decode(bytes.split_off(..scalar.size())?, encoding))),
                };
                if outcome.is_none() {
                    break;
                }
            }
            parsed
        };
        self.records.par_chunks(RECORDS_PER_TASK).enumerate().map(of_task).collect()
    }
}

impl Parsed {
    fn add(&mut self, element: &Element, mut next: impl FnMut(Scalar) -> Option<f64>) -> Option<()> {
        for property in &element.properties {
            for _ in 0..property.length.map_or(Some(1.0), &mut next)? as usize {
                self.values.push(next(property.scalar)?);
            }
            self.bounds.push(self.values.len());
        }
        self.count += 1;
        Some(())
    }
}
