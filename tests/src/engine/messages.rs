//! Who sees a message, in which order, and how often.

use weft_engine::prelude::*;

use crate::support::{Play, files};

/// Logs `ring`, lowers its `volume` by one, and cancels it in the phase that `stops` names.
const EAR: [(&str, &str); 2] = [
    ("components/ear.json", "{ fields: { stops: { type: 'text' } } }"),
    (
        "components/ear.rhai",
        "fn on_ring(msg) { log(`${this.id} ${msg.phase} ${msg.volume}`); msg.volume -= 1; if msg.phase == this.ear.stops { msg.cancel(); } }",
    ),
];

fn ring(bag_stops: &str, chest_stops: &str) -> Vec<String> {
    let ear = |id: &str, parent: &str, stops: &str| {
        format!("{{ id: '{id}', parent: {parent}, components: {{ ear: {{ stops: '{stops}' }} }} }}")
    };
    let entities = [
        "{ id: 'room', tags: ['room'], components: { ear: {} } }".into(),
        ear("bag", "'room'", bag_stops),
        "{ id: 'bell', parent: 'bag', components: { ear: {}, rules: { list: [
            { on: 'start', do: [{ kind: 'emit', message: 'ring', data: { volume: 9 }, scope: 'room' }] }] } } }"
            .into(),
        ear("chest", "'room'", chest_stops),
        ear("mouse", "'chest'", ""),
        ear("outside", "null", ""),
    ];
    Play::with_more(&entities.join(","), &EAR).run(1).log()
}

#[test]
fn an_emit_bubbles_to_its_scope_and_each_child_then_gets_its_own_copy() {
    assert_eq!(
        ring("", ""),
        ["bag bubble 9", "room bubble 8", "bag reflect 7", "bell reflect 6", "chest reflect 7", "mouse reflect 6"]
    );
}

#[test]
fn a_cancel_ends_a_bubble_but_spares_only_a_subtree_of_a_reflection() {
    assert_eq!(ring("bubble", ""), ["bag bubble 9"]);
    assert_eq!(ring("reflect", "reflect"), ["bag bubble 9", "room bubble 8", "bag reflect 7", "chest reflect 7"]);
}

#[test]
fn logic_runs_by_falling_priority_and_built_in_behaviour_last() {
    let mut play = Play::with_more(
        "{ id: 'a', components: { health: { current: 10 }, armor: {}, shield: {} } }",
        &[
            ("components/armor.json", "{}"),
            ("components/armor.rhai", "fn on_damage(msg) { msg.amount -= 1; if msg.amount <= 0 { msg.cancel(); } }"),
            ("components/shield.json", "{ priority: 5 }"),
            (
                "components/shield.rhai",
                "fn on_damage(msg) { msg.amount /= 2; }
                 fn on_start(msg) { send(this, \"damage\", #{ amount: 8 }); send(this, \"damage\", #{ amount: 2 }); }",
            ),
        ],
    );
    assert_eq!(play.run(1).number("a.health.current"), 7.0);
}

#[test]
fn an_ask_is_answered_and_every_entity_answers_snapshot() {
    let script = "fn on_start(msg) { ask(this, \"price\", #{ count: 3 }, \"quote\"); ask(entity(\"b\"), \"snapshot\", #{}, \"seen\"); }
        fn on_price(msg) { msg.reply(#{ total: msg.count * 2 }); }
        fn on_quote(msg) { log(msg.total); }
        fn on_seen(msg) { log(`${msg.sender.id} ${msg.health.current.to_int()}`); }";
    let entities = "{ components: { trader: {} } }, { id: 'b', components: { health: { current: 4 } } }";
    let mut play = Play::with_more(entities, &[("components/trader.json", "{}"), ("components/trader.rhai", script)]);
    assert_eq!(play.run(1).log(), ["6", "b 4"]);
}

#[test]
fn a_lock_holds_messages_until_unlock_and_keeps_their_order() {
    let script =
        "fn on_start(msg) { for n in 1..=3 { send(this, \"knock\", #{ n: n }); } after(0.5, \"unlock\", #{}); }
        fn on_knock(msg) { log(msg.n); }";
    let mut play = Play::with_more(
        "{ components: { lock: { locked: true }, door: {} } }",
        &[("components/door.json", "{}"), ("components/door.rhai", script)],
    );
    assert_eq!(play.run(29).log(), [""; 0]);
    assert_eq!(play.run(3).log(), ["1", "2", "3"]);
}

#[test]
fn a_rust_system_sees_each_message_exactly_once() {
    let engine = Engine::new(|registry| {
        let count = |context: &mut Context<'_>| {
            for (entity, _) in context.inbox() {
                context.world.get_mut::<Health>(entity).unwrap().max += 1.0;
            }
        };
        registry.system("count", count).listens_to("poke");
    });
    let world = "{ systems: { count: { every: 2 } }, entities: [{ id: 'a', components: { health: {}, rules: { list: [
        { on: 'tick', do: [{ kind: 'send', message: 'poke' }, { kind: 'send', message: 'poke' }, { kind: 'send', message: 'poke' }] }] } } }] }";
    assert_eq!(Play::with(&engine, files(&[("worlds/level.json", world)])).run(5).number("a.health.max"), 15.0);
}

