//! A plugin can do what a built-in does.

use weft_engine::prelude::*;
use weft_engine::sim::{RenderOptions, SpatialIndex};

use crate::support::{Party, Play, files};

/// What the system `watch` has seen in this world.
#[derive(Field, Clone)]
struct Sightings {
    /// How often a `health` has changed.
    changes: i64,
    last: Option<Entity>,
}

/// Counts the ticks that this machine has run.
#[derive(Component, Clone)]
#[component(sync = All)]
struct Sparkle {
    #[field(runtime, local)]
    age: i64,
    #[field(runtime, local)]
    is_on_guest: bool,
}

fn plugin(registry: &mut Registry) {
    registry.component::<Sparkle>();
    registry.system("watch", watch).saved_resource::<Sightings>();
    registry.system("sparkle", sparkle).run_on_guests();
    registry.render_system("sightings", draw);
}

fn watch(context: &mut Context<'_>) {
    context.with_resource(|context, sightings: &mut Sightings| {
        context.world.each::<(Changed<Health>, Without<Sparkle>)>(|entity, _| {
            sightings.changes += 1;
            sightings.last = Some(entity);
        });
    });
}

fn sparkle(context: &mut Context<'_>) {
    let is_on_guest = context.is_replica;
    context.world.each::<&mut Sparkle>(|_, sparkle| *sparkle = Sparkle { age: sparkle.age + 1, is_on_guest });
}

/// A line that is as long as the count of changes, at the entity that changed last.
fn draw(context: &mut RenderContext<'_>) {
    context.background = Color::hex(0x123456);
    if let Some(&Sightings { changes, last: Some(entity) }) = context.resource() {
        let line = Primitive::Line([Vec2::ZERO, Vec2::X * changes as f32]);
        context.draw(entity, 0, Item::new(context.pose(entity).affine(), Color::WHITE, line));
    }
}

fn play(entities: &str) -> Play {
    Play::with(&Engine::new(plugin), files(&[("worlds/level.json", &format!("{{ entities: [{entities}] }}"))]))
}

/// The id and the length of each line in the frame.
fn lines(game: &Game) -> Vec<(String, f32)> {
    let items = game.render(&RenderOptions::default()).passes.remove(0).items;
    let line = |(entity, item): (Entity, Item)| match item.primitive {
        Primitive::Line([_, end]) => Some((game.world().id(entity)?.to_string(), end.x)),
        _ => None,
    };
    items.into_iter().filter_map(line).collect()
}

const TWO_WITH_HEALTH: &str = "{ id: 'a', components: { health: {} } }, { id: 'b', components: { health: {} } }";

#[test]
fn a_plugin_sees_changes_and_draws_them() {
    let mut play = play(TWO_WITH_HEALTH);
    assert_eq!(lines(play.run(5).game()), [("b".into(), 2.0)]);
    let world = play.runner.game.world_mut();
    assert!(world.set_field(world.find("a").unwrap(), "health", "current", &Value::Int(1)));
    assert_eq!(lines(play.run(5).game()), [("a".into(), 3.0)]);
    assert_eq!(play.game().render(&RenderOptions::default()).background, Color::hex(0x123456));
}

#[test]
fn a_plugin_that_reads_changes_takes_none_from_physics_or_the_network() {
    let engine = Engine::new(|registry| {
        registry.system("spy", |context| context.world.each::<Changed<Transform>>(|_, ()| {})).priority(10);
    });
    let world = "{ entities: [{ id: 'ball', components: { body: { gravity_scale: 0 }, collider: {} } }] }";
    let program = engine.load(&files(&[("worlds/level.json", world)]));
    let mut party = Party::hosting(Game::new(&program, &Start::default()).unwrap());
    party.join().run(20);
    let world = party.game_mut(0).world_mut();
    world.insert(world.find("ball").unwrap(), Transform::at(Vec2::new(500.0, 0.0)));
    party.run(30);
    for member in [0, 1] {
        let world = party.game(member).world();
        assert_eq!(world.global_transform(world.find("ball").unwrap()).position, Vec2::new(500.0, 0.0));
    }
}

#[test]
fn a_plugins_resource_outlasts_a_save_and_an_update() {
    let saved = play(TWO_WITH_HEALTH).run(5).game().save();
    let updated = play(&format!("{{ id: 'new' }}, {TWO_WITH_HEALTH}"));
    assert_eq!(lines(&Game::load(updated.game().program(), &saved).unwrap()), [("b".into(), 2.0)]);
}

#[test]
fn a_load_names_a_resource_that_the_plugin_no_longer_keeps_whole() {
    #[derive(Field, Clone)]
    struct Narrow {
        #[field(max = 1.0)]
        changes: i64,
        last: Option<Entity>,
    }
    let mut play = play(TWO_WITH_HEALTH);
    let saved = play.run(5).game().save();
    let load = |plugin: fn(&mut Registry)| {
        let mut game = Game::load(&Engine::new(plugin).load(&play.files), &saved).unwrap();
        let warnings = Vec::from_iter(game.take_outbox().diagnostics.into_iter().map(|warning| warning.text));
        (game.resource::<Narrow>().map(|narrow| narrow.changes), warnings.join("; "))
    };
    let dropped = "no system `watch` saves a resource any more, so its saved resource is dropped";
    assert_eq!(load(|_| {}), (None, dropped.into()));
    let narrowed = load(|registry| {
        registry.system("watch", |_| {}).saved_resource::<Narrow>();
    });
    assert_eq!(narrowed, (Some(1), "`watch.changes` can no longer be 2, so it is 1: `watch` in `level`".into()));
}

