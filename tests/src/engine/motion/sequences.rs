//! Playing sequences: fields, targets, events and loops.

use weft_engine::features::motion::{pose_sequence, target_for, track_target};
use weft_engine::motion::TrackTarget;
use weft_engine::prelude::*;

use super::{SEQUENCE, assert_near, assert_resumes, on, play};
use crate::support::{Party, Play};

const RAMP: &str = "{ id: 'n', field: 'dial.n', keys: [{ time: 0, value: 0 }, { time: 1, value: 60 }] }";
const CUES: &str = "{ id: 'cues', kind: 'message', keys: [{ time: 1, message: 'b' }, { time: 0, message: 'a' }] }";

/// The entity `e`, whose sequencer has `fields`.
fn playing(sequence: &str, fields: &str, rules: &[String]) -> Play {
    let entity = format!(
        "{{ id: 'e', components: {{ ear: {{}}, dial: {{ n: 5, word: 'own' }}, rules: {{ list: [{}] }},
           sequencer: {{ sequence: '{SEQUENCE}', {fields} }} }} }}",
        rules.join(",")
    );
    play(&entity, &[(SEQUENCE, sequence)])
}

#[test]
fn numbers_change_smoothly_and_all_else_steps() {
    let sequence = "{ tracks: [
        { id: 'n', field: 'dial.n', keys: [{ time: 0.25, value: 10, ease: 'quad_in' }, { time: 0.75, value: 50, ease: 'step' }, { time: 1 }] },
        { id: 'y', field: 'dial.v.y', keys: [{ time: 0, ease: [0, 0, 1, 1] }, { time: 1, value: 8 }] },
        { id: 'w', field: 'dial.word', keys: [{ time: 0.5, value: 'half' }] },
        { id: 'off', field: 'dial.count', enabled: false, keys: [{ time: 0, value: 3 }] }] }";
    let mut play = playing(sequence, "then: 'done'", &[]);
    let shown = |play: &mut Play| ["n", "word", "count"].map(|field| play.text(&format!("e.dial.{field}")));
    assert_eq!(shown(play.run(1)), ["10", "own", "0"]);
    assert_eq!(shown(play.run(29)), ["20", "half", "0"]);
    assert_near(play.number("e.dial.v.y"), 4.0);
    assert_resumes(&mut play, 29);
    assert_eq!((shown(&mut play), play.log()), (["50", "half", "0"].map(String::from), vec![]));
    assert_eq!((shown(play.run(1)), play.log()), (["5", "half", "0"].map(String::from), vec!["done".into()]));
}

#[test]
fn after_its_last_key_a_track_leaves_the_field_to_the_game() {
    let set = on("jump", "{ kind: 'set', field: 'dial.n', value: -1 }");
    let mut play = playing(&format!("{{ length: 3, tracks: [{RAMP}] }}"), "", &[set]);
    assert_eq!(play.run(70).tap("jump").run(200).number("e.dial.n"), -1.0);
}

#[test]
fn each_key_fires_once_for_each_pass_at_any_speed_and_tick_rate() {
    let mut random = fastrand::Rng::with_seed(23);
    for _ in 0..30 {
        let (rate, speed) = (random.choice([7, 30, 60, 144]).unwrap(), random.choice([1, 2, 5, 16, 200]).unwrap());
        let (looping, is_backwards) = (random.choice(["once", "loop", "ping_pong"]).unwrap(), random.bool());
        let entity = format!(
            "{{ components: {{ ear: {{}}, sequencer: {{ sequence: '{SEQUENCE}', speed: {speed}, backwards: {is_backwards} }} }} }}"
        );
        let (sequence, game) =
            (format!("{{ loop: '{looping}', tracks: [{CUES}] }}"), format!("{{ start: 'level', tick_rate: {rate} }}"));
        let mut play = play(&entity, &[(SEQUENCE, &sequence), ("game.json", &game)]);
        let heard: String = (0..rate).flat_map(|_| play.run(1).log()).collect();
        let count = match looping {
            "once" => 2,
            "loop" => 2 * speed + 1,
            _ => speed + 1,
        };
        let expected: String = if is_backwards { "ba" } else { "ab" }.chars().cycle().take(count).collect();
        assert_eq!(heard, expected, "{looping} at {speed} and {rate} Hz");
    }
}

