//! The command line as a whole.

use clap::{Parser, Subcommand};

use super::args::RenderArgs;
use super::bench::BenchArgs;
use super::check::CheckArgs;
use super::probe::ProbeArgs;

const EXAMPLES: &str = "\
Examples:
  tessray scene.rt -o out.png
  tessray scene.rt -o photo.png --mode path
  tessray model.obj -o thumb.png --size 512x512
  tessray check --strict scenes/*.rt
  tessray bench scene.rt --frames 100";

#[derive(Parser)]
#[command(name = "tessray", version, about, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
pub(super) struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub render: RenderArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Tell what is wrong with scenes and models, and draw nothing
    Check(CheckArgs),
    /// Show every step from the matrices to one pixel's colour
    Probe(ProbeArgs),
    /// Time loading, building and drawing, and print the figures as JSON
    Bench(BenchArgs),
}
