//! Rules: expressions, conditions, waits, states, components made of rules, and named rules over the layers.

use weft_engine::prelude::*;

use crate::support::{Play, files};

const TALLY: (&str, &str) = (
    "components/tally.json",
    "{ fields: { a: { type: 'float' }, b: { type: 'float' }, note: { type: 'text' }, link: { type: 'entity' } } }",
);

fn with_rules(rules: &str) -> Play {
    Play::with_more(&entity(rules), &[TALLY])
}

fn entity(rules: &str) -> String {
    format!("{{ id: 'e', components: {{ transform: {{}}, tally: {{}}, rules: {{ list: [{rules}] }} }} }}")
}

fn problems(entries: &[(&str, &str)]) -> Vec<String> {
    Engine::new(|_| {}).load(&files(entries)).diagnostics.iter().map(ToString::to_string).collect()
}

fn problems_of(rules: &str) -> Vec<String> {
    problems(&[TALLY, ("worlds/level.json", &format!("{{ entities: [{}] }}", entity(rules)))])
}

/// The game after a save and a load by a program with these files changed.
pub fn reloaded(play: &Play, changes: &[(&str, &str)]) -> Play {
    let mut loaded = play.clone();
    for (path, text) in changes {
        loaded.files.set(path, text);
    }
    loaded.runner.game = Game::load(&Engine::new(|_| {}).load(&loaded.files), &play.game().save()).unwrap();
    loaded
}

const ADD_A: &str = "{ kind: 'add', field: 'tally.a' }";
const ADD_B: &str = "{ kind: 'add', field: 'tally.b' }";

#[test]
fn an_expression_stands_for_any_value() {
    let rules = r#"{ on: 'start', do: [
        { kind: 'set', field: 'tally.a', value: { expr: 'maths::twice(3) + 1' } },
        { kind: 'set', field: 'transform.position', value: [{ expr: 'this.tally.a' }, 2] },
        { kind: 'spawn', type: { expr: '"bu" + "g"' }, offset: [{ expr: '5 + 5' }, 0] },
        { kind: 'send', message: { expr: '"ping"' }, to: { expr: 'this' }, data: { n: { expr: '6 * 7' } } },
        { kind: 'wait', seconds: { expr: 'this.tally.a / 60.0' } },
        { kind: 'set', field: 'tally.note', value: { expr: '`n is ${this.tally.b.to_int()}`' } } ] },
      { on: 'ping', if: [{ expr: 'other == this' }], do: [{ kind: 'set', field: 'tally.b', value: { expr: 'msg.n' } }] }"#;
    let more = [TALLY, ("scripts/maths.rhai", "fn twice(n) { 2 * n }"), ("entities/bug.json", "{ tags: ['bug'] }")];
    let mut play = Play::with_more(&entity(rules), &more);
    assert_eq!(play.run(7).text("e.tally.note"), "");
    assert_eq!(play.run(1).text("e.tally.note"), "n is 42");
    play.assert_at("e", [7.0, 2.0]);
    play.assert_at("~1", [17.0, 2.0]);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn an_expression_reads_the_hero() {
    let hero = "{ tags: ['player'], components: { health: { current: 4 } } }";
    let rules = "{ on: 'start', do: [{ kind: 'set', field: 'tally.a', value: { expr: 'hero.health.current * 2' } }] }";
    assert_eq!(Play::with_more(&format!("{hero}, {}", entity(rules)), &[TALLY]).run(1).number("e.tally.a"), 8.0);
}

#[test]
fn a_mistake_in_an_expression_is_found_at_its_place_before_play() {
    for (text, cause) in [
        ("1 +", "ends too early"),
        ("speed * 2", "`speed`"),
        ("this.tally.a = 2", "`==`"),
        ("1 } fn other() { 2", "closes nothing"),
    ] {
        let found = problems_of(&format!("\n{{ on: 'tick', if: [{{ expr: '{text}' }}] }}"));
        assert!(
            found.len() == 1 && found[0].starts_with("worlds/level.json:2:") && found[0].contains(cause),
            "{found:?}"
        );
    }
}

