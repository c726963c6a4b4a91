//! How much work is done, in counts. The benchmarks show the times.

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{Play, crowd, start};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

fn in_a_later_tick(files: &Files) -> u64 {
    let mut game = start(files);
    for _ in 0..3 {
        game.step();
    }
    allocations(|| game.step())
}

#[test]
fn a_tick_of_bullets_or_idle_colliders_allocates_no_more_for_ten_times_as_many() {
    for components in [
        "motion: { velocity: [9, 0] }",
        "motion: { velocity: [9, 0] }, damager: {}, collider: { sensor: true, meets: ['foe'] }",
        "collider: {}",
    ] {
        let entity = |number: usize| {
            let (x, y) = (number % 300 * 50, number / 300 * 50);
            format!("components: {{ transform: {{ position: [{x}, {y}] }}, {components} }}")
        };
        let [few, many] = [300, 3000].map(|count| in_a_later_tick(&crowd(count, entity, &[])));
        assert!(many <= few + 8, "{components}: {few} and {many}");
    }
}

#[test]
fn a_frame_allocates_nothing_for_each_sprite() {
    let game = start(&crowd(3000, |_| "components: { sprite: {} }".into(), &[]));
    let mut drawn = 0;
    let count = allocations(|| drawn = game.render(&RenderOptions::default()).passes[0].items.len());
    assert!(drawn == 3000 && count < 100, "{drawn} took {count}");
}

#[test]
fn an_emit_in_a_large_tree_keeps_the_trees_order_and_its_cancels() {
    let script = "fn on_start() { if this.id == \"e0\" { emit(\"call\"); } } fn on_call(msg) { log(this.id); if this.id == \"e2\" { msg.cancel(); } }";
    let entity = |number: usize| {
        let parent = if number == 0 { String::new() } else { format!("parent: 'e{}',", (number - 1) / 10) };
        format!("{parent} components: {{ {} }}", if [0, 2, 3, 25, 115, 999].contains(&number) { "ear: {}" } else { "" })
    };
    let files = crowd(1000, entity, &[("components/ear.json", "{}"), ("components/ear.rhai", script)]);
    assert_eq!(Play::with(&Engine::new(|_| {}), files).run(1).log(), ["e0", "e115", "e2", "e3", "e999"]);
}

#[test]
fn bullets_hit_scenery_and_each_other_and_are_found_by_queries_however_many_there_are() {
    let script = "fn on_touch(msg) { log(`${this.id} ${msg.other.id}`); }";
    let shot = |id, x, speed| {
        format!(
            "{{ id: '{id}', tags: ['shot'], components: {{ transform: {{ position: [{x}, 0] }}, motion: {{ velocity: [{speed}, 0] }}, collider: {{ sensor: true, size: [2, 2] }}, ear: {{}} }} }},"
        )
    };
    let wall = |y: i32| {
        format!("{{ id: 'wall{y}', components: {{ transform: {{ position: [900, {y}] }}, collider: {{}} }} }},")
    };
    for walls in [1, 9] {
        let world =
            [shot("a", 0, 3000), shot("b", 330, -3000), (0..walls).map(|row| wall(row * 99)).collect::<String>()]
                .concat();
        let mut play = Play::with_more(&world, &[("components/ear.json", "{}"), ("components/ear.rhai", script)]);
        assert_eq!(play.run(30).log(), ["a b", "b a", "a wall0"], "with {walls}");
    }
}
