//! The flags of `tessray FILE...` alone: where the pictures go, and which of them are drawn.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::ValueHint;

use super::choices::TerminalArg;
use super::job::JobArgs;
use super::values;
use crate::base::film::{Output, Region};
use crate::command::batch::{Pattern, Shard};
use crate::command::cli::destination::FRAMES_PER_SECOND;
use crate::command::cli::failure::Failure;
use crate::engine::render::settings::SIDES;
use crate::formats::STANDARD_STREAM;

#[derive(clap::Args)]
pub(crate) struct RenderArgs {
    /// A model, an .rt scene, an .in script, or a folder of them
    ///
    /// Models are .glb, .gltf, .obj, .stl, .ply, .3mf, .fbx and .off. - is standard input
    #[arg(value_name = "FILE", required_unless_present = "files_from", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Take more inputs from this list, one a line; - is standard input
    #[arg(long, value_name = "PATH", requires = "written")]
    pub files_from: Option<PathBuf>,
    /// The picture to write: .png, .jpg, .gif and more [default: open a window]
    ///
    /// The formats are .png, .ppm, .bmp, .jpg, .exr, .hdr, .npy, .gif and .apng; and .rt, for a scene round a model.
    /// A run of # is the frame number; {name}, {ext}, {dir} and {rel} are of the input, and {pass} is of --passes.
    /// The name - is standard output
    #[arg(short, long, value_name = "PATH", group = "written")]
    pub output: Option<PathBuf>,
    /// The format to write, whatever the output's name is [default: by its extension; png for standard output]
    #[arg(long, value_name = "EXT", requires = "output", value_parser = values::extension(&values::OUTPUT_FORMATS))]
    pub format: Option<&'static str>,
    /// Draw in the terminal [default: the best way that it is known to take]
    #[arg(long, value_name = "WAY", group = "written", require_equals = true, ignore_case = true)]
    #[arg(conflicts_with_all = ["passes", "shard", "save_cameras"])]
    pub terminal: Option<Option<TerminalArg>>,
    /// Put all the pictures into one, in so many columns
    #[arg(long, value_name = "COLUMNS", requires = "written", value_parser = values::count(SIDES))]
    #[arg(conflicts_with_all = ["save", "passes", "region", "shard", "save_cameras"])]
    pub sheet: Option<u32>,
    /// Write the input's name, or the view, under each picture of a sheet
    #[arg(long, requires = "sheet")]
    pub captions: bool,
    /// Write <scene name>.bmp in the current folder, as miniRT does
    #[arg(long, group = "written")]
    pub save: bool,
    /// Print what was drawn, and how long each step took
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub job: JobArgs,
    #[command(flatten)]
    pub animation: AnimationArgs,
    #[command(flatten)]
    pub data: DataArgs,
    #[command(flatten)]
    pub split: SplitArgs,
}

impl RenderArgs {
    pub fn opens_the_window(&self) -> bool {
        self.output.is_none() && !self.save && self.terminal.is_none()
    }

    /// The frames in a second, if clips are to be played.
    pub fn played_fps(&self) -> Option<f64> {
        self.animation.animate.then_some(self.animation.fps)
    }

    /// The output as it is named.
    pub fn pattern(&self) -> Pattern {
        Pattern(self.output.clone().unwrap_or_else(|| if self.save { "{name}.bmp" } else { STANDARD_STREAM }.into()))
    }

    /// A name that tells the output's format.
    pub fn telling_name(&self) -> PathBuf {
        let pattern = self.pattern();
        match self.format.or(pattern.is_standard_output().then_some("png")) {
            Some(extension) => format!("{}.{extension}", pattern.0.display()).into(),
            None => pattern.0,
        }
    }

    pub fn window_file(&self) -> Result<PathBuf, Failure> {
        self.job.one_view()?;
        match &self.files[..] {
            [file] if !file.is_dir() => Ok(file.clone()),
            _ => Err(Failure::usage("the window shows one file; for several, name an output, as in -o {name}.png")),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
pub(crate) struct AnimationArgs {
    /// N frames of one whole turn of the model, or of the scene about its middle
    #[arg(long, value_name = "N", requires = "written")]
    #[arg(conflicts_with = "aimed", value_parser = values::count(values::FRAMES))]
    pub turntable: Option<u32>,
    /// A frame for each step of the model's clip, at --fps. In the window it starts playing
    #[arg(long, conflicts_with_all = ["turntable", "time"])]
    pub animate: bool,
    /// Only these frames, from 1, with both ends included; or one frame
    #[arg(long, value_name = "A..B", requires = "written", value_parser = values::frames)]
    pub frames: Option<RangeInclusive<u32>>,
    /// How many frames a second has, in a GIF or APNG and under --animate
    #[arg(long, value_name = "N", default_value_t = FRAMES_PER_SECOND, value_parser = values::frames_per_second)]
    pub fps: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Data sets")]
pub(crate) struct DataArgs {
    /// N frames, from orbits that lie evenly all round
    #[arg(long, value_name = "N", group = "aimed", requires = "written")]
    #[arg(conflicts_with_all = ["camera", "look", "animate"], value_parser = values::count(values::FRAMES))]
    pub views: Option<u32>,
    /// A frame for each camera of a NeRF or nerfstudio transforms.json
    #[arg(long, value_name = "PATH", group = "aimed", requires = "written")]
    #[arg(conflicts_with_all = ["camera", "look", "animate", "fov", "ortho"])]
    pub cameras: Option<PathBuf>,
    /// Write the cameras of all frames as such a file; {name} is the input's name
    #[arg(long, value_name = "PATH", requires = "written")]
    pub save_cameras: Option<PathBuf>,
    /// What to write of each frame: rgb, rgba, linear, albedo, depth, normals, positions, ids, triangles, barycentrics
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', requires = "written", value_parser = values::pass)]
    pub passes: Vec<Output>,
    /// A PNG holds depth times K, in 16 bits
    #[arg(long, value_name = "K", default_value = "1000", value_parser = values::positive)]
    pub depth_scale: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Splitting and resuming a job")]
pub(crate) struct SplitArgs {
    /// Only these pixels, from the top left. A PNG records its place, for `tessray merge`
    #[arg(long, value_name = "X,Y,W,H", requires = "written", value_parser = values::region)]
    pub region: Option<Region>,
    /// Share K of N: of the inputs if there are several, else of the frames, else of the rows
    #[arg(long, value_name = "K/N", requires = "written", value_parser = values::shard)]
    pub shard: Option<Shard>,
    /// Do not draw a picture whose file is already there
    #[arg(long, requires = "written")]
    pub skip_existing: bool,
    /// Do not draw a picture whose file is at least as new as its input
    #[arg(long, requires = "written")]
    pub update: bool,
}
