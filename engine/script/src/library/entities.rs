//! Script access to entities: their members, tags and tree, and finding, creating and despawning them.

use glam::Vec2;
use rhai::{Dynamic, Module};
use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Value};
use weft_sim::{Message, Origin, instantiate};

use crate::runtime::bind::{DynamicMembers, register_fn, register_indexers};
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{
    entities_to_script, entity_to_script, finite_point, from_script, optional_entity, record,
};
use crate::runtime::error::{RhaiResult, ScriptError};
use crate::runtime::handles::ComponentHandle;

impl DynamicMembers for Entity {
    fn get(&self, call: &mut HandlerCall, name: &str) -> Result<Dynamic, ScriptError> {
        call.member(*self, name)
    }

    fn set(&self, call: &mut HandlerCall, name: &str, value: &Dynamic) -> Result<(), ScriptError> {
        call.set_member(*self, name, value)
    }
}

pub(super) fn register(module: &mut Module) {
    module.set_custom_type::<Entity>("entity");
    register_indexers::<Entity>(module);
    register_fn(module, "==", |one: Entity, other: Entity| one == other);
    register_fn(module, "!=", |one: Entity, other: Entity| one != other);
    for (operator, answer) in [("==", false), ("!=", true)] {
        register_fn(module, operator, move |_: Entity, (): ()| answer);
        register_fn(module, operator, move |(): (), _: Entity| answer);
    }
    for name in ["to_string", "to_debug"] {
        register_fn(module, name, |entity: &mut Entity| with_call(|call| Ok(call.id(*entity).to_string())));
    }

    register_fn(module, "child", |entity: &mut Entity, name: &str| {
        with_call(|call| Ok(entity_to_script(call.child(*entity, name))))
    });
    register_fn(module, "has_tag", |entity: &mut Entity, tag: &str| {
        with_call(|call| Ok(call.world.has_tag(*entity, tag)))
    });
    register_fn(module, "tag", |entity: &mut Entity, tag: &str| with_call(|call| call.set_tag(*entity, tag, true)));
    register_fn(module, "untag", |entity: &mut Entity, tag: &str| with_call(|call| call.set_tag(*entity, tag, false)));
    register_fn(module, "set_parent", |entity: &mut Entity, parent: Dynamic| {
        with_call(|call| call.set_parent(*entity, optional_entity(&parent)?))
    });
    register_fn(module, "despawn", |&mut entity: &mut Entity| {
        with_call(|call| {
            call.check_writable(entity)?;
            call.defer(move |context| context.commands.despawn(entity));
            Ok(())
        })
    });

    register_fn(module, "entity", find_entity);
    register_fn(module, "tagged", |tag: &str| with_call(|call| Ok(entities_to_script(call.world.tagged(tag)))));
    register_fn(module, "create", |name: &str, position: Vec2| {
        with_call(|call| call.create(name, position, &Dynamic::UNIT, None))
    });
    register_fn(module, "create", |name: &str, position: Vec2, components: Dynamic| {
        with_call(|call| call.create(name, position, &components, None))
    });
    register_fn(module, "create", |name: &str, position: Vec2, components: Dynamic, parent: Dynamic| {
        with_call(|call| call.create(name, position, &components, optional_entity(&parent)?))
    });
}

pub(crate) fn find_entity(id: &str) -> RhaiResult<Dynamic> {
    with_call(|call| Ok(entity_to_script(call.world.find(id))))
}

impl HandlerCall {
    /// A component that the entity lacks is `()`, but a name that no component has is an error.
    fn member(&self, entity: Entity, name: &str) -> Result<Dynamic, ScriptError> {
        Ok(match name {
            "id" => self.id(entity).as_str().into(),
            "parent" => entity_to_script(self.world.parent(entity)),
            "children" => entities_to_script(
                self.world.children(entity).iter().copied().filter(|&child| !self.world.is_generated(child)),
            )
            .into(),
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
    fn set_member(&mut self, entity: Entity, name: &str, value: &Dynamic) -> Result<(), ScriptError> {
        if value.read_lock::<ComponentHandle>().is_some_and(|handle| {
            handle.entity == entity
                && (handle.name == name || self.schema(name).is_ok_and(|schema| schema.name == handle.name))
        }) {
            return Ok(());
        }
        // Other members are written back too. `children` may differ by then, if the call moved a child in the tree.
        if name == "children" && value.is_array()
            || from_script(&self.member(entity, name)?, &self.world)? == from_script(value, &self.world)?
        {
            return Ok(());
        }
        match name {
            "parent" => Err(ScriptError::ReadOnlyParent),
            "id" | "children" | "world_position" | "type" => Err(ScriptError::ReadOnly(name.into())),
            _ => self.add_component(entity, name, &record(value, &self.world)?, true),
        }
    }

    fn child(&self, entity: Entity, name: &str) -> Option<Entity> {
        self.world.children(entity).iter().copied().find(|&child| self.id(child).rsplit('/').next() == Some(name))
    }

    fn set_tag(&mut self, entity: Entity, tag: &str, is_wanted: bool) -> Result<(), ScriptError> {
        self.check_writable(entity)?;
        let had = self.world.has_tag(entity, tag);
        let tag = Name::from(tag);
        let set = move |world: &mut World, has: bool| {
            if has { world.tag(entity, &tag) } else { world.untag(entity, &tag) }
        };
        set(&mut self.world, is_wanted);
        self.on_rollback(move |world| set(world, had));
        Ok(())
    }

    fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> Result<(), ScriptError> {
        self.check_writable(entity)?;
        let former = self.world.parent(entity);
        let with_later_siblings: Vec<_> = former.map_or(vec![entity], |former| {
            self.world.children(former).iter().copied().skip_while(|&child| child != entity).collect()
        });
        if self.id(entity) == GAME_ID || !self.world.set_parent(entity, parent) {
            return Err(ScriptError::InvalidParent);
        }
        // The entity's later siblings are attached again too, which restores the order of the children.
        self.on_rollback(move |world| {
            for child in with_later_siblings {
                if world.set_parent(child, None) {
                    world.set_parent(child, former);
                }
            }
        });
        Ok(())
    }

    fn create(
        &mut self,
        type_name: &str,
        position: Vec2,
        components: &Dynamic,
        parent: Option<Entity>,
    ) -> Result<Entity, ScriptError> {
        let spawn_count = self.world.spawn_count;
        let entity = instantiate(&mut self.world, &self.program, type_name, finite_point(position)?)
            .map_err(ScriptError::engine)?;
        self.on_rollback(move |world| {
            world.despawn(entity);
            world.spawn_count = spawn_count;
        });
        self.created.insert(entity);
        self.world.set_parent(entity, parent);
        for (name, data) in record(components, &self.world)?.iter() {
            match data {
                Value::Record(data) => self.add_component(entity, name, data, false)?,
                Value::Null => self.remove_component(entity, name)?,
                _ => return Err(ScriptError::ExpectedFields(name.clone())),
            }
        }
        let spawned = self.world.subtree(entity);
        self.defer(move |context| context.send_start(spawned, &Message::new("start")));
        Ok(entity)
    }
}
