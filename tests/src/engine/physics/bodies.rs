//! Bodies, joints and contacts.

use crate::support::Play;

pub const FLOOR: &str =
    "{ id: 'floor', components: { transform: { position: [0, 50] }, collider: { size: [4000, 100] } } }";
/// Logs each contact message of its entity but `touching`, which it counts.
const FEELER: [(&str, &str); 2] = [
    ("components/feeler.json", "{ fields: { touching: { type: 'int' } } }"),
    (
        "components/feeler.rhai",
        "fn on_touch(msg) { log(`touch ${msg.other.id} ${msg.normal.x.to_int()} ${msg.normal.y.to_int()}`); }
         fn on_touching(msg) { this.feeler.touching += 1; }
         fn on_untouch(msg) { log(\"untouch\"); }",
    ),
];

#[test]
fn a_tiny_fast_body_stops_at_a_thin_wall_and_fires_a_thin_trigger_once() {
    for (shape, wall, start) in
        [("box", "static", 0.0), ("circle", "static", 17.3), ("box", "kinematic", 40.0), ("circle", "kinematic", 71.9)]
    {
        let mut play = Play::world(&format!(
            "{{ id: 'shot', components: {{ transform: {{ position: [{start}, 0] }}, body: {{ velocity: [5000, 0], gravity_scale: 0 }},
                collider: {{ shape: '{shape}', size: [2, 2], radius: 1 }} }} }},
             {{ id: 'line', components: {{ transform: {{ position: [300, 0] }}, collider: {{ size: [1, 400], sensor: true }},
                trigger: {{ message: 'heal', to: 'line' }}, health: {{ current: 0 }} }} }},
             {{ components: {{ transform: {{ position: [600, 0] }}, body: {{ kind: '{wall}' }}, collider: {{ size: [1, 400] }} }} }}"
        ));
        let farthest = play.trace(60, |play| play.position("shot").x).into_iter().fold(0.0, f32::max);
        assert!((598.0..599.5).contains(&farthest), "a {shape} came to {farthest} at a {wall} wall");
        assert_eq!(play.number("line.health.current"), 1.0);
    }
}

#[test]
fn a_fast_body_touches_a_kinematic_platformer_who_had_nothing_near_him() {
    let mut play = Play::with_more(
        "{ id: 'shot', components: { transform: { position: [-45, 0] }, body: { velocity: [6000, 0], gravity_scale: 0 },
            collider: { shape: 'circle', radius: 4 } } },
         { id: 'hero', components: { body: { kind: 'kinematic', gravity_scale: 0 }, platformer: {}, feeler: {} } }",
        &FEELER,
    );
    let log = play.run(5).log();
    assert!(log.iter().any(|line| line.starts_with("touch shot")), "{log:?}");
    assert!(play.position("shot").x < play.position("hero").x);
}

#[test]
fn a_contact_is_one_touch_then_touching_then_one_untouch() {
    let crate_ = "{ id: 'box', components: { transform: { position: [0, -40] }, body: {}, collider: {}, feeler: {} } }";
    let mut play = Play::with_more(&format!("{FLOOR}, {crate_}"), &FEELER);
    assert_eq!(play.run(240).log(), ["touch floor 0 -1"]);
    play.assert_at("box", [0.0, -16.0]);
    let before = play.number("box.feeler.touching");
    assert_eq!(play.run(10).number("box.feeler.touching"), before + 10.0, "even while it sleeps");
    assert_eq!(play.edit("worlds/level.json", "[0, 50]", "[0, 5000]").run(5).log(), ["untouch"]);
    assert!(play.position("box").y > -15.0, "it wakes when its floor goes");
}

#[test]
fn a_cancelled_touch_lets_the_pair_pass_until_they_part() {
    let mut play = Play::world(&format!(
        "{FLOOR}, {{ id: 'shelf', tags: ['shelf'], components: {{ transform: {{ position: [0, -100] }}, collider: {{ size: [100, 10] }} }} }},
         {{ id: 'ghost', components: {{ transform: {{ position: [0, -160] }}, body: {{}}, collider: {{}},
            rules: {{ list: [{{ on: 'touch', by_tag: 'shelf', do: [{{ kind: 'cancel' }}] }}] }} }} }}"
    ));
    play.run(120).assert_at("ghost", [0.0, -16.0]);
}

