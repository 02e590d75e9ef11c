//! What in a scene's layout keeps things from being seen or lit. This is plain geometry: nothing is drawn.

use std::path::Path;

use nalgebra::Vector4;

use crate::diagnostic::Diagnostic;
use crate::film::Image;
use crate::formats::with_its_line;
use crate::scene::{Bounds, Camera, Finish, Light, Object, Point, Scene, Shape, Vector};

/// Notes of one kind after this many are only counted.
const MOST_OF_A_KIND: usize = 5;

/// Comparing every light or camera with every object stops after this many pairs.
const MOST_PAIRS: usize = 50_000_000;

/// Whether a picture is of one colour throughout, or too dark to make anything out.
pub(crate) fn shows_nothing(image: &Image) -> bool {
    const DARK: u8 = 6;
    let pixels = image.rgb.as_chunks::<3>().0;
    (pixels.iter().all(|pixel| *pixel == pixels[0]) || image.rgb.iter().all(|&level| level <= DARK))
        && image.alpha.iter().all(|&alpha| alpha == image.alpha[0])
}

/// Notes on what these cameras cannot see, in a picture of this size.
pub(crate) fn notes(file: &Path, scene: &Scene, cameras: &[Camera], (width, height): (u32, u32)) -> Vec<Diagnostic> {
    let aspect = f64::from(width) / f64::from(height);
    let most = MOST_PAIRS / scene.objects.len().max(1);
    let outlooks: Vec<Outlook> = cameras.iter().take(most).map(|camera| Outlook::new(scene, camera, aspect)).collect();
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
            "objects are out of view",
        ));
    }
    notes.into_iter().map(with_its_line).collect()
}

fn capped(mut all: impl Iterator<Item = Diagnostic>, what: &str) -> Vec<Diagnostic> {
    let mut notes: Vec<Diagnostic> = all.by_ref().take(MOST_OF_A_KIND).collect();
    if let Some(next) = all.next() {
        notes.push(Diagnostic::note(next.file(), format!("more {what}: {} in all", MOST_OF_A_KIND + 1 + all.count())));
    }
    notes
}

/// One camera's surroundings.
struct Outlook<'a> {
    camera: &'a Camera,
    /// The inward normals of the planes through the eye that bound its view.
    sides: [Vector; 5],
    /// The opaque solids that it is inside, and the opaque planes. Only so many, which real scenes do not reach.
    rooms: Vec<&'a Object>,
    walls: Vec<&'a Object>,
}

impl<'a> Outlook<'a> {
    fn new(scene: &'a Scene, camera: &'a Camera, aspect: f64) -> Self {
        const MOST: usize = 64;
        let clip = camera.clip_from_view(aspect) * camera.view_from_eye_centred();
        let side = |x: f64, y: f64| (clip.transpose() * Vector4::new(x, y, 0.0, 1.0)).xyz();
        let opaque = || scene.objects.iter().filter(|object| is_opaque(object));
        Self {
            camera,
            sides: [side(1.0, 0.0), side(-1.0, 0.0), side(0.0, 1.0), side(0.0, -1.0), side(0.0, 0.0)],
            rooms: opaque().filter(|object| holds(object, &camera.position)).take(MOST).collect(),
            walls: opaque().filter(|object| matches!(object.shape, Shape::Plane { .. })).take(MOST).collect(),
        }
    }

    fn faces(&self, bounds: &Bounds) -> bool {
        let (centre, reach) = (bounds.centre() - self.camera.position, bounds.reach());
        self.sides.iter().all(|side| side.dot(&centre) + side.abs().dot(&reach) > 0.0)
    }

    /// A plane that has the eye on one side, and all of `bounds` on the other.
    fn wall_before(&self, bounds: &Bounds) -> Option<&'a Object> {
        self.walls.iter().copied().find(|wall| {
            let Shape::Plane { point, normal } = &wall.shape else { return false };
            let (eye, beyond) = (normal.dot(&(self.camera.position - point)), normal.dot(&(bounds.centre() - point)));
            let rounding = 1e-9 * (bounds.centre() - point).amax().max((self.camera.position - point).amax());
            eye.abs() > rounding && -eye.signum() * beyond > normal.abs().dot(&bounds.reach()) + rounding
        })
    }

    /// A solid that the eye is in, and a point is not.
    fn room_without(&self, point: &Point) -> Option<&'a Object> {
        self.rooms.iter().copied().find(|room| room.shape.clearance(point).is_some_and(|clearance| clearance > 1e-7))
    }
}

