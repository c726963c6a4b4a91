//! The clock and transitions as a guest has them.

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::{DOT, drawn_at, project};
use crate::support::{Party, SHARED};

const GATE: &str = "{ id: 'gate', type: 'gate' }";

fn party(game: &str, entities: &[&str], more: &[(&str, &str)]) -> Party {
    let mut party = Party::new(&project(game, entities, &[&SHARED[..], more].concat()));
    party.join().run(60);
    party
}

#[test]
fn a_guest_sees_smooth_slow_motion() {
    let mut party = party("clock: { scale: 0.05 }", &[DOT], &[]);
    let mut shown = || {
        let game = party.run(1).game(1);
        drawn_at(game, &game.render(&RenderOptions::default()), "dot").x
    };
    let xs = Vec::from_iter((0..50).map(|_| shown()));
    assert!(xs.windows(2).all(|pair| (pair[1] - pair[0] - 0.05).abs() < 1e-3), "{xs:?}");
}

#[test]
fn a_guests_own_hero_walks_at_the_clocks_pace_with_no_correction() {
    let distance = |scale: f32| {
        let mut party = party(&format!("clock: {{ scale: {scale} }}"), &[GATE], &[]);
        party.hold(1, "right", 1.0).run((40.0 / scale) as usize).hold(1, "right", 0.0).run(200);
        assert!(party.position(0, 1).distance(party.position(1, 1)) < 0.01);
        let corrections = party.game(0).world().field(party.hero(0, 1), "authority", "_corrections");
        assert_eq!(corrections, Some(Value::Int(0)), "at {scale}");
        party.position(1, 1).x
    };
    let normal = distance(1.0);
    for scale in [0.25, 2.0] {
        assert!(normal > 50.0 && (distance(scale) - normal).abs() < 5.0, "at {scale}");
    }
}

#[test]
fn a_guests_hero_stands_still_in_a_freeze() {
    let mut party = party("clock: { frozen: true }", &[GATE], &[]);
    party.hold(1, "right", 1.0).run(30);
    assert_eq!([party.position(0, 1), party.position(1, 1)], [Vec2::ZERO; 2]);
}

#[test]
fn a_guest_sees_both_halves_of_a_transition() {
    let game =
        "transition: { seconds: 0.2 }, rules: { list: [{ on: 'pressed', do: [{ kind: 'goto', world: 'cave' }] }] }";
    let mut party = party(game, &[DOT], &[("worlds/cave.json", "{}")]);
    party.hold(0, "fire", 1.0);
    let mut look = || {
        let frame = party.run(1).game(1).render(&RenderOptions::default());
        (frame.passes[0].items.len(), frame.passes[1].items.first().map_or(0, |(_, item)| item.color.0[3]))
    };
    let mut seen = Vec::from_iter((0..30).map(|_| look()));
    seen.dedup();
    let (sprites, opacities): (Vec<_>, Vec<_>) = seen.into_iter().unzip();
    assert_eq!(sprites, [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]);
    assert!(
        opacities[..=6].is_sorted() && opacities[6] == 255 && opacities[6..].iter().rev().is_sorted(),
        "{opacities:?}"
    );
}
