//! Mistakes in stories, at load and at run time.

use super::{STORY, is_talking, problems, read_on, talking};
use crate::support::{Folder, run};

#[test]
fn each_mistake_is_named_at_its_line() {
    let cases = [
        ("Hi\n\n-> tavren\n== tavern\nx", "3:1: error: there is no knot `tavren` to go to; did you mean `tavern`?"),
        ("VAR gold = 1\n== a\nx\n* [{glod}]", "4:1: error: there is no variable `glod`; did you mean `gold`?"),
        ("x\n~ gold = 2", "2:1: error: there is no variable `gold`"),
        ("{game.score.points}", "1:1: error: there is no knot `game`; a field of the game is read as"),
        ("x\n~ sned(\"a\")", "2:1: error: there is no function `sned`; did you mean `send`?"),
        ("x\n~ set(\"game.score.points\")", "2:1: error: `set` is written as"),
        ("x\n* [{1 +}]", "2:1: error: the logic in this choice"),
        ("x\n{1 +}", "2:1: error: expected expression"),
        ("x\n{true:\ny", "2:1: error: this `{` has no `}`"),
        ("x\ny }", "2:1: error: this `}` has no `{`"),
        ("x\n-> a( ->", "2:1: error: a `(` has no `)`"),
        ("x\n~ temp größe = 1", "2:1: error: logic cannot hold `ö`"),
        ("== a\nx\n== a\ny", "3:1: error: `a` is there already, at assets/story.ink:1"),
        ("CONST A = 1\n~ A = 2", "2:1: error: `A` is a constant"),
        ("VAR a = f()\n== function f\n~ return f()", "1:1: error: `a` must start as a plain value"),
        ("x\n{not (a)}", "2:1: error: `a` stands in brackets as an item"),
        ("x\n{true:\n* [a] b\n}", "3:1: error: choices with conditions"),
        ("x\nINCLUDE ../../../etc/passwd", "2:1: error: there is no Ink file `../../../etc/passwd`"),
        ("INCLUDE story.ink", "1:1: error: files include each other"),
        ("x\n{f(1, 2)}\n== function f(a)\n~ return a", "2:1: error: `f` takes 1 value, and is given 2"),
        ("x\n* [{f(f(1, 2))}]\n== function f(a, b)\n~ return a", "2:1: error: `f` takes 2 values, and is given 1"),
        ("x\n-> a\n== a(n)\n{n}", "2:1: error: `a` takes 1 value, and is given 0"),
        ("== a\n-> b(1, 2) ->\n= b(n)\n->->", "2:1: error: `b` takes 1 value, and is given 2"),
        ("x\n{RANDOM(6)}", "2:1: error: `RANDOM` takes 2 values"),
        ("VAR gold = 1\n{gold = 1: one|more}", "2:1: error: one `=` assigns"),
        ("x\nPress {key:jump}.", "2:1: error: there is no variable `key`; to show the control"),
        ("x\n~ set(\"game.score.points\", \"many\")", "2:1: warning: `game.score.points` "),
        ("x\n[b]bold", "2:1: warning: "),
        ("x\n勇\n勇", "2:1: warning: "),
        ("a #id:x\nb #id:x", "2:1: warning: assets/story.ink:1 has the id `x` too"),
        ("x\n {get(\"game.score.pionts\")}", "2:8: warning: `score` has no field `pionts`; did you mean `points`?"),
    ];
    let wrong = cases.iter().map(|(ink, start)| (ink, start, problems(ink, &[])));
    let wrong: Vec<_> = wrong
        .filter(|(_, start, found)| found.len() != 1 || !found[0].starts_with(&format!("{STORY}:{start}")))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    let found = problems("INCLUDE more.ink\nx\n-> a", &[("assets/more.ink", "// one\n== a\n-> nowhere")]);
    assert!(found[0].starts_with("assets/more.ink:3:1: error"), "{found:?}");
}

#[test]
fn a_broken_story_that_nothing_uses_stops_no_game_and_a_named_knot_must_be_there() {
    let script = "fn on_start() { talk(\"assets/story.ink\", \"helo\"); }";
    let folder = Folder::new(&[
        (STORY, "== hello\n~ send(\"nobody_hears\")\n== function f\nx"),
        ("assets/draft.ink", "-> nowhere"),
        ("components/intro.json", "{}"),
        ("components/intro.rhai", script),
        (
            "worlds/level.json",
            "{ entities: [{ components: { intro: {}, talker: { story: 'assets/story.ink', knot: 'hallo' },
                rules: { list: [{ on: 'start', do: [{ kind: 'talk', story: 'assets/story.ink', knot: 'f' }] }] } } }] }",
        ),
    ]);
    let report = run("weft", &["check", &folder.file("")]).2;
    for part in [
        "assets/draft.ink:1:1: warning: there is no knot `nowhere`",
        "error: assets/story.ink has no knot `hallo`; did you mean `hello`?",
        "error: a talk cannot start at `f`",
        "intro.rhai:1:42: warning: assets/story.ink has no knot `helo`",
        "assets/story.ink:2:9: warning: ",
    ] {
        assert!(report.contains(part), "{part}: {report}");
    }
}

