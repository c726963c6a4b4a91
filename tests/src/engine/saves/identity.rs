//! Progress stays with its entity, and a dead link stays dead.

use super::{on, reloaded, updated, warnings, watched, world};
use crate::support::Play;

const LEVEL: &str = "worlds/level.json";
const COIN: (&str, &str) = (
    "entities/coin.json",
    "{ tags: ['coin'], components: { persist: {}, rules: { list: [
        { on: 'pressed', if: [{ field: 'transform.position.x', value: 100 }], do: [{ kind: 'despawn' }] }] } } }",
);

fn coins(xs: &[i32]) -> String {
    Vec::from_iter(
        xs.iter().map(|x| format!("{{ type: 'coin', components: {{ transform: {{ position: [{x}, 0] }} }} }}")),
    )
    .join(", ")
}

fn coins_left(play: &Play) -> Vec<f32> {
    let world = play.game().world();
    let mut xs: Vec<_> = world.tagged("coin").map(|coin| world.global_transform(coin).position.x).collect();
    xs.sort_by(f32::total_cmp);
    xs
}

#[test]
fn the_collected_coin_stays_collected_whatever_happens_around_it() {
    let mut play = Play::with_more(&coins(&[0, 100, 200]), &[COIN]);
    play.tap("jump");
    let given_an_id =
        format!("{}, {}, {}", coins(&[0]), coins(&[108]).replacen('{', "{ id: 'a1b2c3d4',", 1), coins(&[200]));
    let cases: [(String, &[f32], usize); 7] = [
        (coins(&[50, 0, 100, 200]), &[0.0, 50.0, 200.0], 0),
        (coins(&[100, 200]), &[200.0], 0),
        (coins(&[200, 0, 100]), &[0.0, 200.0], 0),
        (format!("{{ tags: ['sign'] }}, {}", coins(&[0, 104, 200])), &[0.0, 200.0], 0),
        (given_an_id, &[0.0, 200.0], 0),
        (coins(&[0, 200]), &[0.0, 200.0], 1),
        (coins(&[0, 200, 300]), &[0.0, 200.0, 300.0], 1),
    ];
    for (entities, left, warned) in cases {
        for update in [updated, watched] {
            let mut after = update(&play, &[(LEVEL, &world(&entities))]);
            let warnings = warnings(&mut after);
            assert_eq!((&coins_left(&after)[..], warnings.len()), (left, warned), "{entities}: {warnings:?}");
            assert!(warnings.iter().all(|warning| warning.contains("@1 (coin at 100, 0)")), "{warnings:?}");
        }
    }
    let mut moved_far = updated(&play, &[(LEVEL, &world(&coins(&[0, 900, 200])))]);
    assert_eq!((coins_left(&moved_far), warnings(&mut moved_far).len()), (vec![0.0, 200.0], 1));
}

#[test]
fn a_row_that_moves_by_its_own_spacing_is_not_taken_silently_for_a_shorter_one() {
    let mut play = Play::with_more(&coins(&[0, 100, 200]), &[COIN]);
    assert_eq!(warnings(&mut updated(play.tap("jump"), &[(LEVEL, &world(&coins(&[100, 200, 300])))])).len(), 1);
}

#[test]
fn entities_with_no_id_in_two_rooms_are_told_apart_by_where_they_stand_in_the_world() {
    let room = |id, x| format!("{{ id: '{id}', components: {{ transform: {{ position: [{x}, 0] }} }} }}");
    let coin = |parent, max| {
        format!(
            "{{ type: 'coin', parent: '{parent}', components: {{ transform: {{ position: [100, 0] }}, health: {{ max: {max} }} }} }}"
        )
    };
    let level = |coins: [String; 2]| format!("{}, {}, {}", room("west", 0), room("east", 500), coins.join(", "));
    let mut play = Play::with_more(&level([coin("west", 1), coin("east", 2)]), &[COIN]);
    let east = play.game().world().find("@3").unwrap();
    play.runner.game.world_mut().despawn(east);
    let mut after = updated(&play, &[(LEVEL, &world(&level([coin("east", 3), coin("west", 4)])))]);
    assert_eq!((coins_left(&after), warnings(&mut after)), (vec![100.0], vec![]));
}

#[test]
fn an_exit_that_takes_a_collected_coins_position_in_the_file_stays() {
    let coin =
        "{ tags: ['coin'], components: { sprite: {}, rules: { list: [{ on: 'start', do: [{ kind: 'despawn' }] }] } } }";
    let exit = "{ tags: ['exit'], components: { sprite: {}, rules: {} } }";
    assert_eq!(updated(Play::world(coin).run(1), &[(LEVEL, &world(exit))]).count("exit"), 1);
}

#[test]
fn what_a_world_remembers_of_entities_with_no_id_follows_an_update_from_elsewhere() {
    let travel = |to| {
        format!(
            "{{ id: 'door', components: {{ rules: {{ list: [{}] }} }} }}",
            on("up", &format!("{{ kind: 'goto', world: '{to}' }}"))
        )
    };
    let level = |xs| format!("{}, {}", coins(xs), travel("cave"));
    let mut play = Play::with_more(&level(&[0, 100]), &[COIN, ("worlds/cave.json", &world(&travel("level")))]);
    play.tap("up");
    for update in [updated, watched] {
        let mut after = update(&play, &[(LEVEL, &world(&level(&[100, 300, 0])))]);
        assert_eq!(coins_left(after.tap("up")), [0.0, 300.0]);
    }
}

