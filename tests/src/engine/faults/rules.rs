//! A rule that fails, or grows something without bound, is stopped at its action.

use weft_engine::prelude::*;

use super::counted;
use crate::support::{Play, files};

const BAG: (&str, &str) = (
    "components/bag.json",
    "{ fields: { word: { type: 'text', default: 'ab' }, thing: { type: 'any' }, count: { type: 'int' },
                 counts: { type: 'list', of: { type: 'int' }, default: [1, 2] } } }",
);

/// The entity `a`, which does `action` in each tick. The action starts the second line of its file.
fn doing(action: &str) -> Play {
    let rules = format!("rules: {{ list: [{{ on: 'tick', do: [\n{action}] }}] }}");
    Play::with_more(&format!("{{ id: 'a', components: {{ bag: {{ thing: [3, 'x'] }}, {rules} }} }}"), &[BAG])
}

#[track_caller]
fn assert_fails(play: &mut Play, cause: &str) {
    let expected = format!("worlds/level.json:2:1: error: `a`: its rule on `tick` failed: {cause}");
    assert_eq!(play.faults(), [expected]);
}

#[test]
fn text_that_doubles_stops_at_its_limit() {
    let mut play = doing("{ kind: 'add', field: 'bag.word', value: { from: 'bag.word' } }");
    assert_fails(play.run(60), "`bag.word` would be longer than 256 kB");
    assert_eq!((play.text("a.bag.word").len(), counted(&mut play)[0].1), (256 << 10, 43));
}

#[test]
fn a_value_that_wraps_itself_stops_while_it_can_still_be_saved() {
    let mut play = doing("{ kind: 'set', field: 'bag.thing', value: { in: { from: 'bag.thing' } } }");
    assert_fails(play.run(200), "the value that it puts together nests more than 100 deep");
    assert!(Game::load(play.game().program(), &play.game().save()).is_ok());

    let mut play =
        doing("{ kind: 'set', field: 'bag.thing', value: { a: { from: 'bag.thing' }, b: { from: 'bag.thing' } } }");
    assert_fails(play.run(40), "the value that it puts together is larger than 16 MB");

    let mut play = doing("{ kind: 'set', field: 'bag.thing.0', value: { from: 'bag.thing' } }");
    assert_fails(play.run(200), "`bag.thing.0` cannot hold a value that nests more than 100 deep");
}

#[test]
fn a_value_that_fits_only_in_part_is_not_written() {
    let mut play = doing("{ kind: 'set', field: 'bag.counts', value: { from: 'bag.thing' } }");
    assert_fails(play.run(1), "`bag.counts` cannot hold \"x\" at `[1]`: it takes a whole number");
    assert_eq!(play.text("a.bag.counts"), "[1,2]");

    let mut play = doing("{ kind: 'set', field: 'bag.counts.1', value: { from: 'bag.word' } }");
    assert_fails(play.run(1), "`bag.counts.1` cannot hold \"ab\": it takes a whole number");
    assert_fails(doing("{ kind: 'set', field: 'bag.counts.2', value: 1 }").run(1), "`bag.counts.2` is not there");
    assert_eq!(doing("{ kind: 'add', field: 'bag.counts.1', value: 0.6 }").run(1).text("a.bag.counts"), "[1,3]");
}

#[test]
fn a_literal_that_fits_only_in_part_is_warned_of_before_play() {
    let world = "{ entities: [{ components: { rules: { list: [{ on: 'tick', do: [{ kind: 'set', field: 'bag.counts', value:\n[1, 'x'] }] }] } } }] }";
    let program = Engine::new(|_| {}).load(&files(&[BAG, ("worlds/level.json", world)]));
    assert_eq!(
        Vec::from_iter(program.diagnostics.iter().map(ToString::to_string)),
        [
            "worlds/level.json:2:1: warning: this action will fail: `bag.counts` cannot hold \"x\" at `[1]`: it takes a whole number"
        ]
    );
}

#[test]
fn a_fault_points_at_the_action_in_whichever_file_gives_the_entity_its_rules() {
    let list = "[{ on: 'other' }, { on: 'start', do: [{ kind: 'add', field: 'health.max' },\n  { kind: 'add', field: 'text.size' }] }]";
    let components = format!("components: {{ health: {{}}, rules: {{ list: {list} }} }}");
    let place = |entities: &str, more: &[(&str, &str)]| {
        let base = format!("{{ {components} }}");
        let types = [
            ("entities/base.json", base.as_str()),
            ("entities/bat.json", "{ extends: 'base', components: { rules: {} } }"),
            ("entities/nest.json", "{ children: { egg: { children: { chick: { type: 'bat' } } } } }"),
        ];
        let faults = Play::with_more(entities, &[&types, more].concat()).run(2).faults();
        assert_eq!(faults.len(), 1, "{faults:?}");
        faults[0].split(": error").next().unwrap().to_owned()
    };
    assert_eq!(place("{ type: 'bat' }, { type: 'bat' }", &[]), "entities/base.json:2:3");
    assert_eq!(place("{ type: 'nest' }", &[]), "entities/base.json:2:3");
    assert_eq!(place("{ components: { spawner: { type: 'nest', seconds: 0.01 } } }", &[]), "entities/base.json:2:3");
    assert_eq!(place(&format!("{{ type: 'bat', {components} }}"), &[]), "worlds/level.json:2:3");
    let overridden =
        format!("{{ type: 'nest', children: {{ egg: {{ children: {{ chick: {{ {components} }} }} }} }} }}");
    assert_eq!(place(&overridden, &[]), "worlds/level.json:2:3");
    assert_eq!(place("", &[("game.json", &format!("{{ start: 'level', {components} }}"))]), "game.json:2:3");
    let addon = [
        ("game.json", "{ start: 'level', addons: ['x'] }"),
        ("addons/x/entities/bat.json", &format!("{{ {components} }}")),
    ];
    assert_eq!(place("{ type: 'bat' }", &addon), "addons/x/entities/bat.json:2:3");
    let habit = format!("{{ extends: 'rules', fields: {{ list: {{ default: {list} }} }} }}");
    let with_habit = "{ components: { health: {}, habit: {} } }";
    assert_eq!(place(with_habit, &[("components/habit.json", &habit)]), "components/habit.json:2:3");
}
