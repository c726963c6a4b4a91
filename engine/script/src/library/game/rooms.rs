//! Taking an entity to another place or world, and what the ready-made doors and checkpoints need besides.

use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::schema::{Component as _, Name, Value};
use weft_features::physics::Collider;
use weft_features::{arrival_offset, heroes, room_area, world_extent};
use weft_sim::{Origin, SourceCache, TravelTarget, WorldChange, record_to_add};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const ENTITY: (&str, ValueKind) = ("entity", Entity);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Rooms");
    table
        .function(
            "travel",
            &[ENTITY, ("world", Named(NamedKind::World)), ("place", Any)],
            Unit,
            "Like `goto_world`, but the entity and all heroes go along, even if they are no travellers. `place` is an id or a position there.",
            travel,
        )
        .optional(1);
    table.function(
        "teleport",
        &[ENTITY, ("position", Vec2)],
        Unit,
        "Moves any entity to a position in the running world, after the tick. It gets no `touch` for what it overlaps there.",
        |call, args| {
            let (entity, point) = (args.entity(0)?, args.point(1)?);
            call.spend(100)?;
            call.defer(move |context| context.teleport(entity, point))
        },
    );
    table.function(
        "teleport",
        &[ENTITY, ("place", Entity)],
        Unit,
        "Moves it to another entity. A platformer's feet come no lower than that entity's collider.",
        |call, args| {
            let (entity, place) = (args.entity(0)?, args.entity(1)?);
            call.spend(200)?;
            let (world, pose) = (call.world(), call.world().global_transform(place));
            let point = pose.position + arrival_offset(world, entity, world.get(place), pose);
            call.defer(move |context| context.teleport(entity, point))
        },
    );
    table.function(
        "world_extent",
        &[],
        Any,
        "The box around the world's tiles, the colliders that neither fall nor fly, and its place on a map with open edges, as `#{ min, max }`. It is `()` if there is none of these.",
        extent,
    );
    table.method(
        "give",
        &[ENTITY, ("component", Named(NamedKind::Component))],
        Unit,
        "Adds the component to any entity that lacks it, when the handler ends.",
        give,
    );
    table.method(
        "authored",
        &[ENTITY, ("component", Named(NamedKind::OptionalComponent))],
        Any,
        "The fields that the entity's files give the component, as a map, or `()` if they do not give it that component.",
        authored,
    );
}

fn travel(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<()> {
    let (entity, name) = (args.entity(0)?, args.text(1)?);
    let world = call.content()?.world(name).ok_or_else(|| Failure::unknown(NamedKind::World, name))?.0.clone();
    let target = match args.value(2) {
        ScriptValue::Unit => TravelTarget::Entrance,
        ScriptValue::Text(id) if id.is_empty() => TravelTarget::Entrance,
        ScriptValue::Text(id) => {
            let place = call.content()?.worlds.get(&world).and_then(|world| world.entities.get(id));
            let collider = place.and_then(|place| place.component(Collider::NAME)).map(Collider::from_record);
            let pose = place.and_then(|place| place.component(Transform::NAME)).map(Transform::from_record);
            let offset = arrival_offset(call.world(), entity, collider.as_ref(), pose.unwrap_or_default());
            TravelTarget::Entity(Name::from(&***id), offset)
        }
        _ => TravelTarget::Point(args.point(2)?),
    };
    call.spend(100 + call.context()?.world.entity_count())?;
    call.defer(move |context| {
        let mut companions = heroes(context.world);
        companions.push(entity);
        context.change_world(WorldChange::Travel { world, target, companions });
    })
}

fn extent(call: &mut ScriptCall<'_, '_>, _: ScriptArgs<'_>) -> ScriptResult {
    call.spend(50 + 4 * call.context()?.world.entity_count())?;
    let content = call.content()?;
    let spec = content.worlds.get(call.context()?.world_name());
    let open = spec.filter(|spec| spec.map.as_ref().is_some_and(|map| map.open_edges));
    let on_map = open.map(|spec| room_area(spec, content.game.view));
    let area = world_extent(call.world()).into_iter().chain(on_map).reduce(Rect::union);
    Ok(area.map_or(ScriptValue::Unit, |area| ScriptValue::map([("min", area.min.into()), ("max", area.max.into())])))
}

fn give(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<()> {
    let entity = args.entity(0)?;
    let schema = call.schema(args.text(1)?)?.clone();
    record_to_add(call.world(), entity, &schema, false).map_err(ScriptError::new)?;
    call.spend(300)?;
    let current = call.handler()?.message.clone();
    call.defer(move |context| {
        let schemas = &context.content().schemas;
        let world = &mut *context.world;
        let Ok(Some(record)) = record_to_add(world, entity, &schema, false) else { return };
        if !world.contains(entity) {
            return;
        }
        world.remove_component(entity, schema.root_base());
        world.insert_component(entity, &schema.name, &record);
        let present: Vec<_> = world.schemas_of(entity).map(|held| held.name.clone()).collect();
        let required = schemas.missing_requirements(&present);
        for required in &required {
            world.insert_component(entity, &required.name, &required.defaults());
        }
        for added in std::iter::once(&schema).chain(required) {
            context.start_component(entity, added, &current);
        }
    })
}

fn authored(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult {
    let (entity, component, content) = (args.entity(0)?, args.text(1)?, call.content()?);
    call.spend(400 * call.world().subtree(entity).len())?;
    let world = call.world();
    let source = world.get::<Origin>(entity).zip(world.id(entity));
    let spec = source.and_then(|(origin, id)| SourceCache::new(content).find(&origin.source, &id));
    let Some(mut fields) = spec.and_then(|(_, spec)| spec.component_as(component, &content.schemas).cloned()) else {
        return Ok(ScriptValue::Unit);
    };
    fields.visit_references(&mut |link| world.bind(link));
    call.load(Value::Record(fields))
}
