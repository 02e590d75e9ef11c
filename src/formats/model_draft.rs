//! A model whose named pictures are yet to be read, so that those of a whole scene can be decoded together.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Reading;
use super::building::faces::Faces;
use super::fault::Fault;
use super::pictures::Pictures;
use super::readers::mtl::{Definition, MapStatement};
use crate::assets::mesh::Geometry;
use crate::base::diagnostic::{Diagnostic, MAX_ERRORS};
use crate::scene::{Material, Model, Part, Point, Posed};

pub(super) struct ModelDraft {
    pub model: Model,
    /// For each of the first material slots.
    pub maps: Vec<Vec<MapStatement>>,
    /// The libraries, buffers and pictures that have been read besides.
    pub named_files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl ModelDraft {
    /// Of a model that has all its pictures. Fails if there is nothing in it.
    pub fn new(model: Model, named_files: Vec<PathBuf>, mut warnings: Vec<Diagnostic>) -> io::Result<Self> {
        if model.parts.is_empty() {
            return Err(Fault::nothing_to_draw());
        }
        warnings.truncate(MAX_ERRORS);
        Ok(Self { model, maps: Vec::new(), named_files, warnings })
    }

    /// Of one mesh, with a definition for each slot. Its vertex colours stand in place of theirs.
    pub fn of_mesh(geometry: Geometry, origin: Point, slots: Vec<Definition>, warnings: Vec<Diagnostic>) -> Self {
        let see_through: Vec<bool> = slots.iter().map(Definition::may_be_see_through).collect();
        let (mut materials, maps): (Vec<_>, _) = slots.into_iter().map(|it| (it.material, it.maps)).unzip();
        if geometry.colours.is_some() {
            materials.iter_mut().for_each(Material::take_vertex_colours);
        }
        let model = Model::of_part(Part::grouped(geometry, origin, &see_through, 0), materials.into());
        Self { model, maps, named_files: Vec::new(), warnings }
    }

    /// The same, for a file that is one set of faces, lines or points.
    pub fn of_faces(mut faces: Faces, mut slots: Vec<Definition>, path: &Path, reading: &Reading) -> io::Result<Self> {
        faces.keep_usable(path)?;
        faces.cut();
        let warnings = std::mem::take(&mut faces.warnings);
        let origin = faces.origin;
        let crease = faces.crease(reading.crease);
        let geometry = faces.into_geometry(crease);
        if geometry.is_marks() && geometry.normals.is_none() {
            slots.iter_mut().for_each(|slot| slot.material = slot.material.unlit());
        }
        Ok(Self::of_mesh(geometry, origin, slots, warnings))
    }

    /// With the parts of another, which has the same materials.
    pub fn joined(mut self, other: Self) -> Self {
        let parts = self.model.parts.iter().chain(&*other.model.parts).cloned().collect();
        self.warnings.extend(other.warnings);
        Self { model: Model::of(Posed { parts, ..Posed::default() }, self.model.materials), ..self }
    }

    pub fn picture_files(&self) -> impl Iterator<Item = PathBuf> {
        self.maps.iter().flatten().filter_map(MapStatement::file)
    }

    /// The model and its warnings.
    pub fn finish(mut self, pictures: &mut Pictures) -> (Arc<Model>, Vec<Diagnostic>) {
        pictures.load(self.picture_files());
        let mut problems: Vec<Diagnostic> = Vec::new();
        for (material, maps) in Arc::make_mut(&mut self.model.materials).iter_mut().zip(&self.maps) {
            for problem in MapStatement::apply_all(maps, material, pictures) {
                if problems.len() < MAX_ERRORS && problems.iter().all(|known| known.message() != problem.message()) {
                    problems.push(problem);
                }
            }
        }
        self.warnings.append(&mut problems);
        (Arc::new(self.model), self.warnings)
    }
}
