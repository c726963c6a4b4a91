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
            family(model, one).iter().for_each(|gone| assert!(model.remove(gone).is_some() && !world.contains(*gone)));
        }
    }
}

fn assert_same(world: &World, model: &Model) {
    assert!(world.entities().eq(model.keys().copied()));
    assert!(world.tagged("tag").eq(model.iter().filter(|(_, row)| row.is_tagged).map(|(entity, _)| *entity)));
    let joined = model.iter().filter_map(|(entity, row)| Some((*entity, (row.number.as_ref()?, row.word.as_ref()?))));
    assert!(world.iter::<(&u32, &String)>().eq(joined));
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
        (0..300).for_each(|_| change(&mut world, &mut model, &mut random));
        snapshots.push((world.clone(), model.clone()));
        world.each::<(&mut u32, &String)>(|_, (number, _)| *number += 1);
        model
            .values_mut()
            .filter(|row| row.word.is_some())
            .flat_map(|row| &mut row.number)
            .for_each(|number| *number += 1);
        assert_same(&world, &model);
    }
    assert!(model.len() > 1024, "the test spans several pages");
    snapshots.iter().for_each(|(world, model)| assert_same(world, model));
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
