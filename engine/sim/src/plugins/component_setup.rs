//! The builder that adds handlers and checks to a registered component.

use std::marker::PhantomData;
use std::sync::Arc;

use weft_content::Check;
use weft_data::schema::{Component, Entity, Name};

use super::types::{Context, Handler, Registry};
use crate::messages::audience::AudienceFn;
use crate::messages::message::Message;

/// Adds behaviour and checks to a component.
pub struct ComponentSetup<'a, C> {
    pub(crate) registry: &'a mut Registry,
    pub(crate) component: PhantomData<C>,
}

impl<C: Component> ComponentSetup<'_, C> {
    /// Handles a message as built-in behaviour: after logical components, and only if none cancelled it.
    pub fn on(self, message: &str, handler: fn(&mut Context<'_>, Entity, &mut Message)) -> Self {
        self.add(Handler::new(Some(C::NAME.into()), Some(message.into()), None, handler))
    }

    /// Handles a message only if a logical component of the entity cancelled it, for example to undo its effect.
    pub fn on_cancelled(self, message: &str, handler: fn(&mut Context<'_>, Entity, &mut Message)) -> Self {
        let handler = Handler::new(Some(C::NAME.into()), Some(message.into()), None, handler);
        self.add(Handler { is_for_cancelled: true, ..handler })
    }

    /// Makes `C` a logical component: `handler` sees every message, and may change or cancel it. Higher priorities run
    /// first.
    pub fn logic(self, priority: i64, handler: fn(&mut Context<'_>, Entity, &mut Message)) -> Self {
        self.add(Handler::new(Some(C::NAME.into()), None, Some(priority), handler))
    }

    /// Says which holders of `C` listen for a message, for the handlers added so far. Broadcasts such as `tick` then
    /// skip the other holders, and physics does not search for their touches.
    ///
    /// This only saves work. `filter` must list every holder that would react, and a handler must still check the
    /// messages that it gets.
    pub fn narrow_audience(self, filter: AudienceFn) -> Self {
        for handler in &mut self.registry.handlers {
            if handler.component.as_deref() == Some(C::NAME) {
                handler.narrow_audience = Some(filter);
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

    /// Ties fields to a world. A traveller leaves their values behind, and takes those of the entity that it replaces,
    /// or else of its type. Values that play has changed go along.
    pub fn world_fields(self, fields: &'static [&'static str]) -> Self {
        self.registry.world_fields.push((C::NAME.into(), fields));
        self
    }

    /// Makes the holders of `C` and their children ignore the [`Clock`](crate::Clock), unless a
    /// [`RealTime`](crate::RealTime) says otherwise.
    pub fn ignores_clock(self) -> Self {
        self.registry.real_time_components.push(C::NAME.into());
        self
    }

    /// Declares the actions that the code of `C` reads, so that a touch screen shows controls for them. An action in a
    /// field with the hint `Action` needs no declaration.
    pub fn reads_actions(self, actions: &[&str]) -> Self {
        let used = self.registry.input_uses.entry(C::NAME.into()).or_default();
        used.actions.extend(actions.iter().map(Name::new));
        self
    }

    /// Asks for [`Input::typed`](crate::Input::typed) in each world that has a `C`. Keys still press their actions.
    pub fn reads_typing(self) -> Self {
        self.registry.input_uses.entry(C::NAME.into()).or_default().reads_typing = true;
        self
    }

    fn add(self, handler: Handler) -> Self {
        self.registry.handlers.push(handler);
        self
    }
}

impl Handler {
    /// A handler written in Rust, for uncancelled messages.
    pub(crate) fn new(
        component: Option<Name>,
        message: Option<Name>,
        priority: Option<i64>,
        run: fn(&mut Context<'_>, Entity, &mut Message),
    ) -> Self {
        Self {
            component,
            message,
            priority,
            except: Vec::new(),
            is_for_cancelled: false,
            narrow_audience: None,
            run: Arc::new(run),
        }
    }
}
