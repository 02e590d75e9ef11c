//! Faces into a model that remembers them, for flat shading.

use std::sync::Arc;

use rayon::prelude::*;

use crate::assets::mesh::{Corners, Row, row_of, vector_of};
use crate::formats::Reading;
use crate::formats::building::faces::Faces;
use crate::formats::building::fans::{SAME_FACE, same_face};
use crate::scene::{Material, Model, Polygons, Vector};

/// Polygons in one parallel task.
const BATCH: usize = 1 << 13;

/// Of usable faces.
pub(super) fn model(mut faces: Faces, reading: &Reading) -> Model {
    let fans: Vec<_> = faces.geometry.triangles.chunk_by(same_face).collect();
    let (centres, normals) =
        fans.par_iter().with_min_len(BATCH).map(|fan| centre_and_normal(&faces.geometry.positions, fan)).unzip();
    let mut count = 0;
    for triangle in &mut faces.geometry.triangles {
        count += u32::from(triangle[3] & SAME_FACE == 0);
        triangle[3] = triangle[3] & SAME_FACE | (count - 1);
    }
    faces.cut();
    let origin = faces.origin;
    let crease = faces.crease(reading.crease);
    let model = Model::new(faces.into_geometry(crease), origin, vec![Material::default()]);
    Model { polygons: Some(Arc::new(Polygons { centres, normals })), ..model }
}

fn centre_and_normal(positions: &[Row], fan: &[Corners]) -> (Row, Row) {
    let point = |index: u32| vector_of(positions[index as usize]);
    let hub = point(fan[0][0]);
    let mut sum = point(fan[0][1]);
    let mut area = Vector::zeros();
    for &[_, b, c, _] in fan {
        sum += point(c);
        area += (point(b) - hub).cross(&(point(c) - hub));
    }
    (row_of((hub + sum) / (fan.len() + 2) as f64), row_of(area.try_normalize(0.0).unwrap_or_default()))
}
