//! Raw flags, turned once into settings.

use std::env;
use std::path::Path;

use super::choices::{
    CylinderOriginArg, FovAxisArg, LookArg, MaterialsArg, ModeArg, ShadingArg, SpecularArg, ToneArg, UpArg, ViewArg,
};
use super::job::{JobArgs, LightArgs, PoseArgs, ReadingArgs};
use super::values::{self, Backdrop, CameraChoice, EnvironmentChoice};
use crate::assets::environment::Sky;
use crate::base::film::Tone;
use crate::command::cli::failure::Failure;
use crate::engine::render::{Mode, Settings, Shading};
use crate::engine::shade::Show;
use crate::engine::world::Specular;
use crate::formats::{self, Choice, Files, PANORAMA_HELP, Reading, read_panorama};
use crate::scene::{Aim, Environment, Lighting, Materials, Side, Staging, Station, Up, rgb_from_bytes};

pub(crate) const FIELD_OF_VIEW: f64 = 40.0;

/// Also puts `--root` into force.
pub(crate) fn reading(args: &ReadingArgs, pose: &PoseArgs) -> Result<Reading, Failure> {
    if let Some(root) = &args.root {
        formats::confine_named_files(root)
            .map_err(|error| Failure::usage(format!("cannot use '{}' for --root: {error}", root.display())))?;
    }
    Ok(Reading {
        format: args.input_format,
        cylinders_from_base: args.cylinder_origin == CylinderOriginArg::Base,
        left_handed: args.left_handed,
        fov_is_vertical: args.fov_axis == FovAxisArg::Vertical,
        deny_warnings: args.deny_warnings,
        choice: Choice {
            scene: pose.scene.map(|number| number as usize),
            animation: pose.animation.clone(),
            time: pose.time,
            may_play: false,
        },
        ..Reading::default()
    })
}

/// Like [`reading`], with the flags that only a drawing command has.
pub(crate) fn reading_for(args: &JobArgs) -> Result<Reading, Failure> {
    Ok(Reading { crease: args.picture.crease, lighting: lighting(&args.light)?, ..reading(&args.reading, &args.pose)? })
}

fn lighting(args: &LightArgs) -> Result<Lighting, Failure> {
    let sky = |choice: &EnvironmentChoice| match choice {
        EnvironmentChoice::Studio => Ok(Sky::Studio),
        EnvironmentChoice::Even(rgb) => Ok(Sky::even(rgb_from_bytes(*rgb))),
        EnvironmentChoice::File(path) => read_panorama(&Files::Disk, path).map_err(|cause| {
            Failure::problem(format!("cannot use {} as the environment: {cause}", path.display()), PANORAMA_HELP)
        }),
    };
    Ok(Lighting {
        materials: args.materials.map(|materials| match materials {
            MaterialsArg::Phong => Materials::Phong,
            MaterialsArg::Pbr => Materials::Pbr,
        }),
        environment: Environment {
            sky: args.environment.as_ref().map(sky).transpose()?,
            degrees: args.environment_rotation,
            strength: args.environment_strength.map(|strength| strength as f32),
        },
        light_strength: args.light_strength,
    })
}

/// Under `--animate`, a model starts from the first pose of its clip.
pub(crate) fn played(mut reading: Reading, is_played: bool) -> Reading {
    reading.choice.time = reading.choice.time.or(is_played.then_some(0.0));
    reading
}

pub(crate) fn staging(JobArgs { model, picture, aim, .. }: &JobArgs) -> Staging {
    let from_eye = aim.eye.map(|eye| Station::Eye { eye, target: aim.target });
    let from_orbit = aim.orbit.map(|[azimuth, elevation]| Station::Orbit { azimuth, elevation });
    Staging {
        side: model.look.first().map_or(Side::Iso, side),
        sides_alike: model.look.iter().fold(0, |bits, look| bits | side(look).bit()),
        up: model.up.map(|up| match up {
            UpArg::Y => Up::Y,
            UpArg::Z => Up::Z,
        }),
        ortho: model.ortho,
        colour: model.colour.map(rgb_from_bytes),
        own_cameras_first: picture.camera.is_some(),
        is_side_given: !model.look.is_empty(),
        keeps_materials: matches!(picture.view, ViewArg::Albedo),
        aim: from_eye.or(from_orbit).map(|station| Aim { station, fov: aim.fov.unwrap_or(FIELD_OF_VIEW) }),
        has_floor: model.floor,
        ..Staging::default()
    }
}

