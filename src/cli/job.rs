//! The steps that every drawing command shares.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::args::JobArgs;
use super::failure::Failure;
use super::idle::IdleFlags;
use super::{inputs, report, settings};
use crate::api::Scene;
use crate::formats::Source;
use crate::formats::{Reading, names_a_script};
use crate::render::Settings;
use crate::scene::{Camera, Staging};

/// One for each core, unless `count` is given.
pub(super) fn start_threads(count: Option<u32>) -> Result<(), Failure> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.map_or(0, |count| count as usize))
        // One thread fewer to start, and no hand-over at each parallel step.
        .use_current_thread()
        .build_global()
        .map_err(Failure::no_threads)
}

/// Finds bad usage of a bare model's own cameras.
pub(super) fn check_own_camera(
    file: &Path,
    source: &Source,
    staging: &Staging,
    settings: &Settings,
) -> Result<(), Failure> {
    let count = source.model().map_or(0, |model| model.cameras.len());
    if count == 0 || !staging.own_cameras_first {
        Ok(())
    } else if settings.camera >= count {
        Err(no_camera(file, settings, count))
    } else if staging.is_side_given || staging.ortho {
        Err(Failure::usage(format!("--look and --ortho do not apply to the cameras of '{}'", file.display())))
    } else {
        Ok(())
    }
}

fn no_camera(file: &Path, settings: &Settings, count: usize) -> Failure {
    Failure::usage(format!("there is no camera {}: '{}' has {count}", settings.camera + 1, file.display()))
}

/// The camera that the settings choose, once they are known to suit the scene of `file`.
pub(super) fn camera(file: &Path, scene: &Scene, settings: &Settings) -> Result<Camera, Failure> {
    settings.check(scene.description())?;
    chosen_camera(file, scene, settings)
}

/// The same, whatever the other settings are.
pub(super) fn chosen_camera(file: &Path, scene: &Scene, settings: &Settings) -> Result<Camera, Failure> {
    let cameras = &scene.description().cameras;
    cameras.get(settings.camera).copied().ok_or_else(|| no_camera(file, settings, cameras.len()))
}

/// One file, and how to draw it.
///
/// What it makes is never dropped: the process is about to end, which frees large buffers sooner.
pub(super) struct Job {
    file: PathBuf,
    reading: Reading,
    staging: Staging,
    pub settings: Settings,
    pub quiet: bool,
    idle: IdleFlags,
}

impl Job {
    /// Starts the threads that load and draw.
    pub fn start(file: PathBuf, args: &JobArgs, settings: Settings) -> Result<Self, Failure> {
        args.one_view()?;
        start_threads(args.threads)?;
        let mut reading = settings::reading_for(args)?;
        inputs::take_if_piped(&file, &mut reading)?;
        let (staging, settings) = (settings::staging(args), settings::for_file(&file, &reading, settings, args));
        Ok(Self { idle: IdleFlags::new(args, false), file, reading, staging, settings, quiet: args.quiet })
    }

    pub fn is_script(&self) -> bool {
        names_a_script(&self.reading.telling_name(&self.file))
    }

    /// Reads the file, and hands the scene of a frame, from 1, to `work`. Warnings come last, so that any error leads the
    /// report.
    pub fn with_scene(&self, frame: u32, work: impl FnOnce(&Scene) -> Result<(), Failure>) -> Result<(), Failure> {
        let source = ManuallyDrop::new(Source::open(&self.file, &self.reading)?);
        check_own_camera(&self.file, &source, &self.staging, &self.settings)?;
        let count = source.count(&self.staging);
        if frame as usize > count {
            return Err(Failure::usage(format!("there is no frame {frame}: '{}' has {count}", self.file.display())));
        }
        let scene = ManuallyDrop::new(Scene::of(source.scene(frame as usize - 1, &self.staging, self.settings.size)));
        work(&scene)?;
        if !self.quiet {
            report::diagnostics(&source.warnings);
            report::diagnostics(&self.idle.notes(&self.file, &source, scene.description(), &self.settings));
            report::suggest_sse4();
        }
        Ok(())
    }

    pub fn camera(&self, scene: &Scene) -> Result<Camera, Failure> {
        camera(&self.file, scene, &self.settings)
    }
}
