//! The language, as a writer knows it from Ink's manual.

use weft_engine::prelude::{Game, Start};

use super::{STORY, again, assert_tells, beside, read_on, talking};

#[test]
fn lines_speakers_glue_and_comments() {
    assert_tells(
        "Hello. // no\n/* not\nthis */TODO: later\nMara: Well <>\nmet.\n-> END",
        &[],
        &["Hello.", "Mara: Well met."],
    );
    assert_tells("The sign says: go.\nAt 12:30\nNote\\: none", &[], &["The sign says: go.", "At 12:30", "Note: none"]);
    assert_tells("Hi. # speaker: old man\nDr. Zoë (sad): café<>\n!", &[], &["old man: Hi.", "Dr. Zoë: café!"]);
    assert_tells("VAR who = \"Ann: x\"\n{who}\n{who}: y", &[], &["Ann: x", "Ann: x: y"]);
    assert_tells("We hurried -> home\n== home\nhome.", &[], &["We hurried home."]);
}

#[test]
fn choices_echo_gather_nest_and_fall_back() {
    let ink = "Tea?\n* \"Yes[.\"],\" I said.\n  * * [Milk] White.\n  * * [Lemon]\n  - - Stirred.\n* No -> END\n- Done.";
    assert_tells(
        ink,
        &[0, 0],
        &["Tea? [\"Yes.\"] [No]", "\"Yes,\" I said. [Milk] [Lemon]", "White.", "Stirred.", "Done."],
    );
    assert_tells(ink, &[1], &["Tea? [\"Yes.\"] [No]", "No"]);
    let ink = "- (top) Ask.\n* -> END\n* (a) [A] -> top\n* {a} [B] -> top";
    assert_tells(ink, &[0, 0], &["Ask. [A]", "Ask. [B]", "Ask."]);
    assert_tells(
        "CONST PRICE = 3\nBuy?\n* {PRICE > 2}\n  {true} For {PRICE}\n- Ok",
        &[0],
        &["Buy? [For 3]", "For 3", "Ok"],
    );
}

#[test]
fn conditions_alternatives_and_blocks() {
    let ink = "VAR n = 0\n== a\n~ n++\n{n > 1 || false: Big|Small} and {&one|two }!\n{stopping:\n- First\n- Mara: Later\n}\n\
               {n:\n- 1: Once\n- else:\n  Often\n}\n{\n- n == 2: ~ n = 7\n}\n{n}";
    let mut play = talking(ink, &[]);
    assert_eq!(read_on(&mut play, &[]), ["Small and one!", "First", "Once", "1"]);
    assert_eq!(again(&mut play, &[]), ["Big and two !", "Mara: Later", "Often", "7"]);
    assert_tells("{true: Mara: Yes -> b|No}\n== b\nindeed.", &[], &["Mara: Yes indeed."]);
}

#[test]
fn functions_tunnels_threads_and_text_in_any_script() {
    let ink = "VAR name = \"Zoë 勇者\"\n-> t(2) ->\n{name == \"Zoë 勇者\" and 1 < 2: Same} {name ? \"e\": wrong}\n\
               ~ bump(name == \"a=b\")\n{add(2, 3)} {word()}.\n<- more\n* [Own] -> END\n== t(x)\nIn {x}.\n->->\n\
               == more\n* [Other] Went.\n-> END\n== function add(a, b)\n~ return a + b\n== function bump(x)\n~ return x\n\
               == function word\nthings";
    assert_tells(ink, &[0], &["In 2.", "Same", "5 things. [Other] [Own]", "Went."]);
}

#[test]
fn lists_keep_their_origin_and_break_ties_by_name() {
    let ink = "LIST Mood = (calm), cross\nLIST Day = mon, tue\n~ Mood = ()\nEmpty.\n{LIST_ALL(Mood)}\n\
               {LIST_MIN((mon, calm))} {LIST_MAX((cross, tue))} {POW(2, 3)} {7 / 2} {7 % 4}";
    for _ in 0..8 {
        assert_tells(ink, &[], &["Empty.", "calm, cross", "mon tue 8 3 3"]);
    }
}

#[test]
fn chance_follows_the_games_seed() {
    let ink = "LIST L = a, b, c, d\n{RANDOM(1, 1000000)} {~a|b|c|d} {LIST_RANDOM(LIST_ALL(L))}";
    let told = |seed| {
        let (mut play, mut start) = (talking(ink, &[]), Start::default());
        start.seed = seed;
        play.runner.game = Game::new(&play.game().program().clone(), &start).unwrap();
        [again(play.run(2), &[]), again(&mut play, &[])]
    };
    assert_eq!(told(1), told(1));
    assert!(told(1) != told(2) && told(1)[0] != told(1)[1]);
}

#[test]
fn stories_share_the_variables_of_a_file_that_both_include() {
    let rules = "rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'fire' }],
        do: [{ kind: 'talk', story: 'assets/far/other.ink' }] }] }, talker: { story: 'assets/story.ink' }";
    let files = [
        (STORY, "INCLUDE far/globals.ink\nVAR own = 1\n== a\n~ coins += 2\n~ own = 5\n{coins}"),
        ("assets/far/other.ink", "INCLUDE globals.ink\nINCLUDE ../far/globals.ink\nVAR own = 1\n{coins} {own}"),
        ("assets/far/globals.ink", "VAR coins = 0"),
    ];
    let mut play = beside(rules, &files);
    assert_eq!(again(&mut play, &[]), ["2"]);
    assert_eq!(read_on(play.tap("fire"), &[]), ["2 1"]);
}

#[test]
fn a_knot_may_lie_in_an_included_file_and_use_the_main_one() {
    let files = [("assets/main.ink", "INCLUDE story.ink\nVAR x = 4\nTop\n== other\nOther {x}")];
    assert_eq!(read_on(&mut talking("== own\nOwn\n-> other", &files), &[]), ["Own", "Other 4"]);
}

#[test]
fn a_long_scene_and_a_large_story_run() {
    let scene: String = (0..25).map(|step| format!("Q{step}\n* [a]\n* [b] B\n- \n")).collect();
    assert_eq!(read_on(&mut talking(&scene, &[]), &[0; 25]).len(), 25);
    let knots: String =
        (0..1500).map(|knot| format!("== k{knot}\n{{k{knot} > 1: Never}}\n-> k{}\n", knot + 1)).collect();
    assert_tells(&format!("{knots}== k1500\nThere.\n{{k7}}"), &[], &["There.", "1"]);
}
