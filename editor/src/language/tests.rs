//! Each example is a script with `§` at the cursor.

use std::path::Path;

use weft_engine::content::FileRole;
use weft_engine::features::ENGINE_MESSAGES;
use weft_engine::prelude::{Engine, Files};

use super::analysis::engine_message;
use super::{HighlightKind, ScriptContext, highlight};
use crate::document::{Model, SymbolIndex};

const PATH: &str = "components/guard.rhai";
const GUARD: &str = "{ doc: 'Walks a beat.', requires: ['health'], fields: {
  speed: { type: 'float', default: 40, min: 0, max: 90, unit: 'px/s', doc: 'How fast it walks.' },
  mood: { type: 'enum', values: ['calm', 'angry'] },
  post: { type: 'record', fields: {
    spot: { type: 'vec2' }, drop: { type: 'type' } } },
  friends: { type: 'list', of: { type: 'entity' } },
  hates: { type: 'text', hint: 'tag' },
  call: { type: 'int' } } }";
const PRICES: &str = "const TAX = 2;\n/// With the tax.\nfn gross(net) { net * TAX }\nprivate fn hidden() {}";

struct Sample {
    model: Model,
    symbols: SymbolIndex,
}

impl Sample {
    fn of(files: Files) -> Self {
        let model = Model::new(&Engine::new(|_| {}), files);
        let mut symbols = SymbolIndex::default();
        symbols.update(&model);
        Self { model, symbols }
    }

    fn new() -> Self {
        let sample = Self::of(Files::from_iter([
            ("game.json", "{ start: 'town', components: { bell: {} },\n actions: { wave: ['Q'] } }"),
            ("worlds/town.json", "{ entities: [\n{ id: 'gate', type: 'ogre' }] }"),
            ("worlds/cave.json", "{ entities: [{ id: 'mouth' }] }"),
            ("entities/ogre.json", "{ tags: ['foe'], components: { guard: {} }, children: { club: {} } }"),
            ("components/guard.json", GUARD),
            ("components/bell.json", "{ fields: {} }"),
            ("components/bell.rhai", "fn on_start(m) { emit(\"alarm\", #{ level: 1 }); }\n  fn on_alarm(m) {}"),
            ("scripts/prices.rhai", PRICES),
            ("data/items.json", "[{ name: 'axe', cost: { gold: 3 }, 'Base Price': 2 }]"),
            ("assets/ding.wav", ""),
        ]));
        assert!(!sample.model.has_errors(), "{:#?}", sample.model.diagnostics);
        sample
    }

