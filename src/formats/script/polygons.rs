//! Faces into a model that remembers them, for flat shading.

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
        triangle[3] = triangle[3] & SAME_FACE | (count - 1);
    }
    faces.cut();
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
