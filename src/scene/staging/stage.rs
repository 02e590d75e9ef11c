//! The stage for a bare model: a camera that frames it, and lights from several sides or a studio.

use std::f64::consts::TAU;
use std::sync::Arc;

use nalgebra::{Matrix3, Rotation3, Vector2};

use super::framing::Subject;
use super::own_lights::own_lights;
use super::specks::box_without_specks;
use super::sweep::swept;
use super::visible::visible_materials;
use super::{STAGE_AMBIENT, Side, Staging, metered, stage_lights};
use crate::assets::environment::Sky;
use crate::base::film::Tone;
use crate::scene::{
    Ambient, Axis, Backdrop, Camera, Description, Environment, Light, Lighting, Material, Materials, Model, Object,
    Point, Projection, Shape, Station, Trs, Vector, frame_facing,
};

/// The field of view across the picture's longer side, in degrees: narrow enough to distort little.
const LENS: f64 = 30.0;
/// The share of the tighter side that the model fills.
const FILL: f64 = 0.9;

/// A model with its camera and lights, which stay put while it turns.
#[derive(Clone)]
pub(crate) struct Stage {
    staging: Staging,
    aspect: f64,
    model: Arc<Model>,
    upright: Rotation3<f64>,
    /// What the model turns about.
    centre: Point,
    camera: Camera,
    lights: [Light; 3],
    lighting: Lighting,
    /// The factor for the model's own lights.
    light_strength: f64,
    /// Where a floor would lie.
    lowest: f64,
}

impl Stage {
    /// For a picture whose width is `aspect` times its height.
    pub fn new(model: &Model, staging: &Staging, lighting: &Lighting, aspect: f64) -> Self {
        let model_up = staging.up.unwrap_or(model.up);
        let upright = model_up.world_from_model();
        let forward = staging.side.forward();
        let (right, up) = frame_facing(&forward);
        let stage_from_world = Matrix3::from_columns(&[right, up, *forward]).transpose();
        let half_view = Vector2::new(aspect, 1.0) / aspect.max(1.0) * (LENS / 2.0).to_radians().tan();

        // Find what is to be framed.
        let swept = staging.fps.map(|fps| swept(model, fps, &(stage_from_world * upright), half_view * FILL));
        let framed = swept.as_ref().unwrap_or(model);
        let without_specks = if swept.is_some() && model.motion.is_some() { None } else { box_without_specks(framed) };
        let bounds = without_specks.unwrap_or(framed.bounds);
        let radius = bounds.radius_or(1.0);
        let subject = Subject {
            parts: &framed.parts,
            bounds,
            has_specks: without_specks.is_some(),
            stage_from_centred: stage_from_world * upright / radius,
            axis: staging.turntable.filter(|&steps| steps > 1).map(|_| stage_from_world * Vector::y()),
        };

        // Stand the camera and the lights round it.
        let in_world = |point: Vector| bounds.centre() + stage_from_world.tr_mul(&point) * radius;
        let camera_at = |eye| Camera::new(in_world(eye), forward, 2.0 * half_view.x.atan().to_degrees());
        let camera = if let Some(aim) = staging.aim {
            let round = if matches!(aim.station, Station::Eye { .. }) { bounds } else { framed.bounds };
            aim.camera(&round, model_up, staging.ortho, aspect).turned(&upright, &bounds.centre())
        } else if staging.ortho {
            let (eye, depth) = subject.eye_in_parallel(half_view * FILL);
            let own_span = 2.0 * half_view.x * (depth - eye.z) * radius;
            let span = spans_of_sides_alike(model, staging, lighting, aspect).into_iter().fold(own_span, f64::max);
            Camera {
                projection: Projection::Orthographic { span, across: Axis::Width, aspect: None },
                ..camera_at(eye)
            }
        } else {
            camera_at(subject.eye_in_perspective(half_view * FILL))
        };
        let lights = stage_lights(&camera, Some(bounds));
        let is_altered = !staging.keeps_materials && lighting.materials_for(model.usual_materials) == Materials::Phong;
        Self {
            staging: *staging,
            aspect,
            model: Arc::new(if is_altered { model.with_materials(visible_materials(model)) } else { model.clone() }),
            upright,
            centre: bounds.centre(),
            camera,
            lights,
            lighting: lighting.clone(),
            light_strength: lighting.light_strength.unwrap_or_else(|| metered(model)),
            lowest: bounds.centre().y - (upright * bounds.half_size()).y.abs(),
        }
    }

    pub fn is_for(&self, staging: &Staging, aspect: f64) -> bool {
        (&self.staging, self.aspect) == (staging, aspect)
    }

