//! Each case is a piece of a script, with `‸` at the place of each warning that it must get.

use std::ops::Deref;

use weft_content::Files;
use weft_sim::{PluginSet, Program};

use super::{NamePattern, ScriptChecker, ScriptName, ScriptReport};

const SCHEMA: &str = "{ fields: {
    speed: { type: 'float', was: ['pace'] }, count: { type: 'int' }, mood: { type: 'enum', values: ['calm', 'wild'] },
    foe: { type: 'entity' }, drop: { type: 'type' }, drops: { type: 'list', of: { type: 'type' } }, note: { type: 'text' },
    waves: { type: 'list', of: { type: 'record', fields: { size: { type: 'int' }, at: { type: 'vec2' } } } } } }";
const SHARED: &str = r#"const BOSS = "ogre"; const LOST = "orge";
    fn twice(x) { x * 2 } private fn hidden() {} fn machine() { #{ start: || 1 } }
    fn roll(hp) { pick(data("foes").filter(|foe| foe.hp <= hp)) } fn boosted() { let foe = roll(1); foe.boost = 1; foe }
    fn title(foe) { foe.nam } fn ratio(a, b) { a / b } fn leave(to) { goto_world(to); } fn hurt(e) { strike(e); }
    fn strike(e) { e.helth } fn worth(row) { if row.name == "bat" { row.hp } else { row.price } }"#;
/// Gives a touch some data of unknown type.
const EARLIER_HANDLER: &str =
    "fn on_touch(msg) { msg.amount = 1; msg.thing = 1; msg.list = 1; msg.x = 1; msg.at = 1; }";

fn load(path: &str, script: &str) -> (impl Deref<Target = Program> + use<>, Files) {
    let texts = [
        ("game.json", "{ start: 'level' }"),
        ("worlds/level.json", "{ was: ['first'] }"),
        (
            "entities/ogre.json",
            "{ was: ['troll'], components: { health: {} }, children: { club: { components: { damager: {} } } } }",
        ),
        ("components/c.json", SCHEMA),
        ("components/big_c.json", "{ extends: 'c', fields: { extra: { type: 'int' } } }"),
        ("components/big_c.rhai", EARLIER_HANDLER),
        ("scripts/util.rhai", SHARED),
        ("data/foes.csv", "name,hp\nbat,3\nogre,9\n"),
        ("data/loot.csv", "type,kind,level,bonus\nogre,ogre,1,\norge,none,n/a,\n"),
        ("data/levels/1.json", "{ boss: { hp: 1 }, next: 'levl', rows: [{ a: 1 }, { b: 2, title: 'x' }] }"),
        ("assets/hit.wav", ""),
        ("assets/a.sheet.json", "{ image: 'assets/a.png', animations: { walk: { frames: [0] } } }"),
        (path, script),
    ];
    let image = ("assets/a.png", &include_bytes!("../../../../content/assets/ui/button.png")[..]);
    let files = Files::from_iter(texts.iter().map(|(path, text)| (*path, text.as_bytes())).chain([image]));
    let plugins = PluginSet::new(|registry| {
        weft_features::plugin(registry);
        crate::plugin(registry);
    });
    (plugins.load(&files), files)
}

fn report(path: &str, script: &str) -> ScriptReport {
    let (program, files) = load(path, script);
    let checked = ScriptChecker::default().check(&program, files.get(path).unwrap());
    checked.unwrap_or_else(|error| panic!("{error}\n{script}"))
}

/// Checks the places of the warnings, and that their texts hold `words`. Code with no `fn` is a handler's body.
#[track_caller]
fn check(path: &str, cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for (code, words) in cases {
        let marked = if code.contains("fn ") { code.to_string() } else { format!("fn on_touch(msg) {{ {code} }}") };
        let marks = marked.chars().enumerate().filter(|(_, letter)| *letter == '‸');
        let expected: Vec<_> = marks.enumerate().map(|(earlier, (index, _))| index - earlier + 1).collect();
        let warnings = report(path, &marked.replace('‸', "")).warnings;
        let texts: Vec<_> = warnings.iter().map(ToString::to_string).collect();
        if warnings.iter().map(|warning| warning.column).ne(expected.iter().copied()) || !texts.concat().contains(words)
        {
            failures.push(format!("{code}\n    wanted {expected:?} {words}\n    got {texts:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[track_caller]
fn warns(cases: &[(&str, &str)]) {
    check("components/c.rhai", cases);
}

#[track_caller]
fn is_sound(cases: &[&str]) {
    warns(&Vec::from_iter(cases.iter().map(|code| (*code, ""))));
}

#[test]
fn a_call_needs_a_function_that_takes_its_arguments() {
    warns(&[
        ("‸shufle([1]);", "there is no function `shufle`; did you mean `shuffle`?"),
        ("this.‸despwn();", "there is no method `despwn`; did you mean `despawn`?"),
        ("msg.thing.‸despwn();", "`despawn`"),
        ("‸vec2(1);", "`vec2` does not take 1 argument; write `vec2(x, y)`"),
        ("fn aim(at) {} fn on_tick(m) { this.‸aim(); ‸aim(1, 2); ‸aym(1); }", "write `aim(at)`"),
        (r#"create("ogre", ‸5);"#, "`create` takes a vector as its `position`, not an int"),
        ("random_int(0, ‸this.c.speed);", "not a float"),
        (r#"send(‸"ogre", "hit");"#, "not text"),
        (r#"this.health.‸has("c");"#, "not a component"),
        (r#"Fn(‸"nope");"#, "no function `nope`"),
        ("‸utl::twice(1);", "did you mean `util`?"),
        ("util::‸twise(1);", "did you mean `twice`?"),
        ("util::‸twice();", "write `twice(x)`"),
        ("util::‸hidden();", "private"),
        ("util::‸BOS;", "did you mean `BOSS`?"),
    ]);
}

#[test]
fn components_and_fields_are_resolved_wherever_an_entity_is_certain() {
    warns(&[
        ("this.‸helth.current = 1;", "there is no component `helth`; did you mean `health`?"),
        ("this.health.‸curent += 1;", "`health` has no field `curent`; did you mean `current`?"),
        (r#"game["c"][‸"sped"];"#, "`speed`"),
        ("this.‸world_postion;", "`world_position`"),
        ("this.‸world_position = vec2(0, 0);", "can only be read"),
        ("let mine = this.c; mine.‸sped;", "`speed`"),
        ("msg.other.c.‸sped; msg.sender.parent.‸cc; this.c.foe.‸cc;", "`c`"),
        (r#"for e in tagged("x") { e.‸cc; } tagged("x")[0].‸cc; this.children.filter(|e| e.‸cc);"#, "`c`"),
        ("let hit = raycast(vec2(0, 0), vec2(1, 1)); hit.entity.‸cc; hit.‸pont;", "`point`"),
        ("let best = (); for e in this.children { if best != () { best.‸cc; } best = e; }", "`c`"),
        ("let all = []; all.push(this); all[0].‸cc;", "`c`"),
        ("fn hurt(e) { e.‸cc } fn find() { this.parent } fn on_tick(m) { hurt(game); hurt(find()); }", "`c`"),
        ("fn not_called_yet() { this.c.‸sped }", "`speed`"),
        ("fn bump() { this.‸cc } fn on_tick(m) { this.bump(); }", "`c`"),
        ("this.c.waves[0].‸sise; for wave in this.c.waves { wave.at.‸z; }", "`c.waves` has no member `sise`"),
        ("this.world_position.‸lenght;", "a vector has no member `lenght`; did you mean `length`?"),
        (r#"this.add(‸"helth"); this.add("c", #{ ‸sped: 1, waves: [#{ ‸sise: 1 }] }); this.remove(‸"cc");"#, "`size`"),
        (r#"create("ogre", vec2(0, 0), #{ ‸helth: #{}, c: #{ ‸sped: 1 }, sprite: ‸1 });"#, "takes a map"),
        ("this.c.waves.push(#{ ‸sise: 1 }); this.c = #{ ‸sped: 1 };", "`size`"),
        (
            r#"entity_type("ogre").health.‸curent; entity_type("ogre").‸body.velocity;"#,
            "this type has no component `body`",
        ),
        (r#"entity_type("ogre").child(‸"clud").damager.amount;"#, "`club`"),
    ]);
}

#[test]
fn a_literal_must_name_something_and_fit_its_field() {
    warns(&[
        (r#"create(‸"orge", vec2(0, 0));"#, "there is no type `orge`; did you mean `ogre`?"),
        (r#"const FOE = ‸"orge"; fn on_tick(m) { create(FOE, vec2(0, 0)); entity_type(global::FOE); }"#, "`ogre`"),
        (r#"for name in ["ogre", ‸"orge"] { create(name, vec2(0, 0)); } create(util::‸LOST, vec2(0, 0));"#, "`ogre`"),
        (r#"this.c.drop = ‸"orge"; this.c.drops = [‸"orge"]; this.type == ‸"orge";"#, "`ogre`"),
        (
            r#"fn make(ty) { entity_type(ty) } fn again(ty) { make(ty) } fn on_tick(m) { again("ogre"); again(‸"orge"); }"#,
            "`ogre`",
        ),
        (r#"goto_world(‸"levl"); world_name() != ‸"levl";"#, "there is no world `levl`; did you mean `level`?"),
        (
            r#"play_sound(if held("up") { ‸"assets/hot.wav" } else { "assets/hit.wav" });"#,
            "did you mean `assets/hit.wav`?",
        ),
        (r#"play_sound(‸"assets/a.png"); this.sprite.image = ‸"assets/hit.wav";"#, "ends in .png"),
        (r#"pressed(‸"jmup");"#, "there is no action `jmup`; did you mean `jump`?"),
        (r#"fn on_pressed(m) { m.action == ‸"jmup"; m.action in ["up", ‸"dwon"]; }"#, "`down`"),
        (r#"this.c.mood = ‸"clam"; ‸"Calm" == this.c.mood;"#, "`c.mood` has no value `clam`; did you mean `calm`?"),
        (r#"switch this.c.mood { "calm" | ‸"wlid" => "wlid" == "", ‸"x" if true => 2, _ => 3 }"#, "`wild`"),
        (r#"this.animator.animation = ‸"wlak"; send(this, "play", #{ animation: ‸"wlak" });"#, "did you mean `walk`?"),
        (r#"this.c.speed = ‸"fast"; this.c.count = ‸(); this.c.foe = ‸1;"#, "`c.speed` cannot hold \"fast\""),
        ("this.c.speed = ‸this.world_position;", "cannot hold a vector"),
        (r#"this.sprite.color = ‸"redd";"#, "colour"),
        (r#"this.set_tile(0, 0, ‸"grass");"#, "grass"),
        (r#"send(this, ‸"Hit!");"#, "cannot be the name of a message"),
        (r#"data(‸"fose");"#, "there is no table `fose`; did you mean `foes`?"),
        (
            r#"for foe in data("foes") { foe.‸hpp; } data("levels/1").boss.‸hpp;"#,
            "the table `foes` has no `hpp`; did you mean `hp`?",
        ),
        (r#"data(‸"stages/" + 1);"#, "starts with `stages/`"),
        ("data(‸msg.other.id);", "names no table"),
    ]);
}

#[test]
fn has_guards_a_component_that_the_project_lacks() {
    is_sound(&[
        r#"if this.has("wings") { this.wings.span = 1; create("feather", vec2(0, 0)); }"#,
        r#"msg.other.has("wings") && msg.other.wings.span > 1; !this.has("fins") || this.fins.wet;"#,
        r#"if msg.other == () || !msg.other.has("wings") { return; } msg.other.wings;"#,
        r#"for e in this.children { if !e.has("wings") { continue; } e.remove("wings"); }"#,
        r#"if !this.has("wings") { } else { this.wings; }"#,
        r#"let flies = this.has("wings"); if flies { this.wings; }"#,
        r#"for e in this.children.filter(|e| e.has("wings")) { e.wings; }"#,
        r#"fn flap() { this.wings } fn on_tick(m) { if this.has("wings") { this.flap(); } }"#,
    ]);
    warns(&[
        (r#"if this.has("wings") { this.‸fins; } this.‸wings;"#, "`wings`"),
        (r#"if !this.has("wings") { this.‸wings; }"#, "`wings`"),
    ]);
}

#[test]
fn an_int_division_is_warned_of_where_a_float_was_meant() {
    warns(&[
        ("this.c.speed = 1 ‸/ 2;", "drops the fraction"),
        ("this.c.speed * (1 ‸/ 3); msg.amount * (1 ‸/ 3); this.c.speed *= 3 ‸/ 2;", "`a / 2.0`"),
        ("vec2(this.c.count ‸/ 2, 0); this.transform.position.x = -(this.c.count ‸/ 2) + 1;", ""),
        ("let part = this.c.count ‸/ this.children.len(); part * 100.0;", ""),
        ("for i in 0..10 { lerp(0, 5, i ‸/ 10); ceil(i ‸/ 3); }", ""),
        (r#"const HALF = 1 ‸/ 2; fn on_tick(m) { this.add("c", #{ speed: HALF }); }"#, ""),
    ]);
    is_sound(&[
        "this.c.count = this.c.count / 2; this.c.speed = this.c.speed / 2; this.c.speed = 1 / 2.0;",
        "const WIDTH = 640; fn on_tick(m) { vec2(WIDTH / 2, this.c.count * 16 / 2); }",
        "let i = this.c.count; to_float(i / 8); floor(i / 8); (i / 8).to_float(); this.tile(i / 8, 0);",
        "let i = this.c.count; vec2((i / 8) * 16, (i / 4) * 16.0); max(i / 2, 1); abs(i / 2);",
        "for x in range(0.0, 1.0, 0.1) { vec2(x / 2, 0); } to_padded(tick() / 60, 2);",
        "for i in 0..64 { vec2(i % 8, i / 8) * 16; }",
        "let x = 1; x = 0.5; this.c.speed = x / 2; this.c.speed = msg.amount / 2;",
        "fn half(x) { vec2(x / 2, 0) } fn on_tick(m) { half(1); half(1.5); }",
    ]);
}

#[test]
fn an_operand_or_an_index_of_the_wrong_type_is_warned_of() {
    warns(&[
        (r#"data("loot").filter(|row| row.level ‸<= 5);"#, "`<=` is always false for text and a number"),
        (r#"2 ‸* this.c.note; "5" ‸- 1;"#, "`*` fails for text and a number"),
        ("random() < 1 ‸/ 3; this.c.speed > 1 ‸/ 2; msg.amount >= 1 ‸/ 2; this.c.speed == 3 ‸/ 2;", "fraction"),
        ("fn on_tick(dt) { 2 ‸* dt; this.c.speed += ‸dt; dt ‸> 1; }", "write `dt.dt`"),
        ("fn on_damage(amount) { this.c.count -= ‸amount; }", "write `amount.FIELD`"),
        ("let a = [1]; a[‸floor(1.5)]; this.c.drops[‸this.c.speed] = ();", "`to_int`"),
    ]);
    is_sound(&[
        r#""hp " + 1; this.c.note < "b"; "ab" - "b"; parse_int(this.c.note) * 2; data("loot")[0].bonus > 0;"#,
        "let i = this.c.count; i > 7 / 2; floor(this.c.speed) == i / 8; random() < 1.0 / 3; random() < 4 / 2;",
        r#"fn on_tick(m) { m.dt * 2; "got " + m; m == (); let all = []; all += m; }"#,
        "fn on_hit(amount) { amount * 2 } fn on_tick(m) { on_hit(1); }",
        "let a = [1]; a[floor(1.5).to_int()]; a[abs(msg.at)]; a[min(this.c.count, 1)];",
    ]);
}

#[test]
fn a_case_must_have_the_type_of_its_switch() {
    warns(&[
        (r##"for c in "#." { switch ‸c { "#" => 1, _ => 2 } }"##, "single quotes"),
        (r#"switch ‸this.c.note[0] { 'a' => 1, "b" => 2 }"#, "the text \"b\" never matches"),
        (r#"for c in data("foes")[0].name.chars() { switch ‸c { "a" => 1 } }"#, "a character"),
        ("switch ‸floor(msg.x) { 1 => 1 } switch ‸this.c.speed { 0 | 1 => 1 }", "switch on `to_int(..)`"),
    ]);
    is_sound(&[
        r##"for c in "#." { switch c { '#' => 1 } switch c.to_string() { "#" => 1 } } switch "ab"[0..1] { "a" => 1 }"##,
        r#"for c in "ab" { c.to_upper().to_int(); switch c.to_lower() { 'a' => 1 } max(c, 'a').to_int(); }"#,
        "let note = this.c.note; switch note.pop().to_lower() { 'a' => 1 } msg.thing.to_upper().to_int();",
        "switch this.c.speed { 1.0 => 1, 2..5 => 2 } switch this.c.speed.to_int() { 1 => 1 } switch abs(msg.x) { 1 => 1 }",
    ]);
}

#[test]
fn a_missing_result_and_a_lost_change_are_warned_of() {
    warns(&[
        (r#"let n = "a"; n = n.‸replace("a", "b");"#, "`replace` changes its value in place and has no result"),
        ("let a = [1]; let s = a.‸sort(); a.‸reverse().len; for x in ‸sort(a) {} log(msg.list.‸sort());", "`sort`"),
        ("for it in this.c.waves { if it.size > 1 { ‸it.size = it.size + 5; } }", "`it` is a copy"),
        (r#"for v in [vec2(0, 0)] { ‸v.x = 1; } for r in data("foes") { ‸r.hp += 1; }"#, "lost"),
        ("for it in this.c.waves { ‸it.at.x = 1; }", "lost"),
        ("[1].for_each(‸|x| log(x));", "`x` is its index"),
    ]);
    is_sound(&[
        r#"let a = [1]; a.sort(); let s = a.order(); let x = msg.thing.remove("k"); a.map(|x| log(x)); return a.sort();"#,
        "for (it, i) in this.c.waves { it.size += 5; this.c.waves[i] = it; }",
        "for it in this.c.waves { while it.size > 0 { log(1); it.size -= 1; } }",
        "for it in this.c.waves { let show = || log(it.size); it.size = 1; show.call(); }",
        "for e in this.children { e.c.count = 1; } for it in msg.list { it.x = 1; } for c in [this.c] { c.count = 1; }",
        "for it in [#{ e: this, c: this.c }] { it.e.c.count = 1; it.c.count = 1; }",
        "let a = [1]; a.for_each(|n| this += n); a.for_each(|index| log(index)); a.for_each(|| log(1));",
        "let m = #{ list: [1] }; let all = [[1]]; push(all[0], vec2(0, 0)); all[0][1].x; push(m.list, 1);",
    ]);
}

#[test]
fn a_hint_names_what_was_likely_meant() {
    warns(&[
        ("util::twice(1); ‸roll(1);", "did you mean `util::roll`?"),
        ("this.‸position;", "did you mean `transform.position`?"),
        ("this.‸speed;", "did you mean `c.speed`?"),
        (r#"data(‸"loot.csv");"#, "did you mean `loot`?"),
        (r#"data(‸"data/levels/1.json");"#, "did you mean `levels/1`?"),
        ("[1].‸length;", "did you mean `len`?"),
        ("[1].‸length();", "did you mean `len`?"),
    ]);
    let (program, _) = load("components/c.rhai", r#"fn on_tick() { send(this, "hit", { amount: 1 }); }"#);
    assert!(program.diagnostics.iter().any(|error| error.text.contains("a map starts with `#`")));
    for (body, hint) in [("util::twice(1);", "did you mean `util::roll`?"), ("", "shared script, write `util::roll`")] {
        let (program, _) = load("components/c.rhai", &format!("fn on_tick(msg) {{ {body} util.roll(1); }}"));
        assert!(program.diagnostics.iter().any(|error| error.text.ends_with(hint)), "{:?}", program.diagnostics);
    }
}

#[test]
fn a_table_is_followed_into_names_and_through_shared_functions() {
    warns(&[
        (r#"for row in data("loot") { entity_type(‸row.type); }"#, "has `orge` here, but there is no such type"),
        ("util::roll(1).‸hpp;", "the table `foes` has no `hpp`; did you mean `hp`?"),
    ]);
    is_sound(&[
        r#"for row in data("loot") { entity_type(row.kind); if row.type != "orge" { entity_type(row.type); } }"#,
        "util::roll(1).hp * 2; util::roll(1).name.len; util::boosted().boost;",
    ]);
}

#[test]
fn arguments_are_followed_into_shared_functions() {
    warns(&[
        (r#"util::‸title(data("foes")[0]);"#, "line 4 of scripts/util.rhai: the table `foes` has no `nam`"),
        ("util::‸hurt(this);", "passed to `util::hurt`, in line 5 of scripts/util.rhai: there is no component `helth`"),
        (r#"util::leave(‸"levl");"#, "did you mean `level`?"),
        ("this.c.speed = util::‸ratio(this.c.count, 3);", "a division of two ints in this function"),
        ("util::twice(vec2(1, 1)).‸z;", "a vector has no member `z`"),
    ]);
    is_sound(&[
        r#"util::title(#{ nam: 1 }); util::hurt(msg.thing); util::leave("level"); util::worth(data("foes")[0]);"#,
        "this.c.count = util::ratio(this.c.count, 3); this.c.count = util::twice(this.c.count / 2);",
        "util::ratio(1, 3); this.c.speed = util::ratio(this.c.speed, 3);",
        r#"if this.has("helth") { util::hurt(this); }"#,
    ]);
}

#[test]
fn a_name_is_checked_wherever_it_is_sure_to_be_used() {
    warns(&[
        (r#"this.children.reduce(|sum, e| sum + e.‸cc, 0); data("foes").reduce(|sum, foe| foe.‸hpp);"#, "`hp`"),
        (r#"data("levels/1").rows[0].‸titel;"#, "did you mean `title`?"),
        (r#"goto_world(‸data("levels/1").next); goto_world(data("levels/1").next);"#, "did you mean `level`?"),
        (r#"const FOES = ["ogre", ‸"orge"]; fn on_tick(m) { entity_type(pick(FOES)); }"#, "`ogre`"),
        ("fn on_tick(m) { m.‸delta; }", "this message has no `delta`; it has `dt`"),
        ("fn on_pressed(m) { m.‸acton; }", "did you mean `action`?"),
        (r#"let words = "a, b".split(",").map(|word| word.‸trim());"#, "`trim` changes its value in place"),
        ("[1].sort(‸|a| a);", "compares two items"),
        (r#"switch ‸this.c.count { "1" => 1 } switch ‸this.c.note { 1 => 1 }"#, "the text \"1\" never matches"),
    ]);
    is_sound(&[
        r#"for row in data("loot") { if row.kind == "ogre" { entity_type(row.type); } }"#,
        r#"let name = pick(["ogre", "none"]); if name != "none" { entity_type(name); }"#,
        "fn on_tick(m) { m.seen = 1; m.seen; m.extra ?? 1; m.phase; m.sender; m.amount; }",
    ]);
}

#[test]
fn a_message_counts_as_sent_although_its_data_is_wrong() {
    let ScriptReport { warnings, references, .. } =
        report("components/c.rhai", r#"fn on_tick() { send(this, "m", 5); }"#);
    assert_eq!(warnings.len(), 1);
    assert!(references.iter().any(|found| found.name == ScriptName::Message("m".into())));
}

#[test]
fn what_may_work_is_not_warned_of() {
    is_sound(&[
        r#"this.c.pace = 1; this.c.extra; create("troll", vec2(0, 0)); goto_world("first"); this.c.mood = "Calm";"#,
        r#"this.c.count = 1.5; this.c.speed = "2"; this.c.note = 5; this.c.drop = (); this.c.drops = "ogre";"#,
        r#"this.c.foe = "gate"; this.transform.position = [1, 2]; this.transform.position = #{ x: 1, y: 2 };"#,
        r#"this.set_tile(0, 0, "1,2"); this.set_tile(0, 0, "."); this.set_tile(0, 0, ()); this.c.drop != "";"#,
        r#"fn on_push(msg) { msg.other.x; msg.by.length; msg.action == "open"; msg.health.anything; }"#,
        r#"let m = #{ go_on: || 1, add: |x| x, sprite: #{ tint: 1 } }; m.go_on(); m.add("x"); m.sprite.tint; m.remove("x");"#,
        "util::machine().start(); util::twice(1); create(util::BOSS, vec2(0, 0));",
        r#"let name = "none"; if held("up") { name = "ogre"; } if name != "none" { create(name, vec2(0, 0)); }"#,
        r#"let path = "assets/"; path += "hit.wav"; play_sound(path); play_sound("assets/" + "hit.wav");"#,
        r#"let path = "x"; path.replace("x", "assets/hit.wav"); play_sound(path);"#,
        r#"for name in ["ogre", "none"] { if name != "none" { create(name, vec2(0, 0)); } }"#,
        "let e = this; e = #{ x: 1 }; e.x; let v = 1; { let v = vec2(0, 0); v.x; } v.abs();",
        "let all = [this]; all[0] = #{ x: 1 }; all[0].x; let more = [1]; push(more, vec2(0, 0)); more[1].x;",
        "let all = [1]; all.for_each(|| this = vec2(0, 0)); all[0].x; [vec2(0, 0)].map(|| this.x);",
        "let wave = this.c.waves[0]; wave.bonus = 1; wave.bonus; let all = this.c.waves; all.push(#{ b: 1 }); all[0].b;",
        r#"fn size(x) { if type_of(x) == "vec2" { x.length } else { x } } fn on_tick(m) { size(1); }"#,
        "fn grow() { this = vec2(1, 1); } fn on_tick(m) { let v = 1; v.grow(); v.x; }",
        r#"fn x_of(v) { v.x } fn on_tick(m) { if false { x_of(1); } Fn("x_of").call(vec2(0, 0)); }"#,
        "fn not_called_yet(item) { this.push(item); this.x }",
        r#"fn make(ty) { if ty != "none" { entity_type(ty); } } fn on_tick(m) { make("none"); }"#,
        "fn int.twice() { this * 2 } fn on_tick(m) { 2.twice(); }",
        r#"data("foes")[0].boss ?? 1; data("foes")[0].rank != (); data("levels/1").rows[0].c; data("levels/" + 1).x;"#,
        r#"let ogre = entity_type("ogre"); if ogre.has("body") { ogre.body.velocity; } ogre.sprite?.image; ogre.name;"#,
        r#"try { throw #{ a: 1 }; } catch (error) { error.a; } is_def_var("x"); for letter in "ab" { letter.to_upper(); }"#,
    ]);
}

#[test]
fn a_shared_script_may_be_called_with_anything() {
    let cases = [
        ("fn reach(v) { v.x } fn own() { reach(1) }", ""),
        ("fn hurt() { this.health.‸curent -= 1; }", "`current`"),
        ("private fn reach(v) { v.‸x } fn own() { reach(1) }", "an int has no member `x`"),
    ];
    check("scripts/mine.rhai", &cases);
}

#[test]
fn a_script_that_never_settles_or_that_doubles_a_value_on_each_line_is_still_checked() {
    let steps: String = (0..500).map(|index| format!("v{index} = v{};", index + 1)).collect();
    let variables: String = (0..=500).map(|index| format!("let v{index} = 1;")).collect();
    let doubled = r#"let a = [a, a]; let t = t + t;"#.repeat(200);
    let body = format!(
        r#"{variables} loop {{ {steps} v500 = vec2(0, 0); v0.x; }} let a = 1; let t = "t"; {doubled} ‸nope();"#
    );
    warns(&[(&body, "`nope`")]);
    let many: String = (0..1000).map(|index| format!("nope{index}();\n")).collect();
    assert_eq!(report("components/c.rhai", &format!("fn on_tick(m) {{ {many} }}")).warnings.len(), 200);
}

#[test]
fn a_computed_name_matches_by_its_known_parts() {
    let script = r#"fn on_tick(m) { send(this, `open_${m.a}_of_${m.b}_door`); this.tag(m.team); send(this, this.timer.message); }"#;
    let ScriptReport { computed_messages, computed_tags, .. } = report("components/c.rhai", script);
    let [pattern] = &computed_messages[..] else { panic!("{computed_messages:?}") };
    let names = ["open_a_of_b_door", "open_a_door", "open_a_of_b", "shut_a_of_b_door"];
    assert_eq!(names.map(|name| pattern.matches(name)), [true, false, false, false]);
    assert_eq!(Vec::from_iter(computed_tags.iter().map(NamePattern::is_unknown)), [true]);
}
