//! The warnings that need the whole project: tags, messages and animations.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use super::{Bench, open};
use crate::document::{Model, SymbolIndex};

fn problems(index: &SymbolIndex) -> Vec<String> {
    index.problems.iter().map(ToString::to_string).collect()
}

fn with_script(script: &str, more: &[(&str, &str)]) -> Bench {
    let schema = "{ fields: { what: { type: 'text' }, then: { type: 'text', hint: 'message' } } }";
    open(&[&[("components/c.json", schema), ("components/c.rhai", script)], more].concat())
}

fn index_of(model: &Model) -> SymbolIndex {
    let mut index = SymbolIndex::default();
    index.update(model);
    index
}

#[test]
fn a_tag_or_a_message_with_one_end_is_a_warning() {
    let script = "fn on_tik(m) {\n  tagged(\"enmy\");\n  send(this, \"damge\");\n}";
    let bat = "{ tags: ['enemy', '-boss'], components: {\n  timer: { message: 'rign' },\n  rules: { list: [{ on: 'ring', by_tag: 'boss' }] } } }";
    let expected = [
        "components/c.rhai:1:4: warning: nothing sends the message `tik`; did you mean `tick`?",
        "components/c.rhai:2:10: warning: nothing has or gives the tag `enmy`; did you mean `enemy`?",
        "components/c.rhai:3:14: warning: nobody handles the message `damge`; did you mean `damage`?",
        "entities/bat.json:2:21: warning: nobody handles the message `rign`; did you mean `ring`?",
        "entities/bat.json:3:25: warning: nothing sends the message `ring`; did you mean `rign`?",
        "entities/bat.json:3:41: warning: nothing has or gives the tag `boss`",
    ];
    assert_eq!(problems(&index_of(with_script(script, &[("entities/bat.json", bat)]).project.model())), expected);
}

