//! NumPy's arrays, in and out.

use numpy::{Element, IntoPyArray, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tessray::{Array, Image, Output};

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
