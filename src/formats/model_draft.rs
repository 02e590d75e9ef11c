//! A model whose pictures are yet to be read, so that those of a whole scene can be decoded together.

use std::path::PathBuf;
use std::sync::Arc;

use super::mtl::MapStatement;
use super::pictures::Pictures;
use crate::diagnostic::{Diagnostic, MAX_ERRORS};
use crate::mesh::Geometry;
use crate::scene::{Material, Model, Point, Up};

pub(super) struct ModelDraft {
    pub geometry: Geometry,
    /// What the positions count from.
    pub origin: Point,
    pub materials: Vec<Material>,
    pub up: Up,
    /// For each material slot.
    pub maps: Vec<Vec<MapStatement>>,
    /// The material libraries that were read.
    pub libraries: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl ModelDraft {
    pub fn picture_files(&self) -> impl Iterator<Item = PathBuf> {
        self.maps.iter().flatten().filter_map(MapStatement::file)
    }

    /// The model and its warnings.
    pub fn finish(mut self, pictures: &mut Pictures) -> (Arc<Model>, Vec<Diagnostic>) {
        pictures.load(self.picture_files());
        let mut problems: Vec<Diagnostic> = Vec::new();
        for (material, maps) in self.materials.iter_mut().zip(&self.maps) {
            for problem in MapStatement::apply_all(maps, material, pictures) {
                if problems.len() < MAX_ERRORS && problems.iter().all(|known| known.message() != problem.message()) {
                    problems.push(problem);
                }
            }
        }
        self.warnings.append(&mut problems);
        (Arc::new(Model { up: self.up, ..Model::new(self.geometry, self.origin, self.materials) }), self.warnings)
    }
}
