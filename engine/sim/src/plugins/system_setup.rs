//! The builder that sets a registered system's order, hooks, settings and saved state.

use std::sync::Arc;

use weft_data::ecs::{Storable, World};
use weft_data::schema::{Component, Field, FieldSchema, Value};

use super::types::{Context, RegisteredSystem, ResourceSerializer, SavedResource};

/// Configures a system. Content can override its priority and whether it is enabled, for the game or for one world.
pub struct SystemSetup<'a>(pub(crate) &'a mut RegisteredSystem);

impl SystemSetup<'_> {
    /// Higher runs earlier. Systems of equal priority run in the order in which they were added. The default is 0.
    pub fn priority(self, priority: i64) -> Self {
        self.with_default("priority", Value::Int(priority))
    }

    /// Makes the system run only where content enables it.
    pub fn disabled(self) -> Self {
        self.with_default("enabled", Value::Bool(false))
    }

    /// Gives the system the fields of `S` as settings. `S` must have the system's name.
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

    /// Declares that the system works on `C`, which the editor shows to designers.
    pub fn uses<C: Component>(self) -> Self {
        self.0.schema.requires.push(C::NAME.into());
        self
    }

    /// Runs before the system's first update in a world, and whenever a reload enables the system.
    pub fn on_start(self, start: fn(&mut Context<'_>)) -> Self {
        self.0.start = Some(start);
        self
    }

    /// Runs when the world is left for good, and whenever a reload disables the system.
    pub fn on_stop(self, stop: fn(&mut Context<'_>)) -> Self {
        self.0.stop = Some(stop);
        self
    }

    /// Collects each message of this name that reaches an entity, for [`Context::inbox`].
    pub fn listens_to(self, message: &str) -> Self {
        self.0.listens_to.push(message.into());
        self
    }

    /// Makes the system run on the guests of a network game too, for prediction or visual effects. No handler runs
    /// there, so the messages that the system sends are dropped. [`Context::is_replica`] tells a guest from the host.
    pub fn run_on_guests(self) -> Self {
        self.0.runs_on_guests = true;
        self
    }

    /// Makes the system serve the entities that ignore the [`Clock`](crate::Clock) at their own pace. It then also runs
    /// in the ticks in which game time stands still, and must leave alone each entity that is not
    /// [due](Context::due). Any other system runs once in each step of game time, for all entities.
    pub fn run_in_real_time(self) -> Self {
        self.0.runs_in_real_time = true;
        self
    }

    /// Stores each world's resource `T` (see [`Context::with_resource`]) in every saved game, and restores it on load,
    /// before [`SystemSetup::on_load`] runs.
    ///
    /// After a content update the resource is migrated like a component's field: links and names follow renames, a new
    /// member gets its default, and a value that no longer fits is dropped with a warning. Like any resource, it ends
    /// when its world is left, and [`Game::hash`](crate::Game::hash) does not cover it.
    ///
    /// # Panics
    /// If the system already saves a value. Put all of its saved state into one `T`.
    #[track_caller]
    pub fn saved_resource<T: Field + Storable>(self) -> Self {
        let setup = self.on_save::<T>(|resource, _| resource.to_value());
        let schema = FieldSchema::new(&setup.0.schema.name, T::field_type());
        setup.0.saved_resource = Some(SavedResource {
            schema: FieldSchema { default: T::default().to_value(), ..schema },
            restore: |resources, value| resources.put(Arc::new(T::from_value(value).unwrap_or_default())),
        });
        setup
    }

    /// Stores a value computed from the resource `T` in saved games, for [`SystemSetup::on_load`] to rebuild `T` from.
    /// Entities in the value follow content updates as links do. If `T` is a [`Field`], [`SystemSetup::saved_resource`]
    /// is simpler.
    ///
    /// # Panics
    /// If the system already saves a value.
    #[track_caller]
    pub fn on_save<T: Storable>(self, save: fn(&T, &World) -> Value) -> Self {
        assert!(
            self.0.on_save.is_none(),
            "the system `{}` already saves a resource; put both into one struct",
            self.0.schema.name
        );
        self.0.on_save = Some(Box::new(move |resources, world| Some(save(resources.get()?, world))));
        self
    }

    /// Runs instead of `on_start` when a world in which the system had started is loaded, to rebuild its resources.
    /// It gets the value of [`SystemSetup::on_save`], or null.
    pub fn on_load(self, load: fn(&mut Context<'_>, &Value)) -> Self {
        self.0.on_load = Some(load);
        self
    }

    /// Caches the whole resource `T` in saved games, so that a load resumes bit for bit. A load that uses the cache
    /// skips [`SystemSetup::on_load`].
    ///
    /// The cache is best effort: it is left out when it is large, and ignored once the engine or the content has
    /// changed. For state that must survive, use [`SystemSetup::saved_resource`] or [`SystemSetup::on_save`].
    pub fn cache_for_exact_resume<T: Storable + serde::Serialize + serde::de::DeserializeOwned>(self) -> Self {
        self.0.resume_cache = Some(ResourceSerializer {
            store: |resources, max_bytes| {
                let write = |resource: &T| Ok(postcard::to_slice(resource, &mut vec![0; max_bytes])?.to_vec());
                resources.get::<T>().map(write).transpose()
            },
            restore: |resources, bytes| resources.put(Arc::new(postcard::from_bytes::<T>(bytes).unwrap_or_default())),
        });
        self
    }

    fn with_default(self, name: &str, default: Value) -> Self {
        for field in &mut self.0.schema.fields {
            if field.name == name {
                field.default = default.clone();
            }
        }
        self
    }
}
