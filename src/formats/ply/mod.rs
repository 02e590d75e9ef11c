//! PLY, ASCII or binary: vertices with their normals and colours, and faces.

mod elements;
mod records;

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Header};

use self::elements::for_each;
use self::records::{Face, Vertex};
use super::faces::{Faces, check_count};
use super::files::{Files, MAX_FILE_BYTES};
use super::stream::{Fault, Lines};
use super::text::open_text;
use crate::mesh::Positions;

const MAX_HEADER_LINES: usize = 10_000;
const HEADER_HELP: &str = "a header is `ply`, `format`, lines of `element` and `property`, and `end_header`";
/// A fraction above this shows that a file's colours run to 255.
const MOST_AS_FRACTION: f32 = 2.0;

pub(super) fn read(files: &Files, path: &Path) -> io::Result<Faces> {
    let mut lines = Lines::new(BufReader::with_capacity(64 << 10, open_text(files, path, MAX_FILE_BYTES)?));
    let header = header(&mut lines)?;
    let (mut faces, mut positions) = (Faces::default(), Positions::default());
    let is_drawn = |element: &ElementDef| ["vertex", "face", "tristrips"].contains(&element.name.as_str());
    let wanted = header.elements.values().rposition(is_drawn).map_or(0, |last| last + 1);
    for element in header.elements.values().take(wanted) {
        let (has, records) =
            (|name: &str| element.properties.contains_key(name), (&mut lines, header.encoding, element));
        match element.name.as_str() {
            "vertex" if !(has("x") && has("y") && has("z")) => {
                return Err(Fault::error(None, "its vertices have no position", "they need the properties x, y and z"));
            }
            "vertex" => {
                let (has_normals, has_colours) = (has("nx"), has("red") || has("diffuse_red"));
                for_each(records, |vertex: Vertex| {
                    positions.extend(&[vertex.position]);
                    faces.normals.extend(has_normals.then(|| vertex.unit_normal()));
                    faces.colours.extend(has_colours.then_some(vertex.colour));
                    check_count(positions.count())
                })?;
            }
            "face" => for_each(records, |Face(corners)| faces.push(&corners))?,
            "tristrips" => for_each(records, |strips: Face| strips.strips().try_for_each(|it| faces.push(&it)))?,
            _ => for_each(records, |_: Face| Ok(()))?,
        }
    }
    let levels = faces.colours.as_flattened_mut();
    let white = if levels.iter().any(|&level| level > MOST_AS_FRACTION) { 255.0 } else { 1.0 };
    levels.iter_mut().for_each(|level| *level = (*level / white).min(1.0));
    faces.colours.iter_mut().for_each(|[.., opacity]| *opacity = 1.0);
    (faces.origin, faces.positions) = positions.finish();
    Ok(faces)
}

fn header(lines: &mut Lines<impl BufRead>) -> io::Result<Header> {
    let (mut text, mut numbers) = (Vec::new(), Vec::new());
    while !text.ends_with(b"end_header\n") {
        let line = lines.next_line()?.filter(|_| numbers.len() < MAX_HEADER_LINES);
        let line = line.ok_or_else(|| Fault::error(None, "its header has no `end_header`", HEADER_HELP))?;
        line.make_ascii_lowercase();
        if text.is_empty() && line != b"ply" {
            return Err(Fault::error(None, "it does not start with `ply`", HEADER_HELP));
        }
        // The parser takes only UTF-8, which a comment need not be; and exporters sign their names with no keyword.
        if ["ply", "format", "element", "property", "end_header"].iter().any(|word| line.starts_with(word.as_bytes())) {
            text.extend(String::from_utf8_lossy(line).bytes().chain([b'\n']));
            numbers.push(lines.number);
        }
    }
    Parser::<Face>::new().read_header(&mut Reader::new(text.as_slice())).map_err(|error| {
        let line = error.line().and_then(|line| numbers.get(line.checked_sub(1)?).copied());
        let message = if line.is_some() { "this line of the header cannot be read" } else { "it has no `format`" };
        Fault::error(line, message, HEADER_HELP)
    })
}
