//! Chunks joined in order: indices count from the start of the file, and settings reach the faces after them.

use std::collections::HashMap;
use std::io;

use super::chunk::{ABSENT, Chunk, Place, SAME_FACE, Setting};
use super::positions::Positions;
use crate::mesh::{Corners, Row};

/// The most vertices, normals or triangles. A corner's number, and a relative index that wrapped, fit in 32 bits.
const MAX_COUNT: usize = 1 << 30;

#[derive(Default)]
pub(super) struct Joined {
    pub positions: Positions,
    pub normals: Vec<Row>,
    /// Faces as fans, with unchecked indices. The fourth entry is the material slot and [`SAME_FACE`].
    pub triangles: Vec<Corners>,
    pub normal_indices: NormalIndices,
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

/// The first two cases, which are the usual ones, take no memory.
#[derive(Default)]
pub(super) enum NormalIndices {
    #[default]
    Absent,
    LikePositions,
    Own(Vec<Corners>),
}

impl NormalIndices {
    pub fn into_corners(self, triangles: &[Corners]) -> Vec<Corners> {
        match self {
            Self::Absent => vec![[ABSENT, ABSENT, ABSENT, 0]; triangles.len()],
            Self::LikePositions => triangles.iter().map(|&[a, b, c, _]| [a, b, c, 0]).collect(),
            Self::Own(corners) => corners,
        }
    }
}

impl Joined {
    pub fn append(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        if chunk.has_relative_indices {
            resolve(&mut chunk.triangles, self.positions.count());
            resolve(&mut chunk.normal_corners, self.normals.len());
        }
        self.positions.extend(&chunk.positions);
        self.normals.extend_from_slice(&chunk.normals);
        self.append_normal_indices(chunk);

        let (triangles, lines) = (self.triangles.len(), self.lines);
        let in_file = |place: &Place| Place { triangle: triangles + place.triangle, line: lines + place.line + 1 };
        self.face_runs.extend(chunk.face_runs.iter().map(in_file));
        for (place, setting) in chunk.settings.drain(..) {
            self.append_triangles(&chunk.triangles[self.triangles.len() - triangles..place.triangle]);
            self.apply(in_file(&place), setting);
        }
        self.append_triangles(&chunk.triangles[self.triangles.len() - triangles..]);
        self.lines += chunk.lines;

        if self.positions.count().max(self.normals.len()).max(self.triangles.len()) > MAX_COUNT {
            return Err(io::Error::other(format!("it has more vertices or triangles than the limit of {MAX_COUNT}")));
        }
        Ok(())
    }

    /// The line of the face that `triangle` belongs to.
    pub fn line_of(&self, triangle: usize) -> usize {
        let run = self.face_runs[self.face_runs.partition_point(|run| run.triangle <= triangle) - 1];
        run.line + self.triangles[run.triangle + 1..triangle + 1].iter().filter(|t| t[3] & SAME_FACE == 0).count()
    }

    /// The first triangle that names a normal which the file lacks.
    pub fn first_with_lost_normal(&self) -> Option<usize> {
        let corners = match &self.normal_indices {
            NormalIndices::Own(corners) => corners,
            NormalIndices::LikePositions if self.normals.len() < self.positions.count() => &self.triangles,
            _ => return None,
        };
        let lost = self.normals.len() as u32..ABSENT;
        corners.iter().position(|corners| corners[..3].iter().any(|index| lost.contains(index)))
    }

    fn append_triangles(&mut self, triangles: &[Corners]) {
        let slot = self.slot;
        self.has_polygons |= triangles.iter().fold(0, |flags, triangle| flags | triangle[3]) != 0;
        self.triangles.extend(triangles.iter().map(|&[a, b, c, flags]| [a, b, c, flags | slot]));
    }

    fn append_normal_indices(&mut self, chunk: &Chunk) {
        let absent = || chunk.normal_corners.iter().all(|&[a, b, c, _]| a & b & c == ABSENT);
        let alike = || chunk.normal_corners.iter().zip(&chunk.triangles).all(|(n, p)| n[..3] == p[..3]);
        self.normal_indices = match std::mem::take(&mut self.normal_indices) {
            NormalIndices::Absent if absent() => NormalIndices::Absent,
            NormalIndices::Absent if self.triangles.is_empty() && alike() => NormalIndices::LikePositions,
            NormalIndices::LikePositions if alike() => NormalIndices::LikePositions,
            indices => {
                let mut corners = indices.into_corners(&self.triangles);
                corners.extend_from_slice(&chunk.normal_corners);
                NormalIndices::Own(corners)
            }
        };
    }

    fn apply(&mut self, Place { triangle, line }: Place, setting: Setting) {
        match setting {
            Setting::Library(name) if name.is_empty() => {}
            Setting::Library(name) => self.libraries.push(Named { name, line }),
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
