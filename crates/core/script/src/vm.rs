//! One sandboxed QuickJS: it has no files, no network and no clock, and each call has a budget.

use std::cell::RefCell;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::context::intrinsic::{
    Date, Eval, Json, MapSet, Promise, Proxy, RegExp, RegExpCompiler, TypedArrays, WeakRef,
};
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Coerced, Context, Ctx, Error, Exception, FromJs, Function, Module, Runtime, Value};

use crate::Library;
use crate::budget::{Budget, Excess, Limits, Metered};

const MOST_STACK_BYTES: usize = 1 << 20;
const MOST_MESSAGE_CHARS: usize = 2000;
/// The names that `runtime/holm.ts` exports.
const EXPORTS: [&str; 7] = ["map", "world", "vec", "after", "every", "wait", "today"];

/// What went wrong in a script, and where in the author's own TypeScript.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub message: String,
    /// File, line and column, from the innermost call outwards.
    pub places: Vec<(String, u32, u32)>,
    /// Whether the script was stopped for exceeding its time or memory budget.
    pub has_run_away: bool,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.places.first().map_or(Ok(()), |(file, line, _)| write!(out, "{file}:{line}: "))?;
        write!(out, "{}", self.message)?;
        self.places.iter().skip(1).take(3).try_for_each(|(file, line, _)| write!(out, " (called from {file}:{line})"))
    }
}

pub struct Vm {
    context: Context,
    libraries: Libraries,
    pub(crate) budget: Rc<Budget>,
    /// Promises that have failed with nobody to catch them, so far.
    rejections: Rc<RefCell<Vec<(u64, Failure)>>>,
}

#[derive(Clone)]
struct Libraries(Vec<Arc<Library>>);

impl Vm {
    pub fn new(libraries: Vec<Arc<Library>>) -> Result<Self, Failure> {
        let unusable = |error: Error| Failure { message: error.to_string(), places: Vec::new(), has_run_away: false };
        let (libraries, budget) = (Libraries(libraries), Budget::new(Limits { steps: u64::MAX, watchdog: None }));
        let runtime = Runtime::new_with_alloc(Metered(Rc::clone(&budget))).map_err(unusable)?;
        runtime.set_max_stack_size(MOST_STACK_BYTES);
        runtime.set_loader(libraries.clone(), libraries.clone());

        let rejections = Rc::<RefCell<Vec<_>>>::default();
        let (list, sources) = (Rc::clone(&rejections), libraries.clone());
        runtime.set_host_promise_rejection_tracker(Some(Box::new(move |_, promise, reason, is_handled| {
            let mut hasher = DefaultHasher::new();
            promise.hash(&mut hasher);
            if is_handled {
                list.borrow_mut().retain(|(other, _)| *other != hasher.finish());
            } else if list.borrow().len() < 100 && !is_cancellation(&reason) {
                let failure = sources.describe(reason);
                list.borrow_mut().push((hasher.finish(), failure));
            }
        })));
        // `performance` is left out, since it would show real time. The runtime hides `WeakRef` from scripts.
        type Language = (Date, Eval, RegExpCompiler, RegExp, Json, Proxy, MapSet, TypedArrays, Promise, WeakRef);
        let context = Context::custom::<Language>(&runtime).map_err(unusable)?;
        stop_when_spent(&context, Rc::clone(&budget));
        context.with(|ctx| add_pure_natives(&ctx, &libraries, &budget)).map_err(unusable)?;
        Ok(Self { context, libraries, budget, rejections })
    }

    /// Does some work, and then whatever it has left to promises, all on one budget.
    pub fn run<T>(&self, limits: Limits, work: impl FnOnce(&Ctx) -> rquickjs::Result<T>) -> Result<T, Failure> {
        self.run_then(limits, work, |_, result| Ok(result))
    }

