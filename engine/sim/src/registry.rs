//! Where plugins, built-in or not, declare their components, handlers and systems.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use weft_content::{Catalog, Check, Content, Diagnostic};
use weft_data::ecs::{BitSet, ColumnAccess, Storable, World};
use weft_data::schema::{Component, Entity, FieldSchema, FieldType, Name, Schema, Value};

use crate::resources::Resources;
use crate::{Context, Message, RenderContext, SpatialIndex};

pub(crate) type HandlerFn = Arc<dyn Fn(&mut Context<'_>, Entity, &mut Message) + Send + Sync>;
type SaveFn = Box<dyn Fn(&Resources, &World) -> Option<Value> + Send + Sync>;
type SystemFn = fn(&mut Context<'_>);
/// Finds the logical components that a project brings, and what is wrong with them.
type LogicSource = Box<dyn Fn(&Content, &mut Vec<Diagnostic>) -> Vec<Handler> + Send + Sync>;

pub(crate) type TagFilter = fn(&World, &[&str], &mut crate::TaggedAudience);

/// Code that sees messages at the entities that have a component.
#[derive(Clone)]
pub struct Handler {
    /// `None` for every entity.
    pub component: Option<Name>,
    /// `None` for every message.
    pub message: Option<Name>,
    /// `None` for built-in behaviour, which comes after all logic.
    pub priority: Option<i64>,
    /// Extenders that bring this handler themselves.
    pub except: Vec<Name>,
    /// It runs only if the message was cancelled, rather than only if it was not.
    pub is_for_cancelled: bool,
    /// For a handler of every message: those of its holders to whom one of this name can matter.
    pub concerned: Option<fn(&World, &str) -> BitSet>,
    /// Adds the holders to whom any of these messages can matter, each with the tag that the other party must have.
    pub tag_filter: Option<TagFilter>,
    pub run: HandlerFn,
}

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Simulation(SystemFn),
    Render(fn(&mut RenderContext<'_>)),
}

pub(crate) struct System {
    /// Its name, the components that it uses, and its settings: its own first, then those that all systems have.
    pub schema: Schema,
    pub stage: Stage,
    pub start: Option<SystemFn>,
    pub stop: Option<SystemFn>,
    pub listens_to: Vec<Name>,
    pub keeps: Option<Keeper>,
    pub on_save: Option<SaveFn>,
    pub on_load: Option<fn(&mut Context<'_>, &Value)>,
    pub runs_on_guests: bool,
}

/// Carries a system's resource into the `resume` part of a saved game, and back.
#[derive(Clone, Copy)]
pub(crate) struct Keeper {
    /// Fails if the resource takes more than so many bytes.
    pub store: fn(&Resources, usize) -> postcard::Result<Option<Vec<u8>>>,
    pub restore: fn(&mut Resources, &[u8]),
}

/// Collects what plugins bring. A plugin is a plain function that takes one.
#[derive(Default)]
pub struct Registry {
    pub(crate) catalog: Catalog,
    pub(crate) storages: BTreeMap<Name, ColumnAccess>,
    pub(crate) handlers: Vec<Handler>,
    pub(crate) systems: Vec<System>,
    pub(crate) logic_sources: Vec<LogicSource>,
    pub(crate) content_checks: Vec<fn(&Content) -> Vec<Diagnostic>>,
    pub(crate) spatial_index: Option<fn(&Resources) -> Option<&dyn SpatialIndex>>,
}

impl Registry {
    /// Lets content use `C`. Registering it again only gives access to its setup.
    pub fn component<C: Component>(&mut self) -> ComponentSetup<'_, C> {
        self.catalog.components.insert(Arc::new(C::schema()));
        self.storages.insert(C::NAME.into(), ColumnAccess::of::<C>());
        ComponentSetup { registry: self, component: PhantomData }
    }

    /// Adds a system that runs each tick, in place of any of that name.
    pub fn system(&mut self, name: &str, update: fn(&mut Context<'_>)) -> SystemSetup<'_> {
        self.add_system(name, Stage::Simulation(update))
    }

    /// Adds a system that runs each frame, and can only read and draw.
    pub fn render_system(&mut self, name: &str, draw: fn(&mut RenderContext<'_>)) -> SystemSetup<'_> {
        self.add_system(name, Stage::Render(draw))
    }

    /// Gives every entity a built-in behaviour.
    pub fn on(&mut self, message: &str, handler: fn(&mut Context<'_>, Entity, &mut Message)) {
        self.handlers.push(Handler {
            component: None,
            message: Some(message.into()),
            priority: None,
            except: Vec::new(),
            is_for_cancelled: false,
            concerned: None,
            tag_filter: None,
            run: Arc::new(handler),
        });
    }

    pub fn logic_source(
        &mut self,
        source: impl Fn(&Content, &mut Vec<Diagnostic>) -> Vec<Handler> + Send + Sync + 'static,
    ) {
        self.logic_sources.push(Box::new(source));
    }

    /// Adds a check that spans entities. It runs on each load and reload.
    pub fn content_check(&mut self, check: fn(&Content) -> Vec<Diagnostic>) {
        self.content_checks.push(check);
    }

    /// Has the resource `T` answer [`Context::raycast`], [`Context::in_box`] and [`Context::in_circle`], in place of any other.
    pub fn spatial_index<T: SpatialIndex + Storable>(&mut self) {
        self.spatial_index = Some(|resources| Some(resources.get::<T>()?));
    }

    fn add_system(&mut self, name: &str, stage: Stage) -> SystemSetup<'_> {
        let common =
            |name, ty, default, doc: &str| FieldSchema { default, doc: doc.into(), ..FieldSchema::new(name, ty) };
        let fields = vec![
            common("enabled", FieldType::Bool, Value::Bool(true), "Whether it runs."),
            common("priority", FieldType::Int, Value::Int(0), "Higher runs earlier."),
            FieldSchema {
                min: Some(1.0),
                max: Some(1e6),
                ..common("every", FieldType::Int, Value::Int(1), "It updates once in so many ticks.")
            },
        ];
        self.systems.retain(|system| system.schema.name != name);
        SystemSetup(self.systems.push_mut(System {
            schema: Schema::new(name, fields),
            stage,
            start: None,
            stop: None,
            listens_to: Vec::new(),
            keeps: None,
            on_save: None,
            on_load: None,
            runs_on_guests: false,
        }))
    }
}

/// Adds behaviour and checks to a component.
pub struct ComponentSetup<'a, C> {
    registry: &'a mut Registry,
    component: PhantomData<C>,
}

impl<C: Component> ComponentSetup<'_, C> {
    /// Handles a message as built-in behaviour: after logical components, and only if none cancelled it.
    pub fn on(self, message: &str, handler: fn(&mut Context<'_>, Entity, &mut Message)) -> Self {
        self.handle(Some(message.into()), None, handler)
    }

    /// Handles a message that a logical component of the entity cancelled.
    pub fn on_cancelled(self, message: &str, handler: fn(&mut Context<'_>, Entity, &mut Message)) -> Self {
        let setup = self.on(message, handler);
        setup.registry.handlers.last_mut().into_iter().for_each(|handler| handler.is_for_cancelled = true);
        setup
    }

    /// Makes it a logical component: `handler` sees every message, and may change or cancel it.
    pub fn logic(self, priority: i64, handler: fn(&mut Context<'_>, Entity, &mut Message)) -> Self {
        self.handle(None, Some(priority), handler)
    }

    /// Spares its logic the messages to all, such as `tick`, except at the holders that `concerned` names for each.
    pub fn only_for(self, concerned: fn(&World, &str) -> BitSet) -> Self {
        self.registry.handlers.last_mut().into_iter().for_each(|handler| handler.concerned = Some(concerned));
        self
    }

    /// Says for all its handlers so far whose messages they answer, so that physics need not look for the others.
    pub fn by_tag(self, filter: TagFilter) -> Self {
        for handler in &mut self.registry.handlers {
            if handler.component.as_deref() == Some(C::NAME) {
                handler.tag_filter = Some(filter);
            }
        }
        self
    }

    /// Validates authored values beyond what their types say.
    pub fn check(self, check: fn(&C, &mut Check<'_>)) -> Self {
        self.registry
            .catalog
            .checks
            .insert(C::NAME.into(), Box::new(move |record, findings| check(&C::from_record(record), findings)));
        self
    }

    fn handle(
        self,
        message: Option<Name>,
        priority: Option<i64>,
        handler: fn(&mut Context<'_>, Entity, &mut Message),
    ) -> Self {
        self.registry.handlers.push(Handler {
            component: Some(C::NAME.into()),
            message,
            priority,
            except: Vec::new(),
            is_for_cancelled: false,
            concerned: None,
            tag_filter: None,
            run: Arc::new(handler),
        });
        self
    }
}

/// Sets a system up. Content can override its priority and whether it is enabled, for the game or for one world.
pub struct SystemSetup<'a>(&'a mut System);

impl SystemSetup<'_> {
    /// Higher runs earlier; equals run in the order in which they were added. The default is 0.
    pub fn priority(self, priority: i64) -> Self {
        self.with_default("priority", Value::Int(priority))
    }

    /// It runs only where content enables it.
    pub fn disabled(self) -> Self {
        self.with_default("enabled", Value::Bool(false))
    }

    /// Gives it the fields of `S` as settings. `S` must have the system's name.
    ///
    /// # Panics
    /// If the names differ.
    pub fn settings<S: Component>(self) -> Self {
        assert_eq!(self.0.schema.name, S::NAME, "a system's settings bear its name");
        let own = S::schema();
        self.0.schema.fields.splice(..0, own.fields);
        self.0.schema.doc = own.doc;
        self
    }

    /// Says that it works on `C`, which the editor tells designers.
    pub fn uses<C: Component>(self) -> Self {
        self.0.schema.requires.push(C::NAME.into());
        self
    }

    /// Runs before its first update in a world, and whenever a reload enables it.
    pub fn on_start(self, start: fn(&mut Context<'_>)) -> Self {
        self.0.start = Some(start);
        self
    }

    /// Runs when its world is left for good, and whenever a reload disables it.
    pub fn on_stop(self, stop: fn(&mut Context<'_>)) -> Self {
        self.0.stop = Some(stop);
        self
    }

    /// Puts a value that stands for its resource `T` into saved games, for [`SystemSetup::on_load`]. Entities in that
    /// value follow updates as links do.
    pub fn on_save<T: Storable>(self, save: fn(&T, &World) -> Value) -> Self {
        self.0.on_save = Some(Box::new(move |resources, world| Some(save(resources.get()?, world))));
        self
    }

    /// Runs in place of `on_start` when a world that it had started in is loaded, to rebuild its resources.
    /// It gets the value of [`SystemSetup::on_save`], or null.
    pub fn on_load(self, load: fn(&mut Context<'_>, &Value)) -> Self {
        self.0.on_load = Some(load);
        self
    }

    /// Keeps each message of this name that reaches an entity, for [`Context::inbox`].
    pub fn listens_to(self, message: &str) -> Self {
        self.0.listens_to.push(message.into());
        self
    }

    /// It runs on guests too, where the messages that it sends go nowhere.
    pub fn on_guests(self) -> Self {
        self.0.runs_on_guests = true;
        self
    }

    /// Keeps its whole resource `T` in saved games where that is cheap. Such a load does not call `on_load`.
    pub fn keeps<T: Storable + serde::Serialize + serde::de::DeserializeOwned>(self) -> Self {
        self.0.keeps = Some(Keeper {
            store: |resources, max_bytes| {
                let write = |resource: &T| Ok(postcard::to_slice(resource, &mut vec![0; max_bytes])?.to_vec());
                resources.get::<T>().map(write).transpose()
            },
            restore: |resources, bytes| resources.put(Arc::new(postcard::from_bytes::<T>(bytes).unwrap_or_default())),
        });
        self
    }

    fn with_default(self, name: &str, default: Value) -> Self {
        self.0
            .schema
            .fields
            .iter_mut()
            .filter(|field| field.name == name)
            .for_each(|field| field.default = default.clone());
        self
    }
}
