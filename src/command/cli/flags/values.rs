//! The values of flags and variables, each checked against its limits.

use std::ffi::{OsStr, OsString};
use std::ops::{RangeBounds, RangeInclusive};
use std::path::PathBuf;
use std::str::FromStr;

use indicatif::HumanCount;

use crate::assets::mesh::normals::CREASES;
use crate::base::film::{Output, Region};
use crate::command::batch::Shard;
use crate::engine::render::settings::{MARK_SIZES, SIDES, STOPS, is_positive};
use crate::engine::render::{RenderError, Shading};
use crate::scene::{MAX_MAGNITUDE, Point, STRENGTHS};

pub(crate) const FRAMES: RangeInclusive<u32> = 1..=100_000;

pub(crate) const OUTPUT_FORMATS: [&str; 11] =
    ["png", "ppm", "bmp", "jpg", "jpeg", "exr", "hdr", "npy", "gif", "apng", "rt"];

/// In any letter case, with or without its dot.
pub(crate) fn extension(known: &'static [&str]) -> impl Fn(&str) -> Result<&'static str, String> + Clone {
    move |text| {
        let found = known.iter().find(|known| known.eq_ignore_ascii_case(text.trim_start_matches('.')));
        found.copied().ok_or_else(|| format!("expected one of {}", known.join(", ")))
    }
}

pub(crate) fn count(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        text.parse().ok().filter(|count| range.contains(count)).ok_or_else(|| match (*range.start(), *range.end()) {
            (least, u32::MAX) => format!("expected a whole number of {least} or more"),
            (least, most) => format!("expected a whole number from {least} to {}", HumanCount(most.into())),
        })
    }
}

pub(crate) fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height): (u32, u32) = Some(text.split_once(['x', 'X']).unwrap_or((text, text)))
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()))
        .ok_or("expected a width and a height, as in 1920x1080, or one number for both")?;
    let fits = SIDES.contains(&width) && SIDES.contains(&height);
    fits.then_some((width, height)).ok_or_else(|| RenderError::Size.to_string())
}

pub(crate) fn pixel(text: &str) -> Result<(u32, u32), &'static str> {
    listed(text).map(|[x, y]| (x, y)).ok_or("expected a column and a row, as in 640,360")
}

pub(crate) fn region(text: &str) -> Result<Region, &'static str> {
    let region = listed(text).map(|[x, y, width, height]| Region { corner: [x, y], size: [width, height] });
    region.filter(|region| region.pixels() > 0).ok_or("expected X,Y,W,H with W and H above 0, as in 0,540,1920,540")
}

pub(crate) fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers =
        text.split_once('/').and_then(|(share, count)| share.trim().parse().ok().zip(count.trim().parse().ok()));
    let numbers = numbers.filter(|&(share, count): &(u32, u32)| (1..=count).contains(&share));
    numbers.map(|(share, count)| Shard { index: share - 1, count }).ok_or("expected K/N with K from 1 to N, as in 3/8")
}

pub(crate) fn frames(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let [first, last] = [first, last].map(|number| within(number.trim(), FRAMES));
    let frames = first.zip(last).map(|(first, last)| first..=last).filter(|frames| !frames.is_empty());
    frames.ok_or("expected a frame from 1 to 100,000, or a first and a last, as in 10..20")
}

/// Browsers slow down a GIF that is any faster.
pub(crate) fn frames_per_second(text: &str) -> Result<f64, &'static str> {
    within(text, 0.1..=50.0).ok_or("expected a number from 0.1 to 50")
}

pub(crate) fn seconds(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0..f64::INFINITY).ok_or("expected a number of 0 or more")
}

pub(crate) fn mark_size(text: &str) -> Result<f64, &'static str> {
    within(text, MARK_SIZES).ok_or("expected a number from 0.5 to 256")
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CameraChoice {
    /// From 1.
    Number(u32),
    All,
}

pub(crate) fn camera(text: &str) -> Result<CameraChoice, String> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(CameraChoice::All);
    }
    count(1..=u32::MAX)(text).map(CameraChoice::Number).map_err(|expected| expected + ", or 'all'")
}

