//! One input, from its file to its pictures.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use super::frame::Frame;
use super::outlet::{Address, Outlet};
use super::passes::Passes;
use super::plan::Plan;
use super::sheet::Cells;
use super::sink::Sink;
use super::stats::{Stats, Step};
use super::{saved_cameras, scene_file};
use crate::api::Scene;
use crate::base::diagnostic::Diagnostic;
use crate::base::simd::Level;
use crate::command::batch::{InputFile, Reel, Shard, Shot, Spared, fingerprint_of_flags, fingerprint_of_source};
use crate::command::cli::cameras;
use crate::command::cli::destination::Destination;
use crate::command::cli::failure::Failure;
use crate::command::cli::printing::{Progress, report};
use crate::command::cli::signals::Interrupt;
use crate::command::explain::{self, Glance};
use crate::engine::render::Settings;
use crate::formats::Source;
use crate::output::Record;

/// What all inputs share.
pub(super) struct Run<'a> {
    pub plan: &'a Plan,
    pub interrupt: &'a Interrupt,
    pub progress: &'a Progress,
    pub spared: &'a Spared<'a>,
}

pub(super) struct Input<'a> {
    pub run: &'a Run<'a>,
    pub file: &'a InputFile,
    pub index: usize,
    /// Hears of the share of this input's frames that is done.
    pub on_progress: &'a (dyn Fn(f32) + Sync),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Drawn,
    Skipped,
}

/// What this job has yet to draw of an input.
struct Work {
    shots: Vec<Shot>,
    rows: Option<Shard>,
}

/// Draws a frame and puts it away. Gives a glance at its picture, if one is wanted.
type Deliver<'a> = &'a mut dyn FnMut(&mut Frame) -> Result<Option<Glance>, Failure>;

type Notes = Vec<Diagnostic>;

