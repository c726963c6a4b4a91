//! Whole ticks with physics, beside bare Rapier with its default settings and Weft's unit of length.

use rapier2d::prelude::{
    ActiveCollisionTypes, ColliderBuilder, Group, InteractionGroups, PhysicsWorld, RigidBodyBuilder,
};
use weft_engine::prelude::*;

use crate::support::{crowd, repository, start};
use crate::timing::{race, report};

fn bare() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    (world.gravity, world.integration_parameters.length_unit) = (Vec2::new(0.0, 980.0), 20.0);
    world
}

fn placed(position: Vec2, components: &str) -> String {
    format!("components: {{ transform: {{ position: {position} }}, {components} }}")
}

/// Loose columns that fall onto a floor, and are still tumbling at the end.
fn boxes() {
    const COUNT: usize = 5_000;
    let position = |number: usize| {
        Vec2::new((number % 100) as f32 * 20.0 + (number / 100 % 3) as f32 * 3.0, -10.0 - (number / 100) as f32 * 19.0)
    };
    let entity = |number| match number {
        COUNT => placed(Vec2::new(1000.0, 16.0), "collider: { size: [9000, 32] }"),
        _ => placed(position(number), "body: {}, collider: { size: [16, 16] }"),
    };
    let (mut game, mut peer) = (start(&crowd(COUNT + 1, entity, &[])), bare());
    peer.insert_collider(ColliderBuilder::cuboid(4500.0, 16.0).translation(Vec2::new(1000.0, 16.0)), None);
    for number in 0..COUNT {
        let body = peer.insert_body(RigidBodyBuilder::dynamic().translation(position(number)));
        peer.insert_collider(ColliderBuilder::cuboid(8.0, 8.0), Some(body));
    }
    let [ours, theirs] = race(60, [&mut || game.step(), &mut || peer.step()]);
    assert!(game.world().iter::<&Body>().filter(|(_, body)| body.velocity != Vec2::ZERO).count() > COUNT * 9 / 10);
    assert!(peer.bodies.iter().filter(|(_, body)| !body.is_sleeping()).count() > COUNT * 9 / 10);
    report("5,000 awake boxes", ours, "bare Rapier", theirs);
}

fn bullets() {
    const COUNT: usize = 50_000;
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = |reach: f32| (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * reach;
    let things: Vec<_> = (0..COUNT + 100).map(|_| (vector(2000.0), vector(200.0))).collect();
    let entity = |number: usize| {
        let (position, velocity) = things[number];
        let bullet = format!(
            "motion: {{ velocity: {velocity} }}, damager: {{}}, collider: {{ shape: 'circle', radius: 2, sensor: true, layers: ['shot'], meets: ['target'] }}"
        );
        placed(
            position,
            if number < COUNT {
                &bullet
            } else {
                "collider: { layers: ['target'] }, health: { current: 1e6, max: 1e6 }"
            },
        )
    };
    let (mut game, mut peer) = (start(&crowd(things.len(), entity, &[])), bare());
    let groups = |own, other| InteractionGroups::all().with_memberships(own).with_filter(other);
    for (position, velocity) in &things[..COUNT] {
        let body =
            peer.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(*position).linvel(*velocity));
        let sensor =
            ColliderBuilder::ball(2.0).sensor(true).active_collision_types(ActiveCollisionTypes::KINEMATIC_FIXED);
        peer.insert_collider(sensor.collision_groups(groups(Group::GROUP_1, Group::GROUP_2)), Some(body));
    }
    for (position, _) in &things[COUNT..] {
        peer.insert_collider(
            ColliderBuilder::cuboid(16.0, 16.0)
                .translation(*position)
                .collision_groups(groups(Group::GROUP_2, Group::GROUP_1)),
            None,
        );
    }
    let [ours, theirs] = race(15, [&mut || game.step(), &mut || peer.step()]);
    assert!(game.world().iter::<&Health>().filter(|(_, health)| health.current < 1e6).count() > 90);
    assert!(peer.narrow_phase.intersection_pairs().any(|(.., is_touching)| is_touching));
    report("50,000 bullets against 100 targets", ours, "Rapier's sensors", theirs);
}