    /// Like [`Self::run`], but if any promise jobs ran, the result is then passed through `finish`.
    pub(crate) fn run_then<T>(
        &self,
        limits: Limits,
        work: impl FnOnce(&Ctx) -> rquickjs::Result<T>,
        finish: impl FnOnce(&Ctx, T) -> rquickjs::Result<T>,
    ) -> Result<T, Failure> {
        self.budget.renew(limits);
        mark_stack_top(&self.context);
        let mut result = self.attempt(work);
        let mut has_jobs = false;
        while self.context.runtime().is_job_pending() {
            has_jobs = true;
            let drained = self.attempt(|ctx| ctx.drain_jobs().or_else(|error| Err(ctx.throw(error.into_value(ctx)?))));
            result = result.and_then(|value| drained.map(|()| value));
        }
        let rejected = self.rejections.borrow_mut().drain(..).next();
        result = rejected.map_or(result.map(Ok), |(_, failure)| Ok(Err(failure))).flatten();
        if has_jobs {
            result = result.and_then(|value| self.attempt(|ctx| finish(ctx, value)));
        }
        let Some(excess) = self.budget.excess.get() else { return result };
        self.context.runtime().set_memory_limit(0);
        let message = match excess {
            Excess::Time => "stopped, because it ran for too long: is there a loop without end?",
            Excess::Memory => "stopped, because the script would hold over 128 MiB: does something grow without end?",
        };
        Err(Failure {
            message: message.into(),
            places: result.err().map(|it| it.places).unwrap_or_default(),
            has_run_away: true,
        })
    }

    /// Runs a module, and those that it imports.
    pub fn import(&self, name: &str, limits: Limits) -> Result<(), Failure> {
        self.run(limits, |ctx| Module::import(ctx, name).map(drop))
    }

    /// Maps a line and column of compiled code to their place in the author's source.
    pub fn locate(&self, file: &str, line: u32, column: u32) -> Option<(String, u32, u32)> {
        self.libraries.locate(file, line, column)
    }

    pub fn describe(&self, thrown: Value) -> Failure {
        self.libraries.describe(thrown)
    }

    pub(crate) fn collect_garbage(&self) {
        self.context.runtime().run_gc();
    }

    fn attempt<T>(&self, work: impl FnOnce(&Ctx) -> rquickjs::Result<T>) -> Result<T, Failure> {
        self.context.with(|ctx| {
            work(&ctx).map_err(|error| match error {
                Error::Exception => self.libraries.describe(ctx.catch()),
                error => Failure { message: error.to_string(), places: Vec::new(), has_run_away: false },
            })
        })
    }
}

/// `load` runs one of Holm's modules at once, so that a global that few scripts use costs nothing until it is used.
fn add_pure_natives<'js>(ctx: &Ctx<'js>, libraries: &Libraries, budget: &Rc<Budget>) -> rquickjs::Result<()> {
    let (natives, libraries) = (crate::pure::natives(ctx, budget)?, libraries.clone());
    let load = move |ctx: Ctx<'js>, name: String| libraries.clone().load(&ctx, &name, None)?.eval()?.0.namespace();
    natives.set("load", Function::new(ctx.clone(), load)?)?;
    ctx.globals().set("holmPure", natives)
}

/// A wait that is cancelled ends its handler, which is no failure. `Cancellation` in `runtime/promises.ts` has the mark.
fn is_cancellation(reason: &Value) -> bool {
    reason.as_exception().is_some_and(|error| error.get::<_, bool>("isCancellation").unwrap_or(false))
}

/// A script's stack is measured from here, since its map may have moved to another thread since its last call.
#[expect(unsafe_code, reason = "the library does this itself only in a mode that needs every callback to be `Send`")]
fn mark_stack_top(context: &Context) {
    // SAFETY: the context keeps its runtime alive, and this only stores an address in it.
    unsafe { rquickjs::qjs::JS_UpdateStackTop(context.get_runtime_ptr()) };
}