#[test]
fn a_loop_of_no_length_ends_and_a_tiny_one_is_bounded() {
    let cue = "{ id: 'c', kind: 'message', keys: [{ time: 0, message: 'a' }] }";
    let mut play = playing(&format!("{{ loop: 'loop', tracks: [{cue}] }}"), "then: 'done'", &[]);
    assert_eq!(play.run(5).log(), ["a", "done"]);
    let mut play = playing(&format!("{{ length: 0.000001, loop: 'loop', tracks: [{cue}] }}"), "speed: 1000", &[]);
    assert!(play.run(2).faults().iter().any(|fault| fault.contains("loops over 1000 times")));
}

#[test]
fn a_relative_track_opens_turns_round_and_closes_to_exactly_where_it_was() {
    let lid = "{ tracks: [{ id: 'n', field: 'dial.n', relative: true, keys: [{ time: 0, value: 0 }, { time: 1, value: -60 }] }] }";
    let rules = [on("jump", "{ kind: 'play_sequence' }"), on("fire", "{ kind: 'play_sequence', backwards: true }")];
    let mut play = playing(lid, "autoplay: false", &rules);
    assert_eq!(play.run(9).number("e.dial.n"), 5.0);
    assert_eq!(play.tap("jump").run(99).number("e.dial.n"), -55.0);
    assert_near(play.tap("fire").number("e.dial.n"), -53.0);
    assert_eq!(play.run(99).number("e.dial.n"), 5.0);
    assert_near(play.tap("jump").run(18).tap("fire").number("e.dial.n"), -13.0);
    assert_eq!(play.run(30).number("e.dial.n"), 5.0);
    assert_eq!(play.tap("jump").run(9).tap("jump").run(99).number("e.dial.n"), -55.0, "a restart adds nothing twice");
}

#[test]
fn a_relative_track_lies_on_top_of_an_earlier_track_and_of_the_game() {
    let shake = "relative: true, keys: [{ time: 0, value: 0 }, { time: 0.5, value: 100 }, { time: 1, value: 0 }]";
    let sequence = format!(
        "{{ tracks: [{RAMP}, {{ id: 's', field: 'dial.n', {shake} }}, {{ id: 'c', field: 'dial.count', {shake} }}] }}"
    );
    let mut play = playing(&sequence, "", &["{ on: 'tick', do: [{ kind: 'add', field: 'dial.count' }] }".into()]);
    assert_eq!((play.run(30).number("e.dial.n"), play.number("e.dial.count")), (130.0, 130.0));
    assert_eq!((play.run(30).number("e.dial.n"), play.number("e.dial.count")), (60.0, 60.0));
}

#[test]
fn a_skip_sends_the_messages_and_plays_no_sound_and_a_stop_does_neither() {
    let sound = "{ id: 'ding', kind: 'sound', keys: [{ time: 0.5, sound: 'assets/ding.wav' }] }";
    let rules = [
        on("up", "{ kind: 'play_sequence', wait: true }, { kind: 'send', message: 'done' }"),
        on("down", "{ kind: 'stop_sequence' }"),
    ];
    let entity = format!(
        "{{ id: 'e', components: {{ ear: {{}}, dial: {{}}, rules: {{ list: [{}] }},
           sequencer: {{ sequence: '{SEQUENCE}', autoplay: false, skip_with: 'fire' }} }} }}",
        rules.join(",")
    );
    let mut play =
        play(&entity, &[(SEQUENCE, &format!("{{ tracks: [{RAMP}, {CUES}, {sound}] }}")), ("assets/ding.wav", "")]);
    let heard = |play: &mut Play| {
        let outbox = play.run(70).runner.game.take_outbox();
        (outbox.log.join(" "), outbox.sounds.len(), play.number("e.dial.n").round())
    };
    assert_eq!(heard(play.tap("up")), ("a b done".into(), 1, 60.0));
    assert_eq!(heard(play.tap("up").tap("fire")), ("a b done".into(), 0, 60.0));
    assert_eq!(heard(play.tap("up").tap("down")), ("a".into(), 0, 2.0));
}

