//! Reading and writing files. What reads gives its warnings last.

use std::path::PathBuf;

use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use tessray::{Array, CameraList, Image, ImageFormat, Opening, Renderer};

use crate::arrays::{Drawn, Matrix};
use crate::camera::Camera;
use crate::faults::{bad, messages, undrawn, unopened, unwritten};
use crate::geometry::{Mesh, Object};
use crate::lights::materials;
use crate::materials::Material;
use crate::options::Options;
use crate::pool::{self, Stop};
use crate::scene::Scene;

type Warnings = Vec<String>;

/// A shape, or a mesh with its pose and what stands for its materials.
#[derive(IntoPyObject)]
pub enum Loaded {
    Shape(Object),
    Mesh(Mesh, Matrix, Option<Material>),
}

/// The scene without its objects, and those.
#[pyfunction]
pub fn load(py: Python, path: PathBuf) -> PyResult<(Scene, Vec<Loaded>, Warnings)> {
    let (mut scene, warnings) =
        pool::run(py, None, |_| Opening::default().staged(false).open(path))?.map_err(unopened)?;
    let loaded = scene.take_objects().into_iter().map(|object| match object.as_mesh() {
        Some((mesh, pose, material)) => Loaded::Mesh(Mesh(mesh), pose, material.map(Material)),
        None => Loaded::Shape(Object(object)),
    });
    Ok((Scene::of(scene), loaded.collect(), messages(&warnings)))
}

/// The command's first picture.
#[pyfunction]
pub fn render_file<'py>(
    py: Python<'py>,
    path: PathBuf,
    size: Option<[u32; 2]>,
    is_physical: Option<bool>,
    options: &Options,
) -> PyResult<(Vec<Bound<'py, PyAny>>, Warnings)> {
    let mut settings = options.settings(|settings| settings.for_file(&path));
    let mut opening = Opening::default();
    if let Some([width, height]) = size {
        settings = settings.size(width, height);
        opening = opening.size(width, height);
    }
    if let Some(is_physical) = is_physical {
        opening = opening.materials(materials(is_physical));
    }
    let (scene, warnings) = pool::run(py, options.threads, move |_| opening.open(path))?.map_err(unopened)?;
    let outputs = options.outputs.clone();
    let draw = move |stop: &Stop| {
        let image = Renderer::new(&scene, &settings)?.render_with_progress(|_| stop.flow())?;
        Ok(Drawn::new(image, &outputs, None))
    };
    Ok((pool::run(py, options.threads, draw)?.map_err(undrawn)?.into_arrays(py)?, messages(&warnings)))
}

type SizedCamera = (Camera, [u32; 2]);

#[pyfunction]
pub fn load_cameras(py: Python, path: PathBuf, size: Option<[u32; 2]>) -> PyResult<(Vec<SizedCamera>, Warnings)> {
    let (list, warnings) = py.detach(|| CameraList::open(path, size)).map_err(unopened)?;
    Ok((list.cameras().map(|(camera, size)| (Camera(camera), size)).collect(), messages(&warnings)))
}

#[pyfunction]
pub fn save_cameras(py: Python, path: PathBuf, frames: Vec<(PyRef<Camera>, [u32; 2], Option<String>)>) -> PyResult<()> {
    let mut list = CameraList::default();
    for (camera, size, file) in frames {
        list.push(camera.0.clone(), size, file).map_err(bad("cameras"))?;
    }
    py.detach(|| list.save(path)).map_err(unwritten("cameras"))
}

#[derive(FromPyObject)]
pub enum Picture<'py> {
    Bytes(PyReadonlyArray3<'py, u8>),
    Light(PyReadonlyArray3<'py, f32>),
}

impl Picture<'_> {
    fn image(&self) -> PyResult<Image> {
        let (shape, array) = match self {
            Self::Bytes(pixels) => (pixels.shape(), Array::Bytes(pixels.as_slice()?.into())),
            Self::Light(pixels) => (pixels.shape(), Array::Floats(pixels.as_slice()?.into())),
        };
        Image::from_array(shape[1] as u32, shape[0] as u32, array)
            .ok_or("its array is no picture")
            .map_err(bad("frame"))
    }
}

#[pyfunction]
pub fn save_picture(py: Python, path: PathBuf, picture: Picture) -> PyResult<()> {
    let image = picture.image()?;
    pool::run(py, None, move |_| image.save(path))?.map_err(unwritten("path"))
}

#[pyfunction]
pub fn encode_png(py: Python, picture: Picture) -> PyResult<Vec<u8>> {
    let image = picture.image()?;
    let encode = move |_: &Stop| {
        let mut bytes = Vec::new();
        image.write(ImageFormat::Png, &mut bytes).map(|()| bytes)
    };
    pool::run(py, None, encode)?.map_err(unwritten("frame"))
}
