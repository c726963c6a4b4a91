//! Tweens, from rules and from scripts.

use super::{DIAL, assert_near, assert_resumes, on, play};
use crate::support::{Folder, Play, run};

/// The entity `e`, which does `actions` at its start and has the further `rules`.
fn ruled(actions: &str, rules: &str, more: &[(&str, &str)]) -> Play {
    let rules = format!("{{ list: [{{ on: 'start', do: [{actions}] }}, {rules}] }}");
    play(
        &format!(
            "{{ id: 'e', components: {{ ear: {{}}, dial: {{ slots: [{{}}], free: {{ k: 2 }} }}, rules: {rules} }} }}"
        ),
        more,
    )
}

fn scripted(script: &str) -> Play {
    let entities =
        "{ id: 'e', components: { ear: {}, dial: {}, own: {} }, children: { kid: { components: { dial: {} } } } },
        { id: 'stranger', components: { dial: {} } }";
    let game = ("game.json", "{ start: 'level', components: { dial: {} } }");
    play(entities, &[game, ("components/own.json", "{}"), ("components/own.rhai", script)])
}

#[test]
fn a_tween_ends_in_the_tick_of_its_time_at_exactly_its_value_at_any_tick_rate() {
    for rate in [30, 50, 60, 77, 144, 1000] {
        let game = format!("{{ start: 'level', tick_rate: {rate} }}");
        let mut play =
            ruled("{ kind: 'tween', field: 'dial.n', to: 0.1, seconds: 3, then: 'done' }", "", &[("game.json", &game)]);
        assert!(play.run(3 * rate - 1).log().is_empty(), "{rate}");
        assert_eq!((play.run(1).log(), play.number("e.dial.n")), (vec!["done".into()], 0.1), "{rate}");
    }
}

#[test]
fn numbers_vectors_colours_and_parts_are_tweened_at_once_and_keep_to_their_types() {
    let tween = |field, to| format!("{{ kind: 'tween', field: 'dial.{field}', to: {to}, seconds: 1, ease: 'linear' }}");
    let goals = [("count", "5"), ("v.y", "-8"), ("tint", "'#000'"), ("slots.0.heat", "3"), ("free.k", "4")];
    let overshoot = "{ kind: 'tween', field: 'dial.part', to: 1, seconds: 1, ease: 'back_out' }";
    let mut play = ruled(&format!("{}, {overshoot}", goals.map(|(field, to)| tween(field, to)).join(",")), "", &[]);
    play.run(30);
    let shown =
        ["count", "v", "tint", "slots.0.heat", "free.k", "part"].map(|field| play.text(&format!("e.dial.{field}")));
    assert_eq!(shown, ["3", "[0,-4]", "#808080", "1.5", "3", "1"]);
    assert_resumes(&mut play, 40);
    assert_eq!(play.text("e.dial.count"), "5");
}

#[test]
fn a_tween_has_a_start_a_delay_repeats_and_a_way_back() {
    let tween = "{ kind: 'tween', field: 'dial.n', from: 10, to: 16, seconds: 0.05, delay: 0.05, ease: 'linear', yoyo: true, repeats: 1, then: 'done' }";
    let mut play = ruled(tween, "", &[]);
    let values = play.trace(16, |play| play.number("e.dial.n").round() as i64);
    assert_eq!(values, [0, 0, 0, 12, 14, 16, 14, 12, 10, 12, 14, 16, 14, 12, 10, 10]);
    assert_eq!(play.log(), ["done"]);
}

#[test]
fn a_tween_by_an_offset_lies_on_top_of_other_changes() {
    let add = "{ on: 'tick', do: [{ kind: 'add', field: 'dial.count', value: 1 }] }";
    let mut play = ruled("{ kind: 'tween', field: 'dial.count', by: 100 }", add, &[]);
    assert_eq!(play.run(40).number("e.dial.count"), 140.0);
}

