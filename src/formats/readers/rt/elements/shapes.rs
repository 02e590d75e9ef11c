//! The elements that are one primitive each. An object of no size gives `None`.

use crate::base::diagnostic::Diagnostic;
use crate::formats::readers::rt::syntax::Line;
use crate::scene::{Material, Object, Rgb, Shape};

pub(crate) type Parsed = Result<Option<Object>, Diagnostic>;

pub(crate) fn sphere(line: &mut Line) -> Parsed {
    let (centre, diameter) = (line.point("centre")?, line.size("diameter")?);
    coloured(line, diameter.map(|diameter| Shape::Sphere { centre, radius: diameter / 2.0 }), None)
}

pub(crate) fn plane(line: &mut Line) -> Parsed {
    let shape = Shape::Plane { point: line.point("point")?, normal: line.axis("normal")? };
    coloured(line, Some(shape), None)
}

pub(crate) fn square(line: &mut Line) -> Parsed {
    let (centre, normal, side) = (line.point("centre")?, line.axis("normal")?, line.size("side")?);
    coloured(line, side.map(|side| Shape::Square { centre, normal, side }), None)
}

pub(crate) fn triangle(line: &mut Line) -> Parsed {
    let corners = [line.point("first corner")?, line.point("second corner")?, line.point("third corner")?];
    coloured(line, Some(Shape::Triangle(corners)), None)
}

pub(crate) fn cylinder(line: &mut Line) -> Parsed {
    let (centre, axis) = (line.point("centre")?, line.axis("axis")?);
    // One printing of the 2020 edition has the colour before the sizes.
    let colour = line.colour_if_next();
    let shape = radius_and_height(line)?.map(|(radius, height)| Shape::Cylinder { centre, axis, radius, height });
    coloured(line, shape, colour)
}

pub(crate) fn cone(line: &mut Line) -> Parsed {
    let (apex, axis) = (line.point("apex")?, line.axis("axis")?);
    let shape = radius_and_height(line)?.map(|(radius, height)| Shape::Cone { apex, axis, radius, height });
    coloured(line, shape, None)
}

fn radius_and_height(line: &mut Line) -> Result<Option<(f64, f64)>, Diagnostic> {
    Ok(line.size("diameter")?.map(|diameter| diameter / 2.0).zip(line.size("height")?))
}

fn coloured(line: &mut Line, shape: Option<Shape>, already_read: Option<Rgb>) -> Parsed {
    let colour = already_read.map_or_else(|| line.colour(Material::LIGHT_GREY), Ok)?;
    Ok(shape.map(|shape| Object::new(shape, Some(Material::coloured(colour)), line.number)))
}

/// Moves a cylinder so that what was read as its centre is the middle of its base.
pub(crate) fn stand_cylinder_on_its_position(object: &mut Object) {
    if let Shape::Cylinder { centre, axis, height, .. } = &mut object.shape {
        *centre += **axis * (*height / 2.0);
    }
}
