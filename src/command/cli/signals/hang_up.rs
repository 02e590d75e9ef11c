//! The signal of a terminal that has closed.

/// `None` under `nohup`, which has it ignored. A handler would undo that.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(super) fn signal() -> Option<i32> {
    use nix::libc::{SIG_IGN, SIGHUP, sigaction};
    // SAFETY: all zeros are a valid `sigaction`, and with a null new action the call only fills in the present one.
    let present = unsafe {
        let mut present: sigaction = std::mem::zeroed();
        sigaction(SIGHUP, std::ptr::null(), &raw mut present);
        present
    };
    (present.sa_sigaction != SIG_IGN).then_some(SIGHUP)
}

#[cfg(not(unix))]
pub(super) fn signal() -> Option<i32> {
    None
}