fn is_opaque(object: &Object) -> bool {
    object.material.as_ref().is_none_or(|material| material.finish != Finish::Glass && material.opacity == 1.0)
}

fn holds(object: &Object, point: &Point) -> bool {
    object.shape.clearance(point).is_some_and(|clearance| clearance < -1e-7)
}

fn named(object: &Object) -> String {
    format!("the {} on line {}", object.shape.name(), object.line)
}

/// A direction as it would be typed.
fn written(direction: Vector) -> String {
    let [x, y, z] = <[f64; 3]>::from(direction.normalize()).map(|part| (part * 1e3).round() / 1e3 + 0.0);
    format!("{x},{y},{z}")
}

struct Layout<'a> {
    file: &'a Path,
    scene: &'a Scene,
    outlooks: Vec<Outlook<'a>>,
}

impl Layout<'_> {
    fn note(&self, line: usize, message: String, help: impl Into<String>) -> Diagnostic {
        Diagnostic::note(self.file, message).on_line(line).with_help(help)
    }

    fn blind_camera(&self, outlook: &Outlook) -> Option<Diagnostic> {
        let (camera, scene) = (outlook.camera, self.scene);
        let bounded = || scene.objects.iter().filter_map(|object| Some((object, object.shape.bounds()?)));
        // A room with a light and something else in it is meant.
        let is_furnished = |room: &Object| {
            let lit = scene.lights.is_empty() || scene.lights.iter().any(|light| holds(room, &light.position));
            let others = || bounded().filter(|(object, _)| !std::ptr::eq(*object, room));
            lit && (others().next().is_none() || others().any(|(_, bounds)| holds(room, &bounds.centre())))
        };
        if let Some(room) = outlook.rooms.iter().find(|room| !is_furnished(room)) {
            let message = format!("the camera is shut inside {}, and sees only its inside", named(room));
            return Some(self.note(
                camera.line,
                message,
                format!("move the camera out, or make the {} smaller", room.shape.name()),
            ));
        }
        let middle = scene.bounds()?.centre() - camera.position;
        if !bounded().any(|(_, bounds)| outlook.faces(&bounds)) {
            let toward = Some(middle)
                .filter(|middle| middle.norm() > 0.0)
                .or_else(|| Some(bounded().next()?.1.centre() - camera.position))?;
            let message = "the camera faces away from every object but the planes".to_owned();
            return Some(self.note(
                camera.line,
                message,
                format!("the direction {} looks toward them", written(toward)),
            ));
        }
        let mut walls =
            bounded().filter(|(_, bounds)| outlook.faces(bounds)).map(|(_, bounds)| outlook.wall_before(&bounds));
        let wall = walls.next()?.filter(|_| walls.all(|wall| wall.is_some()))?;
        let message = format!("{} stands between the camera and the objects", named(wall));
        Some(self.note(
            camera.line,
            message,
            "planes are infinite: move the camera to the other side, or use a square (`sq`)",
        ))
    }

    fn useless_light(&self, light: &Light) -> Option<Diagnostic> {
        if light.ratio == 0.0 || light.colour == [0.0; 3] {
            return Some(self.note(
                light.line,
                "this light is dark".to_owned(),
                "give it a ratio above 0, and a colour that is not black",
            ));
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
        let (bounds, first) = (object.shape.bounds()?, self.outlooks.first()?);
        if self.outlooks.iter().any(|outlook| outlook.faces(&bounds) && outlook.wall_before(&bounds).is_none()) {
            return None;
        }
        let (name, offset) = (object.shape.name(), bounds.centre() - first.camera.position);
        Some(match first.wall_before(&bounds).filter(|_| first.faces(&bounds)) {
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
