//! `tessray merge`: region files into one picture.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::film::Region;
use crate::command::cli::destination::{Destination, FRAMES_PER_SECOND};
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::ThreadArgs;
use crate::command::cli::printing::{Progress, report};
use crate::command::cli::signals::Interrupt;
use crate::engine::render::RenderError;
use crate::engine::render::settings::MOST_PIXELS;
use crate::output::{Draft, ImageFormat, MergeError, Mosaic};

/// Each thread holds one strip, of at most 8 MiB.
const STRIP_ROWS: u32 = 32;

#[derive(clap::Args)]
pub(crate) struct MergeArgs {
    /// PNG files that --shard or --region wrote, in any order. They may overlap
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// The picture to write. Only .png and .ppm can have more than 2^28 pixels
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Show no warnings and no progress bar
    #[arg(short, long)]
    quiet: bool,
}

pub(crate) fn run(args: &MergeArgs, interrupt: &Interrupt) -> Result<(), Failure> {
    let destination = |transparent| Destination::of(&args.output, transparent, FRAMES_PER_SECOND);
    destination(false)?;
    let failure = |error| failure(error, &args.output);
    let mosaic = Mosaic::new(&args.parts).map_err(failure)?;
    let destination = destination(mosaic.has_alpha)?;
    destination.check_size(mosaic.area.size)?;
    if destination.holds_floats() && !args.quiet {
        let help = "for floats, draw the whole picture in one job";
        report::warning("region files have 8 bits, so the merged picture holds no more than they do", help);
    }
    args.threads.start()?;
    interrupt.tidy_up_first()?;
    if let Some(format) = destination.in_strips() {
        return stream(mosaic, format, &args.output, &Progress::start(args.quiet)).map_err(failure);
    }
    if mosaic.area.pixels() > MOST_PIXELS {
        return Err(Failure::usage("only .png and .ppm can have more than 2^28 pixels"));
    }
    let height = mosaic.area.size[1];
    let mut whole = mosaic.strips(height);
    whole
        .try_for_each(|image| destination.save(&args.output, &image?, None).map_err(MergeError::Write))
        .map_err(failure)
}

fn stream(mosaic: Mosaic, format: ImageFormat, output: &Path, progress: &Progress) -> Result<(), MergeError> {
    let draft = Draft::new(output).map_err(MergeError::Write)?;
    let area = mosaic.area;
    format.reserve(&draft.file, area);
    let writer = format.strip_writer(&draft.file, area, mosaic.has_alpha, None).map_err(MergeError::Write)?;
    mosaic.strips(STRIP_ROWS).par_bridge().try_for_each(|strip| {
        let strip = strip?;
        progress.advance_to(strip.corner[1] as f32 / area.size[1] as f32);
        writer.write(&strip, 0..strip.height).map_err(MergeError::Write)
    })?;
    writer.finish().map_err(MergeError::Write)?;
    draft.finish().map_err(MergeError::Write)
}

fn failure(error: MergeError, output: &Path) -> Failure {
    match error {
        MergeError::Unreadable(part, cause) => Failure::problem(
            format!("cannot merge {}: {cause}", part.display()),
            "a part is a PNG file as --shard or --region wrote it",
        ),
        MergeError::Foreign { part, first, difference } => Failure::problem(
            format!("{} does not belong with {}: {difference}", part.display(), first.display()),
            "delete whichever is out of date, and draw it again as the others were",
        ),
        MergeError::Gap(Region { corner: [x, y], size: [width, height] }) => Failure::problem(
            format!("there is a gap: no part holds the region {x},{y},{width},{height}"),
            "name the missing part too, or draw it with --shard or --region",
        ),
        MergeError::OutOfMemory => Failure::problem(RenderError::OutOfMemory, "write .png or .ppm, which take little"),
        MergeError::Write(error) => Failure::unwritten(output, &error),
    }
}
