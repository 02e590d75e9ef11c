//! `.in` scripts, which are carried out whole as they are read.

mod asc;
mod meshes;
mod polygons;
mod statement;

use std::path::Path;

use nalgebra::{Affine3, Matrix4, Rotation3};

use self::meshes::Meshes;
use self::statement::Statement;
use crate::base::diagnostic::{Diagnostic, MAX_ERRORS};
use crate::formats::text::lines;
use crate::formats::{Content, Opened, Reading};
use crate::scene::{
    Camera, Direction, Display, Light, MAX_LIGHTS, MAX_MAGNITUDE, MAX_OBJECTS, Material, Object, Point, Rgb, Script,
    Vector, direction_of,
};

const DEFAULT_SIZE: (u32, u32) = (500, 500);
/// The colour, Kd, Ks and N of an `object` that has none.
const DEFAULT_SURFACE: [f64; 6] = [1.0, 1.0, 1.0, 0.8, 0.0, 1.0];
const MAX_SIDE: f64 = 65_536.0;
const MAX_DISPLAYS: usize = 100_000;
/// As for any camera, in degrees.
const WIDEST_VIEW: f64 = 179.0;
/// Narrower views and viewports than this are lost in rounding.
const NARROWEST: f64 = 1e-6;

/// The state that commands change.
struct Machine<'a> {
    script: Script,
    meshes: Meshes<'a>,
    world_from_object: Affine3<f64>,
    /// The first object since `clearData`.
    first_object: usize,
    viewport: Option<[f64; 4]>,
    ambient: Option<Rgb>,
    background: Rgb,
    cull_backfaces: bool,
    /// There was an `observer`, if only a faulty one.
    has_observer: bool,
}

pub(crate) fn parse(path: &Path, text: &[u8], reading: &Reading) -> Opened {
    if text.contains(&0) {
        let help = "save a script as UTF-8, or as UTF-16 with a byte-order mark";
        return Opened::refused(Diagnostic::error(path, "this is not a text file").with_help(help));
    }
    let mut machine = Machine {
        script: Script { size: DEFAULT_SIZE, ..Script::default() },
        meshes: Meshes::new(path, reading),
        world_from_object: Affine3::identity(),
        first_object: 0,
        viewport: None,
        ambient: None,
        background: Rgb::default(),
        cull_backfaces: false,
        has_observer: false,
    };
    let statements = lines(text).filter_map(|(number, text)| Statement::new(path, number, text));
    let outcomes = (statements.take_while(|statement| statement.command != "end").enumerate())
        .map(|(at, it)| if at == 0 && it.is_numeric() { machine.size(&it) } else { machine.carry_out(&it) });
    let mut diagnostics: Vec<_> = outcomes.filter_map(Result::err).take(MAX_ERRORS).collect();
    if diagnostics.is_empty() && machine.script.displays.is_empty() {
        let error = Diagnostic::error(path, "the script has no `display`, so it gives no picture");
        diagnostics.push(error.with_help("write `display` after an `observer`, and before any `end`"));
    }
    let content = diagnostics.is_empty().then_some(Content::Script(machine.script));
    let (warnings, named_files) = machine.meshes.finish();
    diagnostics.extend(warnings);
    Opened { content, diagnostics, named_files, ..Opened::default() }
}

fn rgb(levels: [f64; 3]) -> Rgb {
    levels.map(|level| level as f32)
}

impl<'a> Machine<'a> {
    fn size(&mut self, it: &Statement) -> Result<(), Diagnostic> {
        let help = "write `WIDTH HEIGHT`, each a whole number from 1 to 65,536";
        let is_side = |side: f64| (1.0..=MAX_SIDE).contains(&side) && side.fract() == 0.0;
        match it.numbers_from(0)?[..] {
            [width, height] if is_side(width) && is_side(height) => self.script.size = (width as u32, height as u32),
            _ => return Err(it.error(.., "this is not a size for the picture", help)),
        }
        Ok(())
    }

