//! The same work in Weft, hecs and bevy_ecs. All three must end on the same sum, so that none can skip any.

use bevy_ecs::component::Component;
use weft_engine::prelude::{Vec2, World};

use crate::timing::{race, report};

macro_rules! components {
    ($($name:ident)*) => {$(
        #[derive(Component, Clone, Copy, Default)]
        struct $name(Vec2);
    )*};
}

components!(Position Velocity Force Heat Life Bounds);

/// What comes and goes often is kept in a sparse set in bevy_ecs, which is its fastest way.
#[derive(Component, Clone, Copy, Default)]
#[component(storage = "SparseSet")]
struct Mark {
    _weight: Vec2,
}

/// Spells each operation as that library does at its fastest.
macro_rules! library {
    (weft new) => { World::default() };
    (hecs new) => { hecs::World::new() };
    (bevy new) => { bevy_ecs::world::World::new() };
    (weft spawn $world:ident ($($part:expr),*)) => {{ let entity = $world.spawn(); $($world.insert(entity, $part);)* entity }};
    (hecs spawn $world:ident $parts:tt) => { $world.spawn($parts) };
    (bevy spawn $world:ident $parts:tt) => { $world.spawn($parts).id() };
    (weft batch $world:ident $count:expr, $parts:tt) => { (0..$count).map(|_| library!(weft spawn $world $parts)) };
    ($peer:ident batch $world:ident $count:expr, $parts:tt) => { $world.spawn_batch((0..$count).map(|_| $parts)) };
    (weft insert $world:ident $entity:expr, $part:expr) => { $world.insert($entity, $part) };
    (hecs insert $world:ident $entity:expr, $part:expr) => { $world.insert_one($entity, $part).unwrap() };
    (bevy insert $world:ident $entity:expr, $part:expr) => { _ = $world.entity_mut($entity).insert($part) };
    (weft remove $world:ident $entity:expr, $ty:ty) => { _ = $world.remove::<$ty>($entity) };
    (hecs remove $world:ident $entity:expr, $ty:ty) => { _ = $world.remove_one::<$ty>($entity) };
    (bevy remove $world:ident $entity:expr, $ty:ty) => { _ = $world.entity_mut($entity).remove::<$ty>() };
    (weft system $world:ident $target:ty, $source:ty, $step:expr) => {
        |world: &mut World| world.each::<(&mut $target, &$source)>(|_, (target, source)| target.0 = $step(target.0, source.0))
    };
    (hecs system $world:ident $target:ty, $source:ty, $step:expr) => {
        |world: &mut hecs::World| world.query_mut::<(&mut $target, &$source)>().into_iter().for_each(|(target, source)| target.0 = $step(target.0, source.0))
    };
    (bevy system $world:ident $target:ty, $source:ty, $step:expr) => {{
        let mut query = $world.query::<(&mut $target, &$source)>();
        move |world: &mut bevy_ecs::world::World| query.iter_mut(world).for_each(|(mut target, source)| target.0 = $step(target.0, source.0))
    }};
    (weft sum $world:ident) => { sum($world.iter::<&Position>().map(|(_, position)| position)) };
    (hecs sum $world:ident) => { sum($world.query_mut::<&Position>().into_iter()) };
    (bevy sum $world:ident) => { sum($world.query::<&Position>().iter(&$world)) };
}

/// Whole thousandths, so that the order of the entities makes no difference.
fn sum<'a>(positions: impl Iterator<Item = &'a Position>) -> i64 {
    positions.map(|position| (f64::from(position.0.element_sum()) * 1000.0) as i64 + 1).sum()
}

fn vector(random: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(random.i8(..).into(), random.i8(..).into())
}

fn add(target: Vec2, source: Vec2) -> Vec2 {
    target + source
}

/// Does one round of the work, or with `true` gives the sum.
type Work = Box<dyn FnMut(bool) -> i64>;

macro_rules! work {
    ($library:ident $world:ident $round:block) => {
        Box::new(move |is_over| if is_over { library!($library sum $world) } else { $round; 0 })
    };
}