#[test]
fn one_file_serves_each_entity_with_its_own_child_link_and_actors() {
    let targets = [
        "{ child: 'lid' }",
        "{ link: 'dial.pal' }",
        "{ actor: 'foe' }",
        "{ id: 'far' }",
        "'hero'",
        "'game'",
        "'parent'",
    ];
    let tracks = targets.iter().enumerate().map(|(index, target)| {
        format!("{{ id: 't{index}', target: {target}, field: 'dial.n', relative: true, keys: [{{ time: 0, value: 0 }}, {{ time: 0.1, value: 1 }}] }}")
    });
    let sequence = format!("{{ tracks: [{}] }}", tracks.collect::<Vec<_>>().join(","));
    let chest = format!(
        "{{ components: {{ dial: {{}}, sequencer: {{ sequence: '{SEQUENCE}' }} }}, children: {{ lid: {{ type: 'thing' }} }} }}"
    );
    let entities = "{ id: 'far', type: 'thing' }, { id: 'ada', type: 'thing', tags: ['player'] }, { id: 'room', type: 'thing' },
        { id: 'x', type: 'thing' }, { id: 'y', type: 'thing' },
        { id: 'c1', type: 'chest', parent: 'room', components: { dial: { pal: 'x' }, sequencer: { actors: [{ role: 'foe', entity: 'y' }] } } },
        { id: 'c2', type: 'chest', parent: 'room', components: { sequencer: { actors: [{ role: 'foe', entity: 'y' }] } } }";
    let more = [
        (SEQUENCE, sequence.as_str()),
        ("entities/chest.json", chest.as_str()),
        ("entities/thing.json", "{ components: { dial: {} } }"),
        ("game.json", "{ start: 'level', components: { dial: {} } }"),
    ];
    let mut play = play(entities, &more);
    assert_resumes(play.run(2), 9);
    assert!(play.log().is_empty());
    for (id, times) in
        [("c1/lid", 1), ("c2/lid", 1), ("x", 1), ("y", 2), ("far", 2), ("ada", 2), ("game", 2), ("room", 2), ("c1", 0)]
    {
        assert_near(play.number(&format!("{id}.dial.n")), times.into());
    }
    let world = play.game().world();
    let [owner, lid] = ["c1", "c1/lid"].map(|id| world.find(id).unwrap());
    assert_eq!(target_for(world, owner, lid), Some(TrackTarget::Child("lid".into())));
    assert_eq!(track_target(world, owner, &TrackTarget::Link("dial.pal".into())), world.find("x"));
}

#[test]
fn a_pose_is_what_playing_gives_and_is_undone() {
    let shake = "{ id: 's', field: 'dial.n', relative: true, keys: [{ time: 0, value: 0, ease: 'bounce_out' }, { time: 1, value: 9 }] }";
    let sequence = format!("{{ tracks: [{RAMP}, {shake}, {CUES}] }}");
    let still = playing(&sequence, "autoplay: false", &[]);
    let mut world = still.game().world().clone();
    let owner = world.find("e").unwrap();
    let pose = pose_sequence(&mut world, owner, still.game().program().sequence(SEQUENCE).unwrap(), 0.25);
    assert_eq!(world.field(owner, "dial", "n"), Some(playing(&sequence, "", &[]).run(15).get("e.dial.n")));
    pose.restore(&mut world);
    assert_eq!(world.field(owner, "dial", "n"), Some(Value::Float(5.0)));
}

#[test]
fn an_edit_of_the_file_shows_at_once_and_keeps_the_time() {
    let mut play = playing(&format!("{{ tracks: [{RAMP}, {CUES}] }}"), "then: 'done'", &[]);
    let added = "tracks: [{ id: 'new', field: 'dial.count', keys: [{ time: 0 }, { time: 1, value: 10 }] },";
    play.run(29).edit(SEQUENCE, "value: 60", "value: 600").edit(SEQUENCE, "tracks: [", added).run(1);
    assert_eq!((play.number("e.dial.n"), play.number("e.dial.count")), (300.0, 5.0));
    assert_eq!(play.run(30).log(), ["a", "b", "done"]);
}

