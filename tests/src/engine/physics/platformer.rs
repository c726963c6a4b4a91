//! How the hero feels. The floor's top is at y = 0, and he is 32 px square unless said otherwise.

use super::bodies::FLOOR;
use crate::support::Play;

fn hero(x: f32, y: f32) -> String {
    format!("{{ id: 'hero', components: {{ transform: {{ position: [{x}, {y}] }}, platformer: {{}} }} }}")
}

fn block(x: f32, y: f32, collider: &str, more: &str) -> String {
    format!("{{ components: {{ transform: {{ position: [{x}, {y}] }}, collider: {{ {collider} }}, {more} }} }}")
}

fn scene(parts: &[&str]) -> Play {
    let mut play = Play::world(&parts.join(","));
    play.run(5);
    play
}

fn heights(play: &mut Play, ticks: usize) -> Vec<f32> {
    play.trace(ticks, |play| -16.0 - play.position("hero").y)
}

fn peak(play: &mut Play) -> f32 {
    heights(play, 70).into_iter().fold(f32::MIN, f32::max)
}

#[test]
fn he_speeds_up_over_a_few_ticks_and_a_half_tilted_stick_runs_at_half_speed() {
    let mut play = scene(&[FLOOR, &hero(0.0, -16.0)]);
    let speeds = play.press("right").trace(6, |play| play.number("hero.body.velocity.x"));
    assert!(speeds[0] > 0.0 && speeds[0] < 60.0 && speeds[5] == 220.0, "{speeds:?}");
    assert_eq!(
        play.input(|change| change.strength.push(("right".into(), 0.5))).run(6).number("hero.body.velocity.x"),
        110.0
    );
}

#[test]
fn a_held_jump_peaks_at_its_height_and_a_tap_far_lower() {
    let play = scene(&[FLOOR, &hero(0.0, -16.0)]);
    let (held, tapped) = (peak(play.clone().press("jump")), peak(play.clone().tap("jump")));
    assert!((held - 96.0).abs() < 0.25 && (10.0..40.0).contains(&tapped), "{held} and {tapped}");
}

#[test]
fn a_jump_just_after_the_ledge_counts_and_a_late_one_does_not() {
    let mut play = scene(&[&block(0.0, 16.0, "", ""), &hero(0.0, -16.0)]);
    while play.press("right").run(1).is("hero.platformer.grounded") {}
    assert!(peak(play.clone().run(4).press("jump")) > 85.0);
    assert!(peak(play.run(10).press("jump")) < 0.0);
}

#[test]
fn a_press_just_before_landing_counts_and_an_early_one_does_not() {
    let play = Play::world(&[FLOOR, &hero(0.0, -66.0)].join(","));
    let landing = play.clone().trace(60, |play| play.is("hero.platformer.grounded")).iter().position(|&is| is).unwrap();
    assert!(peak(play.clone().run(landing - 3).press("jump")) > 95.0);
    assert!(peak(play.clone().run(landing - 12).press("jump")) < 50.0);
}

#[test]
fn he_crosses_200_abutting_boxes_with_no_snag() {
    for body in ["", "body: { kind: 'static' }"] {
        let boxes: Vec<_> = (0..200).map(|at| block(at as f32 * 16.0, 8.0, "size: [16, 16]", body)).collect();
        let mut play = scene(&[&boxes.join(","), &hero(0.0, -16.0)]);
        let steps =
            play.press("right").run(6).trace(860, |play| (play.position("hero"), play.is("hero.platformer.grounded")));
        for pair in steps.windows(2) {
            let (step, is_grounded) = (pair[1].0 - pair[0].0, pair[1].1);
            assert!(is_grounded && (step.x - 220.0 / 60.0).abs() < 0.01 && step.y.abs() < 0.05, "{pair:?}");
        }
        assert!(play.position("hero").x > 198.0 * 16.0);
    }
}

