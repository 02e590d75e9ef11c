use std::f32::consts::PI;
use std::sync::Arc;

use nalgebra::Vector3;

use super::sphere::Grid;
use super::*;
use crate::base::sampling::Sampler;
use crate::base::simd::*;

fn picture(width: usize, light: impl Fn(Vector3<f32>) -> [f32; 3]) -> Sky {
    let grid = Grid::of_width(width);
    let pixels: Vec<_> = (0..width * grid.height).map(|at| light(grid.direction(at % width, at / width))).collect();
    Sky::Picture(Arc::new(Panorama::new(width, &pixels)))
}

fn compass(direction: Vector3<f32>) -> [f32; 3] {
    direction.map(|along| 0.3 + 0.25 * along).into()
}

fn lamp(direction: Vector3<f32>) -> [f32; 3] {
    [0.1 + 8.0 * (40.0 * (direction.dot(&Vector3::new(0.6, 0.64, 0.48)) - 1.0)).exp(); 3]
}

/// What every vector level gives alike: as it is seen, blurred, and on matte.
fn looked_up(surroundings: &Surroundings, direction: Vector3<f32>, roughness: f32) -> [[f32; 3]; 3] {
    let on = |level| {
        dispatch!(level, simd => {
            let direction = V3::splat(simd, direction.normalize());
            let blurred = surroundings.blurred(simd, direction, splat(simd, roughness), 1);
            [surroundings.seen(simd, direction).lane(0), blurred.lane(0), surroundings.matte(direction).lane(0)]
        })
    };
    assert!(Level::available().all(|level| on(level) == on(Level::best())));
    on(Level::best())
}

/// The mean of the green light, by a weight for the cosine to an axis.
fn integral(light: impl Fn(Vector3<f32>) -> f32, axis: Vector3<f32>, weight: impl Fn(f32) -> f32) -> f32 {
    let grid = Grid::of_width(256);
    let [mut sum, mut total] = [0.0; 2];
    for (column, row) in (0..grid.width * grid.height).map(|at| (at % grid.width, at / grid.width)) {
        let direction = grid.direction(column, row);
        let weight = f64::from(weight(direction.dot(&axis.normalize())) * grid.solid_angle(row));
        sum += weight * f64::from(light(direction));
        total += weight;
    }
    (sum / total) as f32
}

#[track_caller]
fn assert_within(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected, "{found} is not {expected}");
}

#[test]
fn the_middle_of_a_picture_is_x_and_a_quarter_turn_takes_it_to_minus_z() {
    let red = |direction: Vector3<f32>, degrees| {
        let mut pixels = [[0.0; 3]; 32];
        [11, 12, 19, 20].into_iter().for_each(|at| pixels[at] = [2.0, 0.0, 0.0]);
        let sky = Sky::Picture(Arc::new(Panorama::new(8, &pixels)));
        looked_up(&Surroundings::new(sky, degrees, 1.5), direction, 0.0)[0][0]
    };
    assert_within(red(Vector3::x(), 0.0), 3.0, 0.01);
    assert_within(red(-Vector3::z(), 90.0), 3.0, 0.01);
    assert_eq!([red(-Vector3::x(), 0.0), red(Vector3::z(), 90.0), red(Vector3::y(), 0.0)], [0.0; 3]);
}

#[test]
fn matte_keeps_two_thirds_of_an_even_slope() {
    let surroundings = Surroundings::new(picture(64, compass), 0.0, 1.0);
    for normal in [Vector3::x(), -Vector3::y(), Vector3::new(-0.48, 0.6, 0.64)] {
        let [seen, _, matte] = looked_up(&surroundings, normal, 0.0);
        for channel in 0..3 {
            assert_within(seen[channel], compass(normal)[channel], 0.02);
            assert_within(matte[channel], compass(normal * 2.0 / 3.0)[channel], 0.01);
        }
    }
}

