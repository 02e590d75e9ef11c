//! The lines `sun`, `spot` and `environment`. Other dialects use these words too, so a line must fit exactly.

use std::path::{Path, PathBuf};

use crate::assets::environment::Sky;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::files::names::ends_with;
use crate::formats::files::scene_search::{find_from_scene, look_up_help};
use crate::formats::readers::rt::syntax::{Field, Liberty, Line};
use crate::formats::{Files, PANORAMA_HELP, read_panorama};
use crate::scene::{Direction, Environment, Light, LightKind, MAX_MAGNITUDE, Rgb, STRENGTHS, direction_of};

/// The share of a spot's cone over which it fades, unless its line says.
const USUAL_BLEND: f64 = 0.15;

/// What `parse` makes of all the fields, or else a warning.
pub(crate) fn exactly<T>(line: &mut Line, parse: impl FnOnce(&mut Line) -> Option<T>) -> Option<T> {
    let parsed = parse(line);
    if parsed.is_none() {
        let help = format!("write `{}`", line.usage);
        line.warn(
            Liberty::OtherDialect(line.usage),
            line.identifier,
            "has other fields than tessray's, so the line is skipped",
            &help,
        );
        line.options.clear();
    }
    line.rest = &[];
    parsed
}

pub(crate) fn sun(line: &mut Line) -> Option<Light> {
    let [way, ratio, rest @ ..] = line.rest else { return None };
    Some(Light { line: line.number, ..Light::sun(direction(way)?, share(ratio)?, colour_if_any(rest)?) })
}

pub(crate) fn spot(line: &mut Line) -> Option<Light> {
    let [position, way, angle, ratio, rest @ ..] = line.rest else { return None };
    let light = Light::point(position.triple()?.into(), share(ratio)?, colour_if_any(rest)?);
    let direction = direction(way)?;
    let outer = angle.number().filter(|&degrees| degrees > 0.0 && degrees <= 360.0)? / 2.0;
    let inner = outer * (1.0 - line.option_within("blend", 0.0..=1.0).unwrap_or(USUAL_BLEND));
    let kind = LightKind::Spot { direction, inner, outer };
    Some(Light { kind, radius: line.option_length("radius"), line: line.number, ..light })
}

fn direction(field: &Field) -> Option<Direction> {
    direction_of(field.triple()?.into())
}

fn share(field: &Field) -> Option<f32> {
    field.number().filter(|ratio| (0.0..=1.0).contains(ratio)).map(|ratio| ratio as f32)
}

fn colour(field: &Field) -> Option<Rgb> {
    let levels = field.triple().filter(|levels| levels.iter().all(|level| (0.0..=255.0).contains(level)))?;
    Some(levels.map(|level| (level / 255.0) as f32))
}

fn colour_if_any(fields: &[Field]) -> Option<Rgb> {
    match fields {
        [] => Some([1.0; 3]),
        [field] => colour(field),
        _ => None,
    }
}

/// An `environment` line, whose picture is yet to be read.
pub(crate) struct EnvironmentLine<'a> {
    environment: Environment,
    number: usize,
    text: &'a [u8],
    source: Field<'a>,
}

impl<'a> EnvironmentLine<'a> {
    pub fn parse(line: &mut Line, text: &'a [u8]) -> Option<Self> {
        let [source] = line.rest else { return None };
        let sky = match &source.unquoted().to_ascii_lowercase()[..] {
            b"studio" => Some(Sky::Studio),
            b"none" => Some(Sky::even([0.0; 3])),
            name if ends_with(name, ".hdr") || ends_with(name, ".exr") => None,
            _ => Some(Sky::even(colour(source)?)),
        };
        let environment = Environment {
            sky,
            degrees: line.option_within("rotation", -MAX_MAGNITUDE..=MAX_MAGNITUDE),
            strength: line.option_within("strength", STRENGTHS).map(|strength| strength as f32),
        };
        let source = Field::within(text, source.span.clone());
        Some(Self { environment, number: line.number, text, source })
    }

    /// Without its picture, for when another stands in place of that.
    pub fn unread(self) -> Environment {
        self.environment
    }

    pub fn load(
        self,
        files: &Files,
        scene: &Path,
        named_files: &mut Vec<PathBuf>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Environment {
        if self.environment.sky.is_some() {
            return self.environment;
        }
        let name = self.source.unquoted();
        let file = find_from_scene(files, scene, name);
        named_files.extend(file.clone());
        let (message, help) = match file.map(|file| read_panorama(files, &file)) {
            Some(Ok(sky)) => return Environment { sky: Some(sky), ..self.environment },
            Some(Err(cause)) => {
                (format!("the environment {} is left out: {cause}", quoted(name)), PANORAMA_HELP.to_owned())
            }
            None => (
                format!("cannot find the environment {}, so it is left out", quoted(name)),
                look_up_help(files, scene, name),
            ),
        };
        warnings.push(Diagnostic::warning(scene, message).at(self.number, self.text, self.source.span).with_help(help));
        self.environment
    }
}
