//! The messages and tags that a plugin's code uses, which no check can see in the project's files.

use std::collections::BTreeSet;

use weft_data::schema::Name;

use super::types::{PluginSet, Registry};

#[derive(Default)]
struct DeclaredNames {
    messages: BTreeSet<Name>,
    tags: BTreeSet<Name>,
}

impl Registry {
    /// Says that Rust code sends this message, or looks for it in a `logic` handler. The editor then offers the name,
    /// does not rename it, and does not warn that nothing sends or handles it.
    pub fn uses_message(&mut self, message: &str) {
        self.extension::<DeclaredNames>().messages.insert(message.into());
    }

    /// Says that Rust code gives this tag to entities, so that the editor does not warn that nothing has it.
    pub fn gives_tag(&mut self, tag: &str) {
        self.extension::<DeclaredNames>().tags.insert(tag.into());
    }
}

impl PluginSet {
    /// The names from [`Registry::uses_message`].
    pub fn declared_messages(&self) -> impl Iterator<Item = &Name> {
        self.extension::<DeclaredNames>().into_iter().flat_map(|names| &names.messages)
    }

    /// The names from [`Registry::gives_tag`].
    pub fn declared_tags(&self) -> impl Iterator<Item = &Name> {
        self.extension::<DeclaredNames>().into_iter().flat_map(|names| &names.tags)
    }
}
