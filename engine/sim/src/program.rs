//! An [`PluginSet`] is a finished set of plugins; with a project's files it makes a [`Program`], which games run.

use std::cmp::Reverse;
use std::ops::Deref;
use std::sync::Arc;

use weft_content::{Catalog, Content, Files, Respelling};
use weft_data::components::Transform;
use weft_data::ecs::ColumnAccess;
use weft_data::schema::{Name, NameMap, Retention, Schema, Schemas};

use crate::registry::{Handler, Registry};
use crate::{Persist, Traveller};

/// The components and systems that projects can use. A clone shares them.
#[derive(Clone)]
pub struct PluginSet {
    pub(crate) registry: Arc<Registry>,
    catalog: Arc<Catalog>,
}

impl PluginSet {
    /// An engine with only what `plugin` registers, beside the components that the world stack itself reads.
    pub fn new(plugin: impl FnOnce(&mut Registry)) -> Self {
        let mut registry = Registry::default();
        registry.component::<Transform>();
        plugin(&mut registry);
        registry.component::<Persist>().check(Persist::check);
        registry.component::<Traveller>();
        let mut catalog = std::mem::take(&mut registry.catalog);
        registry.systems.iter().for_each(|system| catalog.systems.insert(Arc::new(system.schema.clone())));
        Self { registry: Arc::new(registry), catalog: Arc::new(catalog) }
    }

    /// Resolves a project. This never fails: look at the result's diagnostics.
    pub fn load(&self, files: &Files) -> Arc<Program> {
        self.link(Content::load(files, &self.catalog, None))
    }

    /// What `weft fmt` rewrites.
    pub fn respellings(&self, files: &Files) -> Vec<Respelling> {
        Content::respellings(files, &self.catalog)
    }

    /// The components that are written in Rust.
    pub fn components(&self) -> &Schemas {
        &self.catalog.components
    }

    /// The settings of each system.
    pub fn systems(&self) -> &Schemas {
        &self.catalog.systems
    }

    fn link(&self, mut content: Content) -> Arc<Program> {
        let is_hidden =
            |handler: &&Handler| handler.component.as_ref().is_some_and(|name| content.component_file(name).is_some());
        let mut handlers: Vec<Handler> =
            self.registry.handlers.iter().filter(|handler| !is_hidden(handler)).cloned().collect();
        let mut diagnostics = Vec::new();
        handlers.extend(self.registry.logic_sources.iter().flat_map(|source| source(&content, &mut diagnostics)));
        diagnostics.extend(self.registry.content_checks.iter().flat_map(|check| check(&content)));
        content.add_diagnostics(diagnostics);
        // Ties go by the name that a component first had, so that a rename changes no order.
        let tie_break = |handler: &Handler| {
            Some(content.first_name_of_component(handler.priority.and(handler.component.as_ref())?))
        };
        handlers.sort_by_cached_key(|handler| (Reverse(handler.priority), tie_break(handler)));

        let route = |name: Option<&Name>| Route {
            handlers: (0..handlers.len())
                .filter(|&at| handlers[at].message.is_none() || handlers[at].message.as_ref() == name)
                .collect(),
            inboxes: (0..self.registry.systems.len())
                .filter(|&at| name.is_some_and(|name| self.registry.systems[at].listens_to.contains(name)))
                .collect(),
        };
        let names = handlers
            .iter()
            .flat_map(|handler| &handler.message)
            .chain(self.registry.systems.iter().flat_map(|system| &system.listens_to));
        let routes = names.map(|name| (name.clone(), route(Some(name)))).collect();
        let other_route = route(None);
        let settings_schemas =
            content.schemas.iter().filter(|schema| schema.keep == Retention::Settings).cloned().collect();
        Arc::new(Program { content, settings_schemas, engine: self.clone(), handlers, routes, other_route })
    }
}

/// Who may see the messages of one name.
pub(crate) struct Route {
    /// In the order in which they see it.
    pub handlers: Vec<usize>,
    /// The systems that keep it.
    pub inboxes: Vec<usize>,
}

/// Resolved content, linked with the code that handles its messages.
pub struct Program {
    content: Content,
    pub(crate) engine: PluginSet,
    pub(crate) handlers: Vec<Handler>,
    /// The components that are settings when `game` has them.
    pub(crate) settings_schemas: Vec<Arc<Schema>>,
    routes: NameMap<Route>,
    other_route: Route,
}

impl Program {
    /// Resolves the project again after some files changed, at a cost that follows the change.
    pub fn reload(&self, files: &Files) -> Arc<Self> {
        self.engine.link(Content::load(files, &self.engine.catalog, Some(&self.content)))
    }

    /// The engine that loaded it.
    pub fn engine(&self) -> &PluginSet {
        &self.engine
    }

    /// Each message that Rust code or a script answers, with the component that does, if it is one.
    pub fn handled_messages(&self) -> impl Iterator<Item = (&Name, Option<&Name>)> {
        let of_handlers =
            self.handlers.iter().filter_map(|handler| Some((handler.message.as_ref()?, handler.component.as_ref())));
        let of_systems = self.engine.registry.systems.iter().flat_map(|system| &system.listens_to);
        of_handlers.chain(of_systems.map(|message| (message, None)))
    }

    pub(crate) fn route(&self, message: &str) -> &Route {
        self.routes.get(message).unwrap_or(&self.other_route)
    }

    pub(crate) fn storage(&self, component: &str) -> ColumnAccess {
        let built_in =
            self.engine.registry.storages.get(component).filter(|_| self.component_file(component).is_none());
        built_in.copied().unwrap_or(ColumnAccess::RECORDS)
    }
}

impl Deref for Program {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}
