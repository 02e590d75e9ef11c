//! Raw flags, turned once into checked settings, and the steps that every drawing command shares.

use std::env;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::args::{JobArgs, ModeArg, PictureArgs, ShadingArg};
use super::failure::Failure;
use super::{report, values};
use crate::formats::Options;
use crate::render::{Mode, RenderError, Renderer, Settings, Shading};
use crate::scene::Scene;

/// One file, and how to draw it.
///
/// What it makes is never dropped: the process is about to end, which frees large buffers sooner.
pub(super) struct Job {
    file: PathBuf,
    options: Options,
    settings: Settings,
    pub quiet: bool,
}

impl Job {
    /// Checks the flags, and starts the threads that load and draw.
    pub fn start(file: PathBuf, args: &JobArgs) -> Result<Self, Failure> {
        let settings = settings(&args.picture)?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(args.threads.map_or(0, |count| count as usize))
            // One thread fewer to start, and no hand-over at each parallel step.
            .use_current_thread()
            .build_global()
            .map_err(|error| {
                Failure::problem(format!("cannot start threads: {error}"), "ask for fewer with --threads")
            })?;
        Ok(Self { file, options: Options { crease: args.picture.crease }, settings, quiet: args.quiet })
    }

    /// Reads the file, and hands its scene to `work`. Warnings come last, so that any error leads the report.
    pub fn with_scene(&self, work: impl FnOnce(&Scene) -> Result<(), Failure>) -> Result<(), Failure> {
        let (scene, warnings) = Scene::open_for(&self.file, &self.options, &self.settings)
            .map_err(|error| Failure::Input(error.diagnostics().to_vec()))?;
        work(&ManuallyDrop::new(scene))?;
        if !self.quiet {
            report::diagnostics(&warnings);
        }
        Ok(())
    }

    pub fn renderer<'a>(&self, scene: &'a Scene) -> Result<ManuallyDrop<Renderer<'a>>, Failure> {
        Renderer::new(scene, &self.settings).map(ManuallyDrop::new).map_err(|error| match error {
            RenderError::NoSuchCamera => Failure::usage(format!(
                "there is no camera {}: '{}' has {}",
                self.settings.camera + 1,
                self.file.display(),
                scene.cameras.len()
            )),
            other => other.into(),
        })
    }
}

fn settings(args: &PictureArgs) -> Result<Settings, Failure> {
    let shading = match args.shading {
        Some(ShadingArg::Smooth) => Shading::Smooth,
        Some(ShadingArg::Flat) => Shading::Flat,
        None => values::smooth_shading(&env::var_os("SMOOTH_SHADING").unwrap_or_default()).map_err(Failure::usage)?,
    };
    let mode = match args.mode {
        None | Some(ModeArg::Hybrid) => Mode::Hybrid,
        Some(ModeArg::Trace) => Mode::Trace,
        Some(ModeArg::Raster) => Mode::Raster,
    };
    let settings = Settings { size: args.size, samples: args.samples, segments: args.segments, ..Settings::default() }
        .camera(args.camera as usize - 1)
        .mode(mode)
        .shading(shading)
        .shadows(!args.no_shadows)
        .cull_backfaces(args.cull_backfaces);
    Ok(match args.background {
        Some(rgb) => settings.background(rgb),
        None => settings,
    })
}
