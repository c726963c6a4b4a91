//! Runs one script in Weft and in Rhai's own evaluator, which is the oracle for the language.

use rhai::packages::{self, Package};
use rhai::{CallFnOptions, Dynamic, OptimizationLevel, Scope};

use crate::support::Play;

const SCHEMA: &str = "{ fields: { n: { type: 'int', default: 3 }, text: { type: 'text', default: 'one' },
    list: { type: 'list', of: { type: 'int' }, default: [4, 5, 6] }, free: { type: 'any', default: { a: 1, b: 2 } },
    grid: { type: 'list', of: { type: 'list', of: { type: 'int' } }, default: [[1, 2], [3, 4]] },
    out: { type: 'list', of: { type: 'text' } } } }";

/// In Rhai, a map stands in for the entity.
const ENTITY: &str =
    r#"#{ probe: #{ n: 3, text: "one", list: [4, 5, 6], free: #{ a: 1, b: 2 }, grid: [[1, 2], [3, 4]], out: [] } }"#;

/// Rhai with the packages that scripts had when it ran them.
pub fn rhai_engine() -> rhai::Engine {
    let mut engine = rhai::Engine::new_raw();
    engine.set_optimization_level(OptimizationLevel::None).set_max_expr_depths(100, 100).set_max_call_levels(64);
    for module in [
        packages::ArithmeticPackage::new().as_shared_module(),
        packages::LogicPackage::new().as_shared_module(),
        packages::BasicStringPackage::new().as_shared_module(),
        packages::MoreStringPackage::new().as_shared_module(),
        packages::BasicIteratorPackage::new().as_shared_module(),
        packages::BasicFnPackage::new().as_shared_module(),
        packages::BasicArrayPackage::new().as_shared_module(),
        packages::BasicMapPackage::new().as_shared_module(),
    ] {
        engine.register_global_module(module);
    }
    engine
}

/// The texts that `on_start` leaves in `this.probe.out`, or its error.
pub fn in_rhai(engine: &rhai::Engine, script: &str) -> Result<Vec<String>, String> {
    let ast = engine.compile(script).map_err(|error| error.to_string())?;
    let mut this: Dynamic = engine.eval_expression(ENTITY).unwrap();
    let options = CallFnOptions::new().bind_this_ptr(&mut this);
    engine
        .call_fn_with_options::<Dynamic>(options, &mut Scope::new(), &ast, "on_start", ())
        .map(drop)
        .map_err(|error| error.to_string())?;
    let probe = this.cast::<rhai::Map>()["probe"].clone().cast::<rhai::Map>();
    Ok(probe["out"].clone().into_array().unwrap().iter().map(ToString::to_string).collect())
}

/// The same in Weft.
pub fn in_weft(script: &str) -> Result<Vec<String>, String> {
    let files = [("components/probe.json", SCHEMA), ("components/probe.rhai", script)];
    let mut play = Play::with_more("{ id: 'a', components: { probe: {} } }", &files);
    if let Some(fault) = play.run(1).faults().pop() {
        return Err(fault);
    }
    Ok(play.get("a.probe.out").as_list().unwrap().iter().map(|line| line.as_text().unwrap().to_owned()).collect())
}
