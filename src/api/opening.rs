//! A scene from a file, or from its bytes.

use std::path::Path;

use super::Scene;
use crate::diagnostic::Diagnostic;
use crate::formats::{Files, OpenError, Reading, Source};
use crate::render::Settings;
use crate::scene::Staging;

impl Scene {
    /// Reads an `.rt` scene, the first `display` of an `.in` script, or an OBJ, STL or PLY model, which is lit and
    /// framed for a 16:9 picture. A script has the look that its format defines in raster mode with flat shading.
    ///
    /// # Errors
    /// If the file cannot be read, or has a fault that leaves its meaning in doubt.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::open_with_warnings(path).map(|(scene, _)| scene)
    }

    /// Like [`Scene::open`], but also tells what was not taken as written, such as a mesh that is missing.
    ///
    /// # Errors
    /// As for [`Scene::open`].
    pub fn open_with_warnings(path: impl AsRef<Path>) -> Result<(Self, Vec<Diagnostic>), OpenError> {
        Self::read(path.as_ref(), Files::Disk)
    }

    /// Like [`Scene::open_with_warnings`], with no disk. `name` gives the format, and stands in messages. `resolver` is
    /// asked for the bytes of the meshes, libraries and pictures that the file names, once for each path that is tried.
    ///
    /// # Errors
    /// As for [`Scene::open`].
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
        resolver: impl Fn(&Path) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<(Self, Vec<Diagnostic>), OpenError> {
        Self::read(name.as_ref(), Files::in_memory(name.as_ref(), bytes.into(), Box::new(resolver)))
    }

    fn read(path: &Path, files: Files) -> Result<(Self, Vec<Diagnostic>), OpenError> {
        let source = Source::open(path, &Reading { files, ..Reading::default() })?;
        Ok((Self::of(source.scene(0, &Staging::default(), Settings::DEFAULT_SIZE)), source.warnings))
    }
}
