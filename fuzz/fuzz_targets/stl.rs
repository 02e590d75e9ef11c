//! STL models.

#![no_main]

use tessray_fuzz::open_model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| open_model("a.stl", bytes));
