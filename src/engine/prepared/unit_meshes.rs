//! The meshes of the unit shapes. Each is built on first use, and then serves every scene.
//!
//! No thread ever waits for another here: two that want the same mesh at once both build it.

use std::f64::consts::PI;
use std::sync::Arc;

use once_cell::race::OnceBox;

use crate::assets::mesh::{Corners, Geometry, ICOSPHERE_SAGITTA, Lathe, Row, Solid, TriangleMesh, icosphere};

/// Few levels keep the first frame cheap.
const FREQUENCIES: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 15, 19, 24, 28];
const SEGMENT_COUNTS: [u32; 9] = [16, 24, 32, 48, 64, 96, 128, 192, 256];

/// The corners of the triangle that stands for a plane. It holds the unit circle.
pub(crate) const PLANE_CORNERS: [Row; 3] = [[-2.0, -1.0, 0.0, 0.0], [2.0, -1.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0]];

/// A unit solid at one level of detail.
#[derive(Clone, Copy)]
pub(crate) struct SolidLevel {
    solid: Solid,
    level: usize,
}

impl SolidLevel {
    /// From the coarsest.
    pub fn all(solid: Solid) -> impl Iterator<Item = Self> {
        (0..=Self::finest(solid).level).map(move |level| Self { solid, level })
    }

    pub fn finest(solid: Solid) -> Self {
        Self { solid, level: if solid == Solid::Sphere { FREQUENCIES.len() } else { SEGMENT_COUNTS.len() } - 1 }
    }

    /// How far within the true surface its triangles reach, in radii.
    pub fn sagitta(self) -> f64 {
        match self.solid {
            Solid::Sphere => ICOSPHERE_SAGITTA / f64::from(FREQUENCIES[self.level]).powi(2),
            _ => (PI / f64::from(SEGMENT_COUNTS[self.level])).powi(2) / 2.0,
        }
    }

    pub fn mesh(self) -> &'static TriangleMesh {
        static MESHES: [[OnceBox<TriangleMesh>; FREQUENCIES.len()]; 3] =
            [const { [const { OnceBox::new() }; FREQUENCIES.len()] }; 3];
        let Self { solid, level } = self;
        MESHES[solid as usize][level].get_or_init(|| {
            let geometry = match solid {
                Solid::Sphere => icosphere(FREQUENCIES[level]),
                _ => Lathe { solid, segments: SEGMENT_COUNTS[level] }.geometry(),
            };
            Box::new(TriangleMesh::of_solid(solid, geometry))
        })
    }
}

/// From −1 to 1, facing +z.
pub(crate) fn unit_square() -> &'static TriangleMesh {
    static SQUARE: OnceBox<TriangleMesh> = OnceBox::new();
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| [x, y, 0.0, 0.0]);
    SQUARE.get_or_init(|| flat(&corners, &[[0, 1, 2, 0], [0, 2, 3, 0]]))
}

pub(crate) fn unit_plane() -> &'static TriangleMesh {
    static PLANE: OnceBox<TriangleMesh> = OnceBox::new();
    PLANE.get_or_init(|| flat(&PLANE_CORNERS, &[[0, 1, 2, 0]]))
}

fn flat(positions: &[Row], triangles: &[Corners]) -> Box<TriangleMesh> {
    let geometry = Geometry { positions: positions.to_vec(), triangles: triangles.to_vec(), ..Geometry::default() };
    Box::new(TriangleMesh::new(geometry))
}

/// The solids with a number of segments that the user has chosen. These can be large, so a scene keeps its own.
#[derive(Clone, Default)]
pub(crate) struct FixedSolids {
    segments: u32,
    meshes: [Option<Arc<TriangleMesh>>; 3],
}

impl FixedSolids {
    /// With this many segments, and the `wanted` solids built.
    pub(super) fn renewed(&self, segments: u32, wanted: impl Fn(Solid) -> bool) -> Self {
        let mesh = |solid: Solid| {
            let kept = self.meshes[solid as usize].clone().filter(|_| segments == self.segments);
            kept.or_else(|| wanted(solid).then(|| Arc::new(TriangleMesh::new(Lathe { solid, segments }.geometry()))))
        };
        Self { segments, meshes: [Solid::Sphere, Solid::Cylinder, Solid::Cone].map(mesh) }
    }

    pub fn mesh(&self, solid: Solid) -> Option<&Arc<TriangleMesh>> {
        self.meshes[solid as usize].as_ref()
    }

    /// Of the largest.
    pub fn triangle_count(&self) -> Option<u64> {
        self.meshes.iter().flatten().map(|mesh| mesh.triangle_count() as u64).max()
    }
}
