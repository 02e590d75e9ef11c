//! Whitted's integrator (1980): the local light at each hit, and further rays for mirrors, glass and sheer surfaces.

mod direct;
mod integrator;
mod sheer_stack;

pub(crate) use integrator::Whitted;
