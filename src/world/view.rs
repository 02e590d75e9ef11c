//! The camera in render space: its matrices, and the rays through the corners of the picture.

use nalgebra::{Matrix4, Vector4};

use crate::scene::{Camera, Point, Trs, Vector};
use crate::simd::{F, Simd, V3};

pub(crate) struct View {
    pub eye: Point,
    pub forward: Vector,
    pub mirrored: bool,
    /// The length in render space of one unit of the world.
    pub scale: f64,
    /// Pixels for each radian at the middle of the picture.
    pub focal_length: f64,
    /// The angle between `forward` and the corners.
    pub corner_angle: f64,
    size: (f64, f64),
    clip_from_render: Matrix4<f64>,
    /// The image plane's corners, one unit in front of the eye: top left, top right, bottom left, bottom right.
    pub corners: [Vector; 4],
}

impl View {
    pub fn new(camera: &Camera, (width, height): (u32, u32), typical_distance: f64) -> Self {
        let size = (f64::from(width), f64::from(height));
        let (projection, view) = (camera.clip_from_view(size.0 / size.1), camera.view_from_eye_centred());
        // The view matrix is a rotation, and a projection with a field of view below 180° can be inverted.
        let render_from_clip = view.transpose() * projection.try_inverse().unwrap_or_else(Matrix4::identity);
        let corners = [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| {
            let corner = render_from_clip * Vector4::new(x, y, 1.0, 1.0);
            corner.xyz() / corner.w
        });
        Self {
            eye: camera.position,
            forward: *camera.forward,
            mirrored: camera.mirrored,
            scale: (-typical_distance.log2().round()).exp2(),
            focal_length: projection[(0, 0)].abs() * size.0 / 2.0,
            corner_angle: corners[0].angle(&camera.forward),
            size,
            clip_from_render: projection * view,
            corners,
        }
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
        let first = through(0.0, 0.0);
        let [first, across, down] =
            [first, through(1.0, 0.0) - first, through(0.0, 1.0) - first].map(|v| v.cast().into());
        CornerRays { first, across, down }
    }
}

/// The interpolation between the four corners, as a start and a step for each pixel across and down.
#[derive(Clone, Copy)]
pub(crate) struct CornerRays {
    first: [f32; 3],
    across: [f32; 3],
    down: [f32; 3],
}

impl CornerRays {
    /// Directions from the eye that end on the image plane.
    #[inline(always)]
    pub fn through<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        let simd = x.simd;
        V3::splat(simd, self.across).mul_add(x, V3::splat(simd, self.down).mul_add(y, V3::splat(simd, self.first)))
    }
}
