//! What a script leaves behind: a scene for each `display`, which share their objects and lights.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Ambient, Background, Camera, Description, Light, Object, Rgb};

/// Until a script gives any lighting, it has this much ambient light, and a white light at the eye.
const DEFAULT_AMBIENT: Rgb = [0.2; 3];

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub size: (u32, u32),
    /// Of all displays, in order.
    pub objects: Vec<Object>,
    /// For each number, the lights that have had it, in order.
    pub lights: BTreeMap<i64, Vec<Light>>,
    pub observers: Vec<Camera>,
    /// Never empty.
    pub displays: Vec<Display>,
}

#[derive(Debug)]
pub(crate) struct Display {
    pub line: usize,
    pub objects: Range<usize>,
    pub camera: Camera,
    pub ambient: Option<Rgb>,
    pub background: Rgb,
    pub cull_backfaces: bool,
}

impl Script {
    /// The scene of one display.
    pub fn scene(&self, index: usize) -> Description {
        let display = &self.displays[index];
        let latest =
            |lights: &Vec<Light>| lights[..lights.partition_point(|it| it.line < display.line)].last().copied();
        let mut lights: Vec<_> = self.lights.values().filter_map(latest).collect();
        let mut ambient = display.ambient;
        if lights.is_empty() && ambient.is_none() {
            let Camera { position, line, .. } = display.camera;
            lights.push(Light { line, ..Light::point(position, 1.0, [1.0; 3]) });
            ambient = Some(DEFAULT_AMBIENT);
        }
        Description {
            size: Some(self.size),
            ambient: Ambient { ratio: 1.0, colour: ambient.unwrap_or_default() },
            background: Background::plain(display.background),
            cameras: vec![display.camera],
            lights,
            objects: self.objects[display.objects.clone()].to_vec(),
            cull_backfaces: display.cull_backfaces,
            ..Description::default()
        }
    }
}
