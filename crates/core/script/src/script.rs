//! The running script of one room: each call into it has a budget, and can fail alone.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::convert::List;
use rquickjs::{Function, Module, Object, Persistent};
use serde_json::json;

use crate::budget::BUILD_SLOWNESS;
use crate::call::Call;
use crate::natives::{Bridge, RoomState};
use crate::{Failure, Limits, MapScript, RUNTIME, Setting, Vm};

const HANDLER_STEPS: u64 = 2_000_000;
const HANDLER_SECONDS: f64 = 0.5 * BUILD_SLOWNESS;
/// A script's top level, and the runtime's own work, get this many times a handler's budget.
const STARTING_FACTOR: u8 = 10;
/// What a call costs before the handler has done anything.
const CALL_STEPS: u64 = 50;

/// The functions come first, since they must be dropped before their runtime.
pub(crate) struct Script {
    dispatch: Persistent<Function<'static>>,
    has_jobs: Persistent<Function<'static>>,
    recover: Persistent<Function<'static>>,
    run_again: Persistent<Function<'static>>,
    vm: Vm,
    pub(crate) program: Arc<MapScript>,
    handler_limits: Limits,
    /// What the last handler has used, with its continuations so far. Its next continuation starts from there.
    last_steps: Cell<u64>,
}

/// How a call into the script went.
pub(crate) struct Turn {
    pub(crate) failure: Option<Failure>,
    /// Whether more handlers are waiting.
    pub(crate) has_jobs: bool,
    pub(crate) steps: u64,
}

impl Script {
    pub(crate) fn start(
        program: &Arc<MapScript>,
        room_state: &Rc<RefCell<RoomState>>,
        setting: &Setting,
    ) -> Result<Self, Failure> {
        let vm = Vm::new(vec![Arc::clone(&RUNTIME), Arc::clone(&program.library)])?;
        let bridge = Bridge { room_state: Rc::clone(room_state), budget: Rc::clone(&vm.budget) };
        let [dispatch, has_jobs, recover, run_again] = vm.run(Limits { steps: u64::MAX, watchdog: None }, |ctx| {
            let native = bridge.natives(ctx)?;
            native.set("catalogue", json!(program.catalogue).to_string())?;
            native.set("instance", json!(setting.instance).to_string())?;
            ctx.globals().set("holmNative", native)?;
            let exports: Object = Module::import(ctx, "holm:dispatch")?.finish()?;
            let keep = |name| exports.get::<_, Function>(name).map(|function| Persistent::save(ctx, function));
            Ok([keep("dispatch")?, keep("hasJobs")?, keep("recover")?, keep("runAgain")?])
        })?;
        let watchdog = setting.clocks.map(|clocks| (clocks.thread, HANDLER_SECONDS));
        let handler_limits = Limits { steps: setting.handler_steps.unwrap_or(HANDLER_STEPS), watchdog };
        let (program, last_steps) = (Arc::clone(program), Cell::new(0));
        Ok(Self { dispatch, has_jobs, recover, run_again, vm, program, handler_limits, last_steps })
    }

    /// Runs the top level of a module.
    pub(crate) fn import(&self, module: &str) -> Turn {
        let failure = self.vm.import(module, self.generous_limits()).err().map(|mut failure| {
            if failure.places.is_empty() {
                failure.places.push((module.into(), 0, 0));
            }
            failure
        });
        Turn { failure, has_jobs: true, steps: 0 }
    }

    /// Tells the runtime of something, and runs one handler if any is waiting.
    pub(crate) fn call(&self, call: &Call) -> Turn {
        let json = if matches!(call, Call::Next) { None } else { serde_json::to_vec(call).ok() };
        let result = self.vm.run_then(
            self.handler_limits,
            |ctx| {
                let call = json.map(|json| ctx.json_parse(json)).transpose()?;
                self.dispatch.clone().restore(ctx)?.call((call, self.last_steps.get() as f64))
            },
            |ctx, _| self.has_jobs.clone().restore(ctx)?.call(()),
        );
        self.last_steps.set(self.vm.budget.steps() + CALL_STEPS);
        self.end_turn(result)
    }

    /// Runs the function of an `update` again.
    pub(crate) fn run_again(&self, update: u64) -> Turn {
        let result =
            self.vm.run(self.handler_limits, |ctx| self.run_again.clone().restore(ctx)?.call((update as f64,)));
        self.end_turn(result.map(|()| true))
    }

    pub(crate) fn globals(&self) -> Vec<String> {
        let list = |ctx: &rquickjs::Ctx| ctx.globals().own_keys(rquickjs::Filter::new().string()).collect();
        self.vm.run(self.generous_limits(), list).unwrap_or_default()
    }

    /// Whether the script holds so much that handlers can no longer work.
    pub(crate) fn is_nearly_full(&self) -> bool {
        self.vm.budget.is_nearly_full()
    }

    fn generous_limits(&self) -> Limits {
        let watchdog =
            self.handler_limits.watchdog.map(|(clock, seconds)| (clock, seconds * f64::from(STARTING_FACTOR)));
        Limits { steps: HANDLER_STEPS * u64::from(STARTING_FACTOR), watchdog }
    }

    fn end_turn(&self, result: Result<bool, Failure>) -> Turn {
        let steps = self.vm.budget.fresh_steps() + CALL_STEPS;
        match result {
            Ok(has_jobs) => Turn { failure: None, has_jobs, steps },
            Err(failure) => Turn { failure: Some(self.recover(failure)), has_jobs: true, steps },
        }
    }

    /// Lets the runtime clear up, and completes the report.
    fn recover(&self, mut failure: Failure) -> Failure {
        if failure.has_run_away {
            self.vm.collect_garbage();
        }
        let recovered = self.vm.run(self.generous_limits(), |ctx| {
            self.vm.budget.make_room();
            self.recover.clone().restore(ctx)?.call((failure.has_run_away,)).map(|List(handler)| handler)
        });
        let (file, line, column, is_switched_off): (String, u32, u32, bool) = recovered.unwrap_or_default();
        if failure.places.is_empty() {
            failure.places.extend(self.vm.locate(&file, line, column));
        }
        if is_switched_off {
            failure.message += " That was the third time, so this handler is now switched off.";
        }
        failure
    }
}
