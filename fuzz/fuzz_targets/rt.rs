//! `.rt` scenes.

#![no_main]

use tessray_fuzz::{open, without_separators};

libfuzzer_sys::fuzz_target!(|text: &[u8]| open("a.rt", &without_separators(text), "a.rt"));
