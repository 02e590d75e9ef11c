//! A scene that Python changes between drawings.
//!
//! A change is made at once, under the GIL and on the caller's thread. A drawing takes a snapshot with it.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;
use tessray::{Framing, Placement, RenderError, Up};

use crate::arrays::{Drawn, Given, Hits, matrix, rows};
use crate::camera::Camera;
use crate::faults::{bad, undrawn};
use crate::geometry::{Mesh, Object};
use crate::lights::{Environment, Light, Lighting};
use crate::materials::Material;
use crate::options::Options;
use crate::pickling::{Reduced, reduced, unpacked};
use crate::pool::{self, Stop};

/// Ctrl+C is heeded between turns of so many rays.
const RAYS_PER_TURN: usize = 1 << 18;

/// Objects are known by keys, which unlike their indices never change.
#[pyclass(module = "tessray._native")]
#[derive(Default)]
pub struct Scene {
    scene: tessray::Scene,
    /// Of each object. The keys rise.
    keys: Vec<u64>,
    ids: Arc<Vec<i32>>,
    last_key: u64,
    /// That which was applied last.
    lighting: Option<Py<Lighting>>,
}

impl Scene {
    /// Of one with no objects.
    pub fn of(scene: tessray::Scene) -> Self {
        Self { scene, ..Self::default() }
    }

    fn index(&self, key: u64) -> PyResult<usize> {
        self.keys.binary_search(&key).map_err(|_| PyValueError::new_err("instance: it is no longer in the scene"))
    }

    /// Its objects' ids, unless they are counted from 1.
    fn own_ids(ids: &[i32]) -> Option<&[i32]> {
        Some(ids).filter(|ids| !ids.iter().copied().eq(1..=ids.len() as i32))
    }
}

fn placement(pose: &Given<f64>) -> PyResult<Placement> {
    let placement = Placement::matrix(matrix(pose)?);
    placement.check().map_err(bad("pose")).map(|()| placement)
}

