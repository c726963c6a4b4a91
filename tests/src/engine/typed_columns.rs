//! Components made in JSON, by name and by id.

use weft_engine::ecs::{ChangeReader, ColumnAccess, ComponentId, FieldId};
use weft_engine::prelude::*;

use crate::support::Play;

fn schemas() -> Schemas {
    let types = [
        FieldType::Bool,
        FieldType::Int,
        FieldType::Float,
        FieldType::Vec2,
        FieldType::Color,
        FieldType::Entity,
        FieldType::Text,
        FieldType::Any,
    ];
    let mut schemas = Schemas::default();
    schemas.insert(Schema::new("all", types.map(|ty| FieldSchema::new(ty.name(), ty.clone())).into()).into());
    schemas
}

fn world_with(schemas: &Schemas) -> World {
    let mut world = World::default();
    for schema in schemas.iter() {
        world.define(schema.clone(), ColumnAccess::RECORDS);
    }
    world
}

fn random_record(random: &mut fastrand::Rng, entities: &[Entity]) -> Record {
    Record::from([
        ("bool", Value::Bool(random.bool())),
        ("int", Value::Int(random.i64(..))),
        ("float", Value::Float(random.f32())),
        ("vec2", Value::Vec2(Vec2::new(random.f32(), random.f32()))),
        ("color", Value::Color(Color::hex(random.u32(..1 << 24)))),
        ("entity", entities.get(random.usize(..entities.len() * 2)).map_or(Value::Null, |other| Value::Entity(*other))),
        ("text", random.alphabetic().to_string().as_str().into()),
        ("any", Value::List((0..random.i64(0..3)).map(Value::Int).collect())),
    ])
}

#[test]
fn rows_match_a_model_through_snapshots_and_keyframes_and_report_their_changes() {
    let schemas = schemas();
    let mut world = world_with(&schemas);
    let entities: Vec<_> = (0..1200).map(|_| world.spawn()).collect();
    let mut model: Vec<Option<Record>> = vec![None; entities.len()];
    let mut random = fastrand::Rng::with_seed(3);
    let mut kept = Vec::new();
    for round in 0..12 {
        let mut changed = std::collections::BTreeSet::new();
        for _ in 0..600 {
            let index = random.usize(..entities.len());
            let (entity, row) = (entities[index], &mut model[index]);
            let fresh = random_record(&mut random, &entities);
            let (name, mut value) =
                fresh.iter().nth(random.usize(..8)).map(|(name, value)| (name, value.clone())).unwrap();
            // A plugin may store a value of another type.
            if round > 8 && random.u8(..100) == 0 {
                value = "odd".into();
            }
            let field = FieldId::of(&schemas, "all", name).unwrap();
            let is_changed = match random.u8(..8) {
                0 => world.remove_component(entity, "all") && row.take().is_some(),
                1..=4 => {
                    world.insert_component(entity, "all", row.insert(fresh.clone()));
                    true
                }
                way => {
                    let stored = match way {
                        5 => world.store_field(entity, field, value.clone()),
                        _ => world.update_field(entity, field, |old| *old = value.clone()),
                    };
                    assert_eq!(stored, row.as_mut().map(|row| row.set(name, value)));
                    stored.is_some()
                }
            };
            assert_eq!(world.read_field(entity, field).as_ref(), row.as_ref().and_then(|row| row.get(name)));
            if is_changed {
                changed.insert(entity.index);
            }
        }
        assert!(world.take_changed_component("all", ChangeReader::new("test")).iter().eq(changed));
        kept.push((world.clone(), world.pack(), model.clone()));
    }
    for (snapshot, packed, model) in kept.iter().rev() {
        world = packed.unpack(Some(world));
        for copy in [snapshot, &world] {
            assert_eq!(Vec::from_iter(entities.iter().map(|entity| copy.stored_component(*entity, "all"))), *model);
        }
    }
}

#[test]
fn reading_and_writing_a_number_or_one_item_of_a_list_allocates_nothing() {
    let schemas = schemas();
    let mut world = world_with(&schemas);
    let entity = world.spawn();
    world.insert_component(entity, "all", &schemas.get("all").unwrap().defaults());
    let [float, any] = ["float", "any"].map(|field| FieldId::of(&schemas, "all", field).unwrap());
    world.store_field(entity, any, Value::List((0..10_000).map(Value::Int).collect()));
    let work = allocation_counter::measure(|| {
        world.store_field(entity, float, Value::Float(2.0));
        world.update_field(entity, any, |list| list.set_part(&["7"], Value::Null));
        assert_eq!(world.read_field(entity, any).unwrap().part("7"), Some(Value::Null));
    });
    assert_eq!((work.count_total, world.read_field(entity, float)), (0, Some(Value::Float(2.0))));
}

#[test]
fn ids_from_the_schemas_hold_in_a_world_that_was_patched() {
    let mut play = Play::with_more(
        "{ id: 'a', components: { tough: { current: 4, hide: 2 }, zest: { level: 9 } } }",
        &[
            ("components/tough.json", "{ extends: 'health', fields: { hide: { type: 'int' } } }"),
            ("components/zest.json", "{ fields: { level: { type: 'int' } } }"),
            ("components/gone.json", "{}"),
        ],
    );
    play.run(1).files.remove("components/gone.json");
    play.files.set("components/aaa.json", "{}");
    play.files.set("components/abc.json", "{}");
    play.edit(
        "components/zest.json",
        "level: { type: 'int' }",
        "new: { type: 'bool' }, power: { type: 'float', was: ['level'] }",
    );
    let (schemas, world) = (&play.game().program().schemas, play.game().world());
    for schema in schemas.iter() {
        assert_eq!(world.schema_of(ComponentId::of(schemas, &schema.name).unwrap()), schema);
    }
    let read = |component, field| world.read_field(world.find("a").unwrap(), FieldId::of(schemas, component, field)?);
    assert_eq!(
        [
            read("zest", "level"),
            read("tough", "current"),
            read("health", "current"),
            read("tough", "hide"),
            read("zest", "no")
        ],
        [Some(Value::Float(9.0)), Some(Value::Float(4.0)), Some(Value::Float(4.0)), Some(Value::Int(2)), None]
    );
}
