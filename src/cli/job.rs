//! The steps that every drawing command shares.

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

/// Why `file`, which has this many `cameras`, cannot be drawn through the one with the index `camera`.
pub(super) fn refusal(error: RenderError, file: &Path, camera: usize, cameras: usize) -> Failure {
    match error {
        RenderError::NoSuchCamera => {
            Failure::usage(format!("there is no camera {}: '{}' has {cameras}", camera + 1, file.display()))
        }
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
    pub quiet: bool,
}

impl Job {
    /// Starts the threads that load and draw.
    pub fn start(file: PathBuf, args: &JobArgs, settings: Settings) -> Result<Self, Failure> {
        args.picture.one_camera()?;
        let reading = settings::reading_for(args)?;
        start_threads(args.threads)?;
        let (staging, settings) = (settings::staging(args), settings::for_file(&file, settings, args));
        Ok(Self { file, reading, staging, settings, quiet: args.quiet })
    }

    /// Reads the file, and hands its first scene to `work`. Warnings come last, so that any error leads the report.
    pub fn with_scene(&self, work: impl FnOnce(&Scene) -> Result<(), Failure>) -> Result<(), Failure> {
        let source = ManuallyDrop::new(
            Source::open(&self.file, &self.reading).map_err(|error| Failure::Input(error.diagnostics().to_vec()))?,
        );
        work(&source.scene(0, &self.staging, &self.settings))?;
        if !self.quiet {
            report::diagnostics(&source.warnings);
        }
        Ok(())
    }

    pub fn renderer<'a>(&self, scene: &'a Scene) -> Result<ManuallyDrop<Renderer<'a>>, Failure> {
        let renderer = Renderer::new(scene, &self.settings);
        renderer
            .map(ManuallyDrop::new)
            .map_err(|error| refusal(error, &self.file, self.settings.camera, scene.cameras.len()))
    }
}
