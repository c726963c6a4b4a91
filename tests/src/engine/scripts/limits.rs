//! The limits of a call sit above real use, and hold everywhere.

use super::results::check;
use crate::support::Play;

#[test]
fn a_grid_of_256_by_256_is_made_smoothed_flooded_and_kept_in_a_field() {
    check(&[
        (
            "let grid = []; for y in 0..256 { let row = []; row.pad(256, 1); grid.push(row); }
             for pass in 0..5 { for y in 1..255 { for x in 1..255 {
                 let walls = 0; for dy in -1..=1 { for dx in -1..=1 { walls += grid[y + dy][x + dx]; } }
                 grid[y][x] = if walls > 9 { 0 } else { 1 };
             } } }
             let queue = [[0, 0]]; let reached = 0; grid[0][0] = 2;
             while !queue.is_empty() { let cell = queue.shift(); reached += 1;
                 for step in [[1, 0], [0, 1], [-1, 0], [0, -1]] { let x = cell[0] + step[0]; let y = cell[1] + step[1];
                     if x >= 0 && y >= 0 && x < 256 && y < 256 && grid[y][x] == 1 { grid[y][x] = 2; queue.push([x, y]); } } }
             this.c.free = grid; [reached, this.c.free[255][255]]",
            "[65536, 2]",
        ),
        ("let g = []; g.pad(65536, 0); for i in 0..65536 { g = put(i, g); } g[65535]", "1"),
        (
            "for i in 0..100000 { this.c.items.push(0); } for i in 0..100000 { this.c.items[i] += i; }
             let sum = 0; while this.c.items.len() > 0 { sum += this.c.items.pop(); } sum",
            "4999950003",
        ),
        ("let seen = #{}; for y in 0..256 { for x in 0..256 { seen[`${x},${y}`] = x; } } seen.len()", "65536"),
        ("let t = \"\"; for i in 0..65536 { t = t + \"#\"; } let n = 0; for i in 0..t.len() { if t[i] == '#' { n += 1; } } n", "65536"),
        ("let a = []; for i in 0..100000 { a.push(random()); } a.sort(|x, y| x - y); a[0] <= a[99999]", "true"),
    ]);
}

#[test]
fn each_way_to_grow_without_end_is_stopped_at_its_line() {
    let items = "line 2: it made an array or map of more than";
    let text = "line 2: it made a text of more than";
    let operations = "line 2: it ran for more than 100 million operations";
    let bomb = "let a = [1]; for i in 0..60 { a = [a, a]; }";
    let deep = "let a = []; for i in 0..500000 { a = [a]; }";
    check(&[
        ("let a = []; a.pad(4000000000, 1);", items),
        ("let a = [1]; loop { a.append(a); }", items),
        ("let a = [1]; loop { a.splice(0, 0, a); }", items),
        ("let t = \"\"; t.pad(4000000000, 'x');", text),
        ("let t = \"\"; t.pad(100000, 'x'); t.replace(\"x\", t);", text),
        ("let t = \"x\"; loop { t = `${t}${t}`; }", text),
        ("let t = \"\"; t.pad(100000, 'x'); let a = []; a.pad(100000, t); a.join()", text),
        ("1.to_padded(4000000000)", text),
        ("let t = \"\"; t.pad(2000000, 'x'); t.to_chars()", items),
        ("let t = \"\"; t.pad(9, \"\");", "line 2: `pad` cannot fill"),
        (&format!("{bomb} a.to_string()"), text),
        (&format!("{bomb} a == a"), operations),
        (&format!("{bomb} this.c.free = a;"), "line 2: a value nests more than 32 deep"),
        ("let a = [1]; for i in 0..30 { a = [a, a]; } send(this, \"big\", #{ a: a });", items),
        (&format!("{deep} a == a"), "line 2: a value nests more than 128 deep"),
        (&format!("{deep} a.len()"), "1"),
        ("let f = || 1; for i in 0..300000 { f = Fn(\"x\").curry(f); } 1", "1"),
        ("let a = []; a.pad(900000, 1); loop { a.contains(2); }", operations),
        ("let a = []; a.pad(900000, 1); let all = []; loop { let copy = a; copy[0] = 2; all.push(copy); }", operations),
        (
            "let a = []; a.pad(900000, 1); this.c.items = a; loop { let old = this.c.items; this.c.items[0] += 1; }",
            operations,
        ),
        ("for i in 0..9223372036854775807 {}", operations),
        ("loop { try { loop {} } catch {} }", operations),
        ("loop { try { this.nothing; } catch {} }", operations),
        ("let f = 0; f = || f.call(); f.call()", "line 2: its calls nest more than 200 deep"),
        ("let f = 0; f = |x| [x].map(f); f.call(1)", "line 2: its calls nest more than 200 deep"),
        ("let f = 0; f = |x, y| [x, y].order(f); f.call(1, 2)", "line 2: its calls nest more than 200 deep"),
    ]);
}

#[test]
fn an_endless_loop_on_a_crowd_runs_once_in_a_tick_and_other_handlers_go_on() {
    let mut play = Play::with_more(
        &vec!["{ components: { stuck: {}, fine: {} } }"; 50].join(","),
        &[
            ("components/stuck.json", "{}"),
            ("components/stuck.rhai", "fn on_tick() { loop {} }"),
            ("components/fine.json", "{}"),
            ("components/fine.rhai", "fn on_tick() { log(1); }"),
        ],
    );
    let outbox = play.run(3).runner.game.take_outbox();
    assert_eq!((outbox.log.len(), outbox.diagnostics.len()), (150, 1));
    assert_eq!(outbox.faults().iter().map(|fault| fault.count).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_storm_of_messages_is_cut_off_at_its_send() {
    let script = "fn on_start() { send(this, \"alarm\"); }\nfn on_alarm() { for guard in tagged(\"guard\") {\n  send(guard, \"alarm\"); } }";
    let guards = vec!["{ tags: ['guard'], components: { c: {} } }"; 1000].join(",");
    let faults =
        Play::with_more(&guards, &[("components/c.json", "{}"), ("components/c.rhai", script)]).run(1).faults();
    assert!(
        faults.len() == 1 && faults[0].starts_with("components/c.rhai:3:3: error: a chain of messages never ends"),
        "{faults:?}"
    );
}

#[test]
fn a_snapshot_does_not_change_where_a_handler_reaches_its_limit() {
    // The rounds that fit differ if copying a list that a snapshot shares is counted.
    let script = "fn on_start() { let a = []; a.pad(500000, 0); this.c.items = a; }
        fn on_tick() { this.c.items[0] += 1; for i in 0..4500000 { let x = i; } }";
    let files = [
        ("components/c.json", "{ fields: { items: { type: 'list', of: { type: 'int' } } } }"),
        ("components/c.rhai", script),
    ];
    let mut play = Play::with_more("{ id: 'a', components: { c: {} } }", &files);
    let snapshot = play.run(1).clone();
    assert_eq!(play.run(1).faults(), [""; 0]);
    assert_eq!(snapshot.get("a.c.items").as_list().unwrap()[0].as_number(), Some(1.0));
}
