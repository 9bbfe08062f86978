//! Turns a module into QuickJS's bytecode, without running it.

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::module::WriteOptions;
use rquickjs::{Context, Ctx, Module, Result, Runtime};

/// Declaring a module loads those that it imports, but takes nothing from them, so empty ones will do.
struct EmptyModules;

pub(crate) fn to_bytecode(name: &str, code: &str) -> Result<Vec<u8>> {
    let runtime = Runtime::new()?;
    runtime.set_loader(EmptyModules, EmptyModules);
    let options = WriteOptions { strip_source: true, strip_debug: true, ..WriteOptions::default() };
    Context::full(&runtime)?.with(|ctx| Module::declare(ctx, name, code)?.write(options))
}

impl Resolver for EmptyModules {
    fn resolve<'js>(&mut self, _: &Ctx<'js>, _: &str, name: &str, _: Option<ImportAttributes<'js>>) -> Result<String> {
        Ok(name.into())
    }
}

impl Loader for EmptyModules {
    fn load<'js>(&mut self, ctx: &Ctx<'js>, name: &str, _: Option<ImportAttributes<'js>>) -> Result<Module<'js>> {
        Module::declare(ctx.clone(), name, "")
    }
}
