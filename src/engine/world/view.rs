//! The camera in render space: its matrices, the corners of its picture, and what lies within them.

use std::ops::Range;

use nalgebra::{Complex, Matrix4, Vector4};

use super::corner_rays::{CornerRays, Steps};
use crate::base::simd::{F, Simd, fma};
use crate::scene::{Bounds, Camera, Point, Transform, Vector};

/// An angle, as its cosine and sine. Multiplying two adds their angles, and takes no trigonometry.
type Angle = Complex<f64>;

pub(crate) struct View {
    /// In the world. Parallel rays start level with it, on the near plane.
    pub eye: Point,
    /// How far ahead of the camera that is.
    pub eye_depth: f64,
    pub forward: Vector,
    pub mirrored: bool,
    /// The length in render space of one unit of the world.
    pub scale: f64,
    /// Pixels for each radian at the principal point.
    pub focal_length: f64,
    /// The least and the greatest depth that the camera sees.
    pub depths: [f32; 2],
    /// The columns and the rows whose centres lie in the camera's viewport, if it has one.
    pub viewport: Option<[Range<u32>; 2]>,
    /// The width of a pixel, if the rays are parallel.
    pub parallel_pixel: Option<f32>,
    /// The image plane's corners, one unit in front of the eye: top left, top right, bottom left, bottom right.
    pub corners: [Vector; 4],
    /// Between the axis and the farthest corner.
    corner_angle: Angle,
    size: [f64; 2],
    clip_from_render: Matrix4<f64>,
}

impl View {
    pub fn new(camera: &Camera, (width, height): (u32, u32), typical_distance: f64) -> Self {
        let size = [f64::from(width), f64::from(height)];
        let scale = (-typical_distance.log2().round()).exp2();
        let is_parallel = camera.projection.is_orthographic();
        let eye_depth = if is_parallel { camera.depths[0] } else { 0.0 };

        // The projection, with lengths as in render space.
        let mut clip_from_view = camera.clip_from_view(size[0] / size[1]);
        if is_parallel {
            clip_from_view[(0, 0)] /= scale;
            clip_from_view[(1, 1)] /= scale;
        }
        let view_from_render = camera.view_from_eye_centred();
        let focal_length = (clip_from_view[(0, 0)].abs() * size[0]).max(clip_from_view[(1, 1)] * size[1]) / 2.0;

        // Unproject the corners. The view matrix is a rotation, and every projection can be inverted.
        let render_from_clip = view_from_render.transpose() * clip_from_view.try_inverse().unwrap_or_default();
        let corners = [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| {
            let corner = render_from_clip * Vector4::new(x, y, if is_parallel { -1.0 } else { 1.0 }, 1.0);
            corner.xyz() / corner.w
        });
        let tangent = corners.iter().map(|corner| corner.cross(&camera.forward).norm()).fold(0.0, f64::max);

        let first_centre = |start: f64, side: f64| ((1.0 + start) / 2.0 * side - 0.5).ceil().clamp(0.0, side) as u32;
        Self {
            eye: camera.position + *camera.forward * eye_depth,
            eye_depth,
            forward: *camera.forward,
            mirrored: camera.mirrored,
            scale,
            focal_length,
            depths: camera.depths.map(|depth| ((depth - eye_depth) * scale) as f32),
            viewport: camera.viewport.map(|[left, right, bottom, top]| {
                let rows = height - first_centre(top, size[1])..height - first_centre(bottom, size[1]);
                [first_centre(left, size[0])..first_centre(right, size[0]), rows]
            }),
            parallel_pixel: is_parallel.then_some(focal_length.recip() as f32),
            corners,
            corner_angle: Angle::new(1.0, tangent) / tangent.hypot(1.0),
            size,
            clip_from_render: clip_from_view * view_from_render,
        }
    }

    pub fn is_parallel(&self) -> bool {
        self.parallel_pixel.is_some()
    }

    /// How far from the eye a ray of the camera may start.
    pub fn ray_start_radius(&self) -> f64 {
        let Angle { re: cosine, im: sine } = self.corner_angle;
        if self.is_parallel() { sine / cosine } else { f64::from(self.depths[0]) / cosine }
    }

    /// Whether a ball may be in the picture.
    pub fn may_see(&self, centre: &Vector, radius: f64) -> bool {
        if self.is_parallel() {
            let sideways = centre.cross(&self.forward).norm();
            return sideways <= self.ray_start_radius() + radius && centre.dot(&self.forward) >= -radius;
        }
        let least = self.angles_off_axis(centre, radius)[0];
        least.re >= 0.0 && least.im <= self.corner_angle.im
    }

