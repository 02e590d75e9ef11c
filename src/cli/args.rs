//! The flags that several commands share, as they are typed. Their doc comments are the text of `--help`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::choices::{
    CylinderOriginArg, FovAxisArg, LookArg, MaterialsArg, ModeArg, ShadingArg, SpecularArg, TerminalArg, ToneArg,
    UpArg, ViewArg,
};
use super::destination::FRAMES_PER_SECOND;
use super::failure::Failure;
use super::values::{self, Backdrop, CameraChoice, EnvironmentChoice};
use crate::batch::{Pattern, Shard};
use crate::film::{Output, Region};
use crate::formats::{EXTENSIONS, STANDARD_STREAM};
use crate::render::settings::{BOUNCES, SAMPLES, SEGMENTS, SIDES};
use crate::scene::Point;

#[derive(clap::Args)]
pub(super) struct RenderArgs {
    /// A model, an .rt scene, an .in script, or a folder of them
    ///
    /// Models are .glb, .gltf, .obj, .stl, .ply, .3mf, .fbx and .off. - is standard input
    #[arg(value_name = "FILE", required_unless_present = "files_from", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Take more inputs from this list, one a line; - is standard input
    #[arg(long, value_name = "PATH", requires = "written")]
    pub files_from: Option<PathBuf>,
    /// The picture to write: .png, .jpg, .exr, .gif and more [default: open the window]
    ///
    /// The formats are .png, .ppm, .bmp, .jpg, .exr, .hdr, .npy, .gif and .apng; and .rt, for a scene round a model. A run
    /// of # is the frame number; {name}, {ext}, {dir} and {rel} are of the input; - is standard output
    #[arg(short, long, value_name = "PATH", group = "written")]
    pub output: Option<PathBuf>,
    /// The format to write, whatever the output's name is [default: by its extension; png for standard output]
    #[arg(long, value_name = "EXT", requires = "output", value_parser = values::extension(&values::OUTPUT_FORMATS))]
    pub format: Option<&'static str>,

    /// Draw in the terminal [default: the best way that it is known to take]
    #[arg(long, value_name = "WAY", group = "written", require_equals = true, ignore_case = true, conflicts_with_all = ["passes", "shard", "save_cameras"])]
    pub terminal: Option<Option<TerminalArg>>,

