//! Placeholder with the final signatures.
pub(crate) mod settings;
use crate::film::Image;
use crate::scene::{Camera, Scene};
pub use settings::{Mode, RenderError, Settings, Shading};

/// What a frame held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameStats {
    pub instances: usize,
    pub triangles: u64,
}

/// Draws pictures of one scene, on the current rayon thread pool.
pub struct Renderer<'a> {
    scene: &'a Scene,
    settings: Settings,
}

impl<'a> Renderer<'a> {
    /// Checks the settings, and builds what does not depend on the camera.
    pub fn new(scene: &'a Scene, settings: &Settings) -> Result<Self, RenderError> {
        settings.check(scene)?;
        Ok(Self { scene, settings: settings.clone() })
    }

    /// Draws the picture.
    pub fn render(&self) -> Result<Image, RenderError> {
        let mut image = Image::default();
        self.draw(&self.camera(), &mut image, &|_| ())?;
        Ok(image)
    }

    /// The camera that the settings chose.
    pub(crate) fn camera(&self) -> Camera {
        self.scene.cameras[self.settings.camera]
    }

    /// The vector level in use, as `TESSRAY_SIMD` spells it.
    pub(crate) fn simd_name(&self) -> &'static str {
        "portable"
    }

    /// Draws what `camera` sees into `image`, whose memory is reused. Any thread may report the share that is done.
    pub(crate) fn draw(
        &self,
        _camera: &Camera,
        image: &mut Image,
        _progress: &(dyn Fn(f32) + Sync),
    ) -> Result<FrameStats, RenderError> {
        let (width, height) = self.settings.size_for(self.scene);
        *image = Image { width, height, rgb: vec![0; 3 * width as usize * height as usize] };
        Ok(FrameStats::default())
    }
}
