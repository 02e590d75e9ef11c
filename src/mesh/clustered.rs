//! A mesh that is ready to draw.

use nalgebra::Vector4;
use rayon::prelude::*;

use super::{Aabb, Corners, Geometry, Key, PARALLEL_GRAIN, Row, Solid, Tree};
use crate::simd::LANES;

/// Triangles in clusters of neighbours, each at most one vector's worth, under a tree.
#[derive(Debug)]
pub(crate) struct Mesh {
    pub geometry: Geometry,
    pub tree: Tree,
    pub round: Option<Round>,
}

/// The triangles of a unit solid. There the blend of the corners' normals at a hit follows from the hit itself, so the
/// corners need not be fetched.
#[derive(Debug)]
pub(crate) struct Round {
    pub solid: Solid,
    /// Each triangle's unit normal, and its distance from the origin.
    pub planes: Vec<Row>,
}

impl Mesh {
    pub fn new(mut geometry: Geometry) -> Self {
        let positions = &geometry.positions;
        let whole = (geometry.triangles.par_iter().with_min_len(PARALLEL_GRAIN))
            .map(|corners| bounds_of(positions, corners))
            .reduce(|| Aabb::EMPTY, Aabb::union);
        let (tree, keys) =
            Tree::new(geometry.triangles.len(), &whole, LANES, |at| bounds_of(positions, &geometry.triangles[at]));
        reorder(&mut geometry.triangles, &keys);
        let attributes = [&mut geometry.normals, &mut geometry.coordinates].into_iter().flatten();
        for corners in attributes.filter_map(|attribute| attribute.corners.as_mut()) {
            reorder(corners, &keys);
        }
        Self { geometry, tree, round: None }
    }

    /// For triangles whose corners lie on the unit solid, and have its normals.
    pub fn of_solid(solid: Solid, geometry: Geometry) -> Self {
        let mesh = Self::new(geometry);
        let planes =
            mesh.geometry.triangles.iter().map(|corners| plane_of(&mesh.geometry.positions, corners)).collect();
        Self { round: Some(Round { solid, planes }), ..mesh }
    }

    /// The vertex normals, and each triangle's indices into them.
    #[inline(always)]
    pub fn normals(&self) -> Option<(&[Row], &[Corners])> {
        let normals = self.geometry.normals.as_ref()?;
        Some((&normals.values, normals.corners.as_ref().unwrap_or(&self.geometry.triangles)))
    }
}

#[inline(always)]
fn bounds_of(positions: &[Row], corners: &Corners) -> Aabb {
    let corner = |index: usize| Aabb::of_point(positions[corners[index] as usize]);
    corner(0).union(corner(1)).union(corner(2))
}

fn plane_of(positions: &[Row], corners: &Corners) -> Row {
    let [a, b, c] = [0, 1, 2].map(|corner| Vector4::from(positions[corners[corner] as usize]).xyz().cast::<f64>());
    let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(a);
    normal.push(normal.dot(&a)).cast().into()
}

fn reorder(triangles: &mut Vec<Corners>, keys: &[Key]) {
    *triangles = keys.par_iter().with_min_len(PARALLEL_GRAIN).map(|key| triangles[key.item()]).collect();
}
