//! Builds a [`PluginSet`] from plugins, and links it with a project's content into the [`Program`] that games run.

use std::any::Any;
use std::cmp::Reverse;
use std::ops::Deref;
use std::sync::Arc;

use weft_content::{Content, EntitySpec, Files, Respelling};
use weft_data::components::Transform;
use weft_data::ecs::ColumnAccess;
use weft_data::schema::{Name, Retention, Schema, Schemas};

use super::resources::Resources;
use super::spatial::SpatialIndex;
use super::types::{Handler, MessageRoute, PluginSet, Program, Registry};
use crate::entities::persist::Persist;
use crate::entities::traveller::Traveller;
use crate::host::language::LanguageSetting;
use crate::input::uses::InputUses;
use crate::time::clock::Clock;
use crate::time::real_time::RealTime;
use crate::time::transition::{RunningTransition, Transition};

impl PluginSet {
    /// A set with only what `plugin` registers, and the components that the simulation itself reads.
    pub fn new(plugin: impl FnOnce(&mut Registry)) -> Self {
        let mut registry = Registry::default();
        registry.component::<Transform>();
        plugin(&mut registry);
        registry.component::<Persist>().check(Persist::check);
        registry.component::<Traveller>();
        registry.component_unless_taken::<Clock>();
        registry.component_unless_taken::<RealTime>();
        registry.component_unless_taken::<Transition>();
        registry.component::<RunningTransition>();
        registry.component_unless_taken::<LanguageSetting>();
        let mut catalog = std::mem::take(&mut registry.catalog);
        for system in &registry.systems {
            catalog.systems.insert(Arc::new(system.schema.clone()));
        }
        Self { registry: Arc::new(registry), catalog: Arc::new(catalog) }
    }

    /// Resolves a project. This never fails: look at the result's diagnostics.
    pub fn load(&self, files: &Files) -> Arc<Program> {
        self.link(Content::load(files, &self.catalog, None))
    }

    /// The outdated spellings in a project's files, which `weft fmt` rewrites.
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

    /// What plugins left in [`Registry::extension`], if any asked for a `T`.
    pub fn extension<T: Any>(&self) -> Option<&T> {
        self.registry.extensions.iter().find_map(|extension| extension.downcast_ref())
    }

    /// Collects and orders the handlers, and routes each message name to them.
    fn link(&self, mut content: Content) -> Arc<Program> {
        // A project's own component replaces a Rust component of the same name, handlers included.
        let is_hidden =
            |handler: &&Handler| handler.component.as_ref().is_some_and(|name| content.component_file(name).is_some());
        let mut handlers: Vec<Handler> =
            self.registry.handlers.iter().filter(|handler| !is_hidden(handler)).cloned().collect();
        let mut diagnostics = Vec::new();
        handlers.extend(self.registry.handler_sources.iter().flat_map(|source| source(&content, &mut diagnostics)));
        let mut evaluate = None;
        let mut input_uses = InputUses::default();
        if let Some(compile) = &self.registry.compiler {
            let compiled = compile(&content, &mut diagnostics);
            handlers.extend(compiled.handlers);
            evaluate = Some(compiled.evaluate);
            input_uses = compiled.input_uses;
        }
        let of_rust = self.registry.input_uses.iter().filter(|(name, _)| content.component_file(name).is_none());
        input_uses.of_components.extend(of_rust.map(|(name, used)| (name.clone(), used.clone())));
        diagnostics.extend(self.registry.content_checks.iter().flat_map(|check| check(&content)));
        diagnostics.extend(content.ambiguous_tables());
        content.add_diagnostics(diagnostics);
        // Ties are broken by a component's original name, so that a rename changes no order.
        let tie_break = |handler: &Handler| {
            Some(content.first_name_of_component(handler.priority.and(handler.component.as_ref())?))
        };
        handlers.sort_by_cached_key(|handler| (Reverse(handler.priority), tie_break(handler)));

        let route = |name: Option<&Name>| MessageRoute {
            handlers: (0..handlers.len())
                .filter(|&index| handlers[index].message.is_none() || handlers[index].message.as_ref() == name)
                .collect(),
            inboxes: (0..self.registry.systems.len())
                .filter(|&index| name.is_some_and(|name| self.registry.systems[index].listens_to.contains(name)))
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
        Arc::new(Program {
            content,
            settings_schemas,
            plugins: self.clone(),
            handlers,
            evaluate,
            input_uses,
            routes,
            other_route,
        })
    }
}

impl Program {
    /// Resolves the project again after some files changed. The cost is proportional to the change.
    pub fn reload(&self, files: &Files) -> Arc<Self> {
        self.plugins.link(Content::load(files, &self.plugins.catalog, Some(&self.content)))
    }

    /// The plugins that loaded this program.
    pub fn engine(&self) -> &PluginSet {
        &self.plugins
    }

    /// The input that the project's scripts, expressions and Rust components read.
    pub fn input_uses(&self) -> &InputUses {
        &self.input_uses
    }

    /// Each message that Rust code or a script handles by name, with the handler's component if it has one.
    pub fn handled_messages(&self) -> impl Iterator<Item = (&Name, Option<&Name>)> {
        let of_handlers =
            self.handlers.iter().filter_map(|handler| Some((handler.message.as_ref()?, handler.component.as_ref())));
        let of_systems = self.plugins.registry.systems.iter().flat_map(|system| &system.listens_to);
        of_handlers.chain(of_systems.map(|message| (message, None)))
    }

    /// The resource among `resources` that answers ray casts and overlap queries, if a plugin has registered and made one.
    pub fn spatial_index<'a>(&self, resources: &'a Resources) -> Option<&'a dyn SpatialIndex> {
        self.plugins.registry.spatial_index?(resources)
    }

    /// The test that [`Registry::hero_test`] gave.
    pub(crate) fn hero_test(&self) -> impl Fn(&EntitySpec) -> bool {
        |spec| self.plugins.registry.hero_test.is_some_and(|test| test(spec, &self.schemas))
    }

    #[inline]
    pub(crate) fn route(&self, message: &str) -> &MessageRoute {
        self.routes.get(message).unwrap_or(&self.other_route)
    }

    /// The indices of those of the route's handlers that belong to `component` or to its bases.
    pub(crate) fn handlers_of(&self, route: &MessageRoute, component: &Schema) -> impl Iterator<Item = usize> {
        let is_own =
            |index: &usize| self.handlers[*index].component.as_ref().is_some_and(|name| component.serves_as(name));
        route.handlers.iter().copied().filter(is_own)
    }

    /// How a component is stored: as its Rust type, or as records if the project defines it.
    pub(crate) fn column_type(&self, component: &str) -> ColumnAccess {
        match self.plugins.registry.column_types.get(component) {
            Some(&built_in) if self.component_file(component).is_none() => built_in,
            _ => ColumnAccess::RECORDS,
        }
    }
}

impl Deref for Program {
    type Target = Content;

    #[inline]
    fn deref(&self) -> &Content {
        &self.content
    }
}
