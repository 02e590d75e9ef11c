//! Finding, reading and placing the meshes that a script names. Each file is read once.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::{Affine3, Matrix3, Point3, Rotation3};

use super::statement::Statement;
use super::{asc, polygons};
use crate::assets::mesh::{Geometry, Primitive, row_of, vector_of};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::building::faces::Faces;
use crate::formats::fault::Fault;
use crate::formats::files::names::{ModelFormat, ends_with, written_path};
use crate::formats::files::scene_search::similar;
use crate::formats::readers::{obj, off, ply, stl};
use crate::formats::text::read_text;
use crate::formats::{Files, Reading, folder_of, spelling};
use crate::scene::{Model, Shape, Trs, Vector};

/// A sheared or mirrored object needs its own copy of its mesh. This bounds the memory that a short script can ask for.
const MAX_COPIED_TRIANGLES: usize = 20_000_000;

pub(super) struct Meshes<'a> {
    script: &'a Path,
    reading: &'a Reading,
    /// Where each name leads.
    paths: HashMap<&'a [u8], PathBuf>,
    /// `None` for a file whose fault has been reported.
    files: HashMap<PathBuf, Option<Loaded>>,
    copied_triangles: usize,
    warnings: Vec<Diagnostic>,
}

struct Loaded {
    faces: Faces,
    /// By the bits of the matrix that their vertices have been through.
    models: HashMap<[u64; 9], Arc<Model>>,
}

impl<'a> Meshes<'a> {
    pub fn new(script: &'a Path, reading: &'a Reading) -> Self {
        Self {
            script,
            reading,
            paths: HashMap::new(),
            files: HashMap::new(),
            copied_triangles: 0,
            warnings: Vec::new(),
        }
    }

    /// The warnings, and the files that were read.
    pub fn finish(self) -> (Vec<Diagnostic>, Vec<PathBuf>) {
        (self.warnings, self.files.into_keys().collect())
    }

    /// The mesh of an `object`, or `None` if it has shrunk to a point or its fault is known already.
    pub fn placed(&mut self, it: &Statement<'a>, matrix: &Affine3<f64>) -> Result<Option<Shape>, Diagnostic> {
        self.load(it)?;
        let Some(Some(loaded)) = self.paths.get(it.word(1)).and_then(|path| self.files.get_mut(path)) else {
            return Ok(None);
        };
        let Some((placement, rest)) = factors(matrix) else {
            let warning =
                Diagnostic::warning(self.script, "the model matrix leaves the object no size, so it is left out");
            if self.warnings.iter().all(|known| known.message() != warning.message()) {
                self.warnings.push(it.locate(..2, warning.with_help("give a scale above 0, or `reset` first")));
            }
            return Ok(None);
        };
        let key = std::array::from_fn(|at| rest[at].to_bits());
        if !loaded.models.contains_key(&key) {
            let size = loaded.faces.geometry.triangles.len().max(loaded.faces.geometry.positions.len());
            self.copied_triangles += if loaded.models.is_empty() { 0 } else { size };
            if self.copied_triangles > MAX_COPIED_TRIANGLES {
                let message =
                    "sheared and mirrored objects have more triangles or vertices than the limit of 20 million";
                return Err(it.error(..2, message, "put an uneven `scale` before any `rotate`, and keep it above 0"));
            }
            let faces = transformed(&loaded.faces, &rest);
            loaded.models.insert(key, Arc::new(polygons::model(faces, self.reading)));
        }
        Ok(Some(Shape::Model { model: Arc::clone(&loaded.models[&key]), placement }))
    }

