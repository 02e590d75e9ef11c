//! The scene, and what can be asked of it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::Camera;
use crate::film::Image;
use crate::prepared::Prepared;
use crate::render::{self, Drawing, Hit, RenderError, Settings};
use crate::scene::Description;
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
