//! What in a scene's layout keeps things from being seen or lit. This is plain geometry: nothing is drawn.

use std::path::Path;

use super::outlook::{Outlook, holds, is_opaque};
use crate::base::diagnostic::Diagnostic;
use crate::formats::{Files, with_its_line};
use crate::scene::{Bounds, Camera, Description, Finish, Light, LightKind, Materials, Object, Shape, Vector};

/// Notes of one kind after this many are only counted.
const MOST_OF_A_KIND: usize = 5;

/// Comparing every light or camera with every object stops after this many pairs.
const MOST_PAIRS: usize = 10_000_000;

/// Notes on what these cameras cannot see, in a picture of this size.
pub(super) fn notes(file: &Path, scene: &Description, cameras: &[Camera], size: (u32, u32)) -> Vec<Diagnostic> {
    let most = MOST_PAIRS / scene.objects.len().max(1);
    let outlooks: Vec<Outlook> = cameras.iter().take(most).map(|camera| Outlook::new(scene, camera, size)).collect();
    let layout = Layout { file, scene, outlooks };
    let mut notes =
        capped(layout.outlooks.iter().filter_map(|outlook| layout.blind_camera(outlook)), "cameras show little");
    // If no camera sees anything, that one cause is enough.
    let any_sight = notes.is_empty() || notes.len() < layout.outlooks.len().min(MOST_OF_A_KIND);
    notes.extend(capped(
        scene.lights.iter().filter_map(|light| layout.useless_light(light)),
        "lights reach nothing in view",
    ));
    if any_sight && layout.outlooks.len() == cameras.len() {
        notes.extend(capped(
            scene.objects.iter().filter_map(|object| layout.unseen_object(object)),
            "objects do not show",
        ));
    }
    notes.into_iter().map(|note| with_its_line(&Files::Disk, note)).collect()
}

fn capped(mut all: impl Iterator<Item = Diagnostic>, what: &str) -> Vec<Diagnostic> {
    let mut notes: Vec<Diagnostic> = all.by_ref().take(MOST_OF_A_KIND).collect();
    if let Some(next) = all.next() {
        notes.push(Diagnostic::note(next.file(), format!("more {what}: {} in all", MOST_OF_A_KIND + 1 + all.count())));
    }
    notes
}

/// Its position means nothing.
fn is_sun(light: &Light) -> bool {
    matches!(light.kind, LightKind::Sun { .. })
}

pub(super) fn named(object: &Object) -> String {
    format!("the {} on line {}", object.shape.name(), object.line)
}

/// A direction as it would be typed.
fn written(direction: Vector) -> String {
    let [x, y, z] = <[f64; 3]>::from(direction.normalize()).map(|part| (part * 1e3).round() / 1e3 + 0.0);
    format!("{x},{y},{z}")
}

/// The message and the remedy.
type Cause = (String, String);

struct Layout<'a> {
    file: &'a Path,
    scene: &'a Description,
    outlooks: Vec<Outlook<'a>>,
}