#[test]
fn an_edit_of_a_world_finds_and_loses_the_mistakes_of_its_expressions() {
    let world = |texts: &[&str]| {
        let entry = |text| {
            format!("\n{{ components: {{ rules: {{ list: [{{ on: 'tick', if: [{{ expr: '{text}' }}] }}] }} }} }}")
        };
        format!("{{ entities: [{}] }}", Vec::from_iter(texts.iter().map(entry)).join(","))
    };
    let mut files = files(&[("worlds/level.json", &world(&["true"]))]);
    let mut program = Engine::new(|_| {}).load(&files);
    for (texts, lines) in [
        (&["true", "1 +"][..], &[3][..]),
        (&["2 +", "1 +"], &[2, 3]),
        (&["true", "true", "2 +", "1 +"], &[4, 5]),
        (&["true", "true"], &[]),
    ] {
        files.set("worlds/level.json", world(texts));
        program = program.reload(&files);
        assert_eq!(Vec::from_iter(program.diagnostics.iter().map(|problem| problem.line)), lines);
    }
}

#[test]
fn a_failing_expression_is_undone_and_runs_neither_branch() {
    let rules = format!(
        "{{ on: 'tick', if: [{{ expr: 'this.tally.a = 5; 1 / (tick() - tick()) == 0' }}], do: [{ADD_B}], else: [{ADD_B}] }},
         {{ on: 'tick', if: [{{ expr: '3' }}], do: [{ADD_B}] }}"
    );
    let mut play = with_rules(&rules);
    let faults = play.run(3).faults();
    assert_eq!((play.number("e.tally.a"), play.number("e.tally.b")), (0.0, 0.0));
    assert!(
        faults.len() == 2 && faults[0].contains("divides by zero") && faults[1].contains("true or false"),
        "{faults:?}"
    );
}

#[test]
fn conditions_take_keys_tags_any_and_not() {
    let rules = format!(
        "{{ on: 'tick', if: [{{ any: [{{ held: 'left' }}, {{ held: 'right' }}] }}, {{ has_tag: 'tired', not: true }}], do: [{ADD_A}], else: [{ADD_B}] }},
         {{ on: 'pressed', if: [{{ field: 'msg.action', value: 'fire' }}], do: [{{ kind: 'add_tag', tag: 'tired' }}] }},
         {{ on: 'released', if: [{{ field: 'msg.action', value: 'fire' }}], do: [{{ kind: 'remove_tag', tag: 'tired' }}] }}"
    );
    let mut play = with_rules(&rules);
    play.run(1).press("left").run(2).release("left").press("right").run(4).press("fire").run(8).release("fire").run(16);
    assert_eq!((play.number("e.tally.a"), play.number("e.tally.b")), (22.0, 9.0));
}

#[test]
fn chance_follows_the_games_seed() {
    let count = || {
        with_rules(&format!("{{ on: 'tick', if: [{{ chance: 0.25 }}], do: [{ADD_A}] }}")).run(2000).number("e.tally.a")
    };
    assert!((420.0..580.0).contains(&count()));
    assert_eq!(count(), count());
}

#[test]
fn a_path_reads_the_parent_and_a_linked_entity_but_cannot_write_them() {
    let child =
        "{ id: 'kid', parent: 'mum', components: { tally: { link: 'aunt' }, rules: { list: [{ on: 'start', do: [
        { kind: 'set', field: 'tally.a', value: { from: 'parent.tally.a' } },
        { kind: 'set', field: 'tally.b', value: { from: 'tally.link.tally.a' } }] }] } } }";
    let others = "{ id: 'mum', components: { tally: { a: 3 } } }, { id: 'aunt', components: { tally: { a: 5 } } }";
    let mut play = Play::with_more(&format!("{others}, {child}"), &[TALLY]);
    assert_eq!((play.run(1).number("kid.tally.a"), play.number("kid.tally.b")), (3.0, 5.0));
    for field in ["parent.tally.a", "tally.link.tally.a"] {
        let found = problems_of(&format!("{{ on: 'start', do: [{{ kind: 'add', field: '{field}' }}] }}"));
        assert!(found.len() == 1 && found[0].contains("read only"), "{found:?}");
    }
}

#[test]
fn a_rule_on_tick_that_waits_keeps_an_exact_beat() {
    let mut play = with_rules(&format!("{{ on: 'tick', do: [{ADD_A}, {{ kind: 'wait', seconds: 0.5 }}, {ADD_B}] }}"));
    assert_eq!((play.run(300).number("e.tally.a"), play.number("e.tally.b")), (10.0, 9.0));
}

