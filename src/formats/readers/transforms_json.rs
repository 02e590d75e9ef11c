//! The cameras of NeRF's and nerfstudio's `transforms.json`.

use std::path::Path;

use nalgebra::Matrix4;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::formats::{Files, OpenError, text};
use crate::scene::{Camera, DEFAULT_SIZE, MAX_MAGNITUDE, Projection, Transform};

const HELP: &str =
    "a `transforms.json` has `frames`, each with a 4x4 `transform_matrix`, and `fl_x` or `camera_angle_x`";

/// One picture of a data set.
#[derive(Clone, Debug)]
pub(crate) struct Photo {
    pub camera: Camera,
    pub size: [u32; 2],
    pub file: Option<String>,
    pub depth_file: Option<String>,
}

/// The file has these keys, and so has each frame.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, expecting = "an object")]
struct Keys {
    #[serde(skip_serializing_if = "Option::is_none")]
    camera_angle_x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fl_x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fl_y: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cx: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cy: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    w: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    h: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth_file_path: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transform_matrix: Vec<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<Vec<Keys>>,
    #[serde(flatten, skip_serializing)]
    others: serde_json::Map<String, serde_json::Value>,
}

impl Keys {
    fn has_distortion(&self) -> bool {
        let is_nonzero = |value: &serde_json::Value| value.as_f64().is_some_and(|value| value != 0.0);
        let listed = self.others.get("distortion_params").and_then(|list| list.as_array()).into_iter().flatten();
        let named = ["k1", "k2", "k3", "k4", "p1", "p2"].into_iter().filter_map(|key| self.others.get(key));
        named.chain(listed).any(is_nonzero)
    }
}

/// `size` stands for one that is missing, and rescales one that is stated. The warnings come with them.
pub(crate) fn read_photos(path: &Path, size: Option<[u32; 2]>) -> Result<(Vec<Photo>, Vec<Diagnostic>), OpenError> {
    let error = |message: String| Diagnostic::error(path, message).with_help(HELP);
    let text = text::read_input(&Files::Disk, path)
        .map_err(|cause| OpenError::of(error(format!("cannot use this file: {cause}"))))?;
    let file: Keys =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&text)).map_err(|cause| {
            OpenError::of(error(format!("cannot read the cameras: {cause}")).on_line(cause.inner().line().max(1)))
        })?;
    let frames = file.frames.as_deref().filter(|frames| !frames.is_empty());
    let frames = frames.ok_or_else(|| OpenError::of(error("it has no `frames`".into())))?;

    let photo = |(index, frame)| {
        photo_of(frame, &file, size).map_err(|fault| OpenError::of(error(format!("frames[{index}] {fault}"))))
    };
    let photos = frames.iter().enumerate().map(photo).collect::<Result<_, _>>()?;
    let warning =
        Diagnostic::warning(path, "its lens distortion is ignored").with_help("compare with undistorted photos");
    Ok((photos, frames.iter().chain([&file]).any(Keys::has_distortion).then_some(warning).into_iter().collect()))
}

fn photo_of(frame: &Keys, file: &Keys, size: Option<[u32; 2]>) -> Result<Photo, &'static str> {
    let value = |key: fn(&Keys) -> Option<f64>| key(frame).or(key(file));

    // Find the size that its numbers are for.
    let usual = size.unwrap_or(DEFAULT_SIZE.into());
    let width = value(|keys| keys.w.as_ref()?.as_f64()).unwrap_or(usual[0].into());
    let height = value(|keys| keys.h.as_ref()?.as_f64()).unwrap_or(usual[1].into());
    if ![width, height].iter().all(|side| (1.0..=65_536.0).contains(side)) {
        return Err("has a `w` or an `h` that is not from 1 to 65,536");
    }

    // Find the lens.
    let of_angle = || value(|keys| keys.camera_angle_x).map(|angle| width / 2.0 / (angle / 2.0).tan());
    let across = value(|keys| keys.fl_x).or_else(of_angle).ok_or("has neither `fl_x` nor `camera_angle_x`")?;
    let focal = [across / width, value(|keys| keys.fl_y).unwrap_or(across) / height];
    let centre = [value(|keys| keys.cx).map_or(0.5, |x| x / width), value(|keys| keys.cy).map_or(0.5, |y| y / height)];
    let projection =
        Projection::calibrated(focal, centre).ok_or("has a focal length or a centre that cannot be drawn")?;

    // The last row may be left out.
    let rows = &frame.transform_matrix;
    if !(3..=4).contains(&rows.len())
        || rows.get(3).is_some_and(|last| last[..3].iter().any(|value| value.abs() > 1e-6))
    {
        return Err("has no `transform_matrix` of four rows, of which the last is 0, 0, 0, 1");
    }
    let pose = Transform::of_matrix(&Matrix4::from_fn(|row, column| rows[row.min(2)][column]));
    let unscaled = Transform { linear: pose.linear / pose.linear.column(2).norm(), ..pose };
    if !unscaled.is_rigid() || pose.translation.amax() > MAX_MAGNITUDE {
        return Err("has a `transform_matrix` that does more than turn and move its camera");
    }
    Ok(Photo {
        camera: Camera::on_node(&pose, projection),
        size: size.unwrap_or([width, height].map(|side| side.round() as u32)),
        file: frame.file_path.clone(),
        depth_file: frame.depth_file_path.clone(),
    })
}

/// `None` if a camera is not a plain pinhole.
pub(crate) fn text_of_photos(photos: &[Photo]) -> Option<String> {
    let is_pinhole = |camera: &Camera| !camera.projection.is_orthographic() && !camera.mirrored && camera.skew == 0.0;
    if !photos.iter().all(|photo| is_pinhole(&photo.camera)) {
        return None;
    }
    let lens_of = |photo: &Photo| (photo.camera.intrinsics(photo.size), photo.size);
    let keys_of = |([[fl_x, fl_y], [cx, cy]], [w, h]): ([[f64; 2]; 2], [u32; 2])| Keys {
        fl_x: Some(fl_x),
        fl_y: Some(fl_y),
        cx: Some(cx),
        cy: Some(cy),
        w: Some(w.into()),
        h: Some(h.into()),
        ..Keys::default()
    };

    let shared = photos.first().map(lens_of).filter(|first| photos.iter().all(|photo| lens_of(photo) == *first));
    let frame_of = |photo: &Photo| Keys {
        file_path: photo.file.clone(),
        depth_file_path: photo.depth_file.clone(),
        transform_matrix: photo.camera.pose().rows().into(),
        ..if shared.is_some() { Keys::default() } else { keys_of(lens_of(photo)) }
    };
    let file = Keys {
        camera_angle_x: shared.map(|([[focal, _], _], [width, _])| 2.0 * (f64::from(width) / 2.0 / focal).atan()),
        frames: Some(photos.iter().map(frame_of).collect()),
        ..shared.map(keys_of).unwrap_or_default()
    };
    serde_json::to_string_pretty(&file).ok().map(|text| text + "\n")
}
