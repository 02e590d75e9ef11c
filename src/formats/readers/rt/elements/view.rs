//! The lines `C` and `R`: a camera, and the size of its picture.

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::readers::rt::syntax::{Liberty, Line};
use crate::scene::{Camera, Vector, direction_of};

const MAX_SIDE: u32 = 16_384;

/// With whether its line gives it a direction.
pub(crate) fn camera(line: &mut Line) -> Result<(Camera, bool), Diagnostic> {
    let position = line.point("position")?;
    let aimed = line.option("at").and_then(|setting| {
        let forward = setting.value.triple().and_then(|target| direction_of(Vector::from(target) - position.coords));
        if forward.is_none() {
            line.reject_for(&setting, None, "a point other than the camera's own, such as `0,1,0`");
        }
        forward
    });
    let forward = match aimed {
        Some(_) => line.point("direction").and(Ok(aimed))?,
        None => line.direction("direction", "the camera looks at the middle of the objects")?,
    };
    let (fov, field) = line.number("field of view")?;
    let help = "give the horizontal angle in degrees, such as 70";
    if !(0.0..=180.0).contains(&fov) {
        let message = format!("the field of view must be from 0 to 180, not {}", quoted(field.text));
        return Err(line.error(field, message, help));
    }
    let drawn = if fov == 0.0 { 1.0 } else { fov.min(179.0) };
    if fov == 0.0 || fov == 180.0 {
        line.warn(Liberty::ExtremeFov, field, &format!("degrees cannot be drawn, so {drawn} is used"), help);
    }
    let camera = Camera {
        line: line.number,
        aperture: line.option_length("aperture"),
        focus: line.option_above_zero("focus"),
        ..Camera::new(position, forward.unwrap_or_else(Vector::z_axis), drawn)
    };
    Ok((camera, forward.is_some()))
}

/// An `R` line is never refused, since the picture has a size without it.
pub(crate) fn picture_size(line: &mut Line) -> Option<(u32, u32)> {
    let fields = std::mem::take(&mut line.rest);
    let pixels = |at: usize| {
        let text = fields.get(at)?.text;
        fast_float2::parse(text).ok().filter(|side: &f64| *side >= 1.0 && side.fract() == 0.0)
    };
    let (Some(width), Some(height)) = (pixels(0), pixels(1)) else {
        let message = "is not followed by two whole numbers above 0, so the line is ignored";
        line.warn(Liberty::UnusableSize, line.identifier, message, "write it as in `R 1280 720`");
        return None;
    };
    if width.max(height) > f64::from(MAX_SIDE) {
        let (message, help) = (format!("is reduced to {MAX_SIDE} pixels"), "`--size` allows a larger picture");
        line.warn(Liberty::HugeSize, &fields[usize::from(height > width)], &message, help);
    }
    line.rest = &fields[2..];
    Some(((width as u32).min(MAX_SIDE), (height as u32).min(MAX_SIDE)))
}
