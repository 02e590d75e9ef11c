//! `.asc` meshes: two counts, the vertices, and then each face's number of corners and their indices.

use std::io;

use crate::assets::mesh::Positions;
use crate::base::diagnostic::quoted;
use crate::formats::building::faces::Faces;
use crate::formats::fault::Fault;
use crate::formats::text::lines;

const HELP: &str = "the file holds the counts of vertices and faces, `x y z` for each vertex, and then for each face \
                    its number of corners and their indices";

struct Words<'a> {
    text: &'a [u8],
    at: usize,
}

impl Words<'_> {
    /// `None` at the end of the text.
    fn next<T>(&mut self, what: &str, parse: impl Fn(&[u8]) -> Option<T>) -> io::Result<Option<T>> {
        // Every control character is a blank, as is the 0x1A with which DOS ends a file.
        self.at += self.text[self.at..].iter().take_while(|&&byte| byte <= b' ').count();
        let rest = &self.text[self.at..];
        let word = &rest[..rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len())];
        self.at += word.len();
        if rest.is_empty() {
            return Ok(None);
        }
        parse(word).map(Some).ok_or_else(|| {
            let line = lines(&self.text[..self.at]).count();
            Fault::error(Some(line), format!("{} is not {what}", quoted(word)), HELP)
        })
    }

    fn whole(&mut self) -> io::Result<Option<u32>> {
        self.next("a whole number", |word| str::from_utf8(word).ok()?.parse().ok())
    }
}

pub(super) fn parse(text: &[u8]) -> io::Result<Faces> {
    let mut words = Words { text, at: 0 };
    let mut count = || words.whole()?.ok_or_else(|| Fault::error(None, "it ends before its counts", HELP));
    let (vertex_count, face_count) = (count()? as usize, count()? as usize);
    let mut positions = Positions::default();
    let mut faces = Faces::default();
    let mut corners = Vec::new();
    for vertex in 0..vertex_count {
        let mut coordinate = || {
            let number = words.next("a number", |word| fast_float2::parse(word).ok())?;
            number.ok_or_else(|| Fault::cut_short(vertex_count, "vertices", vertex))
        };
        positions.extend(&[[coordinate()?, coordinate()?, coordinate()?]]);
    }
    for face in 0..face_count {
        let mut whole = || words.whole()?.ok_or_else(|| Fault::cut_short(face_count, "faces", face));
        corners.clear();
        for _ in 0..whole()? {
            corners.push(whole()?.wrapping_sub(1));
        }
        // They are written clockwise.
        corners.reverse();
        faces.push(&corners, 0)?;
    }
    (faces.origin, faces.geometry.positions) = positions.finish();
    Ok(faces)
}
