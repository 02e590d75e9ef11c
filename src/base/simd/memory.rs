//! Hints for loads and stores.

#![allow(unsafe_code)]

use std::hint::black_box;

use super::Simd;
use super::shuffle::is_avx2;

/// For reading what is about to be overwritten in some lanes. It keeps the compiler from making a masked store of
/// that, which with AVX2 is slow on AMD's processors.
#[inline(always)]
pub(crate) fn unmasked<S: Simd, T>(simd: S, old: &T) -> &T {
    if is_avx2(simd) { black_box(old) } else { old }
}

/// Starts to bring an item into the cache, where the processor can be asked to. The index may be anything.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which reads nothing that a program sees and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