    /// At some frame of the clip, or turned by some steps of the turntable, counter-clockwise from above.
    pub fn scene(&self, step: usize) -> Description {
        let model =
            self.staging.fps.map_or_else(|| Arc::clone(&self.model), |fps| Arc::new(self.model.at(step as f64 / fps)));
        let angle = self.staging.turntable.map_or(0.0, |steps| TAU * (step as f64 / f64::from(steps)));
        let rotation = Rotation3::from_axis_angle(&Vector::y_axis(), angle) * self.upright;
        let placement = Trs::new(self.centre - rotation * self.centre.coords, rotation, Vector::repeat(1.0));
        let mut cameras: Vec<_> = model.cameras.iter().map(|own| own.turned(&self.upright, &self.centre)).collect();
        cameras.insert(if self.staging.own_cameras_first { cameras.len() } else { 0 }, self.camera);
        let lit = self.lit(&model, &placement);
        let material = self.staging.colour.map(|colour| Material { colour, ..Material::default() });
        Description {
            cameras,
            objects: vec![Object::new(Shape::Model { model, placement }, material, 0)],
            backdrop: Some(if self.staging.has_floor { Backdrop::White } else { Backdrop::Background }),
            floor: self.staging.has_floor.then_some(self.lowest),
            world_from_file: Some(placement.transform()).filter(|moved| *moved != Default::default()),
            ..lit
        }
    }

    /// A scene that has only its light so far.
    fn lit(&self, model: &Model, placement: &Trs) -> Description {
        let studio = Environment { sky: Some(Sky::Studio), ..Environment::default() };
        match self.lighting.materials_for(model.usual_materials) {
            Materials::Phong => Description {
                ambient: Ambient { ratio: STAGE_AMBIENT, colour: [1.0; 3] },
                lights: self.lights.into(),
                is_stage_lit: self.staging.has_rig,
                has_stage_lights: true,
                ..Description::default()
            },
            Materials::Pbr => Description {
                materials: Materials::Pbr,
                environment: self.lighting.environment.or(&studio),
                lights: own_lights(model, self.light_strength, placement),
                tone: Tone::Neutral,
                ..Description::default()
            },
        }
    }
}

/// What the picture would span from each of the other sides that are to be seen at this one's scale.
fn spans_of_sides_alike(model: &Model, staging: &Staging, lighting: &Lighting, aspect: f64) -> Vec<f64> {
    let is_alike = |&side: &Side| side != staging.side && staging.sides_alike & side.bit() != 0;
    let span_from = |side: Side| {
        let alone = Stage::new(model, &Staging { side, sides_alike: 0, ..*staging }, lighting, aspect);
        if let Projection::Orthographic { span, .. } = alone.camera.projection { Some(span) } else { None }
    };
    Side::ALL.into_iter().filter(is_alike).filter_map(span_from).collect()
}

/// A model as its file has it: where it lies, with its own cameras and lights and no others.
pub(crate) fn unstaged(model: &Arc<Model>, lighting: &Lighting) -> Description {
    let placement = Trs::default();
    let strength = lighting.light_strength.unwrap_or_else(|| metered(model));
    Description {
        materials: lighting.materials_for(model.usual_materials),
        cameras: model.cameras.clone(),
        lights: own_lights(model, strength, &placement),
        objects: vec![Object::new(Shape::Model { model: Arc::clone(model), placement }, None, 0)],
        ..Description::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::mesh::Geometry;
    use crate::scene::{Bounds, Up};

    #[test]
    fn the_outline_of_all_steps_is_centred_and_fills_the_tighter_side() {
        let mut random = fastrand::Rng::with_seed(1);
        let cases = [(1.0, 1.0), (1e-9, 0.25), (1e9, 16.0 / 9.0), (3.0, 5.0)];
        for (side, (scale, aspect)) in Side::ALL.into_iter().flat_map(|side| cases.map(|case| (side, case))) {
            let origin = Point::new(500.0, -70.0, 9.0) * f64::from(scale);
            let positions: Vec<_> =
                (0..9).map(|_| [1.0, 2.0, 3.0, 0.0].map(|side| side * scale * random.f32())).collect();
            let points: Vec<_> =
                positions.iter().map(|&[x, y, z, _]| origin + Vector::new(x.into(), y.into(), z.into())).collect();
            let triangles = vec![[0, 1, 2, 0], [3, 4, 5, 0], [6, 7, 8, 0]];
            let geometry = Geometry { positions, triangles, ..Geometry::default() };
            let model = Model::new(geometry, origin, vec![Material::default()]);

            for (ortho, steps) in [(false, 1), (true, 1), (false, 120), (true, 120)] {
                let up = Some(if random.bool() { Up::Y } else { Up::Z });
                let staging = Staging { side, up, ortho, turntable: Some(steps), ..Staging::default() };
                let stage = Stage::new(&model, &staging, &Lighting::default(), aspect);
                let clip_from_eye_centred = stage.camera.clip_from_view(aspect) * stage.camera.view_from_eye_centred();
                let projected = (0..steps as usize).flat_map(|step| {
                    let world_from_model = stage.scene(step).objects[0].world_from_unit().matrix();
                    let from_eye = move |point| world_from_model.transform_point(point) - stage.camera.position.coords;
                    points.iter().map(from_eye).map(|point| clip_from_eye_centred.transform_point(&point))
                });
                let outline = Bounds::of_points(projected).unwrap();
                assert!(outline.centre().coords.xy().norm() < 0.01, "{staging:?}: {outline:?}");
                assert!((outline.half_size().xy().max() - FILL).abs() < 2e-3, "{staging:?}: {outline:?}");
            }
        }
    }
}
