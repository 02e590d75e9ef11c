//! What a walk of the scene's BVH needs to know of some items, without looking at each.

use super::{Item, Source, feature};
use crate::scene::Bounds;

/// What lies under a child.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    pub bounds: Bounds,
    /// Those of meshes, squares and lone triangles.
    pub triangles: u64,
    pub solids: u32,
    /// A bit for each kind of solid.
    pub solid_kinds: u8,
    /// The union of the materials' features.
    pub features: u16,
    /// Those of [`feature::SEE_THROUGH`] that some triangles lack, as [`Self::lacking`] puts it.
    pub lacks: u8,
}

impl Summary {
    pub const EMPTY: Self =
        Self { bounds: Bounds::EMPTY, triangles: 0, solids: 0, solid_kinds: 0, features: 0, lacks: 0 };

    pub(super) fn of(item: &Item, source: &Source) -> Self {
        let features = item.all_features() as u16;
        match source {
            Source::Mesh(mesh, matrix) => {
                let groups =
                    [mesh.bvh.apart, mesh.bvh.nodes[0].children & !mesh.bvh.apart].into_iter().zip(item.features);
                let casters = groups.filter(|&(roots, _)| roots != 0 && !item.is_marks());
                Self {
                    bounds: matrix.bounds_of(&Bounds::of_aabb(&mesh.bvh.bounds)),
                    triangles: mesh.triangle_count() as u64,
                    lacks: casters.fold(0, |all, (_, features)| all | Self::lacking(features)),
                    features,
                    ..Self::EMPTY
                }
            }
            &Source::Solid(solid, matrix) => Self {
                bounds: matrix.bounds_of_solid(solid),
                solids: 1,
                lacks: Self::lacking(item.features[1]),
                solid_kinds: 1 << solid as u8,
                features,
                ..Self::EMPTY
            },
        }
    }

    /// One bit if materials with these features are not sheer, and another if they are not glass either.
    fn lacking(features: u32) -> u8 {
        u8::from(features & feature::SHEER == 0) | u8::from(features & feature::SEE_THROUGH == 0) << 1
    }

    /// Whether any material has one of these features.
    #[inline(always)]
    pub fn has(&self, features: u32) -> bool {
        u32::from(self.features) & features != 0
    }

    /// Whether some triangles stop all light, if just these features let it through.
    pub fn has_opaque(&self, translucent: u32) -> bool {
        self.lacks & if translucent & feature::GLASS == 0 { 1 } else { 2 } != 0
    }

    pub fn is_empty(&self) -> bool {
        self.triangles == 0 && self.solids == 0
    }

    pub(super) fn union(self, other: &Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            triangles: self.triangles + other.triangles,
            solids: self.solids + other.solids,
            solid_kinds: self.solid_kinds | other.solid_kinds,
            features: self.features | other.features,
            lacks: self.lacks | other.lacks,
        }
    }

    pub(super) fn half_area(&self) -> f64 {
        let size = self.bounds.max - self.bounds.min;
        if self.is_empty() { 0.0 } else { size.x * size.y + size.y * size.z + size.z * size.x }
    }
}