    fn carry_out(&mut self, it: &Statement<'a>) -> Result<(), Diagnostic> {
        self.has_observer |= it.command == "observer";
        it.check_usage()?;
        let numbers = it.numbers_from(if it.command == "object" { 2 } else { 1 })?;
        let about = |axis: Direction, degrees: f64| Rotation3::from_axis_angle(&axis, degrees.to_radians());
        match (it.command.as_str(), &numbers[..]) {
            ("reset", []) => self.world_from_object = Affine3::identity(),
            ("translate", &[x, y, z]) => self.then(it, Matrix4::new_translation(&Vector::new(x, y, z)))?,
            ("scale", &[x, y, z]) => self.then(it, Matrix4::new_nonuniform_scaling(&Vector::new(x, y, z)))?,
            ("rotate", &[x, y, z]) => {
                let rotation = about(Vector::x_axis(), x) * about(Vector::z_axis(), z) * about(Vector::y_axis(), y);
                self.then(it, rotation.to_homogeneous())?;
            }
            ("object", surface) => self.object(it, surface.try_into().unwrap_or(DEFAULT_SURFACE))?,
            ("observer", &[ex, ey, ez, cx, cy, cz, tilt, hither, yon, half_angle]) => {
                let camera = observer(it, [Point::new(ex, ey, ez), Point::new(cx, cy, cz)], [hither, yon], half_angle)?;
                self.script.observers.push(Camera { roll: tilt, line: it.number, ..camera });
            }
            ("viewport" | "view", &[left, right, bottom, top]) => {
                if right - left < NARROWEST || top - bottom < NARROWEST {
                    let help = "give left, right, bottom and top, each pair rising, as in `-1 1 -1 1`";
                    return Err(it.error(1.., "the viewport is empty", help));
                }
                self.viewport = Some([left, right, bottom, top]);
            }
            ("ambient", &[grey]) => self.ambient = Some(rgb([grey; 3])),
            ("ambient", &[red, green, blue]) => self.ambient = Some(rgb([red, green, blue])),
            ("background", &[red, green, blue]) => self.background = rgb([red, green, blue]),
            ("light", &[number, grey, x, y, z]) => self.light(it, number, [grey; 3], Point::new(x, y, z))?,
            ("light", &[number, r, g, b, x, y, z]) => self.light(it, number, [r, g, b], Point::new(x, y, z))?,
            ("nobackfaces", []) => self.cull_backfaces = true,
            ("cleardata", []) => self.first_object = self.script.objects.len(),
            ("display", []) => self.display(it)?,
            // `clearScreen`: every display starts from a blank picture.
            _ => {}
        }
        Ok(())
    }

    fn then(&mut self, it: &Statement, step: Matrix4<f64>) -> Result<(), Diagnostic> {
        let product = step * self.world_from_object.matrix();
        if product.amax() > MAX_MAGNITUDE {
            let help = "transforms add up until the next `reset`";
            return Err(it.error(.., "the model matrix passes the limit of 1e15", help));
        }
        self.world_from_object = Affine3::from_matrix_unchecked(product);
        Ok(())
    }

    fn object(
        &mut self,
        it: &Statement<'a>,
        [red, green, blue, kd, ks, shininess]: [f64; 6],
    ) -> Result<(), Diagnostic> {
        if shininess < 0.0 {
            return Err(it.error(7.., "the exponent N cannot be negative", "remove the minus sign"));
        }
        if self.script.objects.len() == MAX_OBJECTS {
            return Err(it.error(..1, "there are more objects than the limit of 10 million", "split the script"));
        }
        let (kd, ks, shininess) = (kd as f32, rgb([ks; 3]), shininess as f32);
        let material = Material { kd, ks, shininess, per_polygon: true, ..Material::coloured(rgb([red, green, blue])) };
        let shape = self.meshes.placed(it, &self.world_from_object)?;
        self.script.objects.extend(shape.map(|shape| Object::new(shape, Some(material), it.number)));
        Ok(())
    }

    fn light(&mut self, it: &Statement, number: f64, colour: [f64; 3], position: Point) -> Result<(), Diagnostic> {
        if number.fract() != 0.0 {
            return Err(it.error(1..2, "a light's number must be whole", "start with 1, 2 or 3, before the colour"));
        }
        let lights = &mut self.script.lights;
        let number = number as i64;
        if lights.len() == MAX_LIGHTS && !lights.contains_key(&number) {
            return Err(it.error(1..2, "there are more lights than the limit of 4,096", "use a light's number again"));
        }
        let light = Light { line: it.number, ..Light::point(position, 1.0, rgb(colour)) };
        lights.entry(number).or_default().push(light);
        Ok(())
    }

    fn display(&mut self, it: &Statement) -> Result<(), Diagnostic> {
        if !self.has_observer {
            let help = "put a line such as `observer 0 0 5  0 0 0  0  .1 100  30` before it";
            return Err(it.error(.., "`display` comes before any `observer`", help));
        }
        if self.script.displays.len() == MAX_DISPLAYS {
            return Err(it.error(.., "there are more displays than the limit of 100,000", "split the script"));
        }
        self.script.displays.extend(self.script.observers.last().map(|&observer| Display {
            line: it.number,
            objects: self.first_object..self.script.objects.len(),
            camera: Camera { viewport: self.viewport, ..observer },
            ambient: self.ambient,
            background: self.background,
            cull_backfaces: self.cull_backfaces,
        }));
        Ok(())
    }
}

fn observer(
    it: &Statement,
    [eye, centre]: [Point; 2],
    [hither, yon]: [f64; 2],
    half: f64,
) -> Result<Camera, Diagnostic> {
    let towards = centre - eye;
    let Some(forward) = direction_of(towards).filter(|_| towards.amax().is_normal()) else {
        return Err(it.error(1..7, "the eye is at the point that it looks at", "move one of the two"));
    };
    if hither < 0.0 || yon <= hither {
        Err(it.error(8..10, "nothing lies between hither and yon", "give a hither of 0 or more, and a greater yon"))
    } else if !(NARROWEST..=90.0).contains(&half) {
        Err(it.error(10.., "the view angle is out of range", "give half the horizontal angle: above 0, and up to 90"))
    } else {
        let camera = Camera::new(eye, forward, WIDEST_VIEW.min(2.0 * half));
        Ok(Camera { depths: [hither.abs(), yon], ..camera })
    }
}
