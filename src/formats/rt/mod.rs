//! miniRT scenes of both editions, read as people write them. `docs/rt-format.md` gives the grammar.

mod advice;
mod faults;
mod fields;
mod fitting;
mod lighting;
mod line;
mod look;
mod maps;
mod meshes;
mod models;
#[cfg(test)]
mod option_tests;
mod options;
#[cfg(test)]
mod property_tests;
#[cfg(feature = "window")]
pub(super) mod rewrite;
mod shapes;
mod slips;
mod strict;
#[cfg(test)]
mod tests;
mod writing;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::lighting::EnvironmentLine;
use self::line::{Liberty, Line, Warnings};
use self::look::Look;
use self::maps::{Maps, NamedMap};
use self::meshes::MeshLine;
use super::pictures::Pictures;
use super::text::lines;
use super::{Content, Opened, Reading};
use crate::diagnostic::{Diagnostic, MAX_ERRORS, quoted};
use crate::scene::{
    Ambient, Axis, Backdrop, Background, Camera, Description, Direction, Light, Lighting, MAX_LIGHTS, MAX_OBJECTS,
    Materials, Object, Projection, Rgb, Shape, Vector, direction_of,
};

pub(crate) use self::writing::text_of_stage;

const MAX_SIDE: u32 = 16_384;
const WHITE: Rgb = [1.0; 3];

#[derive(Clone, Copy)]
enum Element {
    Size,
    Ambient,
    Background,
    Camera,
    Light,
    AimedLight(fn(&mut Line) -> Option<Light>),
    Environment,
    Shape(fn(&mut Line) -> shapes::Parsed),
    Mesh,
}

impl Element {
    fn is_object(self) -> bool {
        matches!(self, Self::Shape(_) | Self::Mesh)
    }
}

/// Each element's identifiers, and how it is written.
const ELEMENTS: [(&[&str], Element, &str); 15] = [
    (&["sp"], Element::Shape(shapes::sphere), "sp x,y,z diameter r,g,b"),
    (&["tr", "tri"], Element::Shape(shapes::triangle), "tr x,y,z x,y,z x,y,z r,g,b"),
    (&["cy"], Element::Shape(shapes::cylinder), "cy x,y,z ax,ay,az diameter height r,g,b"),
    (&["co", "cn", "cone"], Element::Shape(shapes::cone), "co x,y,z ax,ay,az diameter height r,g,b"),
    (&["sq"], Element::Shape(shapes::square), "sq x,y,z nx,ny,nz side r,g,b"),
    (&["pl"], Element::Shape(shapes::plane), "pl x,y,z nx,ny,nz r,g,b"),
    (&["obj", "mesh"], Element::Mesh, "obj path [x,y,z [rx,ry,rz [scale [r,g,b]]]]"),
    (&["L"], Element::Light, "L x,y,z ratio [r,g,b]"),
    (&["C"], Element::Camera, "C x,y,z dx,dy,dz fov"),
    (&["A"], Element::Ambient, "A ratio r,g,b"),
    (&["R"], Element::Size, "R width height"),
    (&["background"], Element::Background, "background r,g,b [r,g,b]"),
    (&["sun"], Element::AimedLight(lighting::sun), "sun dx,dy,dz ratio [r,g,b]"),
    (&["spot"], Element::AimedLight(lighting::spot), "spot x,y,z dx,dy,dz angle ratio [r,g,b]"),
    (&["environment"], Element::Environment, "environment studio|none|r,g,b|path.hdr"),
];

const CONE_NOTE: (&str, &str) = (
    "a cone is read as its apex, an axis that points to the base, the base's diameter, and the height",
    "authors differ; if yours is upside down or out of place, give the tip's position and reverse the axis",
);
const MESH_NOTE: (&str, &str) = (
    "a mesh is scaled, rotated in degrees about z, then x, then y, and then moved",
    "authors differ; if the second triple of yours is a direction, give angles instead",
);