pub(crate) fn side(look: &LookArg) -> Side {
    match look {
        LookArg::Front => Side::Front,
        LookArg::Back => Side::Back,
        LookArg::Left => Side::Left,
        LookArg::Right => Side::Right,
        LookArg::Top => Side::Top,
        LookArg::Bottom => Side::Bottom,
        LookArg::Iso => Side::Iso,
    }
}

pub(crate) fn for_file(file: &Path, reading: &Reading, settings: Settings, args: &JobArgs) -> Settings {
    if formats::names_a_script(&reading.telling_name(file)) { for_script(settings, args) } else { settings }
}

/// A script is flat-shaded and has no shadows, unless a flag says otherwise.
pub(crate) fn for_script(settings: Settings, JobArgs { picture, .. }: &JobArgs) -> Settings {
    Settings {
        mode: picture.mode.map_or(Mode::Raster, |_| settings.mode),
        shading: picture.shading.map_or(Shading::Flat, |_| settings.shading),
        ..settings
    }
}

pub(crate) fn from_flags(JobArgs { picture, path, light, aim, .. }: &JobArgs) -> Result<Settings, Failure> {
    if path.denoise && !matches!(picture.mode, Some(ModeArg::Path)) {
        return Err(Failure::usage("--denoise is for the noise of path mode; add --mode path"));
    }
    if aim.eye.is_some() && aim.eye == aim.target {
        return Err(Failure::usage("--eye and --target are the same point, so there is no way to look"));
    }
    let settings = Settings {
        size: picture.size,
        camera: match picture.camera {
            Some(CameraChoice::Number(number)) => number as usize - 1,
            None | Some(CameraChoice::All) => 0,
        },
        mode: match picture.mode {
            None | Some(ModeArg::Hybrid) => Mode::Hybrid,
            Some(ModeArg::Trace) => Mode::Trace,
            Some(ModeArg::Raster) => Mode::Raster,
            Some(ModeArg::Path) => Mode::Path,
        },
        samples: picture.samples,
        shading: match picture.shading {
            Some(ShadingArg::Smooth) => Shading::Smooth,
            Some(ShadingArg::Flat) => Shading::Flat,
            None => {
                values::smooth_shading(&env::var_os("SMOOTH_SHADING").unwrap_or_default()).map_err(Failure::usage)?
            }
        },
        segments: picture.segments,
        shadows: !picture.no_shadows,
        cull_backfaces: picture.cull_backfaces,
        show: match picture.view {
            ViewArg::Lit => Show::Lit,
            ViewArg::Normals => Show::Normals,
            ViewArg::Depth => Show::Depth,
            ViewArg::Ids => Show::Ids,
            ViewArg::Wireframe => Show::Wireframe,
            ViewArg::WireframeAll => Show::WireframeAll,
            ViewArg::Outline => Show::Outline,
            ViewArg::Albedo => Show::Albedo,
        },
        specular: match picture.specular {
            SpecularArg::Phong => Specular::Phong,
            SpecularArg::Blinn => Specular::Blinn,
            SpecularArg::None => Specular::None,
        },
        bounces: picture.bounces,
        seed: picture.seed,
        point_size: picture.point_size.unwrap_or(Settings::default().point_size),
        line_width: picture.line_width.unwrap_or(Settings::default().line_width),
        edges: picture.edges.map(|rgb| rgb_from_bytes(rgb.unwrap_or_default())),
        edge_crease: picture.crease.unwrap_or(Settings::default().edge_crease),
        exposure: light.exposure,
        tone: light.tone.map(|tone| match tone {
            ToneArg::None => Tone::None,
            ToneArg::Aces => Tone::Aces,
            ToneArg::Neutral => Tone::Neutral,
        }),
        occlusion: light.occlusion,
        denoise: path.denoise,
        clamp: path.clamp.map(|most| most as f32),
        ..Settings::default()
    };
    let settings = match picture.falloff {
        Some(distance) => settings.falloff(distance),
        None => settings,
    };
    Ok(match picture.background {
        Some(Backdrop::Colour(rgb)) => settings.background(rgb),
        Some(Backdrop::Transparent) => settings.transparent(true),
        Some(Backdrop::Environment) => settings.show_environment(true),
        None => settings,
    })
}
