//! What scripts can do, and what they cannot.

use crate::support::Play;

const SCRIPT: &str = "components/probe.rhai";

fn scripted(script: &str) -> Play {
    Play::with_more(
        "{ id: 'a', tags: ['one'], components: { probe: {}, transform: { position: [1, 2] } }, children: { hat: { components: { sprite: {} } } } },
         { id: 'wall', components: { transform: { position: [100, 2] }, collider: {} } }",
        &[
            ("game.json", "{ start: 'level', components: { transform: {} } }"),
            ("entities/bat.json", "{ tags: ['bat'], components: { health: {} } }"),
            ("components/probe.json", "{ fields: { n: { type: 'int' }, list: { type: 'list', of: { type: 'int' } } } }"),
            (SCRIPT, script),
        ],
    )
}

#[test]
fn each_function_gives_what_the_reference_says() {
    let cases = [
        ("this.probe.n += 2; this.probe.n", "2"),
        ("this.transform.position.x += 4; this.transform.position.x", "5.0"),
        ("game.transform.position.y = 7; game.transform.position.y", "7.0"),
        ("game.transform.rotation += 3; game.transform.rotation", "3.0"),
        ("this.probe.list.push(4); this.probe.list.len()", "1"),
        ("let copy = this.transform.position; copy.x = 9; this.transform.position.x", "1.0"),
        ("let hat = this.child(\"hat\"); hat.sprite.layer = 3; this.children[0].sprite.layer", "3"),
        ("this.child(\"hat\").world_position.y + this.child(\"hat\").parent.world_position.x", "3.0"),
        ("this.add(\"health\", #{ current: 4 }); this.health.current", "4.0"),
        (
            "this.tag(\"two\"); this.untag(\"one\"); [this.has_tag(\"one\"), tagged(\"two\")[0] == this]",
            "[false, true]",
        ),
        ("create(\"bat\", vec2(3, 4), #{ health: #{ current: 2 } }, this).health.current", "2.0"),
        ("[entity(\"nobody\") == (), this.parent == (), this.has(\"body\")]", "[true, true, false]"),
        ("(vec2(3, 4) * 2 - vec2(0, 0)).length()", "10.0"),
        ("vec2(1, 0).rotated(90).angle().round()", "90.0"),
        ("[sin(30), 2 ** 3, 2.0 ** 2, clamp(5, 0, 1)]", "[0.5, 8, 4.0, 1]"),
        ("raycast(vec2(0, 2), vec2(200, 2)).point.x", "84.0"),
        ("in_circle(vec2(80, 0), 5)[0].id", "wall"),
        ("twice(LIMIT)", "8"),
        ("world_name()", "level"),
    ];
    let results = cases.map(|(code, _)| {
        let mut play = scripted(&format!(
            "const LIMIT = 4;\nfn twice(n) {{ n * 2 }}\nfn on_start(msg) {{ let result = {{ {code} }}; log(result); }}"
        ));
        let outbox = play.run(1).runner.game.take_outbox();
        outbox.log.iter().cloned().chain(outbox.diagnostics.iter().map(ToString::to_string)).collect::<String>()
    });
    let wrong: Vec<_> = cases.iter().zip(&results).filter(|((_, expected), result)| result != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_handler_that_fails_changes_nothing_and_the_game_goes_on() {
    let bombs = [
        "loop {}",
        "let text = \"x\"; loop { text += text; }",
        "let list = [1]; loop { list += list; }",
        "let list = []; loop { list = [list, list]; }",
        "deeper(1);",
        "this.transform.rotation = 1.0 / 0.0;",
        "let wall = entity(\"wall\"); wall.transform.rotation = 1;",
        "this.probe.missing = 1;",
        "loop { create(\"bat\", vec2(0, 0)); }",
    ];
    for bomb in bombs {
        let mut play = scripted(&format!(
            "// One.
             fn on_start(msg) {{ this.probe.n = 5; this.tag(\"bat\"); create(\"bat\", vec2(0, 0)); send(this, \"mark\"); {bomb} }} fn deeper(n) {{ deeper(n + 1) }}
             fn on_mark(msg) {{ this.probe.n = 100; }} fn on_tick(msg) {{ this.probe.n += 1; }}"
        ));
        let faults = play.run(2).faults();
        assert!(faults.len() == 1 && faults[0].starts_with("components/probe.rhai:2:"), "{bomb}: {faults:?}");
        assert_eq!((play.number("a.probe.n"), play.count("bat")), (2.0, 0), "{bomb}");
    }
}

#[test]
fn no_script_reaches_a_clock_a_file_or_a_module() {
    for code in ["timestamp()", "sleep(1)", "import \"other\" as other", "eval(\"1\")", "open_file(\"game.json\")"] {
        let mut play = scripted("");
        play.files.insert(weft_engine::content::ProjectFile::new(
            SCRIPT,
            format!("fn on_start(msg) {{ {code}; this.probe.n = 1; }}"),
        ));
        let program = play.game().program().reload(&play.files);
        play.runner.game.patch(&program);
        play.runner.game = weft_engine::prelude::Game::new(&program, &Default::default()).unwrap();
        assert!(program.has_errors() || !play.run(1).faults().is_empty(), "{code}");
        assert_eq!(play.number("a.probe.n"), 0.0);
    }
}

#[test]
fn a_script_is_reloaded_and_a_syntax_error_gives_its_line() {
    let mut play = scripted("fn on_tick(msg) {\n this.probe.n += 1;\n}");
    assert_eq!(play.run(2).edit(SCRIPT, "1", "10").run(1).number("a.probe.n"), 12.0);
    play.files.insert(weft_engine::content::ProjectFile::new(SCRIPT, "fn on_tick(msg) {\n this.probe.n += ;\n}"));
    let broken = play.game().program().reload(&play.files);
    assert!(broken.diagnostics[0].to_string().starts_with("components/probe.rhai:2:"), "{:?}", broken.diagnostics);
}