pub(super) fn parse(file: &Path, text: &[u8], reading: &Reading) -> Opened {
    if let Some(error) = too_many_objects(file, text, MAX_OBJECTS) {
        return Opened::refused(error);
    }
    let (mut draft, mut errors, mut warnings) = (Draft::default(), Vec::new(), Warnings::default());
    let mut lines = with_plain_shapes(file, lines(text));
    while errors.len() < MAX_ERRORS && draft.scene.lights.len() <= MAX_LIGHTS {
        let Some((number, text, shape)) = lines.next() else {
            errors.extend((!draft.has_camera_line).then(|| faults::no_camera(file, text)));
            break;
        };
        match shape {
            Some(object) => draft.scene.objects.push(object),
            None => errors.extend(with_line(file, number, text, &mut warnings, |line| draft.add(line, text).err())),
        }
    }
    let mut warnings = warnings.list;
    if reading.strict {
        errors = faults::merged(errors, strict::errors(file, text));
        // They tell of liberties that are not taken here.
        warnings.retain(|_| errors.is_empty());
    }
    let notes = std::mem::take(&mut draft.notes);
    let mut named_files = Vec::new();
    let content =
        errors.is_empty().then(|| Content::Scene(draft.finish(file, reading, &mut warnings, &mut named_files).into()));
    warnings.extend(faults::cap_note(file, &errors));
    errors.append(&mut warnings);
    Opened {
        notes: if content.is_some() { notes } else { Vec::new() },
        content,
        diagnostics: errors,
        named_files,
        is_bad_choice: false,
    }
}

/// Gives `work` a line's fields, unless it has none.
fn with_line<T>(
    file: &Path,
    number: usize,
    text: &[u8],
    warnings: &mut Warnings,
    work: impl FnOnce(&mut Line) -> Option<T>,
) -> Option<T> {
    let mut fields = fields::split(text);
    let options = options::extract(&mut fields);
    let (identifier, rest) = fields.split_first()?;
    work(&mut Line { file, number, text, identifier, rest, options, usage: "", is_object: false, warnings })
}

/// Reads ahead on all threads. Each line comes with its object if it is a shape of which there is nothing to say.
fn with_plain_shapes<'a>(
    file: &Path,
    mut lines: impl Iterator<Item = (usize, &'a [u8])>,
) -> impl Iterator<Item = (usize, &'a [u8], Option<Object>)> {
    const LINES_PER_ROUND: usize = 16_384;
    const LINES_PER_TASK: usize = 256;
    let plain_shape = move |number: usize, text: &[u8]| {
        let mut warnings = Warnings::default();
        let object = with_line(file, number, text, &mut warnings, |line| {
            let Some((Element::Shape(parse), usage)) = element_named(line.identifier.text) else { return None };
            (line.usage, line.is_object) = (usage, true);
            line.options.is_empty().then(|| parse(line))?.ok()?.filter(|_| line.rest.is_empty())
        });
        object.filter(|object| warnings.list.is_empty() && !matches!(object.shape, Shape::Cone { .. }))
    };
    let rounds = std::iter::from_fn(move || {
        let round: Vec<_> = lines.by_ref().take(LINES_PER_ROUND).collect();
        let parsed = round
            .par_iter()
            .with_min_len(LINES_PER_TASK)
            .map(|&(number, text)| (number, text, plain_shape(number, text)));
        (!round.is_empty()).then(|| parsed.collect::<Vec<_>>())
    });
    rounds.flatten()
}

fn element_named(identifier: &[u8]) -> Option<(Element, &'static str)> {
    let is_named = |name: &&str| name.as_bytes().eq_ignore_ascii_case(identifier);
    ELEMENTS.iter().find(|(names, ..)| names.iter().any(is_named)).map(|&(_, element, usage)| (element, usage))
}

/// Counts before anything is kept, since that many objects would take gigabytes.
fn too_many_objects(file: &Path, text: &[u8], limit: usize) -> Option<Diagnostic> {
    const SHORTEST_LINE: &str = "obj .obj\n";
    if text.len() < limit * SHORTEST_LINE.len() {
        return None;
    }
    let is_object = |line| element_named(fields::identifier(line).text).is_some_and(|(it, _)| it.is_object());
    let (number, line) = lines(text).filter(|&(_, line)| is_object(line)).nth(limit)?;
    let error = Diagnostic::error(file, "the scene has more than the limit of 10 million objects");
    Some(error.at(number, line, fields::identifier(line).span).with_help("remove some, or make them one OBJ mesh"))
}

/// The scene so far.
#[derive(Default)]
struct Draft<'a> {
    scene: Description,
    ambient: Option<Ambient>,
    background: Option<(Backdrop, Background)>,
    environment: Option<EnvironmentLine<'a>>,
    meshes: Vec<MeshLine<'a>>,
    /// Each with the index of its object.
    maps: Vec<(usize, NamedMap<'a>)>,
    /// The cameras whose direction is zero.
    unaimed: Vec<usize>,
    has_camera_line: bool,
    notes: Vec<Diagnostic>,
}