/// The active ones are spread evenly among the idle ones in the file, and so over all pages, and fly where those are not.
fn idle() {
    let active = |number: usize| {
        placed(Vec2::new(number as f32 * 50.0, -100.0), "body: { gravity_scale: 0, velocity: [30, 0] }, collider: {}")
    };
    let entity = |number: usize| match number % 101 {
        0 => active(number / 101),
        _ => placed(Vec2::new((number % 1000) as f32, (number / 1000) as f32) * 50.0, "collider: {}"),
    };
    let (mut crowded, mut alone) = (start(&crowd(101_000, entity, &[])), start(&crowd(1000, active, &[])));
    let [ours, theirs] = race(60, [&mut || crowded.step(), &mut || alone.step()]);
    let first = |game: &Game| game.world().global_transform(game.world().find("e0").unwrap()).position;
    assert!(first(&crowded) == first(&alone) && first(&alone).x > 50.0);
    report("1,000 active among 100,000 idle colliders", ours, "the 1,000 alone", theirs);
}

/// A script digs one tile in each tick, out of solid rock.
fn digging() {
    let cave = |width: usize| {
        let rows: String = (0..100).map(|y| format!("'0,{y}': '{}',", "0,0 ".repeat(width))).collect();
        let layer = format!(
            "components: {{ spade: {{}}, tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{ {rows} }} }} }}"
        );
        let crate_ = placed(Vec2::new(8.0, -8.0), "body: {}, collider: { size: [16, 16] }");
        let mut files = crowd(
            2,
            |number| [&layer, &crate_][number].clone(),
            &[
                (
                    "assets/a.tileset.json",
                    "{ image: 'assets/a.png', tile_size: [4, 4], tiles: { '0,0': { collision: 'solid' } } }",
                ),
                ("components/spade.json", "{ fields: { dug: { type: 'int' } } }"),
                (
                    "components/spade.rhai",
                    "fn on_tick(msg) { this.set_tile(this.spade.dug % 200, 2 + this.spade.dug / 200, ()); this.spade.dug += 1; }",
                ),
            ],
        );
        files.set(
            "assets/a.png",
            std::fs::read(repository().join("tests/fixtures/format-1/project/assets/pair.png")).unwrap(),
        );
        start(&files)
    };
    let (mut wide, mut narrow) = (cave(2560), cave(256));
    let [ours, theirs] = race(60, [&mut || wide.step(), &mut || narrow.step()]);
    let cells = &wide.world().iter::<&Tilemap>().next().unwrap().1.cells;
    assert!(cells.get(IVec2::new(50, 2)).is_none() && cells.get(IVec2::new(50, 50)).is_some());
    report("a tick that digs a tile out of 2560 by 100", ours, "256 by 100", theirs);
}

/// They all touch, and none has the tag.
fn damagers() {
    let pack = |more: &str| {
        let entity = |number: usize| {
            let (x, y) = ((number % 45) as f32, (number / 45) as f32);
            let body = format!("body: {{ gravity_scale: 0, velocity: {} }}", 22.0 - Vec2::new(x, y));
            placed(Vec2::new(x, y) * 9.5, &format!("{body}, collider: {{ shape: 'circle', radius: 5 }}, {more}"))
        };
        start(&crowd(2000, entity, &[]))
    };
    let (mut armed, mut plain) = (pack("damager: { to_tag: 'hero' }"), pack(""));
    let [ours, theirs] = race(12, [&mut || armed.step(), &mut || plain.step()]);
    assert!(armed.world().iter::<&Body>().any(|(_, body)| body.velocity != Vec2::ZERO));
    report("2,000 touching bodies with a damager for one tag", ours, "without it", theirs);
}

pub fn run() {
    boxes();
    bullets();
    idle();
    digging();
    damagers();
}
