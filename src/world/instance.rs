//! A mesh at a place.

use std::ops::Deref;

use nalgebra::Vector3;

use crate::mesh::{Mesh, Round, Solid};
use crate::scene::Trs;
use crate::simd::Affine;

pub(crate) enum MeshRef<'a> {
    Shared(&'a Mesh),
    /// Refined for this view.
    Private(Box<Mesh>),
}

impl Deref for MeshRef<'_> {
    type Target = Mesh;

    #[inline(always)]
    fn deref(&self) -> &Mesh {
        match self {
            Self::Shared(mesh) => mesh,
            Self::Private(mesh) => mesh,
        }
    }
}

/// How an instance casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Caster {
    Nothing,
    /// By the triangles that the camera sees.
    Triangles,
    /// By a far finer mesh of the same solid, since a shadow may be magnified.
    Solid(SolidCaster),
    /// It lets some light through, which only traced rays can find out.
    Translucent,
}

/// What is known of an instance's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Any,
    Convex,
    /// All its triangles lie in one plane, and have one material.
    Flat,
}

/// A point closer to a solid's surface than this many radii lies on it.
pub(super) const ON_THE_SURFACE: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SolidCaster {
    pub solid: Solid,
    /// From the unit solid to render space.
    pub placement: Trs,
    pub unit_from_render: Affine,
}

impl SolidCaster {
    pub fn new(solid: Solid, placement: Trs) -> Self {
        Self { solid, placement, unit_from_render: Affine::new(&placement.inverse_matrix()) }
    }

    /// How far a point lies outside the solid, roughly, in radii. Negative inside.
    pub fn clearance(&self, point: &Vector3<f64>) -> f64 {
        self.solid.clearance(&self.placement.to_object(point))
    }
}

pub(crate) struct Instance<'a> {
    pub mesh: MeshRef<'a>,
    pub render_from_object: Affine,
    pub object_from_render: Affine,
    /// The largest factor of the scale.
    pub scale: f32,
    /// How far rounding may move a vertex in render space: this times its largest coordinate, plus that.
    pub rounding: [f32; 2],
    /// The scale turns the mesh inside out.
    pub mirrored: bool,
    /// The scale changes the lengths of the mesh's normals unevenly.
    pub stretches_normals: bool,
    /// It is a solid with too many triangles to see.
    pub is_round: bool,
    /// Its index among the scene's objects, or `None` for the mesh of all the loose triangles.
    pub object: Option<u32>,
    /// The index of the first material.
    pub material: u32,
    /// Each triangle's slot is added to `material`.
    pub has_slots: bool,
    /// The camera cannot see the backs of the triangles, or is to look through them.
    pub fronts_only: bool,
    pub caster: Caster,
    pub form: Form,
    /// The bits of the kinds of its materials.
    pub kinds: u32,
    /// No ray gets through it.
    pub sealed: bool,
}

impl<'a> Instance<'a> {
    /// The solid, if it can shadow what the eye sees. With the eye inside, so is every light that the world has kept.
    #[inline(always)]
    pub fn solid_seen_from_outside(&self) -> Option<&SolidCaster> {
        match &self.caster {
            Caster::Solid(shape) if self.fronts_only => Some(shape),
            _ => None,
        }
    }

    /// `placement` leads to render space.
    pub(super) fn new(mesh: MeshRef<'a>, placement: &Trs, material: u32) -> Self {
        /// Some ten roundings of `f32`: the matrices of the camera and of a light each move a vertex a few times.
        const ROUNDING: f64 = 1e-6;
        let sizes = placement.scale.abs();
        Self {
            mesh,
            render_from_object: Affine::new(&placement.matrix()),
            object_from_render: Affine::new(&placement.inverse_matrix()),
            rounding: [sizes.max(), placement.translation.coords.amax()].map(|size| (ROUNDING * size) as f32),
            mirrored: placement.scale.product() < 0.0,
            stretches_normals: sizes.min() != sizes.max(),
            material,
            is_round: false,
            object: None,
            has_slots: false,
            fronts_only: false,
            caster: Caster::Nothing,
            scale: sizes.max() as f32,
            form: Form::Any,
            kinds: 0,
            sealed: true,
        }
    }

    /// The planes of its triangles, if it is to look round and has them.
    #[inline(always)]
    pub fn round(&self) -> Option<&Round> {
        self.mesh.round.as_ref().filter(|_| self.is_round)
    }
}

/// An infinite plane: one triangle, so wide that no ray finds its edges and `f32` cannot hold its corners.
pub(crate) struct Plane {
    pub instance: u32,
    pub corners: [Vector3<f64>; 3],
    pub normal: Vector3<f64>,
    /// The plane holds the points p with normal · p = offset.
    pub offset: f64,
    /// The eye sees neither side of it, and so sees things on both.
    pub unseen: bool,
    /// It stops all the light of shadow rays.
    pub casts: bool,
}

impl Plane {
    /// The height of a point above the plane, or 0 if only rounding keeps it off.
    pub fn height_of(&self, point: &Vector3<f64>) -> f64 {
        const ON_THE_PLANE: f64 = 1e-9;
        let height = self.normal.dot(point) - self.offset;
        if height.abs() <= ON_THE_PLANE * (point.amax() + self.offset.abs()) { 0.0 } else { height }
    }
}
