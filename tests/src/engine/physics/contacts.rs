//! Fast bodies, shots, riders, blasts, and what the solver would do by default that a designer does not expect.

use weft_engine::prelude::*;

use super::bodies::FLOOR;
use super::solids::thing;
use crate::support::{Play, files};

const FLOATING: &str = "gravity_scale: 0";
/// Moves its entity by `by` in each tick, by writing its position.
const DRIFT: [(&str, &str); 2] = [
    ("components/drift.json", "{ fields: { by: { type: 'vec2' } } }"),
    ("components/drift.rhai", "fn on_tick(msg) { this.transform.position += this.drift.by; }"),
];

fn world(things: &[String]) -> Play {
    Play::with_more(&things.join(","), &DRIFT)
}

fn shot(id: &str, x: f32, speed: f32) -> String {
    thing(id, [x, 0.0], &format!("body: {{ velocity: [{speed}, 0], {FLOATING} }}, collider: {{ size: [4, 4] }}"))
}

#[test]
fn a_fast_body_hits_a_dynamic_one_whether_that_rests_or_comes_at_it() {
    for (speed, other_speed) in [(1500.0, 0.0), (11000.0, 0.0), (3000.0, -3000.0), (9000.0, 2000.0), (900.0, -7000.0)] {
        for start in [0.0, -7.3, -19.1] {
            let mut play = world(&[shot("a", start, speed), shot("b", 400.0, other_speed)]);
            let gaps = play.trace(40, |play| play.position("b").x - play.position("a").x);
            assert!(gaps.iter().all(|gap| *gap > 1.0), "{speed} at {other_speed}: {gaps:?}");
            let together = f64::from(speed + other_speed) / 2.0;
            assert!((play.number("b.body.velocity.x") - together).abs() < 30.0, "{speed} at {other_speed}");
        }
    }
}

#[test]
fn no_body_drives_another_through_a_thin_wall() {
    let walls = ["", "body: { kind: 'kinematic' }"]
        .map(|body| thing("wall", [101.0, 0.0], &format!("collider: {{ size: [2, 4000] }}, {body}")));
    let rams = [
        format!("body: {{ velocity: [4000, 0], {FLOATING} }}, collider: {{ size: [40, 400], density: 500 }}"),
        "elevator: { offset: [170, 0], speed: 60, wait: 9 }, collider: { size: [40, 400] }".into(),
        "move_to: { target: [78, 0], speed: 900 }, collider: { size: [40, 400] }".into(),
    ];
    for (wall, ram) in walls.iter().flat_map(|wall| rams.iter().map(move |ram| (wall, ram))) {
        for victim in [format!("body: {{ {FLOATING} }}"), "topdown: {}".into()] {
            let victim = thing("it", [90.0, 0.0], &format!("{victim}, collider: {{ size: [8, 8] }}"));
            let mut play = world(&[wall.clone(), thing("ram", [-92.0, 0.0], ram), victim.clone()]);
            let farthest = play.trace(240, |play| play.position("it").x).into_iter().fold(0.0, f32::max);
            assert!((95.5..98.1).contains(&farthest), "{ram} took {victim} to {farthest}");
        }
    }
}

#[test]
fn a_fast_lift_picks_up_what_rests_or_falls_in_its_way() {
    for drive in ["elevator: { offset: [0, -90000], speed: 3000 }", "motion: { velocity: [0, -3000] }"] {
        for one_way in [false, true] {
            for rider in ["body: {}", "body: { gravity_scale: 0 }", "platformer: {}"] {
                let lift = thing(
                    "lift",
                    [0.0, 2013.0],
                    &format!("{drive}, collider: {{ size: [64, 4], one_way: {one_way} }}"),
                );
                let mut play =
                    world(&[lift, thing("it", [0.0, 0.0], &format!("{rider}, collider: {{ size: [8, 8] }}"))]);
                let height = play.run(60).position("lift").y - play.position("it").y;
                assert!((5.0..9.0).contains(&height), "{rider} is {height} over {drive}, one way: {one_way}");
            }
        }
    }
}

