//! From the unit square to directions and points.

use crate::base::simd::*;

/// The cosine and sine of a share of a full turn, to within 10⁻⁵.
#[inline(always)]
pub(crate) fn circle<S: Simd>(turns: F<S>) -> (F<S>, F<S>) {
    // Half the angle, moved to lie within a quarter turn of 0, where short series do. Doubling brings it back.
    let half = (turns - 0.5) * std::f32::consts::PI;
    let squared = half * half;
    let sine =
        half * fma(fma(fma(squared, -0.000_183_636, 0.008_306_29), squared, -0.166_648_24), squared, 0.999_996_6);
    let cosine = fma(fma(fma(squared, -0.001_271_21, 0.041_487_69), squared, -0.499_912_44), squared, 0.999_993_3);
    (fma(sine, sine, -(cosine * cosine)), sine * cosine * -2.0)
}

/// Two unit vectors that make a right-handed frame with a unit axis (Duff et al. 2017).
#[inline(always)]
pub(crate) fn across<S: Simd>(axis: V3<S>) -> [V3<S>; 2] {
    let one = splat(axis.x.simd, 1.0);
    let sign = one.copysign(axis.z);
    let a = -one / (sign + axis.z);
    let b = axis.x * axis.y * a;
    [
        V3::new(fma(sign * axis.x, axis.x * a, one), sign * b, -(sign * axis.x)),
        V3::new(b, fma(axis.y, axis.y * a, sign), -axis.y),
    ]
}

/// The direction at an angle from a unit axis, turned round it by a share of a turn.
#[inline(always)]
fn around<S: Simd>(axis: V3<S>, cosine: F<S>, sine: F<S>, turns: F<S>) -> V3<S> {
    let [right, up] = across(axis);
    let (x, y) = circle(turns);
    right.mul_add(x * sine, up.mul_add(y * sine, axis * cosine))
}

/// With density cos θ / π about a unit normal.
#[inline(always)]
pub(crate) fn cosine_weighted<S: Simd>(normal: V3<S>, [u, v]: [F<S>; 2]) -> V3<S> {
    around(normal, (-u + 1.0).sqrt(), u.sqrt(), v)
}

/// The facets of GGX's surface, as they are seen from the unit direction `view` (Dupuy and Benyoub 2023).
#[inline(always)]
pub(crate) fn visible_facet<S: Simd>(normal: V3<S>, view: V3<S>, alpha: F<S>, [u, v]: [F<S>; 2]) -> V3<S> {
    // Stretch the surface until it is a hemisphere. What is seen of that is the view plus a point of a cap.
    let stretched = normal.mul_add(normal.dot(view) * (-alpha + 1.0), view * alpha).unit();
    let facet = in_cone(normal, normal.dot(stretched) + 1.0, [u, v]) + stretched;
    normal.mul_add(normal.dot(facet) * (-alpha + 1.0), facet * alpha).unit()
}

/// Evenly within the cone about a unit axis whose half angle has the cosine 1 − `depth`.
#[inline(always)]
pub(crate) fn in_cone<S: Simd>(axis: V3<S>, depth: F<S>, [u, v]: [F<S>; 2]) -> V3<S> {
    let drop = u * depth;
    around(axis, -drop + 1.0, (drop * (-drop + 2.0)).sqrt(), v)
}

#[inline(always)]
pub(crate) fn on_sphere<S: Simd>([u, v]: [F<S>; 2]) -> V3<S> {
    let (x, y) = circle(v);
    let radius = (u * (-u + 1.0)).sqrt() * 2.0;
    V3::new(x * radius, y * radius, fma(u, -2.0, 1.0))
}

/// Evenly on the unit disc across a unit axis.
#[inline(always)]
pub(crate) fn in_disc<S: Simd>(axis: V3<S>, [u, v]: [F<S>; 2]) -> V3<S> {
    around(axis, splat(u.simd, 0.0), u.sqrt(), v)
}

/// The weights of two edges, for a point evenly within their triangle.
#[inline(always)]
pub(crate) fn in_triangle<S: Simd>([u, v]: [F<S>; 2]) -> [F<S>; 2] {
    let root = u.sqrt();
    [root * v, fma(-root, v, root)]
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;

    #[test]
    fn cosine_weighted_directions_are_unit_and_average_two_thirds_of_the_normal() {
        for level in Level::available() {
            for normal in [Vector3::z(), -Vector3::z(), Vector3::new(0.48, -0.6, -0.64)] {
                let mut sum = Vector3::zeros();
                for cell in 0..1024 {
                    let square = [cell % 32, cell / 32].map(|at| (at as f32 + 0.5) / 32.0);
                    let direction = Vector3::from(dispatch!(level, simd => {
                        cosine_weighted(V3::splat(simd, normal), square.map(|at| splat(simd, at))).lane(0)
                    }));
                    assert!((direction.norm() - 1.0).abs() < 1e-4);
                    sum += direction;
                }
                assert!((sum / 1024.0 - normal * 2.0 / 3.0).norm() < 1e-3);
            }
        }
    }
}