#[test]
fn a_new_tween_takes_over_from_where_the_old_one_is_and_that_never_ends() {
    let first = "{ kind: 'tween', field: 'dial.n', to: 60, seconds: 1, ease: 'linear', then: 'a', wait: true }, { kind: 'send', message: 'b' }";
    let second = on("jump", "{ kind: 'tween', field: 'dial.n', to: 0, seconds: 0.5, ease: 'linear', then: 'done' }");
    let mut play = ruled(first, &second, &[]);
    assert_near(play.run(30).press("jump").run(1).number("e.dial.n"), 29.0);
    assert_eq!((play.run(100).log(), play.number("e.dial.n")), (vec!["done".into()], 0.0));
    assert!(!play.game().dump().to_string().contains("_waits"));
}

#[test]
fn tweens_by_an_offset_add_up_and_each_tells_its_end() {
    let count = on("jump", "{ kind: 'tween', field: 'dial.count', by: 100, seconds: 1, then: 'a' }");
    let mut play = ruled("", &count, &[]);
    assert_resumes(play.tap("jump").run(10).tap("jump").run(10), 60);
    assert_eq!((play.number("e.dial.count"), play.log().len()), (200.0, 2));

    let mut crowd = scripted(
        r#"fn on_tick(msg) { if tick() < 300 { this.tween("dial.count", #{ by: 7, seconds: 6 }); this.dial.n += 7; } }"#,
    );
    assert!(crowd.run(670).log().is_empty());
    assert_eq!(crowd.number("e.dial.count"), crowd.number("e.dial.n"));
}

#[test]
fn a_yoyo_that_is_started_again_and_again_comes_back_to_exactly_where_it_was() {
    let hop = "{ kind: 'tween', field: 'dial.n', by: -12, seconds: 0.1, ease: 'quad_out', yoyo: true }";
    let endless = "{ kind: 'tween', field: 'dial.n', by: 6, seconds: 0.1, ease: 'linear', yoyo: true, forever: true }";
    let rules = [on("jump", hop), on("fire", endless)].join(",");
    let mut play = ruled("{ kind: 'set', field: 'dial.n', value: 0.3 }", &rules, &[]);
    let rest = play.run(1).number("e.dial.n");
    for pause in 0..12 {
        play.tap("jump").run(pause);
    }
    assert_eq!(play.run(20).number("e.dial.n"), rest);
    assert_eq!(play.tap("fire").run(3).tap("fire").run(10).number("e.dial.n"), rest);
}

#[test]
fn a_tween_or_a_stop_of_one_axis_leaves_the_other_going() {
    for (action, end) in [
        ("{ kind: 'tween', field: 'dial.v.x', to: -5, seconds: 0.1 }", "[-5,60]"),
        ("{ kind: 'tween', field: 'dial.v.y', to: -5, seconds: 0.1, delay: 0.1 }", "[60,-5]"),
        ("{ kind: 'stop_tween', field: 'dial.v.x' }", "[30,60]"),
    ] {
        for key in ["to", "by"] {
            let whole = format!("{{ kind: 'tween', field: 'dial.v', {key}: [60, 60], seconds: 1, then: 'done' }}");
            let mut play = ruled(&whole, &on("jump", action), &[]);
            assert_resumes(play.run(30).tap("jump"), 40);
            assert_eq!((play.text("e.dial.v"), play.log()), (end.into(), vec!["done".into()]), "{key} {action}");
        }
    }
}

#[test]
fn delayed_tweens_of_one_field_follow_each_other() {
    let chain = "{ kind: 'tween', field: 'dial.n', to: 6, seconds: 0.1, then: 'a' },
        { kind: 'tween', field: 'dial.n', to: 0, seconds: 0.1, delay: 0.1, ease: 'linear', then: 'b' }";
    let mut play = ruled(chain, "", &[]);
    assert_near(play.run(9).number("e.dial.n"), 3.0);
    assert_eq!(play.run(3).log(), ["a", "b"]);
}

