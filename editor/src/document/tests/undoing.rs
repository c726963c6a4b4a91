//! Undo and redo take back the designer's own edits, and nothing that came from the disk.

use fastrand::Rng;
use weft_engine::prelude::Value;

use super::{Bench, open, placed};

const LEVEL: &str = "worlds/level.json";

/// A world with an entity `eN` for each of these amounts of health.
fn world(amounts: &[i64]) -> String {
    let entry = |(index, amount)| format!("  {{ id: 'e{index}', components: {{ health: {{ max: {amount} }} }} }},\n");
    format!("{{ entities: [\n{}] }}\n", amounts.iter().enumerate().map(entry).collect::<String>())
}

impl Bench {
    fn set_amount(&mut self, index: usize, amount: i64) -> &mut Self {
        self.set(&placed(&format!("e{index}")), "health.max", Value::Int(amount))
    }

    fn amounts<const N: usize>(&self) -> [i64; N] {
        std::array::from_fn(|index| self.get(&placed(&format!("e{index}")), "health.max").parse().unwrap())
    }

    fn go_to(&mut self, done: usize) -> &mut Self {
        self.project.go_to(done);
        self
    }

    fn save(&mut self) -> &mut Self {
        self.project.save().unwrap();
        self
    }
}

#[test]
fn a_teammates_change_beside_an_unsaved_edit_is_no_step_and_outlasts_undo_and_redo() {
    let mut bench = open(&[(LEVEL, &world(&[1, 1]))]);
    bench.set_amount(0, 5).arrive(LEVEL, &world(&[1, 9]));
    assert_eq!((bench.amounts(), bench.project.history.labels().len()), ([5, 9], 1));
    assert_eq!(bench.go_to(0).save().on_disk(LEVEL), world(&[1, 9]));
    assert_eq!(bench.arrive(LEVEL, &world(&[1, 8])).go_to(1).save().on_disk(LEVEL), world(&[5, 8]));
}

#[test]
fn undo_leaves_a_value_that_a_teammate_has_changed_since() {
    let mut bench = open(&[(LEVEL, &world(&[1, 1]))]);
    bench.set_amount(0, 5).set_amount(1, 5).save().arrive(LEVEL, &world(&[9, 5]));
    assert_eq!(bench.go_to(0).amounts(), [9, 1]);
}

#[test]
fn a_value_that_was_kept_in_a_conflict_goes_only_with_its_own_step_and_then_the_disks_is_there() {
    let mut bench = open(&[(LEVEL, &world(&[1, 1]))]);
    bench.set_amount(0, 5).set_amount(1, 5).arrive(LEVEL, &world(&[9, 1]));
    bench.project.resolve(0, false).unwrap();
    assert_eq!([bench.go_to(1).amounts(), bench.go_to(0).amounts()], [[5, 1], [9, 1]]);
}

#[test]
fn a_conflict_stays_open_through_further_changes_and_a_broken_moment() {
    let mut bench = open(&[(LEVEL, &world(&[1, 1]))]);
    bench.set_amount(0, 5).arrive(LEVEL, &world(&[9, 2])).arrive(LEVEL, "{ broken").arrive(LEVEL, &world(&[9, 1]));
    assert_eq!((bench.amounts(), bench.project.conflicts.len()), ([5, 1], 1));
    assert_eq!(bench.arrive(LEVEL, &world(&[5, 1])).project.conflicts.len(), 0);
}

#[test]
fn a_whole_file_that_was_given_up_comes_back_in_conflict_and_stays_so() {
    let mut bench = open(&[]);
    bench.edit(|draft| draft.create_type("bat", None));
    bench.arrive("entities/bat.json", "{ name: 'theirs' }").project.resolve(0, true).unwrap();
    bench.go_to(1).arrive("entities/bat.json", "{ name: 'theirs', order: 2 }");
    assert!(bench.project.save().is_err() && bench.text("entities/bat.json").contains("sprite"));
}