#[test]
fn a_fault_at_run_time_ends_the_talk_and_names_its_line() {
    let cases = [
        ("== a\n-> a", "2:1: error: this goes round and round"),
        ("~ f()\n== function f\n~ f()", "3:1: error: this goes round and round"),
        ("== a\n~ add(\"game.score.points\", 1)\n-> a", "error: this goes round and round"),
        ("VAR n = 0\n{5 / n}", "2:1: error: this divides by zero"),
        ("VAR n = 2\n== a\n~ n = n * n\n-> a", "3:1: error: the result is too large"),
        ("VAR s = \"ab\"\n== a\n~ s = \"{s}{s}\"\n-> a", "3:1: error: a text in Ink has at most"),
        ("VAR n = \"many\"\n~ set(\"game.score.points\", n)", "2:1: error: `game.score.points` "),
        ("{get(\"score.points\")}", "did you mean `game.score.points`?"),
        ("~ set(\"health.current\", 1)", "did you mean `hero.health.current`?"),
        ("== a\n-> b\n== b\n->->", "4:1: error: there is nowhere to return to"),
        ("{get(\"health.current\")}", "1:1: error: there is no `health.current` to read"),
    ];
    for (ink, part) in cases {
        let mut play = talking(ink, &[]);
        let faults = play.faults();
        assert!(!is_talking(&play) && faults.len() == 1 && faults[0].contains(part), "{ink}: {faults:?}");
        assert!(play.press("right").run(10).position("hero").x > 0.0, "{ink}");
    }
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let ink = "== a ==\nMara: Grüß dich.\n\t* [Ja]\n\tGut.\n";
    let utf_16 = format!("\u{feff}{ink}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [format!("\u{feff}{ink}"), ink.replace('\n', "\r\n"), ink.replace('\n', "\r"), ink.trim_end().into()];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        let mut files = talking(ink, &[]).files;
        files.set(STORY, bytes);
        let mut play = crate::support::Play::with(&weft_engine::Engine::new(|_| {}), files);
        assert_eq!(read_on(play.run(2).tap("accept"), &[0]), ["Mara: Grüß dich. [Ja]", "Gut."]);
    }
    assert!(problems(b"Gr\xfc\xdf", &[])[0].contains("this is not UTF-8 text"));
}

#[test]
fn no_jumble_of_ink_crashes_the_compiler_or_the_story() {
    let pieces: Vec<_> = "\n¦\n¦\n¦\n¦\n* ¦\n+ ¦\n* * ¦\n- ¦\n- - ¦\n~ ¦\n== b\n¦\n= c\n¦\n== function f(ref x)\n¦-> ¦-> a¦-> b¦->->¦\
        <- a¦<>¦-> END¦{¦}¦{n}¦{n: ¦{&¦{~é|b}¦{L}¦|¦:¦[¦]¦(¦)¦(l) ¦#¦\"¦\\¦é¦勇 ¦Bob: ¦word ¦n¦n = ¦f(n)¦ / ¦ - ¦ ? ¦0¦L¦p¦, ¦\
        \n{n:\n¦\n}\n¦\n- else:¦\n{shuffle:\n- ¦temp t = ¦return ¦LIST_RANGE(L, L, ())¦RANDOM(n, 3)¦\"é{f(n)}\""
        .split('¦')
        .collect();
    let mut random = fastrand::Rng::with_seed(24);
    let mut ran = 0;
    let base = talking("x", &[]);
    let rounds = std::env::var("WEFT_INK_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let jumble: String = (0..random.usize(1..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let ink = format!("VAR n = 1\nLIST L = p, q\n== a\n{jumble}");
        let mut play = base.clone();
        play.files.set(STORY, &ink);
        let program = base.game().program().reload(&play.files);
        assert!(!format!("{:?}", program.diagnostics).contains("crashed"), "{ink}");
        if !program.has_errors() {
            ran += 1;
            play.runner.game.patch(&program);
            (0..5).for_each(|_| _ = play.tap("accept").run(14));
            assert!(!play.faults().concat().contains("crashed"), "{ink}");
        }
    }
    assert!(ran > rounds / 20, "only {ran} ran");
}
