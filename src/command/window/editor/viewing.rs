//! Moving the view, at speeds that suit the scene. It edits nothing.

use std::time::Duration;

use super::navigation::Viewpoint;
use super::{Editor, Grip};
use crate::base::film::Output;
use crate::command::window::action::Gesture;
use crate::engine::render::Settings;
use crate::scene::{Camera, Item, Point, Vector};

/// In a second, a flight covers this share of the distance to a typical object.
const SPEED: f64 = 0.6;
/// A stall must not become a leap.
const LONGEST_STRIDE: Duration = Duration::from_millis(100);
/// What is farther than this many times the typical object, such as a floor at the horizon, gives no hold.
const FARTHEST_HOLD: f64 = 3.0;

/// What a pixel shows.
struct Picked {
    object: usize,
    depth: f64,
}

impl Editor {
    pub(super) fn view(&self) -> Viewpoint {
        let camera = self.moved_view.unwrap_or_else(|| self.document.description().cameras[self.camera]);
        Viewpoint { camera, size: self.size }
    }

    pub(super) fn typical_distance(&self) -> f64 {
        self.document.description().typical_distance(&self.view().camera.position)
    }

    fn move_view(&mut self, camera: Camera) {
        // A script's near and far planes suit only its own eye.
        self.moved_view = Some(Camera { depths: Camera::ALL_DEPTHS, ..camera });
        self.step = None;
    }

    pub(super) fn look_through(&mut self, camera: usize) {
        self.camera = camera;
        self.moved_view = None;
        self.step = None;
        self.grip = None;
        self.resize(self.size);
    }

    pub(super) fn show_next_picture(&mut self) {
        let count = self.document.count();
        if count > 1 {
            self.document.show((self.document.index() + 1) % count, self.size);
            self.selection = None;
            self.look_through(0);
        }
    }

    /// `velocity` is right, up and forward, where 1 is the usual speed.
    pub(in crate::command::window) fn fly(&mut self, velocity: Vector, elapsed: Duration) {
        if velocity == Vector::zeros() {
            self.speed = None;
            return;
        }
        let speed = self.speed.unwrap_or_else(|| SPEED * self.typical_distance());
        self.speed = Some(speed);
        self.move_view(self.view().flown(velocity * speed * elapsed.min(LONGEST_STRIDE).as_secs_f64()));
    }

    pub(in crate::command::window) fn gesture(&mut self, gesture: Gesture) {
        let view = self.view();
        match (gesture, self.grip) {
            (Gesture::Click(at), _) => {
                self.select(self.pick(at).map(|picked| Item::Object(picked.object)));
            }
            (Gesture::Grab(at), _) => self.grip = Some(Grip { pivot: self.pivot(), depth: self.depth_at(at) }),
            (Gesture::Orbit(by), Some(grip)) => self.move_view(view.orbited(&grip.pivot, by)),
            (Gesture::Pan(by), Some(grip)) => self.move_view(view.panned(grip.depth, by)),
            (Gesture::Orbit(_) | Gesture::Pan(_), None) => {}
            (Gesture::Zoom(notches), _) => {
                // A way back from the very surface must not take for ever.
                let least = if notches < 0.0 { 0.05 } else { 1e-4 } * self.typical_distance();
                let depth = self.depth_at(view.middle()).max(least);
                self.move_view(view.zoomed(depth, notches.clamp(-10.0, 10.0)));
            }
        }
    }

    pub(super) fn frame(&mut self) {
        let scene = self.document.description();
        match self.selection.map(|item| scene.bounds_of(item)).or_else(|| scene.bounds()) {
            Some(bounds) => self.move_view(self.view().framing(&bounds, 0.2 * self.typical_distance())),
            None => self.tell("There is nothing to frame."),
        }
    }

    /// The middle of the selection or of a bare model if that is in the picture, else what the picture's middle shows.
    fn pivot(&self) -> Point {
        let view = self.view();
        let scene = self.document.description();
        let model = self.document.is_model().then(|| scene.bounds()).flatten();
        let bounds = self.selection.map(|item| scene.bounds_of(item)).or(model);
        let is_within = |at: [f64; 2]| at.iter().zip(view.middle()).all(|(at, middle)| (at - middle).abs() <= middle);
        (bounds.map(|bounds| bounds.centre()).filter(|centre| view.place_of(centre).is_some_and(is_within)))
            .unwrap_or_else(|| view.camera.position + *view.camera.forward * self.depth_at(view.middle()))
    }

    fn depth_at(&self, at: [f64; 2]) -> f64 {
        let typical = self.typical_distance();
        let depth = self.pick(at).map(|picked| picked.depth);
        depth.filter(|&depth| depth > 0.0 && depth < FARTHEST_HOLD * typical).unwrap_or(typical)
    }

    fn pick(&self, at: [f64; 2]) -> Option<Picked> {
        let [x, y] = at.map(|at| u32::try_from(at.floor() as i64).ok());
        let settings = Settings { size: Some(self.size), ..self.settings.clone() };
        let settings = settings.region(x?, y?, 1, 1).outputs(&[Output::Depth, Output::Ids]);
        let pixel = self.document.scene.render(&self.view().camera.into(), &settings).ok()?;
        Some(Picked { object: pixel.ids()[0].checked_sub(1)? as usize, depth: pixel.depth()[0].into() })
    }
}
