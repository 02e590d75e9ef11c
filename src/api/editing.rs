//! Changing a scene. A change that is refused changes nothing.

use std::sync::Arc;

use once_cell::race::OnceBox;

use super::checked::{self, Checked, fraction, require};
use super::{BuildError, Camera, Environment, Light, Material, Mesh, Object, Placement, Scene};
use crate::scene::{self, Ambient, Backdrop, Background, Description, Materials, Shape, Trs, rgb_from_bytes};

impl Scene {
    /// Adds an object, and gives its index. The next drawing sorts all objects anew.
    ///
    /// # Errors
    /// If it was given a number that it does not allow, or there would be more than 10 million.
    pub fn add(&mut self, object: Object) -> Result<usize, BuildError> {
        let index = self.object_count();
        let object = checked::object_count(index + 1).and(object.0)?;
        self.objects_to_change().push(object);
        self.prepared = Arc::default();
        Ok(index)
    }

    /// Takes an object out, so that those after it move up by one. Hiding it is quicker.
    ///
    /// # Errors
    /// If there is no object of that index.
    pub fn remove(&mut self, index: usize) -> Result<(), BuildError> {
        self.require_object(index)?;
        self.objects_to_change().remove(index);
        self.prepared = Arc::default();
        Ok(())
    }

    /// Takes all objects out, and gives them in their order.
    pub fn take_objects(&mut self) -> Vec<Object> {
        self.prepared = Arc::default();
        std::mem::take(self.objects_to_change()).into_iter().map(Object::from).collect()
    }

    /// Puts another object in the place of one.
    ///
    /// # Errors
    /// If there is no object of that index, or the new one was given a number that it does not allow.
    pub fn set_object(&mut self, index: usize, object: Object) -> Result<(), BuildError> {
        self.change(index, object.0, |old, new| *old = new)
    }

    /// Moves an object, as [`Object::placement`] does. One from a file is moved from where its line puts it.
    ///
    /// # Errors
    /// If there is no object of that index, or the placement has a number that it does not allow.
    pub fn set_placement(&mut self, index: usize, placement: Placement) -> Result<(), BuildError> {
        self.change(index, placement.checked(), scene::Object::set_pose)
    }

    /// With `None`, a mesh has its own materials, and a shape is light grey.
    ///
    /// # Errors
    /// If there is no object of that index, or the material has a number that it does not allow.
    pub fn set_material(&mut self, index: usize, material: Option<Material>) -> Result<(), BuildError> {
        self.change(index, material.map(|material| material.0).transpose(), scene::Object::set_material)
    }

    /// A hidden object keeps its index, and neither shows nor casts a shadow.
    ///
    /// # Errors
    /// If there is no object of that index.
    pub fn set_visible(&mut self, index: usize, is_visible: bool) -> Result<(), BuildError> {
        self.change(index, Ok(is_visible), |object, is_visible| object.is_visible = is_visible)
    }

    /// Gives an object another mesh, such as a [deformed](Mesh::deformed) one. Its placement and material stay.
    ///
    /// # Errors
    /// If there is no object of that index.
    pub fn set_mesh(&mut self, index: usize, mesh: &Mesh) -> Result<(), BuildError> {
        self.change(index, Ok(Arc::clone(&mesh.model)), |object, model| {
            let placement = if let Shape::Model { placement, .. } = object.shape { placement } else { Trs::default() };
            object.shape = Shape::Model { model, placement };
            let material = object.material.take();
            object.set_material(material);
        })
    }

    /// Poses each model that was opened with a clip, at this time of it. Cameras and lights stay as they are.
    ///
    /// # Errors
    /// If the time is not a finite number of 0 or more.
    pub fn set_time(&mut self, seconds: f64) -> Result<(), BuildError> {
        require((0.0..f64::INFINITY).contains(&seconds), || {
            format!("a time is a finite number of 0 or more, not {seconds}")
        })?;
        let posed = self.description.posed(|_| seconds);
        if self.description.motions().next().is_some() {
            *self.objects_to_change() = posed.objects;
            self.prepared = Arc::default();
        }
        Ok(())
    }

    /// Replaces all its lights.
    ///
    /// # Errors
    /// If one was given a number that it does not allow, or there are more than 4,096.
    pub fn set_lights(&mut self, lights: impl IntoIterator<Item = Light>) -> Result<(), BuildError> {
        let lights: Vec<_> = lights.into_iter().map(|light| light.0).collect::<Checked<_>>()?;
        checked::light_count(lights.len())?;
        self.unshared().lights = lights;
        self.unshared().has_stage_lights = false;
        Ok(())
    }