#[test]
fn waits_of_events_run_side_by_side_each_with_its_message() {
    let mut play = with_rules(
        "{ on: 'pressed', do: [{ kind: 'wait', seconds: 0.1 }, { kind: 'add', field: 'tally.note', value: { from: 'msg.action' } }] }",
    );
    assert_eq!(play.tap("left").tap("up").run(10).text("e.tally.note"), "leftup");
}

#[test]
fn a_game_with_waits_and_states_goes_on_alike_after_a_save_or_a_rewind_at_any_tick() {
    let rules = format!(
        "{{ states: ['rest'], on: 'tick', if: [{{ chance: 0.2 }}], do: [{{ kind: 'wait', seconds: {{ expr: 'random(0, 0.2)' }} }}, {{ kind: 'enter', state: 'work' }}] }},
         {{ states: ['work'], on: 'state_entered', do: [{ADD_A}, {{ kind: 'wait', seconds: 0.1 }}, {ADD_B}, {{ kind: 'wait', seconds: 0.05 }}, {{ kind: 'enter', state: 'rest' }}] }}"
    );
    let outcome = |play: &Play| [play.text("e.tally.a"), play.text("e.tally.b"), play.text("e.rules.state")];
    let mut play = with_rules(&rules);
    let expected = outcome(play.clone().run(120));
    assert_ne!(expected[1], "0");
    for tick in 1..40 {
        play.run(1);
        assert_eq!(outcome(play.clone().run(120 - tick)), expected);
        assert_eq!(outcome(reloaded(&play, &[]).run(120 - tick)), expected, "saved after {tick} ticks");
    }
}

#[test]
fn a_saved_wait_ends_as_it_began_although_its_rule_was_changed() {
    let rule = |value| {
        format!(
            "{{ on: 'start', do: [{{ kind: 'wait' }}, {{ kind: 'set', field: 'tally.a', value: {{ expr: '{value} + 1' }} }}] }}"
        )
    };
    let mut play = with_rules(&rule(1));
    let world = format!("{{ entities: [{}] }}", entity(&format!("{{ on: 'tick' }}, {}", rule(5))));
    let mut loaded = reloaded(play.run(30), &[("worlds/level.json", &world)]);
    assert_eq!(loaded.run(31).number("e.tally.a"), 2.0);
    assert_eq!(loaded.log(), [""; 0]);
}

#[test]
fn a_saved_wait_of_a_components_rule_keeps_its_links() {
    let schema = "{ rules: [{ on: 'start', do: [{ kind: 'wait' },
        { kind: 'send', message: 'heal', to: '.' }, { kind: 'send', message: 'heal', to: './pet' }] }] }";
    let owner = "{ id: 'e', components: { medic: {}, health: {} }, children: { pet: { components: { health: {} } } } }";
    let mut play = reloaded(Play::with_more(owner, &[("components/medic.json", schema)]).run(9), &[]);
    assert_eq!((play.run(60).number("e.health.current"), play.number("e/pet.health.current")), (2.0, 2.0));
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_wait_outlasts_an_entity_that_dies_or_removes_itself() {
    let after = "{ kind: 'wait', seconds: 0.1 }, { kind: 'spawn', type: 'ghost' }";
    let hurt = "{ on: 'start', do: [{ kind: 'send', message: 'damage' }] }";
    for rules in [
        format!("{hurt}, {{ on: 'died', do: [{after}] }}"),
        format!("{{ on: 'start', do: [{{ kind: 'despawn' }}, {after}] }}"),
    ] {
        let dying = format!(
            "{{ id: 'e', components: {{ transform: {{ position: [5, 6] }}, health: {{}}, rules: {{ list: [{rules}] }} }} }}"
        );
        let mut play = Play::with_more(&dying, &[("entities/ghost.json", "{ tags: ['ghost'] }")]);
        let before = play.game().world().entity_count();
        assert!(!play.run(3).has("e") && play.count("ghost") == 0);
        let mut play = reloaded(&play, &[]);
        let world = play.run(6).game().world();
        assert_eq!(
            Vec::from_iter(world.tagged("ghost").map(|ghost| world.global_transform(ghost).position)),
            [Vec2::new(5.0, 6.0)]
        );
        assert_eq!(world.entity_count(), before);
    }
}

