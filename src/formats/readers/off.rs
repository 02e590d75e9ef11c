//! OFF as text: a keyword, the counts, a line for each vertex, and a line for each face.

use std::io::{self, BufRead};
use std::path::Path;

use crate::assets::mesh::{Attribute, Positions, Primitive, Row};
use crate::formats::building::faces::{Faces, check_count, push_values};
use crate::formats::building::values::{coordinates_row, fraction, index, unit_row};
use crate::formats::fault::Fault;
use crate::formats::files::{Files, MAX_FILE_BYTES};
use crate::formats::text::numbers::number;
use crate::formats::text::open_text;
use crate::formats::text::stream::Lines;
use crate::formats::text::words::words;
use crate::scene::Material;

const HELP: &str = "the file holds `OFF`, the counts of vertices and faces, `x y z` for each vertex, and then for each \
                    face its number of corners and their indices from 0";
const UNCOLOURED: Row = [Material::LIGHT_GREY[0], Material::LIGHT_GREY[1], Material::LIGHT_GREY[2], 1.0];

/// What the keyword says that a vertex has. A colour shows in the length of its line.
#[derive(Default)]
struct Header {
    has_normals: bool,
    has_coordinates: bool,
    vertices: usize,
    faces: usize,
}

/// The lines that hold anything but a comment.
struct Records<R> {
    lines: Lines<R>,
    text: Vec<u8>,
    numbers: Vec<f64>,
}

pub(super) fn read(files: &Files, path: &Path) -> io::Result<Faces> {
    let lines = Lines::new(open_text(files, path, MAX_FILE_BYTES)?);
    let mut records = Records { lines, text: Vec::new(), numbers: Vec::new() };
    let header = records.header()?;
    let mut faces = vertices(&mut records, &header)?;

    let mut colours = Attribute::default();
    let mut has_colours = false;
    let mut corners = Vec::new();
    for done in 0..header.faces {
        let numbers = records.next_numbers()?.ok_or_else(|| Fault::cut_short(header.faces, "faces", done))?;
        let count = index(numbers[0]) as usize;
        corners.clear();
        corners.extend(numbers[1..].iter().take(count).map(|&value| index(value)));
        if corners.len() < count {
            return Err(records.unreadable("face"));
        }
        let colour = records.colour(1 + count, 0);
        has_colours |= colour.is_some();
        faces.push(&corners, 0)?;
        push_values(&mut colours, count, [colour.unwrap_or(UNCOLOURED)]);
    }
    if faces.geometry.triangles.is_empty() {
        faces.set_marks(Primitive::Points, Vec::new());
    } else if has_colours {
        faces.geometry.colours = Some(colours);
    }
    Ok(faces)
}

fn vertices(records: &mut Records<impl BufRead>, header: &Header) -> io::Result<Faces> {
    let before_colour = if header.has_normals { 6 } else { 3 };
    let after_colour = if header.has_coordinates { 2 } else { 0 };
    let mut positions = Positions::default();
    let [mut normals, mut coordinates, mut colours] = [(); 3].map(|()| Vec::new());
    for done in 0..header.vertices {
        let numbers = records.next_numbers()?.ok_or_else(|| Fault::cut_short(header.vertices, "vertices", done))?;
        if numbers.len() < before_colour + after_colour {
            return Err(records.unreadable("vertex"));
        }
        let triples = numbers.as_chunks::<3>().0;
        positions.extend(&triples[..1]);
        normals.extend(header.has_normals.then(|| unit_row(triples[1])));
        let last = numbers.last_chunk().filter(|_| header.has_coordinates);
        coordinates.extend(last.copied().map(coordinates_row));
        if let Some(colour) = records.colour(before_colour, after_colour) {
            colours.resize(done, UNCOLOURED);
            colours.push(colour);
        }
    }
    let mut faces = Faces::default();
    let whole = |mut values: Vec<Row>| {
        (!values.is_empty()).then(|| {
            values.resize(header.vertices, UNCOLOURED);
            Attribute::per_vertex(values)
        })
    };
    [faces.geometry.normals, faces.geometry.coordinates, faces.geometry.colours] =
        [normals, coordinates, colours].map(whole);
    (faces.origin, faces.geometry.positions) = positions.finish();
    Ok(faces)
}

impl<R: BufRead> Records<R> {
    /// Returns false at the end of the file.
    fn advance(&mut self) -> io::Result<bool> {
        while let Some(line) = self.lines.next_line()? {
            self.text.clear();
            self.text.extend_from_slice(line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii());
            if !self.text.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// There is at least one.
    fn next_numbers(&mut self) -> io::Result<Option<&[f64]>> {
        if !self.advance()? {
            return Ok(None);
        }
        self.numbers.clear();
        for word in words(&self.text) {
            self.numbers.push(number(word).ok_or_else(|| self.unreadable("line"))?);
        }
        Ok(Some(&self.numbers))
    }

    fn header(&mut self) -> io::Result<Header> {
        let ended = || Fault::error(None, "it ends before its counts", HELP);
        if !self.advance()? {
            return Err(ended());
        }
        let mut header = Header::default();
        self.text.make_ascii_uppercase();
        if let Some(at) = memchr::memmem::find(&self.text, b"OFF") {
            let prefix = &self.text[..at];
            if !prefix.iter().all(|letter| b"STCN".contains(letter)) || self.text[at..].ends_with(b"BINARY") {
                let message = "only OFF as text, in three dimensions, is read";
                return Err(Fault::error(Some(self.lines.number), message, "export it as that"));
            }
            header.has_coordinates = prefix.contains(&b'T');
            header.has_normals = prefix.contains(&b'N');
            self.text.drain(..at + 3);
            if self.text.is_empty() && !self.advance()? {
                return Err(ended());
            }
        }
        let mut counts = words(&self.text).map(|word| str::from_utf8(word).ok()?.parse::<usize>().ok());
        let mut count = || counts.next().flatten().ok_or_else(|| self.unreadable("line of counts"));
        (header.vertices, header.faces) = (count()?, count()?);
        check_count(header.vertices.max(header.faces))?;
        Ok(header)
    }

    /// The one between so many numbers before and after, if there is any. Whole numbers run to 255, and others to 1.
    fn colour(&self, before: usize, after: usize) -> Option<Row> {
        let levels = self.numbers.get(before..self.numbers.len() - after)?.first_chunk::<3>()?;
        let is_whole = words(&self.text).skip(before).take(3).all(|word| word.iter().all(u8::is_ascii_digit));
        let white = if is_whole || levels.iter().any(|&level| level > 2.0) { 255.0 } else { 1.0 };
        let [red, green, blue] = levels.map(|level| fraction((level / white) as f32));
        Some([red, green, blue, 1.0])
    }

    fn unreadable(&self, what: &str) -> io::Error {
        Fault::error(Some(self.lines.number), format!("this {what} cannot be read"), HELP)
    }
}
