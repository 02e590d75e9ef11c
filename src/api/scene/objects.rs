//! Changing a scene's objects. A change that is refused changes nothing.

use std::sync::Arc;

use once_cell::race::OnceBox;

use super::Scene;
use crate::api::checked::{self, Checked, require};
use crate::api::{BuildError, Material, Mesh, Object, Placement};
use crate::scene::{self, Shape, Trs};

impl Scene {
    /// Adds an object, and gives its index. The next drawing sorts all objects anew.
    ///
    /// # Errors
    /// If it was given a number that it does not allow, or there would be more than 10 million.
    pub fn add(&mut self, object: Object) -> Result<usize, BuildError> {
        let index = self.object_count();
        let object = checked::object_count(index + 1).and(object.0)?;
        self.unshared().objects.push(object);
        self.forget_objects();
        Ok(index)
    }

    /// Takes an object out, so that those after it move up by one. Hiding it is quicker.
    ///
    /// # Errors
    /// If there is no object of that index.
    pub fn remove(&mut self, index: usize) -> Result<(), BuildError> {
        self.require_object(index)?;
        self.unshared().objects.remove(index);
        self.forget_objects();
        Ok(())
    }

    /// Takes all objects out, and gives them in their order.
    pub fn take_objects(&mut self) -> Vec<Object> {
        self.forget_objects();
        std::mem::take(&mut self.unshared().objects).into_iter().map(Object::from).collect()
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
        if self.description.motions().next().is_some() {
            self.unshared().objects = self.description.posed(|_| seconds).objects;
            self.forget_objects();
        }
        Ok(())
    }

    fn require_object(&self, index: usize) -> Checked<()> {
        let count = self.object_count();
        require(index < count, || format!("a scene with {count} objects has no index {index}"))
    }

    /// Changes one object, and brings what is prepared up to date if it can.
    fn change<T>(&mut self, index: usize, part: Checked<T>, set: impl FnOnce(&mut scene::Object, T)) -> Checked<()> {
        let part = self.require_object(index).and(part)?;
        set(&mut self.unshared().objects[index], part);
        self.forget_shadows();
        let kept = std::mem::take(&mut self.prepared).get().cloned();
        if let Some(mut prepared) = kept
            && Arc::make_mut(&mut prepared).update(&self.description, index)
        {
            self.prepared = Arc::new(OnceBox::with_value(Box::new(prepared)));
        }
        Ok(())
    }
}
