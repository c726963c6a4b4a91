//! A repeated fault is reported once, with a count.

use weft_engine::content::Playtest;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use super::counted;
use crate::support::{Folder, Play, crowd, files, run, start};

const FAILING: &str =
    "components: { health: {}, rules: { list: [{ on: 'tick', do: [{ kind: 'add', field: 'text.size' }] }] } }";

#[test]
fn a_crowd_with_one_fault_makes_one_diagnostic_and_its_repeats_allocate_no_more_than_sound_rules() {
    let allocations = |field: &str| {
        let mut game = start(&crowd(100, |_| FAILING.replace("text.size", field), &[]));
        game.step();
        let first = game.take_outbox().diagnostics.len();
        let count = allocation_counter::measure(|| game.step()).count_total;
        let outbox = game.take_outbox();
        assert_eq!(outbox.diagnostics, []);
        (first, outbox.faults().iter().map(|fault| fault.count).sum::<u64>(), count)
    };
    let (sound, failing) = (allocations("health.current"), allocations("text.size"));
    assert_eq!([(sound.0, sound.1), (failing.0, failing.1)], [(0, 0), (1, 200)]);
    assert!(failing.2 <= sound.2, "{failing:?} and {sound:?}");
}

#[test]
fn only_the_first_fault_with_a_key_is_described() {
    let mut outbox = Outbox::default();
    let mut described = 0;
    for key in [1, 2, 1, 1] {
        outbox.report_fault(key, || {
            described += 1;
            Diagnostic::error("a", format!("fault {key}"))
        });
    }
    outbox.report(Diagnostic::error("a", "fault 2"));
    assert_eq!((described, outbox.diagnostics.len()), (2, 2));
    assert_eq!(Vec::from_iter(outbox.faults().iter().map(|fault| fault.count)), [3, 2]);
}

#[test]
fn faults_of_different_types_are_told_apart() {
    let engine = Engine::new(|registry| {
        registry.on("tick", |context, entity, _| {
            if context.world.has_tag(entity, "sore") {
                context.report(entity, "it hurts");
            }
        })
    });
    let world = "{ entities: [{ id: 'a', type: 'bat' }, { id: 'b', type: 'bat' },\n{ id: 'c', type: 'rat' }] }";
    let sore = "{ tags: ['sore'] }";
    let project = files(&[("worlds/level.json", world), ("entities/bat.json", sore), ("entities/rat.json", sore)]);
    assert_eq!(
        counted(Play::with(&engine, project).run(3)),
        [
            ("worlds/level.json:1:14: error: `a`: it hurts".into(), 6),
            ("worlds/level.json:2:1: error: `c`: it hurts".into(), 3)
        ]
    );
}

#[test]
fn a_rewind_takes_the_count_back_and_a_replay_gives_it_again() {
    let game = start(&crowd(1, |_| FAILING.into(), &[]));
    let mut run = Recording::new(game, Saves::default(), Playtest::default(), RecordingLevel::Snapshots(1 << 26));
    for _ in 0..100 {
        run.step();
    }
    for step in [100, 60, 100, 7, 99] {
        run.seek(step);
        assert_eq!(run.game_mut().take_outbox().faults()[0].count, step);
    }
}

#[test]
fn the_player_and_a_playtest_print_a_fault_once_with_its_count() {
    let world = format!("{{ entities: [{{ {FAILING} }}, {{ {FAILING} }}] }}");
    let folder = Folder::new(&[("worlds/level.json", &world), ("playtests/wait.json", "{ ticks: 30 }")]);
    let (status, _, said) = run("weft-player", &[&folder.file(""), "--headless", "--ticks", "30"]);
    assert_eq!((status, said.matches("there is no `text.size` to add to").count()), (1, 1), "{said}");
    assert!(said.contains("worlds/level.json:1:77: note: this error happened 60 times\n"), "{said}");
    let (status, out, _) = run("weft", &["test", &folder.file("")]);
    assert_eq!((status, out.matches("to add to (60 times)").count()), (1, 1), "{out}");
}

#[test]
fn a_skipped_handler_rests_for_the_later_entities_of_one_tick() {
    let engine = Engine::new(|registry| {
        registry.component::<Health>().on("tick", |context, entity, _| {
            context.world.get_mut::<Health>(entity).unwrap().max += 1.0;
            if context.world.find("e1") == Some(entity) && context.played_ticks() < 2 {
                context.skip_handler_for_tick();
            }
        });
    });
    let mut play = Play::with(&engine, crowd(3, |_| "components: { health: { max: 10 } }".into(), &[]));
    play.run(5);
    assert_eq!(["e0", "e1", "e2"].map(|id| play.number(&format!("{id}.health.max"))), [15.0, 15.0, 13.0]);
}
