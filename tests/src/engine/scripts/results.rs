//! A script gets the right result or an error.

use crate::support::Play;

const SCHEMA: &str =
    "{ fields: { n: { type: 'int', max: 100 }, big: { type: 'int' }, x: { type: 'float' }, tint: { type: 'color' },
    items: { type: 'list', of: { type: 'int' }, default: [1, 2] }, mood: { type: 'enum', values: ['calm', 'angry'] },
    stats: { type: 'record', fields: { hp: { type: 'int', default: 9 }, foe: { type: 'entity' } } },
    rows: { type: 'list', of: { type: 'record', fields: { hp: { type: 'int', min: 0 } } }, default: [{ hp: 1 }] },
    free: { type: 'any' } } }";

/// What `code` logs as its value on line 2 of a handler, or its fault without the file.
pub fn outcome(code: &str) -> String {
    let script = format!(
        "fn on_start(msg) {{ let result = {{\n{code}\n}}; log(result); }} fn put(index, list) {{ list[index] = 1; list }}"
    );
    let mut play = Play::with_more(
        "{ id: 'a', components: { c: {}, transform: {} }, children: { hat: { components: { sprite: {} } } } },
         { id: 'other', components: { c: {} } }",
        &[
            ("components/c.json", SCHEMA),
            ("components/c.rhai", &script.replacen("{ let", "{ if this.id != \"a\" { return; } let", 1)),
        ],
    );
    let outbox = play.run(1).runner.game.take_outbox();
    let faults = outbox
        .diagnostics
        .iter()
        .map(|fault| format!("line {}: {}", fault.line, fault.text.replace("`on_start` failed: ", "")));
    outbox.log.iter().cloned().chain(faults).collect()
}