    fn ask<T>(&self, marked: &str, question: impl FnOnce(ScriptContext<'_>, usize) -> T) -> T {
        let source = &marked.replace('§', "");
        question(
            ScriptContext { model: &self.model, symbols: &self.symbols, path: PATH, source },
            marked.find('§').unwrap(),
        )
    }

    fn labels(&self, marked: &str) -> Vec<String> {
        self.ask(marked, |script, offset| script.completions(offset)).items.into_iter().map(|item| item.label).collect()
    }
}

/// The code as the start of a handler that is not closed, with another function after it.
fn in_handler(code: &str) -> String {
    format!(
        "fn on_touch(msg) {{\n{code}\n\n// Walks on.\nfn patrol(far, fast) {{ let inner = 1; }}\nconst HOME = vec2(1, 2);"
    )
}

#[test]
fn each_kind_of_token_has_its_colour() {
    use HighlightKind::*;
    let source = "fn f(a) { /* é */ this.b = m::g(MAX, 1.5, #{ k: true }, `x${a}`); }";
    let spans: Vec<_> = highlight(source).into_iter().map(|(range, kind)| (&source[range], kind)).collect();
    let expected = [
        ("fn", Keyword),
        ("f", Function),
        ("/* é */", Comment),
        ("this", Keyword),
        ("b", Member),
        ("m", Module),
        ("g", Function),
        ("MAX", Constant),
        ("1.5", Number),
        ("k", Member),
        ("true", Constant),
        ("`x", Text),
        ("`", Text),
    ];
    assert_eq!(spans, expected);
}

#[test]
fn completion_offers_exactly_the_names_that_a_place_asks_for() {
    let sample = Sample::new();
    let examples = [
        ("this.guard.§", "speed mood post friends hates [\"call\"]"),
        ("let c = this.guard;\nc.m§", "mood"),
        ("this[\"guard\"][\"c§", "call"),
        ("this.guard.post.sp§", "spot"),
        ("entity_type(\"ogre\").guard.spe§", "speed"),
        ("for friend in this.guard.friends { friend.guard.ha§", "hates"),
        ("msg.other?.guard.mo§", "mood"),
        ("prices::§", "TAX gross"),
        ("global::H§", "HOME"),
        ("create(\"§", "ogre"),
        ("goto_world(\"§\");", "cave town"),
        ("goto_world(\"cave\", #{ at: \"§\" });", "mouth"),
        ("play_sound(\"di§", "assets/ding.wav"),
        ("if held(\"wa§\") {}", "wave"),
        ("tagged(\"§", "foe talk_box"),
        ("this.has_tag(\"§", "foe talk_box"),
        ("has_tag(this, \"§", "foe talk_box"),
        ("send(this, \"ala§", "alarm"),
        ("msg.other.send(\"ala§", "alarm"),
        ("this.has(\"gua§", "guard"),
        ("this.child(\"§", "club"),
        ("data(\"§", "items"),
        ("data(\"items\")[0].cost.go§", "gold"),
        ("this.guard.mood = \"§", "calm angry"),
        ("if \"§\" == this.guard.mood {}", "calm angry"),
        ("if this.guard.mood in [\"calm\", \"a§", "angry"),
        ("switch this.guard.mood { \"calm\" => 1, \"§\" => 2 }", "calm angry"),
        ("this.guard.mood = if f(1) { \"calm\" } else if b { 1 } else { \"a§\" };", "angry"),
        ("this.guard.hates = \"§", "foe talk_box"),
        ("if msg.other.type == \"§", "ogre"),
        ("if msg.phase != \"§", "direct bubble reflect"),
        ("this.add(\"guard\", #{ speed: 1, §", "mood post friends hates \"call\""),
        ("create(\"ogre\", HOME, #{ gua§", "guard"),
        ("create(\"ogre\", HOME, #{ guard: #{ post: #{ drop: \"§\" } } });", "ogre"),
        ("emit(\"alarm\", #{ §", "level"),
        ("let m = #{ zig: 1, \"zag\": 2 }; m.z§", "zig zag"),
        ("let text = `at ${this.guard.spe§}`;", "speed"),
        ("let a = #{ §", ""),
        ("log(\"§", ""),
        ("let §", ""),
        ("1.§", ""),
        ("f(\"a\"§", ""),
        ("`${1}§`", ""),
        ("// this.§", ""),
        ("/* /* */ this.§ */", ""),
        ("inne§", ""),
        ("if true { let gone = 1; } gone§", ""),
        ("let itself = itsel§", ""),
    ];
    let wrong = examples.iter().map(|(code, expected)| (code, expected, sample.labels(&in_handler(code)).join(" ")));
    assert_eq!(Vec::from_iter(wrong.filter(|(_, expected, found)| found != *expected)), []);
}

#[test]
fn completion_puts_the_likeliest_names_first_and_leaves_out_what_does_not_fit() {
    let sample = Sample::new();
    // The code, the first names, a later name, and a name that does not fit.
    let examples = [
        ("this.§", "guard health", "despawn", "rotated"),
        ("entity_type(\"ogre\").§", "guard health type name", "has_tag", "sprite"),
        ("game.§", "bell", "children", "rotated"),
        ("msg.§", "other other_body normal", "cancel", "guard"),
        ("this.guard.post.spot.§", "x y", "rotated", "despawn"),
        ("let to = (HOME - this.world_position) * 2; to.§", "x y", "length", "guard"),
        ("HOME.normalized.§", "x y", "dot", "push"),
        ("tagged(\"foe\").filter(|e| e.§", "id", "guard", "push"),
        ("tagged(\"foe\").§", "", "push", "guard"),
        ("this.guard.mood.§", "", "to_upper", "push"),
        ("raycast(HOME, HOME).§", "entity point", "normal", "guard"),
        ("let a = 1; for (b, c) in [] { §", "c b a msg HOME this", "patrol", "on_touch"),
        ("let row = pick(data(\"items\")); row.§", "name cost [\"Base Price\"]", "keys", "has_tag"),
        ("data(\"items\").§", "", "filter", "has_tag"),
        ("data(\"items\")[0].name.§", "", "to_upper", "has"),
        ("data(\"items\")[0]. §", "name cost", "keys", "[\"Base Price\"]"),
        ("p§", "patrol prices", "play_sound", "private"),
        ("sound§", "play_sound", "play_sound", "send"),
        ("}\nfn on_alarm(m) { m.§", "level", "sender", "other"),
        ("}\nfn on_§", "on_start on_tick", "on_alarm", "on_touch"),
        ("}\n§", "const fn private", "fn", "let"),
    ];
    let mut wrong = Vec::new();
    for (code, first, later, unfit) in examples {
        let labels = sample.labels(&in_handler(code));
        let has = |name| labels.iter().any(|label| label == name);
        if !labels.join(" ").starts_with(first) || !has(later) || has(unfit) {
            wrong.push((code, labels.join(" ")));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn a_completion_replaces_the_half_typed_name_and_no_code_after_it() {
    let sample = Sample::new();
    let examples = [
        ("fn f() { this.gu§xx.speed }", "fn f() { this.guard.speed }"),
        ("fn f() { create(\"o§x\", 1) }", "fn f() { create(\"ogre\", 1) }"),
        ("fn f() { create(\"o§, \"b\") }", "fn f() { create(\"ogre, \"b\") }"),
        ("fn f() { pric§ }", "fn f() { prices:: }"),
        ("fn f() { this.add(\"guard\", #{ sp§ }) }", "fn f() { this.add(\"guard\", #{ speed:  }) }"),
        ("fn f() { data(\"items\")[0].pri§ }", "fn f() { data(\"items\")[0][\"Base Price\"] }"),
        ("fn on_tic§", "fn on_tick(msg)"),
        ("fn on_tic§(m) {}", "fn on_tick(m) {}"),
    ];
    for (marked, expected) in examples {
        let completions = sample.ask(marked, |script, offset| script.completions(offset));
        let mut text = marked.replace('§', "");
        text.replace_range(completions.items[0].replaced(&completions.replaced), &completions.items[0].insert);
        assert_eq!(text, expected);
    }
}

#[test]
fn hover_tells_what_a_name_is() {
    let sample = Sample::new();
    let hover = |code| {
        let help = sample.ask(&in_handler(code), |script, offset| script.hover(offset));
        help.map(|help| format!("{}|{}", help.title, help.text)).unwrap_or_default()
    };
    assert_eq!(hover("this.guard.§speed"), "guard.speed: float|How fast it walks.\n\nDefault `40` px/s. From 0 to 90.");
    assert!(hover("this.gu§ard").starts_with("component guard|Walks a beat.\n\nFields: `speed`, "));
    assert_eq!(hover("this.patrol§(1, 2)"), "fn patrol(far, fast)|Walks on.");
    assert_eq!(hover("prices::gr§oss(1)"), "fn gross(net)|With the tax.");
    assert_eq!(hover("let g = this.guard; §g"), "let g = this.guard|`g` is the component `guard`.");
    assert_eq!(hover("HO§ME"), "const HOME = vec2(1, 2)|`HOME` is a vector.");
    assert!(hover("create(\"og§re\")").starts_with("type ogre|Has `guard`"));
    assert!(hover("this.add(\"guard\", #{ mo§od: 1 })").ends_with("One of `calm`, `angry`."));
    assert!(hover("play_so§und()").starts_with("play_sound(path"));
    assert_eq!([hover("// this.gu§ard"), hover("nothi§ng"), hover("log(\"og§re\")")], ["", "", ""]);
}

#[test]
fn signature_help_marks_the_parameter_at_the_cursor() {
    let sample = Sample::new();
    let examples = [
        ("patrol([1, 2], §", Some("fast")),
        ("this.patrol(§)", Some("far")),
        ("patrol(prices::gross(§), 1)", Some("net")),
        ("patrol(1, 2, §", Some("")),
        ("patrol(|a, b| a§", Some("far")),
        ("play_sound(\"a, b§", Some("path")),
        ("this.has_tag(§", Some("tag")),
        ("has_tag(this, §", Some("tag")),
        ("this.tag(§", Some("tag")),
        ("patrol(|| { § })", None),
        ("patrol(1, 2)§", None),
    ];
    for (code, expected) in examples {
        let help = sample.ask(&in_handler(code), |script, offset| script.signature(offset));
        assert_eq!(help.as_ref().map(|help| &help.label[help.active.clone().unwrap_or_default()]), expected, "{code}");
    }
}

#[test]
fn a_name_leads_to_its_definition() {
    let sample = Sample::new();
    let examples = [
        ("let a = 1; let a = §a + 1;", "components/guard.rhai:2:5"),
        ("let a = 1; let a = a + 1; §a", "components/guard.rhai:2:16"),
        ("/* é */ let a; if a { let a; } §a", "components/guard.rhai:2:13"),
        ("m§sg", "components/guard.rhai:1:13"),
        ("pat§rol(1)", "components/guard.rhai:5:4"),
        ("prices::gro§ss(1)", "scripts/prices.rhai:3:4"),
        ("prices::T§AX", "scripts/prices.rhai:1:7"),
        ("pri§ces::TAX", "scripts/prices.rhai:1:1"),
        ("this.gu§ard", "components/guard.json:1:1"),
        ("this.guard.mo§od", "components/guard.json:3:"),
        ("this.guard.post.dr§op", "components/guard.json:5:"),
        ("this.guard.mood = \"an§gry\"", "components/guard.json:3:"),
        ("create(\"og§re\")", "entities/ogre.json:1:1"),
        ("goto_world(\"ca§ve\")", "worlds/cave.json:1:1"),
        ("entity(\"ga§te\")", "worlds/town.json:2:1"),
        ("held(\"wa§ve\")", "game.json:2:"),
        ("data(\"it§ems\")", "data/items.json:1:1"),
        ("let a = \"assets/di§ng.wav\";", "assets/ding.wav:1:1"),
        ("emit(\"al§arm\")", "components/bell.rhai:2:6"),
        ("this.health.cur§rent", "none"),
        ("prices::hid§den()", "none"),
    ];
    for (code, expected) in examples {
        let target = sample.ask(&in_handler(code), |script, offset| script.definition(offset));
        let found = target.map_or("none".into(), |target| format!("{}:{}:{}", target.file, target.line, target.column));
        assert!(found.starts_with(expected), "{code} leads to {found}");
    }
}

#[test]
fn each_message_of_the_engine_has_help() {
    assert_eq!(ENGINE_MESSAGES.iter().find(|name| engine_message(name).is_none()), None);
}

/// Asks every question, and checks that each range is one that an editor can cut the text at.
fn ask_everything(script: ScriptContext<'_>, offset: usize) {
    let source = script.source;
    let replaced = script.completions(offset).replaced;
    let cursor = source.floor_char_boundary(offset);
    assert!(
        replaced.start <= cursor && cursor <= replaced.end && !source[replaced].contains('\n'),
        "{offset} in {source}"
    );
    assert!(script.hover(offset).is_none_or(|help| source.get(help.range).is_some()));
    assert!(script.signature(offset).is_none_or(|help| help.label.get(help.active.unwrap_or_default()).is_some()));
    assert!(script.definition(offset).is_none_or(|target| target.line > 0 && target.column > 0));
}

#[test]
fn no_offset_in_any_mangled_script_panics() {
    const SCRAPS: [&str; 40] = [
        "é",
        "🦇",
        "\u{feff}",
        "\"",
        "'",
        "`",
        "${",
        "#{",
        "#\"",
        "\\",
        "/*",
        "*/",
        "//",
        "\r\n",
        "(",
        ")",
        "[",
        "]",
        "?[",
        "{",
        "}",
        "|",
        "|a|",
        ".",
        "::",
        ":",
        ",",
        ";",
        " = ",
        " == ",
        " in ",
        " fn ",
        " let ",
        " for ",
        " if ",
        " else ",
        " switch ",
        " catch ",
        " private ",
        "this",
    ];
    let content = Path::new(env!("CARGO_MANIFEST_DIR")).join("../content");
    let sample = Sample::of(Files::read(&content).unwrap());
    let scripts: Vec<_> = sample.model.files.iter().filter(|file| file.role() == FileRole::Script).collect();
    let mut random = fastrand::Rng::with_seed(19);
    for round in 0..1500 {
        let file = scripts[random.usize(..scripts.len())];
        let mut source = if round % 3 == 0 { String::new() } else { file.text().unwrap().to_owned() };
        let mut offset = 0;
        for _ in 0..random.usize(1..12) {
            offset = source.floor_char_boundary(random.usize(..=source.len()));
            match random.usize(..12) {
                0 => source.truncate(offset),
                1 => source = source.split_off(offset),
                _ => source.insert_str(offset, SCRAPS[random.usize(..SCRAPS.len())]),
            }
        }
        let mut end = 0;
        for (range, _) in highlight(&source) {
            assert!(end <= range.start && source.get(range.clone()).is_some_and(|text| !text.is_empty()), "{source}");
            end = range.end;
        }
        let script =
            ScriptContext { model: &sample.model, symbols: &sample.symbols, path: file.path(), source: &source };
        for offset in [offset, offset + 1, random.usize(..=source.len()), usize::MAX] {
            ask_everything(script, offset);
        }
    }
}

#[test]
fn deep_nesting_and_long_chains_overflow_no_stack() {
    let sample = Sample::new();
    for piece in ["(", "#{ a: ", "[", "if a { ", "this.parent.", "let a = a + a; ", "|a| ", "`${", "f(1, "] {
        let marked = format!("fn f() {{ {}\"§", piece.repeat(20_000));
        sample.ask(&marked, ask_everything);
    }
}
