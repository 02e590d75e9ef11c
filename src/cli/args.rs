//! The flags as they are typed. Their doc comments are the text of `--help`.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use super::values;
use crate::render::settings::{SAMPLES, SEGMENTS};

const EXAMPLES: &str = "\
Examples:
  tessray scene.rt -o out.png
  tessray model.obj -o thumb.png --size 512x512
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
    /// Time loading, building and drawing, and print the figures as JSON
    Bench(BenchArgs),
}

#[derive(clap::Args)]
pub(super) struct RenderArgs {
    /// An .rt scene, or an .obj model, which is framed and lit automatically
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// The picture to write: .png, .ppm or .bmp. A run of # is the frame number
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write <scene name>.bmp in the current folder, as miniRT does
    #[arg(long, conflicts_with = "output")]
    pub save: bool,
    /// Print what was drawn, and how long each step took
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(clap::Args)]
pub(super) struct BenchArgs {
    /// An .rt scene or an .obj model
    pub file: PathBuf,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value = "20", value_parser = values::count(values::FRAMES))]
    pub frames: u32,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(clap::Args)]
pub(super) struct JobArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::count(values::THREADS))]
    pub threads: Option<u32>,
    /// Show no warnings and no progress bar
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub picture: PictureArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub(super) struct PictureArgs {
    /// Width and height in pixels [default: the scene's R line, else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<(u32, u32)>,
    /// Which camera to use, from 1, in file order
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::count(1..=u32::MAX))]
    pub camera: u32,
    /// How pixels find what they see [default: hybrid]
    #[arg(long, ignore_case = true)]
    pub mode: Option<ModeArg>,
    /// Samples for every pixel; 1 turns anti-aliasing off [default: more than one at edges only]
    #[arg(long, value_name = "N", value_parser = values::count(SAMPLES))]
    pub samples: Option<u32>,
    /// Which normals light a surface [default: smooth, unless SMOOTH_SHADING=0]
    #[arg(long, ignore_case = true)]
    pub shading: Option<ShadingArg>,
    /// Segments round every curved shape [default: too many to see; 32 with flat shading]
    #[arg(long, value_name = "N", value_parser = values::count(SEGMENTS))]
    pub segments: Option<u32>,
    /// Ignore a mesh's own normals and groups, and smooth its edges up to this angle
    #[arg(long, value_name = "DEGREES", value_parser = values::crease)]
    pub crease: Option<f64>,
    /// Cast no shadows
    #[arg(long)]
    pub no_shadows: bool,
    /// See through triangles that face away from the camera
    #[arg(long)]
    pub cull_backfaces: bool,
    /// A plain background in place of the scene's, each part from 0 to 255
    #[arg(long, value_name = "R,G,B", value_parser = values::colour)]
    pub background: Option<[u8; 3]>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ModeArg {
    Hybrid,
    Trace,
    Raster,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ShadingArg {
    Smooth,
    Flat,
}