#[test]
fn two_systems_that_share_a_changed_query_each_see_every_change() {
    fn count(context: &mut Context<'_>) {
        context.with_resource(|context, count: &mut usize| context.world.each::<Changed<Health>>(|_, ()| *count += 1));
    }
    let engine = Engine::new(|registry| {
        registry.system("one", count);
        registry.system("other", count);
    });
    let mut play = Play::with(&engine, play(TWO_WITH_HEALTH).files);
    assert_eq!(play.run(3).game().resource::<usize>(), Some(&4));
}

#[test]
fn a_resource_that_is_lent_twice_is_reported() {
    let engine = Engine::new(|registry| {
        registry.system("nest", |context| {
            context.with_resource(|context, _: &mut u8| context.with_resource(|_, inner: &mut u8| *inner += 1));
        });
    });
    let faults = Play::with(&engine, play("").files).run(1).faults();
    assert!(faults.len() == 1 && faults[0].contains("`with_resource` for `u8` ran inside itself"), "{faults:?}");
}

#[test]
fn a_plugins_system_runs_on_a_guest_only_if_it_asks_to() {
    let mut party =
        Party::hosting(play(&format!("{{ id: 's', components: {{ sparkle: {{}} }} }}, {TWO_WITH_HEALTH}")).runner.game);
    party.run(100).join().run(40);
    let [on_host, on_guest] = [0, 1].map(|member| {
        let world = party.game(member).world();
        world.get::<Sparkle>(world.find("s").unwrap()).unwrap().clone()
    });
    assert_eq!((on_host.age, on_host.is_on_guest), (140, false));
    assert!((1..=40).contains(&on_guest.age) && on_guest.is_on_guest, "{}", on_guest.age);
    assert_eq!([0, 1].map(|member| lines(party.game(member)).len()), [1, 0]);
}

#[test]
fn a_plugin_can_answer_spatial_queries() {
    #[derive(Clone, Default)]
    struct Everywhere;

    impl SpatialIndex for Everywhere {
        fn raycast(&self, _: &World, _: Vec2, _: Vec2, _: Option<&str>) -> Option<RayHit> {
            None
        }

        fn in_box(&self, world: &World, _: Rect) -> Vec<Entity> {
            world.tagged("near").collect()
        }

        fn in_circle(&self, world: &World, _: Vec2, _: f32) -> Vec<Entity> {
            world.tagged("near").collect()
        }
    }

    let engine = Engine::new(|registry| {
        registry.spatial_index::<Everywhere>();
        registry.system("index", |_| {}).on_start(|context| context.with_resource(|_, _: &mut Everywhere| {}));
        registry.system("blast", |context| {
            for entity in context.in_circle(Vec2::ZERO, 1.0) {
                context.commands.despawn(entity);
            }
        });
    });
    let script = "fn on_start(msg) { log(in_circle(vec2(0, 0), 1).len()); }";
    let world = "{ entities: [{ id: 'a', tags: ['near'] }, { id: 'b', components: { asker: {} } }] }";
    let content = [("worlds/level.json", world), ("components/asker.json", "{}"), ("components/asker.rhai", script)];
    let mut play = Play::with(&engine, files(&content));
    assert_eq!((play.run(1).has("a"), play.has("b")), (false, true));
    assert_eq!(play.log(), ["1"]);
}

#[test]
fn a_plugin_aims_the_view_and_keeps_its_own_components_that_are_named_like_effects() {
    #[derive(Component, Clone)]
    struct Glow {
        power: i64,
    }
    #[derive(Component, Clone)]
    struct Light {
        power: i64,
    }
    let engine = Engine::new(|registry| {
        registry.component::<Glow>();
        registry.component::<Light>();
        registry
            .render_system("aim", |context| {
                let power = context.world.iter::<(&Glow, &Light)>().map(|(_, (glow, light))| glow.power + light.power);
                context.viewpoint = Viewpoint { center: Vec2::X * power.sum::<i64>() as f32, zoom: 2.0 };
            })
            .priority(500);
    });
    let world = "{ entities: [{ components: { sprite: {}, glow: { power: 3 }, light: { power: 4 } } }] }";
    let mut play = Play::with(&engine, crate::support::files(&[("worlds/level.json", world)]));
    let frame = play.run(2).game().render(&Default::default());
    assert_eq!(frame.camera, ViewPose::new(Vec2::X * 7.0, 2.0));
    assert!(frame.passes[0].items[0].1.look.is_none() && frame.passes[0].lighting.is_neutral());
}
