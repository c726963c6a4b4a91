//! `position += velocity` over dense entities, in Weft, hecs and bevy_ecs. The three take turns, so that a busy
//! machine slows all alike, and must end on the same sum, so that none can skip work.

use std::hint::black_box;
use std::time::{Duration, Instant};

use weft_engine::prelude::{Vec2, World};

const ROUNDS: usize = 300;

#[derive(bevy_ecs::component::Component, Clone, Copy, Default)]
struct Position(Vec2);

#[derive(bevy_ecs::component::Component, Clone, Copy, Default)]
struct Velocity(Vec2);

trait Contender {
    fn advance(&mut self);
    fn sum(&mut self) -> f64;
}

impl Contender for World {
    fn advance(&mut self) {
        self.each::<(&mut Position, &Velocity)>(|_, (position, velocity)| position.0 += velocity.0);
    }

    fn sum(&mut self) -> f64 {
        total(self.iter::<&Position>().map(|(_, position)| position))
    }
}

impl Contender for hecs::World {
    fn advance(&mut self) {
        self.query_mut::<(&mut Position, &Velocity)>()
            .into_iter()
            .for_each(|(position, velocity)| position.0 += velocity.0);
    }

    fn sum(&mut self) -> f64 {
        total(self.query_mut::<&Position>().into_iter())
    }
}

struct Bevy {
    world: bevy_ecs::world::World,
    query: bevy_ecs::query::QueryState<(&'static mut Position, &'static Velocity)>,
}

impl Contender for Bevy {
    fn advance(&mut self) {
        self.query.iter_mut(&mut self.world).for_each(|(mut position, velocity)| position.0 += velocity.0);
    }

    fn sum(&mut self) -> f64 {
        total(self.query.iter(&self.world).map(|(position, _)| position))
    }
}

fn total<'a>(positions: impl Iterator<Item = &'a Position>) -> f64 {
    positions.map(|position| f64::from(position.0.x + position.0.y)).sum()
}

fn contenders(count: usize) -> [Box<dyn Contender>; 3] {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut weft, mut hecs, mut bevy) = (World::default(), hecs::World::new(), bevy_ecs::world::World::new());
    for _ in 0..count {
        let (position, velocity) =
            (Position::default(), Velocity(Vec2::new(random.i8(..).into(), random.i8(..).into())));
        let entity = weft.spawn();
        weft.insert(entity, position);
        weft.insert(entity, velocity);
        hecs.spawn((position, velocity));
        bevy.spawn((position, velocity));
    }
    [Box::new(weft), Box::new(hecs), Box::new(Bevy { query: bevy.query(), world: bevy })]
}

/// The second of two passes is timed, since the first only brings this contender's data back into the cache.
fn time(contender: &mut dyn Contender) -> Duration {
    black_box(&mut *contender).advance();
    let began = Instant::now();
    black_box(contender).advance();
    began.elapsed()
}

fn main() {
    println!("{:>9} {:>11} {:>11} {:>11}  weft / faster peer", "entities", "weft", "hecs", "bevy_ecs");
    for count in [10_000, 100_000, 1_000_000] {
        let mut contenders = contenders(count);
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| contenders.each_mut().map(|contender| time(contender.as_mut()))).collect();
        let [weft, hecs, bevy] = [0, 1, 2].map(|contender| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[contender]).collect();
            times.sort();
            times[ROUNDS / 2]
        });
        let sums = contenders.each_mut().map(|contender| contender.sum());
        assert_eq!(sums, [sums[0]; 3], "the three did different work");
        println!("{count:>9} {weft:>11.1?} {hecs:>11.1?} {bevy:>11.1?}  {:.2}", weft.div_duration_f64(hecs.min(bevy)));
    }
}
