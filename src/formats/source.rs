//! A file into a scene that is ready to draw.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Content, OpenError, Opened, Reading, open};
use crate::base::diagnostic::Diagnostic;
use crate::scene::{DEFAULT_SIZE, Description, Lighting, Model, Stage, Staging, Up, unstaged};

/// A file that was read whole, and gives one scene or several.
pub(crate) struct Source {
    pub content: Content,
    pub warnings: Vec<Diagnostic>,
    /// The meshes, libraries and pictures that were read besides, in no fixed order.
    pub named_files: Vec<PathBuf>,
    lighting: Lighting,
    /// The last that was set up for a model, since framing takes a pass over its vertices.
    stage: Mutex<Option<Stage>>,
}

impl Source {
    pub fn open(path: &Path, reading: &Reading) -> Result<Self, OpenError> {
        let Opened { content, diagnostics, named_files, is_bad_choice, .. } = open(path, reading);
        match content {
            Some(content) => Ok(Self {
                content,
                warnings: diagnostics,
                named_files,
                lighting: reading.lighting.clone(),
                stage: Mutex::default(),
            }),
            None => Err(OpenError { diagnostics, is_bad_choice }),
        }
    }

    pub fn is_script(&self) -> bool {
        matches!(self.content, Content::Script(_))
    }

    pub fn model(&self) -> Option<&Model> {
        if let Content::Model(model) = &self.content { Some(model) } else { None }
    }

    /// How many frames its longest clip has, if it has a clip to play.
    pub fn frames_of_clips(&self, per_second: f64) -> Option<usize> {
        match &self.content {
            Content::Scene(scene) => scene.motions().map(|motion| motion.frames(per_second)).max(),
            Content::Model(model) => Some(model.motion.as_ref()?.frames(per_second)),
            Content::Script(_) => None,
        }
    }

    /// How many scenes there are: one for each `display` of a script, frame of a clip, or step of a model's turntable.
    pub fn count(&self, staging: &Staging) -> usize {
        staging.fps.and_then(|fps| self.frames_of_clips(fps)).unwrap_or(match &self.content {
            Content::Scene(_) => 1,
            Content::Script(script) => script.displays.len(),
            Content::Model(_) => staging.turntable.unwrap_or(1) as usize,
        })
    }

    /// The scene of this index. Cameras are placed for a picture of this size, or else of the usual one.
    pub fn scene(&self, index: usize, staging: &Staging, size: Option<(u32, u32)>) -> Arc<Description> {
        match &self.content {
            Content::Scene(first) => {
                let mut scene = match staging.fps.filter(|_| index > 0) {
                    Some(fps) => first.posed(|start| start + index as f64 / fps).into(),
                    None => Arc::clone(first),
                };
                if let Some(aim) = staging.aim {
                    let (width, height) = size.or(first.size).unwrap_or(DEFAULT_SIZE);
                    let aspect = f64::from(width) / f64::from(height);
                    let mut camera = aim.camera(&first.subject(), staging.up.unwrap_or(Up::Y), false, aspect);
                    camera.mirrored = first.cameras[0].mirrored;
                    Arc::make_mut(&mut scene).cameras.insert(0, camera);
                }
                scene
            }
            Content::Script(script) => script.scene(index).into(),
            Content::Model(model) => {
                let (width, height) = size.unwrap_or(DEFAULT_SIZE);
                self.stage(model, staging, f64::from(width) / f64::from(height)).scene(index).into()
            }
        }
    }

    /// Its first scene, with no stage round a model.
    pub fn unstaged(&self) -> Arc<Description> {
        match &self.content {
            Content::Model(model) => unstaged(model, &self.lighting).into(),
            _ => self.scene(0, &Staging::default(), None),
        }
    }

    fn stage(&self, model: &Model, staging: &Staging, aspect: f64) -> Stage {
        // The lock is not held while framing, which runs on the thread pool.
        let known = self.stage.lock().ok().and_then(|stage| stage.clone());
        known.filter(|stage| stage.is_for(staging, aspect)).unwrap_or_else(|| {
            let stage = Stage::new(model, staging, &self.lighting, aspect);
            if let Ok(mut known) = self.stage.lock() {
                *known = Some(stage.clone());
            }
            stage
        })
    }
}
