//! The passes and the keywords of a drawing.

use pyo3::prelude::*;
use tessray::{ForwardShading, Mode, Output, Settings, Tone};

use crate::faults::bad;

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