impl<'a> Draft<'a> {
    fn add(&mut self, line: &mut Line, text: &'a [u8]) -> Result<(), Diagnostic> {
        let Some((element, usage)) = element_named(line.identifier.text) else {
            if !line.warnings.has_given(Liberty::UnknownElement) {
                let (message, help) =
                    ("is an unknown element, so the line is skipped", advice::for_element(line.identifier.text));
                line.warn(Liberty::UnknownElement, line.identifier, message, &help);
            }
            return Ok(());
        };
        (line.usage, line.is_object) = (usage, element.is_object());
        match element {
            Element::Shape(parse) => {
                let object = parse(line)?;
                if matches!(object, Some(Object { shape: Shape::Cone { .. }, .. })) {
                    self.note_once(line, CONE_NOTE);
                }
                self.add_object(object, line, text);
            }
            Element::Mesh => {
                self.note_once(line, MESH_NOTE);
                self.meshes.extend(MeshLine::parse(line, text, self.scene.objects.len())?);
            }
            Element::Camera => self.add_camera(line)?,
            Element::Light => {
                let (position, ratio) = (line.point("position")?, line.ratio()?);
                let colour = if line.rest.is_empty() { WHITE } else { line.colour(WHITE)? };
                let radius = line.option_length("radius");
                self.scene.lights.push(Light { radius, line: line.number, ..Light::point(position, ratio, colour) });
            }
            Element::AimedLight(parse) => self.scene.lights.extend(lighting::exactly(line, parse)),
            Element::Environment => {
                if let Some(environment) = lighting::exactly(line, |line| EnvironmentLine::parse(line, text)) {
                    set_once(line, &mut self.environment, environment);
                }
            }
            Element::Ambient => {
                let (ratio, colour) = (line.ratio()?, line.colour(WHITE)?);
                set_once(line, &mut self.ambient, Ambient { ratio, colour });
            }
            Element::Background
                if line.rest.first().is_some_and(|word| word.text.eq_ignore_ascii_case(b"environment")) =>
            {
                line.rest = &line.rest[1..];
                set_once(line, &mut self.background, (Backdrop::Environment, Background::default()));
            }
            Element::Background => {
                let up = line.colour([0.0; 3])?;
                let down = line.colour_if_next().unwrap_or(up);
                set_once(line, &mut self.background, (Backdrop::Background, Background { up, down }));
            }
            Element::Size => {
                if let Some(size) = picture_size(line) {
                    set_once(line, &mut self.scene.size, size);
                }
            }
        }
        line.ignore(line.rest);
        line.ignore_options();
        if self.scene.lights.len() > MAX_LIGHTS {
            let message = "the scene has more than the limit of 4,096 lights".into();
            return Err(line.error(line.identifier, message, "remove some"));
        }
        Ok(())
    }

    fn note_once(&mut self, line: &Line, (message, help): (&str, &str)) {
        if self.notes.iter().all(|note| note.message() != message) {
            let note = Diagnostic::note(line.file, message).at(line.number, line.text, line.identifier.span.clone());
            self.notes.push(note.with_help(help));
        }
    }

    fn add_object(&mut self, mut object: Option<Object>, line: &mut Line, text: &'a [u8]) {
        if !line.options.is_empty() {
            let (look, maps) = (Look::parse(line), NamedMap::parse_all(line, text));
            if let Some(object) = &mut object {
                look.apply(object.material.get_or_insert_default());
                self.maps.extend(maps.into_iter().map(|map| (self.scene.objects.len(), map)));
            }
        }
        self.scene.objects.extend(object);
    }

    fn add_camera(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        self.has_camera_line = true;
        let position = line.point("position")?;
        let aimed = line.option("at").and_then(|setting| {
            let forward =
                setting.value.triple().and_then(|target| direction_of(Vector::from(target) - position.coords));
            if forward.is_none() {
                line.reject_for(&setting, None, "a point other than the camera's own, such as `0,1,0`");
            }
            forward
        });
        let forward = match aimed {
            Some(_) => line.point("direction").and(Ok(aimed))?,
            None => line.direction("direction", "the camera looks at the middle of the objects")?,
        };
        let (fov, field) = line.number("field of view")?;
        let help = "give the horizontal angle in degrees, such as 70";
        if !(0.0..=180.0).contains(&fov) {
            let message = format!("the field of view must be from 0 to 180, not {}", quoted(field.text));
            return Err(line.error(field, message, help));
        }
        let drawn = if fov == 0.0 { 1.0 } else { fov.min(179.0) };
        if fov == 0.0 || fov == 180.0 {
            line.warn(Liberty::ExtremeFov, field, &format!("degrees cannot be drawn, so {drawn} is used"), help);
        }
        if forward.is_none() {
            self.unaimed.push(self.scene.cameras.len());
        }
        self.scene.cameras.push(Camera {
            line: line.number,
            aperture: line.option_length("aperture"),
            focus: line.option_above_zero("focus"),
            ..Camera::new(position, forward.unwrap_or_else(Vector::z_axis), drawn)
        });
        Ok(())
    }