#[test]
fn a_shot_touches_what_lies_between_where_it_was_and_where_it_is() {
    const SHOT: &str = "motion: { velocity: [3000, 0] }, collider: { sensor: true, size: [2, 2] }, damager: {}";
    let gun = |handler: &str| {
        format!("fn {handler}(msg) {{ if this.gun.armed {{ this.gun.armed = false; create(\"shot\", vec2(0, 0)); }} }}")
    };
    let target = |id, x| thing(id, [x, 0.0], "collider: { size: [8, 8] }, health: { current: 9 }");
    // These come before and after `motion` in a tick.
    for handler in ["on_tick", "on_timeout"] {
        for every in [1, 4] {
            let world = [
                thing("gun", [0.0, 0.0], "gun: {}, timer: { seconds: 0.1 }"),
                target("behind", -30.0),
                target("near", 20.0),
                target("far", 270.0),
            ];
            let mut play = Play::new(&[
                ("game.json", &format!("{{ start: 'level', systems: {{ motion: {{ every: {every} }} }} }}")),
                ("worlds/level.json", &format!("{{ entities: [{}] }}", world.join(","))),
                ("entities/shot.json", &format!("{{ components: {{ {SHOT} }} }}")),
                ("components/gun.json", "{ fields: { armed: { type: 'bool', default: true } } }"),
                ("components/gun.rhai", &gun(handler)),
            ]);
            play.run(30);
            let left = ["behind", "near", "far"].map(|id| play.number(&format!("{id}.health.current")));
            assert_eq!(left, [9.0, 8.0, 8.0], "from {handler}, every {every}");
        }
    }
}

#[test]
fn a_shot_that_a_wall_has_spent_does_not_touch_what_is_behind_it() {
    const SPENT: &str = "rules: { list: [{ on: 'touch', do: [{ kind: 'despawn' }] }] }";
    let mut play = world(&[
        thing(
            "shot",
            [0.0, 0.0],
            &format!("motion: {{ velocity: [6000, 0] }}, collider: {{ sensor: true, size: [2, 2] }}, {SPENT}"),
        ),
        thing("wall", [130.0, 0.0], "collider: { size: [4, 40] }"),
        thing("foe", [160.0, 0.0], &format!("collider: {{ size: [8, 8] }}, {SPENT}")),
    ]);
    assert!(!play.run(9).has("shot") && play.has("foe"));
}

#[test]
fn a_piston_that_draws_back_does_not_fling_the_crate_that_it_crushed() {
    for speed in [60, 600] {
        let mut play = world(&[
            FLOOR.into(),
            thing("wall", [116.0, -200.0], "collider: { size: [32, 400] }"),
            thing(
                "piston",
                [0.0, -40.0],
                &format!("elevator: {{ offset: [76, 0], speed: {speed}, wait: 0.5 }}, collider: {{ size: [40, 78] }}"),
            ),
            thing("box", [60.0, -7.0], "body: {}, collider: { size: [14, 14] }"),
        ]);
        let path = play.run(100).trace(600, |play| play.position("box"));
        assert_eq!(
            path.iter().find(|at| at.distance([93.0, -7.0].into()) > 12.0 || at.x > 94.1 || at.y > -5.9),
            None,
            "at {speed}"
        );
    }
}

#[test]
fn a_crate_that_is_a_rising_or_sinking_platforms_child_rests_on_it() {
    for speed in [-100, -20, 60] {
        let ground = thing(
            "ground",
            [0.0, 0.0],
            &format!("motion: {{ velocity: [0, {speed}] }}, collider: {{ size: [200, 8] }}"),
        );
        let child = "{ id: 'box', parent: 'ground', components: { transform: { position: [0, -20] }, body: {}, collider: {} } }";
        let heights = world(&[ground, child.into()]).trace(200, |play| play.number("box.transform.position.y"));
        assert!(heights.iter().all(|height| (height + 20.0).abs() < 0.2), "at {speed}: {heights:?}");
    }
}

#[test]
fn a_sensor_is_swept_by_move_to_and_slide_and_not_by_a_teleport() {
    for (drive, left) in [
        ("move_to: { target: [900, 0], speed: 6000 }", 8.0),
        ("slide: { by: [900, 0], seconds: 0.1 }", 8.0),
        ("drift: { by: [100, 0] }", 9.0),
    ] {
        let shot =
            thing("shot", [0.0, 0.0], &format!("{drive}, collider: {{ sensor: true, size: [2, 2] }}, damager: {{}}"));
        let mut play =
            world(&[shot, thing("post", [333.0, 0.0], "collider: { size: [2, 8] }, health: { current: 9 }")]);
        assert_eq!(play.run(20).number("post.health.current"), left, "{drive}");
    }
}

