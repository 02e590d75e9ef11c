//! What a drawing is given besides the objects and the camera.

use pyo3::prelude::*;
use tessray::{BuildError, ForwardShading, Materials, Mode, Output, Settings, Tone};

use crate::faults::bad;
use crate::looks::{Environment, Light};

#[pyclass(frozen, module = "tessray._native")]
pub struct Options {
    settings: Settings,
    /// `None` leaves a file its own.
    mode: Option<Mode>,
    pub outputs: Vec<Output>,
    pub threads: Option<usize>,
}

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (
        passes, *, mode=None, samples=None, shadows=true, cull_backfaces=false, bounces=None, exposure=0.0, tone=None,
        occlusion=false, denoise=false, seed=0, threads=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        passes: Vec<String>,
        mode: Option<&str>,
        samples: Option<u32>,
        shadows: bool,
        cull_backfaces: bool,
        bounces: Option<u32>,
        exposure: f32,
        tone: Option<&str>,
        occlusion: bool,
        denoise: bool,
        seed: u64,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let outputs = passes
            .iter()
            .map(|name| Output::from_name(name).ok_or(name))
            .collect::<Result<Vec<_>, _>>()
            .map_err(bad("passes"))?;
        let mode = mode.map(|name| match name {
            "trace" => Mode::Trace,
            "raster" => Mode::Raster,
            "path" => Mode::Path,
            _ => Mode::Hybrid,
        });
        let tone = tone.map(|name| match name {
            "aces" => Tone::Aces,
            "neutral" => Tone::Neutral,
            _ => Tone::None,
        });
        let mut settings = Settings::default().outputs(&outputs).file_coordinates(true);
        settings =
            settings.shadows(shadows).cull_backfaces(cull_backfaces).exposure(exposure).denoise(denoise).seed(seed);
        settings = samples.into_iter().fold(settings, Settings::samples);
        settings = bounces.into_iter().fold(settings, Settings::bounces);
        settings = tone.into_iter().fold(settings, Settings::tone);
        settings = if occlusion { settings.occlusion(None) } else { settings };
        Ok(Self { settings, mode, outputs, threads })
    }

    /// The same with forward shading, which is `"lit"`, `"flat"` or `"plain"`.
    fn forward(&self, look: &str, eye: [f64; 3], background: [f32; 4], shadows: [bool; 3]) -> Self {
        let [suns, spots, points] = shadows;
        let forward = match look {
            "lit" => ForwardShading::lit(eye),
            "flat" => ForwardShading::flat(),
            _ => ForwardShading::plain(),
        };
        let forward = forward.background(background).sun_shadows(suns).spot_shadows(spots).point_shadows(points);
        let settings = self.settings.clone().forward_shading(forward);
        Self { settings, outputs: self.outputs.clone(), ..*self }
    }
}

impl Options {
    /// `usual` gives them what a file takes by default.
    pub fn settings(&self, usual: impl FnOnce(Settings) -> Settings) -> Settings {
        self.mode.into_iter().fold(usual(self.settings.clone()), Settings::mode)
    }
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
            materials: if is_physical { Materials::Pbr } else { Materials::Phong },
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
