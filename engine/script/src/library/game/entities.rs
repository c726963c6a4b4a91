//! An entity's components, tags and tree, and finding, creating and despawning entities.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{self, Name, Value};
use weft_sim::{CreateError, instantiate, spawn_blank};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const ENTITY: (&str, ValueKind) = ("entity", Entity);
const COMPONENT: (&str, ValueKind) = ("component", Named(NamedKind::Component));
const TAG: (&str, ValueKind) = ("tag", Named(NamedKind::Tag));
/// For each entity that `create` makes.
const SPAWN_COST: usize = 400;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Entities");
    table.method(
        "has",
        &[ENTITY, ("component", Named(NamedKind::OptionalComponent))],
        Bool,
        "Whether the entity has the component. It is false for one that the project does not define, so an add-on can test for another add-on's component.",
        |call, args| {
            let entity = args.entity(0)?;
            call.with_member(args.text(1)?, |call, member| {
                Ok(member.component.is_some_and(|component| call.world().has_component_id(entity, component)))
            })
        },
    );
    table
        .method(
            "add",
            &[ENTITY, COMPONENT, ("fields", Fields)],
            Unit,
            "Adds the component, and the components that it requires. If the entity has the component already, it is reset.",
            |call, args| {
                let fields = call.stored_record(args.value(2))?;
                call.add_component(args.entity(0)?, args.text(1)?, &fields, true)
            },
        )
        .optional(1);
    table.method("remove", &[ENTITY, COMPONENT], Unit, "Removes the component.", |call, args| {
        call.remove_component(args.entity(0)?, args.text(1)?)
    });
    table.method("has_tag", &[ENTITY, TAG], Bool, "Whether the entity has the tag.", |call, args| {
        Ok(call.world().has_tag(args.entity(0)?, args.text(1)?))
    });
    table.method(
        "tag",
        &[ENTITY, ("tag", Named(NamedKind::GivenTag))],
        Unit,
        "Gives the entity a tag.",
        |call, args| set_tag(call, &args, true),
    );
    table.method("untag", &[ENTITY, TAG], Unit, "Takes a tag away.", |call, args| set_tag(call, &args, false));
    table.method(
        "child",
        &[ENTITY, ("name", Named(NamedKind::Child))],
        OptionalEntity,
        "The child whose id ends in `name`, or `()`.",
        |call, args| {
            let (world, name) = (call.world(), args.text(1)?);
            let children = world.children(args.entity(0)?);
            let is_named = |child: &_| world.id(*child).is_some_and(|id| id.rsplit('/').next() == Some(name));
            let index = children.iter().position(is_named);
            let (child, searched) = (index.map(|index| children[index]), index.unwrap_or(children.len()));
            call.spend(10 + 10 * searched)?;
            Ok(child)
        },
    );
    table.method(
        "to_world",
        &[ENTITY, ("point", Vec2)],
        Vec2,
        "Where a point of the entity's own frame, such as a child's `transform.position`, lies in the world.",
        |call, args| Ok(call.world().global_transform(args.entity(0)?).apply(args.point(1)?)),
    );
    table.method("to_local", &[ENTITY, ("point", Vec2)], Vec2, "The reverse of `to_world`.", |call, args| {
        Ok(call.world().global_transform(args.entity(0)?).unapply(args.point(1)?))
    });
    table.method(
        "set_parent",
        &[ENTITY, ("parent", OptionalEntity)],
        Unit,
        "Moves the entity in the tree. It keeps its local transform. `()` makes it a root.",
        |call, args| set_parent(call, args.entity(0)?, args.optional_entity(1)),
    );
    table.method(
        "despawn",
        &[ENTITY],
        Unit,
        "Removes the entity and its children, once the present message has been handled.",
        |call, args| {
            let entity = args.entity(0)?;
            call.check_writable(entity)?;
            call.defer(move |context| context.commands.despawn(entity))
        },
    );
    table.function(
        "entity",
        &[("id", Named(NamedKind::Id))],
        OptionalEntity,
        "The entity with the id, or `()`.",
        |call, args| Ok(call.context()?.world.find(args.text(0)?)),
    );
    table.function("tagged", &[TAG], Entities, "An array of the entities with the tag.", |call, args| {
        call.spend(10 + call.context()?.world.entity_count() / 64)?;
        Ok(call.world().tagged(args.text(0)?).collect::<ScriptValue>())
    });
    table
        .function(
            "create",
            &[("type", Named(NamedKind::Type)), ("position", Vec2), ("components", Components), ("parent", OptionalEntity)],
            Entity,
            "Spawns an entity and returns it. `components` maps each component to its field values, or to `()` to leave the component out.",
            create,
        )
        .optional(2);
    table
        .function(
            "create_blank",
            &[("position", Vec2), ("components", Components), ("parent", OptionalEntity)],
            Entity,
            "Like `create`, for an entity of no type.",
            |call, args| {
                let position = args.point(0)?;
                spawn(call, &args, 1, |world| spawn_blank(world, position))
            },
        )
        .optional(2);
}

