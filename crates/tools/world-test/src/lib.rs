//! Plays a world's `*.test.ts`: real clients against the real server, in one thread and as fast as it can.
//!
//! Internal to Holm. The tests' API is TypeScript, in `runtime/`; `types/test.d.ts` describes it.

mod messages;
mod outside;
mod requests;
mod test_client;
mod test_voice;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use holm_script::{Failure, Library, Limits, RUNTIME, Vm, runtime_files};
use holm_server::Recorder;
use holm_world::{CLOCKS, Problem, Tests, World, script_problem};
use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, Exception, FromJs, Function, Module, Object};

use crate::messages::Request;
pub use crate::messages::in_typescript;
use crate::requests::TestServer;
pub use crate::test_client::TestClient;

/// `test.d.ts`, for authors' editors.
pub const DECLARATIONS: &str = include_str!("../types/test.d.ts");

/// The limits on a test's own code, from one tick to the next.
const LIMITS: Limits = Limits { steps: 100_000_000, watchdog: Some((CLOCKS.thread, 30.0)) };

static TEST_RUNTIME: LazyLock<Arc<Library>> = LazyLock::new(|| {
    Library::built_in(runtime_files![
        "bridge",
        "clock",
        "expect",
        "outside",
        "runner",
        "saved",
        "seen",
        "test",
        "test-panels",
        "test-player",
        "test-screen"
    ])
});

pub struct Outcome {
    pub problem: Option<Problem>,
    /// What the test and the maps' scripts logged.
    pub log: Vec<String>,
    /// How long the test took, in the world's simulated time.
    pub seconds: f64,
}

/// One test file with a fresh world. It can run one of its tests.
pub struct TestRun {
    vm: Vm,
    test_server: Rc<RefCell<TestServer>>,
    library: Arc<Library>,
    file: String,
    pub names: Vec<String>,
}

impl TestRun {
    pub fn new(world: &Arc<World>, tests: &Tests, file: &str, seed: u64) -> Result<Self, Box<Problem>> {
        Self::recorded(world, tests, file, seed, None)
    }

    pub fn recorded(
        world: &Arc<World>,
        tests: &Tests,
        file: &str,
        seed: u64,
        recorder: Option<Recorder>,
    ) -> Result<Self, Box<Problem>> {
        let problem = |failure: Failure| Box::new(locate(failure, &tests.library, file));
        let test_server = Rc::new(RefCell::new(TestServer::new(Arc::clone(world), seed, recorder).map_err(problem)?));
        let vm = Vm::new(vec![Arc::clone(&RUNTIME), Arc::clone(&TEST_RUNTIME), Arc::clone(&tests.library)])
            .map_err(problem)?;
        let asked = Rc::clone(&test_server);
        let answer = move |ctx: Ctx, json: String| {
            let request = serde_json::from_str::<Request>(&json)
                .map_err(|error| format!("a value is of the wrong type: {error}"));
            let answer = request.and_then(|request| asked.borrow_mut().answer(request));
            answer.map(|answer| answer.to_string()).map_err(|cause| Exception::throw_message(&ctx, &cause))
        };
        vm.run(LIMITS, |ctx| ctx.globals().set("holmRequest", Function::new(ctx.clone(), answer)?)).map_err(problem)?;
        vm.import("holm:runner", LIMITS).and_then(|()| vm.import(file, LIMITS)).map_err(problem)?;
        let names = vm.run(LIMITS, |ctx| call(ctx, "listTests", ())).map_err(problem)?;
        Ok(Self { vm, test_server, library: Arc::clone(&tests.library), file: file.into(), names })
    }

    pub fn run(self, test: usize) -> Outcome {
        let problem = self.play(test).err().map(|problem| *problem);
        let test_server = &mut *self.test_server.borrow_mut();
        Outcome { problem, log: std::mem::take(&mut test_server.log), seconds: test_server.seconds() }
    }

    fn play(&self, test: usize) -> Result<(), Box<Problem>> {
        let problem = |failure| Box::new(locate(failure, &self.library, &self.file));
        self.vm.run(LIMITS, |ctx| call::<rquickjs::Value>(ctx, "begin", (test,)).map(drop)).map_err(problem)?;
        while !self.vm.run(LIMITS, |ctx| call(ctx, "hasEnded", ())).map_err(problem)? {
            let news = self.test_server.borrow_mut().tick().map_err(problem)?;
            let server = &self.test_server.borrow().server.world();
            if let Some(failure) = self.test_server.borrow_mut().take_unexpected_failure() {
                let scripts = server.maps.iter().find_map(|map| Some(&map.script.as_ref()?.library));
                return Err(locate(failure, scripts.unwrap_or(&self.library), "a map's script").into());
            }
            self.vm.run(LIMITS, |ctx| call::<()>(ctx, "advance", (news,))).map_err(problem)?;
        }
        Ok(())
    }
}

fn call<'js, Answer: FromJs<'js>>(
    ctx: &Ctx<'js>,
    name: &str,
    arguments: impl IntoArgs<'js>,
) -> rquickjs::Result<Answer> {
    // Importing again would also run any jobs that wait, so the first import's exports are kept.
    if !ctx.globals().contains_key("holmRunner")? {
        ctx.globals().set("holmRunner", Module::import(ctx, "holm:runner")?.finish::<Object>()?)?;
    }
    ctx.globals().get::<_, Object>("holmRunner")?.get::<_, Function>(name)?.call(arguments)
}

fn locate(mut failure: Failure, library: &Library, file: &str) -> Problem {
    failure.places.extend(failure.places.is_empty().then(|| (file.into(), 0, 0)));
    script_problem(&failure, library)
}
