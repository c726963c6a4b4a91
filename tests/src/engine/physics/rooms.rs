//! Characters, crates, lifts, pistons and tile edits, thrown together in random closed rooms.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use weft_engine::prelude::*;

use super::solids::{CELL, layer, tiled};
use crate::support::Play;

/// How deep in a wall anything may be, in pixels.
const MAX_DEPTH: f32 = 1.5;
const TICKS: usize = 400;

const STEERING: &str = "fn on_tick(msg) {
    if random() > 0.06 { return; }
    let wish = vec2(random() * 2.0 - 1.0, random() * 2.0 - 1.0);
    if this.has(\"platformer\") { this.platformer.move = wish.x * 3.0; this.platformer.jump = wish.y < 0.0; }
    else if this.has(\"topdown\") { this.topdown.move = wish * 3.0; }
    else if random() < 0.2 { this.body.velocity = wish * 4000.0 * random(); this.body.angular_velocity = wish.x * 900.0; }
}";
const HOPPING: &str = "fn on_tick(msg) {
    if random() < 0.05 { this.transform.position = vec2(random() * this.hopper.room.x, random() * this.hopper.room.y); }
}";
/// Sets and digs cells, and never the room's own walls.
const DIGGING: &str = "fn on_tick(msg) {
    if random() > 0.15 { return; }
    let cell = vec2(1.0 + random() * this.digger.room.x, 1.0 + random() * this.digger.room.y);
    this.set_tile(cell.x, cell.y, if random() < 0.4 { \"0,0\" } else { () });
}";
const SWAYING: &str = "fn on_tick(msg) {
    this.swayer.phase += msg.dt * this.swayer.pace;
    this.transform.position = this.swayer.home + this.swayer.way * (1.0 - cos(this.swayer.phase)) / 2.0;
}";

struct Room {
    /// In cells, with the walls.
    size: IVec2,
    play: Play,
    bodies: Vec<String>,
}

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + random.f32() * (most - least)
}

fn body(random: &mut Rng) -> String {
    let size = Vec2::new(between(random, 4.0, 15.0), between(random, 4.0, 15.0));
    let shape = random.choice(["box", "box", "circle", "capsule"]).unwrap();
    let density = random.choice([1.0, 1.0, 0.1, 300.0]).unwrap();
    let kind = match random.u8(..5) {
        0 | 1 => format!("platformer: {{ input: false, speed: {} }}", between(random, 60.0, 600.0)),
        2 => format!("topdown: {{ input: false, speed: {} }}", between(random, 60.0, 600.0)),
        _ => "body: {}".into(),
    };
    let bounce = random.choice([0.0, 0.0, 0.8]).unwrap();
    format!(
        "{kind}, steered: {{}}, collider: {{ shape: '{shape}', size: {size}, radius: {}, density: {density}, restitution: {bounce} }}",
        size.x / 2.0
    )
}

/// It goes from `home` to anywhere, into the walls too.
fn piston(random: &mut Rng, home: Vec2, room: Vec2) -> String {
    let far = Vec2::new(between(random, 0.0, room.x), between(random, 0.0, room.y));
    let way = (far - home) * random.choice([Vec2::X, Vec2::Y, Vec2::ONE]).unwrap();
    let size = Vec2::new(between(random, 4.0, 64.0), between(random, 4.0, 48.0));
    let speed = random.choice([30.0, 120.0, 400.0, 1500.0]).unwrap();
    let drive = match random.u8(..4) {
        0 => format!("swayer: {{ home: {home}, way: {way}, pace: {} }}", speed / 100.0),
        1 => format!("move_to: {{ target: {}, speed: {speed} }}, motion: {{ spin: 45 }}", home + way),
        _ => format!("elevator: {{ offset: {way}, speed: {speed}, wait: 0.3 }}"),
    };
    format!("{drive}, collider: {{ size: {size}, one_way: {} }}", random.u8(..6) == 0)
}

