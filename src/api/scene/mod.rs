//! The scene, and what it tells of itself. The files round it make it, change it and draw it.

mod builder;
mod drawing;
#[cfg(test)]
mod kept_shadow_tests;
mod objects;
mod opening;
mod orbits;
mod surroundings;

use std::fmt;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::{Camera, Environment, Light};
use crate::engine::prepared::Prepared;
use crate::engine::render::Settings;
use crate::engine::shadow::KeptShadows;
use crate::scene::{Backdrop, Background, Description, Materials};

pub use builder::SceneBuilder;
pub(super) use drawing::level;
pub use opening::Opening;
pub use orbits::Framing;

/// Objects, lights and cameras, which can be drawn and changed any number of times.
///
/// It keeps what it builds for drawing, and a change costs what it touches. A clone is a snapshot: it is made at once,
/// shares all that, and never sees a later change. Any number of threads may draw one scene together.
///
/// ```
/// use tessray::{Camera, Light, Object, Output, Placement, Scene, Settings};
///
/// let mut scene = Scene::default();
/// scene.set_lights([Light::sun([-1.0, -2.0, -1.0], 0.9)])?;
/// let ball = scene.add(Object::sphere([0.0; 3], 1.0))?;
/// let camera = Camera::new([0.0, 0.0, 9.0], [0.0, 0.0, -1.0], 40.0);
/// let settings = Settings::default().size(65, 65).outputs(&[Output::Rgb, Output::Depth]);
/// for z in [0.0, 1.0, 2.0] {
///     scene.set_placement(ball, Placement::at([0.0, 0.0, z]))?;
///     let image = scene.render(&camera, &settings)?;
///     assert!((f64::from(image.depth()[32 * 65 + 32]) - (8.0 - z)).abs() < 0.01);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Scene {
    description: Arc<Description>,
    /// No thread ever waits for it: two that want it at once both build it.
    prepared: Arc<OnceBox<Arc<Prepared>>>,
    shadows: Arc<KeptShadows>,
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.description.fmt(f)
    }
}

impl Scene {
    pub(crate) fn of(description: impl Into<Arc<Description>>) -> Self {
        Self { description: description.into(), ..Self::default() }
    }

    pub(crate) fn description(&self) -> &Description {
        &self.description
    }

    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| Box::new(Arc::new(Prepared::new(&self.description))))
    }

    /// It is copied if a snapshot still holds it.
    fn unshared(&mut self) -> &mut Description {
        Arc::make_mut(&mut self.description)
    }

    /// Drops all that was built from its objects and their materials, but for the meshes.
    fn forget_objects(&mut self) {
        self.forget_shadows();
        self.prepared = Arc::default();
    }

    fn forget_shadows(&mut self) {
        self.shadows = Arc::new(self.shadows.after_a_change());
    }

    /// Builds what the first drawing would otherwise have to.
    pub fn prepare(&self) {
        self.prepared();
    }

    /// Its own cameras: those of its file or its builder, until others are set.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = Camera> {
        self.description.cameras.iter().map(|&camera| camera.into())
    }

    /// Its own lights, which stage lighting leaves as they are.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = Light> {
        self.description.lights.iter().map(|&light| light.into())
    }

    /// How much of a surface's red, green and blue its ambient light adds, under Phong's model. It is in the form that
    /// [`Scene::set_ambient_light`] takes.
    pub fn ambient_light(&self) -> [f32; 3] {
        let Description { ambient, ambient_light, .. } = *self.description;
        [0, 1, 2].map(|channel| ambient.ratio * ambient.colour[channel] + ambient_light[channel])
    }

    /// The colours of its sky straight up and straight down, from 0 to 1, unless the camera sees its environment.
    pub fn background(&self) -> Option<[[f32; 3]; 2]> {
        let Background { up, down } = self.description.background;
        (Settings::default().style_for(&self.description).backdrop != Backdrop::Environment).then_some([up, down])
    }

    /// The light from all round it, if it has any but its background.
    pub fn environment(&self) -> Option<Environment> {
        let environment = &self.description.environment;
        environment.sky.is_some().then(|| Environment(Ok(environment.clone())))
    }

    /// How its surfaces reflect light.
    pub fn materials(&self) -> Materials {
        self.description.materials
    }

    /// The width and the height of its picture, unless the settings give others.
    pub fn size(&self) -> [u32; 2] {
        Settings::default().size_for(&self.description).into()
    }

    /// The name and the length in seconds of each clip of an object's model, in the order of its file.
    pub fn animations(&self, object: usize) -> impl Iterator<Item = (&str, f64)> {
        let model = self.description.objects.get(object).and_then(|object| object.model());
        model.into_iter().flat_map(|model| model.clips.iter().map(|clip| (clip.name.as_str(), clip.seconds)))
    }

    /// How many objects it has. Their indices count from 0, in the order of their lines or of their adding.
    pub fn object_count(&self) -> usize {
        self.description.objects.len()
    }

    /// The least and the greatest corner of a box round all visible objects but planes, if there are any.
    pub fn bounds(&self) -> Option<[[f64; 3]; 2]> {
        self.description.bounds().map(|bounds| [bounds.min.into(), bounds.max.into()])
    }
}
