//! The cameras and lights that nodes carry.

use serde_json::Value;

use super::json::{Gltf, find, number, numbers};
use super::nodes::Layout;
use crate::base::simd::encoded;
use crate::formats::fault::Fault;
use crate::scene::{Camera, Light, LightKind, MAX_LIGHTS, MAX_MAGNITUDE, Point, Projection, Transform, Vector};

/// Each with its placing.
pub(super) struct Optics {
    cameras: Vec<(usize, Projection)>,
    lights: Vec<(usize, Light)>,
}

impl Optics {
    pub fn new(gltf: &Gltf, layout: &Layout) -> Result<Self, Fault> {
        let mut cameras = Vec::new();
        for (node, placing) in gltf.nodes.iter().zip(&layout.first_placings) {
            if let Some((camera, placing)) = node.camera.zip(placing.filter(|&at| (at as usize) < layout.in_scene)) {
                cameras.push((placing as usize, projection(find(&gltf.cameras, "cameras", camera)?)));
            }
        }
        let known = gltf.extensions["KHR_lights_punctual"]["lights"].as_array().map_or(&[][..], Vec::as_slice);
        let light_of = |(placing, node): (usize, usize)| {
            let index = gltf.nodes[node].extensions.as_ref()?.light.as_ref()?.light?;
            Some(find(known, "lights", index).map(|it| (placing, light(it))))
        };
        Ok(Self { cameras, lights: layout.drawn().filter_map(light_of).take(MAX_LIGHTS).collect::<Result<_, _>>()? })
    }

    pub fn cameras(&self, worlds: &[Transform]) -> Vec<Camera> {
        self.cameras.iter().map(|&(placing, projection)| Camera::on_node(&worlds[placing], projection)).collect()
    }

    /// Like a camera, a light points along its node's −z.
    pub fn lights(&self, worlds: &[Transform]) -> Vec<Light> {
        let placed = |&(placing, mut light): &(usize, Light)| {
            let Camera { position, forward, .. } = Camera::on_node(&worlds[placing], Projection::with_height(1.0));
            light.position = position;
            light.direction_mut().into_iter().for_each(|direction| *direction = forward);
            light
        };
        self.lights.iter().map(placed).collect()
    }
}

fn projection(camera: &Value) -> Projection {
    match camera["type"].as_str() {
        Some("orthographic") => Projection::with_height(2.0 * number(&camera["orthographic"], "ymag", 0.0)),
        _ => Projection::with_vertical_fov(number(&camera["perspective"], "yfov", 0.0).to_degrees()),
    }
}

fn light(light: &Value) -> Light {
    let direction = -Vector::z_axis();
    let angle =
        |key: &str, default: f64| number(&light["spot"], key, default.to_radians()).to_degrees().clamp(0.0, 90.0);
    let kind = match light["type"].as_str() {
        Some("directional") => LightKind::Sun { direction },
        Some("spot") => {
            LightKind::Spot { direction, inner: angle("innerConeAngle", 0.0), outer: angle("outerConeAngle", 45.0) }
        }
        _ => LightKind::Point,
    };
    let colour = encoded(numbers(light, "color", 1.0).map(|level| level.clamp(0.0, 1.0) as f32));
    // A ratio of 1 makes white matte show 1, which takes π lux.
    let ratio = number(light, "intensity", 1.0).clamp(0.0, MAX_MAGNITUDE) / std::f64::consts::PI;
    let range = light["range"].as_f64().filter(|&range| range > 0.0).unwrap_or(f64::INFINITY);
    Light { kind, range: Some(range), ..Light::point(Point::origin(), ratio as f32, colour) }
}
