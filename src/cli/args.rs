//! The flags that several commands share, as they are typed. Their doc comments are the text of `--help`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::failure::Failure;
use super::values::{self, Backdrop};
use crate::render::settings::{BOUNCES, SAMPLES, SEGMENTS};

#[derive(clap::Args)]
pub(super) struct RenderArgs {
    /// An .rt scene, or an .obj model, which is framed and lit automatically
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// The picture to write: .png, .ppm, .bmp, .jpg, .exr or .hdr. A run of # is the frame number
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

impl RenderArgs {
    pub fn window_file(&self) -> Result<PathBuf, Failure> {
        self.file
            .clone()
            .ok_or_else(|| Failure::usage("the window shows one file; for several, name an output with -o"))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadingArgs {
    /// Flip the picture left to right, as a renderer with a left-handed world shows it
    #[arg(long)]
    pub left_handed: bool,
    /// Which side of the picture a camera's field of view spans
    #[arg(long, ignore_case = true, default_value = "horizontal")]
    pub fov_axis: FovAxisArg,
    /// Which point of a cylinder its position gives
    #[arg(long, ignore_case = true, default_value = "centre")]
    pub cylinder_origin: CylinderOriginArg,
    /// Count a mesh, library or texture outside this folder as missing
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Make every warning an error
    #[arg(long)]
    pub deny_warnings: bool,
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
    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub path: PathArgs,
    #[command(flatten)]
    pub reading: ReadingArgs,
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
    /// How pixels find what they see [default: hybrid; raster for a script]
    #[arg(long, ignore_case = true)]
    pub mode: Option<ModeArg>,
    /// Samples for every pixel; 1 turns anti-aliasing off [default: more at edges only; in path mode, enough]
    #[arg(long, value_name = "N", value_parser = values::count(SAMPLES))]
    pub samples: Option<u32>,
    /// Which normals light a surface [default: smooth, unless SMOOTH_SHADING=0; flat for a script]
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
    /// A plain background in place of the scene's, each part from 0 to 255; or none
    #[arg(long, value_name = "R,G,B|transparent", value_parser = values::backdrop)]
    pub background: Option<Backdrop>,
    /// What a pixel shows
    #[arg(long, ignore_case = true, default_value = "lit")]
    pub view: ViewArg,
    /// The shape of highlights
    #[arg(long, ignore_case = true, default_value = "phong")]
    pub specular: SpecularArg,
    /// Make light fade as (D/r)² [default D: the light's distance from the middle of the scene]
    #[arg(long, value_name = "D", require_equals = true, value_parser = values::positive)]
    pub falloff: Option<Option<f64>>,
    /// The most mirror, glass or path bounces [default: 8; no limit in path mode]
    #[arg(long, value_name = "N", value_parser = values::count(BOUNCES))]
    pub bounces: Option<u32>,
    /// Picks the noise; the same seed gives the same picture
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Bare models")]
pub(super) struct ModelArgs {
    /// The side from which a model is seen
    #[arg(long, ignore_case = true, default_value = "iso")]
    pub look: LookArg,
    /// The axis of a model that points up [default: y; z for STL]
    #[arg(long, ignore_case = true)]
    pub up: Option<UpArg>,
    /// Show a model without perspective
    #[arg(long)]
    pub ortho: bool,
    /// One colour in place of a model's materials, each part from 0 to 255
    #[arg(long, alias = "color", value_name = "R,G,B", value_parser = values::colour)]
    pub colour: Option<[u8; 3]>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Path mode")]
pub(super) struct PathArgs {
    /// Each stop doubles the light; a negative one halves it
    #[arg(long, value_name = "STOPS", default_value = "0", allow_hyphen_values = true, value_parser = values::stops)]
    pub exposure: f32,
    /// How bright light is fitted into the picture
    #[arg(long, ignore_case = true, default_value = "none")]
    pub tone: ToneArg,
    /// The most light that a sample may carry, where 1 is white; removes bright specks
    #[arg(long, value_name = "X", value_parser = values::positive)]
    pub clamp: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum FovAxisArg {
    Horizontal,
    Vertical,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum CylinderOriginArg {
    #[value(alias = "center")]
    Centre,
    Base,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LookArg {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    Iso,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum UpArg {
    Y,
    Z,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ModeArg {
    Hybrid,
    Trace,
    Raster,
    Path,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ViewArg {
    Lit,
    Normals,
    Depth,
    Ids,
    Wireframe,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum SpecularArg {
    Phong,
    Blinn,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ToneArg {
    None,
    Aces,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ShadingArg {
    Smooth,
    Flat,
}