#[test]
fn one_message_runs_the_rules_of_one_state_and_each_change_is_announced() {
    let note = |on, mark| {
        format!(
            "{{ on: '{on}', do: [{{ kind: 'add', field: 'tally.note', value: {{ expr: '\"{mark}\" + msg.state' }} }}] }}"
        )
    };
    let rules = format!(
        "{{ states: ['off'], on: 'pressed', do: [{{ kind: 'enter', state: 'on' }}] }},
         {{ states: ['on'], on: 'pressed', do: [{{ kind: 'enter', state: 'off' }}] }}, {}, {}",
        note("state_entered", "+"),
        note("state_left", "-"),
    );
    assert_eq!(with_rules(&rules).run(1).tap("up").tap("up").text("e.tally.note"), "+off-off+on-on+off");
}

#[test]
fn leaving_a_state_drops_its_waits() {
    let mut play = with_rules(&format!(
        "{{ states: ['calm'], on: 'state_entered', do: [{{ kind: 'wait', seconds: 0.5 }}, {ADD_A}] }},
         {{ on: 'pressed', do: [{{ kind: 'enter', state: 'alert' }}, {{ kind: 'wait', seconds: 0.1 }}, {{ kind: 'enter', state: 'calm' }}] }}"
    ));
    assert_eq!(play.run(20).tap("up").run(30).number("e.tally.a"), 0.0);
    assert_eq!(play.run(10).number("e.tally.a"), 1.0);
}

const BLINKER: (&str, &str) = (
    "components/blinker.json",
    "{ fields: { seconds: { type: 'float', default: 0.1 }, flips: { type: 'int' } }, rules: [
        { name: 'dim', states: ['lit'], on: 'state_entered', do: [{ kind: 'wait', seconds: { from: 'blinker.seconds' } }, { kind: 'enter', state: 'dark' }] },
        { name: 'light', states: ['dark'], on: 'state_entered', do: [{ kind: 'wait', seconds: { from: 'blinker.seconds' } }, { kind: 'enter', state: 'lit' }] },
        { name: 'count', on: 'state_left', do: [{ kind: 'add', field: 'blinker.flips' }] } ] }",
);

#[test]
fn a_component_made_of_rules_has_parameters_and_a_state_of_its_own() {
    let own = format!("{{ states: ['dark'], on: 'state_entered', do: [{ADD_A}] }}");
    let entities = format!(
        "{{ id: 'a', components: {{ blinker: {{}} }} }},
         {{ id: 'b', components: {{ blinker: {{ seconds: 0.5 }}, tally: {{}}, rules: {{ list: [{own}] }} }} }},
         {{ id: 'c', components: {{ fast: {{}} }} }}"
    );
    let fast =
        "{ extends: 'blinker', rules: [{ name: 'count', do: [{ kind: 'add', field: 'blinker.flips', value: 100 }] }] }";
    let mut play = Play::with_more(&entities, &[TALLY, BLINKER, ("components/fast.json", fast)]);
    play.run(61);
    assert_eq!(["a", "b", "c"].map(|id| play.number(&format!("{id}.blinker.flips"))), [10.0, 2.0, 1000.0]);
    assert_eq!(play.number("b.tally.a"), 1.0);
}