#[test]
fn a_damager_hurts_once_for_a_touch_and_again_when_recovery_ends() {
    let scene = |recovery: f32| {
        Play::world(&format!(
            "{FLOOR}, {{ components: {{ collider: {{ sensor: true }}, damager: {{}} }} }},
             {{ id: 'hero', components: {{ transform: {{ position: [0, -16] }}, platformer: {{}}, health: {{ current: 3, recovery: {recovery} }} }} }}"
        ))
    };
    assert_eq!(scene(0.0).run(100).number("hero.health.current"), 2.0);
    let mut play = scene(0.5);
    assert_eq!([play.run(25).number("hero.health.current"), play.run(10).number("hero.health.current")], [2.0, 1.0]);
    assert!(!play.run(30).has("hero"));
}

#[test]
fn a_moving_sensor_touches_all_on_its_path_in_order_but_only_on_its_layers() {
    let post = |id: &str, x: u32, layer: &str| {
        format!(
            "{{ id: '{id}', components: {{ transform: {{ position: [{x}, 0] }}, collider: {{ size: [1, 50], layers: ['{layer}'] }} }} }}"
        )
    };
    let shot = "{ components: { motion: { velocity: [12000, 0] }, collider: { size: [2, 2], sensor: true, meets: ['foe'] }, feeler: {} } }";
    let mut play = Play::with_more(
        &[&post("far", 350, "foe"), &post("friend", 300, "ally"), &post("near", 250, "foe"), shot].join(","),
        &FEELER,
    );
    assert_eq!(play.run(4).log(), ["touch near -1 0", "touch far -1 0", "untouch", "untouch"]);
}

#[test]
fn a_crumbling_platform_drops_its_delay_after_the_landing() {
    let mut play = Play::world(
        "{ id: 'step', components: { fall: { delay: 0.5 } } },
         { id: 'hero', components: { transform: { position: [0, -32] }, platformer: {} } }",
    );
    play.run(28).assert_at("step", [0.0, 0.0]);
    assert!(play.run(30).position("step").y > 50.0);
}

#[test]
fn a_crusher_drops_on_release_rests_and_rises_home() {
    let mut play = Play::world(&format!(
        "{FLOOR}, {{ id: 'stone', components: {{ transform: {{ position: [0, -116] }}, crusher: {{ wait: 1, rise_speed: 100 }},
            timer: {{ seconds: 1, message: 'release' }} }} }}"
    ));
    play.run(70).assert_at("stone", [0.0, -116.0]);
    play.run(50).assert_at("stone", [0.0, -16.0]);
    play.run(120).assert_at("stone", [0.0, -116.0]);
    assert_eq!(play.text("stone.crusher.state"), "ready");
}

#[test]
fn each_joint_keeps_what_it_should() {
    let hung = |joint: &str| Play::world(&format!("{{ id: 'a', components: {{ collider: {{}}, joint: {joint} }} }}"));
    hung("{ kind: 'fixed' }").run(60).assert_at("a", [0.0, 0.0]);
    hung("{ kind: 'prismatic', limits: [-10, 40] }").run(120).assert_at("a", [0.0, 40.0]);
    for joint in ["{ kind: 'distance', target_anchor: [100, 0] }", "{ kind: 'revolute', anchor: [100, 0] }"] {
        let positions = hung(joint).trace(60, |play| play.position("a"));
        assert!(
            positions.iter().all(|position| (position.distance([100.0, 0.0].into()) - 100.0).abs() < 1.5),
            "{joint}"
        );
        assert!(positions.iter().any(|position| position.y > 95.0), "{joint} swings");
    }
    let spin = hung("{ kind: 'revolute', motor: true, motor_speed: 90 }").run(30).number("a.body.angular_velocity");
    assert!((spin - 90.0).abs() < 1.0, "{spin}");
}

#[test]
fn a_snapshot_of_a_tumbling_pile_goes_on_in_lockstep() {
    let crate_ = |at: i32| {
        format!(
            "{{ components: {{ transform: {{ position: [{}, {}] }}, body: {{}}, collider: {{}}, damager: {{}} }} }}",
            at % 3 * 13,
            -20 - 40 * at
        )
    };
    let mut play = Play::world(&(0..20).map(crate_).chain([FLOOR.into()]).collect::<Vec<_>>().join(","));
    let mut restored = play.run(50).clone();
    let hashes = play.trace(150, |play| play.game().hash());
    assert_eq!(restored.trace(150, |play| play.game().hash()), hashes);
}
