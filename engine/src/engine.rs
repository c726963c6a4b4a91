//! Puts the built-in plugins together with a game's own. No crate below knows them all.

use std::ops::Deref;

use weft_content::Files;
use weft_sim::{PluginSet, Registry};

/// The components and systems that projects can use: the built-in ones, scripts, and a game's plugin.
/// A clone shares them.
#[derive(Clone)]
pub struct Engine(PluginSet);

impl Engine {
    /// An engine with the built-in components and systems, scripts, the ready-made behaviours, and whatever `plugin` registers.
    pub fn new(plugin: impl FnOnce(&mut Registry)) -> Self {
        Self(PluginSet::new(|registry| {
            weft_features::plugin(registry);
            weft_script::plugin(registry);
            crate::behaviours::plugin(registry);
            plugin(registry);
        }))
    }
}

impl From<PluginSet> for Engine {
    fn from(plugins: PluginSet) -> Self {
        Self(plugins)
    }
}

impl Deref for Engine {
    type Target = PluginSet;

    fn deref(&self) -> &PluginSet {
        &self.0
    }
}

/// Packs a project that has no plugin of its own.
pub trait ToPack {
    /// The [pack](weft_content::Content::to_pack) of the game that these files make with the built-in components.
    fn to_pack(&self) -> std::io::Result<Vec<u8>>;
}

impl ToPack for Files {
    fn to_pack(&self) -> std::io::Result<Vec<u8>> {
        Engine::new(|_| {}).load(self).to_pack()
    }
}
