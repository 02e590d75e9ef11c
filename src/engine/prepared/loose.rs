//! A scene's lone triangles as one mesh, so that neighbours share their edges exactly.

use super::{MaterialTable, feature};
use crate::assets::mesh::{Attribute, Geometry, Row, TriangleMesh, row_of};
use crate::scene::{Object, Shape, Vector, median};

/// A triangle stands on the bottom edge of its pattern, with its third corner at the middle of the top.
const COORDINATES: [Row; 3] = [[0.0; 4], [1.0, 0.0, 0.0, 0.0], [0.5, 1.0, 0.0, 0.0]];

pub(crate) struct LooseTriangles {
    /// Its slots are indices into the table of materials.
    pub mesh: TriangleMesh,
    pub origin: Vector,
    /// The object that each face is.
    pub objects: Vec<u32>,
    /// Of the triangles that the mesh keeps apart, and of the others.
    pub(super) features: [u32; 2],
}

/// The corners of a lone triangle in the world, with its front kept if its pose mirrors.
pub(super) fn corners_of(object: &Object) -> Option<[Vector; 3]> {
    let Shape::Triangle(corners) = &object.shape else { return None };
    let [a, b, c] = corners.map(|corner| corner.coords);
    let Some(pose) = &object.pose else { return Some([a, b, c]) };
    Some(if pose.mirrors() { [a, c, b] } else { [a, b, c] }.map(|corner| pose.point(&corner)))
}

impl LooseTriangles {
    /// Each of `chosen` is the index of a triangle among `all`, and its material. `None` if there are none.
    pub(super) fn new(all: &[Object], chosen: &[(u32, u32)], materials: &MaterialTable) -> Option<Self> {
        let triangles = chosen.iter().filter_map(|&(object, _)| corners_of(&all[object as usize]));
        let corners: Vec<Vector> = triangles.flatten().collect();
        // The median keeps most corners precise, however far a few others lie.
        let middle = |axis: usize| median(corners.iter().map(|corner| corner[axis]).collect());
        let origin = Vector::new(middle(0)?, middle(1)?, middle(2)?);

        let is_apart = |material: u32| materials.features(material) & feature::SEE_THROUGH != 0;
        let mut features = [0; 2];
        for &(_, material) in chosen {
            features[usize::from(!is_apart(material))] |= materials.features(material);
        }
        let coordinates = || Attribute { values: COORDINATES.into(), corners: Some(vec![[0, 1, 2, 0]; chosen.len()]) };
        let geometry = Geometry {
            positions: corners.iter().map(|corner| row_of(corner - origin)).collect(),
            triangles: (0..).step_by(3).zip(chosen).map(|(a, &(_, material))| [a, a + 1, a + 2, material]).collect(),
            coordinates: ((features[0] | features[1]) & feature::ANY_PATTERN != 0).then(coordinates),
            ..Geometry::default()
        };
        let objects = chosen.iter().map(|&(object, _)| object).collect();
        Some(Self { mesh: TriangleMesh::grouped(geometry, is_apart), origin, objects, features })
    }
}
