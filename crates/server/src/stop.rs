//! The signals that ask a server to stop.

use std::io;

use tokio::sync::watch;

use crate::server::new_runtime;

/// Turns true at the first signal. They are caught from this call on, for as long as the process lives.
pub(crate) fn watch_signals() -> io::Result<watch::Receiver<bool>> {
    let (runtime, (set, is_asked)) = (new_runtime()?, watch::channel(false));
    let signal = {
        let _inside = runtime.enter();
        stop_signal()?
    };
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(signal);
        set.send_replace(true);
    })?;
    Ok(is_asked)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // A write past a limit on file sizes must fail like one to a full disk, not kill the process.
    let too_large = signal(SignalKind::from_raw(libc::SIGXFSZ))?;
    Ok(async move {
        let _caught = too_large;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