#[test]
fn whatever_moves_a_collider_carries_its_riders() {
    for by in [Vec2::new(1.0, 0.0), Vec2::new(0.0, -2.0), Vec2::new(-1.0, 1.0)] {
        let drives = [
            format!("motion: {{ velocity: {} }}", by * 60.0),
            format!("move_to: {{ target: {}, speed: {} }}", by * 600.0, by.length() * 60.0),
            format!("slide: {{ by: {}, seconds: 10, ease: 'linear' }}", by * 600.0),
            format!("drift: {{ by: {by} }}"),
        ];
        for (drive, body) in drives.iter().flat_map(|drive| {
            ["", "body: { kind: 'static' },", "body: { kind: 'kinematic' },"].map(|body| (drive, body))
        }) {
            let ground = thing("ground", [0.0, 0.0], &format!("{body} {drive}, collider: {{ size: [200, 8] }}"));
            let mut play = world(&[
                ground,
                thing("hero", [-50.0, -20.0], "platformer: {}"),
                thing("box", [50.0, -20.0], "body: {}, collider: {}"),
            ]);
            let offsets = |play: &Play| ["hero", "box"].map(|id| play.position(id) - play.position("ground"));
            let (before, after) = (offsets(play.run(40)), offsets(play.run(120)));
            assert!(
                before[0].distance(after[0]) < 0.1 && before[1].distance(after[1]) < 0.5,
                "{body} {drive}: {before:?}, {after:?}"
            );
            assert!(play.is("hero.platformer.grounded") && play.position("ground").length() > 150.0);
        }
    }
}

#[test]
fn a_platform_that_a_script_moves_fast_from_the_first_tick_keeps_its_hero() {
    for by in [[20.0, 0.0], [0.0, -25.0], [0.0, 30.0]] {
        for one_way in [false, true] {
            let ground = thing(
                "ground",
                [0.0, 0.0],
                &format!("drift: {{ by: {by:?} }}, collider: {{ size: [64, 8], one_way: {one_way} }}"),
            );
            let mut play = world(&[ground, thing("hero", [0.0, -20.0], "platformer: {}")]);
            play.run(60).assert_at("hero", [by[0] * 60.0, by[1] * 60.0 - 20.0]);
        }
    }
}

#[test]
fn a_short_teleport_takes_a_stack_along_without_flinging_it_and_a_long_one_leaves_it() {
    for (by, followed) in [([0.0, -32.0], true), ([0.0, -9.0], true), ([48.0, 0.0], true), ([900.0, 0.0], false)] {
        let hop = format!(
            "collider: {{ size: [200, 8] }}, timer: {{ seconds: 1 }}, rules: {{ list: [{{ on: 'timeout', do: [{{ kind: 'set', field: 'transform.position', value: {by:?} }}] }}] }}"
        );
        let mut play = world(&[
            thing("ground", [0.0, 0.0], &hop),
            thing("box", [0.0, -20.0], "body: {}, collider: {}"),
            thing("hero", [0.0, -52.0], "platformer: {}"),
        ]);
        let miss = play.run(70).position("hero").distance(Vec2::from(by) + Vec2::new(0.0, -52.0));
        assert_eq!(miss < 1.0, followed, "{by:?}: {miss}");
    }
}

#[test]
fn a_rider_who_is_the_platforms_child_is_carried_once() {
    let ground = thing("ground", [0.0, 0.0], "motion: { velocity: [60, 0] }, collider: { size: [200, 8] }");
    let child =
        "{ id: 'child', parent: 'ground', components: { transform: { position: [-50, -20] }, platformer: {} } }";
    let mut play = world(&[ground, child.into(), thing("other", [50.0, -20.0], "platformer: {}")]);
    play.run(120).assert_at("child", [70.0, -20.0]);
    play.assert_at("other", [170.0, -20.0]);
}

