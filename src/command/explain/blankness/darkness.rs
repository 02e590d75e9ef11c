//! Why a picture is black, told from a small one that has no highlights.

use std::collections::BTreeSet;
use std::path::Path;

use super::glance::DARK;
use super::layout::named;
use super::outlook::plane_of;
use crate::api::Scene;
use crate::base::diagnostic::Diagnostic;
use crate::base::film::Output;
use crate::engine::render::{Mode, Settings};
use crate::engine::shade::Show;
use crate::engine::world::Specular;
use crate::formats::{Files, with_its_line};
use crate::scene::{Camera, Description, Light, LightKind, Material, Object, Rgb};

/// The longer side of that picture.
const SIDE: u32 = 64;

/// The line, the message and the remedy.
type Cause = (usize, String, &'static str);

/// A picture that is black but for its highlights.
pub(super) struct DarkPicture<'a> {
    scene: &'a Description,
    camera_line: usize,
    seen: Vec<&'a Object>,
    /// The greatest red, green and blue of those, from 0 to 255.
    albedo: [u8; 3],
}

pub(super) fn dark_picture<'a>(scene: &'a Scene, camera: &Camera, settings: &Settings) -> Option<DarkPicture<'a>> {
    let description = scene.description();
    let (width, height) = settings.size_for(description);
    let [width, height] = [width, height].map(|side| (side * SIDE).div_ceil(width.max(height).max(SIDE)));
    let mode = if settings.mode == Mode::Path { Mode::Hybrid } else { settings.mode };
    let small = Settings { mode, region: None, edges: None, occlusion: None, transparent: false, ..settings.clone() };
    let small = small.size(width, height).samples(1).specular(Specular::None).outputs(&[Output::Rgb]);
    let draw = |settings: &Settings| scene.render(&(*camera).into(), settings).ok();
    if settings.show != Show::Lit || draw(&small)?.rgb.iter().any(|&level| level > DARK) {
        return None;
    }

    let surfaces = draw(&small.outputs(&[Output::Albedo, Output::Ids]))?;
    let ids: BTreeSet<_> = surfaces.ids.iter().filter_map(|id| id.checked_sub(1)).collect();
    Some(DarkPicture {
        scene: description,
        camera_line: camera.line,
        seen: ids.into_iter().map(|index| &description.objects[index as usize]).collect(),
        albedo: [0, 1, 2].map(|channel| surfaces.albedo.iter().map(|pixel| pixel[channel]).max().unwrap_or(0)),
    })
}

impl DarkPicture<'_> {
    pub fn shows_objects(&self) -> bool {
        !self.seen.is_empty()
    }

    /// `layout` has the notes that are given anyway. A vague cause is left out if they say something.
    pub fn note(&self, file: &Path, layout: &[Diagnostic]) -> Option<Diagnostic> {
        let causes = [
            Self::black_under_a_texture,
            Self::fractions,
            Self::black_objects,
            Self::lacking_colour,
            Self::light_in_a_plane,
        ];
        let exact = causes.iter().filter(|_| self.shows_objects()).find_map(|cause| cause(self));
        let is_object = |line: Option<usize>| self.scene.objects.iter().any(|object| Some(object.line) == line);
        let is_explained = layout.iter().any(|note| !self.shows_objects() || !is_object(note.line()));
        let (line, message, help) = exact.or_else(|| self.vague().filter(|_| !is_explained))?;
        let note = Diagnostic::note(file, format!("the picture is black, since {message}")).with_help(help);
        Some(if line == 0 { note } else { with_its_line(&Files::Disk, note.on_line(line)) })
    }

    fn has_black_objects(&self) -> bool {
        self.albedo.iter().all(|&level| level <= DARK)
    }

    fn object_with(&self, is_at_fault: impl Fn(&Material) -> bool) -> Option<&Object> {
        self.seen.iter().copied().filter(|_| self.has_black_objects()).find(|object| match &object.material {
            Some(material) => is_at_fault(material),
            None => object.model().is_some_and(|model| model.materials.iter().any(&is_at_fault)),
        })
    }

    fn lights(&self) -> impl Iterator<Item = &Light> {
        self.scene.lights.iter().filter(|light| light.ratio > 0.0)
    }

    fn black_under_a_texture(&self) -> Option<Cause> {
        let has_texture = |material: &Material| material.patterns.as_ref().is_some_and(|it| it.texture.is_some());
        let object = self.object_with(|material| has_texture(material) && material.colour == [0.0; 3])?;
        let message = format!("the texture of {} is multiplied by a black colour", named(object));
        Some((object.line, message, "make that colour white; in an MTL file, write `Kd 1 1 1`"))
    }

    fn fractions(&self) -> Option<Cause> {
        let is_fraction = |colour: Rgb| colour != [0.0; 3] && colour.iter().all(|&level| 255.0 * level < 1.001);
        let of_object = self.object_with(|material| is_fraction(material.colour)).map(|object| object.line);
        let line = of_object.or_else(|| Some(self.lights().find(|light| is_fraction(light.colour))?.line))?;
        Some((line, "colours are written from 0 to 1".into(), "colours run from 0 to 255, so white is `255,255,255`"))
    }

    fn black_objects(&self) -> Option<Cause> {
        let line = self.seen.first().filter(|_| self.has_black_objects())?.line;
        Some((line, "every object in view is black".into(), "give the objects a colour, or add a `background` line"))
    }

    fn lacking_colour(&self) -> Option<Cause> {
        let is_lost = |light: &Light| {
            light.colour.iter().zip(self.albedo).all(|(level, albedo)| level * f32::from(albedo) <= DARK.into())
        };
        let light = self.lights().find(|light| light.colour != [0.0; 3]).filter(|_| self.lights().all(is_lost))?;
        let help = "a surface shows only the red, green and blue that both it and the light have; try a white light";
        Some((light.line, "the objects lack this light's colour".into(), help))
    }

    fn light_in_a_plane(&self) -> Option<Cause> {
        const GRAZING: f64 = 0.02;
        let holds = |object: &Object, light: &Light| {
            let Some((point, normal)) = plane_of(&object.shape) else { return false };
            let normal = normal.normalize();
            match light.kind {
                LightKind::Sun { direction } => normal.dot(&direction).abs() <= GRAZING,
                _ => normal.dot(&(light.position - point)).abs() <= 1e-6 * (light.position - point).norm(),
            }
        };
        let pairs = self.lights().flat_map(|light| self.seen.iter().map(move |&object| (object, light)));
        let (object, light) = pairs.into_iter().find(|(object, light)| holds(object, light))?;
        let message = format!("this light lies in the plane of {}, and only grazes it", named(object));
        Some((light.line, message, "move the light off it, toward the camera"))
    }

    /// A scene with no objects has a warning.
    fn vague(&self) -> Option<Cause> {
        let (message, help) = match &self.seen[..] {
            [] if self.scene.objects.is_empty() => return None,
            [] => ("the camera sees no object", "turn it toward them, or widen its field of view"),
            _ => (
                "next to no light reaches what the camera sees",
                "put a bright light near the camera, or add ambient light",
            ),
        };
        Some((self.camera_line, message.into(), help))
    }
}