#[test]
fn a_rule_waits_for_its_tween_also_over_a_save_and_a_stop_leaves_the_value() {
    let steps = "{ kind: 'tween', field: 'dial.n', to: 1, wait: true }, { kind: 'send', message: 'a' },
        { kind: 'tween', field: 'dial.n', by: 60, seconds: 1, ease: 'linear', forever: true }";
    let mut play = ruled(steps, &on("jump", "{ kind: 'stop_tween' }"), &[]);
    assert_resumes(play.run(5), 24);
    assert!(play.log().is_empty());
    assert_eq!(play.run(1).log(), ["a"]);
    assert_near(play.run(70).press("jump").run(9).number("e.dial.n"), 11.0);
}

#[test]
fn a_wait_for_a_tween_outlasts_an_entity_that_is_removed() {
    let game = ("game.json", "{ start: 'level', components: { dial: {} } }");
    let steps = "{ kind: 'despawn' }, { kind: 'tween', field: 'game.dial.n', to: 4, wait: true }, { kind: 'set', field: 'game.dial.word', value: 'over' }";
    let mut play = ruled(steps, "", &[game]);
    assert_eq!(play.run(25).text("game.dial.word"), "");
    assert_eq!((play.run(10).text("game.dial.word"), play.number("game.dial.n")), ("over".into(), 4.0));
}

#[test]
fn a_script_tweens_itself_its_children_and_the_game_and_nobody_else() {
    let mut play = scripted(
        r#"fn on_start(msg) {
            this.tween("dial.n", 8, 0.5, "quad_in");
            this.child("kid").tween("dial.v", #{ by: vec2(2, 4), seconds: 0.25, then: "a" });
            game.tween("dial.count", #{ from: 10, to: 20, then: "b" });
            print(ease("quad_in", 0.5));
        }
        fn on_a(msg) { print(`${this.is_tweening("dial.n")} ${this.is_tweening("dial.v")}`); this.stop_tween("dial.n"); }
        fn on_pressed(msg) { this.tween("dial.part", 1, 0); entity("stranger").tween("dial.n", 1, 0); }"#,
    );
    let mut log = play.run(40).log();
    log.sort();
    assert_eq!(log, ["0.25", "a", "b", "true false"]);
    assert_eq!(["e.dial.n", "e/kid.dial.v", "game.dial.count"].map(|path| play.text(path)), ["2", "[2,4]", "20"]);
    assert_eq!(play.tap("jump").faults().len(), 1);
    assert_eq!(["e.dial.part", "stranger.dial.n"].map(|path| play.number(path)), [0.0, 0.0]);
}

#[test]
fn a_projects_own_functions_of_the_same_names_still_count() {
    let mut play = scripted(
        r#"fn ease(a, b) { a + b } fn tween(a, b, c) { a * b * c } fn is_playing() { 7 }
        fn on_start(msg) { let o = #{ stop_tween: || 5 }; print([ease(1, 2), tween(2, 3, 4), this.tween(1, 1, 2), this.is_playing(), o.stop_tween()]); }"#,
    );
    assert_eq!(play.run(1).log(), ["[3, 24, 2, 7, 5]"]);
}

#[test]
fn extreme_times_and_values_panic_nothing() {
    for seconds in ["0", "-5", "1e-30", "3e38"] {
        for more in ["forever: true", "repeats: 999999999, yoyo: true", "delay: 3e38", "ease: \"elastic_out\""] {
            let script = format!(
                "fn on_start(msg) {{ this.tween(\"dial.n\", #{{ from: -3e38, to: 3e38, seconds: {seconds}, {more} }});
                this.tween(\"dial.count\", #{{ by: 9000000000000000000, seconds: {seconds}, {more} }}); }}"
            );
            let mut play = scripted(&script);
            assert!(play.run(5).number("e.dial.n").is_finite());
            assert_resumes(&mut play, 2);
        }
    }
}

#[test]
fn the_check_names_each_mistake_in_a_tween() {
    let script = r##"fn on_start(msg) {
        this.tween("dial.nn", 1, 1);
        this.tween("dial.word", 1, 1);
        this.tween("dial.tint", "red", 1, "bak_out");
        this.tween("dial.n", #{ to: 1, secnds: 2 });
        this.tween("dial.n", #{ seconds: 2 });
        this.play_sequence("assets/none.sequence.json");
        this.tween("material.params.glow", 1, 1);
        this.tween("dial.part", #{ from: 3, to: 1 });
        this.tween("game.dial.n", 1, 1);
    }"##;
    let world = "{ entities: [{ components: { dial: {}, own: {}, rules: { list: [{ on: 'start', do: [
        { kind: 'tween', field: 'dial.tint', by: '#fff' }, { kind: 'tween', field: 'hero.dial.n', to: 1 },
        { kind: 'tween', field: 'dial.part', to: 50, duration: 1, loop: true },
        { kind: 'tween', field: 'dial.tint', from: '#123', to: '#fff', forever: true, wait: true }] }] } } }] }";
    let folder = Folder::new(&[
        DIAL,
        ("components/own.json", "{}"),
        ("components/own.rhai", script),
        ("worlds/level.json", world),
    ]);
    let (_, out, errors) = run("weft", &["check", &folder.file("")]);
    let printed = format!("{out}{errors}");
    for expected in [
        "own.rhai:2:20: warning: `dial` has no field `nn`; did you mean `n`?",
        "and `dial.word` is none of them",
        "`dial.tint` cannot hold \"red\"",
        "there is no easing `bak_out`; did you mean `back_out`?",
        "`tween` has no option `secnds`; did you mean `seconds`?",
        "own.rhai:6:33: warning: a tween needs either `to` or `by`",
        "there is no asset `assets/none.sequence.json`",
        "no shader has a parameter `glow`",
        "nothing can be added to `dial.tint`",
        "a rule tweens only its own entity and `game`",
        "has no end to wait for",
        "`from` is beyond the range of `dial.part`, so it counts as 1",
        "`to` is beyond the range of `dial.part`, so it counts as 1",
        "call `game.tween`",
        "no field `duration`; did you mean `seconds`?",
        "no field `loop`; did you mean `forever`?",
    ] {
        assert!(printed.contains(expected), "{expected}\n{printed}");
    }
    assert!(!printed.contains("#123"), "a tween's `from` is no formula: {printed}");
}