    /// Replaces all its cameras.
    ///
    /// # Errors
    /// If one was given a number that it does not allow.
    pub fn set_cameras(&mut self, cameras: impl IntoIterator<Item = Camera>) -> Result<(), BuildError> {
        self.unshared().cameras = cameras.into_iter().map(|camera| camera.0).collect::<Checked<_>>()?;
        Ok(())
    }

    /// Light that reaches every surface alike.
    ///
    /// # Errors
    /// If the ratio is not from 0 to 1.
    pub fn set_ambient(&mut self, ratio: f32, rgb: [u8; 3]) -> Result<(), BuildError> {
        self.unshared().ambient = Ambient { ratio: fraction(ratio)?, colour: rgb_from_bytes(rgb) };
        self.unshared().ambient_light = [0.0; 3];
        Ok(())
    }

    /// The same as linear light: so much of a surface's red, green and blue is added to it, in every mode.
    ///
    /// # Errors
    /// If a part is not from 0 to 10^15.
    pub fn set_ambient_light(&mut self, rgb: [f32; 3]) -> Result<(), BuildError> {
        self.unshared().ambient_light = checked::light(rgb)?;
        self.unshared().ambient = Ambient::default();
        Ok(())
    }

    /// Whether each camera sees it lit as a bare model is, by lights or a studio that turn with that camera. They stand in
    /// for its own lights, ambient light and environment.
    pub fn set_stage_lighting(&mut self, is_stage_lit: bool) {
        self.unshared().is_stage_lit = is_stage_lit;
    }

    /// The colours of the sky straight up and straight down.
    pub fn set_background(&mut self, up: [u8; 3], down: [u8; 3]) {
        self.unshared().background = Background { up: rgb_from_bytes(up), down: rgb_from_bytes(down) };
        self.unshared().backdrop = Some(Backdrop::Background);
    }

    /// How its surfaces reflect light. Its lights stay as they are: to open a model for either, see
    /// [`Opening::materials`](crate::Opening::materials).
    pub fn set_materials(&mut self, materials: Materials) {
        if self.description.materials != materials {
            self.objects_to_change();
            self.unshared().materials = materials;
            self.prepared = Arc::default();
        }
    }

    /// Lights it from all round, and so makes its materials [`Materials::Pbr`].
    ///
    /// # Errors
    /// If the environment was given a number that it does not allow.
    pub fn set_environment(&mut self, environment: Environment) -> Result<(), BuildError> {
        self.unshared().environment = environment.0?;
        self.set_materials(Materials::Pbr);
        Ok(())
    }

    /// An endless level floor at this y, which shows only the shadows on it, as black that covers the background.
    /// It hides nothing, so it belongs beneath all objects.
    ///
    /// # Errors
    /// If the height is not within 10^15 of zero.
    pub fn set_floor(&mut self, height: Option<f64>) -> Result<(), BuildError> {
        height.map(|height| checked::point([0.0, height, 0.0])).transpose()?;
        self.unshared().floor = height;
        Ok(())
    }

    /// It is copied if a snapshot still holds it.
    fn unshared(&mut self) -> &mut Description {
        Arc::make_mut(&mut self.description)
    }

    /// Drops what was kept of their shadows.
    fn objects_to_change(&mut self) -> &mut Vec<scene::Object> {
        self.shadows = Arc::new(self.shadows.after_a_change());
        &mut self.unshared().objects
    }

    fn require_object(&self, index: usize) -> Checked<()> {
        let count = self.object_count();
        require(index < count, || format!("a scene with {count} objects has no index {index}"))
    }

    fn change<T>(&mut self, index: usize, part: Checked<T>, set: impl FnOnce(&mut scene::Object, T)) -> Checked<()> {
        let part = self.require_object(index).and(part)?;
        set(&mut self.objects_to_change()[index], part);
        let kept = std::mem::take(&mut self.prepared).get().cloned();
        if let Some(mut prepared) = kept
            && Arc::make_mut(&mut prepared).update(&self.description, index)
        {
            self.prepared = Arc::new(OnceBox::with_value(Box::new(prepared)));
        }
        Ok(())
    }
}
