//! Shared scripts, constants, data tables, the values of types, and a plugin's functions.

use weft_engine::prelude::*;

use crate::support::{Play, files};

const WORLD: (&str, &str) = ("worlds/level.json", "{ entities: [{ id: 'a', components: { c: {} } }] }");
const SCHEMA: (&str, &str) = ("components/c.json", "{ fields: { n: { type: 'int' } } }");

fn play(script: &str, more: &[(&str, &str)]) -> Play {
    Play::new(&[&[WORLD, SCHEMA, ("components/c.rhai", script)], more].concat())
}

fn load(script: &str, more: &[(&str, &str)]) -> std::sync::Arc<Program> {
    Engine::new(|_| {}).load(&files(&[&[WORLD, SCHEMA, ("components/c.rhai", script)], more].concat()))
}

fn errors(script: &str, more: &[(&str, &str)]) -> Vec<String> {
    load(script, more).diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn shared_scripts_call_each_other_see_this_and_reload() {
    let shared = [
        (
            "scripts/prices.rhai",
            "const TAX = 2; fn with_tax(price) { maths::twice(price) * TAX + hidden() } private fn hidden() { this.c.n }",
        ),
        ("scripts/maths.rhai", "const BOTH = [prices::TAX, 5]; fn twice(x) { x * 2 }"),
    ];
    let mut play =
        play("fn on_tick() { this.c.n += 1; log([prices::with_tax(10), maths::BOTH.map(maths::twice)]); }", &shared);
    assert_eq!(play.run(1).log(), ["[41, [4, 10]]"]);
    assert_eq!(play.edit("scripts/maths.rhai", "x * 2", "x * 3").run(1).log(), ["[62, [6, 15]]"]);
}

#[test]
fn a_fault_in_shared_code_names_both_places() {
    let shared = [("scripts/prices.rhai", "fn half(x) {\n  x / 0\n}\nprivate fn hidden() {}")];
    for (call, fault) in [
        (
            "prices::half(1)",
            "scripts/prices.rhai:2:5: error: `on_tick` at components/c.rhai:2 failed: 1 / 0 divides by zero",
        ),
        ("prices::hidden()", "`prices` has no public `hidden`"),
        ("prices::TAX", "`prices` has no public `TAX`"),
        (
            "prizes::half(1)",
            "there is no shared script `prizes`, which would be scripts/prizes.rhai; did you mean `prices`?",
        ),
    ] {
        let faults = play(&format!("fn on_tick() {{\n{call};\n}}"), &shared).run(1).faults();
        assert!(faults.len() == 1 && faults[0].contains(fault), "{call}: {faults:?}");
    }
}

#[test]
fn a_constant_is_any_value_that_needs_no_game() {
    let script =
        "const A = 2 * 3; const B = -A + 1; const UP = vec2(0, -1) * A; const R = 0..A; const HALF = |x| x / 2;
        const SQUARES = [1, 2].map(|x| x * x * A); const NAME = `n${A}`; const FIRST = data(\"t\")[0];
        fn on_start() { log([B, UP, 5 in R, HALF.call(8), SQUARES, NAME, global::A, FIRST]); }";
    assert_eq!(
        play(script, &[("data/t.json", "[7]")]).run(1).log(),
        ["[-5, vec2(0, -6), true, 4, [6, 24], \"n6\", 6, 7]"]
    );
    for (script, error) in [
        ("const A = random();", "components/c.rhai:1:11: error: `A` failed: a constant cannot use the game"),
        ("const A = B; const B = 1;", "there is no variable `B`"),
        ("const A = f(); fn f() { A + 1 } const Z = 1;", "nest more than"),
        ("const A = 1; fn f() { A = 2; }", "`A` cannot be changed"),
        ("let a = 1;", "the top level holds only functions and constants"),
        ("fn f(speed) { sped }", "components/c.rhai:1:15: error: there is no variable `sped`; did you mean `speed`?"),
    ] {
        let errors = errors(script, &[]);
        assert!(errors.len() == 1 && errors[0].contains(error), "{script}: {errors:?}");
    }
}

#[test]
fn tables_are_read_by_name_and_reload() {
    let tables = [
        ("data/foes.csv", "id;hp\nbat;3\nogre;40\n"),
        ("data/levels/1.json", "{ size: [2, 3] }"),
        ("data/unnamed.json", "[1]"),
    ];
    let script = "const FOES = \"foes\";
        fn on_tick() { let foes = data(FOES); foes[0].hp = 99; log([data(FOES)[0].hp, data(`levels/${1}`).size[1]]); }";
    let mut game = play(script, &tables);
    assert_eq!(game.run(1).log(), ["[3, 3]"]);
    assert_eq!(game.edit("data/foes.csv", "bat;3", "bat;4").run(1).log(), ["[4, 3]"]);
    let named = "const ALL = [\"foes\"]; fn on_tick() { let level = \"levels/1\"; for name in ALL { log([data(name).len(), data(level).len()]); } }";
    assert_eq!(play(named, &tables).run(1).log(), ["[2, 1]"]);
    for (name, fault) in [
        ("\"unnamed\".to_lower()", "no script names it"),
        ("\"foez\"", "there is no table `foez`; did you mean `foes`?"),
    ] {
        let faults = play(&format!("fn on_tick() {{ data({name}); }}"), &tables).run(1).faults();
        assert!(faults[0].contains(fault), "{faults:?}");
    }
}

#[test]
fn only_the_files_that_a_script_names_are_read_or_packed() {
    let others = [
        ("scripts/used.rhai", "fn f() { data(\"deep\") }"),
        ("scripts/build.rhai", "this is no script"),
        ("data/deep.json", "1"),
        ("data/secrets.json", "{ broken"),
        ("data/levels/a.csv", "x\n1"),
    ];
    let program = load(
        "// data(\"secrets\") build::x()\nfn on_tick() { log(\"secrets\"); used::f(); data(\"levels/\" + this.id); }",
        &others,
    );
    assert_eq!(program.diagnostics, []);
    let packed = program.game_files();
    let shipped: Vec<_> = others.iter().map(|(path, _)| *path).filter(|path| packed.get(path).is_some()).collect();
    assert_eq!(shipped, ["scripts/used.rhai", "data/deep.json", "data/levels/a.csv"]);
    assert!(errors("fn f() { data(\"secrets\") }", &others)[0].starts_with("data/secrets.json:1:"));
    assert!(errors("fn f() { build::x() }", &others)[0].starts_with("scripts/build.rhai:1:"));
    assert_eq!(errors("fn data(name) {} fn f() { data(\"secrets\") }", &others), [""; 0]);
}

#[test]
fn a_types_values_are_read_like_an_entitys_and_follow_an_edit() {
    let types = [
        ("entities/foe.json", "{ tags: ['foe'], components: { health: { current: 3, max: 30 } } }"),
        (
            "entities/ogre.json",
            "{ extends: 'foe', components: { health: { current: 12 }, motion: {} }, children: { club: { components: { c: { n: 5 } } } } }",
        ),
    ];
    let script = "fn on_tick() { let ogre = entity_type(\"ogre\"); this.health = ogre.health;
        log([ogre.health.current, this.health.max, ogre.transform.scale, ogre.body, ogre.has(\"motion\"), ogre.has_tag(\"foe\"),
             ogre.child(\"club\").c.n, ogre.type]); }";
    let mut game = play(script, &types);
    assert_eq!(game.run(1).log(), ["[12.0, 30.0, vec2(1, 1), (), true, true, 5, \"ogre\"]"]);
    assert!(game.edit("entities/ogre.json", "12", "13").run(1).log()[0].starts_with("[13.0"));
    for (code, fault) in [
        ("entity_type(\"orge\")", "there is no type `orge`; did you mean `ogre`?"),
        ("entity_type(\"ogre\").helth", "there is no component `helth`; did you mean `health`?"),
        ("entity_type(\"ogre\").health.curent", "`health` has no field `curent`"),
        ("let ogre = entity_type(\"ogre\"); ogre.health.current = 1", "is read only"),
    ] {
        let faults = play(&format!("fn on_tick() {{ {code}; }}"), &types).run(1).faults();
        assert!(faults[0].contains(fault), "{faults:?}");
    }
}

#[test]
fn a_plugins_function_is_checked_called_and_undone_like_a_built_in() {
    let engine = Engine::new(|registry| {
        registry.script_functions(|table| {
            table.function(
                "mark",
                &[("tag", ValueKind::Named(NamedKind::GivenTag))],
                ValueKind::Int,
                "Tags `this`.",
                |call, args| {
                    let (this, tag) = (call.this()?, args.text(0)?.to_string());
                    call.defer(move |context| context.world.tag(this, &tag))?;
                    Ok(args.text(0)?.char_count())
                },
            );
        });
    });
    let script = "fn on_start() { mark(\"lost\"); mark(3); } fn on_tick() { this.c.n = mark(\"kept\"); }";
    let mut play = Play::with(&engine, files(&[WORLD, SCHEMA, ("components/c.rhai", script)]));
    assert!(play.run(1).faults()[0].ends_with("`mark` needs text as `tag`, but got an int"));
    assert_eq!((play.number("a.c.n"), play.count("kept"), play.count("lost")), (4.0, 1, 0));
    assert_eq!(weft_engine::script::function_table(&engine).named("mark")[0].signature(), "mark(tag)");
    assert!(weft_engine::script::function_table(&Engine::new(|_| {})).named("mark").is_empty());
}
