//! Lights and environments, and how they light a scene.

use std::path::PathBuf;

use pyo3::prelude::*;
use tessray::{BuildError, Materials};

use crate::arrays::{Given, picture_size, rows};
use crate::faults::{bad, unreadable};
use crate::pickling::pickled_methods;
use crate::pool;

#[pyclass(frozen, module = "tessray._native")]
pub struct Light(pub tessray::Light);

#[pyclass(frozen, module = "tessray._native")]
pub struct Environment(pub tessray::Environment);

impl Light {
    fn punctual(light: tessray::Light, intensity: f32, color: [f32; 3]) -> PyResult<Self> {
        let light = light.intensity(intensity).punctual(color);
        light.check().map_err(bad("light")).map(|()| Self(light))
    }
}

pickled_methods! {
    impl Light {
        #[staticmethod]
        fn point(position: [f64; 3], intensity: f32, color: [f32; 3], radius: f64) -> PyResult<Self> {
            Self::punctual(tessray::Light::new(position, 1.0).radius(radius), intensity, color)
        }

        #[staticmethod]
        fn spot(position: [f64; 3], direction: [f64; 3], intensity: f32, color: [f32; 3], inner: f64, outer: f64) -> PyResult<Self> {
            Self::punctual(tessray::Light::new(position, 1.0).spot(direction, inner, outer), intensity, color)
        }

        #[staticmethod]
        fn sun(direction: [f64; 3], intensity: f32, color: [f32; 3]) -> PyResult<Self> {
            Self::punctual(tessray::Light::sun(direction, 1.0), intensity, color)
        }
    }
}

pickled_methods! {
    impl Environment {
        #[staticmethod]
        fn studio() -> Self {
            Self(tessray::Environment::studio())
        }

        #[staticmethod]
        fn even(color: [u8; 3]) -> Self {
            Self(tessray::Environment::even(color))
        }

        #[staticmethod]
        fn picture(pixels: Given<f32>) -> PyResult<Self> {
            let [width, height] = picture_size(&pixels);
            let rows = rows(&pixels)?;
            let environment = pool::run(pixels.py(), None, move |_| tessray::Environment::picture(width, height, &rows))?;
            environment.check().map_err(bad("source")).map(|()| Self(environment))
        }

        #[staticmethod]
        fn open(py: Python, path: PathBuf) -> PyResult<Self> {
            pool::run(py, None, |_| tessray::Environment::open(path))?.map(Self).map_err(unreadable)
        }

        fn adjusted(&self, strength: f32, rotation: f64) -> Self {
            Self(self.0.clone().strength(strength).rotation(rotation))
        }
    }
}

pub fn materials(is_physical: bool) -> Materials {
    if is_physical { Materials::Pbr } else { Materials::Phong }
}

/// How a scene is lit. What is `None` stays as its file has it.
#[pyclass(frozen, module = "tessray._native")]
pub struct Lighting {
    materials: Materials,
    is_staged: bool,
    lights: Vec<tessray::Light>,
    ambient: Option<[f32; 3]>,
    environment: Option<tessray::Environment>,
    background: Option<[u8; 3]>,
    pub shows_environment: bool,
}

#[pymethods]
impl Lighting {
    #[new]
    #[pyo3(signature = (*, is_physical, lights, ambient, is_staged=false, environment=None, background=None, shows_environment=false))]
    fn new(
        is_physical: bool,
        lights: Vec<PyRef<Light>>,
        ambient: Option<[f32; 3]>,
        is_staged: bool,
        environment: Option<&Environment>,
        background: Option<[u8; 3]>,
        shows_environment: bool,
    ) -> Self {
        Self {
            materials: materials(is_physical),
            is_staged,
            lights: lights.iter().map(|light| light.0.clone()).collect(),
            ambient,
            environment: environment.filter(|_| is_physical).map(|environment| environment.0.clone()),
            background,
            shows_environment,
        }
    }
}

impl Lighting {
    pub fn apply(&self, scene: &mut tessray::Scene) -> Result<(), BuildError> {
        scene.set_lights(self.lights.iter().cloned())?;
        self.ambient.map(|rgb| scene.set_ambient_light(rgb)).transpose()?;
        self.environment.clone().map(|environment| scene.set_environment(environment)).transpose()?;
        self.background.inspect(|&rgb| scene.set_background(rgb, rgb));
        scene.set_stage_lighting(self.is_staged);
        scene.set_materials(self.materials);
        Ok(())
    }
}
