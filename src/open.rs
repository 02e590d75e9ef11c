//! A file into a scene that is ready to draw.

use std::fmt;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Severity};
use crate::formats::{self, Content, Reading};
use crate::render::Settings;
use crate::scene::Scene;

impl Scene {
    /// Reads an `.rt` scene, or an OBJ model, which is lit and framed for a 16:9 picture.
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
        Self::open_for(path.as_ref(), &Reading::default(), &Settings::default())
    }

    /// Frames a bare model for the picture that `settings` ask for.
    pub(crate) fn open_for(
        path: &Path,
        reading: &Reading,
        settings: &Settings,
    ) -> Result<(Self, Vec<Diagnostic>), OpenError> {
        let formats::Opened { content, diagnostics, .. } = formats::open(path, reading);
        match content {
            Some(Content::Scene(scene)) => Ok((scene, diagnostics)),
            Some(Content::Model(model)) => {
                let (width, height) = settings.size_for(&Self::default());
                Ok((Self::staging(model, f64::from(width) / f64::from(height)), diagnostics))
            }
            None => Err(OpenError { diagnostics }),
        }
    }
}

/// Why a file gave no scene. It displays as its first error.
#[derive(Clone, Debug)]
pub struct OpenError {
    diagnostics: Vec<Diagnostic>,
}

impl OpenError {
    /// The file's errors, of which there is at least one, and its warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
        first.map_or(Ok(()), |error| error.fmt(f))
    }
}

impl std::error::Error for OpenError {}
