//! Shaders and materials, up to what the renderer is given.

use std::sync::Arc;

use weft_engine::content::{ProjectFile, Shader};
use weft_engine::draw::BoundMaterial;
use weft_engine::features::Material;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use crate::engine::drawing::{RED, draw, png};
use crate::support::{Folder, Play, files, repository, run};

const FRAGMENT: &str = "fn fragment(surface: Surface) -> vec4f { return surface.color; }";
const RIPPLE: &str = "/// How far the
/// ripples go.
/// Range: 0 to 8 px
var<private> strength: f32 = 0.5;
var<private> tint = vec4f(vec2f(1.0, 0.2), 0.0, 1.0); // The colour.
var<private> noise: Image;
var<private> count: u32 = 3;
var<private> scratch: f32;
var<private> drift: vec2f = vec2f(2.0);
var<private> _hidden: f32 = 1.0;
var<private> isOn = true;
fn fragment(surface: Surface) -> vec4f { return picture(surface.uv + strength * sample(noise, surface.uv).xy) * tint; }
";

fn compiled(source: &str) -> Result<Shader, Diagnostic> {
    Shader::compile(&ProjectFile::new("assets/a.wgsl", source))
}

fn project(entities: &str, more: &[(&str, &str)]) -> Files {
    let world = format!("{{ entities: [{entities}] }}");
    let pond =
        "{ components: { sprite: {}, material: { shader: 'assets/ripple.wgsl', params: { strength: 2, count: 5 } } } }";
    let other = format!("var<private> strength = 0.25; var<private> depth = -4; {FRAGMENT}");
    let own = [
        ("worlds/level.json", world.as_str()),
        ("entities/pond.json", pond),
        ("assets/ripple.wgsl", RIPPLE),
        ("assets/other.wgsl", other.as_str()),
    ];
    let mut files = files(&[&own, more].concat());
    files.insert(ProjectFile::new("assets/noise.png", png(1, &[RED])));
    files
}

fn play(entities: &str, more: &[(&str, &str)]) -> Play {
    Play::with(&Engine::new(|_| {}), project(entities, more))
}

/// A pond whose script runs `body` on a press.
fn scripted(body: &str) -> Play {
    let script = format!("fn on_pressed(msg) {{ {body} }}");
    let more = [("components/stir.json", "{}"), ("components/stir.rhai", script.as_str())];
    play("{ id: 'a', type: 'pond', components: { stir: {} } }", &more)
}

fn bound(play: &Play, id: &str) -> Option<BoundMaterial> {
    let world = play.game().world();
    world.get::<Material>(world.find(id).unwrap()).unwrap().bound(play.game().program())
}

#[test]
fn a_shaders_variables_are_parameters_with_defaults_help_and_ranges() {
    let shader = compiled(RIPPLE).unwrap();
    let defaults = FieldSchema::defaults(&shader.params).to_json().to_string();
    assert_eq!(defaults, r##"{"strength":0.5,"tint":"#ff3300","noise":null,"count":3,"drift":[2,2],"isOn":true}"##);
    let [strength, tint, ..] = &shader.params[..] else { panic!() };
    assert_eq!((&*strength.doc, &*strength.unit), ("How far the ripples go.", "px"));
    assert_eq!((strength.min, strength.max, &*tint.doc), (Some(0.0), Some(8.0), "The colour."));
    let of_windows = compiled(&format!("\u{feff}{}", RIPPLE.replace('\n', "\r\n"))).unwrap();
    assert_eq!(of_windows.params, shader.params);
}

#[test]
fn each_example_of_the_manual_passes_the_check() {
    let manual = std::fs::read_to_string(repository().join("docs/materials.md")).unwrap();
    let examples: Vec<_> = manual.split("```wgsl").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() > 6);
    for example in examples {
        compiled(example).unwrap_or_else(|error| panic!("{error}\n{example}"));
    }
}