#[test]
fn he_runs_over_a_hill_without_leaving_it_and_stands_still_on_its_side() {
    let hill = block(0.0, 0.0, "shape: 'polygon', points: [[50, 0], [150, -100], [200, -100], [400, 0]]", "");
    let mut play = scene(&[FLOOR, &hill, &hero(0.0, -16.0)]);
    let mut resting = play.press("right").run(25).clone();
    assert!(play.trace(110, |play| play.is("hero.platformer.grounded")).iter().all(|&is| is));
    assert!(play.position("hero").x > 450.0, "{}", play.position("hero"));
    let position = resting.release("right").run(10).position("hero");
    assert!(position.y < -40.0);
    resting.run(120).assert_at("hero", position.into());
}

#[test]
fn a_jump_through_a_one_way_platform_keeps_its_full_arc() {
    let shelf = block(0.0, -56.0, "size: [100, 8], one_way: true", "");
    let free = heights(scene(&[FLOOR, &hero(0.0, -16.0)]).press("jump"), 35);
    let mut play = scene(&[FLOOR, &shelf, &hero(0.0, -16.0)]);
    assert_eq!(heights(play.press("jump"), 35), free);
    play.run(60).assert_at("hero", [0.0, -76.0]);
}

#[test]
fn a_jump_one_pixel_short_does_not_land_on_a_one_way_platform() {
    for (top, rest) in [(97.0, 0.0), (95.0, 95.0)] {
        let shelf = block(0.0, 4.0 - top, "size: [100, 8], one_way: true", "");
        scene(&[FLOOR, &shelf, &hero(0.0, -16.0)]).press("jump").run(120).assert_at("hero", [0.0, -16.0 - rest]);
    }
}

#[test]
fn a_rider_stays_grounded_on_lifts_that_rise_sink_and_turn() {
    for offset in ["[0, -100]", "[0, 100]", "[100, 0]", "[80, -80]"] {
        for (speed, one_way) in [(48, false), (300, false), (300, true)] {
            let lift = format!(
                "{{ id: 'lift', components: {{ transform: {{ position: [0, 8] }}, collider: {{ size: [64, 16], one_way: {one_way} }},
                    elevator: {{ offset: {offset}, speed: {speed}, enabled: false }} }} }}"
            );
            let mut play = scene(&[&lift, &hero(0.0, -16.0)]);
            play.edit("worlds/level.json", "enabled: false", "enabled: true");
            let rides = play.trace(400, |play| {
                (
                    play.is("hero.platformer.grounded"),
                    play.position("hero") - play.position("lift"),
                    play.position("lift"),
                )
            });
            let fault =
                rides.iter().position(|(is_grounded, gap, _)| !is_grounded || gap.distance([0.0, -24.0].into()) > 0.5);
            assert_eq!(fault.map(|tick| (tick, rides[tick])), None, "on {offset} at {speed}");
            assert!(rides.iter().any(|(.., lift)| lift.distance([0.0, 8.0].into()) > 95.0));
        }
    }
}

#[test]
fn a_rider_stays_grounded_on_a_platform_that_rotates() {
    let wheel = block(0.0, 8.0, "size: [300, 16]", "body: { kind: 'kinematic', angular_velocity: 15 }");
    for x in [-80.0, 80.0] {
        let mut play = scene(&[&wheel, &hero(x, -16.0)]);
        assert!(play.run(5).trace(120, |play| play.is("hero.platformer.grounded")).iter().all(|&is| is), "at {x}");
    }
}

#[test]
fn he_weighs_down_his_end_of_a_see_saw() {
    let plank = "{ id: 'plank', components: { collider: { size: [200, 8] }, joint: { limits: [-20, 20] } } }";
    for side in [-1.0, 1.0] {
        let mut play = scene(&[plank, &hero(side * 60.0, -20.0)]);
        let tilt = play.run(120).number("plank.transform.rotation") * f64::from(side);
        assert!((tilt - 20.0).abs() < 2.0 && play.is("hero.platformer.grounded"), "{tilt}");
    }
}

