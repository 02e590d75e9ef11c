//! A scene as its lines build it up, and what is left to do once they are all known.

use std::path::{Path, PathBuf};

use super::elements::lighting::{self, EnvironmentLine};
use super::elements::look::Look;
use super::elements::maps::{Maps, NamedMap};
use super::elements::meshes::MeshLine;
use super::elements::{Element, shapes, view};
use super::syntax::{Liberty, Line, advice};
use super::{faults, models};
use crate::base::diagnostic::Diagnostic;
use crate::formats::Reading;
use crate::formats::pictures::Pictures;
use crate::scene::{
    Ambient, Axis, Backdrop, Background, Description, Direction, Light, Lighting, MAX_LIGHTS, Materials, Object,
    Projection, Rgb, Shape,
};

pub(super) const WHITE: Rgb = [1.0; 3];

const CONE_NOTE: (&str, &str) = (
    "a cone is read as its apex, an axis that points to the base, the base's diameter, and the height",
    "authors differ; if yours is upside down or out of place, give the tip's position and reverse the axis",
);
const MESH_NOTE: (&str, &str) = (
    "a mesh is scaled, rotated in degrees about z, then x, then y, and then moved",
    "authors differ; if the second triple of yours is a direction, give angles instead",
);

#[derive(Default)]
pub(super) struct Draft<'a> {
    pub scene: Description,
    ambient: Option<Ambient>,
    background: Option<(Backdrop, Background)>,
    environment: Option<EnvironmentLine<'a>>,
    meshes: Vec<MeshLine<'a>>,
    /// Each with the index of its object.
    maps: Vec<(usize, NamedMap<'a>)>,
    /// The cameras whose direction is zero.
    unaimed: Vec<usize>,
    pub has_camera_line: bool,
    pub notes: Vec<Diagnostic>,
}

impl<'a> Draft<'a> {
    pub fn add(&mut self, line: &mut Line, text: &'a [u8]) -> Result<(), Diagnostic> {
        let Some((element, usage)) = Element::named(line.identifier.text) else {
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
            Element::Camera => {
                self.has_camera_line = true;
                let (camera, is_aimed) = view::camera(line)?;
                self.unaimed.extend((!is_aimed).then_some(self.scene.cameras.len()));
                self.scene.cameras.push(camera);
            }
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
                if let Some(size) = view::picture_size(line) {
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
            let look = Look::parse(line);
            let maps = NamedMap::parse_all(line, text);
            if let Some(object) = &mut object {
                look.apply(object.material.get_or_insert_default());
                self.maps.extend(maps.into_iter().map(|map| (self.scene.objects.len(), map)));
            }
        }
        self.scene.objects.extend(object);
    }

    pub fn finish(
        self,
        file: &Path,
        reading: &Reading,
        warnings: &mut Vec<Diagnostic>,
        named_files: &mut Vec<PathBuf>,
    ) -> Description {
        let mut scene = self.scene;
        follow_conventions(&mut scene, reading);

        // Settle the environment, and with it the model of materials.
        if let Some(line) = self.environment {
            scene.materials = Materials::Pbr;
            scene.environment = match reading.lighting.environment.sky {
                Some(_) => line.unread(),
                None => line.load(&reading.files, file, named_files, warnings),
            };
        }
        scene.materials = reading.lighting.materials_for(scene.materials);
        scene.environment = reading.lighting.environment.or(&scene.environment);

        // Read the pictures and the models that the lines name.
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
        aim_at_the_objects(&mut scene, &self.unaimed);
        warnings.extend(faults::lacks(file, &scene, self.ambient.is_some()));
        scene
    }
}

/// Those on which authors differ.
fn follow_conventions(scene: &mut Description, reading: &Reading) {
    if reading.cylinders_from_base {
        scene.objects.iter_mut().for_each(shapes::stand_cylinder_on_its_position);
    }
    for camera in &mut scene.cameras {
        camera.mirrored = reading.left_handed;
        if let Projection::Perspective { across, .. } = &mut camera.projection {
            *across = if reading.fov_is_vertical { Axis::Height } else { Axis::Width };
        }
    }
}

fn aim_at_the_objects(scene: &mut Description, cameras: &[usize]) {
    if !cameras.is_empty()
        && let Some(bounds) = scene.bounds()
    {
        for &index in cameras {
            let camera = &mut scene.cameras[index];
            camera.forward = Direction::try_new(bounds.centre() - camera.position, 0.0).unwrap_or(camera.forward);
        }
    }
}

fn set_once<T>(line: &mut Line, setting: &mut Option<T>, value: T) {
    if setting.replace(value).is_some() {
        line.warn(Liberty::Repeated, line.identifier, "is given again, and the last one is used", "keep only one");
    }
}
