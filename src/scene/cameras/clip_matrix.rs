//! The camera that one of OpenGL's matrices stands for, by the RQ decomposition (Hartley and Zisserman 2004, 6.2).

use nalgebra::{Matrix3, Matrix4, Vector4};

use super::{Axis, Camera, Projection};
use crate::scene::{MAX_MAGNITUDE, Point, Vector, direction_of};

impl Camera {
    /// `None` if the matrix flattens the picture. Parallel rays start on the near plane, and so does their camera.
    pub fn of_clip_matrix(clip_from_world: &Matrix4<f64>) -> Option<Self> {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row).transpose());
        let camera = match direction_of(w.xyz()) {
            Some(_) => in_perspective([x, y, z, w].map(|row| row / w.xyz().norm())),
            None => in_parallel([x, y, z].map(|row| row / w.w)),
        };
        camera.filter(|camera| camera.position.coords.amax() <= MAX_MAGNITUDE && camera.depths[0] < camera.depths[1])
    }
}

/// The last row gives the depth.
fn in_perspective([x, y, z, w]: [Vector4<f64>; 4]) -> Option<Camera> {
    let eye = where_zero([x, y, w])?;
    let forward = w.xyz();
    let (camera, zoom) = facing(eye, forward, [x, y])?;
    let shift = [x, y].map(|row| row.xyz().dot(&forward));

    // Along the axis, z is `at_eye` plus `slope` times the depth. It is minus the depth at the near plane.
    let at_eye = z.dot(&eye.to_homogeneous());
    let slope = z.xyz().dot(&forward);
    let near = (-at_eye / (slope + 1.0)).max(0.0);
    let far = Some(-at_eye / (slope - 1.0)).filter(|&far| near < far && far < MAX_MAGNITUDE);
    let centre = [(1.0 + if camera.mirrored { -shift[0] } else { shift[0] }) / 2.0, (1.0 - shift[1]) / 2.0];
    let projection = Projection::Intrinsics { focal: zoom.map(|zoom| zoom / 2.0), centre };
    Some(Camera { projection, depths: [near, far.unwrap_or(f64::INFINITY)], ..camera })
}

fn in_parallel([x, y, z]: [Vector4<f64>; 3]) -> Option<Camera> {
    let eye = where_zero([x, y, z + Vector4::w()])?;
    let axis = *direction_of(x.xyz().cross(&y.xyz()))?;
    let slope = z.xyz().dot(&axis);
    let (camera, zoom) = facing(eye, axis * slope.signum(), [x, y])?;
    let projection =
        Projection::Orthographic { span: 2.0 / zoom[0], across: Axis::Width, aspect: Some(zoom[1] / zoom[0]) };
    Some(Camera { projection, depths: [0.0, 2.0 / slope.abs()], ..camera })
}

/// The point that three rows take to 0.
fn where_zero(rows: [Vector4<f64>; 3]) -> Option<Point> {
    let linear = Matrix3::from_rows(&rows.map(|row| row.xyz().transpose()));
    let point = linear.try_inverse()? * -Vector::from(rows.map(|row| row.w));
    point.norm().is_finite().then(|| point.into())
}

/// With the factors by which the rows for x and y stretch its right and its up.
fn facing(eye: Point, forward: Vector, [x, y]: [Vector4<f64>; 2]) -> Option<(Camera, [f64; 2])> {
    let forward = direction_of(forward)?;
    let right = *direction_of(forward.cross(&y.xyz()))?;
    let up = right.cross(&forward);
    let zoom = [x.xyz().dot(&right), y.xyz().dot(&up)];
    let camera = Camera::new(eye, forward, 90.0).oriented(forward, &right);
    Some((Camera { mirrored: zoom[0] < 0.0, skew: x.xyz().dot(&up) / zoom[1], ..camera }, zoom.map(f64::abs)))
}

#[cfg(test)]
mod tests {
    use nalgebra::{Orthographic3, Perspective3};

    use super::*;

    #[test]
    fn a_camera_projects_as_its_matrix_does() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut vector = || Vector::from_fn(|_, _| 2.0 * random.f64() - 1.0);
        for round in 0..64 {
            // Shift, skew, stretch and mirror a projection, and put it anywhere.
            let [shift, turn, place] = [vector(), 3.0 * vector(), 9.0 * vector()];
            let mut warp = Matrix4::new_translation(&shift.xy().push(0.0));
            warp.m11 = if round & 1 == 0 { 1.3 } else { -0.7 };
            warp.m12 = shift.z;
            let plain = match round & 2 {
                0 => Perspective3::new(1.5, 0.8, 0.3, 40.0).into_inner(),
                _ => Orthographic3::new(-2.0, 2.0, -1.0, 1.0, -3.0, 40.0).into_inner(),
            };
            let view = Matrix4::new_rotation(turn).append_translation(&place);
            let matrix = warp * plain * view;

            let camera = Camera::of_clip_matrix(&(matrix * 2.5)).unwrap();
            let own = camera.clip_from_view(1.0) * camera.pose().inverse().matrix();
            for (end, depth) in [-1.0, 1.0].into_iter().zip(camera.depths) {
                let in_clip = Point::from(vector().xy().push(end));
                let point = matrix.try_inverse().unwrap().transform_point(&in_clip);
                assert!((own.transform_point(&point) - in_clip).xy().norm() < 1e-9);
                assert!(((point - camera.position).dot(&camera.forward) - depth).abs() < 1e-8);
            }
        }
    }
}
