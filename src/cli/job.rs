//! The steps that every drawing command shares.

use std::borrow::Cow;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::args::JobArgs;
use super::failure::Failure;
use super::{report, settings};
use crate::formats::Reading;
use crate::open::Source;
use crate::render::{RenderError, Renderer, Settings};
use crate::scene::{Scene, Staging};

/// One for each core, unless `count` is given.
pub(super) fn start_threads(count: Option<u32>) -> Result<(), Failure> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.map_or(0, |count| count as usize))
        // One thread fewer to start, and no hand-over at each parallel step.
        .use_current_thread()
        .build_global()
        .map_err(Failure::no_threads)
}

/// Why the scene from `file` cannot be drawn with these settings.
pub(super) fn refusal(error: RenderError, file: &Path, scene: &Scene, settings: &Settings) -> Failure {
    match error {
        RenderError::NoSuchCamera => Failure::usage(format!(
            "there is no camera {}: '{}' has {}",
            settings.camera + 1,
            file.display(),
            scene.cameras.len()
        )),
        other => other.into(),
    }
}

/// One file, and how to draw it.
///
/// What it makes is never dropped: the process is about to end, which frees large buffers sooner.
pub(super) struct Job {
    file: PathBuf,
    reading: Reading,
    staging: Staging,
    settings: Settings,
    script_settings: Settings,
    is_script: Cell<bool>,
    pub quiet: bool,
}

impl Job {
    /// Starts the threads that load and draw.
    pub fn start(file: PathBuf, args: &JobArgs, settings: Settings) -> Result<Self, Failure> {
        args.picture.one_camera()?;
        let reading = settings::reading_for(args)?;
        start_threads(args.threads)?;
        let (staging, script_settings) = (settings::staging(args), settings::for_script(settings.clone(), args));
        Ok(Self { file, reading, staging, settings, script_settings, is_script: Cell::default(), quiet: args.quiet })
    }

    fn settings(&self) -> &Settings {
        if self.is_script.get() { &self.script_settings } else { &self.settings }
    }

    /// Reads the file, and hands its first scene to `work`.
    pub fn with_scene(&self, work: impl FnOnce(&Scene) -> Result<(), Failure>) -> Result<(), Failure> {
        self.with_source(|source| work(&self.scene(source, 0)))
    }

    pub fn scene<'a>(&self, source: &'a Source, index: usize) -> Cow<'a, Scene> {
        source.scene(index, &self.staging, self.settings())
    }

    /// Warnings come last, so that any error leads the report.
    pub fn with_source(&self, work: impl FnOnce(&Source) -> Result<(), Failure>) -> Result<(), Failure> {
        let source = ManuallyDrop::new(
            Source::open(&self.file, &self.reading).map_err(|error| Failure::Input(error.diagnostics().to_vec()))?,
        );
        self.is_script.set(source.is_script());
        work(&source)?;
        if !self.quiet {
            report::diagnostics(&source.warnings);
        }
        Ok(())
    }

    pub fn renderer<'a>(&self, scene: &'a Scene) -> Result<ManuallyDrop<Renderer<'a>>, Failure> {
        let renderer = Renderer::new(scene, self.settings());
        renderer.map(ManuallyDrop::new).map_err(|error| refusal(error, &self.file, scene, self.settings()))
    }
}
