//! The indices that faces give for normals or texture coordinates.

use super::chunk::ABSENT;
use crate::assets::mesh::Corners;

/// The first two cases, which are the usual ones, take no memory.
#[derive(Default)]
pub(super) enum Indices {
    #[default]
    Absent,
    LikePositions,
    Own(Vec<Corners>),
}

impl Indices {
    /// Adds `corners`, which belong to the triangles `added` that follow those `before`.
    pub fn append(&mut self, corners: &[Corners], before: &[Corners], added: &[Corners]) {
        let absent = || corners.iter().all(|&[a, b, c, _]| a & b & c == ABSENT);
        let alike = || corners.iter().zip(added).all(|(own, position)| own[..3] == position[..3]);
        *self = match std::mem::take(self) {
            Self::Absent if absent() => Self::Absent,
            Self::Absent if before.is_empty() && alike() => Self::LikePositions,
            Self::LikePositions if alike() => Self::LikePositions,
            indices => {
                let mut all = indices.into_corners(before);
                all.extend_from_slice(corners);
                Self::Own(all)
            }
        };
    }

    /// The first triangle that names a value beyond the `count` that the file has.
    pub fn first_lost(&self, count: usize, triangles: &[Corners], positions: usize) -> Option<usize> {
        let corners = match self {
            Self::Own(corners) => corners,
            Self::LikePositions if count < positions => triangles,
            _ => return None,
        };
        let lost = count as u32..ABSENT;
        corners.iter().position(|corners| corners[..3].iter().any(|index| lost.contains(index)))
    }

    /// The corners that must follow any change to the triangles.
    pub fn own(&mut self) -> Option<&mut Vec<Corners>> {
        if let Self::Own(corners) = self { Some(corners) } else { None }
    }

    pub fn into_corners(self, triangles: &[Corners]) -> Vec<Corners> {
        match self {
            Self::Absent => vec![[ABSENT, ABSENT, ABSENT, 0]; triangles.len()],
            Self::LikePositions => triangles.iter().map(|&[a, b, c, _]| [a, b, c, 0]).collect(),
            Self::Own(corners) => corners,
        }
    }
}
