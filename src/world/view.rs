//! The camera in render space: its matrices, and the rays through the corners of the picture.

use std::ops::Range;

use nalgebra::{Complex, Matrix4, Vector4};

use crate::scene::{Camera, Point, Trs, Vector};
use crate::simd::{F, Simd, V3, fma};

/// Parallel rays see this far into render space, where all of a lone model is nearer than 3.
const PARALLEL_REACH: f64 = 4.0;

pub(crate) struct View {
    pub eye: Point,
    pub forward: Vector,
    pub mirrored: bool,
    /// The length in render space of one unit of the world.
    pub scale: f64,
    /// Pixels for each radian at the middle of the picture.
    pub focal_length: f64,
    /// The cosine and sine of the angle between the axis and the farthest corner of the picture.
    pub corner_angle: Complex<f64>,
    /// The least and the greatest depth that the camera sees, if there are any.
    pub depths: Option<[f32; 2]>,
    /// The columns and the rows whose centres lie in the camera's viewport, if it has one.
    pub viewport: Option<[Range<u32>; 2]>,
    /// The width of a pixel, if the rays are parallel. They then start all over the plane of the eye.
    pub parallel_pixel: Option<f32>,
    size: (f64, f64),
    clip_from_render: Matrix4<f64>,
    /// The image plane's corners, one unit in front of the eye: top left, top right, bottom left, bottom right.
    pub corners: [Vector; 4],
}

impl View {
    pub fn new(camera: &Camera, (width, height): (u32, u32), typical_distance: f64) -> Self {
        let (size, scale) = ((f64::from(width), f64::from(height)), (-typical_distance.log2().round()).exp2());
        // With lengths as in render space.
        let scaled = Camera {
            position: Point::origin(),
            parallel_at: camera.parallel_at.map(|point| ((point - camera.position) * scale).into()),
            ..*camera
        };
        let (mut projection, view) = (scaled.clip_from_view(size.0 / size.1), camera.view_from_eye_centred());
        let (parallel_depth, pixels_per_unit) = (scaled.parallel_depth(), projection[(0, 0)].abs() * size.0 / 2.0);
        // The view matrix is a rotation, and a projection with a field of view below 180° can be inverted.
        let render_from_clip = view.transpose() * projection.try_inverse().unwrap_or_else(Matrix4::identity);
        let corners = [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| {
            let corner = render_from_clip * Vector4::new(x, y, if parallel_depth.is_some() { -1.0 } else { 1.0 }, 1.0);
            corner.xyz() / corner.w
        });
        if parallel_depth.is_some() {
            // The rasterizer's depth must be above 0.
            projection[(2, 3)] = PARALLEL_REACH;
        }
        let depths = camera.depths.map(|depths| depths.map(|depth| depth * scale));
        let from = |start: f64, side: f64| ((1.0 + start) / 2.0 * side - 0.5).ceil().clamp(0.0, side) as u32;
        let off_axis = |corner: &Vector| corner.cross(&camera.forward).norm().atan2(corner.dot(&camera.forward));
        let (sine, cosine) = corners.iter().map(off_axis).fold(0.0, f64::max).sin_cos();
        Self {
            eye: camera.position,
            forward: *camera.forward,
            mirrored: camera.mirrored,
            scale,
            focal_length: pixels_per_unit * parallel_depth.unwrap_or(1.0),
            corner_angle: Complex::new(cosine, sine),
            depths: depths.or(parallel_depth.map(|_| [0.0, PARALLEL_REACH])).map(|ends| ends.map(|end| end as f32)),
            viewport: camera.viewport.map(|[left, right, bottom, top]| {
                [from(left, size.0)..from(right, size.0), height - from(top, size.1)..height - from(bottom, size.1)]
            }),
            parallel_pixel: parallel_depth.map(|_| pixels_per_unit.recip() as f32),
            size,
            clip_from_render: projection * view,
            corners,
        }
    }

    /// Whether a pixel lies in the camera's viewport.
    pub fn shows(&self, x: u32, y: u32) -> bool {
        self.viewport.as_ref().is_none_or(|[columns, rows]| columns.contains(&x) && rows.contains(&y))
    }

    /// The least and the greatest of the rasterizer's depths that the camera sees. Those grow toward the eye.
    pub fn raster_depths(&self) -> [f32; 2] {
        let [near, far] = self.depths.unwrap_or([0.0, f32::INFINITY]);
        [far, near].map(|end| if self.parallel_pixel.is_some() { PARALLEL_REACH as f32 - end } else { end.recip() })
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

    /// The same placement, into render space.
    pub fn place(&self, in_world: &Trs) -> Trs {
        Trs::new(self.point(&in_world.translation).into(), in_world.rotation, in_world.scale * self.scale)
    }

    /// Projects to pixels counted from the point `origin` of the picture. Small coordinates keep `f32` precise.
    #[rustfmt::skip]
    pub fn pixels_from_render(&self, origin: [f64; 2]) -> Matrix4<f64> {
        let (half_width, half_height) = (self.size.0 / 2.0, self.size.1 / 2.0);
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
            let (across, down) = ((origin[0] + x) / self.size.0, (origin[1] + y) / self.size.1);
            top_left.lerp(top_right, across).lerp(&bottom_left.lerp(bottom_right, across), down)
        };
        let steps = |start: Vector| {
            let first = through(0.0, 0.0);
            Steps([first - start, through(1.0, 0.0) - first, through(0.0, 1.0) - first].map(|v| v.cast().into()))
        };
        if self.parallel_pixel.is_some() {
            let directions = Steps([self.forward.cast().into(), [0.0; 3], [0.0; 3]]);
            CornerRays { directions, origins: Some(steps(self.forward)) }
        } else {
            CornerRays { directions: steps(Vector::zeros()), origins: None }
        }
    }
}

/// The interpolation between the four corners, as a start and a step for each pixel across and down.
#[derive(Clone, Copy)]
struct Steps([[f32; 3]; 3]);

impl Steps {
    #[inline(always)]
    fn at<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        let (simd, [first, across, down]) = (x.simd, self.0);
        V3::splat(simd, across).mul_add(x, V3::splat(simd, down).mul_add(y, V3::splat(simd, first)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CornerRays {
    directions: Steps,
    /// `None` if all start at the eye.
    origins: Option<Steps>,
}

impl CornerRays {
    /// Directions that end on the image plane.
    #[inline(always)]
    pub fn through<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        self.directions.at(x, y)
    }

    /// Where the rays start.
    #[inline(always)]
    pub fn origins<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        match &self.origins {
            Some(origins) => origins.at(x, y),
            None => V3::splat(x.simd, [0.0; 3]),
        }
    }
}