#[test]
fn a_traveller_with_no_id_replaces_its_like_and_not_what_has_its_number() {
    let rules = [
        on("up", "{ kind: 'goto', world: 'cave' }"),
        on("down", "{ kind: 'goto', world: 'level' }"),
        on("up", "{ kind: 'add', field: 'health.max' }"),
    ];
    let hero = format!(
        "{{ tags: ['hero'], components: {{ traveller: {{}}, health: {{ max: 5 }}, rules: {{ list: [{}] }} }}, children: {{ hat: {{}} }} }}",
        rules.join(", ")
    );
    let cave = "{ tags: ['exit'] }, { type: 'hero' }";
    let mut play =
        Play::with_more("{ type: 'hero' }", &[("entities/hero.json", &hero), ("worlds/cave.json", &world(cave))]);
    let state = |play: &Play| {
        let world = play.game().world();
        let max = |hero| (world.field(hero, "health", "max").unwrap().to_string(), world.children(hero).len());
        (world.tagged("hero").map(max).collect::<Vec<_>>(), play.count("exit"))
    };
    assert_eq!(state(play.tap("up")), (vec![("6".into(), 1)], 1));
    assert_eq!(reloaded(&play).game().hash(), play.game().hash());
    let update =
        [(LEVEL, &world("{}, {}, { type: 'hero' }")[..]), ("worlds/cave.json", &world(&format!("{{}}, {{}}, {cave}")))];
    for mut after in [updated(&play, &update), watched(&play, &update)] {
        assert_eq!((state(&after), warnings(&mut after)), (state(&play), vec![]));
        assert_eq!(state(after.tap("down")), (vec![("6".into(), 1)], 0));
    }
    for (home, id) in [("{ tags: ['exit'] }, { type: 'knight' }", "@1"), ("{ tags: ['exit'] }", "@0'")] {
        let mut after = updated(&play, &[(LEVEL, &world(home)), ("entities/knight.json", "{ extends: 'hero' }")]);
        assert!(after.has(id), "{home}");
        assert_eq!((state(&after), state(after.tap("down"))), (state(&play), (vec![("6".into(), 1)], 1)));
    }
}

/// A `send` with no target goes to its own entity, and one whose target is gone to nobody.
fn lever_and_wall() -> Play {
    let rules = [
        on("fire", "{ kind: 'send', message: 'damage', data: { amount: 1 }, to: 'wall' }"),
        on("up", "{ kind: 'goto', world: 'level' }"),
    ];
    Play::world(&format!(
        "{{ id: 'wall', components: {{ persist: {{}}, rules: {{ list: [{}] }} }} }},
         {{ id: 'lever', components: {{ health: {{ current: 5 }}, rules: {{ list: [{}] }} }} }}",
        on("jump", "{ kind: 'despawn' }"),
        rules.join(", ")
    ))
}

#[test]
fn a_link_to_what_is_gone_stays_dead_over_a_save_and_a_return() {
    let mut play = lever_and_wall();
    play.tap("jump");
    assert!(!play.game().save().contains("damage"), "a link that has died is no change to its rules");
    assert_eq!(reloaded(&play).tap("fire").number("lever.health.current"), 5.0);
    assert_eq!(play.tap("up").tap("fire").number("lever.health.current"), 5.0);
}

#[test]
fn an_overlay_does_not_cut_the_links_of_game_even_over_a_save() {
    let mut play = Play::new(&[
        ("game.json", "{ start: 'level', components: { quest: {} } }"),
        ("components/quest.json", "{ fields: { goal: { type: 'entity' } } }"),
        ("components/quest.rhai", r#"fn on_start(msg) { this.quest.goal = tagged("goal")[0]; push_world("menu"); }"#),
        (LEVEL, "{ entities: [{ tags: ['goal'] }] }"),
        (
            "worlds/menu.json",
            "{ entities: [{ components: { rules: { list: [{ on: 'pressed', do: [{ kind: 'pop' }] }] } } }] }",
        ),
    ]);
    play.run(2);
    for mut play in [reloaded(&play), play] {
        assert!(play.game().dump()["game"]["quest"]["goal"].is_null());
        assert_eq!(play.tap("jump").game().dump()["game"]["quest"]["goal"], "@0");
    }
}

#[test]
fn the_hash_covers_what_worlds_remember() {
    let door = format!("{{ components: {{ rules: {{ list: [{}] }} }} }}", on("up", "{ kind: 'goto', world: 'cave' }"));
    let gem =
        format!("{{ components: {{ persist: {{}}, rules: {{ list: [{}] }} }} }}", on("jump", "{ kind: 'despawn' }"));
    let play = Play::with_more(&format!("{door}, {gem}"), &[("worlds/cave.json", "{}")]);
    let [took, left, left_too] =
        ["jump", "fire", "left"].map(|action| play.clone().tap(action).tap("up").game().hash());
    assert!(took != left && left == left_too);
}
