//! Moving a camera as the hand expects: flying, orbiting, panning, zooming and framing.

use std::f64::consts::TAU;

use nalgebra::{Matrix4, Rotation3, Vector4};

use crate::scene::{Bounds, Camera, Direction, Point, Projection, Vector, frame_facing};

/// Orbiting stops just short of straight up or down, where the picture would flip.
const STEEPEST: f64 = 89.9;
/// What one notch of the wheel leaves of the distance.
const ZOOM: f64 = 0.85;
/// With parallel rays, a flight narrows the view as it would one that is this wide at a distance of 1.
const FLOWN_SPAN: f64 = 0.5;
/// Far enough for any scene that a file can describe, and near enough for sums of squares.
const FARTHEST: f64 = 1e17;

/// A camera, and the size of its picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewpoint {
    pub camera: Camera,
    pub size: (u32, u32),
}

impl Viewpoint {
    /// The screen's right, up and forward, in the world.
    pub fn axes(&self) -> [Vector; 3] {
        let view = self.camera.view_from_eye_centred();
        let row = |index: usize| view.row(index).transpose().xyz();
        [if self.camera.mirrored { -row(0) } else { row(0) }, row(1), *self.camera.forward]
    }

    pub fn middle(&self) -> [f64; 2] {
        [f64::from(self.size.0) / 2.0, f64::from(self.size.1) / 2.0]
    }

    pub fn depth_of(&self, point: &Point) -> f64 {
        (point - self.camera.position).dot(&self.camera.forward)
    }

    /// Where a point is in the picture, unless it is behind the eye.
    pub fn place_of(&self, point: &Point) -> Option<[f64; 2]> {
        let clip_from_eye_centred = self.projection() * self.camera.view_from_eye_centred();
        let at = clip_from_eye_centred.transform_point(&(point - self.camera.position).into());
        let [x, y] = self.middle();
        (self.depth_of(point) > 0.0).then_some([x * (1.0 + at.x), y * (1.0 - at.y)])
    }

    /// The length that one pixel spans at a depth.
    pub fn pixel_span(&self, depth: f64) -> f64 {
        let projection = self.projection();
        (projection * Vector4::new(0.0, 0.0, -depth, 1.0)).w / (projection[(0, 0)].abs() * self.middle()[0])
    }

    fn projection(&self) -> Matrix4<f64> {
        self.camera.clip_from_view(f64::from(self.size.0) / f64::from(self.size.1))
    }

    /// `by` is right, up and forward, where up is the world's.
    pub fn flown(&self, by: Vector) -> Camera {
        let across = self.axes()[0] * by.x + Vector::y() * by.y;
        match self.camera.projection {
            Projection::Orthographic { span, .. } => {
                narrowed(shifted(self.camera, across), (-by.z / span * FLOWN_SPAN).clamp(-1.0, 1.0).exp())
            }
            _ => shifted(self.camera, across + *self.camera.forward * by.z),
        }
    }

    /// Turns the scene about `pivot` with the pointer. The window's width is half a turn.
    pub fn orbited(&self, pivot: &Point, [across, down]: [f64; 2]) -> Camera {
        let camera = self.camera;
        let per_pixel = TAU / 2.0 / f64::from(self.size.0);
        let elevation = camera.forward.y.clamp(-1.0, 1.0).asin();
        let steepest = STEEPEST.to_radians();
        let pitch = (elevation - down * per_pixel).clamp(-steepest, steepest) - elevation;
        let yaw = if camera.mirrored { across } else { -across } * per_pixel;
        let rotation = Rotation3::new(Vector::y() * yaw) * Rotation3::new(frame_facing(&camera.forward).0 * pitch);
        Camera {
            position: pivot + rotation * (camera.position - pivot),
            forward: Direction::new_normalize(rotation * *camera.forward),
            ..camera
        }
    }

    /// What lies at `depth` follows the pointer.
    pub fn panned(&self, depth: f64, [across, down]: [f64; 2]) -> Camera {
        let [right, up, _] = self.axes();
        shifted(self.camera, (up * down - right * across) * self.pixel_span(depth))
    }

    /// Comes nearer to what lies at `depth`, and never reaches it.
    pub fn zoomed(&self, depth: f64, notches: f64) -> Camera {
        match self.camera.projection {
            Projection::Orthographic { .. } => narrowed(self.camera, ZOOM.powf(notches)),
            _ => shifted(self.camera, *self.camera.forward * depth * (1.0 - ZOOM.powf(notches))),
        }
    }

