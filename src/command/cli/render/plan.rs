//! What the flags ask of every input: which frames and pixels, and into which files.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use indicatif::HumanCount;

use super::sink::Sink;
use crate::api::CameraList;
use crate::base::film::Region;
use crate::command::batch::{Claims, InputFile, Pattern, Rig, Shard};
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::idle::IdleFlags;
use crate::command::cli::flags::values::{CameraChoice, FRAMES};
use crate::command::cli::flags::{RenderArgs, settings};
use crate::command::cli::printing::report;
use crate::engine::render::settings::MOST_PIXELS;
use crate::engine::render::{RenderError, Settings};
use crate::formats::{Reading, Source, names_a_model, names_a_script};
use crate::output::Draft;
use crate::scene::{DEFAULT_SIZE, Side, Staging, Up};

pub(super) struct Plan {
    pub reading: Reading,
    pub staging: Staging,
    pub settings: Settings,
    script_settings: Settings,
    pub sink: Sink,
    /// Of the first pass, if there are passes.
    pub pattern: Pattern,
    pub sides: Vec<Side>,
    pub idle: IdleFlags,
    pub rig: Option<Rig>,
    saved_cameras: Option<Pattern>,
    pub all_cameras: bool,
    frames: Option<RangeInclusive<u32>>,
    region: Option<Region>,
    shard: Option<Shard>,
    skip_existing: bool,
    update: bool,
    pub quiet: bool,
    pub stats: bool,
}

/// This job's share of one input.
pub(super) struct Selection {
    /// Their numbers.
    pub frames: Range<u32>,
    pub rows: Option<Shard>,
}

impl Plan {
    pub fn new(args: &RenderArgs) -> Result<Self, Failure> {
        let settings = settings::from_flags(&args.job)?;
        let mut pattern = args.pattern();
        let sink = Sink::new(args, &settings, &mut pattern)?;
        let settings = sink.suited(settings);
        let staging =
            Staging { turntable: args.animation.turntable, fps: args.played_fps(), ..settings::staging(&args.job) };
        let rig = rig(args, &staging)?;
        let plan = Self {
            reading: settings::played(settings::reading_for(&args.job)?, args.animation.animate),
            staging: Staging { has_rig: rig.is_some(), ..staging },
            script_settings: settings::for_script(settings.clone(), &args.job),
            settings,
            sink,
            pattern,
            sides: args.job.model.look.iter().map(settings::side).collect(),
            idle: IdleFlags::new(&args.job, rig.is_some()),
            rig,
            saved_cameras: args.data.save_cameras.clone().map(Pattern),
            all_cameras: args.job.picture.camera == Some(CameraChoice::All),
            frames: args.animation.frames.clone(),
            region: args.split.region,
            shard: args.split.shard,
            skip_existing: args.split.skip_existing,
            update: args.split.update,
            quiet: args.job.quiet,
            stats: args.stats,
        };
        if plan.all_cameras && args.animation.animate {
            return Err(Failure::usage("--animate takes one camera, and not --camera all"));
        }
        if let (Some(size), None) = (plan.settings.size, plan.shard) {
            plan.region(size, None)?;
        }
        Ok(plan)
    }

    pub fn settings_for(&self, source: &Source) -> &Settings {
        if source.is_script() { &self.script_settings } else { &self.settings }
    }

    /// Which of so many inputs to draw. If there are several, the shard is spent on them.
    pub fn take_share(&mut self, inputs: u32) -> Range<u32> {
        self.shard.take_if(|_| inputs > 1).map_or(0..inputs, |shard| shard.of(0..inputs))
    }

    /// Whether all frames go into one file.
    pub fn is_animation(&self) -> bool {
        self.sink.is_animated() && !self.pattern.is_numbered()
    }

    /// Whether pictures have no files of their own, but follow each other in a stream or a sheet.
    fn joins_pictures(&self) -> bool {
        self.sink.is_sheet() || self.pattern.is_standard_output()
    }

    pub fn draws_parts(&self) -> bool {
        self.region.is_some() || self.shard.is_some()
    }