    /// Whether the ball round a box in the world may be.
    pub fn may_see_bounds(&self, bounds: &Bounds) -> bool {
        self.may_see(&self.point(&bounds.centre()), bounds.radius() * self.scale)
    }

    /// The most pixels that a unit of length covers on a ball, at this distance. A wide view stretches its rim.
    pub fn pixels_per_unit(&self, centre: &Vector, radius: f64, distance: f64) -> f64 {
        if self.is_parallel() {
            return self.focal_length;
        }
        let cosine = self.angles_off_axis(centre, radius)[1].re.max(self.corner_angle.re);
        self.focal_length.max(1.0) / (cosine * cosine * distance)
    }

    /// The least and the greatest angle between the view's axis and a ball.
    fn angles_off_axis(&self, centre: &Vector, radius: f64) -> [Angle; 2] {
        let distance = centre.norm();
        if distance <= radius {
            return [Angle::new(1.0, 0.0), Angle::new(-1.0, 0.0)];
        }
        let middle = Angle::new(centre.dot(&self.forward), centre.cross(&self.forward).norm()) / distance;
        let sine = radius / distance;
        let spread = Angle::new((1.0 - sine * sine).sqrt(), sine);
        [middle * spread.conj(), middle * spread]
    }

    /// The planes that bound the picture at its four sides. A point p is inside where plane · (p, 1) is above 0.
    pub fn side_planes(&self) -> [Vector4<f64>; 4] {
        let row = |index: usize| self.clip_from_render.row(index).transpose();
        [row(3) + row(0), row(3) - row(0), row(3) + row(1), row(3) - row(1)]
    }

    /// Whether a pixel lies in the camera's viewport.
    pub fn shows(&self, x: u32, y: u32) -> bool {
        self.viewport.as_ref().is_none_or(|[columns, rows]| columns.contains(&x) && rows.contains(&y))
    }

    /// The least and the greatest of the rasterizer's depths that the camera sees. Those grow toward the eye: they are
    /// one over the depth in perspective, and minus the depth otherwise.
    pub fn raster_depths(&self) -> [f32; 2] {
        let [near, far] = self.depths;
        [far, near].map(|end| if self.is_parallel() { -end } else { end.recip() })
    }

    /// From one pixel of the image plane to the next, across and down.
    pub fn pixel_steps(&self) -> [Vector; 2] {
        [0, 1].map(|axis| (self.corners[1 + axis] - self.corners[0]) / self.size[axis])
    }

    /// The width of a pixel's beam at some distance along its ray.
    #[inline(always)]
    pub fn pixel_width<S: Simd>(&self, distance: F<S>) -> F<S> {
        let (growth, start) = self.parallel_pixel.map_or((self.focal_length.recip() as f32, 0.0), |width| (0.0, width));
        fma(distance, growth, start)
    }

    pub fn point(&self, in_world: &Point) -> Vector {
        (in_world - self.eye) * self.scale
    }

    /// The same model matrix, into render space.
    pub fn place(&self, in_world: &Transform) -> Transform {
        Transform { linear: in_world.linear * self.scale, translation: self.point(&in_world.translation.into()) }
    }

    /// Projects to pixels counted from the point `origin` of the picture. Small coordinates keep `f32` precise.
    #[rustfmt::skip]
    pub fn pixels_from_render(&self, origin: [f64; 2]) -> Matrix4<f64> {
        let (half_width, half_height) = (self.size[0] / 2.0, self.size[1] / 2.0);
        let viewport = Matrix4::new(
            half_width, 0.0,          0.0, half_width - origin[0],
            0.0,        -half_height, 0.0, half_height - origin[1],
            0.0,        0.0,          1.0, 0.0,
            0.0,        0.0,          0.0, 1.0,
        );
        viewport * self.clip_from_render
    }

    /// The rays of the same pixels as [`Self::pixels_from_render`].
    pub fn rays(&self, origin: [f64; 2]) -> CornerRays {
        let [top_left, top_right, bottom_left, bottom_right] = &self.corners;
        let through = |x: f64, y: f64| {
            let (across, down) = ((origin[0] + x) / self.size[0], (origin[1] + y) / self.size[1]);
            top_left.lerp(top_right, across).lerp(&bottom_left.lerp(bottom_right, across), down)
        };
        let steps = |start: Vector| {
            let first = through(0.0, 0.0);
            Steps([first - start, through(1.0, 0.0) - first, through(0.0, 1.0) - first].map(|v| v.cast().into()))
        };
        if self.is_parallel() {
            let directions = Steps([self.forward.cast().into(), [0.0; 3], [0.0; 3]]);
            CornerRays { directions, origins: Some(steps(self.forward)) }
        } else {
            CornerRays { directions: steps(Vector::zeros()), origins: None }
        }
    }
}
