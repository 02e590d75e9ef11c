//! Chunks joined in order: indices count from the start of the file, and settings reach the faces after them.

use std::collections::HashMap;
use std::io;

use super::chunk::{Chunk, Place, Setting};
use super::indices::Indices;
use super::painting::UNCOLOURED;
use crate::assets::mesh::{Corners, Positions, Row};
use crate::formats::building::fans::SAME_FACE;

/// The most vertices, normals, coordinates or triangles.
/// A corner's number, and a relative index that wrapped, fit in 32 bits.
const MAX_COUNT: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Joined {
    pub positions: Positions,
    /// One for each position up to the last that has a colour.
    pub colours: Vec<Row>,
    /// The same, from comments.
    pub paint: Vec<Row>,
    pub normals: Vec<Row>,
    pub coordinates: Vec<Row>,
    /// Faces as fans, with unchecked indices. The fourth entry is the material slot and [`SAME_FACE`].
    pub triangles: Vec<Corners>,
    /// Lines and points, likewise unchecked.
    pub marks: [Vec<Corners>; 2],
    pub normal_indices: Indices,
    pub coordinate_indices: Indices,
    pub has_polygons: bool,
    /// The smoothing group from each triangle on.
    pub groups: Vec<(usize, u32)>,
    pub libraries: Vec<Named>,
    /// The name of each slot after slot 0, which is for faces with no material.
    pub materials: Vec<Named>,
    face_runs: Vec<Place>,
    slots: HashMap<Vec<u8>, u32>,
    slot: u32,
    lines: usize,
}

pub(super) struct Named {
    pub name: Vec<u8>,
    pub line: usize,
}

impl Joined {
    pub fn append(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        if chunk.has_relative_indices {
            resolve(&mut chunk.triangles, self.positions.count());
            chunk.marks.iter_mut().for_each(|marks| resolve(marks, self.positions.count()));
            resolve(&mut chunk.normal_corners, self.normals.len());
            resolve(&mut chunk.coordinate_corners, self.coordinates.len());
        }
        if !chunk.colours.is_empty() {
            self.colours.resize(self.positions.count(), UNCOLOURED);
            self.colours.extend_from_slice(&chunk.colours);
        }
        self.marks.iter_mut().zip(&chunk.marks).for_each(|(all, more)| all.extend_from_slice(more));
        self.positions.extend(&chunk.positions);
        self.normals.extend_from_slice(&chunk.normals);
        self.coordinates.extend_from_slice(&chunk.coordinates);
        self.normal_indices.append(&chunk.normal_corners, &self.triangles, &chunk.triangles);
        self.coordinate_indices.append(&chunk.coordinate_corners, &self.triangles, &chunk.triangles);

        let (triangles, lines) = (self.triangles.len(), self.lines);
        let in_file = |place: &Place| Place { triangle: triangles + place.triangle, line: lines + place.line + 1 };
        self.face_runs.extend(chunk.face_runs.iter().map(in_file));
        for (place, setting) in chunk.settings.drain(..) {
            self.append_triangles(&chunk.triangles[self.triangles.len() - triangles..place.triangle]);
            self.apply(in_file(&place), setting);
        }
        self.append_triangles(&chunk.triangles[self.triangles.len() - triangles..]);
        self.lines += chunk.lines;

        let counts = [self.positions.count(), self.normals.len(), self.coordinates.len(), self.triangles.len()];
        if counts.iter().any(|&count| count > MAX_COUNT) {
            return Err(io::Error::other(format!("it has more vertices or triangles than the limit of {MAX_COUNT}")));
        }
        Ok(())
    }

    /// Of the vertices, from their own lines or else from comments.
    pub fn take_colours(&mut self) -> Vec<Row> {
        std::mem::take(if self.colours.is_empty() { &mut self.paint } else { &mut self.colours })
    }

    /// The line of the face that `triangle` belongs to.
    pub fn line_of(&self, triangle: usize) -> usize {
        let run = self.face_runs[self.face_runs.partition_point(|run| run.triangle <= triangle) - 1];
        run.line + self.triangles[run.triangle + 1..triangle + 1].iter().filter(|t| t[3] & SAME_FACE == 0).count()
    }

    fn append_triangles(&mut self, triangles: &[Corners]) {
        let slot = self.slot;
        self.has_polygons |= triangles.iter().fold(0, |flags, triangle| flags | triangle[3]) != 0;
        self.triangles.extend(triangles.iter().map(|&[a, b, c, flags]| [a, b, c, flags | slot]));
    }

    fn apply(&mut self, Place { triangle, line }: Place, setting: Setting) {
        match setting {
            Setting::Library(name) if name.is_empty() => {}
            Setting::Library(name) => self.libraries.push(Named { name, line }),
            Setting::Paint(colours) => self.paint.extend(colours),
            Setting::Group(group) => self.groups.push((triangle, group)),
            Setting::Material(name) => {
                self.slot = *self.slots.entry(name).or_insert_with_key(|name| {
                    self.materials.push(Named { name: name.clone(), line });
                    self.materials.len() as u32
                });
            }
        }
    }
}

/// Makes relative indices absolute, given how many values came before the chunk.
fn resolve(triangles: &mut [Corners], before: usize) {
    for triangle in triangles {
        for corner in 0..3 {
            triangle[corner] = triangle[corner].wrapping_add((triangle[3] >> corner & 1) * before as u32);
        }
        triangle[3] &= SAME_FACE;
    }
}
