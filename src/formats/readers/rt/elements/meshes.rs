//! The `obj` element.

use std::io;
use std::path::Path;

use super::fitting::Fitting;
use super::look::Look;
use super::maps::{Maps, NamedMap};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::Choice;
use crate::formats::fault::Fault;
use crate::formats::files::names::names_a_model;
use crate::formats::readers::rt::syntax::{Field, Liberty, Line, slips};
use crate::scene::{MAX_MAGNITUDE, Material, Rgb, Trs, Vector};

/// An `obj` line whose file is yet to be read.
pub(crate) struct MeshLine<'a> {
    /// How many objects of other kinds come before it.
    pub after: usize,
    pub number: usize,
    text: &'a [u8],
    pub path: Field<'a>,
    pub placement: Trs,
    pub fitting: Fitting,
    pub colour: Option<Rgb>,
    pub choice: Choice,
    pub look: Look,
    pub maps: Vec<NamedMap<'a>>,
}

impl<'a> MeshLine<'a> {
    /// Authors order the fields in many ways, so each is known by its form. `None` if the scale is zero.
    pub fn parse(line: &mut Line, text: &'a [u8], after: usize) -> Result<Option<Self>, Diagnostic> {
        let fields = std::mem::take(&mut line.rest);
        let Some(path_at) = fields.iter().position(|field| names_a_model(field.unquoted())) else {
            let help = "give a path that ends in `.obj`, `.glb`, `.stl` or the like, in double quotes if it has spaces";
            return Err(line.error(fields.first().unwrap_or(line.identifier), "the line names no mesh".into(), help));
        };
        let is_malformed = |field: &Field| field.starts_like_a_number() && field.number().is_none();

        let [position, rotation, scale, colour] = places(fields, path_at);
        let order = [Some(path_at), position, rotation, scale, colour];
        let extras = || (0..fields.len()).filter(|&at| !order.contains(&Some(at))).map(|at| &fields[at]);
        if let Some(field) = extras().find(|field| is_malformed(field) && field.triple().is_none()) {
            // `2,5` can only be the scale once the position and the rotation are given.
            let is_scale = rotation.is_some() && scale.is_none();
            return Err(line.malformed(
                field,
                "field",
                if is_scale { slips::in_number(field) } else { slips::in_triple(field, None) },
            ));
        }
        if let Some(at) = (0..).zip(order).find_map(|(usual, at)| at.filter(|&at| at != usual)) {
            let (message, help) = ("is out of the usual order, and is read by its form", line.usage);
            line.warn(
                Liberty::MeshOrder,
                &fields[at],
                message,
                &format!("write `{help}`, and quote a path with spaces"),
            );
        }
        line.ignore(extras().next().map(std::slice::from_ref).unwrap_or_default());
        let look = Look::parse(line);
        let maps = NamedMap::parse_all(line, text);
        let choice = choice_of(line);
        let fitting = Fitting::parse(line);

        let vector = |at: Option<usize>| {
            let field = &fields[at?];
            field.triple().map(Vector::from).or(field.number().map(Vector::repeat))
        };
        let factors = vector(scale).unwrap_or(Vector::repeat(1.0));
        if scale.is_some_and(|at| !line.has_size(factors.amin(), &fields[at])) {
            return Ok(None);
        }
        let [position, degrees] = [position, rotation].map(|at| vector(at).unwrap_or_default());
        Ok(Some(Self {
            after,
            number: line.number,
            text,
            path: Field::within(text, fields[path_at].span.clone()),
            placement: Trs::from_degrees(position.into(), degrees, factors),
            fitting,
            colour: colour.and_then(|at| line.rgb(&fields[at])),
            choice,
            look,
            maps,
        }))
    }

    /// A material as the options change it.
    pub fn restyled(&self, mut material: Material, maps: &Maps) -> Material {
        self.look.apply(&mut material);
        self.maps.iter().for_each(|map| maps.apply(map, &mut material));
        material
    }

    pub fn left_out(&self, scene: &Path, file: &Path, cause: &io::Error) -> Diagnostic {
        let (cause, help) = match Fault::within(cause) {
            Some(Fault { line: Some(line), message, help, .. }) => {
                (format!("{message}, as at {}:{line}", file.display()), *help)
            }
            Some(fault) => (fault.message.clone(), fault.help),
            None => (cause.to_string(), "mend the file, or remove this line"),
        };
        self.warning(scene, format!("the mesh {} is left out: {cause}", quoted(self.path.unquoted()))).with_help(help)
    }

    pub fn warning(&self, scene: &Path, message: String) -> Diagnostic {
        Diagnostic::warning(scene, message).at(self.number, self.text, self.path.span.clone())
    }
}

fn choice_of(line: &mut Line) -> Choice {
    let scene = line.option("scene").and_then(|setting| {
        let number = setting.value.number().filter(|number| *number >= 1.0 && number.fract() == 0.0);
        if number.is_none() {
            line.reject(&setting, "a whole number of 1 or more");
        }
        number.map(|number| number as usize)
    });
    let animation = line.option("animation").map(|setting| String::from_utf8_lossy(setting.value.unquoted()).into());
    Choice { scene, animation, time: line.option_within("time", 0.0..=MAX_MAGNITUDE), may_play: false }
}

/// Which of a line's fields are the position, the rotation, the scale and the colour.
pub(crate) fn places(fields: &[Field], path_at: usize) -> [Option<usize>; 4] {
    let mut triples = (0..fields.len()).filter(|&at| fields[at].triple().is_some()).peekable();
    let (position, rotation) = (triples.next(), triples.next());
    // Where the order is another author's, a triple that would flatten the mesh is rather its colour.
    let can_be_scale = |&at: &usize| path_at == 0 || fields[at].triple().is_some_and(|xyz| !xyz.contains(&0.0));
    let scale = fields.iter().position(|field| field.number().is_some()).or_else(|| triples.next_if(can_be_scale));
    let colour = triples.find(|&at| Some(at) > scale);
    [position, rotation, scale, colour]
}