    /// Finds an output that cannot be written, before any time is spent on drawing.
    pub fn try_out(&self, output: &Path) -> Result<(), Failure> {
        if self.pattern.is_standard_output() {
            return Ok(());
        }
        Draft::new(output).map(drop).map_err(|error| Failure::unwritten(output, &error))
    }

    /// How many frames an input has, if that is known without loading it.
    fn foreseen_frames(&self, input: &Path) -> Option<u64> {
        let name = self.reading.telling_name(input);
        let sides = if names_a_model(name.as_os_str().as_encoded_bytes()) { self.sides.len().max(1) as u64 } else { 1 };
        let each = self.rig.as_ref().map_or(self.staging.turntable.unwrap_or(1).into(), |rig| rig.cameras() as u64);
        (!names_a_script(&name) && !self.all_cameras && self.staging.fps.is_none()).then_some(sides * each)
    }

    /// How many of them are chosen, or else 1.
    pub fn foreseen_pictures(&self, input: &Path) -> usize {
        self.foreseen_frames(input).and_then(|count| self.chosen(input, count).ok()).map_or(1, |frames| frames.len())
    }

    /// Suits it to its inputs, and finds bad usage before anything is drawn. Every shard looks at every input, since
    /// any two may clash.
    pub fn settle(&mut self, inputs: &[InputFile]) -> Result<(), Failure> {
        if self.sink.is_sheet() && inputs.len() > 1 {
            self.settings.size.get_or_insert(DEFAULT_SIZE);
            self.script_settings.size = self.settings.size;
        }
        let mut claims = Claims::default();
        for (index, input) in inputs.iter().enumerate() {
            let frames = self.foreseen_frames(input).map_or(Ok(1..2), |count| self.chosen(input, count))?;
            let files = if self.pattern.is_numbered() { frames.len() } else { 1 };
            let pictures = frames
                .take(if inputs.len() > 1 && !self.joins_pictures() { files } else { 0 })
                .map(|at| self.pattern.path(input, at));
            for output in pictures.chain(self.cameras_path(input)) {
                if let Some(other) = claims.claim(&output, index) {
                    let remedy = "tell them apart with {name}, {ext}, {rel} or {dir}";
                    return Err(Failure::usage(format!(
                        "'{}' and '{}' would both be written to '{}'; {remedy}",
                        inputs[other].display(),
                        input.display(),
                        output.display()
                    )));
                }
            }
        }
        Ok(())
    }

    /// The frames that all shards together draw, of an input that has `count`.
    fn chosen(&self, input: &Path, count: u64) -> Result<Range<u32>, Failure> {
        let has = || format!("'{}' has {}", input.display(), HumanCount(count));
        let Some(last) = u32::try_from(count).ok().filter(|count| count <= FRAMES.end()) else {
            return Err(Failure::usage(format!(
                "{} frames, and the limit is {}",
                has(),
                HumanCount((*FRAMES.end()).into())
            )));
        };
        let chosen = match &self.frames {
            Some(frames) if *frames.start() > last => {
                return Err(Failure::usage(format!("there is no frame {}: {}", frames.start(), has())));
            }
            Some(frames) => *frames.start()..last.min(*frames.end()) + 1,
            None => 1..last + 1,
        };
        if chosen.len() > 1 && !self.pattern.is_numbered() && !self.sink.is_animated() && !self.joins_pictures() {
            let remedy =
                "put a # in the output's name for the number, as in -o frame-###.png, or write a .gif or .apng";
            return Err(Failure::usage(format!("{} frames; {remedy}", has())));
        }
        Ok(chosen)
    }

    pub fn select(&self, input: &Path, count: u64) -> Result<Selection, Failure> {
        let frames = self.chosen(input, count)?;
        let Some(shard) = self.shard else { return Ok(Selection { frames, rows: None }) };
        match self.sink {
            _ if frames.len() > 1 && self.is_animation() => Err(Failure::usage(
                "a shard would hold only part of the animation; write frames, as in -o frame-###.png",
            )),
            _ if frames.len() > 1 => Ok(Selection { frames: shard.of(frames), rows: None }),
            Sink::Passes(_) => {
                Err(Failure::usage("passes are split by frames or inputs, and one picture of them cannot be"))
            }
            Sink::Pictures(destination) if !destination.keeps_records() => {
                Err(Failure::usage("a shard of one picture is a region file, so its name must end in .png"))
            }
            _ => Ok(Selection { frames, rows: Some(shard) }),
        }
    }

