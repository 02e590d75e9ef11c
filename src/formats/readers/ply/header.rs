//! A PLY file's header. Any word is a name, and its letter case does not count.

use std::io::{self, BufRead};

use crate::formats::fault::Fault;
use crate::formats::text::stream::Lines;
use crate::formats::text::words::words;

const MAX_LINES: usize = 10_000;
const HELP: &str = "a header is `ply`, `format`, lines of `element` and `property`, and `end_header`";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

/// With its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

pub(super) struct Property {
    pub name: Vec<u8>,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

pub(super) struct Element {
    pub name: Vec<u8>,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The names that follow `comment TextureFile`.
    pub pictures: Vec<Vec<u8>>,
}

impl Scalar {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"char" | b"int8" => Self::Signed(1),
            b"uchar" | b"uint8" => Self::Unsigned(1),
            b"short" | b"int16" => Self::Signed(2),
            b"ushort" | b"uint16" => Self::Unsigned(2),
            b"int" | b"int32" => Self::Signed(4),
            b"uint" | b"uint32" => Self::Unsigned(4),
            b"int64" => Self::Signed(8),
            b"uint64" => Self::Unsigned(8),
            b"float" | b"float32" => Self::Float(4),
            b"double" | b"float64" => Self::Float(8),
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }

    /// From the first of `bytes`, which are enough.
    #[inline(always)]
    pub fn decode(self, bytes: &[u8], encoding: Encoding) -> f64 {
        let little = match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            4 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            _ => u64::from_le_bytes(std::array::from_fn(|at| bytes[at])),
        };
        let unused = 64 - 8 * self.size();
        let bits = if encoding == Encoding::BigEndian { little.swap_bytes() >> unused } else { little };
        match self {
            Self::Signed(_) => ((bits << unused) as i64 >> unused) as f64,
            Self::Unsigned(_) => bits as f64,
            Self::Float(4) => f32::from_bits(bits as u32).into(),
            Self::Float(_) => f64::from_bits(bits),
        }
    }
}

impl Element {
    /// The index of the property that has the first of these names.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.properties.iter().position(|property| property.name == name.as_bytes()))
    }

    /// Those of the first set of names that it has in full, none of them a list.
    pub fn find_all<const N: usize>(&self, sets: &[[&str; N]]) -> Option<[usize; N]> {
        let scalar = |name: &&str| self.find(&[name]).filter(|&at| self.properties[at].length.is_none());
        sets.iter().find_map(|names| names.iter().map(scalar).collect::<Option<Vec<_>>>()?.try_into().ok())
    }
}

impl Header {
    pub fn read(lines: &mut Lines<impl BufRead>) -> io::Result<Self> {
        if !lines.next_line()?.is_some_and(|line| line.eq_ignore_ascii_case(b"ply")) {
            return Err(Fault::error(None, "it does not start with `ply`", HELP));
        }
        let mut header = Self { encoding: Encoding::Ascii, elements: Vec::new(), pictures: Vec::new() };
        let mut has_format = false;
        for _ in 0..MAX_LINES {
            let Some(line) = lines.next_line()? else { break };
            let folded = line.to_ascii_lowercase();
            match words(&folded).collect::<Vec<_>>()[..] {
                [b"end_header", ..] if has_format => return Ok(header),
                [b"end_header", ..] => return Err(Fault::error(None, "it has no `format`", HELP)),
                [b"comment", b"texturefile", name, ..] => {
                    header.pictures.push(line[name.as_ptr().addr() - folded.as_ptr().addr()..].to_owned());
                }
                // Exporters sign their names with no keyword.
                ref words @ [keyword @ (b"format" | b"element" | b"property"), ..] => {
                    has_format |= keyword == b"format";
                    let fault = || Fault::error(Some(lines.number), "this line of the header cannot be read", HELP);
                    header.add(words).ok_or_else(fault)?;
                }
                _ => {}
            }
        }
        Err(Fault::error(None, "its header has no `end_header`", HELP))
    }

    fn add(&mut self, words: &[&[u8]]) -> Option<()> {
        let property = |name: &[&[u8]], scalar: &[u8], length| {
            Some(Property { name: name.join(&b' '), scalar: Scalar::named(scalar)?, length })
        };
        match words {
            [b"format", b"ascii", ..] => self.encoding = Encoding::Ascii,
            [b"format", b"binary_little_endian", ..] => self.encoding = Encoding::LittleEndian,
            [b"format", b"binary_big_endian", ..] => self.encoding = Encoding::BigEndian,
            [b"element", name, count, ..] => {
                let count = str::from_utf8(count).ok()?.parse().ok()?;
                self.elements.push(Element { name: name.to_vec(), count, properties: Vec::new() });
            }
            [b"property", b"list", length, scalar, name @ ..] => {
                self.elements.last_mut()?.properties.push(property(name, scalar, Some(Scalar::named(length)?))?);
            }
            [b"property", scalar, name @ ..] => {
                self.elements.last_mut()?.properties.push(property(name, scalar, None)?)
            }
            _ => return None,
        }
        Some(())
    }
}
