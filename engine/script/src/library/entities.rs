//! What scripts can do with an entity and its components.

use std::sync::Arc;

use glam::Vec2;
use rhai::{Dynamic, Module};
use weft_content::suggestion;
use weft_data::schema::{Entity, Name, Record, Schema, Value};
use weft_sim::{Message, Origin, create};

use crate::call::{Call, Members, Outcome, function, indexers, with};
use crate::convert::{finite_point, from_script, handle, handles, optional_entity, record, to_script};

/// One component of one entity: what `this.health` is.
#[derive(Clone, PartialEq)]
pub(crate) struct ComponentHandle {
    pub entity: Entity,
    pub name: Name,
}

impl Members for Entity {
    fn get(&self, call: &mut Call, name: &str) -> Result<Dynamic, String> {
        call.member(*self, name)
    }

    fn set(&self, call: &mut Call, name: &str, value: &Dynamic) -> Result<(), String> {
        call.set_member(*self, name, value)
    }
}

impl Members for ComponentHandle {
    fn get(&self, call: &mut Call, field: &str) -> Result<Dynamic, String> {
        Ok(to_script(&call.field(self.entity, &self.name, field)?, &call.world))
    }

    fn set(&self, call: &mut Call, field: &str, value: &Dynamic) -> Result<(), String> {
        call.set_field(self.entity, &self.name, field, &from_script(value, &call.world)?)
    }
}

pub(crate) fn register(module: &mut Module) {
    module.set_custom_type::<Entity>("entity").set_custom_type::<ComponentHandle>("component");
    indexers::<Entity>(module);
    indexers::<ComponentHandle>(module);
    function(module, "==", |one: Entity, other: Entity| one == other);
    function(module, "!=", |one: Entity, other: Entity| one != other);
    for (operator, answer) in [("==", false), ("!=", true)] {
        function(module, operator, move |_: Entity, (): ()| answer);
        function(module, operator, move |(): (), _: Entity| answer);
    }
    for name in ["to_string", "to_debug"] {
        function(module, name, |entity: &mut Entity| with(|call| Ok(call.id(*entity).to_string())));
    }

    function(module, "child", |entity: &mut Entity, name: &str| with(|call| Ok(handle(call.child(*entity, name)))));
    function(module, "has", |entity: &mut Entity, name: &str| {
        with(|call| {
            Ok(call.program.schemas.get(name).is_some_and(|schema| call.world.has_component(*entity, &schema.name)))
        })
    });
    function(module, "has_tag", |entity: &mut Entity, tag: &str| with(|call| Ok(call.world.has_tag(*entity, tag))));
    function(module, "add", |entity: &mut Entity, name: &str| {
        with(|call| call.add(*entity, name, &Record::default(), true))
    });
    function(module, "add", |entity: &mut Entity, name: &str, data: Dynamic| {
        with(|call| call.add(*entity, name, &record(&data, &call.world)?, true))
    });
    function(module, "remove", |entity: &mut Entity, name: &str| with(|call| call.remove(*entity, name)));
    function(module, "tag", |entity: &mut Entity, tag: &str| with(|call| call.set_tag(*entity, tag, true)));
    function(module, "untag", |entity: &mut Entity, tag: &str| with(|call| call.set_tag(*entity, tag, false)));
    function(module, "set_parent", |entity: &mut Entity, parent: Dynamic| {
        with(|call| call.set_parent(*entity, optional_entity(&parent)?))
    });
    function(module, "despawn", |&mut entity: &mut Entity| {
        with(|call| call.may_write(entity).map(|()| call.later(move |context| context.commands.despawn(entity))))
    });

    function(module, "entity", find);
    function(module, "tagged", |tag: &str| with(|call| Ok(handles(call.world.tagged(tag)))));
    function(module, "create", |name: &str, position: Vec2| {
        with(|call| call.create(name, position, &Dynamic::UNIT, None))
    });
    function(module, "create", |name: &str, position: Vec2, components: Dynamic| {
        with(|call| call.create(name, position, &components, None))
    });
    function(module, "create", |name: &str, position: Vec2, components: Dynamic, parent: Dynamic| {
        with(|call| call.create(name, position, &components, optional_entity(&parent)?))
    });
}

pub(crate) fn find(id: &str) -> Outcome<Dynamic> {
    with(|call| Ok(handle(call.world.find(id))))
}

