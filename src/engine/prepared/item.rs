//! The things that a prepared scene is made of.

use super::feature;
use crate::assets::mesh::{Solid, TriangleMesh};
use crate::scene::Transform;

/// A leaf of the scene's BVH: a solid, a square, a part of a model, or all the lone triangles.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    /// `None` for the lone triangles.
    pub object: Option<u32>,
    pub part: u32,
    /// The index of its first material.
    pub material: u32,
    /// Each triangle's slot is added to `material`.
    pub has_slots: bool,
    /// Of the triangles that its mesh keeps apart, and of the others.
    pub features: [u32; 2],
    /// The camera sees through the backs of its triangles.
    pub is_one_sided: bool,
}

impl Item {
    /// Of one material, with these features.
    pub fn new(object: Option<u32>, material: u32, features: u32) -> Self {
        Self { object, part: 0, material, has_slots: false, features: [features; 2], is_one_sided: false }
    }

    /// The union of its materials' features.
    #[inline(always)]
    pub fn all_features(&self) -> u32 {
        self.features[0] | self.features[1]
    }

    #[inline(always)]
    pub fn is_marks(&self) -> bool {
        self.features[1] & feature::MARKS != 0
    }
}

/// What an item is made of, and its model matrix.
pub(crate) enum Source<'a> {
    Solid(Solid, Transform),
    Mesh(&'a TriangleMesh, Transform),
}
