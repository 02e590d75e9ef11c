//! Files into scenes.
