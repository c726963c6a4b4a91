//! Registers Rust functions and properties with Rhai.

use rhai::{Dynamic, FuncRegistration, Module, RhaiNativeFunc, Variant};
use weft_data::schema::Name;

use super::call::{HandlerCall, with_call};
use super::error::ScriptError;

/// The names under which Rhai looks for `x[name]`, `x[name] = y`, `x.name` and `x.name = y`.
const INDEX_GETTER: &str = "index$get$";
const INDEX_SETTER: &str = "index$set$";
pub(crate) const GETTER_PREFIX: &str = "get$";
const SETTER_PREFIX: &str = "set$";

/// A handle whose members are known only when a script runs.
pub(crate) trait DynamicMembers: Variant + Clone {
    fn get(&self, call: &mut HandlerCall, name: &str) -> Result<Dynamic, ScriptError>;
    fn set(&self, call: &mut HandlerCall, name: &str, value: &Dynamic) -> Result<(), ScriptError>;
}

/// Registers `handle[name]` for reading and writing.
pub(crate) fn register_indexers<T: DynamicMembers>(module: &mut Module) {
    register_fn(module, INDEX_GETTER, |handle: &mut T, name: &str| with_call(|call| handle.get(call, name)));
    register_fn(module, INDEX_SETTER, |handle: &mut T, name: &str, value: Dynamic| {
        with_call(|call| handle.set(call, name, &value))
    });
}

/// Registers `handle.name` for reading and writing.
pub(crate) fn register_property<T: DynamicMembers>(module: &mut Module, name: &Name) {
    let (read, written) = (name.clone(), name.clone());
    register_fn(module, &format!("{GETTER_PREFIX}{name}"), move |handle: &mut T| {
        with_call(|call| handle.get(call, &read))
    });
    register_fn(module, &format!("{SETTER_PREFIX}{name}"), move |handle: &mut T, value: Dynamic| {
        with_call(|call| handle.set(call, &written, &value))
    });
}

/// Registers a function. It is declared pure, so that Rhai lets it be called on a constant: it never changes the handle
/// itself, only what that refers to.
pub(crate) fn register_fn<A: 'static, const N: usize, const X: bool, R: Variant + Clone, const F: bool>(
    module: &mut Module,
    name: &str,
    body: impl RhaiNativeFunc<A, N, X, R, F> + Send + Sync + 'static,
) {
    FuncRegistration::new(name)
        .in_global_namespace()
        .with_purity(true)
        .with_volatility(true)
        .set_into_module(module, body);
}
