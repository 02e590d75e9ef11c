//! STL, ASCII or binary.
//!
//! stl_io takes any file that starts with `solid ` for text, as many binary ones do, and reads one spelling of one
//! solid. So it is handed the facets in batches, each a small file in the form that it expects.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use rayon::prelude::*;

use super::faces::{Faces, check_count};
use super::files::{Files, MAX_FILE_BYTES};
use super::stream::{Fault, Lines};
use super::text::decoded;
use crate::diagnostic::Diagnostic;
use crate::mesh::Positions;

const COMMENT_BYTES: usize = 80;
const HEADER_BYTES: usize = COMMENT_BYTES + 4;
const FACET_BYTES: usize = 50;
const FACETS_PER_BATCH: usize = 4096;
const FACET_HELP: &str =
    "a facet is `facet normal`, `outer loop`, three lines of `vertex x y z`, `endloop`, `endfacet`";

/// The bits of each corner's position, and the corner's number.
#[derive(Default)]
struct Soup(Vec<([u32; 3], u32)>);

/// The facets' own normals are not used: they only repeat the winding, and are often zero.
pub(super) fn read(files: &Files, path: &Path) -> io::Result<Faces> {
    let (mut file, length) = files.open(path, MAX_FILE_BYTES)?;
    let mut header = Vec::new();
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    let count = header.get(COMMENT_BYTES..).and_then(|count| count.try_into().ok()).map(u32::from_le_bytes);
    let fits = |count: u32| length == HEADER_BYTES as u64 + u64::from(count) * FACET_BYTES as u64;
    // A count below 2^24 has a zero byte, which no text has but UTF-16.
    let is_not_text = header.contains(&0) && !matches!(header[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let (soup, doubt) = match count.filter(|&count| fits(count) || is_not_text).map(|count| count as usize) {
        Some(count) => {
            // A pipe has no length.
            let room = if files.is_regular(path) {
                (length as usize).saturating_sub(HEADER_BYTES) / FACET_BYTES
            } else {
                count
            };
            if room < count {
                return Err(Fault::cut_short(count, "facets", room));
            }
            let doubt = format!("the file counts {count} facets, but has room for {room}; the rest is ignored");
            (binary(file, count)?, (room > count).then_some(doubt))
        }
        None => {
            let (soup, has_ended) = ascii(decoded(header.as_slice().chain(file)))?;
            (soup, (!has_ended).then(|| "the file ends with no `endsolid`, so it may be cut short".to_owned()))
        }
    };
    let warning = doubt.map(|doubt| Diagnostic::warning(path, doubt).with_help("copy or export it again"));
    Ok(Faces { warnings: warning.into_iter().collect(), ..soup.welded() })
}

fn binary(mut file: impl Read, count: usize) -> io::Result<Soup> {
    check_count(count)?;
    let mut soup = Soup::default();
    for first in (0..count).step_by(FACETS_PER_BATCH) {
        let facets = FACETS_PER_BATCH.min(count - first);
        let mut batch = [&[0; COMMENT_BYTES][..], &(facets as u32).to_le_bytes()].concat();
        batch.reserve(facets * FACET_BYTES);
        file.by_ref().take((facets * FACET_BYTES) as u64).read_to_end(&mut batch)?;
        soup.add(&batch).map_err(|_| Fault::cut_short(count, "facets", soup.facets()))?;
    }
    Ok(soup)
}

/// Also tells whether the last solid was ended.
fn ascii(text: impl Read) -> io::Result<(Soup, bool)> {
    const START: &[u8] = b"solid \n";
    let (mut lines, mut soup, mut batch) = (Lines::new(BufReader::new(text)), Soup::default(), START.to_vec());
    // The line on which each facet of the batch starts.
    let (mut starts, mut is_in_solid) = (Vec::new(), false);
    let mut flush = |batch: &mut Vec<u8>, starts: &mut Vec<usize>| {
        let before = soup.facets();
        batch.extend(b"endsolid\n");
        let fault = |facet: usize| Fault::error(starts.get(facet).copied(), "this facet cannot be read", FACET_HELP);
        soup.add(batch).map_err(|_| fault(soup.facets() - before))?;
        batch.truncate(START.len());
        starts.clear();
        check_count(soup.facets())
    };
    let mut lines_left_in_facet = 0;
    while let Some(line) = lines.next_line()? {
        line.make_ascii_lowercase();
        if line.starts_with(b"solid") || line.starts_with(b"endsolid") || line.starts_with(b"end solid") {
            is_in_solid = line.starts_with(b"solid");
        } else if line.starts_with(b"facet") {
            if starts.len() == FACETS_PER_BATCH {
                flush(&mut batch, &mut starts)?;
            }
            // A facet with no area may have `nan` here.
            batch.extend(b"facet normal 0 0 0\n");
            starts.push(lines.number);
            lines_left_in_facet = 6;
        } else if lines_left_in_facet > 0 {
            batch.extend(line.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).chain([b'\n']));
            lines_left_in_facet -= 1;
        } else if !(line.starts_with(b"color") || line == b"\x1a" || line.iter().all(|&byte| byte == 0)) {
            flush(&mut batch, &mut starts)?;
            return Err(Fault::error(Some(lines.number), "expected `solid`, `facet` or `endsolid`", FACET_HELP));
        }
    }
    flush(&mut batch, &mut starts)?;
    Ok((soup, !is_in_solid))
}

impl Soup {
    fn facets(&self) -> usize {
        self.0.len() / 3
    }

    fn add(&mut self, batch: &[u8]) -> io::Result<()> {
        for facet in stl_io::create_stl_reader(&mut Cursor::new(batch))? {
            for vertex in facet?.vertices {
                // Adding zero makes −0 the same as 0.
                self.0.push((vertex.0.map(|coordinate| (coordinate + 0.0).to_bits()), self.0.len() as u32));
            }
        }
        Ok(())
    }

    /// Corners at one place become one vertex, which lets their faces be smoothed together.
    fn welded(mut self) -> Faces {
        let (mut fans, mut positions) = (vec![[0; 4]; self.facets()], Positions::default());
        self.0.par_sort_unstable_by_key(|&(bits, _)| bits);
        for (vertex, corners) in (0..).zip(self.0.chunk_by(|a, b| a.0 == b.0)) {
            positions.extend(&[corners[0].0.map(|bits| f32::from_bits(bits).into())]);
            corners.iter().for_each(|&(_, corner)| fans[corner as usize / 3][corner as usize % 3] = vertex);
        }
        let (origin, positions) = positions.finish();
        Faces { origin, positions, fans, ..Faces::default() }
    }
}