#[test]
fn a_fault_is_told_with_its_line_its_column_and_its_cause() {
    let body = |code: &str| format!("fn fragment(surface: Surface) -> vec4f {{\n{code}\nreturn surface.color; }}");
    let top = |code: &str| format!("{FRAGMENT}\n{code}");
    let doubling = (1..40).map(|n| format!("fn g{n}() -> f32 {{ return g{0}() + g{0}(); }} ", n - 1));
    let cases = [
        (body("  let é = surfac.uv;"), (2, 11), "there is no `surfac`; did you mean `surface`?"),
        (body("let a = surface.uvw;"), (2, 17), "uvw"),
        (body("let a = 1.0"), (3, 1), "expected `;`"),
        (body("let a = surface.uv + surface.color;"), (2, 9), "operator"),
        (body("return surface.uv;"), (2, 8), "type that the function returns"),
        (body("let a = picture(surface.time);"), (2, 17), "argument"),
        (body("let a = countOneBits(u32(surface.time));"), (2, 9), "WebGL2 lacks"),
        (body("var a: array<array<f32, 2>, 2>;"), (2, 1), "arrays of arrays"),
        (body("var a: array<f32, 1000000>;"), (2, 1), "at most 16384 bytes"),
        (body("let weft_a = 1;"), (2, 5), "belong to the engine"),
        (body("if true {"), (1, 40), "has no `}`"),
        (body("/* /* */"), (2, 1), "has no `*/`"),
        (body(&format!("let a = 1{};", "+surface.time".repeat(9000))), (2, 0), "operators"),
        (top("fn f(a: f32) -> f32 { if a > 0.0 { return a; } }"), (2, 1), "without a `return`"),
        (top("const a = 1"), (2, 12), "ends in the middle"),
        (top("@group(0) @binding(0) var<uniform> a: f32;"), (2, 2), "no bindings"),
        (top("@fragment fn main() {}"), (2, 2), "no entry point"),
        (top("var<workgroup> a: f32;"), (2, 1), "all `var<private>`"),
        (top("fn picture() {}"), (2, 4), "the engine provides `picture`"),
        (top("var<private> a = vec3f(2.0);"), (2, 1), "is a colour"),
        (top("/// Range: 0 - 1\nvar<private> a = 0.5;"), (2, 1), "write a range as"),
        (top("/// Range: 0 to 1\nvar<private> a = 1.5;"), (2, 1), "outside this range"),
        (top(&String::from_iter((0..5).map(|n| format!("var<private> i{n}: Image;\n")))), (6, 1), "4 images"),
        (top(&format!("fn g0() -> f32 {{ return 1.0; }} {}", String::from_iter(doubling))), (2, 0), "100000 steps"),
        ("fn fragment(uv: vec2f) -> vec4f { return vec4f(); }".into(), (1, 1), "this must be `fn fragment("),
        (String::new(), (1, 1), "a shader needs"),
    ];
    let mut wrong = Vec::new();
    for (source, (line, column), cause) in cases {
        let error = compiled(&source).map(drop).expect_err(cause);
        if error.line != line || column > 0 && error.column != column || !error.text.contains(cause) {
            wrong.push(format!("{line}:{column} {cause}: {error}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_common_mistake_is_told_with_what_to_write() {
    let in_body = [
        ("float x = 1.0;", "write `var x: f32`"),
        ("vec4 c = surface.color;", "write `var c: vec4f`"),
        ("for (int i = 0; i < 3; i++) {}", "write `var i: i32`"),
        ("var a: f32 let b = 1;", "expected `;`"),
        ("let a = surface.colour;", "`surface` has no field `colour`; did you mean `color`?"),
        ("let a = surface.normal;", "it has `color`, `tint`,"),
        ("let a = surface.uv.st;", "the parts of a vector are"),
        ("let a = sin(time);", "did you mean `surface.time`?"),
        ("let a = UV;", "did you mean `surface.uv`?"),
        ("let a = iTime;", "write `surface.time`"),
        ("let a = mod(surface.time, 1.0);", "write `a % b`"),
        ("let a = float(1);", "write `f32`"),
        ("let a = smoothStep(0.0, 1.0, surface.time);", "did you mean `smoothstep`?"),
        ("let a = surface.time > 1.0 ? 1.0 : 0.0;", "write `select(if_false, if_true, condition)`"),
        ("let a = sin(surface.time > 1.0 ? 1.0 : 0.0);", "write `select("),
        ("if (surface.time > 1.0) return vec4f();", "needs braces"),
        ("let target = 1;", "reserved keyword; choose another"),
        ("return surface.color.rgb;", "`vec3f`, but the type that the function returns is `vec4f`; add the opacity"),
        ("var n = 2; let a = surface.color * n;", "on `vec4f` and `i32`; convert the whole number with `f32(…)`"),
        ("var n = 2; n = surface.time;", "`f32` to `i32`"),
        ("let a = picture(surface.color);", "`vec4f`, but that of argument 1 of `picture` is `vec2f`"),
        ("let a = sample(surface.uv);", "`sample(image, uv)` takes"),
        ("if surface.time {}", "true or false, but this has the type `f32`"),
        ("let a = vec4f(surface.uv, surface.time);", "do not make a `vec4f`: `vec2f`, `f32`"),
        ("let a = mix(surface.color, vec3f(1.0), 0.5);", "argument 1 has type vec4f, but argument 2 has type vec3f"),
        ("let a = sin(surface.time > 1.0);", "`sin` cannot take these values: argument 1 has type bool"),
    ];
    let at_top = [
        ("var k: f32 = 1.0;", "as in `var<private> strength"),
        ("var<uniform> k: f32;", "as in `var<private> strength"),
        ("var<storage, read> k: f32;", "as in `var<private> strength"),
        ("uniform float k;", "write `var<private> k: f32`"),
        ("uniform sampler2D noise;", "write `var<private> noise: Image`"),
        ("const float K = 1.0;", "write `const K: f32`"),
        ("float twice(float a) { return a; }", "write `fn twice(…) -> f32`"),
        ("fn twice(float a) {}", "write `a: f32`"),
        ("void main() {}", "write `fn fragment("),
        ("#define K 1", "write a constant"),
        ("struct A { reach: f32 } fn f(a: A) { let b = a.raech; }", "did you mean `reach`?"),
    ];
    let in_body = in_body.map(|(code, advice)| (FRAGMENT.replace("return", &format!("{code} return")), advice));
    let at_top = at_top.map(|(code, advice)| (format!("{code}\n{FRAGMENT}"), advice));
    let misspelt = (FRAGMENT.replace("fragment", "fragmnet"), "did you mean `fragment`?");
    let mut wrong = Vec::new();
    for (source, advice) in in_body.into_iter().chain(at_top).chain([misspelt]) {
        let text = compiled(&source).map(drop).expect_err(&source).text;
        if !text.contains(advice) || text.contains("allowed type") {
            wrong.push(format!("{advice}: {text}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_material_with_nothing_to_draw_gets_a_warning() {
    const MATERIAL: &str = "material: { shader: 'assets/other.wgsl' }";
    let warned = |program: &Program| {
        assert!(program.diagnostics.iter().all(|found| found.text.contains("set `on` to `view`")));
        Vec::from_iter(program.diagnostics.iter().map(|found| found.file.to_string()))
    };
    let load = |entities: &str, more: &[(&str, &str)]| Engine::new(|_| {}).load(&project(entities, more));
    let bare = format!("{{ id: 'a', components: {{ camera: {{}}, {MATERIAL} }}, children: {{ b: {{}} }} }}");
    let program = load(&bare, &[]);
    assert_eq!(warned(&program), ["worlds/level.json"]);
    for drawn in ["sprite", "text", "tilemap", "particles", "line", "polygon", "trail"] {
        let below = format!("{bare}, {{ parent: 'a/b', components: {{ {drawn}: {{}} }} }}");
        assert!(warned(&program.reload(&project(&below, &[]))).is_empty(), "{drawn}");
        assert!(warned(&load(&bare.replace("camera", drawn), &[])).is_empty(), "{drawn}");
    }
    assert!(warned(&load(&bare.replace("shader:", "on: 'view', shader:"), &[])).is_empty());
    let script = [("components/nest.json", "{}"), ("components/nest.rhai", "fn on_start(msg) {}")];
    assert!(warned(&load(&bare.replace("camera", "nest"), &script)).is_empty());

    let haze = format!("{{ components: {{ {MATERIAL} }} }}");
    let of_type = load("{ type: 'haze' }, { type: 'haze' }", &[("entities/haze.json", &haze)]);
    assert_eq!(warned(&of_type), ["entities/haze.json"]);
    let game = format!("{{ start: 'level', children: {{ haze: {haze} }} }}");
    assert_eq!(warned(&load("", &[("game.json", &game)])), ["game.json"]);
}

#[test]
fn the_longest_chains_that_pass_overflow_no_stack() {
    let in_body = |code: String| {
        format!("fn fragment(surface: Surface) -> vec4f {{ let t = surface.time; {code} return vec4f(); }}")
    };
    let constants = String::from_iter((0..250).map(|n| format!("const c{n} = c{}; ", n + 1)));
    let sources = [
        in_body(format!("let a = t{};", "+t".repeat(127))),
        in_body(format!("if t > 0 {{}} {}", "else if t > 1 {} ".repeat(128))),
        in_body(format!("let a = {}t{};", "sin(".repeat(5000), ")".repeat(5000))),
        in_body(format!("let a = {}true;", "!".repeat(5000))),
        in_body(format!("{}{}", "{".repeat(5000), "}".repeat(5000))),
        in_body(format!("let a = t{};", "<t".repeat(5000))),
        format!("{constants} const c250 = 1; {FRAGMENT}"),
    ];
    let check = move || sources.map(|source| compiled(&source).is_ok());
    let passed = std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
    assert_eq!(passed, [true, true, false, false, false, false, true]);
}

#[test]
fn no_change_of_a_shaders_text_panics() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces =
        ["", "é", "{", "}", "/*", "//", "\n", "loop {}", "var", "Range:", "<", ";", ".", "-", "1e39", "\u{2028}"];
    let mut passed = 0;
    for _ in 0..500 {
        let mut source = RIPPLE.to_owned();
        let at = random.usize(..source.len() - 3);
        source.replace_range(at..at + random.usize(..3), random.choice(pieces).unwrap());
        match compiled(&source) {
            Ok(_) => passed += 1,
            Err(error) => assert!((1..=14).contains(&error.line), "{error}"),
        }
    }
    assert!((20..480).contains(&passed), "{passed}");
}

#[test]
fn loops_are_counted_and_a_designers_names_hide_nothing_from_the_renderer() {
    let source = "struct Ray { distance: f32 }\nvar<private> distance = 1.0;\nfn step() -> f32 { return Ray(distance).distance; }
        fn fragment(surface: Surface) -> vec4f { loop /* { */ {} while step() > 0 {} for (;;) {} return surface.color; }";
    let shader = compiled(source).unwrap();
    let code = &shader.code.0;
    assert_eq!(code.matches("{ break; }").count(), 3);
    assert!(code.contains("fn weft_own_step() -> f32 { return weft_own_Ray(weft_own_distance).distance; }"), "{code}");
    assert!(code.contains("weft_own_distance = weft_value(0u).x;") && !code.contains("struct Surface"), "{code}");
}

#[test]
fn the_check_fails_on_a_broken_shader_only_if_the_game_uses_it() {
    let world = "{ entities: [{ components: { material: { shader: 'assets/a.wgsl', params: { a: 1 } } } }] }";
    let folder = Folder::new(&[("worlds/level.json", "{}"), ("assets/a.wgsl", &format!("{FRAGMENT}\n\n  fn f( {{}}"))]);
    let check = || {
        let (status, output, errors) = run("weft", &["check", &folder.file("")]);
        (status, format!("{output}{errors}"))
    };
    let (status, report) = check();
    assert!(status == 0 && report.contains("assets/a.wgsl:3:9: warning"), "{report}");
    folder.write("worlds/level.json", world);
    let (status, report) = check();
    assert!(status == 1 && report.contains("assets/a.wgsl:3:9: error"), "{report}");
}

#[test]
fn each_parameter_is_inherited_and_overridden_on_its_own() {
    let play = play(
        "{ id: 'a', type: 'pond', components: { material: { params: { count: 7, noise: 'assets/noise.png', isOn: false } } } },
         { id: 'b', type: 'pond', components: { material: { shader: 'assets/other.wgsl' } } },
         { id: 'off', type: 'pond', components: { material: { enabled: false } } }, { id: 'bare', components: { material: {} } }",
        &[],
    );
    let a = bound(&play, "a").unwrap();
    let values = [[2.0, 0.0, 0.0, 0.0], [1.0, 0.2, 0.0, 1.0], [7.0, 0.0, 0.0, 0.0], [2.0, 2.0, 0.0, 0.0], [0.0; 4]];
    assert_eq!(a.values, values);
    assert_eq!(a.images[0].as_ref().unwrap().pixels().rgba, RED);
    assert_eq!(play.get("b.material.params").to_json().to_string(), r#"{"strength":0.25,"depth":-4}"#);
    assert!(bound(&play, "off").is_none() && bound(&play, "bare").is_none());
}

#[test]
fn values_are_checked_against_the_shader_and_so_are_paths() {
    let entity = "{ type: 'pond', components: { material: { params: { strenth: 1, strength: 9, tint: 3, noise: 'assets/nose.png' } },
        rules: { list: [{ on: 'tick', do: [{ kind: 'set', field: 'material.params.cuont', value: 1 }] }] } } }";
    let sequence = "{ tracks: [{ id: 'a', field: 'material.params.dirft.x', keys: [{ time: 0, value: 1 }] }] }";
    let folder = Folder::new(&[]);
    for file in project(entity, &[("assets/a.sequence.json", sequence)]).iter() {
        folder.write(file.path(), file.bytes().unwrap());
    }
    let (_, output, errors) = run("weft", &["check", &folder.file("")]);
    let report = format!("{output}{errors}");
    for text in [
        "did you mean `strength`?",
        "at most 8",
        "expected a colour",
        "`assets/noise.png`?",
        "`dirft`; did you mean `drift`?",
        "`cuont`; did you mean `count`?",
    ] {
        assert!(report.contains(text), "{text}: {report}");
    }
}

#[test]
fn rules_and_scripts_write_parameters_which_keep_their_type_and_range() {
    let rule = "{ on: 'pressed', do: [{ kind: 'add', field: 'material.params.strength', value: 1.5 }, { kind: 'set', field: 'material.params.tint', value: '#00f' }] }";
    let mut play = play(&format!("{{ id: 'a', type: 'pond', components: {{ rules: {{ list: [{rule}] }} }} }}"), &[]);
    assert_eq!(play.tap("jump").number("a.material.params.strength"), 3.5);
    assert_eq!(play.get("a.material.params.tint"), Value::Color(Color([0, 0, 255, 255])));
    assert_eq!(play.log(), [""; 0]);

    let mut play = scripted(
        "this.material.params.strength *= 10; this.material.params.drift.x = 7; log(this.material.params.count);",
    );
    assert!(play.tap("jump").log()[0].ends_with('5'));
    assert_eq!([play.number("a.material.params.strength"), play.number("a.material.params.drift.x")], [8.0, 7.0]);

    let mut play = scripted("this.material.params.strenth = 1;");
    assert!(play.tap("jump").faults()[0].contains("no parameter `strenth`; did you mean `strength`?"));
    let mut play = scripted(r#"this.material.shader = "assets/other.wgsl";"#);
    assert_eq!(play.tap("jump").get("a.material.params").to_json().to_string(), r#"{"strength":2,"depth":-4}"#);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_save_and_a_reload_keep_what_play_has_set_and_take_the_rest_from_the_content() {
    for change in ["this.material.params.count = 9;", r#"this.material.shader = "assets/other.wgsl";"#] {
        let mut play = scripted(change);
        play.tap("jump");
        let loaded = Game::load(play.game().program(), &play.game().save()).unwrap();
        assert_eq!((loaded.dump(), loaded.hash()), (play.game().dump(), play.game().hash()));
    }
    let mut play = scripted("this.material.params.count = 9;");
    let save = play.tap("jump").game().save();
    play.edit("entities/pond.json", "strength: 2", "strength: 3").edit(
        "assets/ripple.wgsl",
        "vec2f(2.0)",
        "vec2f(6.0)",
    );
    let mut loaded = play.clone();
    loaded.runner.game = Game::load(play.game().program(), &save).unwrap();
    for play in [&play, &loaded] {
        let values = ["count", "strength", "drift.x"].map(|name| play.number(&format!("a.material.params.{name}")));
        assert_eq!(values, [9.0, 3.0, 6.0]);
    }
}

#[test]
fn a_rewind_brings_the_parameters_back() {
    let mut play = scripted("this.material.params.strength += 1;");
    play.files.set("playtests/a.json", "{ ticks: 20, inputs: [{ tick: 10, press: ['jump'] }] }");
    let program = Engine::new(|_| {}).load(&play.files);
    let (script, _) = program.read_playtest(&program.playtests()["a"]);
    let mut run = Recording::start(&program, script, RecordingLevel::Snapshots(1 << 20)).unwrap();
    let strengths = [20, 5, 20].map(|step| {
        run.seek(step);
        play.runner.game = run.game().clone();
        play.number("a.material.params.strength")
    });
    assert_eq!(strengths, [3.0, 2.0, 3.0]);
}

#[test]
fn a_reload_keeps_unchanged_code_and_the_last_good_version_of_a_broken_shader() {
    let mut play = play("{ id: 'a', type: 'pond' }", &[]);
    let first = bound(&play, "a").unwrap().shader;
    assert!(Arc::ptr_eq(&first, &bound(play.edit("assets/other.wgsl", "0.25", "0.75"), "a").unwrap().shader));
    let second = bound(play.edit("assets/ripple.wgsl", "* tint", "+ tint"), "a").unwrap().shader;
    assert!(second.0.contains("+ weft_own_tint"));
    play.files.set("assets/ripple.wgsl", "fn fragment(");
    let broken = play.game().program().reload(&play.files);
    assert!(broken.has_errors() && Arc::ptr_eq(&broken.shader("assets/ripple.wgsl").unwrap().code, &second));
    assert!(play.game().program().game_files().get("assets/ripple.wgsl").is_some());
}

#[test]
fn a_projects_own_component_called_material_stays_its_own() {
    let own = ("components/material.json", "{ fields: { params: { type: 'int' } } }");
    let files =
        files(&[own, ("worlds/level.json", "{ entities: [{ id: 'a', components: { material: { params: 3 } } }] }")]);
    let program = Engine::new(|_| {}).load(&files);
    assert!(!program.has_errors());
    let mut play = Play { files, ..Play::world("") };
    play.runner.game = Game::new(&program, &Start::default()).unwrap();
    assert_eq!(play.run(2).number("a.material.params"), 3.0);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn an_endless_loop_ends_in_magenta_and_a_parameter_may_have_the_name_of_a_function() {
    let shader = "var<private> step = 1.0; var<private> mix = vec3f(0.0, 1.0, 0.0);
        fn fragment(surface: Surface) -> vec4f { for (var at = 0.0; at < 9.0; at += step) {} return vec4f(mix, 1.0); }";
    let entity =
        "{ components: { camera: {}, sprite: {}, material: { shader: 'assets/a.wgsl', params: { step: 2 } } } }";
    let mut play = play(entity, &[("assets/a.wgsl", shader), ("game.json", "{ start: 'level', view: [64, 64] }")]);
    assert_eq!(draw(&play).pixel(32, 32), [0, 255, 0, 255]);
    assert_eq!(draw(play.edit("worlds/level.json", "step: 2", "step: 0")).pixel(32, 32), [255, 0, 255, 255]);
}
