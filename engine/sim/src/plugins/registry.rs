//! The methods by which a plugin registers components, systems, handlers and checks.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use weft_content::{Behaviour, Check, Content, Diagnostic, EntitySpec};
use weft_data::ecs::{ColumnAccess, Storable};
use weft_data::schema::{Component, Entity, Field, FieldSchema, FieldType, Record, Schema, Schemas, Value};

use super::component_setup::ComponentSetup;
use super::render_context::RenderContext;
use super::spatial::SpatialIndex;
use super::system_setup::SystemSetup;
use super::types::{CompiledLogic, Context, Handler, RegisteredSystem, Registry, SystemStage};
use crate::messages::message::Message;

impl Registry {
    /// Lets content use `C`. Registering it again only returns its setup.
    pub fn component<C: Component>(&mut self) -> ComponentSetup<'_, C> {
        self.catalog.components.insert(Arc::new(C::schema()));
        self.column_types.insert(C::NAME.into(), ColumnAccess::of::<C>());
        ComponentSetup { registry: self, component: PhantomData }
    }

    /// A plugin's component of the same name hides `C`, as it does any built-in that was registered before it.
    pub(crate) fn component_unless_taken<C: Component>(&mut self) {
        if !self.column_types.contains_key(C::NAME) {
            self.component::<C>();
        }
    }

    /// Adds a ready-made behaviour: a component that is written as a project's is, from the texts of its schema and its
    /// script. It replaces any behaviour of the same name. A Rust component or a project's own of that name hides it.
    pub fn behaviour(&mut self, name: &str, schema: &str, script: Option<&str>) {
        self.catalog.behaviours.retain(|behaviour| behaviour.name != name);
        self.catalog.behaviours.push(Behaviour::new(name, schema, script));
    }

    /// Lets a schema file have `rules`, which are read as the field `list` and then given to `check`. The paths that
    /// `check` reports start with `rules`.
    pub fn rule_list<T: Field + 'static>(&mut self, list: FieldSchema, check: fn(&T, &mut Check<'_>)) {
        self.catalog.rule_list = Some(list);
        self.catalog.rules_check = Some(Box::new(move |record: &Record, findings: &mut Check<'_>| {
            if let Some(rules) = record.at(0).and_then(T::from_value) {
                check(&rules, findings);
            }
        }));
    }

    /// Adds a system that runs each tick. It replaces any system with the same name.
    pub fn system(&mut self, name: &str, update: fn(&mut Context<'_>)) -> SystemSetup<'_> {
        self.add_system(name, SystemStage::Simulation(update))
    }

    /// Adds a system that runs each frame, and can only read and draw.
    pub fn render_system(&mut self, name: &str, draw: fn(&mut RenderContext<'_>)) -> SystemSetup<'_> {
        self.add_system(name, SystemStage::Render(draw))
    }

    /// Handles a message at every entity, as built-in behaviour.
    pub fn on(&mut self, message: &str, handler: fn(&mut Context<'_>, Entity, &mut Message)) {
        self.handlers.push(Handler::new(None, Some(message.into()), None, handler));
    }

    /// Runs `hook` before a world is left or restarted. It is given the entities that go along with their children:
    /// `game` and any travellers.
    pub fn on_leave(&mut self, hook: fn(&mut Context<'_>, &[Entity])) {
        self.leave_hooks.push(hook);
    }

    /// Adds handlers that depend on the project, as those of components made of rules do. `source` runs on each load and reload, and may
    /// report problems in the content.
    pub fn handler_source(
        &mut self,
        source: impl Fn(&Content, &mut Vec<Diagnostic>) -> Vec<Handler> + Send + Sync + 'static,
    ) {
        self.handler_sources.push(Box::new(source));
    }

    /// Sets the compiler of scripts and expressions. Like a handler source, it runs on each load and reload.
    pub fn compiler(
        &mut self,
        compile: impl Fn(&Content, &mut Vec<Diagnostic>) -> CompiledLogic + Send + Sync + 'static,
    ) {
        self.compiler = Some(Box::new(compile));
    }

    /// Adds a check of the whole project, for problems that span entities. It runs on each load and reload.
    pub fn content_check(&mut self, check: fn(&Content) -> Vec<Diagnostic>) {
        self.content_checks.push(check);
    }

    /// Makes the resource `T` answer [`Context::raycast`], [`Context::in_box`] and [`Context::in_circle`], and the
    /// script functions of those names. It replaces any earlier index.
    pub fn spatial_index<T: SpatialIndex + Storable>(&mut self) {
        self.spatial_index = Some(|resources| Some(resources.get::<T>()?));
    }

    /// Says which entities of a file are heroes. A hero who arrives in a world takes the place of the hero there. It
    /// replaces any earlier test.
    pub fn hero_test(&mut self, test: fn(&EntitySpec, &Schemas) -> bool) {
        self.hero_test = Some(test);
    }

    /// The registry's one `T`, which starts as its default. A crate above this one keeps its own registrations there,
    /// and reads them with [`PluginSet::extension`](crate::PluginSet::extension).
    pub fn extension<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        if !self.extensions.iter().any(|extension| extension.is::<T>()) {
            self.extensions.push(Box::new(T::default()));
        }
        self.extensions.iter_mut().find_map(|extension| extension.downcast_mut()).expect("it was just added")
    }

    fn add_system(&mut self, name: &str, stage: SystemStage) -> SystemSetup<'_> {
        let common =
            |name, ty, default, doc: &str| FieldSchema { default, doc: doc.into(), ..FieldSchema::new(name, ty) };
        let fields = vec![
            FieldSchema { advanced: true, ..common("enabled", FieldType::Bool, Value::Bool(true), "Whether it runs.") },
            FieldSchema { advanced: true, ..common("priority", FieldType::Int, Value::Int(0), "Higher runs earlier.") },
            FieldSchema {
                min: Some(1.0),
                max: Some(1e6),
                advanced: true,
                ..common("every", FieldType::Int, Value::Int(1), "It updates once in so many ticks.")
            },
        ];
        self.systems.retain(|system| system.schema.name != name);
        SystemSetup(self.systems.push_mut(RegisteredSystem {
            schema: Schema::new(name, fields),
            stage,
            start: None,
            stop: None,
            listens_to: Vec::new(),
            resume_cache: None,
            on_save: None,
            saved_resource: None,
            on_load: None,
            runs_on_guests: false,
            runs_in_real_time: false,
        }))
    }
}
