//! A mesh that is ready to draw.

use once_cell::race::OnceBox;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::normals::{Smoothing, shared_normals, smooth};
use super::topology::{edges_of, outlines_of, seams_of};
use super::{Aabb, Atlas, Attribute, Bvh, Corners, Edge, Geometry, PARALLEL_GRAIN, Primitive, Row, Solid};
use crate::base::simd::{LANES, each_lane};

/// A deformed mesh is built anew once its leaves overlap this many times as much as they did.
const TOO_LOOSE: f64 = 2.0;

/// Triangles in clusters of neighbours, each at most one vector's worth, which are the leaves of a BVH.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TriangleMesh {
    /// With its triangles in the order of the leaves.
    pub geometry: Geometry,
    /// The number that each triangle had before that.
    pub faces: Vec<u32>,
    /// The triangles that light can pass through are kept apart in it.
    pub bvh: Bvh,
    /// Only the shared meshes of unit solids have one.
    #[serde(skip)]
    pub round: Option<Round>,
    overlap_as_built: f64,
    #[serde(skip)]
    seams: OnceBox<Vec<Corners>>,
    #[serde(skip)]
    points: OnceBox<[Vec<f32>; 3]>,
    #[serde(skip)]
    edges: OnceBox<Vec<Edge>>,
    #[serde(skip)]
    outlines: OnceBox<Vec<u32>>,
}

/// The triangles of a unit solid. There the blend of the corners' normals at a hit follows from the hit itself, so the
/// corners need not be fetched.
#[derive(Debug)]
pub(crate) struct Round {
    pub solid: Solid,
    /// Each triangle's unit normal, and its distance from the origin.
    pub planes: Vec<Row>,
    atlas: OnceBox<Atlas>,
}

impl Round {
    /// Of a sphere, whose `mesh` this belongs to. It is built on first use.
    pub fn atlas(&self, mesh: &TriangleMesh) -> &Atlas {
        self.atlas.get_or_init(|| Box::new(Atlas::new(&mesh.geometry, &mesh.bvh)))
    }
}

impl TriangleMesh {
    pub fn new(geometry: Geometry) -> Self {
        Self::grouped(geometry, |_| false)
    }

    /// Keeps the triangles of the slots that are `see_through` in clusters of their own.
    pub fn grouped(geometry: Geometry, see_through: impl Fn(u32) -> bool + Sync) -> Self {
        Self::clustered(geometry, |geometry, triangle| see_through(geometry.triangles[triangle][3]))
    }

    fn clustered(mut geometry: Geometry, is_apart: impl Fn(&Geometry, usize) -> bool + Sync) -> Self {
        let count = geometry.triangles.len();
        // A mark is drawn as two triangles.
        let per_leaf = if geometry.is_marks() { LANES / 2 } else { LANES };
        let (bvh, faces) = Bvh::build(count, per_leaf, |at| is_apart(&geometry, at), |at| bounds_of(&geometry, at));
        geometry.triangles = reordered(&geometry.triangles, &faces);
        for corners in geometry.attributes_mut().filter_map(|attribute| attribute.corners.as_mut()) {
            *corners = reordered(corners, &faces);
        }
        Self::of(geometry, faces, bvh)
    }

    fn of(geometry: Geometry, faces: Vec<u32>, bvh: Bvh) -> Self {
        Self {
            geometry,
            faces,
            overlap_as_built: bvh.overlap,
            bvh,
            round: None,
            seams: OnceBox::new(),
            points: OnceBox::new(),
            edges: OnceBox::new(),
            outlines: OnceBox::new(),
        }
    }

    /// For triangles whose corners lie on the unit solid, and have its normals.
    pub fn of_solid(solid: Solid, geometry: Geometry) -> Self {
        let mesh = Self::new(geometry);
        let planes = (0..mesh.triangle_count()).map(|triangle| plane_of(&mesh.geometry, triangle)).collect();
        Self { round: Some(Round { solid, planes, atlas: OnceBox::new() }), ..mesh }
    }

    /// The same triangles on as many other positions. The corners of `normals` are in the order of the faces' numbers.
    pub fn deformed(&self, positions: Vec<Row>, mut normals: Option<Attribute>) -> Self {
        if let Some(corners) = normals.as_mut().and_then(|normals| normals.corners.as_mut()) {
            *corners = reordered(corners, &self.faces);
        }
        let Geometry { triangles, primitive, coordinates, other_coordinates, colours, tangents, .. } = &self.geometry;
        let geometry = Geometry {
            positions,
            normals,
            triangles: triangles.clone(),
            continues_polygon: self.geometry.continues_polygon.clone(),
            primitive: *primitive,
            mark_size: self.geometry.mark_size,
            coordinates: coordinates.clone(),
            other_coordinates: other_coordinates.clone(),
            colours: colours.clone(),
            tangents: tangents.clone(),
        };
        let mut bvh = self.bvh.clone();
        bvh.fit(triangles.len(), |triangle| bounds_of(&geometry, triangle));
        if bvh.overlap <= TOO_LOOSE * self.overlap_as_built {
            return Self { overlap_as_built: self.overlap_as_built, ..Self::of(geometry, self.faces.clone(), bvh) };
        }
        let mut is_apart = vec![false; triangles.len()];
        bvh.items_under(bvh.apart).for_each(|triangle| is_apart[triangle] = true);
        let rebuilt = Self::clustered(geometry, |_, triangle| is_apart[triangle]);
        Self { faces: reordered(&self.faces, &rebuilt.faces), ..rebuilt }
    }

