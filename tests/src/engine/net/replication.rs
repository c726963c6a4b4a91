//! What a host tells its guests, and how they show it.

use weft_engine::content::{Playtest, ProjectFile};
use weft_engine::net::DisconnectReason;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use crate::support::{Party, crowd, repository};

/// In each tick it does one thing by chance to the world, its tree or the stack.
const CHAOS: &str = r##"fn on_tick(msg) {
    if game.fame.steps > 0 { return; }
    let all = tagged("thing");
    let one = if all.is_empty() { this } else { all[random_int(0, all.len - 1)] };
    let other = if all.is_empty() { this } else { all[random_int(0, all.len - 1)] };
    switch random_int(0, 200) {
        0 => goto_world("level"),
        1 => push_world("over"),
        2 => save("a"),
        3 => if has_save("a") { load("a") },
        4..50 => create("thing", vec2(random(0, 99), 0), #{}, one),
        50..60 => if one != this { one.despawn() },
        60..80 => if one != this && other.children.is_empty() && other != one { other.set_parent(one) },
        80..100 => if one.has("flash") { one.remove("flash") } else { one.add("flash", #{ seconds: 0.4 }) },
        100..120 => if one.has_tag("lit") { one.untag("lit") } else { one.tag("lit") },
        120..150 => one.add("fame", #{ friend: other }),
        150..170 => this.set_tile(random_int(-40, 40), 0, "0,0"),
        _ => one.add("slide", #{ by: vec2(5, 5), seconds: 0.2 }),
    }
}"##;

fn chaos() -> Party {
    let over = "{ transparent: true, entities: [{ components: { sprite: {}, timer: { seconds: 0.2 }, rules: { list: [{ on: 'timeout', do: [{ kind: 'pop' }] }] } } }] }";
    Party::in_world(
        "{ id: 'root', components: { chaos: {}, tilemap: {} } }",
        &[
            ("game.json", "{ start: 'level', components: { fame: {} } }"),
            ("components/chaos.json", "{}"),
            ("components/chaos.rhai", CHAOS),
            (
                "entities/thing.json",
                "{ tags: ['thing'], components: { sprite: {} }, children: { shadow: { components: { sprite: {} } } } }",
            ),
            ("worlds/over.json", over),
        ],
    )
}

#[test]
fn through_any_changes_losses_and_latencies_each_guest_ends_up_with_all_that_is_synced() {
    for (latency, loss) in [(0, 0.0), (3, 0.1), (9, 0.5)] {
        let mut party = chaos();
        party.network.set_quality(latency, loss);
        for round in 0..12 {
            let set_calm = |party: &mut Party, calm| {
                let world = party.game_mut(0).world_mut();
                assert!(world.set_field(world.find("game").unwrap(), "fame", "steps", &Value::Int(calm)));
            };
            if round < 3 {
                party.join();
            }
            set_calm(&mut party, 0);
            party.run(70 + latency as usize * 7);
            set_calm(&mut party, 1);
            party.run(110).assert_agreed();
        }
        assert_eq!(party.game_mut(0).take_outbox().diagnostics, []);
        assert!(party.members.iter().all(|(session, _)| session.disconnect_reason().is_none()));
    }
}

#[test]
fn an_owner_component_reaches_only_its_seat_and_changes_to_others_reach_no_one() {
    let mut party = Party::in_world("", &[]);
    party.join().join().run(5).hold(1, "fire", 1.0).run(9);
    let word =
        |party: &Party, member, component| party.game(member).world().field(party.hero(member, 1), component, "word");
    assert_eq!(
        [0, 1, 2].map(|member| word(&party, member, "purse")),
        [Some("secret1".into()), Some("secret1".into()), None]
    );
    assert_eq!(
        [0, 1, 2].map(|member| word(&party, member, "plot")),
        ["twist", "as written", "as written"].map(|word| Some(word.into()))
    );

    let hero = party.hero(0, 1);
    party.game_mut(0).world_mut().get_mut::<Seat>(hero).unwrap().number = 2;
    let has_purse = |party: &Party, member| party.game(member).dump().to_string().contains("secret1");
    assert_eq!([1, 2].map(|member| has_purse(party.run(9), member)), [false, true]);
}

#[test]
fn a_zone_hides_its_entities_and_sounds_from_those_outside() {
    let bell = "{ id: 'bell', parent: 'room', components: { timer: { seconds: 0.1, repeat: true }, rules: { list: [{ on: 'timeout', do: [{ kind: 'sound', sound: 'assets/a.wav' }] }] } } }";
    let room =
        "{ id: 'room', tags: ['room'], components: { collider: { sensor: true, offset: [100, 0], size: [80, 80] } } }";
    let game = ("game.json", "{ start: 'level', systems: { seats: { zone_tag: 'room' } } }");
    let mut party = Party::in_world(
        &format!("{room}, {bell}, {{ id: 'fan', components: {{ fame: {{ friend: 'bell' }} }} }}"),
        &[game, ("assets/a.wav", "")],
    );
    let knows = |party: &mut Party, member| {
        party.run(10).game_mut(member).take_outbox();
        let (sounds, world) = (party.run(30).game_mut(member).take_outbox().sounds.len(), party.game(member).world());
        (
            world.find("bell").is_some(),
            world.field(world.find("fan").unwrap(), "fame", "friend") != Some(Value::Null),
            sounds,
        )
    };
    party.join().join().run(5).hold(1, "right", 1.0).run(50).hold(1, "right", 0.0);
    assert_eq!([knows(&mut party, 1), knows(&mut party, 2)], [(true, true, 5), (false, false, 0)]);

    let (hero, world) = (party.hero(0, 2), party.game_mut(0).world_mut());
    world.set_parent(hero, world.find("room"));
    party.hold(1, "right", 1.0).run(50);
    assert_eq!([knows(&mut party, 1), knows(&mut party, 2)], [(false, false, 0), (true, true, 5)]);
}

#[test]
fn a_guests_hero_answers_at_once_is_never_pulled_back_and_stops_at_walls() {
    let mut party =
        Party::in_world("{ components: { transform: { position: [200, 0] }, collider: { layers: ['wall'] } } }", &[]);
    party.network.set_quality(6, 0.1);
    party.join().run(40).hold(1, "right", 1.0);
    let path: Vec<_> = (0..120).map(|_| party.run(1).position(1, 1).x).collect();
    assert!(path[0] > 0.0 && path.windows(2).all(|pair| pair[1] > pair[0] - 0.01), "{path:?}");
    assert!((party.position(1, 1).x - 168.0).abs() < 0.5 && party.position(0, 1).distance(party.position(1, 1)) < 0.1);
}

#[test]
fn the_host_can_move_and_throw_a_lent_hero_and_corrects_one_that_jumps_too_far() {
    let mut party = Party::in_world("", &[]);
    party.network.set_quality(6, 0.0);
    let put = |party: &mut Party, member, x| {
        let hero = party.hero(member, 1);
        party.game_mut(member).world_mut().get_mut::<Transform>(hero).unwrap().position.x = x;
        party.run(60);
        [0, 1].map(|member| party.position(member, 1).x.round())
    };
    party.join().run(40);
    assert_eq!(
        [put(&mut party, 0, 30.0), put(&mut party, 1, 50.0), put(&mut party, 1, 5000.0)],
        [[30.0; 2], [50.0; 2], [50.0; 2]]
    );
    let hero = party.hero(0, 1);
    party.game_mut(0).world_mut().get_mut::<Body>(hero).unwrap().velocity.x = 400.0;
    assert!(party.run(90).position(1, 1).x > 90.0 && party.position(0, 1).distance(party.position(1, 1)) < 0.1);
}

#[test]
fn a_lent_platformer_jumps_at_once_and_rides_a_lift() {
    let hero = ("entities/hero.json", "{ tags: ['hero'], components: { platformer: {}, seat: {}, authority: {} } }");
    let lift = "{ id: 'lift', components: { transform: { position: [0, 40] }, body: { kind: 'kinematic', velocity: [20, -20] }, collider: { size: [300, 32] } } }";
    let mut party = Party::in_world(lift, &[hero]);
    party.network.set_quality(6, 0.1);
    let above_lift = |party: &Party, member| {
        let world = party.game(member).world();
        party.position(member, 1) - world.global_transform(world.find("lift").unwrap()).position
    };
    let standing = above_lift(party.join().run(90), 1);
    assert!((standing.y + 32.0).abs() < 1.0, "{standing}");
    party.run(120);
    assert!(
        [0, 1].iter().all(|member| above_lift(&party, *member).distance(standing) < 1.5),
        "{}",
        above_lift(&party, 0)
    );
    assert!(above_lift(party.hold(1, "jump", 1.0).run(3), 1).y < standing.y - 10.0);
}

#[test]
fn a_remote_entity_glides_evenly_over_lost_updates() {
    let mut party = Party::in_world("{ id: 'gull', components: { motion: { velocity: [60, 0] } } }", &[]);
    party.network.set_quality(6, 0.1);
    party.join().run(200);
    let x =
        |party: &Party| party.game(1).world().global_transform(party.game(1).world().find("gull").unwrap()).position.x;
    let path: Vec<_> = (0..300).map(|_| x(party.run(1))).collect();
    let uneven = path.windows(2).filter(|pair| (pair[1] - pair[0] - 1.0).abs() > 0.01).count();
    assert!(uneven < 6, "{uneven} of the steps were uneven, with a tenth of the updates lost");
}

#[test]
fn a_reload_or_a_rewind_on_the_host_reaches_its_guests() {
    let mut party = Party::in_world("", &[]);
    let old = party.game(0).program().clone();
    let mut files = crate::support::files(&crate::support::SHARED);
    files.insert(ProjectFile::new(
        "worlds/level.json",
        "{ entities: [{ id: 'gate', type: 'gate' }, { id: 'new', components: { aura: {} } }] }",
    ));
    files.insert(ProjectFile::new(
        "components/aura.json",
        "{ sync: 'all', fields: { glow: { type: 'int', default: 7 } } }",
    ));
    party.join().run(9).hold(1, "down", 1.0).run(20).hold(1, "down", 0.0).run(20);
    party.members[0].1.patch(&old.reload(&files));
    party.run(20).assert_agreed();
    assert!(party.game(1).dump().to_string().contains(r#""aura":{"glow":7}"#));

    party.join_by(party.network.connect(), &old).run(9);
    let refusal = "the host's content differs from this one, in components/aura.json, worlds/level.json";
    let (session, _) = party.members.pop().unwrap();
    assert!(
        matches!(session.disconnect_reason(), Some(DisconnectReason::Failed(cause)) if cause.to_string() == refusal)
    );

    party.members[0].1.seek(8);
    party.members[0].1.discard_future();
    party.run(30).assert_agreed();
    assert!(party.game(1).world().find("new").is_none() && party.position(1, 1) == Vec2::ZERO);
}

#[test]
fn a_hosts_recording_plays_its_guests_again() {
    let mut party = Party::in_world("", &[]);
    party.network.set_quality(4, 0.3);
    party.join().run(30).hold(1, "up", 1.0).run(30).hold(1, "left", 0.5);
    let hero = party.hero(1, 1);
    party.game_mut(1).world_mut().get_mut::<Transform>(hero).unwrap().position.x += 9.1;
    party.run(30);
    let (program, text) =
        (party.game(0).program(), weft_engine::content::json::print(&party.members[0].1.playtest().to_value()));
    let (playtest, faults): (Playtest, _) = program.read_playtest(&ProjectFile::new("run", &text));
    let mut again = Recording::start(program, playtest, RecordingLevel::Nothing).unwrap();
    again.seek(u64::MAX);
    assert!(text.contains("places") && faults.is_empty() && again.game().hash() == party.game(0).hash(), "{text}");
}

#[test]
fn idle_entities_cost_no_bytes() {
    let [few, many] = [100, 3000].map(|count| {
        let entity = |number| {
            format!(
                "components: {{ sprite: {{}}, health: {{}}, {} }}",
                if number < 9 { "motion: { velocity: [9, 0] }" } else { "" }
            )
        };
        let mut party = Party::new(&crowd(count, entity, &[]));
        let before = party.join().run(9).network.bytes_to_guests();
        party.run(50).network.bytes_to_guests() - before
    });
    assert!(few == many && few / 50 < 200, "{few} and {many}");
}

#[test]
fn a_text_that_would_never_change_for_a_guest_is_a_warning() {
    let mut party =
        Party::in_world("{ components: { plot: {}, fame: {}, text: { text: '{plot.word} {fame.steps}' } } }", &[]);
    let faults = party.join().run(5).game_mut(0).take_outbox().diagnostics;
    assert!(faults.len() == 1 && faults[0].file == "components/plot.json", "{faults:?}");
}

#[test]
fn two_can_play_the_keep() {
    let mut files = Files::read(&repository().join("content")).unwrap();
    files.insert(ProjectFile::new(
        "game.json",
        files.get("game.json").unwrap().text().unwrap().replace("\"menu\"", "\"keep/chapel\""),
    ));
    let mut party = Party::new(&files);
    party.network.set_quality(3, 0.1);
    let start = party.join().run(40).position(1, 1);
    assert!(party.hold(1, "up", 1.0).run(20).hold(1, "up", 0.0).run(20).position(0, 1).y < start.y - 20.0);
    assert!(party.hold(1, "fire", 1.0).run(22).game(1).world().tagged("blow").count() == 1);
    assert_eq!(party.hold(1, "pause", 1.0).run(20).game(1).stack(), ["keep/chapel", "ui/pause"]);
    party.hold(1, "accept", 1.0).run(20).hold(1, "down", 1.0).run(45).hold(1, "down", 0.0).run(30);
    assert_eq!(
        (party.game(1).stack(), party.game(1).world().tagged("hero").count()),
        (vec![&"keep/courtyard".into()], 2)
    );
    assert!(
        party.position(0, 0).distance(party.position(1, 0)) < 0.1
            && party.position(0, 1).distance(party.position(1, 1)) < 0.1
    );

    let (mut guest, mut run) = party.members.pop().unwrap();
    guest.close(&mut run);
    assert_eq!(party.run(9).game(0).world().tagged("hero").count(), 1);
    assert_eq!(party.game_mut(0).take_outbox().diagnostics, []);
}