#[test]
fn a_component_that_a_rule_adds_starts_and_one_that_it_removes_stops() {
    let rules = "{ on: 'pressed', do: [{ kind: 'add_component', component: 'blinker', values: { seconds: { expr: '0.1 / 2' } } }] },
        { on: 'released', do: [{ kind: 'set', field: 'tally.a', value: { from: 'blinker.flips' } }, { kind: 'remove_component', component: 'blinker' }] }";
    let mut play = Play::with_more(&entity(rules), &[TALLY, BLINKER]);
    assert_eq!(play.run(2).press("up").run(31).release("up").run(20).number("e.tally.a"), 10.0);
    let world = play.game().world();
    let names: Vec<_> = world.schemas_of(world.find("e").unwrap()).map(|schema| schema.name.as_str()).collect();
    assert_eq!(names, ["rules", "tally", "transform"]);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_fault_in_a_components_rule_points_into_its_schema() {
    let schema = "{ rules: [\n{ on: 'tick', do: [{ kind: 'add', field: 'health.current' }] }] }";
    let faults =
        Play::with_more("{ id: 'e', components: { medic: {} } }", &[("components/medic.json", schema)]).run(2).faults();
    assert!(
        faults.len() == 1 && faults[0].starts_with("components/medic.json:2:") && faults[0].contains("`e`"),
        "{faults:?}"
    );
}

#[test]
fn a_named_rule_merges_over_the_layers() {
    let base = format!(
        "{{ components: {{ tally: {{}}, rules: {{ list: [{{ name: 'a', on: 'tick', do: [{ADD_A}] }}, {{ name: 'b', on: 'tick', do: [{ADD_B}] }}] }} }} }}"
    );
    let instance = |id, list| format!("{{ id: '{id}', type: 'base', components: {{ rules: {{ list: [{list}] }} }} }}");
    let entities = [
        instance("changed", "{ name: 'a', do: [{ kind: 'add', field: 'tally.a', value: 5 }] }"),
        instance("off", "{ name: 'a', enabled: false }"),
        instance("more", "{ on: 'tick', do: [{ kind: 'add', field: 'tally.b', value: 2 }] }"),
        instance("none", ""),
    ];
    let mut play = Play::with_more(&entities.join(","), &[TALLY, ("entities/base.json", &base)]);
    let sums = |play: &Play| {
        ["changed", "off", "more", "none"].map(|id| ["a", "b"].map(|key| play.number(&format!("{id}.tally.{key}"))))
    };
    assert_eq!(sums(play.run(1)), [[5.0, 1.0], [0.0, 1.0], [1.0, 3.0], [0.0, 0.0]]);
    play.edit("entities/base.json", "'tally.b'", "'tally.b', value: 10");
    assert_eq!(sums(play.run(1)), [[10.0, 11.0], [0.0, 11.0], [2.0, 15.0], [0.0, 0.0]]);
}

#[test]
fn rules_with_no_names_replace_those_of_the_layer_below() {
    let base = format!("{{ components: {{ tally: {{}}, rules: {{ list: [{{ on: 'tick', do: [{ADD_A}] }}] }} }} }}");
    let instance =
        format!("{{ id: 'e', type: 'base', components: {{ rules: {{ list: [{{ on: 'tick', do: [{ADD_B}] }}] }} }} }}");
    let mut play = Play::with_more(&instance, &[TALLY, ("entities/base.json", &base)]);
    assert_eq!((play.run(1).number("e.tally.a"), play.number("e.tally.b")), (0.0, 1.0));
}

#[test]
fn mistakes_in_the_new_keys_are_named() {
    for (rules, cause) in [
        ("{ name: 'x', on: 'tick' }, { name: 'x', on: 'start' }", "used twice"),
        ("{ states: ['patrol'], on: 'tick', do: [{ kind: 'enter', state: 'patroll' }] }", "`patrol`"),
        ("{ on: 'tick', do: [{ kind: 'enter' }] }", "needs a `state`"),
        ("{ on: 'tick', do: [{ kind: 'add_component', component: 'helth' }] }", "`health`"),
        ("{ on: 'tick', do: [{ kind: 'add_component', component: 'health', values: { curent: 1 } }] }", "`current`"),
        ("{ on: 'damage', do: [{ kind: 'wait' }, { kind: 'cancel' }] }", "before the wait"),
        ("{ name: 'score', on: 'tick' }, { name: 'scroe', enabled: false }", "`score`"),
        ("{ on: 'tick', if: [{ field: 'collider.shape', value: 'bx' }] }", "`box`"),
        ("{ on: 'tick', if: [{ field: 'tally.a', value: '5' }] }", "a number"),
        ("{ on: 'tick', if: [{ field: 'collider.enabled' }] }", "true or false"),
        ("{ on: 'tick', else: [{ kind: 'despawn' }] }", "no condition"),
        ("{ on: 'tick', if: [{ any: [{ field: 'tally.c' }] }] }", "`c`"),
        ("{ on: 'tick', do: [{ kind: 'wait', seconds: { from: 'taly.a' } }] }", "`tally`"),
    ] {
        let found = problems_of(rules);
        assert!(found.len() == 1 && found[0].contains(cause), "{rules}: {found:?}");
    }
}

#[test]
fn a_storm_of_waits_is_cut_off_with_one_error() {
    let storm = "{ id: 'e', components: { timer: { seconds: 0.001, repeat: true }, rules: { list: [{ on: 'timeout', do: [{ kind: 'wait', seconds: 1e9 }] }] } } }";
    let faults = Play::world(storm).run(80).faults();
    assert!(faults.len() == 1 && faults[0].contains("1000 waits"), "{faults:?}");
}