#[test]
fn he_pushes_a_crate_and_stops_at_a_wall() {
    let crate_ = "{ id: 'crate', components: { transform: { position: [60, -16] }, body: {}, collider: {} } }";
    let mut play = scene(&[FLOOR, crate_, &block(216.0, -50.0, "size: [32, 100]", ""), &hero(0.0, -16.0)]);
    play.press("right").run(240).assert_at("crate", [184.0, -16.0]);
    assert!(
        play.is("hero.platformer.at_wall") && (play.position("hero").x - 152.0).abs() < 1.0,
        "{}",
        play.position("hero")
    );
}

#[test]
fn a_crate_from_afar_never_knocks_him_into_the_floor_or_a_wall() {
    for speed in [300, 1200, 2400, 3900] {
        for (start, velocity) in [([0, -300], [0, speed]), ([-100, -17], [speed, 0])] {
            let crate_ = format!(
                "{{ id: 'crate', components: {{ transform: {{ position: {start:?} }}, body: {{ velocity: {velocity:?} }}, collider: {{}} }} }}"
            );
            let parts = [FLOOR, &block(32.0, -50.0, "size: [32, 100]", ""), &hero(0.0, -16.0), &crate_];
            let mut play = Play::world(&parts.join(","));
            let path = play.trace(90, |play| play.position("hero"));
            assert!(path.iter().all(|at| at.x < 1.0 && at.y < -15.0), "at {velocity:?}: {path:?}");
            let apart = (play.position("hero") - play.position("crate")).abs().max_element();
            assert!(apart > 30.0 && play.is("hero.platformer.grounded"), "at {velocity:?}, {apart} apart");
        }
    }
}

#[test]
fn rules_steer_a_walker_who_turns_at_ledges() {
    let walker = "{ id: 'hero', components: { transform: { position: [0, -16] }, platformer: { input: false, speed: 60 }, rules: { list: [
        { on: 'start', do: [{ kind: 'set', field: 'platformer.move', value: 1 }] },
        { on: 'tick', if: [{ field: 'platformer.at_ledge', value: true }], do: [{ kind: 'set', field: 'platformer.move', value: -0.01 }] } ] } } }";
    let mut play = scene(&[&block(0.0, 16.0, "size: [100, 32]", ""), walker]);
    assert!(
        play.run(200).is("hero.platformer.grounded") && (30.0..45.0).contains(&play.position("hero").x),
        "{}",
        play.position("hero")
    );
}

#[test]
fn a_straight_jump_from_a_sideways_lift_lands_where_it_began() {
    let mut play = Play::world(
        "{ id: 'hero', components: { transform: { position: [0, -32] }, platformer: {} } },
         { id: 'lift', components: { collider: { size: [64, 32] }, elevator: { offset: [900, 0] } } }",
    );
    let position = |play: &Play| play.position("hero").x - play.position("lift").x;
    let before = position(play.run(20));
    assert!(play.press("jump").run(70).is("hero.platformer.grounded"));
    assert!((position(&play) - before).abs() < 1.0, "{before} became {}", position(&play));
}

#[test]
fn a_hard_landing_on_a_see_saw_neither_sinks_in_nor_bounces() {
    let mut play = Play::world(
        "{ id: 'hero', components: { transform: { position: [0, -220] }, platformer: {} } },
         { id: 'plank', components: { collider: { size: [128, 16] }, joint: {} } }",
    );
    let after: Vec<_> = play
        .trace(90, |play| (play.is("hero.platformer.grounded"), play.position("hero").y))
        .into_iter()
        .skip_while(|(is_grounded, _)| !is_grounded)
        .collect();
    assert!(
        after.len() > 30 && after.iter().all(|(is_grounded, y)| *is_grounded && (y + 24.0).abs() < 1.5),
        "{after:?}"
    );
}

#[test]
fn a_rider_does_not_push_a_falling_platform_down_faster_than_gravity() {
    let mut play = Play::world(
        "{ id: 'hero', components: { transform: { position: [0, -24] }, platformer: {} } },
         { id: 'slab', components: { collider: { size: [96, 16] }, fall: { delay: 0.1 } } }",
    );
    let speed = play.run(20).number("slab.body.velocity.y");
    let gained = play.run(30).number("slab.body.velocity.y") - speed;
    assert!((gained - 490.0).abs() < 25.0, "it gained {gained} px/s in half a second");
}
