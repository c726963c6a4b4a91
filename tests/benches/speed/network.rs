//! What a host sends, and what guests cost it. The guests are real ones on loopback, in this thread.

use std::time::Duration;

use weft_engine::content::Playtest;
use weft_engine::net::{Guest, Host, NetSession, UdpGuest, UdpHost};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use crate::support::{Party, SHARED, crowd, start, synced};
use crate::timing::{median, report, timed};

const MOVERS: usize = 50;

fn world(idle: usize) -> Files {
    let entity = |number| match number {
        0 => "type: 'gate'".into(),
        1..=MOVERS => "components: { sprite: {}, motion: { velocity: [9, 3] } }".into(),
        _ => format!("components: {{ sprite: {{}}, health: {{}}, transform: {{ position: [{number}, 0] }} }}"),
    };
    crowd(1 + MOVERS + idle, entity, &SHARED)
}

fn bytes(idle: usize) {
    let mut party = Party::new(&world(idle));
    let joining = party.join().run(130).network.bytes_to_guests();
    let running = party.run(100).network.bytes_to_guests() - joining;
    assert_eq!(party.game(1).world().entity_count(), party.game(0).world().entity_count());
    println!(
        "{MOVERS} moving and {idle} idle entities: {} bytes to a guest in a tick, and {} more on joining",
        running / 100,
        joining - running * 13 / 10
    );
}

/// Each guest walks a hero of its own.
fn tick_of_host(guests: usize, idle: usize) -> Duration {
    let plain = |game| Recording::new(game, Saves::default(), Playtest::default(), RecordingLevel::Nothing);
    let (link, mut run) = (UdpHost::new(([127, 0, 0, 1], 0).into(), "").unwrap(), plain(start(&world(idle))));
    let (address, program) = (link.address().unwrap(), run.game().program().clone());
    let mut host = NetSession::Host(Box::new(Host::new(link, run.game_mut())));
    let mut walk = InputChange::default();
    walk.press.push("right".into());
    let guest = |_| {
        (
            NetSession::Guest(Box::new(Guest::new(UdpGuest::new(address, "").unwrap(), &program))),
            plain(Game::replica(&program)),
        )
    };
    let mut guests: Vec<_> = (0..guests).map(guest).collect();
    for (_, run) in &mut guests {
        run.game_mut().input(&walk);
    }
    let tick = |_| {
        for (session, run) in &mut guests {
            NetSession::step(Some(session), run);
        }
        std::thread::sleep(Duration::from_millis(8));
        timed(|| NetSession::step(Some(&mut host), &mut run))
    };
    let times: Vec<_> = (0..400).map(tick).collect();
    let known = |run: &Recording| synced(&run.game().dump(), &program).len();
    assert!(guests.iter().all(|(session, guest)| session.disconnect_reason().is_none() && known(guest) == known(&run)));
    median(times[200..].iter().copied())
}

pub fn run() {
    bytes(100);
    bytes(10_000);
    let crowded = tick_of_host(32, 10_000);
    report("a host's tick with 32 guests and 10,000 idle", crowded, "100 idle", tick_of_host(32, 100));
    report("a host's tick with 32 guests and 10,000 idle", crowded, "no guests", tick_of_host(0, 10_000));
}
