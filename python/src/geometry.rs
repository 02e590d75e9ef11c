//! Meshes and shapes.

use pyo3::prelude::*;
use tessray::{Materials, Placement};

use crate::arrays::{Given, optional_rows, rows, shaped};
use crate::faults::bad;
use crate::pickling::pickled_methods;
use crate::pool;

#[pyclass(frozen, module = "tessray._native")]
pub struct Mesh(pub tessray::Mesh);

/// A shape, or a mesh at the origin.
#[pyclass(frozen, module = "tessray._native")]
pub struct Object(pub tessray::Object);

pickled_methods! {
    impl Mesh {
        /// Of triangles if it has `faces`, of lines if it has `ends`, and else of points.
        #[new]
        #[pyo3(signature = (positions, *, faces=None, ends=None, normals=None, uv=None, colors=None, face_colors=None, crease=None, width=None))]
        #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
        fn new(
            positions: Given<f64>,
            faces: Option<Given<u32>>,
            ends: Option<Given<u32>>,
            normals: Option<Given<f64>>,
            uv: Option<Given<f32>>,
            colors: Option<Given<f32>>,
            face_colors: Option<Given<f32>>,
            crease: Option<f64>,
            width: Option<f64>,
        ) -> PyResult<Self> {
            let py = positions.py();
            let arrays = Arrays {
                positions: rows(&positions)?,
                faces: optional_rows(faces)?,
                ends: optional_rows(ends)?,
                normals: optional_rows(normals)?,
                uv: optional_rows(uv)?,
                colors: optional_rows(colors)?,
                face_colors: optional_rows(face_colors)?,
            };
            pool::run(py, None, move |_| arrays.build(crease, width))?.map(Self).map_err(bad("vertices"))
        }

        fn deformed(&self, py: Python, positions: Given<f64>, normals: Option<Given<f64>>) -> PyResult<Self> {
            let mesh = self.0.clone();
            let positions = rows(&positions)?;
            let normals = optional_rows(normals)?;
            pool::run(py, None, move |_| mesh.deformed(&positions, normals.as_deref()))?.map(Self).map_err(bad("vertices"))
        }

        fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
            let positions = py.detach(|| self.0.positions());
            let shape = [positions.len(), 3];
            shaped(py, positions.into_flattened(), &shape)
        }

        fn faces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
            let corners: Vec<i64> = py.detach(|| self.0.triangles().as_flattened().iter().map(|&at| at as i64).collect());
            let shape = [corners.len() / 3, 3];
            shaped(py, corners, &shape)
        }

        fn is_empty(&self) -> bool {
            self.0.is_empty()
        }

        fn is_physical(&self) -> bool {
            self.0.materials() == Materials::Pbr
        }

        fn identity(&self) -> usize {
            self.0.identity()
        }

        fn as_object(&self) -> Object {
            Object(tessray::Object::mesh(&self.0, Placement::default()))
        }
    }
}

struct Arrays {
    positions: Vec<[f64; 3]>,
    faces: Option<Vec<[u32; 3]>>,
    ends: Option<Vec<[u32; 2]>>,
    normals: Option<Vec<[f64; 3]>>,
    uv: Option<Vec<[f32; 2]>>,
    colors: Option<Vec<[f32; 4]>>,
    face_colors: Option<Vec<[f32; 4]>>,
}

impl Arrays {
    fn build(&self, crease: Option<f64>, width: Option<f64>) -> Result<tessray::Mesh, tessray::BuildError> {
        let mut builder = match (&self.faces, &self.ends) {
            (Some(faces), _) if faces.is_empty() => return Ok(tessray::Mesh::default()),
            (Some(faces), _) => tessray::Mesh::builder(&self.positions, faces),
            (_, Some(ends)) => tessray::Mesh::lines(&self.positions, ends),
            _ => tessray::Mesh::points(&self.positions),
        };
        builder = crease.map_or(builder.smooth(), |degrees| builder.crease(degrees));
        builder = width.map_or(builder, |pixels| builder.width(pixels));
        builder = self.normals.as_ref().map_or(builder, |normals| builder.normals(normals));
        builder = self.uv.as_ref().map_or(builder, |uv| builder.texture_coordinates(uv));
        builder = self.colors.as_ref().map_or(builder, |colors| builder.colours(colors));
        self.face_colors.as_ref().map_or(builder, |colors| builder.face_colours(colors)).build()
    }
}

const ORIGIN: [f64; 3] = [0.0; 3];
const AXIS: [f64; 3] = [0.0, 0.0, 1.0];

pickled_methods! {
    impl Object {
        #[staticmethod]
        fn sphere(radius: f64) -> Self {
            Self(tessray::Object::sphere(ORIGIN, radius))
        }

        #[staticmethod]
        fn cuboid(py: Python, extents: [f64; 3]) -> PyResult<Self> {
            pool::run(py, None, move |_| Self(tessray::Object::cuboid(ORIGIN, extents)))
        }

        #[staticmethod]
        fn cylinder(radius: f64, height: f64) -> Self {
            Self(tessray::Object::cylinder(ORIGIN, AXIS, radius, height))
        }

        #[staticmethod]
        fn cone(radius: f64, height: f64) -> Self {
            Self(tessray::Object::cone([0.0, 0.0, height / 2.0], [0.0, 0.0, -1.0], radius, height))
        }

        #[staticmethod]
        fn plane() -> Self {
            Self(tessray::Object::plane(ORIGIN, AXIS))
        }
    }
}
