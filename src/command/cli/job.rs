//! One file and how to draw it, for the commands that show one view.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::failure::Failure;
use super::flags::idle::IdleFlags;
use super::flags::{JobArgs, settings};
use super::printing::report;
use super::{cameras, inputs};
use crate::api::Scene;
use crate::engine::render::Settings;
use crate::formats::{Reading, Source, names_a_script};
use crate::scene::{Camera, Staging};

/// What it makes is never dropped: the process is about to end, which frees large buffers sooner.
pub(super) struct Job {
    pub file: PathBuf,
    pub reading: Reading,
    pub staging: Staging,
    pub settings: Settings,
    pub quiet: bool,
    pub idle: IdleFlags,
}

impl Job {
    /// Also starts the threads that load and draw.
    pub fn start(file: PathBuf, args: &JobArgs, settings: Settings) -> Result<Self, Failure> {
        args.one_view()?;
        args.threads.start()?;
        Self::new(file, args, settings)
    }

    /// The threads must have been started, since an environment is read now.
    pub fn new(file: PathBuf, args: &JobArgs, settings: Settings) -> Result<Self, Failure> {
        let mut reading = settings::reading_for(args)?;
        inputs::take_if_piped(&file, &mut reading)?;
        Ok(Self {
            settings: settings::for_file(&file, &reading, settings, args),
            file,
            reading,
            staging: settings::staging(args),
            quiet: args.quiet,
            idle: IdleFlags::new(args, false),
        })
    }

    pub fn is_script(&self) -> bool {
        names_a_script(&self.reading.telling_name(&self.file))
    }

    /// Reads the file, and hands the scene of a frame, from 1, to `work`. Warnings come last, so that any error leads
    /// the report.
    pub fn with_scene(&self, frame: u32, work: impl FnOnce(&Scene) -> Result<(), Failure>) -> Result<(), Failure> {
        let source = ManuallyDrop::new(Source::open(&self.file, &self.reading)?);
        cameras::check_own(&self.file, &source, &self.staging, &self.settings)?;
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
        cameras::checked(&self.file, scene, &self.settings)
    }
}