fn set_tag(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, is_wanted: bool) -> ScriptResult<()> {
    let (entity, tag) = (args.entity(0)?, Name::from(&**args.text(1)?));
    call.check_writable(entity)?;
    let had = call.world().has_tag(entity, &tag);
    if had == is_wanted {
        return Ok(());
    }
    // A tag that no entity has had takes a column, which each despawn then looks at.
    call.spend(if call.world().tagged(&tag).next().is_some() { 20 } else { 500 })?;
    let set = move |world: &mut World, has: bool| if has { world.tag(entity, &tag) } else { world.untag(entity, &tag) };
    set(call.context_mut()?.world, is_wanted);
    call.on_rollback(move |world| set(world, had))
}

fn set_parent(
    call: &mut ScriptCall<'_, '_>,
    entity: schema::Entity,
    parent: Option<schema::Entity>,
) -> ScriptResult<()> {
    call.check_writable(entity)?;
    let world = call.world();
    let former = world.parent(entity);
    let siblings = former.map_or(std::slice::from_ref(&entity), |former| world.children(former));
    let with_later_siblings: Vec<_> = siblings.iter().copied().skip_while(|&child| child != entity).collect();
    let depth = parent.map_or(0, |parent| world.lineage(parent).count());
    call.spend(50 + siblings.len() / 4 + 4 * (with_later_siblings.len() + depth))?;
    let world = &mut *call.context_mut()?.world;
    if world.find(GAME_ID) == Some(entity) || !world.set_parent(entity, parent) {
        return Err(Failure::InvalidParent.into());
    }
    // The entity's later siblings are attached again too, which restores the order of the children.
    call.on_rollback(move |world| {
        for child in with_later_siblings {
            if world.set_parent(child, None) {
                world.set_parent(child, former);
            }
        }
    })
}

fn create(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<schema::Entity> {
    let (content, type_name, position) = (call.content()?, args.text(0)?, args.point(1)?);
    content.entity_type(type_name).ok_or_else(|| Failure::unknown(NamedKind::Type, type_name))?;
    spawn(call, &args, 2, |world| instantiate(world, content, type_name, position))
}

/// Makes an entity with `make`. Its components are the argument at `index`, and its parent is the next.
fn spawn(
    call: &mut ScriptCall<'_, '_>,
    args: &ScriptArgs<'_>,
    index: usize,
    make: impl FnOnce(&mut World) -> Result<schema::Entity, CreateError>,
) -> ScriptResult<schema::Entity> {
    let components = call.stored_record(args.value(index))?;
    let world = &mut *call.context_mut()?.world;
    let spawn_count = world.spawn_count;
    let entity = make(world).map_err(ScriptError::new)?;
    world.set_parent(entity, args.optional_entity(index + 1));
    let spawned = world.subtree(entity);
    call.memory.created.insert(entity);
    call.on_rollback(move |world| {
        world.despawn(entity);
        world.spawn_count = spawn_count;
    })?;
    call.spend(SPAWN_COST * spawned.len())?;
    for (name, data) in components.iter() {
        match data {
            Value::Record(data) => call.add_component(entity, name, data, false)?,
            Value::Null => call.remove_component(entity, name)?,
            _ => return Err(Failure::ExpectedFields(name.clone()).into()),
        }
    }
    call.defer(move |context| context.send_start(spawned, &weft_sim::Message::new("start")))?;
    Ok(entity)
}