    pub fn cameras_path(&self, input: &InputFile) -> Option<PathBuf> {
        Some(self.saved_cameras.as_ref()?.path(input, 1))
    }

    /// The files of a frame.
    pub fn outputs(&self, input: &InputFile, frame: u32) -> impl Iterator<Item = PathBuf> {
        let others = self.sink.passes().into_iter().flat_map(|passes| passes.patterns().skip(1));
        [&self.pattern].into_iter().chain(others).map(move |pattern| pattern.path(input, frame))
    }

    /// Whether the flags let an output stay as it is.
    pub fn is_up_to_date(&self, output: &Path, input: &Path) -> bool {
        let written = |path: &Path| path.metadata().ok().filter(|file| file.is_file())?.modified().ok();
        let is_as_new = || written(input).is_some_and(|input| written(output) >= Some(input));
        !self.pattern.is_standard_output() && ((self.skip_existing && output.is_file()) || (self.update && is_as_new()))
    }

    /// The same, for all the files of a frame.
    pub fn is_done(&self, input: &InputFile, frame: u32) -> bool {
        !self.sink.is_sheet() && self.outputs(input, frame).all(|output| self.is_up_to_date(&output, input))
    }

    /// Whether it is known, without loading the input, that there is nothing to draw.
    pub fn can_skip(&self, input: &InputFile) -> bool {
        let exists = |frame| self.is_done(input, frame);
        (self.skip_existing || self.update)
            && self.cameras_path(input).is_none_or(|path| self.is_up_to_date(&path, input))
            && match self.foreseen_frames(input) {
                _ if !self.pattern.is_numbered() => exists(1),
                Some(count) => self.select(input, count).is_ok_and(|mut selection| selection.frames.all(exists)),
                None => self.frames.clone().is_some_and(|mut frames| frames.all(exists)),
            }
    }

    /// The pixels to draw, which may be none, of a picture of this size. `None` if no part was asked for.
    pub fn region(&self, size: (u32, u32), rows: Option<Shard>) -> Result<Option<Region>, Failure> {
        let mut region = self.region.unwrap_or(Region::whole(size));
        if region.within(&Region::whole(size)) != region {
            return Err(Failure::usage(format!(
                "the region reaches outside the picture, which is {}x{}",
                size.0, size.1
            )));
        }
        if let Some(shard) = rows {
            region = Region::spanning([region.span(0), shard.of(region.span(1))]);
        }
        if region.pixels() > MOST_PIXELS {
            let remedy = "draw it in smaller parts with --shard or --region, and join them with `tessray merge`";
            return Err(Failure::usage(format!("{}; {remedy}", RenderError::Size)));
        }
        Ok((self.region.is_some() || rows.is_some()).then_some(region))
    }
}

/// Reads the file of `--cameras`, and tells its warnings.
fn rig(args: &RenderArgs, staging: &Staging) -> Result<Option<Rig>, Failure> {
    let Some(path) = &args.data.cameras else {
        let fov = args.job.aim.fov.unwrap_or(settings::FIELD_OF_VIEW);
        let views = |count: u32| Rig::Views {
            count: count as usize,
            fov,
            up: staging.up.unwrap_or(Up::Y),
            is_parallel: staging.ortho,
        };
        return Ok(args.data.views.map(views));
    };
    let (list, warnings) = CameraList::open(path, args.job.picture.size.map(Into::into))?;
    let warnings = Failure::unless_denied(warnings, args.job.reading.deny_warnings)?;
    if !args.job.quiet {
        report::diagnostics(&warnings);
    }
    Ok(Some(Rig::Listed(list.0)))
}