#[test]
fn a_blast_hurts_a_fixed_crate_and_takes_no_coin_and_the_floor_takes_neither() {
    const TAKEN: &str = "rules: { list: [{ on: 'touch', do: [{ kind: 'despawn' }] }] }";
    let things = [
        FLOOR.into(),
        thing("crate", [0.0, -16.0], "collider: {}, health: { current: 9 }"),
        thing("coin", [10.0, 0.0], &format!("collider: {{ sensor: true }}, {TAKEN}")),
        thing("spikes", [-20.0, 0.0], "collider: { sensor: true }, damager: {}"),
        thing("bomb", [0.0, 0.0], "spawner: { type: 'blast', seconds: 0.1, count: 1 }"),
        thing("layer", [500.0, 0.0], "spawner: { type: 'mine', seconds: 0.1, count: 1 }"),
        thing("sword", [0.0, 0.0], "collider: { sensor: true, enabled: false }, damager: { amount: 2 }"),
    ];
    let types = [
        ("entities/blast.json", "{ components: { collider: { sensor: true, size: [90, 90] }, damager: {} } }"),
        (
            "entities/mine.json",
            &format!("{{ tags: ['mine'], components: {{ collider: {{ sensor: true }}, damager: {{}}, {TAKEN} }} }}"),
        ),
    ];
    let mut play = Play::with_more(&things.join(","), &types);
    assert_eq!(play.run(30).number("crate.health.current"), 8.0);
    assert_eq!(
        play.edit("worlds/level.json", "enabled: false", "enabled: true").run(30).number("crate.health.current"),
        6.0
    );
    assert!(play.has("coin") && play.count("mine") == 1);
}

#[test]
fn a_hero_in_a_wedge_of_steep_sides_stands_still_and_can_jump_out() {
    let side = |id, top: f32| {
        thing(
            id,
            [0.0, 0.0],
            &format!(
                "collider: {{ shape: 'polygon', points: [[{top}, -200], [0, 0], [{}, 0]] }}",
                300.0_f32.copysign(top)
            ),
        )
    };
    for (left, right) in [(-100.0, 100.0), (-30.0, 30.0), (-0.001, 120.0), (-160.0, 40.0)] {
        for shape in ["box", "capsule"] {
            let hero = thing(
                "hero",
                [(left + right) * 0.4, -170.0],
                &format!("platformer: {{}}, collider: {{ shape: '{shape}', size: [16, 24] }}"),
            );
            let mut play = world(&[side("left", left), side("right", right), hero]);
            let rest = play.run(120).position("hero");
            assert!(
                play.trace(30, |play| play.is("hero.platformer.grounded")
                    && play.position("hero").distance(rest) < 0.05)
                    .iter()
                    .all(|&is| is),
                "{shape} in {left}, {right}"
            );
            assert!(play.press("jump").run(25).position("hero").y < rest.y - 90.0, "{shape} in {left}, {right}");
        }
    }
}

#[test]
fn a_round_hero_who_falls_into_the_very_middle_of_a_v_does_not_bounce() {
    for x in (-30..30).map(|step| step as f32 * 300.0) {
        let side = |id, top: f32| {
            thing(
                id,
                [x, 100.0],
                &format!("collider: {{ shape: 'polygon', points: [[0, 0], [{top}, -100], [{}, 0]] }}", top * 1.07),
            )
        };
        let hero = thing("hero", [x, -20.0], "platformer: {}, collider: { shape: 'circle', radius: 8 }");
        let mut play = world(&[side("a", -70.020_75), side("b", 70.020_75), hero]);
        assert!(play.run(30).is("hero.platformer.grounded"), "at {x}");
    }
}

#[test]
fn writing_a_field_that_matters_wakes_a_body() {
    let slope = "{ components: { transform: { position: [0, 66], rotation: 15 }, collider: { size: [4000, 100] } } }";
    for (old, new) in [
        ("gravity_scale: 1", "gravity_scale: -1"),
        ("friction: 0.9", "friction: 0"),
        ("shape: 'box'", "shape: 'circle'"),
        ("sensor: false", "sensor: true"),
    ] {
        let mut play = world(&[
            slope.into(),
            thing(
                "it",
                [0.0, -8.0],
                "body: { gravity_scale: 1 }, collider: { shape: 'box', friction: 0.9, sensor: false }",
            ),
        ]);
        let rest = play.run(300).position("it");
        assert_eq!(play.run(5).position("it"), rest);
        assert!(play.edit("worlds/level.json", old, new).run(60).position("it").distance(rest) > 50.0, "{new}");
    }
}

#[test]
fn sensors_weigh_nothing_and_a_body_of_sensors_alone_still_swings() {
    let sight = "{ parent: 'box', components: { transform: { position: [40, -8] }, collider: { sensor: true, size: [64, 16] } } }";
    let blade = thing("blade", [500.0, -300.0], "collider: { sensor: true }, joint: { anchor: [100, 0] }");
    let mut play = world(&[
        FLOOR.into(),
        thing("box", [0.0, -8.0], "body: {}, collider: { size: [16, 16] }"),
        sight.into(),
        blade,
    ]);
    assert!(play.trace(120, |play| play.position("blade").y).iter().any(|y| *y > -205.0));
    assert!(play.number("box.transform.rotation").abs() < 0.1);
}

