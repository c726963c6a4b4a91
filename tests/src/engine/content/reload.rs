//! Patching a running game.

use crate::engine::physics::bodies::FLOOR;
use crate::support::Play;

const HERO: &str = "entities/hero.json";
const LEVEL: &str = "worlds/level.json";

fn running() -> Play {
    let mut play = Play::with_more(
        &format!(
            "{FLOOR}, {{ id: 'hero', type: 'hero', components: {{ transform: {{ position: [0, -16] }} }} }},
             {{ id: 'twin', type: 'hero', components: {{ transform: {{ position: [-500, -16] }}, platformer: {{ speed: 0 }} }} }}"
        ),
        &[
            (HERO, "{ components: { platformer: { speed: 120 }, stats: {} }, children: { hat: {} } }"),
            ("components/stats.json", "{ fields: { steps: { type: 'int' }, mood: { type: 'text', default: 'calm' } } }"),
            ("components/stats.rhai", "fn on_start(msg) { this.stats.steps = 7; }"),
        ],
    );
    play.press("right").run(60);
    play
}

#[test]
fn a_changed_type_reaches_its_instances_and_the_hero_stays_where_he_is() {
    let mut play = running();
    let position = play.position("hero");
    play.edit(HERO, "speed: 120", "speed: 300");
    assert_eq!((play.position("hero"), play.number("hero.stats.steps")), (position, 7.0));
    assert_eq!((play.run(10).number("hero.body.velocity.x"), play.number("twin.platformer.speed")), (300.0, 0.0));
}

#[test]
fn added_entities_appear_and_start_and_removed_ones_go() {
    let mut play = running();
    play.edit(LEVEL, "id: 'twin'", "id: 'third'").edit(HERO, "hat", "cap").run(1);
    assert_eq!(
        ["twin", "twin/hat", "hero/hat", "hero/cap", "third/cap"].map(|id| play.has(id)),
        [false, false, false, true, true]
    );
    assert_eq!(play.number("third.stats.steps"), 7.0);
}

#[test]
fn a_changed_schema_converts_what_it_can_and_resets_only_the_rest() {
    let mut play = running();
    play.edit("components/stats.json", "steps: { type: 'int' }", "paces: { type: 'text', was: ['steps'] }");
    play.edit("components/stats.json", "type: 'text', default: 'calm'", "type: 'int', default: 4");
    assert_eq!((play.get("hero.stats.paces"), play.number("hero.stats.mood")), ("7".into(), 4.0));
}

#[test]
fn reloading_unchanged_values_leaves_the_hash_alone() {
    let mut play = running();
    let expected = play.clone().run(30).game().hash();
    assert_eq!(
        play.edit(HERO, "{ components", "// note\n{ components").edit(LEVEL, "id:", "id: ").run(30).game().hash(),
        expected
    );
}
