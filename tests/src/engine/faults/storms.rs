//! Storms of messages are cut off, and wide fan-outs are not.

use weft_engine::prelude::*;

use super::counted;
use crate::support::{Play, crowd, files};

/// Guards of one type with these rules. `e0` also sends itself `alarm` as it starts.
fn guards(count: usize, rules: &str) -> Play {
    let guard = format!("{{ tags: ['guard'], components: {{ health: {{ max: 1 }}, rules: {{ list: [{rules}] }} }} }}");
    let caller =
        "components: { rules: { list: [{ on: 'start', do: [{ kind: 'send', message: 'alarm', to: 'e1' }] }] } }";
    let members = |number| match number {
        0 => caller.to_owned(),
        1..=100 => "type: 'guard', tags: ['captain']".into(),
        _ => "type: 'guard'".into(),
    };
    Play::with(&Engine::new(|_| {}), crowd(count + 1, members, &[("entities/guard.json", &guard)]))
}

#[track_caller]
fn assert_one_fault(play: &mut Play, place: &str, cause: &str) {
    let faults = play.faults();
    assert!(matches!(&faults[..], [only] if only.starts_with(place) && only.contains(cause)), "{faults:?}");
}

fn peak_megabytes(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max >> 20
}

/// One entity, `a`, in an engine that has `plugin`.
fn alone(plugin: fn(&mut Registry)) -> Play {
    Play::with(
        &Engine::new(plugin),
        files(&[("worlds/level.json", "{ entities: [{ id: 'a', components: { health: {} } }] }")]),
    )
}

fn long_list() -> Record {
    Record::from([("items", Value::List((0..65_536).map(Value::Int).collect()))])
}

#[test]
fn a_storm_is_cut_off_at_its_action_in_little_memory_and_the_game_goes_on() {
    for action in ["{ kind: 'send', message: 'alarm', to_tag: 'guard' }", "{ kind: 'emit', message: 'alarm' }"] {
        let mut play = guards(
            1000,
            &format!(
                "{{ on: 'alarm', do: [\n{action}] }}, {{ on: 'tick', do: [{{ kind: 'add', field: 'health.max' }}] }}"
            ),
        );
        assert!(peak_megabytes(|| _ = play.run(2)) < 200);
        assert_one_fault(&mut play, "entities/guard.json:2:1: error: ", "a chain of messages never ends");
        assert_eq!(play.number("e1000.health.max"), 3.0);
    }
}

#[test]
fn a_flood_from_tick_is_cut_off_and_counted_once_a_tick() {
    let mut play = guards(3000, "{ on: 'tick', do: [\n{ kind: 'send', message: 'hello', to_tag: 'guard' }] }");
    assert_one_fault(play.run(2), "entities/guard.json:2:1: ", "cut off at `hello` with over 1000000 messages waiting");
    assert_eq!(counted(&mut play)[0].1, 2);
}

#[test]
fn wide_fan_outs_are_delivered_in_full() {
    let count = "{ on: 'hello', do: [{ kind: 'add', field: 'health.max' }] }";
    let mut play = guards(
        1000,
        &format!("{{ on: 'start', do: [{{ kind: 'send', message: 'hello', to_tag: 'captain' }}] }}, {count}"),
    );
    assert_eq!((play.run(1).faults(), play.number("e100.health.max")), (vec![], 1001.0));

    let send = "{ kind: 'send', message: 'hello', data: { a: 1, b: 2 } }";
    let mut play = guards(100_000, &format!("{{ on: 'start', do: [{send}, {send}, {send}, {send}] }}, {count}"));
    assert_eq!((play.run(1).faults(), play.number("e100000.health.max")), (vec![], 5.0));
}

#[test]
fn an_entity_that_spawns_more_as_it_starts_is_cut_off() {
    for (spawns, max_entities) in [(2, 50_000), (60, 750_000)] {
        let actions = vec!["{ kind: 'spawn', type: 'weed' }"; spawns].join(", ");
        let weed = format!("{{ components: {{ rules: {{ list: [{{ on: 'start', do: [\n{actions}] }}] }} }} }}");
        let mut play = Play::with_more("{ type: 'weed' }", &[("entities/weed.json", &weed)]);
        assert_one_fault(play.run(1), "entities/weed.json:2:1: ", "a chain of messages never ends");
        assert!(play.game().world().entity_count() < max_entities);
    }
}

#[test]
fn large_data_is_cut_off_unless_the_messages_share_it() {
    let mut play = alone(|registry| {
        registry.component::<Health>().on("tick", |context, entity, _| {
            for _ in 0..400 {
                context.messages.send(entity, Message::new("map").with_data(long_list()));
            }
        });
    });
    assert!(peak_megabytes(|| _ = play.run(1)) < 400);
    assert_one_fault(
        &mut play,
        "worlds/level.json:1:14: error: `a`: ",
        "cut off at `map`, since their data is over 256 MB",
    );

    let mut play = alone(|registry| {
        registry.component::<Health>().on("tick", |context, entity, _| {
            let shared = long_list();
            for number in 0..5000_i64 {
                context.messages.send(entity, Message::new("map").with_data(shared.clone()).with("number", number));
            }
        });
    });
    assert_eq!(play.run(2).faults(), [""; 0]);
}

#[test]
fn delayed_messages_are_bounded_and_a_replaced_one_gives_its_room_back() {
    let mut play = alone(|registry| {
        registry.component::<Health>().on("tick", |context, entity, _| {
            let message = Message::new(&format!("note{}", context.played_ticks())).with_data(long_list());
            context.messages.after(1000.0, entity, message);
        });
    });
    assert_eq!(play.run(170).faults(), [""; 0]);
    assert_one_fault(play.run(20), "worlds/level.json:1:14: ", "256 MB of data are delayed already");

    let mut play = alone(|registry| {
        registry.component::<Health>().on("tick", |context, entity, _| {
            context.messages.after(1000.0, entity, Message::new("replaced").with_data(long_list()));
            context.messages.after(0.0, entity, Message::new("due").with_data(long_list()));
        });
    });
    assert_eq!(play.run(200).faults(), [""; 0]);
}

#[test]
fn a_flood_from_a_system_is_cut_off_too() {
    let engine = Engine::new(|registry| {
        registry.system("flood", |context| {
            let game = context.game().unwrap();
            for _ in 0..1_100_000 {
                context.messages.notify(game, "drip");
            }
        });
    });
    let mut play = Play::with(&engine, files(&[("worlds/level.json", "{}")]));
    assert_one_fault(play.run(2), "worlds/level.json:1:1: ", "cut off at `drip`");
}

#[test]
fn delayed_messages_with_ever_new_names_are_bounded() {
    let mut play = alone(|registry| {
        registry.component::<Health>().on("tick", |context, entity, _| {
            for number in 0..1_000_100 {
                context.messages.after(1000.0, entity, Message::new(&format!("note{number}")));
            }
        });
    });
    assert_one_fault(play.run(1), "worlds/level.json:1:14: ", "`note1000016` is dropped");
}

#[test]
fn a_lock_holds_only_so_much_data() {
    let engine = Engine::new(|registry| {
        registry
            .on("tick", |context, entity, _| context.messages.send(entity, Message::new("map").with_data(long_list())));
    });
    let world = "{ entities: [{ id: 'a', components: { lock: { locked: true } } }] }";
    let mut play = Play::with(&engine, files(&[("worlds/level.json", world)]));
    assert_one_fault(play.run(60), "worlds/level.json:1:14: ", "or 64 MB already");
    assert_eq!(play.get("a.lock._held").as_list().unwrap().len(), 42);
}
