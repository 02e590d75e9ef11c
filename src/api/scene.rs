//! The scene, and what can be asked of it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;
use rayon::prelude::*;

use super::{Camera, Environment, Light};
use crate::film::Image;
use crate::prepared::Prepared;
use crate::render::{self, Drawing, Hit, OnProgress, RenderError, Settings};
use crate::scene::{Backdrop, Background, Description, Materials};
use crate::shadow::KeptShadows;
use crate::simd::Level;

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
    pub(super) description: Arc<Description>,
    /// No thread ever waits for it: two that want it at once both build it.
    pub(super) prepared: Arc<OnceBox<Arc<Prepared>>>,
    pub(super) shadows: Arc<KeptShadows>,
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

    /// Builds what the first drawing would otherwise have to.
    pub fn prepare(&self) {
        self.prepared();
    }

    /// Those of its file or its builder.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = Camera> {
        self.description.cameras.iter().map(|&camera| camera.into())
    }

    /// Likewise its lights.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = Light> {
        self.description.lights.iter().map(|&light| light.into())
    }

    /// How much of a surface's red, green and blue its ambient light adds, under Phong's model.
    pub fn ambient(&self) -> [f32; 3] {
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

    /// Draws what a camera sees, on the current rayon thread pool.
    ///
    /// # Errors
    /// If a setting or the camera is out of its range, or there is no memory for the picture.
    pub fn render(&self, camera: &Camera, settings: &Settings) -> Result<Image, RenderError> {
        let mut image = Image::default();
        self.drawing(camera, settings)?.draw(&mut image, &|_| ControlFlow::Continue(()))?;
        Ok(image)
    }

    /// Draws many pictures, several at a time, which keeps all threads busy however small they are. Each has the pixels
    /// that it would have alone. `progress` hears of the share of all that is done.
    ///
    /// # Errors
    /// As for [`Scene::render`], or [`RenderError::Cancelled`] once `progress` breaks.
    pub fn render_each(&self, shots: &[(Camera, Settings)], progress: OnProgress) -> Result<Vec<Image>, RenderError> {
        let finished = AtomicUsize::new(0);
        let draw = |(camera, settings): &(Camera, Settings)| {
            let mut image = Image::default();
            let report = |share: f32| progress(((finished.load(Relaxed) as f32 + share) / shots.len() as f32).min(1.0));
            self.drawing(camera, settings)?.draw(&mut image, &report)?;
            finished.fetch_add(1, Relaxed);
            Ok(image)
        };

        // The first builds what they all share.
        let Some((first, rest)) = shots.split_first() else { return Ok(Vec::new()) };
        let mut images = vec![draw(first)?];
        images.append(&mut rest.par_iter().with_max_len(1).map(draw).collect::<Result<_, _>>()?);
        Ok(images)
    }

    /// Sets up what [`Scene::render`] would draw.
    ///
    /// # Errors
    /// If a setting or the camera is out of its range.
    pub fn drawing(&self, camera: &Camera, settings: &Settings) -> Result<Drawing<'_>, RenderError> {
        settings.check(&self.description)?;
        let camera = camera.0.as_ref().map_err(|_| RenderError::Camera)?;
        Ok(Drawing::new(&self.description, self.prepared(), camera, settings, level()?).keeping(&self.shadows))
    }

    /// For each ray, which is an origin and a direction, its first hit ahead. A ray that is zero or not finite has none.
    ///
    /// # Errors
    /// If `TESSRAY_SIMD` names no vector level.
    pub fn cast(&self, rays: &[[[f64; 3]; 2]]) -> Result<Vec<Option<Hit>>, RenderError> {
        Ok(render::cast(&self.description, self.prepared(), level()?, rays))
    }
}

pub(super) fn level() -> Result<Level, RenderError> {
    Level::from_environment().ok_or(RenderError::SimdLevel)
}
