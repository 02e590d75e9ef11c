//! Vertices and faces with no materials, as STL, PLY and a script's meshes give them, into a model.

use std::io;
use std::path::Path;

use super::Reading;
use super::fans::{SAME_FACE, extent, triangulate, usable};
use super::model_draft::ModelDraft;
use super::stream::Fault;
use crate::diagnostic::Diagnostic;
use crate::mesh::normals::{DEFAULT_CREASE, Smoothing, smooth};
use crate::mesh::{Attribute, Corners, Geometry, Row};
use crate::scene::{Material, Point, Up};

/// The most vertices or triangles. A polygon's number then leaves room for its edges and [`SAME_FACE`] in 32 bits.
pub(crate) const MAX_MESH_COUNT: usize = 1 << 28;

#[derive(Clone, Default)]
pub(super) struct Faces {
    pub origin: Point,
    pub positions: Vec<Row>,
    /// With unchecked indices. All but the first triangle of each fan have [`SAME_FACE`] in their slot.
    pub fans: Vec<Corners>,
    /// One for each position, of unit length or zero; or nothing.
    pub normals: Vec<Row>,
    /// One for each position, or nothing.
    pub colours: Vec<Row>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) fn check_count(count: usize) -> io::Result<()> {
    if count > MAX_MESH_COUNT {
        return Err(io::Error::other(format!("it has more vertices or triangles than the limit of {MAX_MESH_COUNT}")));
    }
    Ok(())
}

impl Faces {
    /// A face of fewer than three corners adds nothing.
    pub fn push(&mut self, corners: &[u32]) -> io::Result<()> {
        let slot = |third: usize| if third > 2 { SAME_FACE } else { 0 };
        self.fans.extend((2..corners.len()).map(|third| [corners[0], corners[third - 1], corners[third], slot(third)]));
        check_count(self.fans.len())
    }

    /// Leaves out the faces that name a missing or unreadable vertex, and warns of them. Fails if none is left.
    pub fn keep_usable(&mut self, path: &Path) -> io::Result<()> {
        check_count(self.fans.len())?;
        if extent(&self.positions, &self.fans).is_some() {
            return Ok(());
        }
        let usable = usable(&self.positions, &self.fans);
        let Some(first) = usable.iter().position(|usable| !usable) else {
            return Err(Fault::no_faces());
        };
        let face = self.fans[..=first].iter().filter(|triangle| triangle[3] & SAME_FACE == 0).count();
        let mut usable = usable.into_iter();
        self.fans.retain(|_| usable.next() == Some(true));
        if self.fans.is_empty() {
            return Err(Fault::no_usable_face(None));
        }
        let message = format!("face {face} names a vertex that is missing or unreadable; every such face is left out");
        let help = format!("a vertex needs three finite numbers, and the file has {} vertices", self.positions.len());
        self.warnings.push(Diagnostic::warning(path, message).with_help(help));
        Ok(())
    }

    pub fn into_draft(mut self, path: &Path, reading: &Reading) -> io::Result<ModelDraft> {
        self.keep_usable(path)?;
        let warnings = std::mem::take(&mut self.warnings);
        self.cut();
        let origin = self.origin;
        let geometry = self.into_geometry(reading);
        let mut materials = vec![Material::default()];
        if geometry.colours.is_some() {
            materials[0].take_vertex_colours();
        }
        Ok(ModelDraft { geometry, origin, materials, up: Up::Y, maps: Vec::new(), libraries: Vec::new(), warnings })
    }

    /// Makes sound triangles of usable fans. They keep their places, and their slots but for [`SAME_FACE`].
    pub fn cut(&mut self) {
        triangulate(&self.positions, &mut self.fans, [&mut [], &mut []]);
    }

    /// Of faces that have been cut.
    pub fn into_geometry(self, reading: &Reading) -> Geometry {
        let Self { positions, fans: triangles, normals, colours, .. } = self;
        let normals = if reading.crease.is_none() && normals.iter().any(|&normal| normal != [0.0; 4]) {
            Some(Attribute { values: normals, corners: None })
        } else {
            smooth(&positions, &triangles, Smoothing::Crease(reading.crease.unwrap_or(DEFAULT_CREASE)))
        };
        let colours = (!colours.is_empty()).then(|| Attribute::per_vertex(colours));
        Geometry { positions, triangles, normals, coordinates: None, colours }
    }
}
