//! NumPy's arrays, in and out.

use numpy::{Element, IntoPyArray, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tessray::{Array, Hit, Image, Output};

pub type Given<'py, T> = PyReadonlyArrayDyn<'py, T>;
pub type Matrix = [[f64; 4]; 4];

/// A copy, which other threads may read while Python changes the array.
pub fn rows<T: Element + Copy, const N: usize>(array: &Given<T>) -> PyResult<Vec<[T; N]>> {
    Ok(array.as_slice()?.as_chunks().0.to_vec())
}

pub fn optional_rows<T: Element + Copy, const N: usize>(array: Option<Given<T>>) -> PyResult<Option<Vec<[T; N]>>> {
    array.as_ref().map(rows).transpose()
}

pub fn matrix(array: &Given<f64>) -> PyResult<Matrix> {
    array.as_slice()?.as_chunks().0.try_into().map_err(|_| PyValueError::new_err("a matrix is 4 by 4"))
}

/// The width and the height of an array of rows.
pub fn picture_size<T: Element>(picture: &Given<T>) -> [u32; 2] {
    [1, 0].map(|axis| picture.shape().get(axis).map_or(0, |&side| side.try_into().unwrap_or(u32::MAX)))
}

/// With no copy.
pub fn shaped<'py, T: Element>(py: Python<'py>, values: Vec<T>, shape: &[usize]) -> PyResult<Bound<'py, PyAny>> {
    Ok(values.into_pyarray(py).reshape(shape)?.into_any())
}

/// The outputs of one drawing.
pub struct Drawn {
    size: [usize; 2],
    arrays: Vec<(Output, Array)>,
}

impl Drawn {
    /// `ids` are those of the objects, if they are not to be counted from 1.
    pub fn new(mut image: Image, outputs: &[Output], ids: Option<&[i32]>) -> Self {
        let take = |&output: &Output| {
            let mut array = image.take(output);
            if let (Output::Ids, Array::Integers(numbers), Some(ids)) = (output, &mut array, ids) {
                numbers.iter_mut().filter(|number| **number > 0).for_each(|number| *number = ids[*number as usize - 1]);
            }
            (output, array)
        };
        let arrays = outputs.iter().map(take).collect();
        Self { size: [image.height() as usize, image.width() as usize], arrays }
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Vec<Bound<'_, PyAny>>> {
        let convert = |(output, array): (Output, Array)| {
            let shape = [self.size[0], self.size[1], output.channels()];
            let shape = &shape[..if output.channels() == 1 { 2 } else { 3 }];
            match array {
                Array::Bytes(values) => shaped(py, values, shape),
                Array::Integers(values) => shaped(py, values, shape),
                Array::Floats(values) => shaped(py, values, shape),
                _ => Err(PyValueError::new_err("passes: one has no array")),
            }
        };
        self.arrays.into_iter().map(convert).collect()
    }
}

/// What rays met, with a row for each.
#[derive(Default)]
pub struct Hits {
    t: Vec<f32>,
    normals: Vec<f32>,
    positions: Vec<f32>,
    ids: Vec<i32>,
    triangles: Vec<i32>,
    barycentrics: Vec<f32>,
}

impl Hits {
    /// `ids` are those of the objects.
    pub fn push(&mut self, hit: Option<&Hit>, ids: &[i32]) {
        let face = hit.and_then(Hit::face);
        self.t.push(hit.map_or(f32::INFINITY, |hit| hit.distance() as f32));
        self.normals.extend(hit.map_or([0.0; 3], Hit::normal));
        self.positions.extend(hit.map_or([0.0; 3], |hit| hit.position().map(|at| at as f32)));
        self.ids.push(hit.map_or(0, |hit| ids[hit.object()]));
        self.triangles.push(face.map_or(-1, |(number, _)| number as i32));
        self.barycentrics.extend(face.map_or([0.0; 3], |(_, weights)| weights));
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<[Bound<'_, PyAny>; 6]> {
        let count = self.t.len();
        Ok([
            shaped(py, self.t, &[count])?,
            shaped(py, self.normals, &[count, 3])?,
            shaped(py, self.positions, &[count, 3])?,
            shaped(py, self.ids, &[count])?,
            shaped(py, self.triangles, &[count])?,
            shaped(py, self.barycentrics, &[count, 3])?,
        ])
    }
}
