//! A world that is updated edit by edit is the world that its files load as.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::features::room_area;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{crowd, files};

const WORLD_FILES: [&str; 2] = ["worlds/level.json", "addons/more/worlds/level.json"];

/// Few ids, so that they collide, go missing and form cycles.
fn random_item(random: &mut fastrand::Rng) -> Value {
    let mut id = || format!("e{}", random.usize(..12));
    let choices = [
        (format!("id: '{}'", id()), 85),
        (format!("parent: '{}'", id()), 30),
        (format!("children: {{ arm: {{ components: {{ aim: {{ at: '{}' }}, sprite: {{}} }} }} }}", id()), 20),
        (format!("type: '{}'", ["crate", "cart", "nothing"][random.usize(..3)]), 70),
        ("colour: 1".to_owned(), 10),
    ];
    let mut members: Vec<_> =
        choices.into_iter().filter(|(_, percent)| random.u8(..100) < *percent).map(|it| it.0).collect();
    let x = if random.u8(..10) == 0 { 70_000 } else { random.u32(..300) };
    let rule = "rules: { list: [{ on: 'tick', if: [{ expr: '1 +' }] }] }";
    let more = if random.u8(..10) == 0 { rule } else { "" };
    members.push(format!("components: {{ transform: {{ position: [{x}, 50] }}, {more} }}"));
    let text = if random.u8(..30) == 0 { "7".to_owned() } else { format!("{{ {} }}", members.join(", ")) };
    ProjectFile::new("item", text).root().unwrap().clone()
}

fn edit_at_random(files: &mut Files, random: &mut fastrand::Rng) {
    if random.u8(..12) == 0 {
        let wheel = if random.bool() { "wheel: { components: { sprite: {} } }" } else { "" };
        return files.set("entities/cart.json", format!("{{ extends: 'crate', children: {{ {wheel} }} }}"));
    }
    let file = files.get(WORLD_FILES[usize::from(random.u8(..4) == 0)]).unwrap().clone();
    let mut document = file.document().unwrap().clone();
    let entries = document.entries_mut();
    for _ in 0..random.usize(1..3) {
        match entries.at(random.usize(..=entries.len())).map(|(rank, _)| rank).filter(|_| random.u8(..3) > 0) {
            Some(rank) if random.bool() => entries.insert(rank, random_item(random)),
            Some(rank) => drop(entries.remove(rank)),
            None => entries.push(random_item(random)),
        }
    }
    files.insert(file.with_document(document));
}

/// A suggestion is made when its problem arises, and is not renewed for ids that come later.
fn problems(program: &Program) -> Vec<String> {
    let mut all: Vec<_> =
        program.diagnostics.iter().map(|found| found.to_string().split("; did you").next().unwrap().into()).collect();
    all.sort();
    all
}

#[test]
fn after_any_edits_undos_and_reloads_a_world_has_the_entities_and_problems_of_a_fresh_load() {
    let engine = Engine::new(|_| {});
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut versions = vec![files(&[
            ("game.json", "{ start: 'level', addons: ['more'] }"),
            (WORLD_FILES[0], "{ entities: [] }"),
            (WORLD_FILES[1], "{ entities: [] }"),
            ("components/aim.json", "{ fields: { at: { type: 'entity' } } }"),
            ("entities/crate.json", "{ components: { sprite: {}, collider: {} } }"),
            ("entities/cart.json", "{ extends: 'crate' }"),
        ])];
        let mut program = engine.load(&versions[0]);
        for round in 0..60 {
            let back = if random.u8(..8) == 0 { random.usize(..versions.len()) } else { 0 };
            let mut edited = versions[versions.len() - 1 - back].clone();
            edit_at_random(&mut edited, &mut random);
            let saved: Files = edited.iter().map(|file| (file.path(), file.bytes().unwrap())).collect();
            if random.u8(..8) == 0 {
                edited.insert(saved.get(WORLD_FILES[0]).unwrap().clone());
            }
            program = program.reload(&edited);
            let fresh = engine.load(&saved);
            let [ours, theirs] = [&program, &fresh].map(|program| &program.worlds["level"]);
            let place = format!("seed {seed}, round {round}");
            assert_eq!(Vec::from_iter(ours.entities.values()), Vec::from_iter(theirs.entities.values()), "{place}");
            assert_eq!(problems(&program), problems(&fresh), "{place}");
            assert_eq!(room_area(ours, Vec2::ONE), room_area(theirs, Vec2::ONE), "{place}");
            for id in theirs.entities.keys() {
                let [ours, theirs] =
                    [ours, theirs].map(|world| world.source_of(id).map(|(file, at)| (file.path(), at)));
                assert_eq!(ours, theirs, "{place}");
            }
            versions.push(edited);
        }
    }
}

fn drawn_ids(game: &Game) -> Vec<Name> {
    let frame = game.render(&RenderOptions::default());
    frame.passes[0].items.iter().map(|(entity, _)| game.world().id(*entity).unwrap()).collect()
}

#[test]
fn a_patched_game_draws_in_the_order_of_the_file() {
    let original = crowd(300, |_| "components: { sprite: {} }".into(), &[]);
    let mut program = Engine::new(|_| {}).load(&original);
    let mut game = Game::new(&program, &Start::default()).unwrap();
    let file = original.get(WORLD_FILES[0]).unwrap();
    let mut document = file.document().unwrap().clone();
    let entries = document.entries_mut();
    for index in [200, 5] {
        entries.remove(entries.at(index).unwrap().0);
    }
    entries.push(ProjectFile::new("item", "{ id: 'new', components: { sprite: {} } }").root().unwrap().clone());
    let mut edited = original.clone();
    edited.insert(file.with_document(document));
    for (files, count) in [(&edited, 299), (&original, 300)] {
        program = program.reload(files);
        game.patch(&program);
        let in_file = Vec::from_iter(program.worlds["level"].entities.keys().cloned());
        assert_eq!((drawn_ids(&game), in_file.len()), (in_file, count));
    }
}

#[test]
fn an_edit_beside_a_warning_allocates_little_more_in_a_world_twenty_times_as_large() {
    let bytes_of_edits = |count: usize| {
        let mistake = |number| if number == 7 { "colour: 1," } else { "" };
        let mut files = crowd(count, |number| format!("{} components: {{ sprite: {{}} }}", mistake(number)), &[]);
        let mut program: Arc<Program> = Engine::new(|_| {}).load(&files);
        let work = allocation_counter::measure(|| {
            let file = files.get(WORLD_FILES[0]).unwrap().clone();
            let mut document = file.document().unwrap().clone();
            let entries = document.entries_mut();
            let mut moved = entries.remove(entries.at(3).unwrap().0).unwrap();
            moved.set_part(&["id"], "moved".into());
            entries.push(moved);
            files.insert(file.with_document(document));
            program = program.reload(&files);
        });
        assert_eq!(problems(&program), ["worlds/level.json:8:13: warning: the key `colour` means nothing here"]);
        work.bytes_total
    };
    let [small, large] = [1024, 20_480].map(bytes_of_edits);
    assert!(large < small + 100_000, "{small} and {large}");
}