impl Call {
    fn schema(&self, name: &str) -> Result<&Arc<Schema>, String> {
        let schemas = &self.program.schemas;
        schemas.get(name).ok_or_else(|| {
            format!("there is no component `{name}`{}", suggestion(name, schemas.iter().map(|schema| &schema.name)))
        })
    }

    /// A component that the entity lacks is `()`, but a name that no component has is an error.
    fn member(&self, entity: Entity, name: &str) -> Result<Dynamic, String> {
        Ok(match name {
            "id" => self.id(entity).as_str().into(),
            "parent" => handle(self.world.parent(entity)),
            "children" => {
                handles(self.world.children(entity).iter().copied().filter(|&child| !self.world.is_generated(child)))
                    .into()
            }
            "world_position" => Dynamic::from(self.world.global_transform(entity).position),
            "type" if self.program.schemas.get(name).is_none() => self
                .world
                .get::<Origin>(entity)
                .and_then(|origin| origin.type_name.as_deref())
                .map_or(Dynamic::UNIT, Into::into),
            _ => {
                let name = self.schema(name)?.name.clone();
                if self.world.has_component(entity, &name) {
                    Dynamic::from(ComponentHandle { entity, name })
                } else {
                    Dynamic::UNIT
                }
            }
        })
    }

    /// After `this.a.b = c`, Rhai writes `this.a` back. That changes nothing, and must need no right to write.
    fn set_member(&mut self, entity: Entity, name: &str, value: &Dynamic) -> Result<(), String> {
        if value.read_lock::<ComponentHandle>().is_some_and(|handle| {
            handle.entity == entity
                && (handle.name == name || self.schema(name).is_ok_and(|schema| schema.name == handle.name))
        }) {
            return Ok(());
        }
        // What was reached through these may have been moved in the tree by the very call that writes it back.
        if name == "children" && value.is_array()
            || from_script(&self.member(entity, name)?, &self.world)? == from_script(value, &self.world)?
        {
            return Ok(());
        }
        match name {
            "parent" => Err("`parent` is read only; use `set_parent`".into()),
            "id" | "children" | "world_position" | "type" => Err(format!("`{name}` is read only")),
            _ => self.add(entity, name, &record(value, &self.world)?, true),
        }
    }

    fn field(&self, entity: Entity, component: &str, field: &str) -> Result<Value, String> {
        self.world.field(entity, component, field).ok_or_else(|| self.why_no_field(component, field))
    }

    fn why_no_field(&self, component: &str, field: &str) -> String {
        match self.schema(component) {
            Ok(schema) if schema.field(field).is_none() => {
                format!(
                    "`{component}` has no field `{field}`{}",
                    suggestion(field, schema.fields.iter().map(|field| &field.name))
                )
            }
            _ => format!("the entity has no `{component}`"),
        }
    }

    fn set_field(&mut self, entity: Entity, component: &Name, field: &str, value: &Value) -> Result<(), String> {
        let stored =
            self.world.stored_field(entity, component, field).ok_or_else(|| self.why_no_field(component, field))?;
        let before = self.world.without_gone_links(stored.clone());
        if before == *value {
            return Ok(());
        }
        if let Err(refusal) = self.may_write(entity) {
            // A colour or record that was only read comes back in another form.
            let converted = self.schema(component)?.field(field).and_then(|(_, field)| field.convert(value));
            return if converted == Some(before) { Ok(()) } else { Err(refusal) };
        }
        if !self.world.set_field(entity, component, field, value) {
            return Err(format!("`{component}.{field}` cannot be {}", value.to_json()));
        }
        let (component, field) = (component.clone(), Name::from(field));
        self.on_failure(move |world| _ = world.set_field(entity, &component, &field, &stored));
        Ok(())
    }

    fn child(&self, entity: Entity, name: &str) -> Option<Entity> {
        self.world.children(entity).iter().copied().find(|&child| self.id(child).rsplit('/').next() == Some(name))
    }

