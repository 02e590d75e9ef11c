//! MTL libraries, through a model that uses the materials `a` and `b`.

#![no_main]

use tessray_fuzz::{open, without_separators};

libfuzzer_sys::fuzz_target!(|text: &[u8]| open("a.mtl", &without_separators(text), "a.obj"));
