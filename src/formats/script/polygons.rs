//! Faces into a model that remembers them, for flat shading and wireframes.

use std::sync::Arc;

use rayon::prelude::*;

use crate::formats::Reading;
use crate::formats::faces::Faces;
use crate::formats::fans::SAME_FACE;
use crate::mesh::{Corners, Row};
use crate::scene::{Material, Model, Polygons, Vector};

/// Polygons in one parallel task.
const BATCH: usize = 1 << 13;

/// Of usable faces.
pub(super) fn model(mut faces: Faces, reading: &Reading) -> Model {
    let fans: Vec<_> = faces.geometry.triangles.chunk_by(|_, next| next[3] & SAME_FACE != 0).collect();
    let (centres, normals) =
        fans.par_iter().with_min_len(BATCH).map(|fan| centre_and_normal(&faces.geometry.positions, fan)).unzip();
    let mut count = 0;
    for triangle in &mut faces.geometry.triangles {
        count += u32::from(triangle[3] & SAME_FACE == 0);
        triangle[3] = triangle[3] & SAME_FACE | (count - 1) << Polygons::EDGE_BITS;
    }
    faces.cut();
    let mut edges = Vec::new();
    faces.geometry.triangles.chunk_by_mut(|a, b| a[3] == b[3]).for_each(|polygon| mark_outline(polygon, &mut edges));
    let (origin, crease) = (faces.origin, faces.crease(reading.crease));
    let model = Model::new(faces.into_geometry(crease), origin, vec![Material::default()]);
    Model { polygons: Some(Arc::new(Polygons { centres, normals })), ..model }
}

fn centre_and_normal(positions: &[Row], fan: &[Corners]) -> (Row, Row) {
    let point = |index: u32| Vector::from_fn(|axis, _| positions[index as usize][axis].into());
    let (hub, mut sum, mut area) = (point(fan[0][0]), point(fan[0][1]), Vector::zeros());
    for &[_, b, c, _] in fan {
        sum += point(c);
        area += (point(b) - hub).cross(&(point(c) - hub));
    }
    let row = |vector: Vector| vector.cast().push(0.0).into();
    (row((hub + sum) / (fan.len() + 2) as f64), row(area.try_normalize(0.0).unwrap_or_default()))
}

/// An edge is inside its polygon if another of its triangles runs back along it. `edges` is spare memory.
fn mark_outline(polygon: &mut [Corners], edges: &mut Vec<[u32; 2]>) {
    let edges_of = |&[a, b, c, _]: &Corners| [[a, b], [b, c], [c, a]];
    edges.clear();
    if polygon.len() > 1 {
        edges.extend(polygon.iter().flat_map(edges_of));
        edges.sort_unstable();
    }
    for triangle in polygon {
        for (bit, [from, to]) in edges_of(triangle).into_iter().enumerate() {
            triangle[3] |= u32::from(edges.binary_search(&[to, from]).is_err()) << bit;
        }
    }
}