    fn finish(
        self,
        file: &Path,
        reading: &Reading,
        warnings: &mut Vec<Diagnostic>,
        named_files: &mut Vec<PathBuf>,
    ) -> Description {
        let mut scene = self.scene;
        if reading.cylinders_from_base {
            scene.objects.iter_mut().for_each(shapes::stand_cylinder_on_its_position);
        }
        for camera in &mut scene.cameras {
            camera.mirrored = reading.left_handed;
            if let Projection::Perspective { across, .. } = &mut camera.projection {
                *across = if reading.fov_is_vertical { Axis::Height } else { Axis::Width };
            }
        }
        if let Some(line) = self.environment {
            scene.materials = Materials::Pbr;
            scene.environment = match reading.lighting.environment.sky {
                Some(_) => line.unread(),
                None => line.load(&reading.files, file, named_files, warnings),
            };
        }
        scene.materials = reading.lighting.materials_for(scene.materials);
        scene.environment = reading.lighting.environment.or(&scene.environment);
        let reading = &Reading {
            lighting: Lighting { materials: Some(scene.materials), ..Lighting::default() },
            ..reading.clone()
        };
        let mut pictures = Pictures::new(&reading.files);
        let named = self.maps.iter().map(|(_, map)| map).chain(self.meshes.iter().flat_map(|mesh| &mesh.maps));
        let maps = Maps::load(&reading.files, file, named, &mut pictures, warnings);
        for (object, map) in &self.maps {
            maps.apply(map, scene.objects[*object].material.get_or_insert_default());
        }
        let models = models::load(file, &self.meshes, reading, &mut pictures, named_files, warnings);
        named_files.extend(pictures.files());
        scene.objects = models::place(&self.meshes, &models, &maps, std::mem::take(&mut scene.objects));
        scene.ambient = self.ambient.unwrap_or_default();
        scene.backdrop = self.background.map(|(backdrop, _)| backdrop);
        scene.background = self.background.map(|(_, background)| background).unwrap_or_default();
        if !self.unaimed.is_empty()
            && let Some(bounds) = scene.bounds()
        {
            for index in self.unaimed {
                let camera = &mut scene.cameras[index];
                camera.forward = Direction::try_new(bounds.centre() - camera.position, 0.0).unwrap_or(camera.forward);
            }
        }
        let is_lit_all_round = scene.materials == Materials::Pbr && scene.environment.sky.is_some();
        for (is_lacking, what, example) in [
            (
                self.ambient.is_none() && !is_lit_all_round,
                "ambient light, so its shadows are black",
                "A 0.2 255,255,255",
            ),
            (
                scene.lights.is_empty() && !is_lit_all_round,
                "light, so only ambient light shows it",
                "L 10,10,10 0.8 255,255,255",
            ),
            (scene.objects.is_empty(), "objects, so only the background shows", "sp 0,0,0 2 255,0,0"),
        ] {
            if is_lacking {
                let warning = Diagnostic::warning(file, format!("the scene has no {what}"));
                warnings.push(warning.with_help(format!("add a line such as `{example}`")));
            }
        }
        scene
    }
}

fn set_once<T>(line: &mut Line, setting: &mut Option<T>, value: T) {
    if setting.replace(value).is_some() {
        line.warn(Liberty::Repeated, line.identifier, "is given again, and the last one is used", "keep only one");
    }
}

/// An `R` line is never refused, since the picture has a size without it.
fn picture_size(line: &mut Line) -> Option<(u32, u32)> {
    let fields = std::mem::take(&mut line.rest);
    let pixels = |at: usize| {
        let text = fields.get(at)?.text;
        fast_float2::parse(text).ok().filter(|side: &f64| *side >= 1.0 && side.fract() == 0.0)
    };
    let (Some(width), Some(height)) = (pixels(0), pixels(1)) else {
        let message = "is not followed by two whole numbers above 0, so the line is ignored";
        line.warn(Liberty::UnusableSize, line.identifier, message, "write it as in `R 1280 720`");
        return None;
    };
    if width.max(height) > f64::from(MAX_SIDE) {
        let (message, help) = (format!("is reduced to {MAX_SIDE} pixels"), "`--size` allows a larger picture");
        line.warn(Liberty::HugeSize, &fields[usize::from(height > width)], &message, help);
    }
    line.rest = &fields[2..];
    Some(((width as u32).min(MAX_SIDE), (height as u32).min(MAX_SIDE)))
}
