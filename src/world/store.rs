//! The meshes that the renderer makes itself. They outlive an edit of the scene that does not touch them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::assets::median;
use super::detail::{FREQUENCIES, SEGMENT_COUNTS};
use crate::mesh::{Geometry, Mesh, Row};
use crate::scene::Point;

/// Its clones share their meshes.
#[derive(Clone, Default)]
pub(crate) struct MeshStore {
    pub(super) icospheres: Arc<[OnceLock<Mesh>; FREQUENCIES.len()]>,
    pub(super) lathes: Arc<[[OnceLock<Mesh>; SEGMENT_COUNTS.len()]; 3]>,
    /// These have `segments` each.
    pub(super) fixed_lathes: Arc<[OnceLock<Mesh>; 3]>,
    segments: Option<u32>,
    pub(super) loose_triangles: Option<Arc<LooseTriangles>>,
}

impl MeshStore {
    /// Keeps what still serves for these segments, and for these loose triangles with their materials.
    pub(super) fn renewed(&self, segments: Option<u32>, triangles: &[(&[Point; 3], u32)]) -> Self {
        let mut hasher = DefaultHasher::new();
        for (corners, material) in triangles {
            (corners.map(|corner| <[f64; 3]>::from(corner).map(f64::to_bits)), material).hash(&mut hasher);
        }
        let digest = hasher.finish();
        let kept = self.loose_triangles.clone().filter(|loose| loose.digest == digest);
        Self {
            fixed_lathes: if segments == self.segments { self.fixed_lathes.clone() } else { Arc::default() },
            segments,
            loose_triangles: kept.or_else(|| LooseTriangles::new(triangles, digest).map(Arc::new)),
            ..self.clone()
        }
    }
}

/// The `tr` lines of a scene as one mesh, so that neighbours share their edges exactly. Slots are material indices.
pub(super) struct LooseTriangles {
    pub mesh: Mesh,
    pub origin: Point,
    /// Of what it was built from.
    digest: u64,
}

impl LooseTriangles {
    fn new(triangles: &[(&[Point; 3], u32)], digest: u64) -> Option<Self> {
        // The median keeps most corners precise, however far a few others lie.
        let middle =
            |axis: usize| median(triangles.iter().flat_map(|(corners, _)| corners.map(|at| at[axis])).collect());
        let origin = Point::new(middle(0)?, middle(1)?, middle(2)?);
        let mut geometry = Geometry::default();
        for &(corners, material) in triangles {
            let first = geometry.positions.len() as u32;
            geometry.positions.extend(corners.map(|corner| Row::from((corner - origin).cast::<f32>().push(0.0))));
            geometry.triangles.push([first, first + 1, first + 2, material]);
        }
        Some(Self { mesh: Mesh::new(geometry), origin, digest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_has_changed_is_built_again() {
        let corners = [Point::origin(), Point::new(1.0, 0.0, 0.0), Point::new(0.0, 1.0, 0.0)];
        let moved = corners.map(|corner| corner * 2.0);
        let first = MeshStore::default().renewed(Some(8), &[(&corners, 1)]);
        let kept = |next: MeshStore| {
            let loose = Arc::ptr_eq(first.loose_triangles.as_ref().unwrap(), next.loose_triangles.as_ref().unwrap());
            [Arc::ptr_eq(&first.lathes, &next.lathes), Arc::ptr_eq(&first.fixed_lathes, &next.fixed_lathes), loose]
        };
        assert_eq!(kept(first.renewed(Some(8), &[(&corners, 1)])), [true, true, true]);
        assert_eq!(kept(first.renewed(Some(9), &[(&corners, 1)])), [true, false, true]);
        assert_eq!(kept(first.renewed(Some(8), &[(&moved, 1)])), [true, true, false]);
        assert_eq!(kept(first.renewed(Some(8), &[(&corners, 2)])), [true, true, false]);
    }
}
