//! The statements of one block of text, parsed with no knowledge of the blocks before it.

use super::cursor::Cursor;
use super::painting::UNCOLOURED;
use super::plain;
use crate::assets::mesh::{Corners, Row};
use crate::formats::building::fans::SAME_FACE;
use crate::formats::building::values::coordinates_row;

/// An index that names nothing.
pub(super) const ABSENT: u32 = u32::MAX;

/// A statement that is not geometry.
pub(super) enum Setting {
    Library(Vec<u8>),
    Material(Vec<u8>),
    /// 0 is no group.
    Group(u32),
    /// The colours of the next vertices that have none, from ZBrush.
    Paint(Vec<Row>),
}

/// Where something stands: before this triangle, and after this many line ends.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub triangle: usize,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Chunk {
    pub positions: Vec<[f64; 3]>,
    /// One for each position up to the last that has a colour.
    pub colours: Vec<Row>,
    pub normals: Vec<Row>,
    pub coordinates: Vec<Row>,
    /// Faces as fans. Bit i of the fourth entry says that index i counts from the chunk's first vertex.
    pub triangles: Vec<Corners>,
    /// The normals' indices, in the same form.
    pub normal_corners: Vec<Corners>,
    /// Empty unless coordinates are read.
    pub coordinate_corners: Vec<Corners>,
    /// Those of `l` and of `p`, in the same form.
    pub marks: [Vec<Corners>; 2],
    pub has_relative_indices: bool,
    pub settings: Vec<(Place, Setting)>,
    /// The faces that are not on the line after another face. The lines of the rest follow from these.
    pub face_runs: Vec<Place>,
    pub lines: usize,
}

#[derive(Clone, Copy, Default)]
struct Corner {
    position: i32,
    normal: i32,
    coordinate: i32,
}

impl Chunk {
    /// Replaces the contents, keeping the memory.
    pub fn parse<const COORDINATES: bool>(&mut self, padded: &[u8]) {
        self.positions.clear();
        self.colours.clear();
        self.normals.clear();
        self.coordinates.clear();
        self.coordinate_corners.clear();
        self.triangles.clear();
        self.normal_corners.clear();
        self.marks.iter_mut().for_each(Vec::clear);
        self.settings.clear();
        self.face_runs.clear();
        self.has_relative_indices = false;

        let mut cursor = Cursor::new(padded);
        let mut line_after_face = usize::MAX;
        while !cursor.is_done() {
            let place = Place { triangle: self.triangles.len(), line: cursor.lines };
            match keyword(&mut cursor) {
                Keyword::Position => {
                    self.positions.push(cursor.vector());
                    if !cursor.at_line_end() && cursor.seek_word() {
                        cursor = self.colour(cursor);
                    }
                }
                Keyword::Other([b'v' | b'V', b't' | b'T']) if COORDINATES => {
                    self.coordinates.push(coordinates_row([cursor.number(), cursor.number()]));
                }
                Keyword::Normal => self.normals.push(unit(cursor.vector())),
                Keyword::Face => {
                    self.face::<COORDINATES>(&mut cursor);
                    if self.triangles.len() > place.triangle {
                        if place.line != line_after_face {
                            self.face_runs.push(place);
                        }
                        line_after_face = place.line + 1;
                    }
                }
                Keyword::Other(&[letter @ (b'l' | b'L' | b'p' | b'P')]) => self.marks(letter, cursor),
                Keyword::Other(word) => self.settings.extend(setting(word, cursor).map(|setting| (place, setting))),
            }
            cursor.end_statement();
        }
        self.lines = cursor.lines;
    }

