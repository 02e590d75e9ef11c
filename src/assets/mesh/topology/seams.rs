//! Where a mesh's triangles join into smooth sheets.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::Incidence;
use crate::assets::mesh::{Corners, Geometry, PARALLEL_GRAIN};

/// The fourth number of a triangle's seams, if a shadow ray that is lifted off it may start beneath a neighbour.
pub(crate) const ROUGH: u32 = 1;

/// The cosine of the sharpest bend across a seam.
const SHARPEST: f32 = 0.64;
/// The least cosines between a vertex's mean normal and its faces' normals, and the shading normals near it. Their
/// angles add up to less than a right one.
const FACE_SPREAD: f32 = 0.71;
const SHADING_SPREAD: f32 = 0.77;
/// An edge between two vertices that each have more triangles than this counts as open, which bounds the work.
const BUSIEST: usize = 64;

/// For each triangle: for the edge opposite each corner, the far vertex of the triangle across it; and 0 or [`ROUGH`].
///
/// An edge has the corner itself instead, as if the sheet folded back there, unless just two triangles share it, wound
/// alike and not sharply bent.
pub(crate) fn seams_of(geometry: &Geometry) -> Vec<Corners> {
    let triangles = &geometry.triangles;
    let all = |count: usize| (0..count).into_par_iter().with_min_len(PARALLEL_GRAIN);
    let (incidence, faces): (Incidence, Vec<Face>) = rayon::join(
        || Incidence::new(geometry.positions.len(), triangles),
        || all(triangles.len()).map(|triangle| Face::new(geometry, triangle)).collect(),
    );
    let vertices = if geometry.normals.is_some() { geometry.positions.len() } else { 0 };
    let stars: Vec<Star> = all(vertices).map(|vertex| Star::new(incidence.at(vertex), &faces)).collect();

    let seams = |triangle: usize| {
        let far_vertex = |corner: usize| {
            let neighbour = corner_across(triangles, &incidence, triangle, corner);
            let neighbour = neighbour.filter(|far| faces[far / 4].normal.dot(&faces[triangle].normal) >= SHARPEST);
            triangles.as_flattened()[neighbour.unwrap_or(4 * triangle + corner)]
        };
        let roughness = if is_rough(geometry, triangle, &faces, &stars) { ROUGH } else { 0 };
        [far_vertex(0), far_vertex(1), far_vertex(2), roughness]
    };
    all(triangles.len()).map(seams).collect()
}

/// The far corner of the one other triangle on the edge opposite a corner, if that runs along it the other way.
fn corner_across(triangles: &[Corners], incidence: &Incidence, triangle: usize, corner: usize) -> Option<usize> {
    const NEXT: [usize; 4] = [1, 2, 0, 0];
    const PREVIOUS: [usize; 4] = [2, 0, 1, 0];
    let (from, to) = (triangles[triangle][NEXT[corner]], triangles[triangle][PREVIOUS[corner]]);
    let is_from_quiet = incidence.at(from as usize).len() <= BUSIEST;
    let (pivot, end, against, along) =
        if is_from_quiet { (from, to, PREVIOUS, NEXT) } else { (to, from, NEXT, PREVIOUS) };
    let star = Some(incidence.at(pivot as usize)).filter(|star| star.len() <= BUSIEST)?;

    let mut far = None;
    let mut sharing = 0;
    for &at in star {
        let (other, at) = (at as usize / 4, at as usize % 4);
        let is_against = triangles[other][against[at]] == end;
        sharing += usize::from(is_against) + usize::from(triangles[other][along[at]] == end);
        far = if is_against { Some(4 * other + along[at]) } else { far };
    }
    far.filter(|_| sharing == 2)
}

struct Face {
    /// Of unit length, or zero.
    normal: Vector3<f32>,
    /// Its least altitude.
    width: f32,
}

impl Face {
    fn new(geometry: &Geometry, triangle: usize) -> Self {
        let [a, b, c] = geometry.corners_of(triangle);
        let normal = (b - a).cross(&(c - a));
        let longest_squared = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
        let length = normal.norm().max(f64::MIN_POSITIVE);
        Self {
            normal: (normal * length.recip()).map(|it| it as f32),
            width: (length / longest_squared.sqrt().max(1e-100)) as f32,
        }
    }
}

/// The faces round one vertex.
struct Star {
    normal: Vector3<f32>,
    /// The width of the narrowest, or 0 if they lean too many ways.
    room: f32,
}

impl Star {
    fn new(corners: &[u32], faces: &[Face]) -> Self {
        let faces = || corners.iter().map(|&corner| &faces[corner as usize / 4]);
        let normal = faces().map(|face| face.normal).sum::<Vector3<f32>>().try_normalize(1e-6).unwrap_or_default();
        let room = |face: &Face| if face.normal.dot(&normal) >= FACE_SPREAD { face.width } else { 0.0 };
        Self { normal, room: faces().map(room).fold(f32::MAX, f32::min) }
    }
}

/// A triangle is not rough if rays are not lifted off it, or else only away from all its neighbours and by less than
/// they are wide.
fn is_rough(geometry: &Geometry, triangle: usize, faces: &[Face], stars: &[Star]) -> bool {
    let Some(attribute) = &geometry.normals else { return false };
    let vector = |[x, y, z, _]: [f32; 4]| Vector3::new(x, y, z);
    let [a, b, c, _] = geometry.triangles[triangle].map(|vertex| vertex as usize);
    let corners = [a, b, c].map(|vertex| vector(geometry.positions[vertex]));
    let normals = geometry.values_at(attribute, triangle).map(vector);
    let depth = |at: usize, other: usize| (corners[at] - corners[other]).dot(&normals[at]).abs();
    let lift = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
        .into_iter()
        .map(|(at, other)| depth(at, other))
        .fold(0.0, f32::max);

    let side = normals[0].dot(&faces[triangle].normal).signum();
    let is_clear =
        |star: &Star| lift <= star.room && normals.iter().all(|it| it.dot(&star.normal) * side >= SHADING_SPREAD);
    lift > 1e-5 * faces[triangle].width && ![a, b, c].into_iter().all(|vertex| is_clear(&stars[vertex]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_gentle_edge_between_two_triangles_wound_alike_is_a_seam() {
        let flat = [[0.0; 4], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [1.0, 1.0, 0.2, 0.0], [0.5, 0.5, 1.0, 0.0]];
        let seams = |others: &[Corners]| {
            let triangles = [&[[0, 1, 2, 0]], others].concat();
            seams_of(&Geometry { positions: flat.into(), triangles, ..Geometry::default() })[0]
        };
        assert_eq!(seams(&[[2, 1, 3, 0]]), [3, 1, 2, 0]);
        for others in [&[][..], &[[1, 2, 3, 0]], &[[2, 1, 4, 0]], &[[2, 1, 3, 0], [1, 2, 4, 0]]] {
            assert_eq!(seams(others), [0, 1, 2, 0], "{others:?}");
        }
    }
}