#[test]
fn the_parameters_of_a_material_are_tweened_and_keyed() {
    let shader = "var<private> strength: f32 = 1.0;\nvar<private> rings: i32 = 2;\nvar<private> glow: vec4f = vec4f(1.0, 1.0, 1.0, 1.0);
        fn fragment(surface: Surface) -> vec4f { return glow * strength * f32(rings); }";
    let keys =
        "{ tracks: [{ id: 'g', field: 'material.params.glow', keys: [{ time: 0 }, { time: 1, value: '#000' }] }] }";
    let entity = "{ id: 'e', components: { sprite: {}, material: { shader: 'assets/m.wgsl' }, sequencer: { sequence: 'assets/g.sequence.json' },
        rules: { list: [{ on: 'start', do: [{ kind: 'tween', field: 'material.params.strength', to: 0, seconds: 1 },
            { kind: 'tween', field: 'material.params.rings', by: 4, seconds: 1 }] }] } } }";
    let mut play = play(entity, &[("assets/m.wgsl", shader), ("assets/g.sequence.json", keys)]);
    let shown =
        |play: &mut Play| ["strength", "rings", "glow"].map(|name| play.text(&format!("e.material.params.{name}")));
    assert_eq!(shown(play.run(30)), ["0.5", "4", "#808080"]);
    assert_resumes(&mut play, 30);
    assert_eq!(shown(&mut play), ["0", "6", "#000000"]);
    assert!(play.log().is_empty());
}