    /// Looks the same way, from where the ball round `bounds` just fits. `least` is the radius of a mere point.
    pub fn framing(&self, bounds: &Bounds, least: f64) -> Camera {
        let radius = bounds.radius_or(least);
        let projection = self.projection();
        let zoom = projection[(0, 0)].abs().max(projection[(1, 1)]);
        let from =
            |distance: f64| Camera { position: bounds.centre() - *self.camera.forward * distance, ..self.camera };
        match self.camera.projection {
            Projection::Orthographic { .. } => narrowed(from(2.0 * radius / FLOWN_SPAN), radius * zoom),
            _ => from(radius * zoom.hypot(1.0)),
        }
    }
}

fn shifted(camera: Camera, by: Vector) -> Camera {
    let position = camera.position + by;
    if position.coords.norm() < FARTHEST { Camera { position, ..camera } } else { camera }
}

/// Without perspective, coming nearer would only cut into the model.
fn narrowed(mut camera: Camera, factor: f64) -> Camera {
    if let Projection::Orthographic { span, .. } = &mut camera.projection {
        *span = (*span * factor).clamp(FARTHEST.recip(), FARTHEST);
    }
    camera
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plain, mirrored, looking straight down, and without perspective. All look at the origin from 10 away.
    fn viewpoints() -> [Viewpoint; 4] {
        let toward = |x, y, z| {
            let forward = Direction::new_normalize(Vector::new(x, y, z));
            Camera::new((*forward * -10.0).into(), forward, 70.0)
        };
        let plain = toward(1.0, -0.5, -2.0);
        let projection = Projection::Orthographic { span: 14.0, across: crate::scene::Axis::Width, aspect: None };
        let parallel = Camera { projection, ..plain };
        [plain, Camera { mirrored: true, ..plain }, toward(0.0, -1.0, 0.0), parallel]
            .map(|camera| Viewpoint { camera, size: (800, 600) })
    }

    #[track_caller]
    fn assert_at(view: Viewpoint, camera: Camera, point: Point, expected: [f64; 2]) {
        let [x, y] = Viewpoint { camera, ..view }.place_of(&point).unwrap();
        assert!((x - expected[0]).hypot(y - expected[1]) < 1e-6, "{x},{y} in {camera:?}");
    }

    #[test]
    fn a_grabbed_point_follows_the_pointer() {
        for view in viewpoints() {
            assert_at(view, view.panned(10.0, [30.0, -20.0]), Point::origin(), [430.0, 280.0]);
        }
    }

    #[test]
    fn an_orbit_keeps_its_pivot_in_place_and_turns_the_near_side_with_the_pointer() {
        for view in viewpoints() {
            let camera = view.orbited(&Point::origin(), [40.0, -30.0]);
            assert_at(view, camera, Point::origin(), view.middle());
            assert!((camera.position.coords.norm() - 10.0).abs() < 1e-9);
            let near_side = Point::from(-*view.camera.forward);
            let [x, y] = Viewpoint { camera, ..view }.place_of(&near_side).unwrap();
            assert!(x > 399.9 && y < 300.0, "{x},{y}");
            assert!(view.orbited(&Point::origin(), [0.0, 1e4]).forward.y > -1.0);
        }
    }

    #[test]
    fn a_notch_of_the_wheel_magnifies_alike_with_and_without_perspective() {
        for view in viewpoints() {
            let point = Point::from(view.axes()[0] * view.pixel_span(10.0) * 85.0);
            assert_at(view, view.zoomed(10.0, 1.0), point, [500.0, 300.0]);
        }
    }

    #[test]
    fn framing_shows_every_corner() {
        let bounds = Bounds::around(Point::new(500.0, 0.0, 70.0), Vector::new(30.0, 1.0, 9.0));
        for view in viewpoints() {
            let framed = Viewpoint { camera: view.framing(&bounds, 1.0), ..view };
            for corner in 0..8 {
                let corner = Vector::from_fn(|axis, _| [bounds.min, bounds.max][corner >> axis & 1][axis]);
                let [x, y] = framed.place_of(&corner.into()).unwrap();
                assert!((0.0..800.0).contains(&x) && (0.0..600.0).contains(&y), "{x},{y}");
            }
        }
    }
}