    /// Put all the pictures into one, in so many columns
    #[arg(long, value_name = "COLUMNS", requires = "written", conflicts_with_all = ["save", "passes", "region", "shard", "save_cameras"], value_parser = values::count(SIDES))]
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
pub(super) struct AnimationArgs {
    /// N frames of one whole turn of the model, or of the scene about its middle
    #[arg(long, value_name = "N", requires = "written", conflicts_with = "aimed", value_parser = values::count(values::FRAMES))]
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
pub(super) struct DataArgs {
    /// N frames, from orbits that lie evenly all round
    #[arg(long, value_name = "N", group = "aimed", requires = "written", conflicts_with_all = ["camera", "look", "animate"], value_parser = values::count(values::FRAMES))]
    pub views: Option<u32>,
    /// A frame for each camera of a NeRF or nerfstudio transforms.json
    #[arg(long, value_name = "PATH", group = "aimed", requires = "written", conflicts_with_all = ["camera", "look", "animate", "fov", "ortho"])]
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
#[command(next_help_heading = "Splitting a job")]
pub(super) struct SplitArgs {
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

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadingArgs {
    /// The format of the inputs, whatever their names are
    #[arg(long, value_name = "EXT", value_parser = values::extension(&EXTENSIONS))]
    pub input_format: Option<&'static str>,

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
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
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
    pub aim: AimArgs,
    #[command(flatten)]
    pub light: LightArgs,
    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub pose: PoseArgs,
    #[command(flatten)]
    pub path: PathArgs,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub(super) struct PictureArgs {
    /// Width and height in pixels, or one number for both [default: the scene's R line, else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<(u32, u32)>,
    /// Which camera to use, from 1, in file order; all gives a frame for each [default: 1; a model is framed]
    #[arg(long, value_name = "N|all", value_parser = values::camera)]
    pub camera: Option<CameraChoice>,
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
    /// Ignore a mesh's own normals and groups, and smooth its edges up to this angle; sharper ones are creases
    #[arg(long, value_name = "DEGREES", value_parser = values::crease)]
    pub crease: Option<f64>,
    /// The side of a model's points [default: 3]
    #[arg(long, value_name = "PIXELS", value_parser = values::mark_size)]
    pub point_size: Option<f64>,
    /// The width of a model's lines, of edges and of a wireframe [default: 1]
    #[arg(long, value_name = "PIXELS", value_parser = values::mark_size)]
    pub line_width: Option<f64>,
    /// Draw outlines, open borders and creases over the picture [default: black]
    #[arg(long, value_name = "R,G,B", require_equals = true, value_parser = values::colour)]
    pub edges: Option<Option<[u8; 3]>>,

    /// Cast no shadows
    #[arg(long)]
    pub no_shadows: bool,
    /// See through triangles that face away from the camera
    #[arg(long)]
    pub cull_backfaces: bool,
    /// In place of the scene's: a colour from 0 to 255, `transparent` or `environment`
    #[arg(long, value_name = "R,G,B|WORD", value_parser = values::backdrop)]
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

impl JobArgs {
    /// For a command that shows one view.
    pub fn one_view(&self) -> Result<(), Failure> {
        if self.picture.camera == Some(CameraChoice::All) {
            Err(Failure::usage("--camera all is for writing files with -o; here, give a number"))
        } else if self.model.look.len() > 1 {
            Err(Failure::usage("several sides after --look are for writing files with -o; here, give one"))
        } else {
            Ok(())
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "A camera of your own")]
pub(super) struct AimArgs {
    /// Look from this point, in the file's own coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, group = "aimed", conflicts_with_all = ["camera", "look"], value_parser = values::point)]
    pub eye: Option<Point>,
    /// Look at this point [default: the middle of the bounds]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "eye", value_parser = values::point)]
    pub target: Option<Point>,
    /// Look at the middle from these angles in degrees; 0,0 is the front, 90,0 the right and 0,90 the top
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, group = "aimed", conflicts_with_all = ["camera", "look"], value_parser = values::angles)]
    pub orbit: Option<[f64; 2]>,
    /// The horizontal field of view [default: 40]
    #[arg(long, value_name = "DEGREES", requires = "aimed", value_parser = values::field_of_view)]
    pub fov: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Materials and light")]
pub(super) struct LightArgs {
    /// How surfaces reflect light [default: pbr for a glTF or FBX model and with an environment, else phong]
    #[arg(long, ignore_case = true)]
    pub materials: Option<MaterialsArg>,
    /// The light from all round; a picture is an equirectangular .hdr or .exr [default: studio for a model]
    #[arg(long, value_name = "studio|none|R,G,B|PATH", value_parser = OsStringValueParser::new().try_map(values::environment))]
    pub environment: Option<EnvironmentChoice>,
    /// Turn the environment counter-clockwise, as seen from above
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::degrees)]
    pub environment_rotation: Option<f64>,
    /// Multiply the environment's light
    #[arg(long, value_name = "X", value_parser = values::strength)]
    pub environment_strength: Option<f64>,
    /// Multiply a model's own lights, as they are written [default: they are metered]
    #[arg(long, value_name = "X", value_parser = values::strength)]
    pub light_strength: Option<f64>,
    /// Dim the light from all round where things are within D of each other [default D: half the scene's size]
    #[arg(long, value_name = "D", require_equals = true, value_parser = values::positive)]
    pub occlusion: Option<Option<f64>>,
    /// Under pbr and in path mode, each stop doubles the light; a negative one halves it
    #[arg(long, value_name = "STOPS", default_value = "0", allow_hyphen_values = true, value_parser = values::stops)]
    pub exposure: f32,
    /// How those fit bright light into the picture [default: neutral for a pbr model, else none]
    #[arg(long, ignore_case = true)]
    pub tone: Option<ToneArg>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Bare models")]
pub(super) struct ModelArgs {
    /// The side from which a model is seen; several give a frame each [default: iso]
    #[arg(long, value_name = "SIDE,...", value_delimiter = ',', ignore_case = true)]
    pub look: Vec<LookArg>,
    /// The axis of a model that points up [default: y; z for STL and 3MF]
    #[arg(long, ignore_case = true)]
    pub up: Option<UpArg>,
    /// Show a model without perspective
    #[arg(long)]
    pub ortho: bool,
    /// One colour in place of a model's materials, each part from 0 to 255
    #[arg(long, alias = "color", value_name = "R,G,B", value_parser = values::colour)]
    pub colour: Option<[u8; 3]>,
    /// Stand a model on a floor that shows only its shadow; the background is then white
    #[arg(long)]
    pub floor: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scenes and clips of a model")]
pub(super) struct PoseArgs {
    /// Which of its scenes, from 1 [default: the file's own choice]
    #[arg(long, value_name = "N", value_parser = values::count(1..=u32::MAX))]
    pub scene: Option<u32>,
    /// The clip of this name, or else of this number, from 1 [default: the first, with --time or --animate]
    #[arg(long, value_name = "NAME|N")]
    pub animation: Option<String>,
    /// The pose at this time of the clip [default: 0 with --animation; otherwise the rest pose]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Path mode")]
pub(super) struct PathArgs {
    /// Smooth the noise away
    #[arg(long)]
    pub denoise: bool,
    /// The most light that a sample may carry, where 1 is white; removes bright specks
    #[arg(long, value_name = "X", value_parser = values::positive)]
    pub clamp: Option<f64>,
}