#[test]
fn undo_neither_brings_back_a_deleted_file_nor_replaces_a_half_typed_one() {
    let mut bench = open(&[(LEVEL, &world(&[1]))]);
    assert_eq!(bench.set_amount(0, 5).save().arrive(LEVEL, "{ half").go_to(0).save().on_disk(LEVEL), "{ half");

    let mut bench = open(&[(LEVEL, &world(&[1]))]);
    std::fs::remove_file(bench.set_amount(0, 5).save().folder.path().join(LEVEL)).unwrap();
    bench.project.sync_file_from_disk(LEVEL);
    assert!(!bench.go_to(0).save().folder.path().join(LEVEL).exists());
}

#[test]
fn undoing_the_making_of_something_spares_it_once_a_teammate_has_built_on_it() {
    let mut bench = open(&[]);
    bench.edit(|draft| draft.create_type("bat", None));
    let made = bench.edit(|draft| draft.place(&super::level(), None, Default::default()));
    let child = format!("{{ id: 'child', parent: '{}' }}, ", made.id);
    let with_child = bench.save().on_disk(LEVEL).replacen('[', &format!("[{child}"), 1);
    bench.arrive(LEVEL, &with_child).arrive("entities/bat.json", "{ tags: ['theirs'] }").go_to(0).save().assert_sound();
    assert!(
        bench.on_disk("entities/bat.json").contains("theirs") && bench.project.model().spec(&placed("child")).is_some()
    );
}

#[test]
fn after_any_edits_saves_undos_and_arrivals_undoing_all_leaves_just_the_teammates_work() {
    const COUNT: usize = 6;
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut expected = [1; COUNT];
        let mut bench = open(&[(LEVEL, &world(&expected))]);
        let mut on_disk = expected;
        for amount in 10..40 {
            let index = random.usize(..COUNT);
            match random.u8(..7) {
                0..3 => {
                    bench.set_amount(index, amount);
                }
                3 | 4 => {
                    on_disk[index] = amount;
                    // Whoever has undone a saved edit, and keeps that in the conflict, has chosen the earlier value.
                    if bench.arrive(LEVEL, &world(&on_disk)).amounts::<COUNT>()[index] != expected[index] {
                        expected[index] = amount;
                    }
                    while !bench.project.conflicts.is_empty() {
                        bench.project.resolve(0, false).unwrap();
                    }
                }
                5 => on_disk = bench.save().amounts(),
                _ => {
                    let done = random.usize(..=bench.project.history.labels().len());
                    bench.go_to(done);
                }
            }
        }
        assert_eq!(bench.go_to(0).amounts(), expected, "seed {seed}");
    }
}

#[test]
fn a_step_in_a_large_world_keeps_a_page_and_not_the_world() {
    let entities: String = (0..20_000).map(|number| format!("{{ id: 'e{number}' }},")).collect();
    let mut bench = open(&[("worlds/level.json", &format!("{{ entities: [{entities}] }}"))]);
    for number in 0..10 {
        bench.set(&placed(&format!("e{}", number * 2000)), "transform.rotation", Value::Float(5.0));
    }
    assert!((40_000..150_000).contains(&bench.project.history.bytes()), "{}", bench.project.history.bytes());
}

#[test]
fn the_oldest_steps_are_forgotten_once_the_history_outgrows_its_memory() {
    let mut bench = open(&[]);
    for version in 1..=4u8 {
        let file = weft_engine::content::ProjectFile::new("assets/large.bin", vec![version; 100 << 20]);
        bench.edit(|draft| {
            draft.put("assets/large.bin", Some(file));
            Ok(())
        });
    }
    let history = &bench.project.history;
    assert_eq!((history.done(), history.labels().len(), history.is_truncated()), (2, 2, true));
    bench.project.go_to(0);
    assert_eq!(bench.project.model().files.get("assets/large.bin").unwrap().bytes().unwrap()[0], 2);
}
