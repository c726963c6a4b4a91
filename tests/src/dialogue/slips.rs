//! Valid Ink that is hardly what its writer meant.

use super::{GAME, STORY, assert_tells, problems};

#[test]
fn lost_text_and_spoken_logic_are_named_with_their_cure() {
    let cases = [
        ("Mara: You are my #1 fan.", "write `\\#`"),
        ("Press # to go on.", "write `\\#`"),
        ("[color=#f80]Hot[/color] soup.", "write `\\#`"),
        ("See https://example.com now.", "write `https:\\/\\/`"),
        ("g = 2", "`~ g = 2`"),
        ("- g++", "`~ g++`"),
        ("temp t = 2", "`~ temp t = 2`"),
        ("set(\"game.score.points\", 2)", "`~ set("),
        ("var h = 1", "write `VAR`"),
        ("{g > 1:\nbig\nelse:\nsmall\n}", "`- else:`"),
    ];
    for (ink, cure) in cases {
        let found = problems(format!("VAR g = 1\n{ink}"), &[]);
        let start = format!("{STORY}:{}:1: warning: ", if ink.contains('\n') { 4 } else { 2 });
        assert!(found.iter().any(|one| one.starts_with(&start) && one.contains(cure)), "{ink}: {found:?}");
    }
    assert_tells("My \\#1 is http:\\/\\/a.b", &[], &["My #1 is http://a.b"]);
}

#[test]
fn ordinary_tags_comments_prose_and_calls_raise_no_alarm() {
    let ink = "VAR g = 1\nVAR s = \"my #1 fan\"\n# A note.\nHello #loud #3d\nHello. #2\nWell # mood: so sad.\n\
        Hi // see http://a.b\n// g = 2\nE = mc2\nList them all.\nset (or so)\nOr else: run.\ng is a letter.\n\
        {g >= 1 and s != \"a=b\": Yes}\n{f(\"a, b\", (g + 1))}\n{g:\n- 1: One\n- else:// none\n  Two\n}\n\
        ~ set(\"game.score.points\", 3)\n* [Go #tag] -> END\n== function f(a, ref_b)\n~ return a";
    assert_eq!(problems(ink, &[]), Vec::<String>::new());
}

#[test]
fn a_speaker_or_mood_that_is_one_slip_from_an_entry_is_named() {
    let speakers = "speakers: { list: [{ name: 'Mara' }, { name: 'Mara', mood: 'glad' }, { name: 'Guard 1' }] }";
    let game = GAME.1.replace("score: {}", speakers);
    let world = format!("{{ entities: [{{ components: {{ {speakers} }} }}] }}");
    let ink = "Marra: A\nmara: B\nMara (galad): C\nMara (sad): D\nSara: E\nGuard 2: F\nWarning: G\nMara (glad): H";
    for file in [("game.json", game.as_str()), ("worlds/other.json", world.as_str())] {
        let found = problems(ink, &[file]);
        assert_eq!(found.len(), 3, "{found:?}");
        for (line, meant) in ["Mara", "Mara", "glad"].iter().enumerate() {
            let start = format!("{STORY}:{}:1: warning", line + 1);
            assert!(found[line].starts_with(&start) && found[line].contains(&format!("mean `{meant}`")), "{found:?}");
        }
    }
}