/// A small tile layer that sways across the room, or turns up anywhere in it.
fn block(random: &mut Rng, room: Vec2) -> String {
    let row = "#".repeat(random.usize(1..4));
    let home = Vec2::new(-4.0 * CELL, between(random, 0.0, room.y));
    let drive = if random.bool() {
        format!("hopper: {{ room: {room} }}")
    } else {
        format!("swayer: {{ home: {home}, way: [{}, 0], pace: {} }}", room.x - home.x, between(random, 0.5, 4.0))
    };
    layer(&vec![row.as_str(); random.usize(1..4)], &format!("transform: {{ position: {home} }}, {drive}"))
        .replace("'walls'", "'block'")
}

impl Room {
    fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let size = IVec2::new(random.i32(8..24), random.i32(6..20));
        let mut open = Vec::new();
        let mut cell = |x, y| {
            let is_edge = x == 0 || y == 0 || x == size.x - 1 || y == size.y - 1;
            let mark = if is_edge {
                '#'
            } else {
                random.choice("###/\\-".chars().chain(['.'; 40]).collect::<Vec<_>>()).unwrap()
            };
            if mark == '.' {
                open.push((IVec2::new(x, y).as_vec2() + 0.5) * CELL);
            }
            mark
        };
        let rows: Vec<String> = (0..size.y).map(|y| (0..size.x).map(|x| cell(x, y)).collect()).collect();
        random.shuffle(&mut open);
        let rows: Vec<_> = rows.iter().map(String::as_str).collect();
        let mut entities = layer(&rows, &format!("digger: {{ room: {} }}", size - 2));
        let bodies: Vec<_> = (0..8).map(|number| format!("b{number}")).collect();
        for (id, position) in bodies.iter().zip(&open) {
            entities += &format!(
                ", {{ id: '{id}', components: {{ transform: {{ position: {position} }}, {} }} }}",
                body(random)
            );
        }
        for position in open.iter().rev().take(3) {
            let piston = piston(random, *position, size.as_vec2() * CELL);
            entities += &format!(", {{ components: {{ transform: {{ position: {position} }}, {piston} }} }}");
        }
        if seed.is_multiple_of(2) {
            entities += &format!(", {}", block(random, size.as_vec2() * CELL));
        }
        let scripts = [
            ("components/hopper.json", "{ fields: { room: { type: 'vec2' } } }"),
            ("components/hopper.rhai", HOPPING),
            ("components/steered.json", "{}"),
            ("components/steered.rhai", STEERING),
            ("components/digger.json", "{ fields: { room: { type: 'vec2' } } }"),
            ("components/digger.rhai", DIGGING),
            (
                "components/swayer.json",
                "{ fields: { home: { type: 'vec2' }, way: { type: 'vec2' }, pace: { type: 'float' }, phase: { type: 'float' } } }",
            ),
            ("components/swayer.rhai", SWAYING),
        ];
        Self { size, play: tiled(&entities, &scripts), bodies }
    }

    fn cells(&self) -> Cells {
        let world = self.play.game().world();
        world.get::<Tilemap>(world.find("walls").unwrap()).unwrap().cells.clone()
    }

    /// The middle of a body, and points around it that are `MAX_DEPTH` inside its outline.
    fn probes(&self, id: &str) -> Vec<Vec2> {
        let world = self.play.game().world();
        let entity = world.find(id).unwrap();
        let (collider, transform) = (world.get::<Collider>(entity).unwrap(), world.global_transform(entity));
        let (half, radius) = match collider.shape {
            Shape::Box => (collider.size / 2.0 - MAX_DEPTH, 0.0),
            Shape::Circle => (Vec2::ZERO, collider.radius - MAX_DEPTH),
            _ => ((collider.size - collider.size.min_element()) / 2.0, collider.size.min_element() / 2.0 - MAX_DEPTH),
        };
        let ways = (0..9).map(|at| Vec2::new((at % 3 - 1) as f32, (at / 3 - 1) as f32));
        ways.map(|way| transform.apply(way * half + way.normalize_or_zero() * radius)).collect()
    }

    /// The cells whose solid part a body is in.
    fn cells_entered(&self, id: &str, cells: &Cells) -> BTreeSet<[i32; 2]> {
        let is_solid = |point: &Vec2| {
            let inside = (point / CELL).fract_gl();
            match cells.get((point / CELL).floor().as_ivec2()).map(|tile| tile.to_string()).as_deref() {
                Some("0,0") => true,
                Some("2,0") => inside.y > 1.0 - inside.x,
                Some("2,0x") => inside.y > inside.x,
                _ => false,
            }
        };
        self.probes(id).into_iter().filter(is_solid).map(|point| (point / CELL).floor().as_ivec2().into()).collect()
    }
}

