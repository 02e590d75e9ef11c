//! Running the built command, with its time and its peak memory.

use std::error::Error;
use std::fmt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

pub type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Cost {
    pub time: Duration,
    /// Known only on Linux.
    pub mebibytes: Option<f64>,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2?}", self.time)?;
        self.mebibytes.map_or(Ok(()), |peak| write!(f, ", at most {peak:.1} MiB"))
    }
}

pub fn tessray(folder: &Path, args: &str) -> Outcome<Cost> {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessray"));
    let (succeeded, mebibytes) =
        wait(command.args(args.split_whitespace()).arg("--quiet").current_dir(folder).spawn()?)?;
    if succeeded { Ok(Cost { time: started.elapsed(), mebibytes }) } else { Err(format!("failed: {args}").into()) }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn wait(child: Child) -> Outcome<(bool, Option<f64>)> {
    // SAFETY: the struct holds only integers, for which all zeros is a value.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live values of the right types, and nothing else waits for this child.
    if unsafe { libc::wait4(child.id().try_into()?, &mut status, 0, &mut usage) } < 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    Ok((status == 0, Some(usage.ru_maxrss as f64 / 1024.0)))
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: Child) -> Outcome<(bool, Option<f64>)> {
    Ok((child.wait()?.success(), None))
}
