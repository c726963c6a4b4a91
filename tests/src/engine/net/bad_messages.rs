//! Guests and hosts that send what they should not. Messages are overheard from a real game and then spoilt.

use std::cell::RefCell;
use std::rc::Rc;

use weft_engine::net::{Delivery, DisconnectReason, GuestLink};
use weft_engine::prelude::*;

use crate::engine::physics::solids::{layer, thing, tile_files};
use crate::support::{Party, SHARED};

type Tamper = Box<dyn FnMut(&mut Vec<u8>)>;

/// A guest's line, on which what goes out and what comes in can be changed.
struct Tapped<L> {
    link: L,
    sent: Tamper,
    received: Tamper,
}

impl<L: GuestLink> GuestLink for Tapped<L> {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, weft_engine::net::LinkError> {
        let mut messages = self.link.receive()?;
        for message in &mut messages {
            (self.received)(message);
        }
        Ok(messages)
    }

    fn send(&mut self, delivery: Delivery, mut message: Vec<u8>) {
        (self.sent)(&mut message);
        self.link.send(delivery, message);
    }

    fn close(&mut self) {
        self.link.close();
    }
}

fn join_tapped(
    party: &mut Party,
    sent: impl FnMut(&mut Vec<u8>) + 'static,
    received: impl FnMut(&mut Vec<u8>) + 'static,
) {
    let program = party.game(0).program().clone();
    party.join_by(
        Tapped { link: party.network.connect(), sent: Box::new(sent), received: Box::new(received) },
        &program,
    );
}

fn spoil(random: &mut fastrand::Rng, bytes: &mut Vec<u8>) {
    let at = random.usize(..bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(at),
        1 => _ = bytes.splice(at..=at, [0xff; 9].into_iter().take(random.usize(1..10)).chain([1])),
        2 => {
            _ = bytes.splice(
                at..(at + 4).min(bytes.len()),
                random.choice([f32::NAN, f32::MAX, -1e30]).unwrap().to_le_bytes(),
            )
        }
        3 => bytes[at] = bytes[at].wrapping_add(1),
        4 | 5 => bytes[at] = random.u8(..12),
        _ => bytes[at] = random.u8(..),
    }
}

#[test]
fn spoilt_messages_in_either_direction_panic_nothing_and_harm_no_other_guest() {
    let setting = |name| std::env::var(name).map_or(0, |text| text.parse::<u64>().unwrap());
    let (began, mut dropped) = (std::time::Instant::now(), 0);
    let scenery = "{ id: 'a', components: { sprite: {}, motion: { velocity: [9, 9] }, particles: {}, text: { text: 'hi', typing_speed: 9 }, camera: {} } },
        { parent: 'a', components: { fame: { friend: 'a' }, collider: { shape: 'polygon', points: [[0, 0], [9, 0], [0, 9]] } } }";
    let rounds = (0..).take_while(|round| *round < 120 || began.elapsed().as_secs() < setting("WEFT_FUZZ_SECONDS"));
    for seed in rounds.map(|round| round + setting("WEFT_FUZZ_SEED")) {
        println!("seed {seed}");
        let mut party = Party::in_world(scenery, &[]);
        party.network.set_quality(seed as u32 % 3, 0.2);
        party.join().run(12);
        for is_outward in [true, false].repeat(4) {
            let mut random = fastrand::Rng::with_seed(seed * 64 + party.members.len() as u64);
            let chance = random.u8(1..12);
            let tamper = move |bytes: &mut Vec<u8>| {
                if random.u8(..chance) == 0 {
                    spoil(&mut random, bytes);
                }
            };
            if is_outward { join_tapped(&mut party, tamper, |_| {}) } else { join_tapped(&mut party, |_| {}, tamper) }
        }
        for tick in 0..30 {
            for guest in 2..party.members.len() {
                party.hold(guest, "right", (tick % 3) as f32 / 2.0);
            }
            party.run(1);
        }
        for (_, run) in &party.members {
            run.game().render(&Default::default());
        }
        dropped += party.members.iter().filter(|(session, _)| session.disconnect_reason().is_some()).count();
        assert!(party.members[1].0.disconnect_reason().is_none() && party.position(0, 1) == Vec2::ZERO);
        assert_eq!(party.game(0).world().field(party.hero(0, 1), "fame", "steps"), Some(Value::Int(0)));
    }
    assert!(dropped > 300, "only {dropped} were dropped");
}

