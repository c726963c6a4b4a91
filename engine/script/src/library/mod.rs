//! The functions that scripts can call, one file for each subject.

mod components;
mod entities;
mod input;
mod log;
pub(crate) mod maths;
mod messages;
mod queries;
mod random;
mod saves;
mod sound;
mod tiles;
mod worlds;

use std::sync::{Arc, LazyLock};

use rhai::Module;
use rhai::packages::{self, Package};

pub(crate) use entities::find_entity;
pub(crate) use log::log;

/// The modules that all scripts share. Rhai's packages with a clock, `sleep` or the platform's maths are left out.
pub(crate) static MODULES: LazyLock<Vec<Arc<Module>>> = LazyLock::new(|| {
    let mut weft = Module::new();
    maths::register(&mut weft);
    entities::register(&mut weft);
    components::register(&mut weft);
    tiles::register(&mut weft);
    messages::register(&mut weft);
    input::register(&mut weft);
    worlds::register(&mut weft);
    saves::register(&mut weft);
    queries::register(&mut weft);
    sound::register(&mut weft);
    random::register(&mut weft);
    log::register(&mut weft);
    vec![
        packages::ArithmeticPackage::new().as_shared_module(),
        packages::LogicPackage::new().as_shared_module(),
        packages::BasicStringPackage::new().as_shared_module(),
        packages::MoreStringPackage::new().as_shared_module(),
        packages::BasicIteratorPackage::new().as_shared_module(),
        packages::BasicFnPackage::new().as_shared_module(),
        packages::BasicArrayPackage::new().as_shared_module(),
        packages::BasicMapPackage::new().as_shared_module(),
        weft.into(),
    ]
});
