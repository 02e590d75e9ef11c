//! A file into a scene that is ready to draw.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::diagnostic::{Diagnostic, Severity};
use crate::formats::{self, Content, Reading};
use crate::render::Settings;
use crate::scene::{Model, Scene, Stage, Staging};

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
        let mut source = Source::open(path.as_ref(), &Reading::default())?;
        let scene = match &mut source.content {
            Content::Scene(scene) => std::mem::take(scene),
            _ => source.scene(0, &Staging::default(), &Settings::default()).into_owned(),
        };
        Ok((scene, source.warnings))
    }
}

/// A file that was read whole, and gives one scene or several.
pub(crate) struct Source {
    pub content: Content,
    pub warnings: Vec<Diagnostic>,
    /// The meshes, libraries and pictures that were read besides, in no fixed order.
    pub named_files: Vec<PathBuf>,
    /// The last that was set up for a model, since framing takes a pass over its vertices.
    stage: Mutex<Option<Stage>>,
}

impl Source {
    pub fn open(path: &Path, reading: &Reading) -> Result<Self, OpenError> {
        let formats::Opened { content, diagnostics, named_files, .. } = formats::open(path, reading);
        match content {
            Some(content) => Ok(Self { content, warnings: diagnostics, named_files, stage: Mutex::default() }),
            None => Err(OpenError { diagnostics }),
        }
    }

    pub fn is_script(&self) -> bool {
        matches!(self.content, Content::Script(_))
    }

    /// How many scenes there are: one for each `display` of a script, or for each step of a model's turntable.
    pub fn count(&self, staging: &Staging) -> usize {
        match &self.content {
            Content::Scene(_) => 1,
            Content::Script(script) => script.displays.len(),
            Content::Model(_) => staging.turntable.unwrap_or(1) as usize,
        }
    }

    /// The scene of this index. A bare model is framed for the picture that `settings` ask for.
    pub fn scene(&self, index: usize, staging: &Staging, settings: &Settings) -> Cow<'_, Scene> {
        match &self.content {
            Content::Scene(scene) => Cow::Borrowed(scene),
            Content::Script(script) => Cow::Owned(script.scene(index)),
            Content::Model(model) => {
                let (width, height) = settings.size_for(&Scene::default());
                Cow::Owned(self.stage(model, staging, f64::from(width) / f64::from(height)).scene(index))
            }
        }
    }

    fn stage(&self, model: &Model, staging: &Staging, aspect: f64) -> Stage {
        // The lock is not held while framing, which runs on the thread pool.
        let known = self.stage.lock().ok().and_then(|stage| stage.clone());
        known.filter(|stage| stage.is_for(staging, aspect)).unwrap_or_else(|| {
            let stage = Stage::new(model, staging, aspect);
            if let Ok(mut known) = self.stage.lock() {
                *known = Some(stage.clone());
            }
            stage
        })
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
