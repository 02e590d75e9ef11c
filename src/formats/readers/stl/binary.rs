//! Binary STL: a comment, a count, and facets that each end in a field of two bytes, which writers use in three ways.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use memchr::memmem;

use super::facets::Facets;
use crate::assets::mesh::{Attribute, Row};
use crate::formats::building::faces::check_count;
use crate::formats::fault::Fault;
use crate::scene::Material;

const COMMENT_BYTES: usize = 80;
const HEADER_BYTES: usize = COMMENT_BYTES + 4;
const FACET_BYTES: usize = 50;
const TOP_BIT: u16 = 1 << 15;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    count: usize,
    /// The bytes after the header, if they are known.
    room: Option<u64>,
}

impl Layout {
    /// `None` for text. Many binary files start with `solid` too.
    pub fn of(start: &[u8], length: Option<u64>) -> Option<Self> {
        let count = u32::from_le_bytes(start.get(COMMENT_BYTES..HEADER_BYTES)?.try_into().ok()?);
        let room = length.map(|length| length.saturating_sub(HEADER_BYTES as u64));
        let fits = room == Some(u64::from(count) * FACET_BYTES as u64);
        // A count below 2^24 has a zero byte, which no text has but UTF-16, or a solid's name.
        let is_utf16 = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let has_facet = memmem::find(&start.to_ascii_lowercase(), b"outer loop").is_some();
        (fits || (start[..HEADER_BYTES].contains(&0) && !is_utf16 && !has_facet))
            .then_some(Self { count: count as usize, room })
    }
}

/// `start` has been read from `file` already.
pub(super) fn read(start: &[u8], mut file: impl Read + Seek, Layout { mut count, room }: Layout) -> io::Result<Facets> {
    let mut facets = Facets::default();
    let mut has_payloads = false;
    if let Some(room) = room.filter(|&room| room != count as u64 * FACET_BYTES as u64) {
        let whole = (room / FACET_BYTES as u64) as usize;
        if whole < count {
            return Err(Fault::cut_short(count, "facets", whole));
        }
        has_payloads = count > 0 && length_with_payloads(&mut file, count)? == Some(room);
        file.seek(SeekFrom::Start(start.len() as u64))?;
        if whole > count && !has_payloads {
            let outcome = if count == 0 { "all of them are drawn" } else { "the rest is ignored" };
            facets.doubts.push(format!("the file counts {count} facets, but has room for {whole}; {outcome}"));
            count = if count == 0 { whole } else { count };
        }
    }
    check_count(count)?;

    let mut file = BufReader::with_capacity(64 << 10, start[HEADER_BYTES..].chain(file));
    let mut fields = Vec::new();
    for done in 0..count {
        let facet = next_facet(&mut file).map_err(|_| Fault::cut_short(count, "facets", done))?;
        let numbers = facet.as_chunks::<4>().0;
        numbers[3..].as_chunks::<3>().0.iter().for_each(|corner| facets.soup.push(corner.map(f32::from_le_bytes)));
        if has_payloads {
            io::copy(&mut file.by_ref().take(field_of(&facet).into()), &mut io::sink())?;
        } else {
            fields.push(field_of(&facet));
        }
    }
    facets.colours = colours(&start[..COMMENT_BYTES], &fields).map(Attribute::per_face);
    Ok(facets)
}

fn next_facet(file: &mut impl BufRead) -> io::Result<[u8; FACET_BYTES]> {
    let mut facet = [0; FACET_BYTES];
    file.read_exact(&mut facet).map(|()| facet)
}

fn field_of(facet: &[u8; FACET_BYTES]) -> u16 {
    u16::from_le_bytes([facet[FACET_BYTES - 2], facet[FACET_BYTES - 1]])
}

/// The bytes that the facets take if each one's field counts bytes that follow it. `None` if the file ends first.
fn length_with_payloads(file: impl Read + Seek, count: usize) -> io::Result<Option<u64>> {
    let mut file = BufReader::with_capacity(64 << 10, file);
    file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
    let mut length = 0;
    for _ in 0..count {
        let Ok(facet) = next_facet(&mut file) else { return Ok(None) };
        file.seek_relative(field_of(&facet).into())?;
        length += FACET_BYTES as u64 + u64::from(field_of(&facet));
    }
    Ok(Some(length))
}

/// Five bits a channel: as Magics writes them if the comment gives a colour, and otherwise as VisCAM does.
fn colours(comment: &[u8], fields: &[u16]) -> Option<Vec<Row>> {
    let opaque = |[red, green, blue]: [f32; 3]| [red, green, blue, 1.0];
    let channels = |field: u16, shifts: [u32; 3]| opaque(shifts.map(|shift| f32::from(field >> shift & 31) / 31.0));
    let given = memmem::find(comment, b"COLOR=").and_then(|at| comment[at + 6..].first_chunk::<3>());
    let Some(own) = given.map(|own| opaque(own.map(|level| f32::from(level) / 255.0))) else {
        let colour = |&field: &u16| {
            if field & TOP_BIT == 0 { opaque(Material::LIGHT_GREY) } else { channels(field, [10, 5, 0]) }
        };
        return fields.iter().any(|field| field & TOP_BIT != 0).then(|| fields.iter().map(colour).collect());
    };
    // Fields that were never filled in do not make it black.
    let is_blank = fields.iter().all(|&field| field == 0);
    let colour = |&field: &u16| if is_blank || field & TOP_BIT != 0 { own } else { channels(field, [0, 5, 10]) };
    (!fields.is_empty()).then(|| fields.iter().map(colour).collect())
}
