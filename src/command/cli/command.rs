//! The command line as a whole.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use super::failure::Failure;
use super::flags::RenderArgs;
use super::subcommands::bench::BenchArgs;
use super::subcommands::check::CheckArgs;
use super::subcommands::compare::CompareArgs;
use super::subcommands::info::InfoArgs;
use super::subcommands::merge::MergeArgs;
use super::subcommands::probe::ProbeArgs;
use crate::formats::nearest;

const ABOUT: &str = "A fast CPU renderer for 3D models, miniRT scenes and rasterizer scripts";

pub(super) const USAGE: &str = "\
tessray FILE [OPTIONS]
       tessray FILE... -o PATH [OPTIONS]
       tessray check [--strict] [--json] FILE...
       tessray info [--json] FILE...
       tessray compare SCENE PICTURE [-o PATH] [--json]
       tessray probe FILE X,Y [--json]
       tessray bench FILE [--frames N]
       tessray merge PART... -o PATH
       tessray completions SHELL
       tessray man";

const SHORT_USAGE: &str = "\
tessray FILE [OPTIONS]             open the window
       tessray FILE... -o PATH [OPTIONS]  draw into files
       tessray COMMAND ...";

const AFTER_SHORT_HELP: &str = "`tessray --help` has all the flags, and examples.";

/// The arguments that `-h` lists.
const COMMON: [&str; 9] = ["files", "output", "terminal", "sheet", "quiet", "size", "mode", "background", "look"];

/// The flags whose value may be left out, so that it needs an `=`.
const WITH_OPTIONAL_VALUE: [&str; 4] = ["--edges", "--falloff", "--occlusion", "--terminal"];

/// Each paragraph becomes a section of the man page too.
pub(super) const AFTER_HELP: &str = "\
Examples:
  tessray scene.rt                                   open the window
  tessray scene.rt -o out.png                        render to a file; needs no display
  tessray scene.rt -o photo.png --mode path          global illumination
  tessray lab.in -o lab-##.png                       one picture for each display of a script
  tessray model.obj -o spin.gif --turntable 50       a model, framed, lit and turning
  tessray prints/ -o thumbs/{name}.png --size 256    thumbnails of a whole folder
  tessray part.stl --terminal                        a look with no display
  tessray compare scene.rt mine.bmp                  why your own program's picture differs
  tessray model.glb -o {pass}/###.png --views 100 --passes rgba,depth --save-cameras transforms.json
                                                     a data set for NeRF
  tessray scene.rt -o part-3.png --shard 3/8         one of eight jobs on a cluster
  tessray merge part-*.png -o out.png                join what they drew
  tessray check --strict scenes/*.rt                 hold scenes to miniRT's grammar

Environment:
  SMOOTH_SHADING  1 (the default) or 0, for flat shading
  TESSRAY_SIMD    avx512, avx2, sse4, neon or portable: the highest vector level to use
  NO_COLOR        messages without colour

Exit status:
  0    done, with or without warnings
  1    bad input, or a failure to write
  2    bad usage
  130  Ctrl+C";

#[derive(Parser)]
#[command(name = "tessray", version, about = ABOUT, long_about = env!("CARGO_PKG_DESCRIPTION"))]
#[command(override_usage = SHORT_USAGE)]
#[command(after_help = AFTER_SHORT_HELP, after_long_help = AFTER_HELP)]
#[command(mut_args = in_short_help_if_common)]
#[command(arg_required_else_help = true, disable_help_subcommand = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(super) struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub render: RenderArgs,
}

#[derive(Subcommand)]
// Only the chosen one has its flags set up, which shortens every run.
#[command(defer = true)]
pub(super) enum Command {
    /// Tell what is wrong with scenes and models, and draw nothing
    Check(CheckArgs),
    /// Tell a model's size and volume, and whether it is watertight
    Info(InfoArgs),
    /// Tell why another program's picture of a scene differs
    Compare(CompareArgs),
    /// Show every step from the matrices to one pixel's colour
    Probe(ProbeArgs),
    /// Time loading, building and drawing, and print the figures as JSON
    Bench(BenchArgs),
    /// Join region files into the whole picture
    Merge(MergeArgs),
    /// Print a script that makes a shell complete flags
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
    /// Print the manual page, in roff
    Man,
}

fn in_short_help_if_common(arg: Arg) -> Arg {
    let is_common = COMMON.contains(&arg.get_id().as_str());
    arg.hide_short_help(!is_common)
}

/// Refuses a first word that names no file, and is nearly the name of a command.
pub(super) fn check_spelling(first: &Path) -> Result<(), Failure> {
    let is_unknown = |word: &&str| {
        word.len() > 2 && word.chars().all(char::is_alphabetic) && !Command::has_subcommand(word) && !first.exists()
    };
    let Some(word) = first.to_str().filter(is_unknown) else { return Ok(()) };
    let command = Args::command();
    let names = command.get_subcommands().map(clap::Command::get_name);
    let Some(meant) = nearest(word.as_bytes(), names) else { return Ok(()) };
    Err(Failure::usage(format!("'{word}' is neither a file nor a command; did you mean `tessray {meant}`?")))
}

/// Refuses an input that names no file, and was meant as the value of the flag before it.
pub(super) fn check_optional_values(arguments: &[OsString]) -> Result<(), Failure> {
    for [flag, word] in arguments.array_windows() {
        let (Some(flag), Some(word)) = (flag.to_str(), word.to_str()) else { continue };
        if WITH_OPTIONAL_VALUE.contains(&flag) && !word.starts_with('-') && !Path::new(word).exists() {
            let joined = format!("{flag}={word}");
            if Args::try_parse_from(["tessray", "any.rt", &joined]).is_ok() {
                return Err(Failure::usage(format!("'{word}' is not a file; did you mean {joined}?")));
            }
        }
    }
    Ok(())
}
