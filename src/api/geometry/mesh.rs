//! Meshes, which objects share.

use std::sync::Arc;

use super::vertices::{require_one_each, rounded, unit_normals};
use crate::api::checked::{BuildError, Checked};
use crate::assets::mesh::normals::{DEFAULT_CREASE, Smoothing};
use crate::assets::mesh::vector_of;
use crate::scene::{Material, Materials, Model, Part, Posed, Transform, Vector};

/// Triangles, lines or points that objects can share. A clone shares them too. The default has none.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(in crate::api) model: Arc<Model>,
    /// `None` smooths all the triangles round each vertex.
    pub(in crate::api) crease: Option<f64>,
}

impl Default for Mesh {
    fn default() -> Self {
        Self::of(Arc::new(Model::of(Posed::default(), [Material::default()].into())))
    }
}

impl Mesh {
    pub(super) fn of(model: Arc<Model>) -> Self {
        Self { model, crease: Some(DEFAULT_CREASE) }
    }

    /// Whether it has no triangle, line or point.
    pub fn is_empty(&self) -> bool {
        self.model.parts.is_empty()
    }

    /// Where its vertices lie. Those of a file are given part by part, each where the file places it.
    pub fn positions(&self) -> Vec<[f64; 3]> {
        let of_part = |part: &Part| -> Vec<[f64; 3]> {
            let placed = part.mesh.geometry.positions.iter().map(|&row| part.model_from_mesh.point(&vector_of(row)));
            placed.map(|point| if point.sum().is_finite() { point.into() } else { [0.0; 3] }).collect()
        };
        self.model.parts.iter().flat_map(of_part).collect()
    }

    /// The indices of each face's corners among its [positions](Mesh::positions). A line has its end twice, and a point
    /// itself three times.
    pub fn triangles(&self) -> Vec<[usize; 3]> {
        let mut first = 0;
        let mut triangles = Vec::new();
        for Part { mesh, .. } in self.model.parts.iter() {
            triangles
                .extend(mesh.triangles_as_given().iter().map(|&[a, b, c, _]| [a, b, c].map(|at| first + at as usize)));
            first += mesh.geometry.positions.len();
        }
        triangles
    }

    /// The reflection model that its file's format is meant for.
    pub fn materials(&self) -> Materials {
        self.model.usual_materials
    }

    /// A number that is the same for its clones, and for no other mesh that exists at the same time.
    #[doc(hidden)]
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.model).addr()
    }

    /// The same triangles on other positions, far sooner than a new mesh. Without `normals`, they are worked out again.
    ///
    /// # Errors
    /// If there are not as many positions as before, or for what [`Mesh::with_normals`] refuses.
    pub fn deformed(&self, mut positions: &[[f64; 3]], mut normals: Option<&[[f64; 3]]>) -> Result<Self, BuildError> {
        let count_of = |part: &Part| part.mesh.geometry.positions.len();
        let count = self.model.parts.iter().map(count_of).sum();
        require_one_each(count, "positions", positions.len(), "new ones")?;
        normals.map(|normals| require_one_each(count, "positions", normals.len(), "normals")).transpose()?;

        let deform = |part: &Part| {
            let own = ..count_of(part);
            self.deformed_part(
                part,
                positions.split_off(own).unwrap_or_default(),
                normals.as_mut().and_then(|all| all.split_off(own)),
            )
        };
        let parts = self.model.parts.iter().map(deform).collect::<Checked<_>>()?;
        let model = Model::of(Posed { parts, ..Posed::default() }, Arc::clone(&self.model.materials));
        Ok(Self { model: Arc::new(Model { usual_materials: self.model.usual_materials, ..model }), ..*self })
    }

    /// It keeps its own axes, so that its fronts and its tangents stay as they are.
    fn deformed_part(&self, part: &Part, positions: &[[f64; 3]], normals: Option<&[[f64; 3]]>) -> Checked<Part> {
        let axes = Transform { translation: Vector::zeros(), ..part.model_from_mesh.thickened().unwrap_or_default() };
        let [to_mesh, normal_to_mesh] = [axes.inverse().linear, axes.linear.transpose()];
        let in_mesh = |matrix: nalgebra::Matrix3<f64>, values: &[[f64; 3]]| -> Vec<[f64; 3]> {
            values.iter().map(|&value| (matrix * Vector::from(value)).into()).collect()
        };
        let (origin, rows) =
            if axes == Transform::default() { rounded(positions)? } else { rounded(&in_mesh(to_mesh, positions))? };
        let normals = match normals {
            Some(normals) => Some(unit_normals(&in_mesh(normal_to_mesh, normals), rows.len())?),
            None if part.mesh.geometry.is_marks() => {
                part.mesh.geometry.normals.clone().filter(|it| it.corners.is_none())
            }
            None => part.mesh.smoothed(&rows, self.crease.map_or(Smoothing::All, Smoothing::Crease)),
        };
        let mesh = Arc::new(part.mesh.deformed(rows, normals));
        Ok(Part { mesh, model_from_mesh: axes * Transform::moving(origin.coords), ..part.clone() })
    }
}