#[test]
fn an_endless_chain_is_cut_off_and_named() {
    let mut play = Play::world(
        "{ id: 'a', components: { rules: { list: [{ on: 'start', do: [{ kind: 'send', message: 'ping', to: 'b' }] },
                                                   { on: 'pong', do: [{ kind: 'send', message: 'ping' }] }] } } },
         { id: 'b', components: { rules: { list: [{ on: 'ping', do: [{ kind: 'send', message: 'pong' }] }] } } }",
    );
    let faults = play.run(3).faults();
    assert!(faults.len() == 1 && faults[0].ends_with("the loop is `pong` at `a`, `ping` at `b`"), "{faults:?}");
}

#[test]
fn a_coin_made_of_rules_scores_opens_the_door_and_goes() {
    let mut play = Play::with_more(
        "{ id: 'hero', tags: ['player'], components: { topdown: {} } },
         { id: 'door', tags: ['door'], components: { rules: { list: [{ on: 'open', do: [{ kind: 'despawn' }] }] } } },
         { id: 'coin', components: { transform: { position: [80, 0] }, collider: { sensor: true }, health: { current: 5 }, rules: { list: [
            { on: 'touch', by_tag: 'player', if: [{ field: 'health.current', is: '>', value: 0 }],
              do: [{ kind: 'add', field: 'game.score.points', value: { from: 'health.current' } },
                   { kind: 'send', message: 'open', to_tag: 'door' }, { kind: 'despawn' }] }] } } }",
        &[("game.json", "{ start: 'level', components: { score: {} } }"), ("components/score.json", "{ fields: { points: { type: 'int' } } }")],
    );
    assert!(play.run(30).has("door"));
    assert_eq!(
        (play.press("right").run(60).number("game.score.points"), play.has("door"), play.has("coin")),
        (5.0, false, false)
    );
}

#[test]
fn a_broadcast_gives_each_entity_a_fresh_message_and_reaches_a_component_that_was_just_added() {
    let engine = Engine::new(|registry| {
        registry.component::<Transform>().on("tick", |context, entity, message| {
            assert_eq!((message.number("seen"), message.is_cancelled()), (None, false));
            message.data.set("seen", Value::Int(1));
            if entity.index % 3 == 0 {
                message.cancel();
            }
            context.world.insert(entity, Health::default());
        });
        registry.component::<Health>().on("tick", |context, entity, message| {
            assert_eq!(message.number("seen"), Some(1.0));
            context.world.tag(entity, "reached");
        });
    });
    let mut play = Play::with(&engine, crate::support::crowd(150, |_| "components: { transform: {} }".into(), &[]));
    assert_eq!(play.run(1).count("reached"), 100);
}