#[test]
fn a_handlers_name_in_place_of_its_message_gets_that_message_as_a_hint() {
    let bench = with_script(r#"fn on_act() { send(this, "act"); send(this, "on_act"); }"#, &[]);
    let expected = "components/c.rhai:1:45: warning: nobody handles the message `on_act`; did you mean `act`?";
    assert_eq!(problems(&index_of(bench.project.model())), [expected]);
}

#[test]
fn each_way_to_send_a_message_or_to_give_a_tag_counts() {
    let off_schema = "{ fields: { says: { type: 'text', hint: 'message' } } }";
    let cases: [(&str, &[(&str, &str)]); 14] = [
        ("fn on_give_way(m) {} fn on_timeout(m) {}", &[]),
        (r#"fn on_start(m) { ask(this, "snapshot", (), "answer"); } fn on_answer(m) {}"#, &[]),
        (r#"fn on_start(m) { this.add("fade", #{ then: "gone" }); } fn on_gone(m) {}"#, &[]),
        (r#"fn on_start(m) { send(this, "open_" + m.door); } fn on_open_gate(m) {}"#, &[]),
        (r#"fn say(what) { emit(what); } fn on_start(m) { say("hello"); } fn on_hello(m) {}"#, &[]),
        ("fn on_pressed(m) { send(this, m.action); } fn on_fire(m) {}", &[]),
        ("fn on_start(m) { on_ground(); } fn on_ground() { true }", &[]),
        (
            "fn on_start(m) { emit(this.c.what); } fn on_ring(m) {}",
            &[("entities/a.json", "{ components: { c: { what: 'ring' } } }")],
        ),
        (r#"fn on_start(m) { emit(data("t")[0].says); } fn on_ring(m) {}"#, &[("data/t.csv", "says\nring\n")]),
        (r#"fn on_start(m) { u::mark(); tagged("foe"); }"#, &[("scripts/u.rhai", r#"fn mark() { this.tag("foe"); }"#)]),
        (r#"fn on_start(m) { this.tag(this.type); nearest("bat"); }"#, &[("entities/bat.json", "{}")]),
        (r#"fn on_start(m) { if this.has("wings") { send(this, "flap"); tagged("bird"); } }"#, &[]),
        (
            r#"fn on_start(m) { emit("flap"); tagged("bird"); } fn on_chirp(m) {}"#,
            &[
                ("addons/off/components/wings.json", off_schema),
                ("addons/off/components/wings.rhai", "fn on_flap(m) { nope(); }"),
                ("addons/off/entities/bird.json", "{ tags: ['bird'], components: { wings: { says: 'chirp' } } }"),
            ],
        ),
        (
            r#"fn on_start(m) { emit("flap"); } fn on_chirp(m) {}"#,
            &[("components/d.json", "{}"), ("components/d.rhai", r#"fn on_flap(m) { emit("chirp"); let }"#)],
        ),
    ];
    for (script, files) in cases {
        assert_eq!(problems(&index_of(with_script(script, files).project.model())), [""; 0], "{script}");
    }
}

#[test]
fn a_computed_name_does_not_hide_a_misspelt_one() {
    let script = r#"fn on_start(m) { emit(this.c.what); this.tag(this.c.what); tagged("enmy"); } fn on_tik(m) {}"#;
    assert_eq!(index_of(with_script(script, &[]).project.model()).problems.len(), 2);
}

#[test]
fn a_plugin_declares_the_names_that_its_code_uses() {
    let script = r#"fn on_lap(m) { tagged("moon"); }"#;
    let files = Files::from_iter([("game.json", "{}"), ("components/c.json", "{}"), ("components/c.rhai", script)]);
    let engine = Engine::new(|registry| {
        registry.uses_message("lap");
        registry.gives_tag("moon");
    });
    let count = |engine| index_of(&Model::new(engine, files.clone())).problems.len();
    assert_eq!([count(&engine), count(&Engine::new(|_| {}))], [0, 2]);
}

#[test]
fn an_own_animation_must_be_on_a_sheet_that_such_an_entity_has() {
    let sheet = |name| format!("{{ image: 'assets/a.png', animations: {{ {name}: {{ frames: [0] }} }} }}");
    let found = |code: &str| {
        let texts = [
            ("game.json", "{}".to_owned()),
            ("assets/fox.sheet.json", sheet("walk")),
            ("assets/bat.sheet.json", sheet("fly")),
            ("entities/fox.json", "{ components: { c: {}, sprite: { image: 'assets/fox.sheet.json' } } }".into()),
            ("components/c.json", "{}".into()),
            ("components/c.rhai", format!("fn on_start(m) {{ {code} }}")),
        ];
        let image = ("assets/a.png", &include_bytes!("../../../../content/assets/ui/button.png")[..]);
        let files = Files::from_iter(texts.iter().map(|(path, text)| (*path, text.as_bytes())).chain([image]));
        problems(&index_of(&Model::new(&Engine::new(|_| {}), files))).concat()
    };
    let expected = "components/c.rhai:1:44: warning: no sheet of an entity with `c` has an animation `fly`";
    assert_eq!(found(r#"this.animator.animation = "fly";"#), expected);
    assert_eq!(found(r#"this.animator.animation = "walk"; game.animator.animation = "fly";"#), "");
    assert_eq!(found(r#"this.sprite.image = m.sheet; this.animator.animation = "fly";"#), "");
}

#[test]
fn a_script_is_checked_again_when_something_that_it_names_changes() {
    let script = r#"fn on_start(m) { u::f(); data("t")[0].hp; held("dig"); entity_type("bat").health.current; goto_world("cave"); }"#;
    let files = [("scripts/u.rhai", "fn g() {}"), ("data/t.csv", "mp\n1\n"), ("entities/bat.json", "{}")];
    let mut bench = with_script(script, &files);
    let mut index = index_of(bench.project.model());
    let mends = [
        ("scripts/u.rhai", "fn f() {}"),
        ("data/t.csv", "hp\n1\n"),
        ("game.json", "{ start: 'level', actions: { dig: ['E'] } }"),
        ("entities/bat.json", "{ components: { health: {} } }"),
        ("worlds/cave.json", "{}"),
    ];
    for (mended, (path, text)) in mends.into_iter().enumerate() {
        assert_eq!(index.problems.len(), mends.len() - mended, "{:?}", problems(&index));
        index.update(bench.arrive(path, text).project.model());
    }
    assert_eq!(problems(&index), [""; 0]);
}

#[test]
fn an_unused_shared_script_and_unsaved_text_are_checked_only_on_request() {
    let bench = with_script("", &[("scripts/u.rhai", "fn f() { nope(); }")]);
    let model = bench.project.model();
    let index = index_of(model);
    assert_eq!(problems(&index), [""; 0]);
    assert_eq!(index.check_script(model, model.files.get("scripts/u.rhai").unwrap()).len(), 1);
    let typed = ProjectFile::new("components/c.rhai", r#"fn on_tik(m) { emit("ping"); } fn on_ping(m) {}"#);
    let texts: Vec<_> = index.check_script(model, &typed).into_iter().map(|warning| warning.text).collect();
    assert_eq!(texts, ["nothing sends the message `tik`; did you mean `tick`?"]);
}

#[test]
fn a_stray_cell_is_a_warning_only_in_a_table_that_a_script_names() {
    let table = "level\n1\nn/a\n3\n";
    let mut bench = with_script(r#"fn on_start(m) { data("t"); }"#, &[("data/t.csv", table), ("data/u.csv", table)]);
    let mut index = index_of(bench.project.model());
    let [problem] = &problems(&index)[..] else { panic!("{:?}", problems(&index)) };
    assert!(problem.starts_with("data/t.csv:3:1: warning: under `level`, `n/a` is not a plain number"), "{problem}");
    index.update(bench.arrive("data/t.csv", "level\n1\n2\n3\n").project.model());
    assert_eq!(problems(&index), [""; 0]);
}
