//! What the flags ask of every input: which frames and pixels, and into which files.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use indicatif::HumanCount;

use super::data_set::{self, Passes};
use crate::batch::{Claims, Pattern, Rig, Shard};
use crate::cli::args::RenderArgs;
use crate::cli::destination::Destination;
use crate::cli::failure::Failure;
use crate::cli::settings;
use crate::cli::values::{CameraChoice, FRAMES};
use crate::film::Region;
use crate::formats::{Reading, names_a_script};
use crate::output::ImageFormat;
use crate::render::settings::MOST_PIXELS;
use crate::render::{RenderError, Settings};
use crate::scene::Staging;

pub(super) struct Plan {
    pub reading: Reading,
    pub staging: Staging,
    pub settings: Settings,
    pub script_settings: Settings,
    pub pattern: Pattern,
    pub destination: Destination,
    /// If there are any, they stand in for the destination, and the pattern is that of the first.
    pub passes: Option<Passes>,
    pub rig: Option<Rig>,
    pub saved_cameras: Option<Pattern>,
    pub all_cameras: bool,
    frames: Option<RangeInclusive<u32>>,
    region: Option<Region>,
    shard: Option<Shard>,
    pub skip_existing: bool,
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
        let mut pattern = Pattern(args.output.clone().unwrap_or_else(|| "{name}.bmp".into()));
        let passes = Passes::new(args, &mut pattern)?;
        let settings = settings::from_flags(&args.job)?;
        let (destination, settings) = match &passes {
            Some(_) if settings.transparent => {
                return Err(Failure::usage("with passes, ask for rgba in place of a transparent background"));
            }
            Some(passes) => {
                (Destination::Still(ImageFormat::Png), settings.outputs(&passes.outputs()).file_coordinates(true))
            }
            None => {
                let destination = Destination::of(&pattern.0, settings.transparent, args.animation.fps)?;
                (destination, settings.floats(destination.holds_floats()))
            }
        };
        let staging =
            Staging { turntable: args.animation.turntable, fps: args.played_fps(), ..settings::staging(&args.job) };
        let rig = data_set::rig(args, &staging)?;
        let plan = Self {
            reading: settings::played(settings::reading_for(&args.job)?, args.animation.animate),
            staging: Staging { has_rig: rig.is_some(), ..staging },
            rig,
            passes,
            saved_cameras: args.data.save_cameras.clone().map(Pattern),
            script_settings: settings::for_script(settings.clone(), &args.job),
            settings,
            pattern,
            destination,
            all_cameras: args.job.picture.camera == Some(CameraChoice::All),
            frames: args.animation.frames.clone(),
            region: args.split.region,
            shard: args.split.shard,
            skip_existing: args.split.skip_existing,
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

    /// Which of so many inputs to draw. If there are several, the shard is spent on them.
    pub fn take_share(&mut self, inputs: u32) -> Range<u32> {
        self.shard.take_if(|_| inputs > 1).map_or(0..inputs, |shard| shard.of(0..inputs))
    }

    /// Whether all frames go into one file.
    pub fn is_animation(&self) -> bool {
        self.destination.is_animated() && !self.pattern.is_numbered()
    }

    /// How many frames an input has, if that is known without loading it.
    fn foreseen_frames(&self, input: &Path) -> Option<u64> {
        (!names_a_script(input) && !self.all_cameras && self.staging.fps.is_none())
            .then(|| self.rig.as_ref().map_or(self.staging.turntable.unwrap_or(1).into(), |rig| rig.cameras() as u64))
    }

    /// Finds bad usage before anything is drawn. Every shard looks at every input, since any two may clash.
    pub fn check_outputs(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        let mut claims = Claims::default();
        for (index, input) in inputs.iter().enumerate() {
            let frames = self.foreseen_frames(input).map_or(Ok(1..2), |count| self.chosen(input, count))?;
            let files = if self.pattern.is_numbered() { frames.len() } else { 1 };
            let pictures = frames.take(if inputs.len() > 1 { files } else { 0 }).map(|at| self.pattern.path(input, at));
            for output in pictures.chain(self.cameras_path(input)) {
                if let Some(other) = claims.claim(&output, index) {
                    return Err(Failure::usage(format!(
                        "'{}' and '{}' would both be written to '{}'; tell them apart with {{name}} or {{dir}}",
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
    pub fn chosen(&self, input: &Path, count: u64) -> Result<Range<u32>, Failure> {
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
        if chosen.len() > 1 && !self.pattern.is_numbered() && !self.destination.is_animated() {
            let remedy =
                "put a # in the output's name for the number, as in -o frame-###.png, or write a .gif or .apng";
            return Err(Failure::usage(format!("{} frames; {remedy}", has())));
        }
        Ok(chosen)
    }

    pub fn select(&self, input: &Path, count: u64) -> Result<Selection, Failure> {
        let frames = self.chosen(input, count)?;
        match self.shard {
            Some(shard) if frames.len() > 1 => Ok(Selection { frames: shard.of(frames), rows: None }),
            Some(_) if self.passes.is_some() => {
                Err(Failure::usage("passes are split by frames or inputs, and one picture of them cannot be"))
            }
            Some(_) if !self.destination.keeps_records() => {
                Err(Failure::usage("a shard of one picture is a region file, so its name must end in .png"))
            }
            rows => Ok(Selection { frames, rows }),
        }
    }

    pub fn cameras_path(&self, input: &Path) -> Option<PathBuf> {
        Some(self.saved_cameras.as_ref()?.path(input, 1))
    }

    /// Whether all the files of a frame are there.
    pub fn is_written(&self, input: &Path, frame: u32) -> bool {
        let of_passes = self.passes.iter().flat_map(|passes| passes.files.iter().map(|(_, pattern)| pattern));
        of_passes.chain([&self.pattern]).all(|pattern| pattern.path(input, frame).is_file())
    }

    /// Whether it is known, without loading the input, that there is nothing to draw.
    pub fn can_skip(&self, input: &Path) -> bool {
        let exists = |frame| self.is_written(input, frame);
        self.skip_existing
            && self.cameras_path(input).is_none_or(|path| path.is_file())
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
