//! A bare model's stage as the text of a scene.

use crate::formats::Choice;
use crate::formats::files::names::names_a_model;
use crate::formats::text::numbers::decimal;
use crate::scene::{Camera, Description, Materials, Rgb, Shape, Vector};

/// A number errs by at most this share of the model's size, or of 1.
const PRECISION: f64 = 1e-6;

/// `name` leads to the model from the scene's folder. The error is why it cannot be written.
pub(crate) fn text_of_stage(
    stage: &Description,
    camera: &Camera,
    (width, height): (u32, u32),
    name: &str,
    choice: &Choice,
) -> Result<String, &'static str> {
    let object = stage.objects.first().ok_or("there is no model")?;
    let Shape::Model { model, placement } = &object.shape else { return Err("there is no model") };
    let fov = camera.projection.fov().ok_or("a scene's camera has perspective")?;
    let quoted = |text: &str| {
        let is_plain = !text.contains(|it: char| it.is_control() || "\"\\\u{fffd}".contains(it));
        is_plain
            .then(|| format!("\"{text}\""))
            .ok_or("a name in a scene cannot hold a quote, a backslash or a control character")
    };
    if !names_a_model(name.as_bytes()) {
        return Err("a scene knows a model by the extension of its name");
    }
    let triple = |parts: Vector, error: f64| <[f64; 3]>::from(parts).map(|part| decimal(part, error)).join(",");
    let place = |point: Vector| triple(point, PRECISION * model.bounds.radius());
    let colour = |rgb: Rgb| triple(Vector::from(rgb.map(f64::from)) * 255.0, 1e-2);
    let ratio = |ratio: f32| decimal(ratio.into(), PRECISION);

    let mut lines = vec![
        format!("R {width} {height}"),
        format!(
            "C {} {} {}",
            place(camera.position.coords),
            triple(*camera.forward, PRECISION),
            decimal(fov, PRECISION)
        ),
    ];
    if stage.materials == Materials::Pbr {
        lines.extend(["environment studio".to_owned(), "background 0,0,0".to_owned()]);
    } else {
        lines.push(format!("A {} {}", ratio(stage.ambient.ratio), colour(stage.ambient.colour)));
        let lights = stage.lights.iter();
        lines.extend(
            lights.map(|it| format!("L {} {} {}", place(it.position.coords), ratio(it.ratio), colour(it.colour))),
        );
    }
    let mesh = [
        Some(format!("obj {} {} 0,0,0 1", quoted(name)?, place(placement.translation.coords))),
        object.material.as_ref().map(|material| colour(material.colour)),
        (placement.rotation[(1, 2)] > 0.5).then(|| "up=z".to_owned()),
        choice.scene.map(|number| format!("scene={number}")),
        choice.animation.as_deref().map(quoted).transpose()?.map(|clip| format!("animation={clip}")),
        choice.time.map(|seconds| format!("time={seconds}")),
    ];
    lines.push(mesh.into_iter().flatten().collect::<Vec<_>>().join(" "));
    Ok(lines.join("\n") + "\n")
}
