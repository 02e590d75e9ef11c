//! The two halves of pickling a native value.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use tessray::Pack;

use crate::faults::bad;

/// What `__reduce__` gives: the class's `unpack`, and its argument.
pub type Reduced<'py> = PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))>;

pub fn reduced<'py>(owner: &Bound<'py, PyAny>, value: &(impl Pack + Sync)) -> Reduced<'py> {
    let bytes = owner.py().detach(|| value.pack()).map_err(bad("pickle"))?;
    Ok((owner.get_type().getattr("unpack")?, (PyBytes::new(owner.py(), &bytes),)))
}

pub fn unpacked<T: Pack + Send>(py: Python, bytes: &PyBackedBytes) -> PyResult<T> {
    py.detach(|| T::unpack(bytes)).map_err(bad("pickle"))
}

/// The methods of an immutable class round one of the library's types, with those that pickle and copy it.
macro_rules! pickled_methods {
    (impl $class:ident { $($methods:tt)* }) => {
        #[pyo3::pymethods]
        impl $class {
            $($methods)*

            #[staticmethod]
            fn unpack(py: Python, bytes: pyo3::pybacked::PyBackedBytes) -> PyResult<Self> {
                $crate::pickling::unpacked(py, &bytes).map(Self)
            }

            fn __reduce__<'py>(slf: &Bound<'py, Self>) -> $crate::pickling::Reduced<'py> {
                $crate::pickling::reduced(slf, &slf.get().0)
            }

            fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
                slf
            }
        }
    };
}
pub(crate) use pickled_methods;
