//! One FBX mesh, at rest and in other poses.

use std::path::Path;

use crate::assets::mesh::{Attribute, Corners, Geometry, Positions, Row, row_of};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::building::deformable::{Deformable, Normals};
use crate::formats::building::faces::{Faces, check_count, fan};
use crate::formats::building::values::{coordinates_row, fraction, unit_row};
use crate::formats::fault::Fault;
use crate::scene::{Part, Point, Vector};

pub(super) struct Template {
    mesh: Deformable,
    origin: Point,
}

fn triple(vector: &ufbx::Vec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z]
}

fn normals_of(mesh: &ufbx::Mesh) -> Vec<Row> {
    mesh.skinned_normal.values.iter().map(triple).map(unit_row).collect()
}

impl Template {
    /// With a slot for each entry of `see_through`. `None` if it has no usable face.
    pub fn new(
        mesh: &ufbx::Mesh,
        see_through: &[bool],
        path: &Path,
        crease: Option<f64>,
    ) -> Result<(Option<Self>, Vec<Diagnostic>), Fault> {
        check_count(mesh.num_triangles.max(mesh.num_vertices))?;
        let fans = |indices: &[u32]| -> Vec<Corners> {
            let of_face = |(number, face): (usize, &ufbx::Face)| {
                let slot = mesh.face_material.get(number).map_or(0, |&slot| slot.min(see_through.len() as u32 - 1));
                fan(&indices[face.index_begin as usize..][..face.num_indices as usize], slot)
            };
            mesh.faces.iter().enumerate().flat_map(of_face).collect()
        };
        let attribute = |indices: &[u32], values: Vec<Row>| {
            let is_sound =
                indices.len() >= mesh.num_indices && indices.iter().all(|&index| (index as usize) < values.len());
            (is_sound && !values.is_empty()).then(|| Attribute { values, corners: Some(fans(indices)) })
        };
        let place = |it: &ufbx::Vec2| coordinates_row([it.x, it.y]);
        let colour = |it: &ufbx::Vec4| [it.x, it.y, it.z, 1.0].map(|level| fraction(level as f32));
        let (origin, positions) = Positions::of(&mesh.skinned_position.values.iter().map(triple).collect::<Vec<_>>());
        if mesh.skinned_position.indices.len() < mesh.num_indices {
            return Ok((None, Vec::new()));
        }
        let geometry = Geometry {
            positions,
            triangles: fans(&mesh.skinned_position.indices),
            // Those that the file lacks are smoothed by the crease, as an OBJ's are.
            normals: attribute(&mesh.skinned_normal.indices, normals_of(mesh)).filter(|_| mesh.vertex_normal.exists),
            coordinates: attribute(&mesh.vertex_uv.indices, mesh.vertex_uv.values.iter().map(place).collect()),
            colours: attribute(&mesh.vertex_color.indices, mesh.vertex_color.values.iter().map(colour).collect()),
            ..Geometry::default()
        };

        let mut faces = Faces::new(origin, geometry);
        faces.drop_unusable(path, &format!(" of the mesh {}", quoted(mesh.element.name.as_bytes())));
        let warnings = std::mem::take(&mut faces.warnings);
        if faces.geometry.triangles.is_empty() {
            return Ok((None, warnings));
        }
        faces.cut();
        let crease = faces.crease(crease);
        let geometry = faces.into_geometry(crease);
        let normals = if is_deformed(mesh) { Normals::of(&geometry, crease) } else { Normals::Given(None) };
        Ok((
            Some(Self { mesh: Deformable::new(Part::grouped(geometry, origin, see_through, 0), normals), origin }),
            warnings,
        ))
    }

    /// In the shape that the same mesh has in a scene that was evaluated at some time.
    pub fn posed(&self, later: Option<&ufbx::Mesh>) -> Part {
        let count = self.mesh.part.mesh.geometry.positions.len();
        let Some(mesh) = later.filter(|mesh| is_deformed(mesh) && mesh.skinned_position.values.len() == count) else {
            return self.mesh.part.clone();
        };
        let position = |it: &ufbx::Vec3| row_of(Vector::from(triple(it)) - self.origin.coords);
        self.mesh.moved(mesh.skinned_position.values.iter().map(position).collect(), normals_of(mesh))
    }
}

fn is_deformed(mesh: &ufbx::Mesh) -> bool {
    !mesh.skin_deformers.is_empty() || !mesh.blend_deformers.is_empty()
}