impl Layout<'_> {
    fn note(&self, line: usize, message: String, help: impl Into<String>) -> Diagnostic {
        let note = Diagnostic::note(self.file, message).with_help(help);
        // The parts of a bare model stand on no line.
        if line == 0 { note } else { note.on_line(line) }
    }

    fn blind_camera(&self, outlook: &Outlook) -> Option<Diagnostic> {
        let causes = [Self::shut_in, Self::turned_away, Self::clipped_away, Self::walled_off, Self::left_in_the_dark];
        let (message, help) = causes.iter().find_map(|cause| cause(self, outlook))?;
        Some(self.note(outlook.camera.line, message, help))
    }

    fn bounded(&self) -> impl Iterator<Item = (&Object, Bounds)> {
        self.scene.objects.iter().filter_map(|object| Some((object, object.shape.bounds()?)))
    }

    fn shut_in(&self, outlook: &Outlook) -> Option<Cause> {
        let lights = &self.scene.lights;
        // A room with a light and something else in it is meant.
        let is_furnished = |room: &Object| {
            let mut things = self.bounded().filter(|(object, _)| !holds(object, &outlook.camera.position));
            (lights.is_empty() || lights.iter().any(|light| holds(room, &light.position)))
                && things.any(|(_, bounds)| holds(room, &bounds.centre()))
        };
        let room = outlook.rooms.iter().find(|room| !is_furnished(room))?;
        let message = format!("the camera is shut inside {}, and sees only its inside", named(room));
        Some((message, format!("move the camera out, or make the {} smaller", room.shape.name())))
    }

    fn turned_away(&self, outlook: &Outlook) -> Option<Cause> {
        if self.bounded().any(|(object, bounds)| outlook.faces(&object.shape, &bounds)) {
            return None;
        }
        let eye = outlook.camera.position;
        let planes = || {
            self.scene.objects.iter().filter_map(|object| match &object.shape {
                Shape::Plane { point, normal } => Some((point, **normal)),
                _ => None,
            })
        };
        let sees_planes = planes().any(|(point, normal)| outlook.meets(point, &normal));
        let middles = self.scene.bounds().into_iter().chain(self.bounded().map(|(_, bounds)| bounds));
        let to_planes = planes().filter(|_| !sees_planes).map(|(point, normal)| normal * normal.dot(&(point - eye)));
        let toward = middles.map(|bounds| bounds.centre() - eye).chain(to_planes).find(|way| way.norm() > 0.0)?;
        let message =
            format!("the camera faces away from every object{}", if sees_planes { " but the planes" } else { "" });
        Some((message, format!("the direction {} looks toward them", written(toward))))
    }

    fn clipped_away(&self, outlook: &Outlook) -> Option<Cause> {
        let Camera { position, forward, depths: [hither, yon], .. } = *outlook.camera;
        let depths = |(_, bounds): (&Object, Bounds)| {
            let (middle, reach) = (forward.dot(&(bounds.centre() - position)), forward.abs().dot(&bounds.half_size()));
            [middle - reach, middle + reach]
        };
        let ahead = self.bounded().map(depths).filter(|[_, far]| *far > 0.0);
        let [near, far] = ahead.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])?;
        let plane = if near > yon { "beyond the far" } else { (far < hither).then_some("before the near")? };
        let help =
            format!("they lie {:.3} to {far:.3} ahead, and hither and yon are {hither} and {yon}", near.max(0.0));
        Some((format!("every object lies {plane} plane"), help))
    }

    fn walled_off(&self, outlook: &Outlook) -> Option<Cause> {
        let in_view = self.bounded().filter(|(object, bounds)| outlook.faces(&object.shape, bounds));
        let mut walls = in_view.map(|(_, bounds)| outlook.wall_before(&bounds));
        let wall = walls.next()?.filter(|_| walls.all(|wall| wall.is_some()))?;
        let help = "planes are infinite: move the camera to the other side, or use a square (`sq`)";
        Some((format!("{} stands between the camera and the objects", named(wall)), help.into()))
    }

    /// With no ambient light, and no plane to catch the light.
    fn left_in_the_dark(&self, outlook: &Outlook) -> Option<Cause> {
        let Description { ambient, lights, objects, materials, .. } = self.scene;
        let is_dark = |object: &Object| {
            let bounds = object.shape.bounds();
            object.material.as_ref().is_none_or(|material| material.finish == Finish::Matte)
                && bounds.is_some_and(|bounds| lights.iter().all(|light| outlook.is_backlit(&bounds, &light.position)))
        };
        let can_tell = *materials == Materials::Phong
            && lights.iter().all(|light| !is_sun(light))
            && (1..MOST_PAIRS / self.outlooks.len()).contains(&(lights.len() * objects.len()));
        (can_tell && (ambient.ratio == 0.0 || ambient.colour == [0.0; 3]) && objects.iter().all(is_dark)).then(|| {
            let message = "the camera sees the dark side of every object, since the light is behind them";
            (message.into(), "put a light near the camera, or add ambient light".into())
        })
    }

    fn useless_light(&self, light: &Light) -> Option<Diagnostic> {
        if light.ratio == 0.0 || light.colour == [0.0; 3] {
            return Some(self.note(
                light.line,
                "this light is dark".to_owned(),
                "give it a ratio above 0, and a colour that is not black",
            ));
        }
        if is_sun(light) {
            return None;
        }
        let checked = self.scene.objects.iter().take(MOST_PAIRS / self.scene.lights.len());
        let shades: Vec<&Object> =
            checked.filter(|object| holds(object, &light.position) && is_opaque(object)).take(64).collect();
        let cause = |outlook: &Outlook| {
            let at = Bounds::around(light.position, Vector::repeat(light.radius));
            if let Some(shade) = shades.iter().find(|shade| !holds(shade, &outlook.camera.position)) {
                return Some((format!("is shut inside {}", named(shade)), "move the light out of it"));
            }
            let outside = outlook
                .room_without(&light.position)
                .map(|room| format!("is outside {}, and the camera inside", named(room)));
            let behind = || outlook.wall_before(&at).map(|wall| format!("is behind {}", named(wall)));
            Some((outside.or_else(behind)?, "move the light to the camera's side"))
        };
        let (cause, help) = self.outlooks.iter().map(cause).collect::<Option<Vec<_>>>()?.into_iter().next()?;
        Some(self.note(light.line, format!("this light {cause}, so it lights nothing in view"), help))
    }

    fn unseen_object(&self, object: &Object) -> Option<Diagnostic> {
        let (name, first) = (object.shape.name(), self.outlooks.first()?);
        if self.outlooks.iter().all(|outlook| outlook.is_edge_on(&object.shape)) {
            let message = format!("this {name} is seen exactly edge-on, so it does not show");
            return Some(self.note(object.line, message, "the camera lies in its plane: move either, or turn it"));
        }
        let bounds = object.shape.bounds()?;
        let has_view =
            |outlook: &&Outlook| outlook.faces(&object.shape, &bounds) && outlook.wall_before(&bounds).is_none();
        let mut with_a_view = self.outlooks.iter().filter(has_view).peekable();
        if with_a_view.peek().is_some() {
            // Meshes are often written out as many small triangles.
            let is_lost = !matches!(object.shape, Shape::Triangle(_)) && with_a_view.all(|it| it.is_speck(&bounds));
            let help = "make it larger, move the camera nearer, or narrow the field of view";
            return is_lost.then(|| self.note(object.line, format!("this {name} is smaller than a pixel"), help));
        }
        let offset = bounds.centre() - first.camera.position;
        Some(match first.wall_before(&bounds).filter(|_| first.faces(&object.shape, &bounds)) {
            Some(wall) => self.note(
                object.line,
                format!("this {name} is hidden behind {}", named(wall)),
                "move it to the camera's side",
            ),
            None => {
                let place = if offset.dot(&first.camera.forward) < 0.0 {
                    "behind the camera"
                } else {
                    "beyond the edge of the picture"
                };
                let help = format!(
                    "from the camera on line {} it lies in the direction {}",
                    first.camera.line,
                    written(offset)
                );
                self.note(object.line, format!("this {name} is out of view, {place}"), help)
            }
        })
    }
}
