//! Choosing the vector level at run time.

// The portable level is what every processor of the architecture has. The compiler takes very long over a scalar copy of
// the kernels, so there is one only where there are no vectors.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(crate) type Portable = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
pub(crate) type Portable = fearless_simd::Neon;
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) type Portable = fearless_simd::Fallback;

/// A level that this CPU runs. Each one is a whole copy of the kernels, so there are only these few.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx512),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    /// It leaves multiply-adds unfused, and so rounds differently from all the others. It is used only if asked for.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Portable(Portable),
}

/// The names of the levels, from the widest vectors down.
const NAMES: [&str; 5] = ["avx512", "avx2", "sse4", "neon", "portable"];

impl Level {
    /// The levels of this CPU that give the same bits, from the best down to the portable one.
    pub fn available() -> impl Iterator<Item = Self> {
        let cpu = fearless_simd::Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels =
            [cpu.as_avx512().map(Self::Avx512), cpu.as_avx2().map(Self::Avx2), cpu.as_sse2().map(Self::Portable)];
        #[cfg(target_arch = "aarch64")]
        let levels = [cpu.as_neon().map(Self::Neon), cpu.as_neon().map(Self::Portable)];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels = [Some(cpu).map(|_| Self::Portable(Portable::new()))];
        levels.into_iter().flatten()
    }

    /// For what is built once and shared, whatever level draws with it.
    pub fn best() -> Self {
        Self::available().next().unwrap_or_else(|| Self::Portable(Self::portable()))
    }

    /// The token of the level that every CPU runs.
    pub fn portable() -> Portable {
        let token = |level: Self| if let Self::Portable(token) = level { Some(token) } else { None };
        Self::available().find_map(token).expect("Rust's targets require SSE2 on x86, and NEON on ARM")
    }

    /// The best level that `TESSRAY_SIMD` allows, or `None` if it names no level.
    pub fn from_environment() -> Option<Self> {
        Self::capped(std::env::var_os("TESSRAY_SIMD").unwrap_or_default().to_str()?)
    }

    fn capped(cap: &str) -> Option<Self> {
        let cap = cap.trim();
        let best = if cap.is_empty() { 0 } else { NAMES.iter().position(|name| name.eq_ignore_ascii_case(cap))? };
        let unfused = Self::unfused().filter(|level| level.name() == NAMES[best]);
        unfused.or_else(|| Self::available().find(|level| NAMES[best..].contains(&level.name())))
    }

    /// The level `sse4`, if this CPU runs it.
    pub fn unfused() -> Option<Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        return fearless_simd::Level::new().as_sse4_2().map(Self::Sse4);
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        return None;
    }

    #[cfg(feature = "cli")]
    pub fn is_fused(self) -> bool {
        self.name() != "sse4"
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4(_) => "sse4",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable(_) => "portable",
        }
    }
}

/// Evaluates an expression with `$simd` bound to the level's token. The expression should call a `#[simd]` function.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::base::simd::Level::Avx512($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::base::simd::Level::Avx2($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::base::simd::Level::Sse4($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::base::simd::Level::Neon($simd) => $body,
            $crate::base::simd::Level::Portable($simd) => $body,
        }
    };
}
pub(crate) use dispatch;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_never_exceeded() {
        let name = |cap| Level::capped(cap).map(Level::name);
        assert_eq!(name("Portable"), Some("portable"));
        assert_ne!(name("avx2"), Some("avx512"));
        assert!(matches!(name("neon"), Some("neon" | "portable")));
        assert_eq!(name(""), Level::available().next().map(Level::name));
        assert_eq!(name("mmx"), None);
    }

    #[test]
    fn only_its_own_name_picks_the_unfused_level() {
        for cap in NAMES.into_iter().chain([""]) {
            assert_eq!(Level::capped(cap).unwrap().name() == "sse4", cap == "sse4" && Level::unfused().is_some());
        }
    }
}