    /// Of marks: two triangles for each, under the same tree. `quads` go round each mark from its start, which has the
    /// first two corners.
    pub fn as_quads(&self, quads: Vec<[Row; 4]>) -> Self {
        let marks = &self.geometry.triangles;
        let halves = |(at, mark): (u32, &Corners)| {
            [[4 * at, 4 * at + 1, 4 * at + 2, mark[3]], [4 * at, 4 * at + 2, 4 * at + 3, mark[3]]]
        };
        let triangles = (0..).zip(marks).flat_map(halves).collect();
        let geometry = self.geometry.with_attributes(quads.into_flattened(), triangles, |attribute| {
            let ends = attribute.corners.as_ref().unwrap_or(marks).iter();
            let corners = ends.flat_map(|&[start, end, ..]| [[start, start, end, 0], [start, end, end, 0]]);
            Attribute { values: attribute.values.clone(), corners: Some(corners.collect()) }
        });
        let mut bvh = self.bvh.clone();
        for node in &mut bvh.nodes {
            for lane in each_lane(node.leaves) {
                node.first[lane] *= 2;
                node.count[lane] *= 2;
            }
        }
        bvh.fit(geometry.triangles.len(), |triangle| bounds_of(&geometry, triangle));
        let faces = self.faces.iter().flat_map(|&face| [face; 2]).collect();
        Self::of(geometry, faces, bvh)
    }

    pub fn triangle_count(&self) -> usize {
        self.geometry.triangles.len()
    }

    /// See [`seams_of`]. They are found on first use, on all threads.
    pub fn seams(&self) -> &[Corners] {
        self.seams.get_or_init(|| Box::new(seams_of(&self.geometry)))
    }

    /// Likewise.
    pub fn edges(&self) -> &[Edge] {
        self.edges.get_or_init(|| Box::new(edges_of(&self.geometry)))
    }

    /// See [`outlines_of`]. `None` if it was given as triangles.
    pub fn outlines(&self) -> Option<&[u32]> {
        let continues = &self.geometry.continues_polygon;
        let find = || Box::new(reordered(&outlines_of(&self.triangles_as_given(), continues), &self.faces));
        (continues.len() == self.triangle_count()).then(|| &self.outlines.get_or_init(find)[..])
    }

    /// Of points: their x, y and z in the order of the leaves, with room to load a whole vector from any. They are
    /// copied on first use.
    pub fn points(&self) -> &[Vec<f32>; 3] {
        self.points.get_or_init(|| {
            let Geometry { positions, triangles, .. } = &self.geometry;
            let rows: Vec<Row> =
                triangles.par_iter().with_min_len(PARALLEL_GRAIN).map(|point| positions[point[0] as usize]).collect();
            Box::new([0, 1, 2].map(|axis| rows.iter().map(|row| row[axis]).chain([0.0; LANES]).collect()))
        })
    }

    /// If it is of points: gives each the number of its position, although some may have been left out.
    pub fn number_points_by_position(&mut self) {
        if self.geometry.primitive == Primitive::Points {
            self.faces = self.geometry.triangles.iter().map(|point| point[0]).collect();
        }
    }

    /// Normals for as many other positions, as [`Self::deformed`] takes them.
    pub fn smoothed(&self, positions: &[Row], smoothing: Smoothing) -> Option<Attribute> {
        let in_order = |smoothing| smooth(positions, &self.triangles_as_given(), smoothing);
        match smoothing {
            // One normal for each vertex needs no corners, so the triangles' order does not matter.
            Smoothing::All => {
                shared_normals(positions, &self.geometry.triangles).or_else(|| in_order(Smoothing::ANY_ANGLE))
            }
            _ => in_order(smoothing),
        }
    }

    /// The triangles in the order of their numbers.
    pub fn triangles_as_given(&self) -> Vec<Corners> {
        let mut triangles = vec![[0; 4]; self.faces.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&face, corners) in self.faces.iter().zip(&self.geometry.triangles) {
            triangles[face as usize] = *corners;
        }
        triangles
    }
}

#[inline(always)]
fn bounds_of(geometry: &Geometry, triangle: usize) -> Aabb {
    let corner = |index: usize| Aabb::of_point(geometry.positions[geometry.triangles[triangle][index] as usize]);
    corner(0).union(corner(1)).union(corner(2))
}

fn plane_of(geometry: &Geometry, triangle: usize) -> Row {
    let [a, b, c] = geometry.corners_of(triangle);
    let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(a);
    normal.push(normal.dot(&a)).cast().into()
}

fn reordered<T: Copy + Send + Sync>(items: &[T], order: &[u32]) -> Vec<T> {
    order.par_iter().with_min_len(PARALLEL_GRAIN).map(|&at| items[at as usize]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::mesh::icosphere;

    #[test]
    fn a_deformed_mesh_keeps_its_face_numbers_and_is_rebuilt_only_when_it_is_loose() {
        let sphere = icosphere(12);
        let mesh = TriangleMesh::new(sphere.clone());
        let stretched = sphere.positions.iter().map(|&[x, y, z, w]| [2.0 * x, y, z, w]).collect();
        let refitted = mesh.deformed(stretched, None);
        assert!(refitted.faces == mesh.faces && refitted.bvh.bounds.max[0] > 1.9);

        // Each of the twenty faces has its own vertices, which trade places at random.
        let mut shuffled = sphere.positions.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
        let rebuilt = mesh.deformed(shuffled, None);
        assert!(rebuilt.faces != mesh.faces && rebuilt.triangles_as_given() == sphere.triangles);
    }
}
