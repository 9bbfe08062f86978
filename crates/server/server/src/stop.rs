//! The signals that ask a server to stop.

use std::io;

use holm_common::new_runtime;
use tokio::sync::watch;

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
    let mut quit = signal(SignalKind::quit())?;
    // Under `nohup` a server is to outlive its terminal.
    let mut hang_up = if is_ignored(libc::SIGHUP) { None } else { Some(signal(SignalKind::hangup())?) };
    // A write past a limit on file sizes must fail like one to a full disk, not kill the process.
    let too_large = signal(SignalKind::from_raw(libc::SIGXFSZ))?;
    Ok(async move {
        let _caught = too_large;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = quit.recv() => {}
            Some(()) = async { hang_up.as_mut()?.recv().await } => {}
        }
    })
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "neither the standard library nor tokio says how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows ends the process when the handler of a close or shutdown event returns, or after 5 s. Tokio's never returns.
#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut pause, mut close, mut shutdown) =
        (ctrl_c()?, ctrl_break()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