#[test]
fn no_private_or_unsynced_value_is_in_any_byte_that_another_guest_gets() {
    let mut party = Party::in_world("", &[]);
    let heard = [(); 2].map(|()| Rc::new(RefCell::new(Vec::<u8>::new())));
    for log in heard.clone() {
        join_tapped(&mut party, |_| {}, move |bytes| log.borrow_mut().extend(&*bytes));
    }
    party.run(5).hold(1, "fire", 1.0).hold(2, "fire", 1.0).run(20);
    let holds = |guest: usize| {
        ["secret1", "secret2", "twist"].map(|word| String::from_utf8_lossy(&heard[guest].borrow()).contains(word))
    };
    assert_eq!([holds(0), holds(1)], [[true, false, false], [false, true, false]]);
}

#[test]
fn a_guest_cannot_move_what_is_not_lent_to_it() {
    let mut party = Party::in_world("", &[]);
    party.join().join().run(9);
    let (other, world) = (party.hero(2, 1), party.game_mut(2).world_mut());
    // With a body there, the guest's own code reports it.
    world.insert(other, Body::default());
    world.insert(other, Transform::at(Vec2::splat(20.0)));
    assert_eq!(party.run(20).position(0, 1), Vec2::ZERO);
}

#[test]
fn a_guest_cannot_put_its_hero_through_a_wall_of_tiles_or_a_collider() {
    let hero = "{ tags: ['hero'], components: { topdown: {}, collider: { size: [8, 8] }, seat: {}, authority: {} } }";
    let tiles = layer(&["#"; 20], "transform: { position: [16, -160] }");
    let world = format!("{tiles}, {}, {{ type: 'gate' }}", thing("bar", [-20.0, 0.0], "collider: { size: [2, 320] }"));
    let entries: Vec<_> = SHARED.into_iter().chain([("entities/hero.json", hero)]).collect();
    let mut party = Party::new(&tile_files(&world, &entries));
    party.join().run(20);
    for (claim, outcome) in [([50.0, 0.0], [0.0, 0.0]), ([-40.0, 0.0], [0.0, 0.0]), ([8.0, 40.0], [8.0, 40.0])] {
        let hero = party.hero(1, 1);
        party.game_mut(1).world_mut().insert(hero, Transform::at(claim.into()));
        party.run(30);
        assert_eq!([0, 1].map(|member| party.position(member, 1).round()), [Vec2::from(outcome); 2], "{claim:?}");
    }
    // The guest has the tiles too, and so is not corrected when it walks into them.
    let farthest = (0..40).map(|_| party.hold(1, "right", 1.0).run(1).position(1, 1).x).fold(0.0, f32::max);
    assert!((farthest - 12.0).abs() < 0.1, "{farthest}");
}

#[test]
fn a_guests_click_acts_where_it_is_though_the_pointer_moves_on_in_that_tick() {
    let script =
        "fn on_pressed(msg) { log(`${pointer_view().x}`); } fn on_released(msg) { log(`${pointer_view().x}`); }";
    let mut party = Party::in_world(
        "{ components: { tap: {}, seat: { number: 1 } } }",
        &[("components/tap.json", "{}"), ("components/tap.rhai", script)],
    );
    party.join().run(20).game_mut(0).take_outbox();
    let input = |party: &mut Party, fill: fn(&mut InputChange)| {
        let mut change = InputChange::default();
        fill(&mut change);
        party.game_mut(1).input(&change);
    };
    input(&mut party, |click| (click.press, click.pointer) = (vec!["click".into()], Some(Vec2::splat(10.0))));
    input(&mut party, |away| away.pointer = Some(Vec2::splat(99.0)));
    input(party.run(9), |up| up.release = vec!["click".into()]);
    assert_eq!(party.run(9).game_mut(0).take_outbox().log, ["10.0", "99.0"]);
}

#[test]
fn another_version_is_refused_by_name() {
    let mut party = Party::in_world("", &[]);
    join_tapped(&mut party, |hello| hello[2] = b'9', |_| {});
    let Some(DisconnectReason::Failed(cause)) = party.run(5).members[1].0.disconnect_reason() else {
        panic!("it was let in")
    };
    let cause = cause.to_string();
    assert!(cause.contains("it has version 9") && cause.contains(env!("CARGO_PKG_VERSION")), "{cause}");
}
