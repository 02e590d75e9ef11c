//! The frames of one input.

use std::f64::consts::TAU;
use std::sync::Arc;

use nalgebra::Rotation3;

use super::Rig;
use crate::formats::{Content, Source};
use crate::scene::{Camera, Description, Side, Staging, Vector};

/// Frames run through the sides of a model, within each through the input's scenes, within each through its
/// cameras, and within each through a turn.
pub(crate) struct Reel {
    /// Empty unless there are several.
    sides: Vec<Side>,
    scenes: usize,
    first_camera: usize,
    cameras: usize,
    turns: usize,
}

/// What one frame shows.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    /// From 1.
    pub number: u32,
    pub scene: usize,
    /// If the model is seen from several.
    pub side: Option<Side>,
    camera: usize,
    /// In radians, counter-clockwise from above.
    turn: f64,
}

impl Reel {
    /// With no `camera` chosen, each has its frames, as has each of a rig.
    pub fn new(source: &Source, staging: &Staging, camera: Option<usize>, rig: Option<&Rig>, sides: &[Side]) -> Self {
        let sides = if source.model().is_some() && sides.len() > 1 { sides.to_vec() } else { Vec::new() };
        let own_cameras = match &source.content {
            Content::Scene(scene) if camera.is_none() => scene.cameras.len().max(1),
            Content::Model(model) if camera.is_none() => model.cameras.len().max(1),
            _ => 1,
        };
        let cameras = rig.map_or(own_cameras, Rig::cameras);
        // A bare model turns under its lights, so each step is a scene of its own.
        let turns = staging.turntable.filter(|_| !matches!(source.content, Content::Model(_))).unwrap_or(1) as usize;
        Self { sides, scenes: source.count(staging), first_camera: camera.unwrap_or(0), cameras, turns }
    }

    pub fn frames(&self) -> u64 {
        (self.scenes as u64 * self.cameras as u64).saturating_mul(self.turns as u64 * self.sides.len().max(1) as u64)
    }

    pub fn shot(&self, number: u32) -> Shot {
        let index = number as usize - 1;
        Shot {
            number,
            scene: index / self.turns / self.cameras % self.scenes,
            side: self.sides.get(index / self.turns / self.cameras / self.scenes).copied(),
            camera: self.first_camera + index / self.turns % self.cameras,
            turn: TAU * ((index % self.turns) as f64 / self.turns as f64),
        }
    }
}

impl Shot {
    pub fn shares_scene(&self, other: &Self) -> bool {
        (self.scene, self.side) == (other.scene, other.side)
    }

    pub fn description(&self, source: &Source, staging: &Staging, size: Option<(u32, u32)>) -> Arc<Description> {
        source.scene(self.scene, &Staging { side: self.side.unwrap_or(staging.side), ..*staging }, size)
    }

    /// With the size of its picture, which is `usual` unless the rig gives another.
    pub fn camera(&self, scene: &Description, rig: Option<&Rig>, usual: (u32, u32)) -> (Camera, (u32, u32)) {
        rig.map_or_else(|| (self.own_camera(scene), usual), |rig| rig.camera(self.camera, scene, usual))
    }

    /// A scene turns with its lights, which is the same as its camera going round it the other way.
    fn own_camera(&self, scene: &Description) -> Camera {
        let camera = scene.cameras[self.camera];
        if self.turn == 0.0 {
            return camera;
        }
        let middle = scene.bounds().map_or(camera.position, |bounds| bounds.centre());
        camera.turned(&Rotation3::from_axis_angle(&Vector::y_axis(), -self.turn), &middle)
    }
}