/// Returns how many ticks bodies spent walled in.
fn check_room(seed: u64) -> usize {
    let mut room = Room::new(seed);
    let (mut cells, mut walled_in, mut ticks_walled_in) = (room.cells(), BTreeMap::new(), 0);
    let mut positions: Vec<_> = room.bodies.iter().map(|id| room.play.position(id)).collect();
    for tick in 0..TICKS {
        room.play.run(1);
        let before = std::mem::replace(&mut cells, room.cells());
        for (id, last) in room.bodies.iter().zip(&mut positions) {
            let position = room.play.position(id);
            let case = format!("seed {seed}, tick {tick}: {id} went from {last} to {position}");
            let inner = Rect { min: Vec2::splat(CELL), max: (room.size - 1).as_vec2() * CELL };
            assert!(room.probes(id).iter().all(|point| inner.contains(*point)), "{case}, out of {inner:?}");
            // Only a tile that is set on a body with no way out may hold it, and then it stays where it is.
            let entered = room.cells_entered(id, &cells);
            let known: &mut BTreeSet<_> = walled_in.entry(id).or_default();
            let is_excused =
                |cell: &[i32; 2]| known.contains(cell) || before.get((*cell).into()) != cells.get((*cell).into());
            assert!(
                entered.is_empty() || entered.iter().all(is_excused) && position.distance(*last) < 0.01,
                "{case}, into {entered:?}"
            );
            ticks_walled_in += usize::from(!entered.is_empty());
            (*known, *last) = (entered, position);
        }
    }
    assert_eq!(room.play.faults(), [""; 0]);
    ticks_walled_in
}

#[test]
fn nothing_ends_inside_a_wall_or_outside_the_room() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, rounds): (u64, u64) = (number("WEFT_FUZZ_SEED", 0), number("WEFT_ROOM_ROUNDS", 30));
    let walled_in: usize = (first..first + rounds).map(check_room).sum();
    // Staying put would pass every check above, so it must be rare.
    assert!(walled_in * 50 < rounds as usize * 8 * TICKS, "bodies spent {walled_in} ticks walled in");
}

#[test]
fn a_hero_whom_pistons_hold_against_the_ceiling_does_not_step_up_into_it() {
    check_room(513);
}

#[test]
fn a_hero_whom_a_new_tile_puts_into_a_one_way_tile_does_not_jump_back_into_it() {
    check_room(2723);
}

#[test]
fn a_hero_who_is_wedged_against_a_slope_is_not_drawn_down_into_it() {
    check_room(3008);
    check_room(5928);
}

#[test]
fn a_room_goes_on_alike_from_a_snapshot_and_from_a_save() {
    for seed in 0..4 {
        let mut play = Room::new(seed).play;
        let mut snapshot = play.run(100).clone();
        let mut loaded = Game::load(play.game().program(), &play.game().save()).unwrap();
        let hashes = play.trace(150, |play| play.game().hash());
        assert_eq!(snapshot.trace(150, |play| play.game().hash()), hashes, "seed {seed}");
        for _ in 0..150 {
            loaded.step();
        }
        assert_eq!(Some(&loaded.hash()), hashes.last(), "seed {seed}");
    }
}