#[test]
fn a_script_plays_two_sequences_at_once_and_skips_one() {
    let script = r#"const OTHER = "assets/other.sequence.json";
        fn on_start(msg) { this.play_sequence("assets/s.sequence.json", #{ speed: 2, then: "a" }); this.play_sequence(OTHER, #{ then: "b" }); }
        fn on_pressed(msg) { this.skip_sequence(OTHER); }
        fn on_b(msg) { print(`${this.is_playing()} ${this.is_playing(OTHER)}`); this.stop_sequence(); }"#;
    let (ramp, other) =
        (format!("{{ tracks: [{RAMP}] }}"), format!("{{ tracks: [{}] }}", RAMP.replace("dial.n", "dial.count")));
    let more = [
        (SEQUENCE, ramp.as_str()),
        ("assets/other.sequence.json", other.as_str()),
        ("components/own.json", "{}"),
        ("components/own.rhai", script),
    ];
    let mut play = play("{ id: 'e', components: { dial: {}, own: {} } }", &more);
    assert_eq!(play.run(9).tap("jump").run(60).log(), ["true false"]);
    assert_eq!((play.number("e.dial.n").round(), play.number("e.dial.count")), (20.0, 60.0));
}

#[test]
fn a_missing_target_is_reported_and_the_other_tracks_play() {
    let lost = "{ id: 'lid', target: { child: 'lid' }, field: 'dial.n', keys: [{ time: 0, value: 1 }] }";
    let mut play = playing(&format!("{{ tracks: [{lost}, {RAMP}] }}"), "", &[]);
    let faults = play.run(60).faults();
    assert!(
        faults.len() == 1 && faults[0].contains("the track `lid` does nothing, since it has no child `lid`"),
        "{faults:?}"
    );
    assert_eq!(play.number("e.dial.n"), 60.0);
}

#[test]
fn a_guest_sees_the_result_and_its_own_hero_is_held_too() {
    let hold = "{ id: 'h', kind: 'hold_input', keys: [{ time: 0, seconds: 2 }] }";
    let entity = format!("{{ id: 'e', components: {{ dial: {{}}, sequencer: {{ sequence: '{SEQUENCE}' }} }} }}");
    let mut party = Party::in_world(&entity, &[super::DIAL, (SEQUENCE, &format!("{{ tracks: [{RAMP}, {hold}] }}"))]);
    party.join().run(30).hold(1, "right", 1.0).run(60);
    party.assert_agreed();
    assert_eq!((party.position(0, 1).x, party.position(1, 1).x), (0.0, 0.0));
    party.run(90);
    assert!(party.position(0, 1).x > 50.0);
}

#[test]
fn tweens_and_sequences_follow_the_clock_unless_their_entity_ignores_it() {
    let entity = |id, more| {
        format!(
            "{{ id: '{id}', components: {{ {more} dial: {{}}, sequencer: {{ sequence: '{SEQUENCE}' }},
               rules: {{ list: [{{ on: 'start', do: [{{ kind: 'tween', field: 'dial.count', to: 60, seconds: 1, ease: 'linear' }}] }}] }} }} }}"
        )
    };
    let game = ("game.json", "{ start: 'level', components: { clock: { scale: 0.25 } } }");
    let entities = [entity("slow", ""), entity("menu", "screen: {},")].join(",");
    let mut play = play(&entities, &[game, (SEQUENCE, &format!("{{ tracks: [{RAMP}] }}"))]);
    play.run(40);
    for (id, expected) in [("slow", 10.0), ("menu", 40.0)] {
        let [n, count] = ["n", "count"].map(|field| play.number(&format!("{id}.dial.{field}")).round());
        assert!((n - expected).abs() <= 1.0 && n == count, "{id}: {n} {count}");
    }
    assert_resumes(&mut play, 30);
}

#[test]
fn a_projects_own_component_called_sequencer_works_as_it_did() {
    let program = Engine::new(|_| {}).load(&crate::support::files(&[
        ("components/sequencer.json", "{ fields: { step: { type: 'int' } } }"),
        ("components/sequencer.rhai", "fn on_start(msg) { this.sequencer.step = 4; }"),
        ("worlds/level.json", "{ entities: [{ id: 'e', components: { sequencer: {} } }] }"),
    ]));
    let mut game = Game::new(&program, &Start::default()).unwrap();
    game.step();
    assert_eq!(game.take_outbox().diagnostics, []);
    assert_eq!(game.world().field(game.world().find("e").unwrap(), "sequencer", "step"), Some(Value::Int(4)));
}
