//! The ECS against a model made of maps.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::*;

#[derive(Clone, Default)]
struct Row {
    number: Option<u32>,
    word: Option<String>,
    is_tagged: bool,
    parent: Option<Entity>,
}

type Model = BTreeMap<Entity, Row>;

fn family(model: &Model, root: Entity) -> BTreeSet<Entity> {
    let descends =
        |entity: &Entity| std::iter::successors(Some(*entity), |at| model[at].parent).any(|above| above == root);
    model.keys().copied().filter(descends).collect()
}

fn change(world: &mut World, model: &mut Model, random: &mut fastrand::Rng) {
    let (Some(&one), Some(&other), 2..) = (random.choice(model.keys()), random.choice(model.keys()), random.u8(..5))
    else {
        return assert!(model.insert(world.spawn(), Row::default()).is_none());
    };
    let row = model.get_mut(&one).unwrap();
    match random.u8(..8) {
        0 | 1 => world.insert(one, *row.number.insert(random.u32(..1000))),
        2 | 3 => world.insert(one, row.word.insert(random.alphabetic().into()).clone()),
        4 => assert_eq!(world.remove::<u32>(one), row.number.take().is_some()),
        5 => {
            row.is_tagged = true;
            world.tag(one, "tag");
        }
        6 if family(model, one).contains(&other) => assert!(!world.set_parent(one, Some(other))),
        6 => {
            assert!(world.set_parent(one, Some(other)));
            model.get_mut(&one).unwrap().parent = Some(other);
        }
        _ => {
            world.despawn(one);
            for gone in family(model, one).iter() {
                assert!(model.remove(gone).is_some() && !world.contains(*gone));
            }
        }
    }
}

fn matching(model: &Model, test: impl Fn(&Row) -> bool) -> Vec<Entity> {
    model.iter().filter(|(_, row)| test(row)).map(|(entity, _)| *entity).collect()
}

/// The entities that `each` visits, which must be those that `each_with_world` does.
fn visited<Q: Query>(world: &mut World) -> Vec<Entity> {
    let (mut plain, mut with_world) = (Vec::new(), Vec::new());
    world.each::<Q>(|entity, _| plain.push(entity));
    world.each_with_world::<Q>(|_, entity, _| with_world.push(entity));
    assert_eq!(plain, with_world);
    plain
}

fn assert_same(world: &World, model: &Model) {
    assert!(world.entities().eq(model.keys().copied()));
    assert!(world.tagged("tag").eq(model.iter().filter(|(_, row)| row.is_tagged).map(|(entity, _)| *entity)));
    let joined = model.iter().filter_map(|(entity, row)| Some((*entity, (row.number.as_ref()?, row.word.as_ref()?))));
    assert!(world.iter::<(&u32, &String)>().eq(joined));
    let optional = model.iter().filter_map(|(entity, row)| Some((*entity, (row.number.as_ref()?, row.word.as_ref()))));
    assert!(world.iter::<(&u32, Option<&String>)>().eq(optional));
    assert!(world.iter::<Option<&u32>>().eq(model.iter().map(|(entity, row)| (*entity, row.number.as_ref()))));
    let with_word_only = matching(model, |row| row.word.is_some() && row.number.is_none());
    assert_eq!(Vec::from_iter(world.iter::<(Without<u32>, With<String>)>().map(|(entity, _)| entity)), with_word_only);
    assert_eq!(visited::<(Without<u32>, With<String>)>(&mut world.clone()), with_word_only);
    assert_eq!(visited::<Without<u32>>(&mut world.clone()), matching(model, |row| row.number.is_none()));
    assert_eq!(visited::<Option<&mut u32>>(&mut world.clone()), matching(model, |_| true));
    assert_eq!(visited::<(&mut u32, With<u32>)>(&mut world.clone()), matching(model, |row| row.number.is_some()));
    assert!(
        model
            .iter()
            .all(|(entity, row)| world.parent(*entity) == row.parent && world.get(*entity) == row.number.as_ref())
    );
}

#[test]
fn random_changes_match_the_model_and_leave_snapshots_alone() {
    let (mut world, mut model, mut random) = (World::default(), Model::new(), fastrand::Rng::with_seed(7));
    let mut snapshots = Vec::new();
    for _ in 0..12 {
        for _ in 0..300 {
            change(&mut world, &mut model, &mut random);
        }
        snapshots.push((world.clone(), model.clone()));
        world.each::<(&mut u32, &String)>(|_, (number, _)| *number += 1);
        for number in model.values_mut().filter(|row| row.word.is_some()).flat_map(|row| &mut row.number) {
            *number += 1;
        }
        world.each::<(Option<&mut String>, &u32)>(|_, (word, _)| {
            if let Some(word) = word {
                word.push('!');
            }
        });
        for word in model.values_mut().filter(|row| row.number.is_some()).flat_map(|row| &mut row.word) {
            word.push('!');
        }
        assert_same(&world, &model);
    }
    assert!(model.len() > 1024, "the test spans several pages");
    for (world, model) in &snapshots {
        assert_same(world, model);
    }
}

