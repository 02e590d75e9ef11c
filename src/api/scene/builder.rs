//! A scene from its parts, in one expression.

use super::Scene;
use crate::api::checked::{self, Checked, fraction, require};
use crate::api::{BuildError, Camera, Environment, Light, Object};
use crate::scene::{Ambient, Backdrop, Background, Description, Materials, rgb_from_bytes};

/// Collects the parts of a [`Scene`].
///
/// ```
/// use tessray::{Camera, Light, Material, Object, Scene};
///
/// let scene = Scene::builder()
///     .camera(Camera::new([0.0, 1.0, 5.0], [0.0, 0.0, -1.0], 60.0))
///     .light(Light::new([4.0, 6.0, 4.0], 0.8))
///     .object(Object::sphere([0.0, 1.0, 0.0], 1.0).material(Material::matte([220, 60, 40])))
///     .build()?;
/// # Ok::<(), tessray::BuildError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SceneBuilder(Checked<Description>);

impl Scene {
    /// Starts a scene with nothing in it, no ambient light and a black background.
    pub fn builder() -> SceneBuilder {
        SceneBuilder(Ok(Description::default()))
    }
}

impl SceneBuilder {
    /// Adds a camera. [`Settings::camera`](crate::Settings::camera) counts them in this order.
    pub fn camera(self, camera: Camera) -> Self {
        self.with(camera.0, |scene, camera| scene.cameras.push(camera))
    }

    /// Adds a light.
    pub fn light(self, light: Light) -> Self {
        self.with(light.0, |scene, light| scene.lights.push(light))
    }

    /// Adds an object. [`Sight::object`](crate::Sight::object) counts them in this order.
    pub fn object(self, object: Object) -> Self {
        self.with(object.0, |scene, object| scene.objects.push(object))
    }

    /// Light that reaches every surface alike, with a ratio from 0 to 1.
    pub fn ambient(self, ratio: f32, rgb: [u8; 3]) -> Self {
        self.with(fraction(ratio), |scene, ratio| scene.ambient = Ambient { ratio, colour: rgb_from_bytes(rgb) })
    }

    /// The colours of the sky straight up and straight down. Give one twice for a plain background.
    pub fn background(self, up: [u8; 3], down: [u8; 3]) -> Self {
        let background = Background { up: rgb_from_bytes(up), down: rgb_from_bytes(down) };
        Self(self.0.map(|scene| Description { background, backdrop: Some(Backdrop::Background), ..scene }))
    }

    /// How its surfaces reflect light. The default is Phong's model.
    pub fn materials(self, materials: Materials) -> Self {
        self.with(Ok(materials), |scene, materials| scene.materials = materials)
    }

    /// Lights it from all round, and so makes its materials [`Materials::Pbr`]. Unless it is given a background, the
    /// camera sees the environment.
    pub fn environment(self, environment: Environment) -> Self {
        self.with(environment.0, |scene, environment| scene.environment = environment).materials(Materials::Pbr)
    }

    /// Finishes the scene.
    ///
    /// # Errors
    /// If a part was given a number that it does not allow, there is no camera, or there are more than 4,096 lights or
    /// 10 million objects.
    pub fn build(self) -> Result<Scene, BuildError> {
        let scene = self.0?;
        require(!scene.cameras.is_empty(), || "a scene needs a camera".into())?;
        checked::light_count(scene.lights.len())?;
        checked::object_count(scene.objects.len())?;
        Ok(Scene::of(scene))
    }

    fn with<T>(self, part: Checked<T>, add: impl FnOnce(&mut Description, T)) -> Self {
        Self(checked::changed(self.0, part, add))
    }
}