#[track_caller]
pub fn check(cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(code, expected)| (code, expected, outcome(code)));
    let is_right =
        |expected: &str, found: &str| found == expected || expected.starts_with("line") && found.starts_with(expected);
    let wrong: Vec<_> = outcomes.filter(|(_, expected, found)| !is_right(expected, found)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn sorting_and_comparing_are_right() {
    check(&[
        ("let a = [30.5, 10.5, 20.5]; a.sort(|x, y| x - y); a", "[10.5, 20.5, 30.5]"),
        ("let a = [0.3, 0.1, 0.2]; a.sort(|x, y| y - x); a", "[0.3, 0.2, 0.1]"),
        ("let a = [2, 0.5, 1]; a.sort(); a", "[0.5, 1, 2]"),
        ("[\"bb\", \"c\", \"aa\", \"d\"].order(|x, y| x.len - y.len)", "[\"c\", \"d\", \"bb\", \"aa\"]"),
        ("let a = []; for i in 0..200 { a.push(i); } a.sort(|x, y| random() - 0.5); a.order()[199] + a.len", "399"),
        ("let a = [2, 1]; a.sort(|x, y| x.nothing());", "line 2: there is no function `nothing`"),
        ("let a = [2, 1]; a.sort(|x, y| \"less\");", "line 2: expected a number or a bool from the comparer"),
        ("let a = [2, 1]; a.dedup(|x, y| x.nothing());", "line 2: there is no function `nothing`"),
        ("[vec2(1, 0), vec2(0, 0)].order()", "line 2: a vector and a vector have no order"),
        ("[1, 2].filter(|x| x % 2)", "line 2: expected true or false from the function, but found an int"),
        (
            "let far = 1.0 / 0.0; [30.5 < far, far > 3, -far < 0, far == far, far >= far, far < far, far != 1.0]",
            "[true, true, true, true, true, false, true]",
        ),
        ("let nan = 0.0 / 0.0; [nan == nan, nan != nan, nan < 1]", "[false, true, false]"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("to_int(1e30)", "line 2: this number is not finite, or too large"),
        ("9223372036854775807 + 1", "line 2: 9223372036854775807 + 1 is no int"),
        ("let zero = 0; 1 / zero", "line 2: 1 / 0 divides by zero"),
        ("[[1, 2].get(-5), \"abc\"[1..=1]]", "[(), \"b\"]"),
        ("let t = \"abc\"; t[-1] = 'x'; t", "abx"),
        ("let n = 0; do { n += 1; continue; } while n < 3; n", "3"),
        ("const MAP = #{ a: [1] }; MAP.a.push(2);", "line 2: `MAP` is a constant"),
        ("const ALL = [this]; ALL[0].c.items.push(3); ALL[0].c.n = 4; [this.c.n, this.c.items]", "[4, [1, 2, 3]]"),
        ("const LIST = [2, 1]; LIST.sort();", "line 2: `LIST` is a constant"),
        ("let a = [1]; let grow = || a.push(2); push(a, 3); grow.call(); a", "[1, 3, 2]"),
        ("let g = [[1]]; push(g[0], 2); push(this.c.items, pop(g[0])); [g, this.c.items]", "[[[1]], [1, 2, 2]]"),
        ("this.c.items.pad(30, 0); let old = this.c.items; shuffle(this.c.items); old == this.c.items", "false"),
        ("let g = [5]; try { g = put(3, g); } catch {} g", "[5]"),
        (
            "this.c.big = 123456789; this.c.big -= 15.0; let less = this.c.big; this.c.big *= 1.1; [less, this.c.big]",
            "[123456774, 135802451]",
        ),
        ("rgb(255, 0, 0, 128)", "line 2: alpha goes from 0 to 1"),
        ("[1, 2].map(|x| x + this.c.items[0])", "[2, 3]"),
    ]);
}

#[test]
fn a_value_that_does_not_fit_a_field_fails_the_handler() {
    check(&[
        ("this.c.items = [1, \"sword\", 3];", "line 2: `c.items` cannot hold \"sword\" at `[1]`"),
        ("this.c.items.push(\"sword\");", "line 2: `c.items[2]` cannot hold \"sword\""),
        ("this.c.items[0] = vec2(1, 1);", "line 2: `c.items[0]` cannot hold"),
        ("this.c.items.insert(0, ());", "line 2: `c.items` cannot hold"),
        ("this.c.stats = #{ hpp: 2 };", "line 2: `c.stats`"),
        ("this.c.stats.hpp = 2;", "line 2: `c.stats`"),
        ("this.c.rows[0].hp = \"many\";", "line 2: `c.rows[0].hp` cannot hold \"many\""),
        ("this.c.mood = \"agnry\";", "line 2: `c.mood` cannot hold \"agnry\""),
        ("this.c.big = 1e30;", "line 2: `c.big` cannot hold"),
        ("this.c.free = [|| 1];", "line 2: only numbers, text"),
        ("this.add(\"c\", #{ items: [\"sword\"] });", "line 2: `c.items` cannot hold"),
        ("this.health.current", "line 2: the entity has no `health`"),
        ("this.c.mod", "line 2: `c` has no field `mod`; did you mean `mood`?"),
        ("this.world_position.x = 1;", "line 2: `world_position` is read only"),
        ("let other = entity(\"other\"); other.c.items.push(1);", "line 2: a handler changes only"),
        ("let other = entity(\"other\"); other.c.items[0] = 1; other.c.items.sort(); other.c.items", "[1, 2]"),
        ("this.c.n = 2.6; this.c.items[1] = 6.5; this.c.items += 0.2; [this.c.n, this.c.items]", "[3, [1, 7, 0]]"),
        ("this.c.n = 500; this.c.rows[0].hp -= 5; [this.c.n, this.c.rows[0].hp]", "[100, 0]"),
        (
            "this.c.stats.foe = this.child(\"hat\"); this.c.stats.foe.sprite.layer = 4; this.children[0].sprite.layer",
            "4",
        ),
        ("let before = this.c.items; this.c.items[0] = 8; this.c.items.pop(); [before, this.c.items]", "[[1, 2], [8]]"),
        ("msg.hits = [1]; msg.hits.push(2); msg.hits[0] += 4; msg.hits", "[5, 2]"),
    ]);
}

#[test]
fn a_failure_undoes_changes_inside_fields_and_gives_back_random_numbers() {
    let start = |ending: &str| {
        let script = format!(
            "fn on_start(msg) {{ {ending} }}
             fn on_tick(msg) {{ log([this.c.items, this.c.rows, this.c.stats.hp, this.c.x, random()]); }}"
        );
        let mut play = Play::with_more(
            "{ components: { c: {} } }",
            &[("components/c.json", SCHEMA), ("components/c.rhai", &script)],
        );
        play.run(1).runner.game.take_outbox().log
    };
    let changes = "this.c.items.push(3); this.c.items[0] = 9; this.c.items.pop(); this.c.items.pop(); this.c.items = [7];
        this.c.items += 8; this.c.rows[0].hp = 5; this.c.stats.hp = 1; this.c.x = random(); this.c.x += 1; shuffle([1, 2, 3]);";
    assert_eq!(start(&format!("{changes} throw \"stop\";")), start(""));
    assert_ne!(start(changes), start(""));
}

#[test]
fn colours_numbers_and_chance_are_as_the_manual_says() {
    check(&[
        (
            "[rgb(255, 204, 0), rgb(300, -4, 16, 0.5), hsv(120, 1, 1), hsv(-120, 1, 0.5), hsv(30, 0, 1)]",
            "[\"#ffcc00\", \"#ff001080\", \"#00ff00\", \"#000080\", \"#ffffff\"]",
        ),
        (
            "this.c.tint = lerp(\"#000\", \"#ff8800\", 0.5).with_alpha(0); [this.c.tint, this.c.tint.red, this.c.tint.alpha]",
            "[\"#80440000\", 128, 0.0]",
        ),
        ("lerp(\"red\", \"#000\", 0)", "line 2: `red` is no colour"),
        (
            "[2.5.to_fixed(2), 0.125.to_fixed(2), 1.005.to_fixed(2), 9.99.to_fixed(1), (-0.01).to_fixed(1), 7.to_fixed(0)]",
            "[\"2.50\", \"0.13\", \"1.01\", \"10.0\", \"0.0\", \"7\"]",
        ),
        (
            "[1250000.to_grouped(), (-999.5).to_grouped(' '), 42.to_padded(5), (-42).to_padded(3)]",
            "[\"1,250,000\", \"-1 000\", \"00042\", \"-042\"]",
        ),
        ("[65.to_clock(), 3665.9.to_clock(), 59.999.to_clock(2)]", "[\"1:05\", \"1:01:05\", \"0:59.99\"]"),
        ("[\"a\", 1, 2.5].join(\", \")", "a, 1, 2.5"),
        ("let seen = #{}; for i in 0..300 { let a = [1, 2, 3]; a.shuffle(); seen[a.join()] = true; } seen.len()", "6"),
        (
            "let seen = #{}; for i in 0..100 { seen[pick([\"a\", \"b\", \"c\"])] = 1; } [seen.len(), pick([])]",
            "[3, ()]",
        ),
        ("let sum = 0; for i in 0..1000 { sum += pick([0, 1, 1000], [3, 1, 0]); } sum > 200 && sum < 300", "true"),
        ("pick([1, 2], [1])", "line 2: `pick` needs one weight for each item"),
        ("vec2(1, \"2\")", "line 2: `vec2` needs a number as `y`, but got text"),
        ("send(this)", "line 2: `send` cannot be called with 1 argument; it is `send(target, name, data?)`"),
        ("shufle([1])", "line 2: there is no function `shufle`; did you mean `shuffle`?"),
    ]);
}

#[test]
fn the_ticks_number_counts_up() {
    let files = [("components/c.json", "{}"), ("components/c.rhai", "fn on_tick() { log(tick()); }")];
    assert_eq!(Play::with_more("{ components: { c: {} } }", &files).run(3).log(), ["0", "1", "2"]);
}