#[test]
fn commands_wait_until_they_are_applied() {
    let (mut world, mut commands) = (World::default(), Commands::default());
    let first = world.spawn();
    world.insert(first, 1_u32);
    world.each::<&u32>(|entity, &number| {
        commands.despawn(entity);
        commands.spawn(move |world, new| world.insert(new, number + 1));
    });
    assert!(world.contains(first));
    commands.apply(&mut world);
    assert_eq!((world.contains(first), world.iter::<&u32>().map(|(_, number)| *number).collect()), (false, vec![2]));
}

#[test]
fn each_of_several_readers_sees_each_change_once_whenever_it_asks() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut world = World::default();
    let entities = Vec::from_iter((0..1200).map(|_| world.spawn()));
    let mut readers = ["often", "seldom", "late"].map(|name| (ChangeReader::new(name), BTreeSet::new()));
    for step in 0..3000 {
        let entity = entities[random.usize(..entities.len())];
        let is_changed = match random.u8(..3) {
            0 => world.remove::<u32>(entity),
            1 => world.get_mut::<u32>(entity).is_some(),
            _ => {
                world.insert(entity, step);
                true
            }
        };
        for ((reader, unseen), period) in readers.iter_mut().zip([3_u32, 170, 2500]) {
            if is_changed {
                unseen.insert(entity);
            }
            if (step + 1_u32).is_multiple_of(period) {
                let changed = world.take_changed::<u32>(*reader);
                assert!(changed.iter().filter_map(|index| world.entity_at(index)).eq(std::mem::take(unseen)));
            }
        }
    }
}

#[test]
fn a_changed_filter_skips_its_own_writes_and_takes_nothing_from_another_query() {
    fn double(world: &mut World) -> Vec<Entity> {
        let mut seen = Vec::new();
        world.each::<(&mut u32, Changed<u32>)>(|entity, (number, ())| {
            *number *= 2;
            seen.push(entity);
        });
        seen
    }
    let mut world = World::default();
    let [first, second, removed] = [1_u32, 2, 3].map(|number| {
        let entity = world.spawn();
        world.insert(entity, number);
        entity
    });
    assert_eq!(double(&mut world), [first, second, removed]);
    assert_eq!(double(&mut world), []);
    assert_eq!(visited::<Changed<u32>>(&mut world), [first, second, removed]);

    *world.get_mut::<u32>(second).unwrap() = 10;
    world.remove::<u32>(removed);
    let mut snapshot = world.clone();
    assert_eq!(visited::<Changed<u32>>(&mut world), [second]);
    assert_eq!(double(&mut world), [second]);
    assert_eq!(double(&mut snapshot), [second]);
    assert_eq!(Vec::from_iter(world.iter::<&u32>().map(|(_, number)| *number)), [2, 20]);
}

#[test]
fn an_optional_term_marks_only_the_rows_that_it_lends() {
    let mut world = World::default();
    let [both, word_only, number_only] = [(); 3].map(|()| world.spawn());
    for entity in [both, word_only] {
        world.insert(entity, String::new());
    }
    for entity in [both, number_only] {
        world.insert(entity, 1_u32);
    }
    let reader = ChangeReader::new("test");
    world.take_changed::<u32>(reader);
    visited::<(&String, Option<&mut u32>)>(&mut world);
    assert!(world.take_changed::<u32>(reader).iter().map(|index| world.entity_at(index)).eq([Some(both)]));
}

#[test]
fn a_mut_term_marks_only_the_rows_that_are_written() {
    let mut world = World::default();
    for number in 0..1200_u32 {
        let entity = world.spawn();
        world.insert(entity, number);
    }
    let reader = ChangeReader::new("test");
    world.take_changed::<u32>(reader);
    let snapshot = world.clone();
    let bump = |wanted: u32, mut number: Mut<u32>| {
        if *number == wanted {
            *number += 10_000;
            assert_eq!(*number, wanted + 10_000);
        }
    };
    world.each::<Mut<u32>>(|_, number| bump(5, number));
    world.each::<Option<Mut<u32>>>(|_, number| bump(600, number.unwrap()));
    world.each_with_world::<Mut<u32>>(|_, _, number| bump(1100, number));
    assert_eq!(Vec::from_iter(world.take_changed::<u32>(reader).iter()), [5, 600, 1100]);
    let bumped =
        |world: &World| Vec::from_iter(world.iter::<&u32>().map(|(_, number)| *number).filter(|n| *n >= 10_000));
    assert_eq!((bumped(&world), bumped(&snapshot)), (vec![10_005, 10_600, 11_100], vec![]));
}

#[test]
fn a_query_reads_other_entities_of_the_type_that_it_writes() {
    let mut world = World::default();
    let chain = [1_u32, 10, 100].map(|number| {
        let entity = world.spawn();
        world.insert(entity, number);
        entity
    });
    world.set_parent(chain[1], Some(chain[0]));
    world.set_parent(chain[2], Some(chain[1]));
    world.each_with_world::<&mut u32>(|world, entity, number| {
        *number += world.parent(entity).and_then(|parent| world.get::<u32>(parent)).unwrap_or(&0);
    });
    assert_eq!(chain.map(|entity| *world.get::<u32>(entity).unwrap()), [1, 11, 111]);
}

#[test]
#[should_panic(expected = "borrows one type twice")]
fn a_query_cannot_borrow_one_type_twice() {
    World::default().each::<(&mut u32, Option<&u32>)>(|_, _| {});
}