macro_rules! contender {
    ($module:ident $library:ident) => {
        mod $module {
            use super::*;

            pub fn iterate(count: usize) -> Work {
                let (mut world, mut random) = (library!($library new), fastrand::Rng::with_seed(1));
                (0..count).for_each(|_| _ = library!($library spawn world (Position::default(), Velocity(vector(&mut random)))));
                #[allow(unused_mut, reason = "one library's query keeps state")]
                let mut advance = library!($library system world Position, Velocity, add);
                work!($library world { advance(&mut world) })
            }

            pub fn add_and_remove(count: usize) -> Work {
                let mut world = library!($library new);
                let entities: Vec<_> = library!($library batch world count, (Position::default(), Velocity::default())).collect();
                work!($library world {
                    for entity in &entities {
                        library!($library insert world *entity, Mark::default());
                    }
                    for entity in &entities {
                        library!($library remove world *entity, Mark);
                    }
                })
            }

            pub fn spawn_and_despawn(count: usize) -> Work {
                let (mut world, mut entities) = (library!($library new), Vec::new());
                work!($library world {
                    entities.extend(library!($library batch world count, (Position::default(), Velocity::default(), Force::default())));
                    entities.drain(..).for_each(|entity| _ = world.despawn(entity));
                })
            }

            /// Each tick of churn replaces one entity in a hundred.
            pub fn join(count: usize) -> Work {
                let (mut world, mut random, mut entities) = (library!($library new), fastrand::Rng::with_seed(1), Vec::new());
                for made in 0..count + 1000 * (count / 100) {
                    if made >= count {
                        _ = world.despawn(entities.swap_remove(random.usize(..count)));
                    }
                    let entity = library!($library spawn world (Position::default(), Heat::default()));
                    if random.u8(..10) == 0 {
                        library!($library insert world entity, Velocity(vector(&mut random)));
                    }
                    entities.push(entity);
                }
                #[allow(unused_mut, reason = "one library's query keeps state")]
                let mut advance = library!($library system world Position, Velocity, add);
                work!($library world { advance(&mut world) })
            }

            /// Of three kinds of entity: half have all six components, a quarter four, and a quarter two.
            #[allow(unused_mut, reason = "one library's queries keep state")]
            pub fn mixed(count: usize) -> Work {
                let (mut world, mut random, mut entities) = (library!($library new), fastrand::Rng::with_seed(1), Vec::new());
                let mut systems = (
                    library!($library system world Velocity, Force, |velocity: Vec2, force: Vec2| velocity * 0.9 + force * 0.1),
                    library!($library system world Position, Velocity, add),
                    library!($library system world Position, Bounds, |position: Vec2, bounds: Vec2| position.min(bounds).max(-bounds)),
                    library!($library system world Force, Position, |force: Vec2, position: Vec2| force - position * 0.001),
                    library!($library system world Heat, Velocity, |heat: Vec2, velocity: Vec2| heat * 0.5 + velocity * velocity),
                    library!($library system world Life, Heat, |life: Vec2, heat: Vec2| life - heat * 0.001),
                    library!($library system world Bounds, Life, |bounds: Vec2, life: Vec2| bounds.max(life.abs())),
                );
                work!($library world {
                    for _ in 0..entities.len() / 100 {
                        _ = world.despawn(entities.swap_remove(random.usize(..entities.len())));
                    }
                    while entities.len() < count {
                        let (position, speed, one) = (Position::default(), Velocity(vector(&mut random)), Vec2::ONE);
                        entities.push(match random.u8(..4) {
                            0 => library!($library spawn world (position, speed)),
                            1 => library!($library spawn world (position, speed, Force(one), Heat(one))),
                            _ => library!($library spawn world (position, speed, Force(one), Heat(one), Life(one), Bounds(one * 500.0))),
                        });
                    }
                    (systems.0(&mut world), systems.1(&mut world), systems.2(&mut world), systems.3(&mut world));
                    (systems.4(&mut world), systems.5(&mut world), systems.6(&mut world));
                })
            }
        }
    };
}

contender!(in_weft weft);
contender!(in_hecs hecs);
contender!(in_bevy bevy);

fn compare(name: &str, [mut weft, mut hecs, mut bevy]: [Work; 3]) {
    let [ours, of_hecs, of_bevy] =
        race(200, [&mut || _ = weft(false), &mut || _ = hecs(false), &mut || _ = bevy(false)]);
    assert_eq!([hecs(true), bevy(true)], [weft(true); 2], "{name}: the three did different work");
    report(name, ours, if of_hecs < of_bevy { "hecs" } else { "bevy_ecs" }, of_hecs.min(of_bevy));
}

pub fn run() {
    macro_rules! all {
        ($work:ident, $count:expr) => {
            [in_weft::$work($count), in_hecs::$work($count), in_bevy::$work($count)]
        };
    }
    for count in [10_000, 100_000, 1_000_000] {
        compare(&format!("position += velocity, {count}"), all!(iterate, count));
    }
    compare("add then remove, 10,000", all!(add_and_remove, 10_000));
    compare("spawn then despawn, 10,000", all!(spawn_and_despawn, 10_000));
    compare("join at 10% of 100,000, after churn", all!(join, 100_000));
    compare("a mixed tick, 16,000", all!(mixed, 16_000));
}
