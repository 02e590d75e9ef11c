use std::f64::consts::PI;

use nalgebra::Vector3;

use super::lobes::Lobes;
use super::sampling::Chances;
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::shade::fixtures::on_every_level;
use crate::engine::shade::values::Values;

#[derive(Clone, Copy, Debug, Default)]
struct Look {
    base: f32,
    metallic: f32,
    roughness: f32,
    coat: f32,
    sheen: f32,
}

fn toward(slant: f64, turn: f64) -> Vector3<f64> {
    let (slant, turn) = (slant.to_radians(), turn.to_radians());
    Vector3::new(slant.sin() * turn.cos(), slant.sin() * turn.sin(), slant.cos())
}

/// Of a surface that faces +z.
fn lobes_of<S: Simd>(simd: S, look: Look, view: Vector3<f64>) -> Lobes<S> {
    let normal = V3::splat(simd, [0.0, 0.0, 1.0]);
    let values = Values {
        metallic: splat(simd, look.metallic),
        roughness: splat(simd, look.roughness),
        occlusion: splat(simd, 1.0),
        specular: splat(simd, 1.0),
        reflectance: V3::splat(simd, [0.04; 3]),
        transmission: splat(simd, 0.0),
        mirror: splat(simd, 0.0),
        coat: splat(simd, look.coat),
        coat_roughness: splat(simd, look.roughness),
        coat_normal: normal,
        sheen: V3::splat(simd, [look.sheen; 3]),
        sheen_roughness: splat(simd, look.roughness),
    };
    let mut lobes = Lobes::new(
        V3::splat(simd, [look.base; 3]),
        normal,
        V3::splat(simd, view.cast()),
        &values,
        Mask::splat(simd, false),
    );
    lobes.add_sheen(&values);
    lobes.add_coat(&values);
    lobes
}

#[test]
fn a_black_dielectric_has_the_highlight_of_the_gltf_specification() {
    for (roughness, view, light) in [
        (0.05, toward(30.0, 0.0), toward(30.1, 180.0)),
        (0.3, toward(40.0, 0.0), toward(50.0, 170.0)),
        (0.5, toward(75.0, 0.0), toward(70.0, 180.0)),
    ] {
        let look = Look { roughness: roughness as f32, ..Look::default() };
        let found = on_every_level(|level| {
            dispatch!(level, simd => {
                lobes_of(simd, look, view).reflect(simd, V3::splat(simd, light.cast()), true).reflected.y[0]
            })
        });

        let squared = f64::powi(roughness, 4);
        let halfway = (view + light).normalize();
        let distribution = squared / (PI * (halfway.z.powi(2) * (squared - 1.0) + 1.0).powi(2));
        let term = |own: f64, other: f64| own * (other * other * (1.0 - squared) + squared).sqrt();
        let fresnel = 0.04 + 0.96 * (1.0 - view.dot(&halfway)).powi(5);
        let expected = fresnel * distribution * 0.5 / (term(light.z, view.z) + term(view.z, light.z)) * light.z;
        assert!((f64::from(found) / expected - 1.0).abs() < 0.01, "{found} is not {expected}");
    }
}

/// This holds the table, the sampling and the densities to each other.
#[test]
fn white_surfaces_reflect_all_the_light_and_no_more() {
    const SAMPLES: u32 = 8192;
    let white = Look { base: 1.0, ..Look::default() };
    let looks = [
        white,
        Look { metallic: 1.0, ..white },
        Look { metallic: 0.5, coat: 1.0, ..white },
        Look { sheen: 1.0, ..white },
    ];
    for look in looks.into_iter().flat_map(|look| [0.0, 0.25, 0.6, 1.0].map(|roughness| Look { roughness, ..look })) {
        for slant in [0.0, 50.0, 80.0] {
            let sum: f32 = dispatch!(Level::best(), simd => {
                let lobes = lobes_of(simd, look, toward(slant, 20.0));
                let chances = Chances::of(&lobes);
                let of_packet = |first: u32| {
                    let sampler = Sampler { key: U::splat(simd, 3), sample: lane_numbers(simd) + first };
                    let direction = chances.direction(&lobes, sampler.fork(0).single(), sampler.pair());
                    let reflection = lobes.reflect(simd, direction, false);
                    (reflection.reflected.y / chances.density(&reflection).max(1e-12)).iter().sum::<f32>()
                };
                (0..SAMPLES).step_by(LANES).map(of_packet).sum()
            });
            let albedo = sum / SAMPLES as f32;
            assert!((0.97..1.02).contains(&albedo), "{look:?} reflects {albedo} at {slant}°");
        }
    }
}