/// An interrupt ends only one job, and a chain of promises may have queued the next. So from the second interrupt on,
/// all allocation fails too, even in QuickJS's own pools, and no job can queue another.
#[expect(unsafe_code, reason = "the runtime's own method takes a lock that is held while a script runs")]
fn stop_when_spent(context: &Context, budget: Rc<Budget>) {
    let raw = context.get_runtime_ptr();
    context.runtime().set_interrupt_handler(Some(Box::new(move || {
        let is_spent = budget.poll();
        if is_spent && budget.was_interrupted.replace(true) {
            // SAFETY: the runtime owns this handler and calls it on its own thread, and this only sets a number in it.
            unsafe { rquickjs::qjs::JS_SetMemoryLimit(raw, 1) };
        }
        is_spent
    })));
}

impl Libraries {
    fn module(&self, name: &str) -> Option<&crate::Module> {
        self.0.iter().find_map(|library| library.0.get(name))
    }

    fn locate(&self, file: &str, line: u32, column: u32) -> Option<(String, u32, u32)> {
        let [line, column] =
            self.module(file).filter(|_| !file.starts_with("holm:"))?.compiled.source_position(line, column);
        Some((file.into(), line, column))
    }

    fn describe(&self, thrown: Value) -> Failure {
        let ctx = thrown.ctx().clone();
        let stack = thrown.as_object().cloned().and_then(Exception::from_object).and_then(|error| error.stack());
        let text =
            Coerced::<String>::from_js(&ctx, thrown).map_or_else(|_| "something was thrown".into(), |text| text.0);
        ctx.catch();
        let is_interrupt = text == "InternalError: interrupted";
        let frame = |line: &str| {
            let (rest, column) = line.trim_end_matches(')').rsplit_once(':')?;
            let (rest, line) = rest.rsplit_once(':')?;
            // A file's name may itself hold spaces and brackets.
            let starts = rest.match_indices(['(', ' ']).map(|(index, _)| index + 1);
            starts.into_iter().find_map(|start| {
                let (file, line) = (&rest[start..], line.parse().ok()?);
                let next_loop = self.module(file).filter(|_| is_interrupt).and_then(|it| it.compiled.loop_after(line));
                self.locate(file, next_loop.unwrap_or(line), if next_loop.is_some() { 1 } else { column.parse().ok()? })
            })
        };
        let mut places: Vec<_> = stack.unwrap_or_default().lines().filter_map(frame).collect();
        places.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
        let mut message: String =
            text.strip_prefix("Error: ").unwrap_or(&text).chars().take(MOST_MESSAGE_CHARS).collect();
        if let Some(name) = EXPORTS.iter().find(|name| text == format!("ReferenceError: {name} is not defined")) {
            message += &format!(": add `import {{ {name} }} from \"holm\"`");
        }
        Failure { message, places, has_run_away: false }
    }
}

impl Resolver for Libraries {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        // The compiler has resolved every `import` statement, so anything else is an `import()`.
        let is_own = |name: &str| self.module(name).is_some() && !name.starts_with("holm:");
        let is_private = name.starts_with("holm:") && !["holm:holm", "holm:test"].contains(&name);
        if self.module(name).is_none() || (is_private && is_own(base)) {
            return Err(Exception::throw_message(ctx, &format!("cannot import `{name}`: use an `import` statement")));
        }
        Ok(name.into())
    }
}

impl Loader for Libraries {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        let module = self.module(name).ok_or(Error::new_loading(name))?;
        match module.bytecode() {
            #[expect(unsafe_code, reason = "QuickJS does not check bytecode")]
            // SAFETY: this process's own QuickJS has written it, and the loader keeps it for as long as the runtime lives.
            Some(bytecode) => unsafe { Module::load(ctx.clone(), bytecode) },
            None => Module::declare(ctx.clone(), name, &*module.compiled.code),
        }
    }
}
