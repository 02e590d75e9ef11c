//! How tessray spells what other authors' elements and bonus fields seem to ask for.

use super::fields::Field;
use super::slips;
use crate::formats::files::names::ends_with;
use crate::formats::spelling::{nearest, suggesting};

pub(crate) const OBJECT_KEYS: [&str; 16] = [
    "kd",
    "ks",
    "shininess",
    "reflect",
    "material",
    "fuzz",
    "ior",
    "emit",
    "checker",
    "texture",
    "bump",
    "bump_depth",
    "normal",
    "tile",
    "metallic",
    "roughness",
];

const NAMES: [(&str, &str); 14] = [
    ("sphere", "sp"),
    ("plane", "pl"),
    ("cylinder", "cy"),
    ("cone", "co"),
    ("square", "sq"),
    ("triangle", "tr"),
    ("camera", "C"),
    ("light", "L"),
    ("ambient", "A"),
    ("resolution", "R"),
    ("objfile", "obj"),
    ("background", "background"),
    ("skybox", "background"),
    ("environment", "environment"),
];

/// Shapes that other renderers have. Their identifiers are no slips, however near to ours.
const OTHER_SHAPES: [(&[&str], &str); 6] = [
    (&["cu", "cb", "cube", "bx", "box"], "a box; use six `sq` lines, or a mesh with `obj`"),
    (&["py", "pyramid"], "a pyramid; use `tr` lines on a `sq`"),
    (&["di", "ds", "dk", "disc", "disk", "ci", "circle"], "a disc; use a `cy` of very small height"),
    (&["el", "ellipsoid"], "an ellipsoid; use a mesh with `obj`, which takes three scales"),
    (&["hy", "pa", "qu", "to", "torus"], "a curved shape that tessray lacks; use a mesh with `obj`"),
    (&["sl"], "a spot light; use `spot x,y,z dx,dy,dz angle ratio`"),
];

/// Parts of other authors' words, the option that does the same, and a value if the word gives none.
const BONUSES: [(&[&str], &str, &str); 9] = [
    (&["refr", "ior"], "material=glass ior", "1.5"),
    (&["glass", "trans", "dielec", "water"], "material=glass", ""),
    (&["mir", "ref"], "reflect", "0.8"),
    (&["metal", "gold", "silver", "chrome", "steel", "copper"], "material=metal", ""),
    (&["shin", "gloss", "phong"], "shininess", "64"),
    (&["spec"], "ks", "0.5"),
    (&["rough", "fuzz"], "fuzz", "0.2"),
    (&["emis", "emit", "glow"], "emit", "1"),
    (&["check", "chess", "damier"], "checker=0,0,0", ""),
];

const PICTURES: [&str; 7] = [".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".tga", ".xpm"];

/// The remedy for an unknown identifier.
pub(crate) fn for_element(written: &[u8]) -> String {
    if let Some(unseen) = slips::invisible(written) {
        return format!("it has the invisible character {unseen}, so type it anew");
    }
    let lower = String::from_utf8_lossy(written).to_lowercase();
    if let Some((_, shape)) = OTHER_SHAPES.iter().find(|(names, _)| names.contains(&lower.as_str())) {
        return format!("elsewhere this is {shape}");
    }
    let (letters, rest) = lower.split_at(lower.find(|c: char| !c.is_alphabetic()).unwrap_or(lower.len()));
    let identifiers = || NAMES.iter().map(|&(_, identifier)| identifier);
    let known = identifiers().find(|identifier| identifier.eq_ignore_ascii_case(letters));
    if let Some(identifier) = known.filter(|_| rest.contains([',', '.'])) {
        return format!("put a space after `{identifier}`");
    }
    if letters.is_empty() {
        return "a line starts with an identifier such as `sp`, and holds the whole element; comments start with `#`"
            .into();
    }
    let spelt_out = nearest(letters.as_bytes(), NAMES.map(|(name, _)| name));
    let is_meant = |name: &str| Some(name) == spelt_out || (letters.len() >= 3 && name.starts_with(letters));
    let guess = known.or(NAMES.iter().find(|(name, _)| is_meant(name)).map(|&(_, identifier)| identifier));
    let guess = guess.or_else(|| nearest(letters.as_bytes(), identifiers().filter(|name| name.len() > 1)));
    suggesting(
        guess,
        "use R, A, C, L, sp, pl, cy, co, sq, tr, obj, sun, spot, environment or background, or start a comment with `#`",
    )
}

/// The remedy if the comment of `line` is rather a colour, such as `#ff8000`.
pub(crate) fn for_hex_colour(line: &[u8]) -> Option<String> {
    let digits = line[memchr::memchr(b'#', line)? + 1..].get(..6)?;
    let [_, red, green, blue] = u32::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()?.to_be_bytes();
    Some(format!("`#` starts a comment, so write the colour as `{red},{green},{blue}`"))
}

/// The options that do what `fields`, on an object's line, seem to ask for.
pub(crate) fn as_options(fields: &[Field]) -> Option<String> {
    let mut options: Vec<_> = fields.iter().filter_map(as_option).take(3).collect();
    options.dedup();
    (!options.is_empty()).then(|| options.join(" "))
}

fn as_option(field: &Field) -> Option<String> {
    const MAX_BYTES: usize = 200;
    let written = std::str::from_utf8(field.unquoted()).ok().filter(|text| text.len() <= MAX_BYTES)?;
    let lower = written.to_lowercase();
    let (key, value) = written.split_once([':', '=']).unwrap_or((written, ""));
    let mentions = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    if PICTURES.iter().any(|extension| ends_with(field.unquoted(), extension)) {
        let path = if value.is_empty() { written } else { value.trim_start_matches('"') };
        let maps = [(&["norm", "nrm"], "normal"), (&["bump", "height"], "bump")];
        let key = maps.iter().find(|(words, _)| mentions(*words)).map_or("texture", |&(_, key)| key);
        return Some(if path.contains(' ') { format!("{key}=\"{path}\"") } else { format!("{key}={path}") });
    }
    if let Some(key) = OBJECT_KEYS.iter().find(|own| own.eq_ignore_ascii_case(key) && !value.is_empty()) {
        return Some(format!("{key}={value}"));
    }
    let &(_, option, usual) = BONUSES.iter().find(|(words, ..)| mentions(words))?;
    let value = if value.parse::<f64>().is_ok() { value } else { usual };
    Some(if usual.is_empty() { option.to_owned() } else { format!("{option}={value}") })
}

/// The remedy for extra fields on an object's line, if they look like a bonus.
pub(crate) fn for_extras(extras: &[Field]) -> Option<String> {
    if let Some(options) = as_options(extras) {
        return Some(format!("tessray spells this `{options}`"));
    }
    let first = extras.first()?;
    if let Some([red, green, blue]) = first.triple() {
        return Some(format!("if it is the second colour of a checkerboard, write `checker={red},{green},{blue}`"));
    }
    let number = first.number()?;
    let keys = if (0.0..=1.0).contains(&number) { ["reflect", "ks"] } else { ["shininess", "tile"] };
    Some(format!(
        "authors mean different things by it, so name it, as in `{}={number}` or `{}={number}`",
        keys[0], keys[1]
    ))
}
