//! Sounds with a position, and loops that follow an entity.

use weft_engine::audio::OfflineMixer;
use weft_engine::content::Playtest;
use weft_engine::draw::Soundscape;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel, RenderOptions};

use super::support::*;
use crate::support::{Party, Play, SHARED};

/// The view is 640 by 360, and with this its middle is the origin.
const CAMERA: &str = "{ id: 'eye', components: { transform: {}, camera: {} } }";

fn at(x: f32, components: &str) -> String {
    format!("{{ components: {{ transform: {{ position: [{x}, 0] }}, {components} }} }}")
}

fn fire(x: f32, more: &str) -> String {
    at(x, &format!("sound_loop: {{ sound: 'assets/300.wav' }}, {more}"))
}

/// At half its range and half way to the view's edge, a sound has half its loudness and a pan of 0.4.
const HALF_RIGHT: [f32; 2] = [0.39, 0.59];

#[test]
fn an_effect_pans_and_fades_by_its_rules_range_its_cues_or_a_scripts() {
    let heard = |x: f32, components: &str| {
        let script = r#"fn on_pressed(msg) { play_sound_at("assets/300.wav", vec2(-160, 0), 1, 1, 320); }"#;
        let more = [
            ("assets/near.sound.json", "{ files: ['assets/300.wav'], range: 320 }"),
            ("components/bell.json", "{}"),
            ("components/bell.rhai", script),
            ("components/horn.json", "{}"),
            ("components/horn.rhai", r#"fn on_pressed(msg) { play_sound("assets/near.sound.json"); }"#),
        ];
        Hearing::new(&format!("{CAMERA}, {}", at(x, components)), &more).tap("fire").sides()
    };
    let rule = |fields: &str| on_keys(&[("fire", &format!("{{ kind: 'sound', {fields} }}"))]);
    let ranged = rule("sound: 'assets/300.wav', range: 320");
    assert_near(heard(0.0, &ranged), [1.0, 1.0]);
    assert_near(heard(160.0, &ranged), HALF_RIGHT);
    assert_eq!(heard(320.0, &ranged), [0.0, 0.0]);
    assert_near(heard(5000.0, &rule("sound: 'assets/300.wav'")), [1.0, 1.0]);
    assert_near(heard(160.0, &rule("sound: 'assets/near.sound.json'")), HALF_RIGHT);
    assert_near(heard(160.0, "horn: {}"), HALF_RIGHT);
    assert_near(heard(900.0, "bell: {}"), [HALF_RIGHT[1], HALF_RIGHT[0]]);
}

#[test]
fn a_thousand_far_sounds_in_one_tick_crowd_out_no_near_or_plain_one() {
    let shot = |fields: &str| on_keys(&[("fire", &format!("{{ kind: 'sound', {fields} }}"))]);
    let far = vec![at(5000.0, &shot("sound: 'assets/700.wav', range: 320")); 1000].join(",");
    let (near, plain) =
        (at(0.0, &shot("sound: 'assets/300.wav', range: 320")), at(0.0, &shot("sound: 'assets/500.wav'")));
    let samples = Hearing::new(&format!("{CAMERA}, {far}, {near}, {plain}"), &[]).tap("fire").settled();
    assert_near([300, 500, 700].map(|hertz| share(&samples, hertz)), [1.0, 1.0, 0.0]);
}

#[test]
fn a_door_is_heard_from_the_world_that_it_leaves() {
    let door =
        on_keys(&[("up", "{ kind: 'sound', sound: 'assets/300.wav', range: 320 }, { kind: 'goto', world: 'far' }")]);
    let far = format!("{{ entities: [{}] }}", at(9000.0, "camera: {}"));
    let mut hearing = Hearing::new(&format!("{CAMERA}, {}", at(160.0, &door)), &[("worlds/far.json", &far)]);
    hearing.mono(0.1);
    assert_near(hearing.tap("up").sides(), HALF_RIGHT);
}

#[test]
fn a_loop_follows_its_entity_with_no_click() {
    let step = on_keys(&[("left", "{ kind: 'add', field: 'transform.position', value: [-200, 0] }")]);
    let mut hearing = Hearing::new(&format!("{CAMERA}, {}", fire(400.0, &step)), &[]);
    let (mut heard, mut left) = (Vec::new(), Vec::new());
    for _ in 0..4 {
        let frames = hearing.tap("left").stereo(0.4);
        heard.extend(sides(&frames[14400..]));
        left.extend(frames.iter().map(|frame| frame[0]));
    }
    assert_near(heard.try_into().unwrap(), [0.35, 0.61, 1.0, 1.0, 0.61, 0.35, 0.0, 0.0]);
    assert_no_click(&left);
}

#[test]
fn a_loop_fades_out_when_its_entity_or_its_world_goes_and_is_back_after_a_load() {
    let load = on_keys(&[("up", "{ kind: 'save' }"), ("down", "{ kind: 'load' }")]);
    let game = format!("{{ start: 'level', components: {{ {load} }} }}");
    let more = [("game.json", &*game), ("worlds/empty.json", "{}"), ("worlds/menu.json", "{ transparent: true }")];
    for action in [
        "{ kind: 'despawn' }",
        "{ kind: 'set', field: 'sound_loop.enabled', value: false }",
        "{ kind: 'goto', world: 'empty' }",
        "{ kind: 'push', world: 'empty' }",
        "{ kind: 'push', world: 'menu' }",
    ] {
        let mut hearing = Hearing::new(&format!("{CAMERA}, {}", fire(0.0, &on_keys(&[("fire", action)]))), &more);
        let parts = ["up", "fire", "down"].map(|key| hearing.tap(key).mono(0.35));
        assert_near(parts.each_ref().map(|part| share(&part[12000..], 300)), [1.0, 0.0, 1.0]);
        assert_no_click(&parts.concat());
    }
}

#[test]
fn a_loop_on_game_or_one_that_asks_for_it_goes_on_unbroken_under_a_menu() {
    let push = on_keys(&[("up", "{ kind: 'push', world: 'menu' }")]);
    let rain = format!("{{ components: {{ sound_loop: {{ sound: 'assets/500.wav', while_paused: true }}, {push} }} }}");
    let game = "{ start: 'level', components: { sound_loop: { sound: 'assets/300.wav', while_paused: true } } }";
    let mut hearing = Hearing::new(
        &format!("{CAMERA}, {rain}"),
        &[("game.json", game), ("worlds/menu.json", "{ transparent: true }")],
    );
    hearing.settled();
    let samples = hearing.tap("up").mono(0.1);
    assert_near([share(&samples, 300), share(&samples, 500)], [1.0, 1.0]);
}

#[test]
fn a_pause_silences_the_loops_and_after_a_rewind_they_are_those_of_then() {
    let burn_out = "rules: { list: [{ on: 'start', do: [{ kind: 'wait', seconds: 0.5 }, { kind: 'despawn' }] }] }";
    let play = Play::with(&Engine::new(|_| {}), project(&format!("{CAMERA}, {}", fire(0.0, burn_out)), &[]));
    let mut run =
        Recording::new(play.game().clone(), Saves::default(), Playtest::default(), RecordingLevel::Snapshots(1 << 24));
    let mut mixer = OfflineMixer::new().unwrap();
    let hear = |run: &Recording, mixer: &mut OfflineMixer, sounds: &[Sound]| {
        mixer.play(run.game().program(), &run.game().render(&Default::default()).soundscape, sounds);
        loudness(&mixer.record(0.4)[14400..]) / LEVEL
    };
    run.step();
    let burning = hear(&run, &mut mixer, &[]);
    for _ in 0..60 {
        run.step();
    }
    let gone = hear(&run, &mut mixer, &[]);
    run.seek(10);
    let rewound = hear(&run, &mut mixer, &[]);
    mixer.set_paused(true);
    let paused = hear(&run, &mut mixer, &[Sound::effect("assets/700.wav", 1.0, 1.0)]);
    mixer.set_paused(false);
    assert_near([burning, gone, rewound, paused, hear(&run, &mut mixer, &[])], [1.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn of_thousands_of_loops_the_loudest_get_voices_and_a_crowd_hides_no_other_sound() {
    let torches = Vec::from_iter((0..3000).map(|index| fire(index as f32 * 0.1, ""))).join(",");
    let brook = at(-350.0, "sound_loop: { sound: 'assets/700.wav' }");
    let mut hearing = Hearing::new(&format!("{CAMERA}, {torches}, {brook}"), &[]);
    let samples = hearing.settled();
    let loops = hearing.play.game().render(&Default::default()).soundscape.loops;
    assert!(loops.len() == 9 && loops[..8].iter().all(|heard| heard.loudness() > 0.99));
    assert!(share(&samples, 700) > 0.02 && (0.05..=2.0).contains(&share(&samples, 300)));
}

#[test]
fn each_pane_of_a_split_screen_hears_what_is_near_it() {
    let eye = |seat: u8, x: f32| at(x, &format!("camera: {{}}, seat: {{ number: {seat} }}"));
    let brook = at(5000.0, "sound_loop: { sound: 'assets/500.wav' }");
    let files = project(&[eye(0, 0.0), eye(1, 5000.0), fire(0.0, ""), brook].join(","), &[]);
    let mut play = Play::with(&Engine::new(|_| {}), files);
    let game = play.run(2).game();
    let pane = |seat| game.render(&RenderOptions { seat: Some(seat), ..Default::default() }).soundscape;
    let heard = |soundscape: &Soundscape| {
        let mut mixer = OfflineMixer::new().unwrap();
        let splash = Sound::effect("assets/700.wav", 1.0, 1.0).at(&"level".into(), Vec2::new(5000.0, 0.0), 300.0);
        mixer.play(game.program(), soundscape, &[splash]);
        let samples = mixer.record(0.4);
        [300, 500, 700].map(|hertz| share(&samples[14400..], hertz))
    };
    let mut both = pane(0);
    assert_near(heard(&both), [1.0, 0.0, 0.0]);
    both.add_pane(&pane(1));
    both.add_pane(&pane(0));
    assert_near(heard(&both), [1.0, 1.0, 1.0]);
}

#[test]
fn a_guest_hears_effects_loops_and_buses_from_its_own_camera() {
    let ring = on_keys(&[("fire", "{ kind: 'sound', sound: 'assets/700.wav', range: 300 }")]);
    let muffle = "rules: { list: [{ on: 'joined', do: [{ kind: 'set', field: 'sound_bus.volume', value: 0.5 }] }] }";
    let entities = [
        CAMERA.into(),
        at(5000.0, "camera: {}, seat: { number: 1 }"),
        fire(5000.0, &ring),
        at(0.0, &format!("sound_bus: {{}}, {muffle}")),
    ];
    let mut party = Party::new(&project(&entities.join(","), &SHARED));
    party.join().run(20).hold(0, "fire", 1.0).run(20);
    let heard = [0, 1].map(|member| {
        let sounds = party.game_mut(member).take_outbox().sounds;
        let (game, mut mixer) = (party.game(member), OfflineMixer::new().unwrap());
        let frame = game.render(&RenderOptions { seat: Some(member as u8), ..Default::default() });
        mixer.play(game.program(), &frame.soundscape, &sounds);
        let samples = mixer.record(0.4);
        [300, 700].map(|hertz| share(&samples[14400..], hertz))
    });
    assert_near(heard[0], [0.0, 0.0]);
    assert_near(heard[1], [0.5, 0.5]);
}
