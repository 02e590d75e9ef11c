//! The flags of every command that draws: how a file is read, and how its picture looks.

use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::choices::{
    CylinderOriginArg, FovAxisArg, LookArg, MaterialsArg, ModeArg, ShadingArg, SpecularArg, ToneArg, UpArg, ViewArg,
};
use super::threads::ThreadArgs;
use super::values::{self, Backdrop, CameraChoice, EnvironmentChoice};
use crate::command::cli::failure::Failure;
use crate::engine::render::settings::{BOUNCES, SAMPLES, SEGMENTS};
use crate::formats::EXTENSIONS;
use crate::scene::Point;

#[derive(clap::Args)]
pub(crate) struct JobArgs {
    #[command(flatten)]
    pub threads: ThreadArgs,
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
#[command(next_help_heading = "Picture")]
pub(crate) struct PictureArgs {
    /// Width and height in pixels, or one number for both [default: the scene's R line, else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<(u32, u32)>,
    /// Which camera to use, from 1, in file order; all gives a frame for each [default: 1; a model is framed]
    #[arg(long, value_name = "N|all", value_parser = values::camera)]
    pub camera: Option<CameraChoice>,
    /// How pixels find what they see [default: hybrid; raster for a script]
    #[arg(long, ignore_case = true)]
    pub mode: Option<ModeArg>,
    /// Samples for every pixel; 1 turns anti-aliasing off [default: more at edges only; in path mode, 256]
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
    /// A colour from 0 to 255, `transparent` or `environment`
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

#[derive(clap::Args)]
#[command(next_help_heading = "A camera of your own")]
pub(crate) struct AimArgs {
    /// Look from this point, in the file's own coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, group = "aimed")]
    #[arg(conflicts_with_all = ["camera", "look"], value_parser = values::point)]
    pub eye: Option<Point>,
    /// Look at this point [default: the middle of the bounds]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, requires = "eye", value_parser = values::point)]
    pub target: Option<Point>,
    /// Look at the middle from these angles in degrees; 0,0 is the front, 90,0 the right and 0,90 the top
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, group = "aimed")]
    #[arg(conflicts_with_all = ["camera", "look"], value_parser = values::angles)]
    pub orbit: Option<[f64; 2]>,
    /// The horizontal field of view [default: 40]
    #[arg(long, value_name = "DEGREES", requires = "aimed", value_parser = values::field_of_view)]
    pub fov: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Materials and light")]
pub(crate) struct LightArgs {
    /// How surfaces reflect light [default: pbr for a glTF or FBX model and with an environment, else phong]
    #[arg(long, ignore_case = true)]
    pub materials: Option<MaterialsArg>,
    /// The light from all round; a picture is an equirectangular .hdr or .exr [default: studio for a model]
    #[arg(long, value_name = "studio|none|R,G,B|PATH")]
    #[arg(value_parser = OsStringValueParser::new().try_map(values::environment))]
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
pub(crate) struct ModelArgs {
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
pub(crate) struct PoseArgs {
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
pub(crate) struct PathArgs {
    /// Smooth the noise away
    #[arg(long)]
    pub denoise: bool,
    /// The most light that a sample may carry, where 1 is white; removes bright specks
    #[arg(long, value_name = "X", value_parser = values::positive)]
    pub clamp: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadingArgs {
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
