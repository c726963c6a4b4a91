//! What a frame remembers of the entities out of view never changes a later frame.

use std::sync::Arc;

use weft_engine::features::physics::WIREFRAMES;
use weft_engine::prelude::*;
use weft_engine::sim::{PoseSnapshot, RenderOptions};

use crate::support::crowd;

const COUNT: usize = 1600;

/// Only the first entity moves, so the later pages rest while some of their entities ride on it.
fn world_with(width: u32, group_x: i32) -> Files {
    let members = |number: usize| {
        let mut random = fastrand::Rng::with_seed(number as u64);
        let (x, y, turn) = (random.i32(-2000..2000), random.i32(-300..600), random.u32(..360));
        let placed = format!("transform: {{ position: [{x}, {y}], rotation: {turn}, scale: [-2, 0.5] }}");
        match (number, random.u8(..7)) {
            (0, _) => "components: { motion: { velocity: [9000, 0] } }".to_owned(),
            (600, _) => format!("components: {{ transform: {{ position: [{group_x}, 0] }} }}"),
            (1100..1110, _) => format!("parent: 'e0', type: 'box', components: {{ {placed} }}"),
            (1560.., _) => format!("parent: 'e600', type: 'box', components: {{ {placed} }}"),
            (_, 0) => format!("type: 'box', components: {{ {placed}, parallax: {{}} }}"),
            (_, 1) => format!("type: 'box', components: {{ {placed}, screen: {{}} }}"),
            (_, 2) => format!(
                "components: {{ {placed}, collider: {{ shape: 'circle', radius: 90 }}, sprite: {{ offset: [200, 0] }} }}"
            ),
            (_, 3) => format!("components: {{ {placed}, collider: {{ offset: [0, 400] }} }}"),
            _ => format!("type: 'box', components: {{ {placed} }}"),
        }
    };
    crowd(
        COUNT,
        members,
        &[("entities/box.json", &format!("{{ components: {{ sprite: {{ size: [{width}, 20] }} }} }}"))],
    )
}

fn drawn(game: &Game, poses: &PoseSnapshot, x: f32) -> Vec<Name> {
    let frame = game.render(&RenderOptions {
        interpolation: Some((poses, 0.5)),
        observer: Some((ViewPose::new(Vec2::new(x, 180.0), 1.0), Vec2::new(640.0, 360.0))),
        forced_systems: &[WIREFRAMES],
        ..RenderOptions::default()
    });
    frame.passes.iter().flat_map(|pass| &pass.items).map(|(entity, _)| game.world().id(*entity).unwrap()).collect()
}

fn step(game: &mut Game) -> PoseSnapshot {
    let poses = game.poses();
    game.step();
    poses
}

#[test]
fn a_game_that_has_drawn_every_tick_draws_what_a_fresh_one_does_as_parents_move_and_types_change() {
    let mut program: Arc<Program> = Engine::new(|_| {}).load(&world_with(20, 0));
    assert_eq!(program.diagnostics, []);
    let mut game = Game::new(&program, &Start::default()).unwrap();
    for (width, group_x) in [(20, 0), (20, 900), (700, 900), (20, -500)] {
        program = program.reload(&world_with(width, group_x));
        game.patch(&program);
        for x in [-1500.0, 0.0, 320.0, 1500.0] {
            let poses = step(&mut game);
            let mut fresh = Game::new(&program, &Start::default()).unwrap();
            let fresh_poses = (0..game.tick()).map(|_| step(&mut fresh)).last().unwrap();
            let expected = drawn(&fresh, &fresh_poses, x);
            assert!(expected.len() > 100);
            for _ in 0..3 {
                assert_eq!(drawn(&game, &poses, x), expected, "{width} {group_x} {x}");
            }
        }
    }
}