    /// Adds a component and what it requires. One that is there starts over from its defaults if `is_fresh`.
    fn add(&mut self, entity: Entity, name: &str, data: &Record, is_fresh: bool) -> Result<(), String> {
        self.may_write(entity)?;
        let named = self.schema(name)?.clone();
        let family = named.bases.last().unwrap_or(&named.name);
        let held = self.world.schemas_of(entity).find(|held| held.serves_as(family)).cloned();
        let values = held.as_ref().and_then(|held| self.world.stored_component(entity, &held.name)).unwrap_or_default();
        let replacement = match &held {
            _ if named.is_abstract => return Err(format!("`{name}` is abstract; add a component that extends it")),
            Some(held) if held.name == named.name => is_fresh.then(|| named.defaults()),
            Some(held) if held.serves_as(&named.name) => None,
            Some(held) if named.serves_as(&held.name) => Some(named.convert(&values)),
            Some(held) => {
                return Err(format!(
                    "`{name}` and `{}` both extend `{family}`, so an entity can have only one",
                    held.name
                ));
            }
            None => Some(named.defaults()),
        };
        if let Some(record) = replacement {
            self.remove(entity, family)?;
            self.insert(entity, &named.name, &record);
            let program = self.program.clone();
            let present: Vec<_> = self.world.schemas_of(entity).map(|schema| schema.name.clone()).collect();
            program
                .schemas
                .missing_requirements(&present)
                .into_iter()
                .for_each(|required| self.insert(entity, &required.name, &required.defaults()));
        }
        data.iter().try_for_each(|(field, value)| self.set_field(entity, &named.name, field, value))
    }

    fn insert(&mut self, entity: Entity, name: &Name, record: &Record) {
        self.world.insert_component(entity, name, record);
        let name = name.clone();
        self.on_failure(move |world| _ = world.remove_component(entity, &name));
    }

    fn remove(&mut self, entity: Entity, name: &str) -> Result<(), String> {
        self.may_write(entity)?;
        let name = self.schema(name)?.name.clone();
        let held = self.world.schemas_of(entity).find(|held| held.serves_as(&name)).map(|held| held.name.clone());
        if let Some((held, record)) =
            held.and_then(|held| Some((held.clone(), self.world.stored_component(entity, &held)?)))
        {
            self.world.remove_component(entity, &held);
            self.on_failure(move |world| world.insert_component(entity, &held, &record));
        }
        Ok(())
    }

    fn set_tag(&mut self, entity: Entity, tag: &str, is_wanted: bool) -> Result<(), String> {
        self.may_write(entity)?;
        let (had, tag) = (self.world.has_tag(entity, tag), Name::from(tag));
        let set = move |world: &mut weft_data::ecs::World, has: bool| {
            if has { world.tag(entity, &tag) } else { world.untag(entity, &tag) }
        };
        set(&mut self.world, is_wanted);
        self.on_failure(move |world| set(world, had));
        Ok(())
    }

    fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> Result<(), String> {
        self.may_write(entity)?;
        let former = self.world.parent(entity);
        let from_it_on: Vec<_> = former.map_or(vec![entity], |former| {
            self.world.children(former).iter().copied().skip_while(|&child| child != entity).collect()
        });
        if self.id(entity) == weft_content::GAME_ID || !self.world.set_parent(entity, parent) {
            return Err("`game` can have no parent, and no entity can lie below itself".into());
        }
        // Its later siblings are attached again too, which restores their order.
        self.on_failure(move |world| {
            from_it_on
                .into_iter()
                .for_each(|child| _ = world.set_parent(child, None) && world.set_parent(child, former))
        });
        Ok(())
    }

    fn create(
        &mut self,
        type_name: &str,
        position: Vec2,
        components: &Dynamic,
        parent: Option<Entity>,
    ) -> Result<Entity, String> {
        let numbered = self.world.spawn_count;
        let entity = create(&mut self.world, &self.program, type_name, finite_point(position)?)?;
        self.on_failure(move |world| {
            world.despawn(entity);
            world.spawn_count = numbered;
        });
        self.created.insert(entity);
        self.world.set_parent(entity, parent);
        for (name, data) in record(components, &self.world)?.iter() {
            match data {
                Value::Record(data) => self.add(entity, name, data, false)?,
                Value::Null => self.remove(entity, name)?,
                _ => return Err(format!("`{name}` needs a map of fields, or () to leave it out")),
            }
        }
        let made = self.world.subtree(entity);
        self.later(move |context| context.start(made, &Message::new("start")));
        Ok(entity)
    }
}
