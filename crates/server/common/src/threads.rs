//! Starts threads whose failure stops the server.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::Scope;

use tokio::sync::mpsc::UnboundedSender;

/// Takes the error of any thread that has failed.
pub type Alarm = UnboundedSender<io::Error>;

#[derive(Clone, Copy)]
pub struct Threads<'scope, 'env> {
    pub scope: &'scope Scope<'scope, 'env>,
    pub alarm: &'scope Alarm,
    pub stack_bytes: usize,
}

impl<'scope> Threads<'scope, '_> {
    pub fn spawn(self, name: &str, work: impl FnOnce() -> io::Result<()> + Send + 'scope) {
        let Self { scope, alarm, stack_bytes } = self;
        let builder = std::thread::Builder::new().name(name.into()).stack_size(stack_bytes);
        if let Err(error) = builder.spawn_scoped(scope, move || raise_on_failure(alarm, work)) {
            alarm.send(error).ok();
        }
    }
}

pub fn raise_on_failure(alarm: &Alarm, work: impl FnOnce() -> io::Result<()>) {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(io::Error::other("a thread crashed")));
    if let Err(error) = result {
        alarm.send(error).ok();
    }
}

pub fn new_runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