    /// Reads what follows the last position. A lone number there is a weight, which is ignored.
    #[inline(never)]
    fn colour<'a>(&mut self, mut cursor: Cursor<'a>) -> Cursor<'a> {
        let [red, green, blue] = cursor.vector().map(|level| level as f32);
        if (red + green + blue).is_finite() {
            self.colours.resize(self.positions.len() - 1, UNCOLOURED);
            self.colours.push([red, green, blue, 1.0]);
        }
        cursor
    }

    /// Reads a strip of lines, or some points.
    #[inline(never)]
    fn marks(&mut self, keyword: u8, mut cursor: Cursor) {
        let is_points = keyword.eq_ignore_ascii_case(&b'p');
        let mut previous = None;
        while let Some(Corner { position, .. }) = corner(&mut cursor) {
            if let Some(start) = if is_points { Some(position) } else { previous.replace(position) } {
                let mark = self.zero_based([start, position, position], self.positions.len());
                self.marks[usize::from(is_points)].push(mark);
            }
        }
    }

    #[inline(always)]
    fn face<const COORDINATES: bool>(&mut self, cursor: &mut Cursor) {
        if let Some([positions, normals, coordinates]) = cursor.accept(plain::triangle::<COORDINATES>(cursor.window()))
        {
            self.triangles.push(absolute(positions));
            self.normal_corners.push(absolute(normals));
            if COORDINATES {
                self.coordinate_corners.push(absolute(coordinates));
            }
            return;
        }
        let Some(first) = corner(cursor) else { return };
        let Some(mut previous) = corner(cursor) else { return };
        let mut flags = 0;
        while let Some(next) = corner(cursor) {
            let positions = self.zero_based([first.position, previous.position, next.position], self.positions.len());
            let normals = self.zero_based([first.normal, previous.normal, next.normal], self.normals.len());
            self.triangles.push([positions[0], positions[1], positions[2], positions[3] | flags]);
            self.normal_corners.push(normals);
            if COORDINATES {
                let indices = [first.coordinate, previous.coordinate, next.coordinate];
                let coordinates = self.zero_based(indices, self.coordinates.len());
                self.coordinate_corners.push(coordinates);
            }
            (previous, flags) = (next, SAME_FACE);
        }
    }

    /// An index that reaches before the chunk wraps back when the chunks are joined.
    #[inline(always)]
    fn zero_based(&mut self, [a, b, c]: [i32; 3], count: usize) -> Corners {
        if (a | b | c) >= 0 {
            return absolute([a, b, c]);
        }
        self.has_relative_indices = true;
        let index = |i: i32| if i < 0 { (count as u32).wrapping_add_signed(i) } else { (i - 1) as u32 };
        [index(a), index(b), index(c), u32::from(a < 0) | u32::from(b < 0) << 1 | u32::from(c < 0) << 2]
    }
}

/// An index of 0 wraps to [`ABSENT`].
#[inline(always)]
fn absolute([a, b, c]: [i32; 3]) -> Corners {
    [(a - 1) as u32, (b - 1) as u32, (c - 1) as u32, 0]
}

enum Keyword<'a> {
    Position,
    Normal,
    Face,
    Other(&'a [u8]),
}

#[inline(always)]
fn keyword<'a>(cursor: &mut Cursor<'a>) -> Keyword<'a> {
    if cursor.take(b"f ") {
        Keyword::Face
    } else if cursor.take(b"v ") {
        Keyword::Position
    } else if cursor.take(b"vn ") {
        Keyword::Normal
    } else if cursor.seek_word() {
        match cursor.word() {
            b"f" | b"F" => Keyword::Face,
            b"v" | b"V" => Keyword::Position,
            [b'v' | b'V', b'n' | b'N'] => Keyword::Normal,
            word => Keyword::Other(word),
        }
    } else {
        Keyword::Other(b"")
    }
}

/// `position`, `position/texture`, `position//normal` or `position/texture/normal`.
#[inline(always)]
fn corner(cursor: &mut Cursor) -> Option<Corner> {
    if !cursor.seek_word() {
        return None;
    }
    let mut corner = Corner { position: cursor.index(), ..Corner::default() };
    if cursor.take(b"//") {
        corner.normal = cursor.index();
    } else if cursor.take(b"/") {
        corner.coordinate = cursor.index();
        if cursor.take(b"/") {
            corner.normal = cursor.index();
        }
    } else if !cursor.at_word_end() {
        corner.position = 0;
    }
    if !cursor.at_word_end() {
        cursor.word();
    }
    Some(corner)
}

fn setting(keyword: &[u8], mut cursor: Cursor) -> Option<Setting> {
    match keyword {
        _ if keyword.eq_ignore_ascii_case(b"mtllib") => Some(Setting::Library(cursor.name())),
        _ if keyword.eq_ignore_ascii_case(b"usemtl") => Some(Setting::Material(cursor.name())),
        b"" if cursor.take(b"#MRGB") && cursor.seek_word() => paint(cursor.word()).map(Setting::Paint),
        b"s" | b"S" => {
            let mut word = cursor;
            let is_on = word.seek_word() && word.word().eq_ignore_ascii_case(b"on");
            // 3ds Max numbers its groups by bits, and uses all 32, with or without a sign.
            Some(Setting::Group(if is_on { 1 } else { cursor.number() as i64 as u32 }))
        }
        _ => None,
    }
}

/// Each eight hex digits are a mask, red, green and blue.
fn paint(digits: &[u8]) -> Option<Vec<Row>> {
    let colour = |digits: &[u8; 8]| {
        let [_, red, green, blue] = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?.to_be_bytes();
        Some([red, green, blue, u8::MAX].map(|level| f32::from(level) / 255.0))
    };
    digits.as_chunks().0.iter().map(colour).collect()
}

/// Zero if the direction is zero or unreadable.
#[inline(always)]
fn unit([x, y, z]: [f64; 3]) -> Row {
    let square = x * x + y * y + z * z;
    // Most normals are this near to unit length, where one Newton step is as good as `f32` can tell.
    const NEAR: f64 = 2e-4;
    let scale = if (square - 1.0).abs() < NEAR {
        1.5 - 0.5 * square
    } else if square.is_normal() {
        square.sqrt().recip()
    } else {
        return [0.0; 4];
    };
    [(x * scale) as f32, (y * scale) as f32, (z * scale) as f32, 0.0]
}