#[test]
fn a_blurred_lookup_is_the_integral_under_its_lobe() {
    let surroundings = Surroundings::new(picture(256, lamp), 0.0, 1.0);
    for roughness in [0.1f32, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0] {
        let ggx = |cosine: f32| cosine.max(0.0) / ((1.0 + cosine) / 2.0 * (roughness.powi(4) - 1.0) + 1.0).powi(2);
        for axis in [Vector3::new(0.6, 0.64, 0.48), Vector3::new(0.6, 0.3, 0.6), Vector3::y()] {
            assert_within(looked_up(&surroundings, axis, roughness)[1][1], integral(|it| lamp(it)[1], axis, ggx), 0.15);
        }
    }
}

#[test]
fn the_studio_lights_matte_as_its_sharp_picture_does() {
    let studio = Surroundings::new(Sky::Studio, 0.0, 1.0);
    let sharp = |direction| dispatch!(Level::best(), simd => studio.seen(simd, V3::splat(simd, direction)).y[0]);
    for normal in [Vector3::y(), -Vector3::y(), Vector3::z(), Vector3::new(1.0, 1.0, 1.0), -Vector3::x()] {
        assert_within(looked_up(&studio, normal, 0.0)[2][1], integral(sharp, normal, |cosine| cosine.max(0.0)), 0.08);
    }
}

#[test]
fn a_sun_becomes_a_light_and_a_broad_lamp_does_not() {
    let grid = Grid::of_width(256);
    // On the seam, so that its disc wraps round.
    let toward = grid.direction(0, 40);
    let sunny = Surroundings::new(picture(256, |it| [if it == toward { 10_000.0 } else { 0.25 }; 3]), 0.0, 2.0);
    let (direction, irradiance) = sunny.sun().unwrap();
    assert!(direction.cast().angle(&toward) < 1e-3);
    assert_within(irradiance[1], 2.0 * 10_000.0 * grid.solid_angle(40), 0.01);
    let [seen, blurred, matte] = looked_up(&sunny, toward, 0.0);
    assert!(seen[1] > 10_000.0);
    [blurred[1], matte[1]].into_iter().for_each(|rest| assert_within(rest, 0.5, 0.01));
    assert!(Surroundings::new(picture(256, lamp), 0.0, 1.0).sun().is_none());
}

#[test]
fn values_that_are_no_light_count_as_none() {
    for (width, bad) in [(1, f32::NAN), (2, f32::INFINITY), (3, -5.0), (300, f32::NEG_INFINITY)] {
        let sky = Sky::Picture(Arc::new(Panorama::new(width, &vec![[bad, 0.5, bad]; width * 2])));
        for [red, green, blue] in looked_up(&Surroundings::new(sky, 0.0, 1.0), Vector3::y(), 0.35) {
            assert_eq!([red, blue], [0.0; 2]);
            assert_within(green, 0.5, 0.01);
        }
    }
    assert!(Surroundings::new(picture(8, |_| [0.0; 3]), 0.0, 1.0).distribution().is_none());
}

#[test]
fn picked_directions_have_the_density_that_they_claim() {
    const SAMPLES: u32 = 4096;
    let surroundings = Surroundings::new(picture(128, lamp), 70.0, 1.0);
    let distribution = surroundings.distribution().unwrap();
    let [mut sphere, mut light, mut agreeing] = [0.0; 3];
    dispatch!(Level::best(), simd => {
        for first in (0..SAMPLES).step_by(LANES) {
            let sampler = Sampler { key: U::splat(simd, 7), sample: lane_numbers(simd) + first };
            let (direction, density) = distribution.sample(simd, sampler.pair());
            sphere += density.iter().map(|density| density.recip()).sum::<f32>();
            light += (surroundings.seen(simd, direction).y / density).iter().sum::<f32>();
            agreeing += bits(distribution.density(simd, direction).simd_eq(density)).count_ones() as f32;
        }
    });
    assert_within(sphere / SAMPLES as f32, 4.0 * PI, 0.01);
    assert_within(light / SAMPLES as f32, 4.0 * PI * (0.1 + 8.0 / 80.0), 0.01);
    assert_within(agreeing, SAMPLES as f32, 0.01);
}