#[test]
fn slow_bodies_drift_on_and_small_balls_roll() {
    let mut play = world(&[
        FLOOR.into(),
        thing("dust", [0.0, -500.0], &format!("body: {{ velocity: [0.5, 0], {FLOATING} }}, collider: {{}}")),
        thing("wheel", [0.0, -400.0], &format!("body: {{ angular_velocity: 1, {FLOATING} }}, collider: {{}}")),
        thing("feather", [0.0, -300.0], "body: { gravity_scale: 0.001 }, collider: {}"),
        thing("puck", [1900.0, -16.0], "body: { velocity: [1, 0] }, collider: { friction: 0 }"),
        thing("marble", [-1900.0, -2.0], "body: { velocity: [450, 0] }, collider: { shape: 'circle', radius: 2 }"),
    ]);
    play.run(600).assert_at("dust", [5.0, -500.0]);
    play.assert_at("feather", [0.0, -251.0]);
    play.assert_at("puck", [1910.0, -16.0]);
    assert!((play.number("wheel.transform.rotation") - 10.0).abs() < 0.1);
    assert!((play.number("marble.body.velocity.x") - 300.0).abs() < 10.0, "{}", play.number("marble.body.velocity.x"));
}

#[test]
fn a_pile_still_comes_to_rest() {
    let crate_ = |at: i32| {
        thing(
            &format!("c{at}"),
            [(at % 5 * 34 + at / 5 * 3) as f32, (-20 - at / 5 * 40) as f32],
            "body: {}, collider: {}",
        )
    };
    let mut play = world(&(0..25).map(crate_).chain([FLOOR.into()]).collect::<Vec<_>>());
    assert!(play.run(400).game().world().iter::<&Body>().all(|(_, body)| body.velocity == Vec2::ZERO));
}

#[test]
fn an_unevenly_scaled_circle_or_capsule_collides_as_it_is_drawn() {
    for (shape, scale, height) in
        [("circle", [3.0, 1.0], 16.0), ("circle", [-1.0, 2.0], 32.0), ("capsule", [2.0, 0.5], 8.0)]
    {
        let oval = format!(
            "{{ id: 'it', components: {{ transform: {{ position: [0, -50], scale: {scale:?} }}, body: {{ fixed_rotation: true }}, collider: {{ shape: '{shape}' }} }} }}"
        );
        world(&[FLOOR.into(), oval]).run(90).assert_at("it", [0.0, -height]);
    }
}

#[test]
fn a_hinge_range_that_cannot_hold_is_a_warning() {
    for (joint, warnings) in [
        ("limits: [-200, 200]", 1),
        ("limits: [0, 720]", 1),
        ("limits: [400, 450]", 1),
        ("limits: [0, 270]", 0),
        ("kind: 'prismatic', limits: [0, 720]", 0),
    ] {
        let world = format!("{{ entities: [{{ components: {{ joint: {{ {joint} }} }} }}] }}");
        let program = Engine::new(|_| {}).load(&files(&[("worlds/level.json", &world)]));
        let found = program
            .diagnostics
            .iter()
            .filter(|fault| fault.to_string().contains("warning") && fault.text.contains("cannot hold"));
        assert_eq!((found.count(), program.diagnostics.len()), (warnings, warnings), "{joint}");
    }
}

#[test]
fn listening_for_one_tag_costs_nothing_among_those_that_lack_it() {
    let allocations = |listener: &str| {
        let ball = |at: i32| {
            thing(
                &format!("e{at}"),
                [(at % 20) as f32 * 9.9, (at / 20) as f32 * 9.9],
                &format!("body: {{ {FLOATING} }}, collider: {{ shape: 'circle', radius: 5 }}, {listener}"),
            )
        };
        let mut play = world(&Vec::from_iter((0..400).map(ball)));
        play.run(3);
        allocation_counter::measure(|| _ = play.run(1)).count_total
    };
    let listeners = [
        "damager: { to_tag: 'hero' }",
        "trigger: { by_tag: 'hero', message: 'hit' }",
        "rules: { list: [{ on: 'touch', by_tag: 'hero', do: [] }] }",
    ];
    for listener in listeners {
        assert!(allocations(listener) < allocations("") + 20, "{listener}");
    }
    assert!(allocations("damager: {}") > allocations("") + 1000);
}
