//! A mesh at a place.

use std::ops::Deref;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::{EyeSide, PlacedSolid, UvFrame};
use crate::assets::mesh::{Round, Row, TriangleMesh};
use crate::base::simd::Affine;
use crate::engine::prepared::{Item, feature};
use crate::scene::Transform;

/// Surfaces whose distances differ by less than this share coincide. A rule then says which shows; otherwise rounding
/// would choose, differently for each pixel.
pub(crate) const COINCIDENT: f32 = 2e-6;

pub(crate) enum MeshRef<'a> {
    Borrowed(&'a TriangleMesh),
    Owned(Arc<TriangleMesh>),
}

impl Deref for MeshRef<'_> {
    type Target = TriangleMesh;

    #[inline(always)]
    fn deref(&self) -> &TriangleMesh {
        match self {
            Self::Borrowed(mesh) => mesh,
            Self::Owned(mesh) => mesh,
        }
    }
}

/// What is known of an instance's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Any,
    Convex,
    /// All its triangles lie in one plane, and have one material.
    Flat,
}

/// What ties the pieces of vast triangles to the instance that they were cut from.
pub(crate) struct Pieces {
    pub whole: u32,
    /// The barycentrics of each vertex in the triangle that it was cut from.
    pub barycentrics: Vec<Row>,
}

pub(crate) struct Instance<'a> {
    pub mesh: MeshRef<'a>,
    /// The children of the mesh's root that belong to it.
    pub roots: u16,
    /// Those of them whose triangles stop all light, and those that let some through.
    pub opaque_roots: u16,
    pub translucent_roots: u16,
    pub render_from_object: Affine,
    pub object_from_render: Affine,
    /// The largest factor of the scale.
    pub scale: f32,
    /// How far rounding may move a vertex in render space: this times its largest coordinate, plus that.
    pub rounding: [f32; 2],
    /// The matrix turns the mesh inside out.
    pub mirrored: bool,
    /// The matrix changes the lengths of the mesh's normals unevenly.
    pub stretches_normals: bool,
    /// The camera cannot see the backs of the triangles, or is to look through them.
    pub fronts_only: bool,
    pub form: Form,
    pub item: Item,
    /// Of surfaces that coincide, that with the lower rank shows.
    pub rank: u32,
    /// The true shape, if it is a solid with too many triangles to see. That casts its shadow, unless it is translucent.
    pub solid: Option<PlacedSolid>,
    pub eye_side: EyeSide,
    /// It is such a sphere, scaled evenly and not turned.
    pub is_ball: bool,
    /// The side in pixels of its points, if its mesh is those themselves. Only the rasterizer can draw such.
    pub point_size: Option<f32>,
    pub pieces: Option<Box<Pieces>>,
    /// For a shape with a pattern.
    pub uv_frame: Option<Box<UvFrame>>,
    /// How far its mesh may lie from such a solid, in radii, if it is shared.
    pub sagitta: f32,
    /// What other rays than the camera's meet, if that is too far for them; or the quads of its points, for any ray.
    pub(super) finer: OnceBox<Instance<'a>>,
}

impl<'a> Instance<'a> {
    /// It casts no shadow yet.
    pub(super) fn new(mesh: MeshRef<'a>, render_from_object: &Transform, item: Item, rank: u32) -> Self {
        /// Some ten roundings of `f32`: the matrices of the camera and of a light each move a vertex a few times.
        const ROUNDING: f64 = 1e-6;
        let [least, greatest] = render_from_object.stretches();
        Self {
            roots: mesh.bvh.nodes[0].children,
            mesh,
            opaque_roots: 0,
            translucent_roots: 0,
            render_from_object: Affine::new(&render_from_object.matrix()),
            object_from_render: Affine::new(&render_from_object.inverse().matrix()),
            scale: greatest as f32,
            rounding: [greatest, render_from_object.translation.amax()].map(|size| (ROUNDING * size) as f32),
            mirrored: render_from_object.mirrors(),
            stretches_normals: greatest - least > 1e-9 * greatest,
            fronts_only: false,
            form: Form::Any,
            item,
            rank,
            solid: None,
            eye_side: EyeSide::Both,
            is_ball: false,
            point_size: None,
            pieces: None,
            uv_frame: None,
            sagitta: 0.0,
            finer: OnceBox::new(),
        }
    }

    /// The union of its materials' features.
    #[inline(always)]
    pub fn features(&self) -> u32 {
        self.item.all_features()
    }

    /// Whether no ray gets to its other side.
    #[inline(always)]
    pub fn is_sealed(&self) -> bool {
        self.features() & feature::SEE_THROUGH == 0
    }

    /// The planes of its triangles, if it is to look round and has them.
    #[inline(always)]
    pub fn round(&self) -> Option<&Round> {
        self.mesh.round.as_ref()
    }

    /// The solid that casts its shadow, if one does.
    #[inline(always)]
    pub fn opaque_solid(&self) -> Option<&PlacedSolid> {
        self.solid.as_ref().filter(|_| self.translucent_roots == 0)
    }
}
