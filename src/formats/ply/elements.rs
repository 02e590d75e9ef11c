//! Reading an element's records: one thread cuts them apart, and all parse them.

use std::io::{self, BufRead};

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{ElementDef, Encoding, PropertyAccess, PropertyType, ScalarType};
use rayon::prelude::*;

use crate::diagnostic::quoted;
use crate::formats::stream::{Fault, Lines};

/// Records are read in rounds of at most this many, or a little over that many bytes, so a false count costs nothing.
const RECORDS_PER_ROUND: usize = 65_536;
const BYTES_PER_ROUND: usize = 4 << 20;
const RECORDS_PER_TASK: usize = 1024;

/// Records that are not parsed yet.
#[derive(Default)]
struct Round {
    bytes: Vec<u8>,
    /// Where each ends, and its line if it is text.
    records: Vec<(usize, Option<usize>)>,
    /// Why the next could not be read. It is told only after any fault of those before it.
    failure: Option<io::Error>,
}

/// Hands them to `take` in order.
pub(super) fn for_each<T: PropertyAccess + Send>(
    (lines, encoding, element): (&mut Lines<impl BufRead + Send>, Encoding, &ElementDef),
    mut take: impl FnMut(T) -> io::Result<()> + Send,
) -> io::Result<()> {
    let name = quoted(element.name.as_bytes());
    let count = if element.properties.is_empty() { 0 } else { element.count };
    let mut round = Round::read(lines, encoding, element, count);
    let mut done = 0;
    while !round.records.is_empty() || round.failure.is_some() {
        let left = if round.failure.is_some() { 0 } else { count - done - round.records.len() };
        let (next, taken) =
            rayon::join(
                || Round::read(lines, encoding, element, left),
                || {
                    for (record, &(_, line)) in round.parse::<T>(encoding, element).into_iter().zip(&round.records) {
                        done += 1;
                        let help = "a record holds a number of the right type for each `property` of its `element`";
                        take(record.ok_or_else(|| {
                            Fault::error(line, format!("record {done} of {name} cannot be read"), help)
                        })?)?;
                    }
                    Ok::<_, io::Error>(())
                },
            );
        taken?;
        match std::mem::replace(&mut round, next).failure {
            Some(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Err(Fault::cut_short(element.count, &format!("records of {name}"), done));
            }
            Some(error) => return Err(error),
            None => {}
        }
    }
    Ok(())
}

impl Round {
    fn read(lines: &mut Lines<impl BufRead>, encoding: Encoding, element: &ElementDef, most: usize) -> Self {
        let mut round = Self::default();
        while round.records.len() < most.min(RECORDS_PER_ROUND)
            && round.bytes.len() < BYTES_PER_ROUND
            && round.failure.is_none()
        {
            let outcome = match encoding {
                Encoding::Ascii => round.add_line(lines),
                _ => round.add_binary(&mut lines.reader, encoding, element),
            };
            round.failure = outcome.err();
        }
        round
    }

    fn add_line(&mut self, lines: &mut Lines<impl BufRead>) -> io::Result<()> {
        self.bytes.extend_from_slice(lines.next_line()?.ok_or(io::ErrorKind::UnexpectedEof)?);
        self.records.push((self.bytes.len(), Some(lines.number)));
        Ok(())
    }

    fn add_binary(&mut self, reader: &mut impl BufRead, encoding: Encoding, element: &ElementDef) -> io::Result<()> {
        let mut wanted = 0;
        for property in element.properties.values() {
            match &property.data_type {
                PropertyType::Scalar(kind) => wanted += size_of(kind),
                PropertyType::List(count_kind, kind) => {
                    self.add_bytes(reader, wanted + size_of(count_kind))?;
                    let digits = self.bytes[self.bytes.len() - size_of(count_kind)..].iter();
                    let next_digit = |count: usize, &digit: &u8| count.saturating_mul(256).saturating_add(digit.into());
                    let count = if encoding == Encoding::BinaryBigEndian {
                        digits.fold(0, next_digit)
                    } else {
                        digits.rfold(0, next_digit)
                    };
                    wanted = count.min(usize::MAX / 16) * size_of(kind);
                }
            }
        }
        self.add_bytes(reader, wanted)?;
        self.records.push((self.bytes.len(), None));
        Ok(())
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

    fn parse<T: PropertyAccess + Send>(&self, encoding: Encoding, element: &ElementDef) -> Vec<Option<T>> {
        let record = |index: usize| {
            let parser = Parser::<T>::new();
            let mut bytes =
                &self.bytes[index.checked_sub(1).map_or(0, |before| self.records[before].0)..self.records[index].0];
            match encoding {
                Encoding::Ascii => {
                    let line = String::from_utf8_lossy(bytes);
                    let parse = |line: &str| parser.read_ascii_element(line, element).ok();
                    parse(&line).or_else(|| parse(&plainly_spelt(&line)))
                }
                Encoding::BinaryLittleEndian => parser.read_little_endian_element(&mut bytes, element).ok(),
                Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut bytes, element).ok(),
            }
        };
        (0..self.records.len()).into_par_iter().with_min_len(RECORDS_PER_TASK).map(record).collect()
    }
}

fn size_of(kind: &ScalarType) -> usize {
    match kind {
        ScalarType::Char | ScalarType::UChar => 1,
        ScalarType::Short | ScalarType::UShort => 2,
        ScalarType::Int | ScalarType::UInt | ScalarType::Float => 4,
        ScalarType::Double => 8,
    }
}

/// The parser does not know `.5`, `5.`, `0,5` or `nan`, nor `255.0` as a whole number.
fn plainly_spelt(line: &str) -> String {
    let plain = |word: &str| match word.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => format!("{number} "),
        Ok(_) => "1e999 ".to_owned(),
        Err(_) => format!("{word} "),
    };
    line.split_whitespace().map(plain).collect()
}
