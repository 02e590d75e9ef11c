//! What a pixel shows in place of light.

use crate::simd::*;
use crate::trace::{Hits, Surfaces};
use crate::world::World;

/// What a pixel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// The lit scene.
    #[default]
    Lit,
    /// (n + 1)/2 of the normal, in world space.
    Normals,
    /// The distance from the eye, white near.
    Depth,
    /// A colour for each object.
    Ids,
    /// The edges of the triangles that are seen.
    Wireframe,
}

/// Colours hits for any view but [`Show::Lit`].
pub(crate) struct Viewer<'a> {
    world: &'a World<'a>,
    show: Show,
    /// Depth is the distance itself, in the world's units.
    raw_depth: bool,
}

impl<'a> Viewer<'a> {
    pub fn new(world: &'a World<'a>, show: Show, raw_depth: bool) -> Self {
        Self { world, show, raw_depth }
    }

    /// Of the `seen` lanes of rays from the eye, whose directions end on the image plane.
    #[simd]
    pub fn colour<S: Simd>(&self, simd: S, direction: V3<S>, hits: &Hits, surfaces: &Surfaces, seen: u16) -> V3<S> {
        direction
    }
}