fn framing(size: [u32; 2], fov: f64, is_z_up: bool) -> Framing {
    Framing::new(size[0], size[1]).field_of_view(fov).up(if is_z_up { Up::Z } else { Up::Y })
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Gives its key.
    fn add(&mut self, object: &Object, pose: Given<f64>, material: Option<&Material>, id: i32) -> PyResult<u64> {
        let placed = object.0.clone().placement(placement(&pose)?);
        self.scene
            .add(material.into_iter().fold(placed, |object, material| object.material(material.0.clone())))
            .map_err(bad("geometry"))?;
        self.last_key += 1;
        self.keys.push(self.last_key);
        Arc::make_mut(&mut self.ids).push(id);
        Ok(self.last_key)
    }

    fn remove(&mut self, key: u64) -> PyResult<()> {
        let index = self.index(key)?;
        self.scene.remove(index).map_err(bad("instance"))?;
        self.keys.remove(index);
        Arc::make_mut(&mut self.ids).remove(index);
        Ok(())
    }

    fn set_pose(&mut self, key: u64, pose: Given<f64>) -> PyResult<()> {
        self.scene.set_placement(self.index(key)?, placement(&pose)?).map_err(bad("pose"))
    }

    fn set_material(&mut self, key: u64, material: Option<&Material>) -> PyResult<()> {
        self.scene.set_material(self.index(key)?, material.map(|material| material.0.clone())).map_err(bad("material"))
    }

    fn set_visible(&mut self, key: u64, is_visible: bool) -> PyResult<()> {
        self.scene.set_visible(self.index(key)?, is_visible).map_err(bad("visible"))
    }

    fn set_id(&mut self, key: u64, id: i32) -> PyResult<()> {
        let index = self.index(key)?;
        Arc::make_mut(&mut self.ids)[index] = id;
        Ok(())
    }

    fn set_mesh(&mut self, keys: Vec<u64>, mesh: &Mesh) -> PyResult<()> {
        keys.into_iter().try_for_each(|key| self.scene.set_mesh(self.index(key)?, &mesh.0).map_err(bad("vertices")))
    }

    fn bounds(&self) -> Option<[[f64; 3]; 2]> {
        self.scene.bounds()
    }

    fn orbit(&self, azimuth: f64, elevation: f64, size: [u32; 2], fov: f64, is_z_up: bool) -> PyResult<Camera> {
        Camera::checked(self.scene.orbit(azimuth, elevation, framing(size, fov, is_z_up)), "fov")
    }

    fn views(&self, count: usize, size: [u32; 2], fov: f64, is_z_up: bool) -> PyResult<Vec<Camera>> {
        self.scene.views(count, framing(size, fov, is_z_up)).map(|camera| Camera::checked(camera, "fov")).collect()
    }

    fn cameras(&self) -> (Vec<Camera>, [u32; 2]) {
        (self.scene.cameras().map(Camera).collect(), self.scene.size())
    }

    fn lights(&self) -> Vec<Light> {
        self.scene.lights().map(Light).collect()
    }

    fn ambient(&self) -> [f32; 3] {
        self.scene.ambient_light()
    }

    fn environment(&self) -> Option<Environment> {
        self.scene.environment().map(Environment)
    }

    /// Straight up. `None` if the camera sees the environment.
    fn background(&self) -> Option<[f32; 3]> {
        self.scene.background().map(|[up, _]| up)
    }

    fn is_physical(&self) -> bool {
        self.scene.materials() == tessray::Materials::Pbr
    }

    /// For each camera and size, an array for each pass.
    fn render<'py>(
        slf: &Bound<'py, Self>,
        cameras: Vec<(PyRef<Camera>, [u32; 2])>,
        lighting: Py<Lighting>,
        options: &Options,
    ) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
        let settings = options.settings(|settings| settings).show_environment(lighting.get().shows_environment);
        let shot = |(camera, [width, height]): (PyRef<Camera>, [u32; 2])| {
            (camera.0.clone(), settings.clone().size(width, height))
        };
        let shots: Vec<_> = cameras.into_iter().map(shot).collect();

        let mut own = slf.borrow_mut();
        if !own.lighting.take().is_some_and(|applied| applied.is(&lighting)) {
            lighting.get().apply(&mut own.scene).map_err(bad("lights"))?;
        }
        own.lighting = Some(lighting);
        let scene = own.scene.clone();
        let ids = Arc::clone(&own.ids);
        drop(own);

        let outputs = options.outputs.clone();
        let draw = move |stop: &Stop| -> Result<Vec<Drawn>, RenderError> {
            let images = scene.render_each(&shots, &|_| stop.flow())?;
            let ids = outputs.contains(&tessray::Output::Ids).then(|| Self::own_ids(&ids)).flatten();
            Ok(images.into_par_iter().map(|image| Drawn::new(image, &outputs, ids)).collect())
        };
        let drawn = pool::run(slf.py(), options.threads, draw)?.map_err(undrawn)?;
        drawn.into_iter().map(|drawn| drawn.into_arrays(slf.py())).collect()
    }

    /// Each of `rays` is an origin and a direction. Gives t, normals, positions, ids, triangles and barycentrics.
    fn cast<'py>(slf: &Bound<'py, Self>, rays: Given<f64>, threads: Option<usize>) -> PyResult<[Bound<'py, PyAny>; 6]> {
        let py = slf.py();
        let scene = slf.borrow().scene.clone();
        let ids = Arc::clone(&slf.borrow().ids);
        let ends: Vec<[f64; 3]> = rows(&rays)?;
        let cast = move |stop: &Stop| -> Result<Hits, RenderError> {
            let mut hits = Hits::default();
            for rays in ends.as_chunks().0.chunks(RAYS_PER_TURN).take_while(|_| stop.flow().is_continue()) {
                scene.cast(rays)?.iter().for_each(|hit| hits.push(hit.as_ref(), &ids));
            }
            Ok(hits)
        };
        pool::run(py, threads, cast)?.map_err(undrawn)?.into_arrays(py)
    }

    #[staticmethod]
    fn unpack(py: Python, bytes: PyBackedBytes) -> PyResult<Self> {
        unpacked(py, &bytes).map(Self::of)
    }

    /// Without its objects, which Python adds again.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Reduced<'py> {
        let mut scene = slf.borrow().scene.clone();
        scene.take_objects();
        reduced(slf, &scene)
    }
}
