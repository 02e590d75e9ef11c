//! A scene from a file, or from its bytes.

use std::path::Path;

use super::Scene;
use crate::base::diagnostic::Diagnostic;
use crate::formats::{Choice, Files, OpenError, Reading, Source};
use crate::scene::{Lighting, Materials, STRENGTHS, Staging};

impl Scene {
    /// Reads an `.rt` scene, the first `display` of an `.in` script, or a model, which is lit and framed for a 16:9
    /// picture; its own cameras come after that one. A script has the look that its format defines in raster mode with
    /// flat shading.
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
        Opening::default().open(path)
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
        Opening::default().open_bytes(name, bytes, resolver)
    }
}

/// Which scene, clip and moment of a model to open, and how it is lit. By default that is its own choice of scene, at rest.
///
/// ```no_run
/// let (mut scene, warnings) = tessray::Opening::default().animation("Run").time(0.5).open("fox.glb")?;
/// scene.set_time(0.75)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Opening {
    choice: Choice,
    lighting: Lighting,
    size: Option<(u32, u32)>,
    is_unstaged: bool,
}

impl Opening {
    /// One of the file's scenes, counted from 0.
    pub fn scene(self, index: usize) -> Self {
        Self { choice: Choice { scene: Some(index.saturating_add(1)), ..self.choice }, ..self }
    }

    /// The first clip of this name, or else of this number, counted from 1. [`Scene::set_time`] then plays it.
    pub fn animation(self, name: impl Into<String>) -> Self {
        Self { choice: Choice { animation: Some(name.into()), ..self.choice }, ..self }
    }

    /// The pose at this time of that clip, or else of the first. The model is framed in it.
    pub fn time(self, seconds: f64) -> Self {
        Self { choice: Choice { time: Some(seconds.max(0.0)), ..self.choice }, ..self }
    }

    /// The reflection model that it is opened for, which picks a bare model's lights. The default is
    /// [`Materials::Pbr`] for a glTF or FBX model and a scene with an `environment` line. A script is always Phong's.
    pub fn materials(self, materials: Materials) -> Self {
        Self { lighting: Lighting { materials: Some(materials), ..self.lighting }, ..self }
    }

    /// Multiplies a bare model's own lights as they are written, in place of metering them. It is kept within 0 to 10^12.
    pub fn light_strength(self, factor: f64) -> Self {
        let light_strength = Some(factor.max(0.0).min(*STRENGTHS.end()));
        Self { lighting: Lighting { light_strength, ..self.lighting }, ..self }
    }

    /// The size of the picture that a bare model is framed for.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width.max(1), height.max(1))), ..self }
    }

    /// Whether a bare model is stood upright, framed and lit, as it is by default. Otherwise it lies where its file puts
    /// it, and has only its own cameras and lights.
    pub fn staged(self, is_staged: bool) -> Self {
        Self { is_unstaged: !is_staged, ..self }
    }

    /// As [`Scene::open_with_warnings`].
    ///
    /// # Errors
    /// As for [`Scene::open`], or if the file lacks the scene or the clip.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<(Scene, Vec<Diagnostic>), OpenError> {
        self.read(path.as_ref(), Files::Disk)
    }

    /// As [`Scene::from_bytes`].
    ///
    /// # Errors
    /// As for [`Opening::open`].
    pub fn open_bytes(
        &self,
        name: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
        resolver: impl Fn(&Path) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<(Scene, Vec<Diagnostic>), OpenError> {
        self.read(name.as_ref(), Files::in_memory(name.as_ref(), bytes.into(), Box::new(resolver)))
    }

    fn read(&self, path: &Path, files: Files) -> Result<(Scene, Vec<Diagnostic>), OpenError> {
        let reading = Reading {
            files,
            choice: self.choice.clone(),
            lighting: self.lighting.clone(),
            is_for_both_models: self.is_unstaged,
            ..Reading::default()
        };
        let source = Source::open(path, &reading)?;
        let scene = if self.is_unstaged { source.unstaged() } else { source.scene(0, &Staging::default(), self.size) };
        Ok((Scene::of(scene), source.warnings))
    }
}
