//! Crowds that chase one hero through a large level.

use weft_engine::features::navigation::Navigation;
use weft_engine::prelude::*;

use crate::support::{maze, start};
use crate::timing::{race, report};

/// In cells.
const SIDE: usize = 256;
const CROWD: usize = 2_000;

/// Rooms of 16 cells, each with a door in its top and its left wall.
fn rooms() -> Vec<String> {
    let letter = |x: usize, y: usize| {
        let door = 2 + (x / 16 * 7 + y / 16 * 5) % 10;
        let is_door = (door..door + 3).contains(&(x % 16 + y % 16)) && x > 0 && y > 0 && x < SIDE && y < SIDE;
        if (x.is_multiple_of(16) || y.is_multiple_of(16)) && !is_door { '#' } else { ' ' }
    };
    (0..=SIDE).map(|y| (0..=SIDE).map(|x| letter(x, y)).collect()).collect()
}

/// The first of the crowd is in the corner farthest from the hero, who moves `pace` pixels a tick, to and fro.
fn level(count: usize, components: &str, pace: u32) -> Game {
    let member = |number: usize| {
        let (room, seat) = (255 - number % 255, number / 255);
        let [x, y] = [room % 16 * 256 + 40 + seat * 24, room / 16 * 256 + 128];
        format!("{{ id: 'e{number}', components: {{ transform: {{ position: [{x}, {y}] }}, {components} }} }},")
    };
    let hero = format!(
        "{{ id: 'hero', tags: ['player'], components: {{ transform: {{ position: [32, 128] }},
            follow_path: {{ route: [[200, 0]], speed: {} }} }} }}",
        pace * 60
    );
    let rows = rooms();
    let entities = (0..count).map(member).collect::<String>() + hero.as_str();
    start(&maze(&Vec::from_iter(rows.iter().map(String::as_str)), 0.0, &entities, &[]))
}

fn second_of(game: &mut Game) -> impl FnMut() {
    || {
        for _ in 0..60 {
            game.step();
        }
    }
}

pub fn run() {
    let searches = |game: &Game| game.resource::<Navigation>().unwrap().stats().searches;
    let (mut crowd, mut one) = (level(CROWD, "chase: {}", 2), level(1, "chase: {}", 2));
    let [ours, theirs] = race(5, [&mut second_of(&mut crowd), &mut second_of(&mut one)]);
    report("2,000 chasers in 256 by 256 tiles, a tick", ours / 60, "1 chaser", theirs / 60);
    println!(
        "{:<52} {:>9}   {:<26} {:>9}",
        "their searches in 600 ticks",
        searches(&crowd),
        "1 chaser",
        searches(&one)
    );

    let walker = "collider: { size: [10, 10] }, topdown: { speed: 60 }";
    let mut chasers = level(CROWD, &format!("{walker}, chase: {{}}"), 2);
    let mut patrols = level(CROWD, &format!("{walker}, patrol: {{}}"), 2);
    let [ours, theirs] = race(3, [&mut second_of(&mut chasers), &mut second_of(&mut patrols)]);
    report("2,000 chasers with a topdown, a tick", ours / 60, "2,000 patrols", theirs / 60);
}