impl Input<'_> {
    /// `dispose` gets what was loaded, once it has served.
    pub fn draw(&self, dispose: impl FnOnce(Source)) -> Result<Outcome, Failure> {
        let Run { plan, spared, progress, .. } = *self.run;
        let path = self.file;
        if plan.can_skip(path) {
            return Ok(Outcome::Skipped);
        }
        let mut stats = Stats::start();
        let source = Source::open(path, &plan.reading)?;
        spared.add(&source.named_files);
        cameras::check_own(path, &source, &plan.staging, &plan.settings)?;
        let notes = match &plan.sink {
            Sink::Pictures(destination) => self.draw_pictures(&source, *destination, &mut stats),
            Sink::Sheet(cells) => self.draw_cells(&source, cells, &mut stats),
            Sink::Passes(passes) => self.draw_passes(&source, passes, &mut stats),
            Sink::Scene => self.write_scene(&source, &mut stats),
        }?;

        // Warnings come last, so that any error leads the report.
        progress.suspend(|| {
            if !plan.quiet {
                report::diagnostics(&[&source.warnings[..], &notes].concat());
            }
            if plan.stats {
                stats.report(path);
            }
        });
        dispose(source);
        Ok(if stats.frames == 0 { Outcome::Skipped } else { Outcome::Drawn })
    }

    fn draw_pictures(&self, source: &Source, destination: Destination, stats: &mut Stats) -> Result<Notes, Failure> {
        let Run { plan, interrupt, .. } = *self.run;
        let work = self.start_work(source)?;
        let mut outlet = Outlet::new(plan, destination, work.shots.len() as u32);
        let mut fingerprint = None;
        let mut deferral = None;
        let notes = self.for_each_frame(source, &work, stats, &mut |frame| {
            let path = plan.pattern.path(self.file, frame.shot.number);
            // A file that is written while it is drawn fails soon enough by itself.
            if frame.is_first && outlet.in_strips(frame).is_none() {
                plan.try_out(&path)?;
            }
            let record = if destination.keeps_records() { self.record(source, frame, &mut fingerprint)? } else { None };
            if frame.drawing.is_progressive() {
                deferral.get_or_insert_with(|| interrupt.defer());
            }
            outlet.draw(frame, Address { path, record })
        })?;
        outlet.finish()?;
        stats.end(Step::Write);
        if interrupt.happened() { Err(Failure::Interrupted(None)) } else { Ok(notes) }
    }

    fn draw_cells(&self, source: &Source, cells: &Cells, stats: &mut Stats) -> Result<Notes, Failure> {
        self.for_each_frame(source, &self.start_work(source)?, stats, &mut |frame| {
            let image = frame.draw()?;
            let glance = frame.glance_at(&image);
            cells.add(self.index, frame.shot, image)?;
            Ok(glance)
        })
    }

    /// Only the first frame that has warnings tells them.
    fn draw_passes(&self, source: &Source, passes: &Passes, stats: &mut Stats) -> Result<Notes, Failure> {
        let plan = self.run.plan;
        let mut warnings = Vec::new();
        let notes = self.for_each_frame(source, &self.start_work(source)?, stats, &mut |frame| {
            if frame.is_first {
                plan.try_out(&plan.pattern.path(self.file, frame.shot.number))?;
            }
            let own = passes.save(frame.draw()?, self.file, frame.shot.number)?;
            if warnings.is_empty() {
                warnings = Failure::unless_denied(own, plan.reading.deny_warnings)?;
            }
            Ok(None)
        })?;
        Ok([warnings, notes].concat())
    }

    fn write_scene(&self, source: &Source, stats: &mut Stats) -> Result<Notes, Failure> {
        let output = self.run.plan.pattern.path(self.file, 1);
        Failure::unless_replaceable(&output, self.run.spared)?;
        stats.frames = 1;
        scene_file::save(self.file, source, &output, self.run.plan)
    }

    /// Chooses the frames, makes sure that their files may be replaced, and saves the cameras.
    fn start_work(&self, source: &Source) -> Result<Work, Failure> {
        let Run { plan, spared, .. } = *self.run;
        let path = self.file;
        let camera = (!plan.all_cameras).then_some(plan.settings.camera);
        let reel = Reel::new(source, &plan.staging, camera, plan.rig.as_ref(), &plan.sides);
        let selection = plan.select(path, reel.frames())?;
        let shots: Vec<Shot> =
            selection.frames.filter(|&frame| !plan.is_done(path, frame)).map(|frame| reel.shot(frame)).collect();
        if !plan.sink.is_sheet() {
            let mut outputs = shots.iter().flat_map(|shot| plan.outputs(path, shot.number));
            outputs.try_for_each(|output| Failure::unless_replaceable(&output, spared))?;
        }
        if let Some(output) = plan.cameras_path(path) {
            Failure::unless_replaceable(&output, spared)?;
            saved_cameras::save(path, source, &reel, &output, plan)?;
        }
        Ok(Work { shots, rows: selection.rows })
    }

    /// Gives notes on idle flags, and on why the first picture shows nothing.
    fn for_each_frame(
        &self,
        source: &Source,
        Work { shots, rows }: &Work,
        stats: &mut Stats,
        deliver: Deliver,
    ) -> Result<Notes, Failure> {
        let Run { plan, interrupt, .. } = *self.run;
        let settings = plan.settings_for(source);
        let finished = AtomicU32::new(0);
        let progress = |done: f32| {
            (self.on_progress)((finished.load(Ordering::Relaxed) as f32 + done) / shots.len() as f32);
            if interrupt.happened() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut notes = Vec::new();
        for shots in shots.chunk_by(Shot::shares_scene) {
            let scene = Scene::of(shots[0].description(source, &plan.staging, settings.size));
            let description = scene.description();
            stats.end(Step::Load);
            cameras::chosen(self.file, &scene, settings)?;
            for &shot in shots {
                let (camera, size) = shot.camera(description, plan.rig.as_ref(), settings.size_for(description));
                let settings = &Settings { size: Some(size), region: plan.region(size, *rows)?, ..settings.clone() };
                let area = settings.region_for(description);
                if area.pixels() == 0 {
                    continue;
                }
                plan.sink.destination().map_or(Ok(()), |destination| destination.check_size(area.size))?;
                scene.prepare();
                stats.end(Step::Build);

                let drawing = scene.drawing(&camera.into(), settings)?;
                let is_first = stats.frames == 0;
                // A part of a picture may well be all sky.
                let wants_glance = is_first && settings.region.is_none() && !plan.quiet;
                let mut frame =
                    Frame { shot, camera, settings, size, area, drawing, progress: &progress, is_first, wants_glance };
                let glance = deliver(&mut frame)?;
                if is_first {
                    notes.extend(plan.idle.notes(self.file, source, description, settings));
                }
                if let Some(glance) = glance {
                    notes.extend(explain::notes_on_picture(self.file, &scene, &camera, settings, &glance));
                }
                finished.fetch_add(1, Ordering::Relaxed);
                stats.count(description, area, &frame.drawing);
                stats.end(Step::Draw);
            }
        }
        Ok(notes)
    }

    /// What a region file is to say of itself. `known` keeps the source's fingerprint, which takes reading it again.
    fn record(&self, source: &Source, frame: &Frame, known: &mut Option<String>) -> Result<Option<Record>, Failure> {
        let Some(region) = frame.settings.region else { return Ok(None) };
        let scene = known.take().map_or_else(|| fingerprint_of_source(self.file, source), Ok).map_err(|error| {
            let message = format!("cannot read {} and the files that it names again: {error}", self.file.display());
            Failure::problem(message, "leave them in place while a region is drawn")
        })?;
        let Plan { reading, staging, all_cameras, rig, .. } = self.run.plan;
        let rigged = rig.as_ref().map(|_| &frame.camera);
        Ok(Some(Record {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            whole: frame.size.into(),
            corner: region.corner,
            frame: frame.shot.number,
            scene: known.insert(scene).clone(),
            flags: fingerprint_of_flags(frame.settings, reading, staging, *all_cameras, rigged),
            is_fused: Level::from_environment().is_none_or(Level::is_fused),
        }))
    }
}
