//! A primitive that has been read, and what its morph targets and its skin make of it.

use std::sync::Arc;

use nalgebra::{Matrix4, Vector4};
use rayon::prelude::*;

use crate::assets::mesh::Row;
use crate::formats::building::deformable::Deformable;
use crate::scene::{Part, Transform, Vector, VertexColours};

const VERTICES_PER_TASK: usize = 4096;

/// Four joints for each vertex, and their weights.
pub(super) struct Influences {
    pub joints: Vec<Row>,
    pub weights: Vec<Row>,
}

/// An offset for each vertex, or none at all.
pub(super) struct Target {
    pub positions: Vec<Row>,
    pub normals: Vec<Row>,
}

pub(super) struct Piece {
    /// As the file has it, before any morph or skin.
    pub mesh: Deformable,
    pub vertex_colours: VertexColours,
    pub influences: Vec<Influences>,
    pub targets: Vec<Target>,
}

/// Where each joint takes the vertices, counted from an origin among them that keeps `f32` precise.
pub(super) struct Skinning {
    origin: Vector,
    matrices: Vec<Matrix4<f32>>,
}

impl Skinning {
    pub fn new(joints: &[Transform]) -> Self {
        let origin = joints.first().map(|joint| joint.translation).unwrap_or_default();
        Self {
            origin,
            matrices: joints.iter().map(|joint| (Transform::moving(-origin) * *joint).matrix().cast()).collect(),
        }
    }
}

impl Piece {
    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    /// A skinned part is in the model's coordinates, and any other in its node's. `None` if it is out of range.
    pub fn posed(&self, weights: &[f32], skinning: Option<&Skinning>) -> Option<Part> {
        let skinning = skinning.filter(|_| self.is_skinned());
        let targets: Vec<_> = self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0).collect();
        if targets.is_empty() && skinning.is_none() {
            return Some(self.mesh.part.clone());
        }
        let geometry = &self.mesh.part.mesh.geometry;
        let own_normals = geometry.normals.as_ref().map_or(&[][..], |normals| &normals.values);
        let row = |rows: &[Row], vertex: usize| Vector4::from(rows.get(vertex).copied().unwrap_or_default());
        let vertex = |vertex: usize| -> (Row, Row) {
            // Morph it, and then skin it.
            let (mut position, mut normal) = (row(&geometry.positions, vertex), row(own_normals, vertex));
            for &(target, &weight) in &targets {
                position += row(&target.positions, vertex) * weight;
                normal += row(&target.normals, vertex) * weight;
            }
            let mut normal = normal.xyz();
            if let Some(skinning) = skinning {
                let matrix = self.blended(skinning, vertex);
                position = matrix * position.xyz().push(1.0);
                // The cofactors are the inverse transpose, but for a factor. The renderer finds a normal's side itself.
                let [x, y, z] = [0, 1, 2].map(|axis| matrix.column(axis).xyz());
                normal = y.cross(&z) * normal.x + z.cross(&x) * normal.y + x.cross(&y) * normal.z;
            }
            let to_unit = Some(normal.norm().recip()).filter(|factor| factor.is_normal());
            (position.xyz().push(0.0).into(), to_unit.map_or([0.0; 4], |factor| (normal * factor).push(0.0).into()))
        };
        let (mut positions, mut normals) = (Vec::new(), Vec::new());
        let vertices = (0..geometry.positions.len()).into_par_iter().with_min_len(VERTICES_PER_TASK);
        vertices.map(vertex).unzip_into_vecs(&mut positions, &mut normals);
        let mut part = self.mesh.moved(positions, normals);
        let tangents = Arc::get_mut(&mut part.mesh).and_then(|mesh| mesh.geometry.tangents.as_mut());
        if let Some((tangents, skinning)) = tangents.zip(skinning) {
            tangents.values.par_iter_mut().with_min_len(VERTICES_PER_TASK).enumerate().for_each(|(vertex, tangent)| {
                let [x, y, z, side] = *tangent;
                *tangent = (self.blended(skinning, vertex) * Vector4::new(x, y, z, 0.0)).xyz().push(side).into();
            });
        }
        part.placed(&Transform::moving(skinning.map(|it| it.origin).unwrap_or_default()))
    }

    /// With the weights scaled to sum to 1. A vertex that has none stays where it is.
    #[inline]
    fn blended(&self, skinning: &Skinning, vertex: usize) -> Matrix4<f32> {
        let mut sum = Matrix4::zeros();
        for set in &self.influences {
            for (&joint, &weight) in set.joints[vertex].iter().zip(&set.weights[vertex]) {
                if let Some(matrix) = skinning.matrices.get(joint as usize).filter(|_| weight > 0.0) {
                    sum += matrix * weight;
                }
            }
        }
        if sum.m44 > 0.0 { sum * sum.m44.recip() } else { Matrix4::new_translation(&-skinning.origin.cast()) }
    }
}
