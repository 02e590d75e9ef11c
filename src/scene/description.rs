//! All that a scene holds.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Ambient, Backdrop, Background, Bounds, Camera, Environment, Light, Materials, Motion, Object, Point, Rgb, Shape,
    Transform, median,
};
use crate::base::film::Tone;

pub(crate) const MAX_LIGHTS: usize = 4096;
pub(crate) const MAX_OBJECTS: usize = 10_000_000;

/// Of a picture.
pub(crate) const DEFAULT_SIZE: (u32, u32) = (1280, 720);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Description {
    /// The picture's width and height, if the file gives them.
    pub size: Option<(u32, u32)>,
    pub ambient: Ambient,
    /// More of that, which is linear light in every mode.
    pub ambient_light: Rgb,
    pub background: Background,
    /// Without one, the camera sees the environment if there is one.
    pub backdrop: Option<Backdrop>,
    pub materials: Materials,
    pub environment: Environment,
    /// The height of a level floor that shows only the shadows on it.
    pub floor: Option<f64>,
    /// The curve of its 8-bit pictures, unless the settings name one.
    pub tone: Tone,
    pub cameras: Vec<Camera>,
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
    /// The camera sees through triangles that face away, whatever the settings say.
    pub cull_backfaces: bool,
    /// Each camera sees it lit as a bare model is, in place of its own lights and environment.
    pub is_stage_lit: bool,
    /// Its lights are a bare model's, which make way for a background that gives light too.
    pub has_stage_lights: bool,
    /// What has stood a bare model upright, and turned it.
    pub world_from_file: Option<Transform>,
}

impl Description {
    /// The box round every object but the planes, if there is one.
    pub fn bounds(&self) -> Option<Bounds> {
        self.objects.iter().filter(|object| object.is_visible).filter_map(Object::bounds).reduce(Bounds::union)
    }

    /// What a camera is aimed at: its bounds, or else a point of its planes.
    pub fn subject(&self) -> Bounds {
        self.bounds().unwrap_or_else(|| Bounds::of_point(self.typical_place()))
    }

    /// The clips that move its models.
    pub fn motions(&self) -> impl Iterator<Item = &Motion> {
        self.objects.iter().filter_map(|object| object.model()?.motion.as_ref())
    }

    /// With each model that has a clip at the time that `then` gives for its present one. Objects still share models.
    pub fn posed(&self, then: impl Fn(f64) -> f64) -> Self {
        let mut later = self.clone();
        let mut posed = HashMap::new();
        for (object, before) in later.objects.iter_mut().zip(&self.objects) {
            if let (Shape::Model { model, .. }, Some(before)) = (&mut object.shape, before.model())
                && let Some(motion) = &before.motion
            {
                let pose = || Arc::new(before.at(then(motion.now)));
                *model = Arc::clone(posed.entry(std::ptr::from_ref(before)).or_insert_with(pose));
            }
        }
        later
    }

    /// The median, over a sample of the objects, of how far they reach from `eye`. Above zero.
    pub fn typical_distance(&self, eye: &Point) -> f64 {
        let reach = |bounds: Bounds| (bounds.centre() - eye).amax() + bounds.half_size().amax();
        median(self.sample().map(reach).filter(|&distance| distance > 0.0).collect()).unwrap_or(1.0)
    }

    /// A point among the objects, which a few far ones do not move.
    pub fn typical_place(&self) -> Point {
        let middle = |axis: usize| median(self.sample().map(|bounds| bounds.centre()[axis]).collect()).unwrap_or(0.0);
        Point::new(middle(0), middle(1), middle(2))
    }

    /// The boxes of at most 64 objects. A plane counts as its one point.
    fn sample(&self) -> impl Iterator<Item = Bounds> {
        let objects = self.objects.iter().step_by(self.objects.len() / 64 + 1).filter(|object| object.is_visible);
        let point_of = |object: &Object| Bounds::of_point(object.world_from_unit().translation.into());
        objects.map(move |object| object.bounds().unwrap_or_else(|| point_of(object)))
    }
}