pub(crate) fn crease(text: &str) -> Result<f64, &'static str> {
    within(text, CREASES).ok_or("expected an angle from 0 to 180")
}

pub(crate) fn stops(text: &str) -> Result<f32, String> {
    within(text, STOPS).ok_or_else(|| RenderError::Exposure.to_string())
}

pub(crate) fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&value| is_positive(value)).ok_or("expected a number above 0")
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Backdrop {
    Colour([u8; 3]),
    Transparent,
    Environment,
}

pub(crate) fn backdrop(text: &str) -> Result<Backdrop, &'static str> {
    if text.eq_ignore_ascii_case("transparent") {
        return Ok(Backdrop::Transparent);
    }
    if text.eq_ignore_ascii_case("environment") {
        return Ok(Backdrop::Environment);
    }
    listed(text)
        .map(Backdrop::Colour)
        .ok_or("expected 'transparent', 'environment', or three numbers from 0 to 255, as in 20,24,40")
}

pub(crate) fn colour(text: &str) -> Result<[u8; 3], &'static str> {
    listed(text).ok_or("expected three numbers from 0 to 255, as in 200,120,40")
}

#[derive(Clone)]
pub(crate) enum EnvironmentChoice {
    Studio,
    Even([u8; 3]),
    File(PathBuf),
}

pub(crate) fn environment(value: OsString) -> Result<EnvironmentChoice, &'static str> {
    let is_numbers = |text: &str| text.contains(',') && text.chars().all(|c| c.is_ascii_digit() || ",.- ".contains(c));
    match value.to_ascii_lowercase().to_str() {
        Some("studio") => Ok(EnvironmentChoice::Studio),
        Some("none") => Ok(EnvironmentChoice::Even([0; 3])),
        Some(text) if is_numbers(text) => colour(text).map(EnvironmentChoice::Even),
        _ => Ok(EnvironmentChoice::File(value.into())),
    }
}

pub(crate) fn strength(text: &str) -> Result<f64, &'static str> {
    within(text, STRENGTHS).ok_or("expected a number from 0 to 1e12")
}

pub(crate) fn degrees(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|degrees: &f64| degrees.is_finite()).ok_or("expected an angle in degrees")
}

pub(crate) fn field_of_view(text: &str) -> Result<f64, &'static str> {
    within(text, 1e-6..=179.0).ok_or("expected an angle above 0 and at most 179")
}

pub(crate) fn point(text: &str) -> Result<Point, &'static str> {
    let point = listed::<f64, 3>(text).filter(|point| point.iter().all(|at| at.abs() <= MAX_MAGNITUDE));
    point.map(Point::from).ok_or("expected three numbers within 1e15 of zero, as in 3,1.5,-4")
}

pub(crate) fn angles(text: &str) -> Result<[f64; 2], &'static str> {
    listed::<f64, 2>(text)
        .filter(|angles| angles.iter().all(|angle| angle.is_finite()))
        .ok_or("expected two angles in degrees, as in 30,20")
}

pub(crate) fn pass(text: &str) -> Result<Output, String> {
    Output::from_name(&text.trim().to_ascii_lowercase())
        .ok_or_else(|| format!("expected one of {}", Output::ALL.map(Output::name).join(", ")))
}

fn within<T: FromStr + PartialOrd>(text: &str, range: impl RangeBounds<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

/// Exactly `N` values, with commas between them.
fn listed<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    text.split(',').map(|value| value.trim().parse().ok()).collect::<Option<Vec<T>>>()?.try_into().ok()
}

/// What a value of `SMOOTH_SHADING` asks for. An empty one is as good as none.
pub(crate) fn smooth_shading(value: &OsStr) -> Result<Shading, String> {
    match value.to_ascii_lowercase().to_str() {
        Some("" | "1" | "true" | "on" | "yes") => Ok(Shading::Smooth),
        Some("0" | "false" | "off" | "no") => Ok(Shading::Flat),
        _ => Err(format!(
            "SMOOTH_SHADING is '{}', but takes 1 or 0, true or false, on or off, yes or no",
            value.display()
        )),
    }
}
