//! Several seats in one game.

use weft_engine::prelude::*;

use crate::support::{Play, SHARED};

const EAR: [(&str, &str); 2] = [
    ("components/ear.json", "{}"),
    (
        "components/ear.rhai",
        "fn on_joined(msg) { log(`${this.id} joined ${msg.seat} ${seats()}`); } fn on_left(msg) { log(`${this.id} left ${msg.seat}`); }
         fn on_pressed(msg) { log(`${this.id} ${msg.action} ${msg.seat} ${held(\"up\")}`); }",
    ),
];

fn press<'a>(play: &'a mut Play, seat: u8, action: &str) -> &'a mut Play {
    play.input(|change| (change.seat, change.press) = (seat, vec![action.into()]))
}

fn presence(play: &mut Play, seat: u8, is_present: bool) -> &mut Play {
    play.input(|change| *change = InputChange::presence(seat, is_present))
}

#[test]
fn input_reaches_what_its_seat_has_and_all_below_that() {
    let mut play = Play::with_more(
        "{ id: 'plain', components: { ear: {}, topdown: {} } }, { id: 'second', components: { seat: { number: 1 } } },
         { id: 'child', parent: 'second', components: { ear: {}, topdown: {}, transform: { position: [99, 0] } } },
         { id: 'menu', components: { ear: {}, seat: { everyone: true } } }",
        &EAR,
    );
    presence(&mut play, 1, true).run(1).log();
    assert_eq!(press(&mut play, 1, "up").run(30).log(), ["child up 1 true", "menu up 1 true"]);
    assert_eq!(press(&mut play, 0, "fire").run(1).log(), ["plain fire 0 false", "menu fire 0 true"]);
    assert!(play.position("plain") == Vec2::ZERO && play.position("child").y < -50.0);
}

#[test]
fn a_rule_makes_a_hero_for_whoever_joins_in_each_world_that_lacks_one_and_it_leaves_with_them() {
    let hero = ("entities/hero.json", "{ tags: ['hero'], components: { seat: { leaves: true } } }");
    let again = "{ id: 'gate', type: 'gate' }, { components: { rules: { list: [{ on: 'pressed', do: [{ kind: 'restart' }] }] } } }";
    let mut play = Play::with_more(again, &[&SHARED[..], &[hero]].concat());
    let seats = |play: &Play| Vec::from_iter(play.game().world().iter::<&Seat>().map(|(_, seat)| seat.number));
    assert_eq!(seats(press(presence(&mut play, 1, true), 4, "up").run(2)), [1, 4]);
    assert_eq!(seats(play.tap("fire").run(2)), [1, 4]);
    assert_eq!(seats(presence(&mut play, 1, false).run(1)), [4]);
}

#[test]
fn a_covered_world_hears_who_came_and_went_when_it_runs_again_and_game_hears_it_once() {
    let pusher = "{ id: 'below', components: { ear: {}, rules: { list: [{ on: 'start', do: [{ kind: 'push', world: 'over' }] }] } } }";
    let over = "{ entities: [{ components: { timer: { seconds: 0.2 }, rules: { list: [{ on: 'timeout', do: [{ kind: 'pop' }] }] } } }] }";
    let more = [("worlds/over.json", over), ("game.json", "{ start: 'level', components: { ear: {} } }")];
    let mut play = Play::with_more(pusher, &[&EAR[..], &more].concat());
    assert_eq!(presence(play.run(2), 2, true).run(1).log(), ["game joined 2 [0, 2]"]);
    assert_eq!(presence(&mut play, 2, false).run(30).log(), ["game left 2", "below joined 2 [0]", "below left 2"]);
}

#[test]
fn a_saved_game_goes_on_with_each_seats_keys_held() {
    let mut play = Play::world("{ id: 'a', components: { seat: { number: 1, leaves: false }, topdown: {} } }");
    press(&mut play, 1, "left").run(5);
    let mut loaded = Game::load(play.game().program(), &play.game().save()).unwrap();
    for _ in 0..20 {
        loaded.step();
    }
    assert_eq!(loaded.hash(), play.run(20).game().hash());
}

#[test]
fn each_seat_sees_through_its_own_camera_and_only_its_own_screen() {
    let hero = |seat| {
        format!(
            "{{ id: 'h{seat}', components: {{ seat: {{ number: {seat} }}, camera: {{}}, transform: {{ position: [{seat}000, 0] }} }} }},
             {{ id: 'bar{seat}', parent: 'h{seat}', components: {{ screen: {{}}, sprite: {{}} }} }},"
        )
    };
    let play =
        Play::world(&format!("{}{} {{ id: 'score', components: {{ screen: {{}}, sprite: {{}} }} }}", hero(1), hero(2)));
    let seen = |seat| {
        let options = weft_engine::sim::RenderOptions { seat, ..Default::default() };
        let frame = play.game().render(&options);
        let ids = frame.passes[1].items.iter().map(|(entity, _)| play.game().world().id(*entity).unwrap());
        format!("{} {}", frame.camera.center.x, Vec::from_iter(ids).join(" "))
    };
    assert_eq!([Some(2), Some(3), None].map(seen), ["2000 bar2 score", "1000 score", "1000 bar1 bar2 score"]);
}
