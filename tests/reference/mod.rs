//! A slow Phong renderer of true shapes in double precision. It shares no code with tessray.

mod shape;
mod text;

pub use shape::Shape;
use shape::{Hit, Ray};
pub use text::octahedron_file;

pub type Vector = nalgebra::Vector3<f64>;

pub const WIDTH: u32 = 160;
pub const HEIGHT: u32 = 90;
const AMBIENT: f64 = 0.2;

pub fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vector {
    Vector::new(x.into(), y.into(), z.into())
}

/// Right and up for something that faces `forward`.
fn sideways(forward: Vector) -> [Vector; 2] {
    let right = forward.cross(&Vector::y()).try_normalize(1e-9).unwrap_or(Vector::x());
    [right, right.cross(&forward).normalize()]
}

#[derive(Default)]
pub struct Reference {
    eye: Vector,
    forward: Vector,
    fov: f64,
    lights: Vec<(Vector, f64)>,
    objects: Vec<(Shape, Vector)>,
}

impl Reference {
    pub fn seen(self, eye: Vector, target: Vector, fov: f64) -> Self {
        Self { eye, forward: (target - eye).normalize(), fov, ..self }
    }

    pub fn light(mut self, position: Vector, ratio: f64) -> Self {
        self.lights.push((position, ratio));
        self
    }

    /// Each object gets a colour of its own.
    pub fn with(mut self, shape: Shape) -> Self {
        let index = self.objects.len() + 1;
        self.objects.push((shape, Vector::from([67, 113, 29].map(|step| (250 - index * step % 170) as f64))));
        self
    }

    /// From 0 to 255, at a point given in pixels from the top left.
    pub fn colour_at(&self, x: f64, y: f64) -> Vector {
        let [right, up] = sideways(self.forward);
        let pixel = (self.fov / 2.0).to_radians().tan() / f64::from(WIDTH / 2);
        let offset = right * (x - f64::from(WIDTH) / 2.0) - up * (y - f64::from(HEIGHT) / 2.0);
        let ray = Ray { origin: self.eye, direction: (self.forward + offset * pixel).normalize() };
        let Some((hit, colour)) = self.first_hit(ray) else { return Vector::zeros() };

        let face = hit.face * -hit.face.dot(&ray.direction).signum();
        let normal = hit.normal * hit.normal.dot(&face).signum();
        let point = ray.at(hit.distance) + face * 1e-9 * hit.distance;
        let mut total = colour * AMBIENT;
        for &(position, ratio) in &self.lights {
            let to_light = Ray { origin: point, direction: (position - point).normalize() };
            let cosine = normal.dot(&to_light.direction);
            let reach = (position - point).norm() * (1.0 - 1e-9);
            if cosine > 0.0 && self.first_hit(to_light).is_none_or(|(blocker, _)| blocker.distance > reach) {
                let highlight = (to_light.direction - normal * 2.0 * cosine).dot(&ray.direction).max(0.0).powi(64);
                total += (colour * 0.8 * cosine).add_scalar(255.0 * 0.2 * highlight) * ratio;
            }
        }
        total.inf(&Vector::repeat(255.0))
    }

    fn first_hit(&self, ray: Ray) -> Option<(Hit, Vector)> {
        let hits =
            self.objects.iter().flat_map(|(shape, colour)| shape.crossings(ray).into_iter().map(|hit| (hit, *colour)));
        hits.filter(|(hit, _)| hit.distance > 0.0).min_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance))
    }
}
