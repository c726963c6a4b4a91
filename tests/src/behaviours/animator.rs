//! Animators that pick their animations by name.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::engine::drawing::{BLUE, png};
use crate::support::{Play, files};

/// A hero at the foot of a ladder and beside a wall, whose sheet has these animations of two frames each.
fn actor(names: &[&str], components: &str) -> Play {
    let animations: String = names.iter().map(|name| format!("'{name}': {{ frames: [0, 1] }},")).collect();
    let sheet = format!("{{ image: 'assets/a.png', frame_size: [1, 1], animations: {{ {animations} }} }}");
    let world = format!(
        "{{ entities: [
            {{ id: 'hero', components: {{ sprite: {{ image: 'assets/a.sheet.json' }}, {components} }} }},
            {{ components: {{ transform: {{ position: [0, 66] }}, collider: {{ size: [4000, 100] }} }} }},
            {{ components: {{ transform: {{ position: [90, 0] }}, collider: {{ size: [100, 900] }} }} }},
            {{ components: {{ collider: {{ size: [16, 900] }}, ladder: {{}} }} }}] }}"
    );
    let mut files = files(&[("assets/a.sheet.json", &sheet), ("worlds/level.json", &world)]);
    files.insert(ProjectFile::new("assets/a.png", png(2, &[BLUE; 2])));
    let mut play = Play::with(&Engine::new(|_| {}), files);
    play.run(3);
    play
}

/// The animation, with `<` before it if it is mirrored.
fn shown(play: &Play) -> String {
    let name = play.get("hero.animator.current");
    format!("{}{}", if play.is("hero.sprite.flip_x") { "<" } else { "" }, name.as_text().unwrap())
}

fn sequence(play: &mut Play, ticks: usize) -> Vec<String> {
    let mut names = play.trace(ticks, shown);
    names.dedup();
    names
}

fn is_playing(play: &mut Play) -> bool {
    let frames = play.trace(20, |play| play.number("hero.sprite.frame"));
    frames.contains(&0.0) && frames.contains(&1.0)
}

const PLATFORMER: &str = "platformer: {}, animator: {}";

#[test]
fn a_platformer_idles_runs_jumps_falls_and_turns_with_no_wiring() {
    let mut play = actor(&["idle", "run", "jump", "fall"], PLATFORMER);
    assert_eq!(shown(&play), "idle");
    assert_eq!(sequence(play.press("left"), 10), ["<run"]);
    assert_eq!(sequence(play.release("left").press("jump"), 70), ["<jump", "<fall", "<idle"]);
    assert_eq!(sequence(play.press("right"), 3), ["run"]);
}

#[test]
fn a_missing_animation_has_a_stand_in_and_letter_case_does_not_matter() {
    let mut play = actor(&["Idle", "Walk", "JUMP"], PLATFORMER);
    assert_eq!(sequence(play.press("left").press("jump"), 70), ["<JUMP", "<Walk"]);
    let mut play = actor(&["walk"], PLATFORMER);
    assert_eq!((is_playing(&mut play), is_playing(play.press("left"))), (false, true));
    assert_eq!(actor(&["open"], PLATFORMER).run(5).faults(), [""; 0]);
}

#[test]
fn a_climb_pauses_while_he_hangs_and_behaviours_show_their_own_animations() {
    let names = ["idle", "jump", "fall", "climb", "dash", "wall_slide"];
    let mut play = actor(&names, &format!("{PLATFORMER}, dash: {{}}, wall_jump: {{}}"));
    assert_eq!((is_playing(play.press("up").run(60)), is_playing(play.release("up"))), (true, false));
    assert_eq!(shown(&play), "climb");
    assert_eq!(sequence(play.press("right").press("dash"), 200), ["dash", "wall_slide", "idle"]);
}

#[test]
fn a_top_down_hero_shows_the_way_that_he_faces_however_the_sheet_names_it() {
    let cases: [(&[&str], [&str; 4]); 4] = [
        (
            &["idle_down", "walk_down", "idle_up", "walk_up", "idle_side", "walk_side"],
            ["walk_up idle_up", "<walk_side <idle_side", "walk_down idle_down", "walk_side idle_side"],
        ),
        (&["idle", "walk"], ["walk idle", "<walk <idle", "<walk <idle", "walk idle"]),
        (&["up", "down", "left", "right"], ["up up", "left left", "down down", "right right"]),
        (
            &["Walk Up", "WalkDown", "walk-left"],
            ["Walk Up Walk Up", "walk-left walk-left", "WalkDown WalkDown", "<walk-left <walk-left"],
        ),
    ];
    for (names, expected) in cases {
        let mut play = actor(names, "topdown: {}, animator: {}");
        let found = ["up", "left", "down", "right"]
            .map(|way| format!("{} {}", shown(play.press(way).run(2)), shown(play.release(way).run(2))));
        assert_eq!(found, expected);
    }
}

#[test]
fn a_named_animation_or_a_state_comes_first() {
    let names = ["idle", "run", "jump", "cheer"];
    let mut play = actor(&names, "platformer: {}, animator: { animation: 'cheer' }");
    assert_eq!(sequence(play.press("left"), 10), ["cheer"]);
    let state = "{ animation: 'cheer', if: [{ field: 'platformer.jump', value: true }] }";
    let mut play = actor(&names, &format!("platformer: {{}}, animator: {{ states: [{state}] }}"));
    assert_eq!(sequence(play.press("jump"), 5), ["cheer"]);
    assert_eq!(sequence(play.release("jump"), 60), ["jump", "idle"]);
}

#[test]
fn whatever_patrols_turns_with_its_way() {
    for body in ["", "platformer: {},"] {
        let mut play = actor(&["idle", "walk"], &format!("{body} animator: {{}}, patrol: {{}}"));
        let names = sequence(&mut play, 400);
        assert!(names.contains(&"walk".into()) && names.contains(&"<walk".into()), "{names:?}");
    }
}

#[test]
fn a_thing_that_is_no_character_idles_or_moves_and_is_not_mirrored() {
    assert_eq!(shown(&actor(&["fly", "idle"], "animator: {}")), "idle");
    assert_eq!(shown(&actor(&["fly", "idle"], "animator: {}, motion: { velocity: [-9, 0] }")), "fly");
}
