//! A mesh whose vertices a skin or a morph moves. Each pose refits its tree, and sorts nothing anew.

use std::sync::Arc;

use crate::assets::mesh::normals::Smoothing;
use crate::assets::mesh::{Attribute, Corners, Geometry, Row};
use crate::scene::Part;

/// A moved vertex stays within this, whatever the file's numbers are.
const FARTHEST: f32 = 1e30;

pub(crate) struct Deformable {
    pub part: Part,
    normals: Normals,
}

/// Where the normals of a pose come from.
pub(crate) enum Normals {
    /// They are moved too, and have these corners in the order of the faces.
    Given(Option<Vec<Corners>>),
    /// They are found anew, up to this crease.
    Smoothed(f64),
}

impl Normals {
    /// Of a geometry that is not built yet, and whose normals are its file's unless it has a `crease`.
    pub fn of(geometry: &Geometry, crease: Option<f64>) -> Self {
        let given = || Self::Given(geometry.normals.as_ref().and_then(|normals| normals.corners.clone()));
        crease.filter(|_| !geometry.is_marks()).map_or_else(given, Self::Smoothed)
    }
}

impl Deformable {
    pub fn new(part: Part, normals: Normals) -> Self {
        Self { part, normals }
    }

    /// With as many positions as it has, and as many normals if it has its own.
    pub fn moved(&self, mut positions: Vec<Row>, normals: Vec<Row>) -> Part {
        for at in positions.as_flattened_mut() {
            *at = if at.abs() < FARTHEST { *at } else { 0.0 };
        }
        let mesh = &self.part.mesh;
        let own = mesh.geometry.normals.as_ref().filter(|own| own.values.len() == normals.len());
        let normals = match &self.normals {
            Normals::Given(corners) => own.map(|_| Attribute { values: normals, corners: corners.clone() }),
            Normals::Smoothed(crease) => mesh.smoothed(&positions, Smoothing::Crease(*crease)),
        };
        Part { mesh: Arc::new(mesh.deformed(positions, normals)), ..self.part.clone() }
    }
}
