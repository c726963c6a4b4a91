//! The smaller built-in components.

use crate::support::Play;

const HEALS_ON: &str = "health: { current: 0 }";

#[test]
fn move_to_arrives_exactly_and_says_so_once() {
    let mut play = Play::world(&format!(
        "{{ id: 'a', components: {{ {HEALS_ON}, move_to: {{ target: [30, 40], speed: 100, then: 'heal' }} }} }}"
    ));
    assert_eq!(play.run(29).number("a.health.current"), 0.0);
    assert_eq!(play.run(1).text("a.transform.position"), "[30,40]");
    assert_eq!(play.run(9).number("a.health.current"), 1.0);
}

#[test]
fn a_repeating_timer_keeps_exact_time() {
    let mut play = Play::world(&format!(
        "{{ id: 'a', components: {{ {HEALS_ON}, timer: {{ seconds: 0.1, message: 'heal', repeat: true }} }} }}"
    ));
    assert_eq!([play.run(599).number("a.health.current"), play.run(1).number("a.health.current")], [99.0, 100.0]);
}

#[test]
fn a_spawner_keeps_to_its_limits() {
    let bat =
        ("entities/bat.json", "{ tags: ['bat'], components: { sprite: {}, fade: { seconds: 1, despawn: true } } }");
    let mut play = Play::with_more(
        "{ id: 'a', components: { spawner: { type: 'bat', seconds: 0.1, count: 3, max_alive: 2 } } }",
        &[bat],
    );
    assert_eq!(play.trace(200, |play| play.count("bat")).iter().max(), Some(&2));
    assert_eq!((play.number("a.spawner.made"), play.count("bat")), (3.0, 0));
}

#[test]
fn tweens_end_where_they_should_and_remove_themselves() {
    let mut play =
        Play::world("{ id: 'a', components: { sprite: {}, fade: { to: 0.2 }, slide: { by: [10, 0] }, flash: {} } }");
    assert_eq!(play.run(15).text("a.sprite.color"), "#ffffff99");
    play.run(15).assert_at("a", [10.0, 0.0]);
    assert_eq!(
        play.game().dump()["entities"][0]["components"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["sprite", "transform"]
    );
}

#[test]
fn a_top_down_walker_is_no_faster_on_a_diagonal_and_slides_along_walls() {
    let mut play = Play::world(
        "{ id: 'a', components: { topdown: {} } }, { components: { transform: { position: [0, 82] }, collider: { size: [900, 32] } } }",
    );
    let velocity = play.press("right").press("down").run(10).number("a.body.velocity.x");
    assert!((velocity - 120.0 / 2_f64.sqrt()).abs() < 0.01);
    let position = play.run(110).position("a");
    assert!((position.y - 50.0).abs() < 0.2 && position.x > 150.0, "{position}");
}

#[test]
fn buttons_follow_the_keys_and_the_pointer() {
    let button = |id: &str, y: u32| {
        format!(
            "{{ id: '{id}', components: {{ transform: {{ position: [100, {y}] }}, screen: {{}}, button: {{}}, {HEALS_ON},
                rules: {{ list: [{{ on: 'clicked', do: [{{ kind: 'send', message: 'heal' }}] }}] }} }} }}"
        )
    };
    let mut play = Play::world(&[button("a", 50), button("b", 100)].join(","));
    let clicks = |play: &Play| [play.number("a.health.current"), play.number("b.health.current")];
    assert_eq!(clicks(play.run(1).tap("down").tap("accept")), [0.0, 1.0]);
    assert_eq!(clicks(play.tap("click")), [0.0, 1.0]);
    assert_eq!(clicks(play.input(|change| change.pointer = Some([110.0, 55.0].into())).tap("click")), [1.0, 1.0]);
}

#[test]
fn text_types_itself_out_and_then_says_so() {
    let rules = "rules: { list: [{ on: 'typed', do: [{ kind: 'despawn' }] }] }";
    let mut play =
        Play::world(&format!("{{ id: 'a', components: {{ text: {{ text: 'Привет', typing_speed: 6 }}, {rules} }} }}"));
    assert!(play.run(55).has("a") && !play.run(10).has("a"));
}

#[test]
fn an_animation_follows_the_state_plays_once_and_sends_its_messages() {
    let sheet =
        "{ image: 'assets/a.png', frame_size: [1, 1], animations: { idle: { frames: [0] }, hurt: { frames: [1] },
        swing: { frames: [2, 3], fps: 10, messages: { '1': 'heal' } } } }";
    let world = "{ entities: [{ id: 'a', components: { health: {}, sprite: { image: 'assets/a.sheet.json' },
        animator: { animation: 'idle', states: [{ animation: 'hurt', if: [{ field: 'health.current', is: '>', value: 1 }] }] },
        rules: { list: [{ on: 'pressed', do: [{ kind: 'send', message: 'play', data: { animation: 'swing' } }] },
                        { on: 'animation_end', do: [{ kind: 'add', field: 'health.max', value: 9 }] }] } } }] }";
    let mut files = crate::support::files(&[("worlds/level.json", world), ("assets/a.sheet.json", sheet)]);
    files.insert(weft_engine::content::ProjectFile::new("assets/a.png", super::drawing::png(4, &[[0; 4]; 4])));
    let mut play = Play::with(&weft_engine::prelude::Engine::new(|_| {}), files);
    let mut frames = play.trace(3, |play| play.number("a.sprite.frame"));
    frames.extend(play.press("fire").trace(20, |play| play.number("a.sprite.frame")));
    frames.dedup();
    assert_eq!((frames, play.number("a.health.max")), (vec![0.0, 2.0, 3.0, 1.0], 9.0));
}

#[test]
fn the_camera_stays_within_its_bounds_and_catches_up_smoothly() {
    let mut play = Play::world(
        "{ id: 'a', components: { motion: { velocity: [600, 0] }, camera: { smoothing: 0.1, bounds_min: [0, 0], bounds_max: [1000, 0] } } }",
    );
    let centers = play.trace(180, |play| play.game().render(&Default::default()).camera.center.x);
    assert_eq!(centers[10], 320.0);
    assert!((530.0..560.0).contains(&centers[59]) && (centers[179] - 680.0).abs() < 0.1, "{centers:?}");
}