    fn load(&mut self, it: &Statement<'a>) -> Result<(), Diagnostic> {
        let name = it.word(1);
        if self.paths.contains_key(name) {
            return Ok(());
        }
        let files = &self.reading.files;
        let written = written_path(name);
        let folders = folders(self.script);
        let twin = written.with_extension(if ends_with(name, ".asc") { "obj" } else { "asc" });
        let mut candidates = [&written, &twin].into_iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
        let path = candidates.find(|path| files.may_be_named(path));
        self.paths.insert(name, path.clone().unwrap_or_default());
        let Some(path) = path else {
            let guess = folders.iter().find_map(|folder| similar(files, folder, &written));
            let help = spelling::suggesting(guess, "put it beside the script, in `../Mesh` or in `Mesh`");
            return Err(it.error(1..2, format!("cannot find the mesh {}", quoted(name)), help));
        };
        // Under another spelling of its name, it may have been read before.
        let whole = files.canonical(&path);
        self.paths.insert(name, whole.clone());
        if self.files.contains_key(&whole) {
            return Ok(());
        }
        let loaded = self.files.entry(whole).or_default();
        let mut faces = read(files, &path).map_err(|cause| {
            let help =
                Fault::within(&cause).map_or("name an OBJ, ASC, STL, PLY or OFF file with faces", |fault| fault.help);
            it.error(1..2, format!("cannot use the mesh {}: {cause}", quoted(name)), help)
        })?;
        self.warnings.append(&mut faces.warnings);
        *loaded = Some(Loaded { faces, models: HashMap::new() });
        Ok(())
    }
}

fn folders(script: &Path) -> [PathBuf; 3] {
    let here = folder_of(script);
    [here.to_owned(), here.join("..").join("Mesh"), here.join("Mesh")]
}

/// Normals, colours and materials are left out.
fn read(files: &Files, path: &Path) -> io::Result<Faces> {
    let name = path.as_os_str().as_encoded_bytes();
    let mut faces = match ModelFormat::of(name) {
        _ if ends_with(name, ".asc") => asc::parse(&read_text(files, path)?)?,
        Some(ModelFormat::Stl) => stl::read(files, path)?,
        Some(ModelFormat::Ply) => ply::read_faces(files, path)?.0,
        Some(ModelFormat::Off) => off::read(files, path)?,
        Some(ModelFormat::Obj) | None => obj::read_faces(files, path)?,
        Some(_) => return Err(io::Error::other("a script takes only a mesh of one piece")),
    };
    // Only the shape counts.
    let Geometry { positions, mut triangles, primitive, .. } = faces.geometry;
    triangles.retain(|_| primitive == Primitive::Triangles);
    faces.geometry = Geometry { positions, triangles, ..Geometry::default() };
    faces.keep_usable(path)?;
    Ok(faces)
}

/// A placement, and what must be done to the vertices before it: nothing, unless the matrix shears, flattens or
/// mirrors, which in a script turns faces inside out. `None` if it leaves nothing.
fn factors(matrix: &Affine3<f64>) -> Option<(Trs, Matrix3<f64>)> {
    const SMALLEST: f64 = 1e-30;
    const FLAT: f64 = 1e-6;
    const ROUNDING: f64 = 1e-9;
    let (linear, translation) = (matrix.matrix().fixed_view::<3, 3>(0, 0), matrix * Point3::origin());
    let scale = Vector::from_fn(|axis, _| linear.column(axis).norm());
    if scale.max() < SMALLEST {
        return None;
    }
    let axes = linear * Matrix3::from_diagonal(&scale.map(f64::recip));
    Some(if scale.min() > FLAT * scale.max() && axes.is_orthogonal(ROUNDING) && axes.determinant() > 0.0 {
        (Trs::new(translation, Rotation3::from_matrix_unchecked(axes), scale), Matrix3::identity())
    } else {
        // No entry is then above a third, so no vertex can overflow.
        let size = 3.0 * scale.max();
        (Trs::new(translation, Rotation3::identity(), Vector::repeat(size)), linear / size)
    })
}

fn transformed(faces: &Faces, matrix: &Matrix3<f64>) -> Faces {
    let mut faces = faces.clone();
    faces.origin = matrix * faces.origin;
    for row in &mut faces.geometry.positions {
        *row = row_of(matrix * vector_of(*row));
    }
    faces
}
