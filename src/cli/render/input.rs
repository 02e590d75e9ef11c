//! One input, from its file to its pictures.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use super::data_set::SavedCameras;
use super::outlet::{Address, Outlet};
use super::plan::Plan;
use super::scene_file;
use super::sheet::Cells;
use super::stats::{Stats, Step};
use crate::api::Scene;
use crate::batch::{InputFile, Reel, Shard, Shot, Spared, fingerprint_of_flags, fingerprint_of_source};
use crate::cli::cameras;
use crate::cli::failure::Failure;
use crate::cli::printing::{Progress, report};
use crate::cli::signals::Interrupt;
use crate::diagnostic::Diagnostic;
use crate::explain::{self, Glance};
use crate::film::{Image, Output};
use crate::formats::Source;
use crate::output::Record;
use crate::render::Settings;
use crate::scene::Camera;
use crate::simd::Level;

/// What all inputs share.
pub(super) struct Run<'a> {
    pub plan: &'a Plan,
    pub interrupt: &'a Interrupt,
    pub progress: &'a Progress,
    pub spared: &'a Spared<'a>,
    /// Where the pictures go, if they make a sheet.
    pub cells: Option<&'a Cells<'a>>,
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

impl Input<'_> {
    /// `dispose` gets what was loaded, once it has served.
    pub fn draw(&self, dispose: impl FnOnce(Source)) -> Result<Outcome, Failure> {
        let (path, plan) = (self.file, self.run.plan);
        if plan.can_skip(path) {
            return Ok(Outcome::Skipped);
        }
        let mut stats = Stats::start();
        let source = Source::open(path, &plan.reading)?;
        self.run.spared.add(&source.named_files);
        cameras::check_own(path, &source, &plan.staging, &plan.settings)?;
        let notes = if plan.writes_scenes {
            let output = plan.pattern.path(path, 1);
            Failure::unless_replaceable(&output, self.run.spared)?;
            stats.frames = 1;
            scene_file::save(path, &source, &output, plan)?
        } else {
            self.draw_frames(&source, &mut stats)?
        };

        // Warnings come last, so that any error leads the report.
        self.run.progress.suspend(|| {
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

    fn draw_frames(&self, source: &Source, stats: &mut Stats) -> Result<Vec<Diagnostic>, Failure> {
        let (path, plan) = (self.file, self.run.plan);
        let camera = (!plan.all_cameras).then_some(plan.settings.camera);
        let reel = Reel::new(source, &plan.staging, camera, plan.rig.as_ref(), &plan.sides);
        let selection = plan.select(path, reel.frames())?;
        let shots: Vec<Shot> =
            selection.frames.filter(|&frame| !plan.is_done(path, frame)).map(|frame| reel.shot(frame)).collect();
        if plan.sheet.is_none() {
            let outputs = shots.iter().flat_map(|shot| plan.outputs(path, shot.number));
            outputs
                .chain(plan.cameras_path(path))
                .try_for_each(|output| Failure::unless_replaceable(&output, self.run.spared))?;
        }
        self.save_cameras(source, &reel)?;
        self.draw_shots(source, &shots, selection.rows, stats)
    }

    fn settings(&self, source: &Source) -> &Settings {
        if source.is_script() { &self.run.plan.script_settings } else { &self.run.plan.settings }
    }

    /// Of all frames, whichever are drawn.
    fn save_cameras(&self, source: &Source, reel: &Reel) -> Result<(), Failure> {
        let (path, plan) = (self.file, self.run.plan);
        let Some(destination) = plan.cameras_path(path) else { return Ok(()) };
        let settings = self.settings(source);
        let depth = plan.passes.iter().flat_map(|passes| &passes.files).find(|(output, _)| *output == Output::Depth);
        let shots: Vec<Shot> = (1..=reel.frames() as u32).map(|frame| reel.shot(frame)).collect();
        let mut saved = SavedCameras::new(&destination);
        for shots in shots.chunk_by(Shot::shares_scene) {
            let scene = Scene::of(shots[0].description(source, &plan.staging, settings.size));
            cameras::chosen(path, &scene, settings)?;
            let scene = scene.description();
            for shot in shots {
                let file = plan.pattern.path(path, shot.number);
                let depth_file = depth.map(|(_, pattern)| pattern.path(path, shot.number));
                let view = shot.camera(scene, plan.rig.as_ref(), settings.size_for(scene));
                saved.add(scene, view, [Some(&file), depth_file.as_deref()]);
            }
        }
        saved.finish()
    }

    /// Gives notes on idle flags and on why the first picture shows nothing, and the first warnings of its passes.
    fn draw_shots(
        &self,
        source: &Source,
        shots: &[Shot],
        rows: Option<Shard>,
        stats: &mut Stats,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let path = self.file;
        let Run { plan, interrupt, .. } = *self.run;
        let settings = self.settings(source);
        let mut outlet = Outlet::new(plan, shots.len() as u32);
        let (mut notes, mut fingerprint, mut deferral) = (Vec::new(), None, None);
        let finished = AtomicU32::new(0);
        let progress = |done: f32| {
            (self.on_progress)((finished.load(Ordering::Relaxed) as f32 + done) / shots.len() as f32);
            if interrupt.happened() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        for shots in shots.chunk_by(Shot::shares_scene) {
            let scene = Scene::of(shots[0].description(source, &plan.staging, settings.size));
            let description = scene.description();
            stats.end(Step::Load);
            cameras::chosen(path, &scene, settings)?;
            for shot in shots {
                let (camera, size) = shot.camera(description, plan.rig.as_ref(), settings.size_for(description));
                let settings = Settings { size: Some(size), region: plan.region(size, rows)?, ..settings.clone() };
                let area = settings.region_for(description);
                if area.pixels() == 0 {
                    continue;
                }
                plan.destination.check_size(area.size)?;
                scene.prepare();
                stats.end(Step::Build);

                let mut drawing = scene.drawing(&camera.into(), &settings)?;
                let is_first = stats.frames == 0;
                let output = plan.pattern.path(path, shot.number);
                if is_first
                    && plan.sheet.is_none()
                    && (plan.passes.is_some() || drawing.is_progressive() || plan.destination.in_strips().is_none())
                {
                    plan.try_out(&output, self.run.spared)?;
                }
                // A part of a picture may well be all sky.
                let wants_glance = is_first && settings.region.is_none() && !plan.quiet;
                let glance = if let Some(passes) = &plan.passes {
                    let mut image = Image::default();
                    drawing.draw(&mut image, &progress)?;
                    let warnings = passes.save(image, path, shot.number)?;
                    if plan.reading.deny_warnings && !warnings.is_empty() {
                        return Err(Failure::Input(warnings.into_iter().map(Diagnostic::denied).collect()));
                    }
                    notes = if notes.is_empty() { warnings } else { notes };
                    None
                } else if let Some(cells) = self.run.cells {
                    let mut image = Image::default();
                    drawing.draw(&mut image, &progress)?;
                    let glance = wants_glance.then(|| Glance::of(&image));
                    cells.add(self.index, *shot, image)?;
                    glance
                } else {
                    let record = self.record(source, (&settings, size), (shot, &camera), &mut fingerprint)?;
                    if drawing.is_progressive() {
                        deferral.get_or_insert_with(|| interrupt.defer());
                    }
                    outlet.draw(&mut drawing, Address { path: output, area, record }, &progress, wants_glance)?
                };
                if is_first {
                    notes.extend(plan.idle.notes(path, source, description, &settings));
                    notes.extend(
                        glance.iter().flat_map(|it| explain::causes_of_blankness(path, &scene, &camera, &settings, it)),
                    );
                }
                finished.fetch_add(1, Ordering::Relaxed);
                stats.count(description, area, &drawing);
                stats.end(Step::Draw);
            }
        }
        outlet.finish()?;
        stats.end(Step::Write);
        if interrupt.happened() { Err(Failure::Interrupted(None)) } else { Ok(notes) }
    }

    /// What a region file is to say of itself. `fingerprint` keeps that of the source, which takes reading it again.
    fn record(
        &self,
        source: &Source,
        (settings, size): (&Settings, (u32, u32)),
        (shot, camera): (&Shot, &Camera),
        fingerprint: &mut Option<String>,
    ) -> Result<Option<Record>, Failure> {
        let (path, plan) = (self.file, self.run.plan);
        let Some(region) = settings.region.filter(|_| plan.destination.keeps_records()) else { return Ok(None) };
        let scene = fingerprint.take().map_or_else(|| fingerprint_of_source(path, source), Ok).map_err(|error| {
            let message = format!("cannot read {} and the files that it names again: {error}", path.display());
            Failure::problem(message, "leave them in place while a region is drawn")
        })?;
        Ok(Some(Record {
            is_fused: Level::from_environment().is_none_or(Level::is_fused),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            whole: size.into(),
            corner: region.corner,
            frame: shot.number,
            scene: fingerprint.insert(scene).clone(),
            flags: fingerprint_of_flags(
                (settings, size),
                &plan.reading,
                &plan.staging,
                plan.all_cameras,
                plan.rig.as_ref().map(|_| camera),
            ),
        }))
    }
}
