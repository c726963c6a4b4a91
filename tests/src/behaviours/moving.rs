//! The ready-made behaviours that move an entity.

use weft_engine::features::navigation::Navigation;
use weft_engine::prelude::*;

use crate::support::{Play, maze, middle_of};

const TOPDOWN: &str = "collider: { size: [10, 10] }, topdown: {}";
const PLATFORMER: &str = "collider: { size: [12, 16] }, platformer: {}";
const BODY: &str = "collider: { size: [12, 16] }, body: {}";
const SPRITE: &str = "sprite: { size: [12, 16] }";
/// What may move when seen from above.
const FROM_ABOVE: [&str; 5] = [
    TOPDOWN,
    "collider: { size: [12, 15] }, body: {}",
    SPRITE,
    "collider: { size: [10, 10] }",
    "collider: { size: [10, 10] }, body: { kind: 'kinematic' }",
];
const GRAVITY: f32 = 980.0;

/// The entity `cat` at the letter `c` and, if there is an `h`, a bodiless `hero` there.
fn level(rows: &[&str], gravity: f32, cat: &str) -> Play {
    let mut entities =
        format!("{{ id: 'cat', components: {{ transform: {{ position: {} }}, {cat} }} }},", middle_of(rows, 'c'));
    if rows.concat().contains('h') {
        let position = middle_of(rows, 'h');
        entities +=
            format!("{{ id: 'hero', tags: ['player'], components: {{ transform: {{ position: {position} }} }} }}")
                .as_str();
    }
    Play::with(&Engine::new(|_| {}), maze(rows, gravity, &entities, &[]))
}

fn put(play: &mut Play, id: &str, position: [f32; 2]) {
    let world = play.runner.game.world_mut();
    world.get_mut::<Transform>(world.find(id).unwrap()).unwrap().position = position.into();
}

/// The box around where the cat goes in so many ticks.
fn covered(play: &mut Play, ticks: usize) -> Rect {
    let area = Rect::around(play.trace(ticks, |play| play.position("cat")));
    assert_eq!(play.faults(), [""; 0]);
    area
}

#[track_caller]
fn assert_spans(area: Rect, [min, max]: [[f32; 2]; 2], slack: f32, what: &str) {
    assert!(area.min.abs_diff_eq(min.into(), slack) && area.max.abs_diff_eq(max.into(), slack), "{what}: {area:?}");
}

#[test]
fn a_patrol_turns_at_a_wall_and_a_ledge_and_ignores_the_keys() {
    for mover in [PLATFORMER, BODY, SPRITE] {
        let mut play = level(&["#       ", "#  c    ", "#######  "], GRAVITY, &format!("{mover}, patrol: {{}}"));
        play.press("right").press("jump").run(200);
        assert_spans(covered(&mut play, 400), [[22.0, 24.0], [106.0, 24.0]], 4.0, mover);
    }
}

#[test]
fn a_patrol_climbs_slopes_stays_on_one_way_platforms_and_may_walk_off() {
    let rows = ["#         ", "# c /##---", "#######   "];
    let area = covered(&mut level(&rows, GRAVITY, &format!("{PLATFORMER}, patrol: {{ speed: 60 }}")), 600);
    assert_spans(area, [[22.0, 8.0], [154.0, 24.0]], 3.0, "slope");
    let mut play = level(&rows, GRAVITY, &format!("{PLATFORMER}, patrol: {{ turns_at_ledges: false }}"));
    assert!(play.run(120).position("cat").y > 100.0);
}

#[test]
fn a_patrol_from_above_goes_any_way_between_walls_or_within_its_range() {
    let rows = ["#########", "#       #", "#       #", "#   c   #", "#       #", "#########"];
    for mover in FROM_ABOVE {
        let span =
            |fields: &str| covered(level(&rows, 0.0, &format!("{mover}, patrol: {{ {fields} }}")).press("up"), 500);
        assert_spans(span(""), [[22.0, 56.0], [122.0, 56.0]], 3.0, mover);
        assert_spans(span("direction: [0, 1]"), [[72.0, 23.0], [72.0, 73.0]], 3.5, mover);
        assert_spans(span("range: 20, pause: 0.2"), [[52.0, 56.0], [92.0, 56.0]], 2.5, mover);
    }
}

#[test]
fn a_speed_above_the_characters_own_holds_and_a_disabled_behaviour_stops() {
    for (mover, gravity) in [(TOPDOWN, 0.0), (PLATFORMER, GRAVITY), (SPRITE, 0.0)] {
        let mut play = level(&[" c", &"#".repeat(40)], gravity, &format!("{mover}, patrol: {{ speed: 300 }}"));
        let before = play.run(10).position("cat");
        assert!((play.run(60).position("cat").x - before.x - 300.0).abs() < 1.0, "{mover}");
        play.edit("worlds/level.json", "speed: 300", "speed: 300, enabled: false").run(2);
        assert_eq!(covered(&mut play, 30).size().x, 0.0, "{mover}");
        assert!(mover != TOPDOWN || play.number("cat.topdown.speed") == 120.0);
    }
}

const WINDING: [&str; 5] = ["############", "#c   #    h#", "#### # ### #", "#      #   #", "############"];

#[test]
fn a_chase_goes_around_walls_with_whatever_moves_it() {
    let just_fitting = [
        "collider: { size: [16, 16] }, topdown: {}",
        "collider: { shape: 'circle', radius: 8 }, topdown: { speed: 400 }",
    ];
    let others = ["sprite: {}", "collider: { size: [8, 12], offset: [3, -2] }, topdown: {}"];
    for mover in FROM_ABOVE.into_iter().chain(just_fitting).chain(others) {
        let mut play = level(&WINDING, 0.0, &format!("{mover}, chase: {{}}"));
        let at = play.press("left").run(300).position("cat");
        assert!(at.distance(middle_of(&WINDING, 'h')) < 1.0, "{mover}: {at}");
        assert_eq!(play.faults(), [""; 0]);
    }
}

#[test]
fn a_chase_finds_the_end_of_random_mazes() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut grid = vec![vec![b'#'; 21]; 19];
        let mut trail = vec![[1_usize, 1]];
        while let Some(&[x, y]) = trail.last() {
            grid[y][x] = b' ';
            let mut next = vec![[x + 2, y], [x, y + 2], [x.wrapping_sub(2), y], [x, y.wrapping_sub(2)]];
            next.retain(|&[x, y]| x < 21 && y < 19 && grid[y][x] == b'#');
            match random.choice(next) {
                Some(to) => {
                    grid[(y + to[1]) / 2][(x + to[0]) / 2] = b' ';
                    trail.push(to);
                }
                None => trail.truncate(trail.len() - 1),
            }
        }
        (grid[1][1], grid[17][19]) = (b'c', b'h');
        let rows: Vec<_> = grid.iter().map(|row| std::str::from_utf8(row).unwrap()).collect();
        let side = [16, 15, 9][seed as usize % 3];
        let mut play = level(
            &rows,
            0.0,
            &format!("collider: {{ size: [{side}, {side}] }}, topdown: {{ speed: 250 }}, chase: {{}}"),
        );
        play.run(900).assert_at("cat", middle_of(&rows, 'h').into());
    }
}

#[test]
fn a_chaser_with_no_way_waits_at_the_wall_until_a_tile_is_erased() {
    let rows = ["#######", "#c #h #", "#  #  #", "#######"];
    for mover in [TOPDOWN, SPRITE] {
        let mut play = level(&rows, 0.0, &format!("{mover}, chase: {{}}"));
        assert!((40.0..48.0).contains(&covered(&mut play, 90).max.x), "{mover}");
        let world = play.runner.game.world_mut();
        world.get_mut::<Tilemap>(world.find("walls").unwrap()).unwrap().cells.set(IVec2::new(3, 2), None);
        play.run(90).assert_at("cat", middle_of(&rows, 'h').into());
    }
}

#[test]
fn a_platformer_chases_over_walls_and_gaps_and_up_and_down_but_not_into_a_pit() {
    let cat = "collider: { size: [12, 16] }, platformer: { speed: 100 }, chase: {}";
    let levels: [&[&str]; 4] = [
        &["     #            ", " c   #          h ", "#########  #######"],
        &["       h ", "     ####", "         ", " c       ", "#########"],
        &["   h  ", " -----", "      ", "c     ", "######"],
        &["#c      ", "######  ", "#       ", "#h      ", "########"],
    ];
    for rows in levels {
        level(rows, GRAVITY, cat).run(400).assert_at("cat", middle_of(rows, 'h').into());
    }
    let at = level(&[" c                  h", "####               ###"], GRAVITY, cat).run(300).position("cat");
    assert!(at.abs_diff_eq(Vec2::new(58.0, 8.0), 3.0), "{at}");
}

#[test]
fn a_platformer_chases_down_through_a_one_way_platform_and_up_a_ladder() {
    let cat =
        "collider: { size: [12, 16] }, platformer: { speed: 100, jump_height: 20, drop_through: true }, chase: {}";
    let rows = ["#c     #", "#------#", "#      #", "#    h #", "########"];
    level(&rows, GRAVITY, cat).run(200).assert_at("cat", middle_of(&rows, 'h').into());

    let rows = ["#      h #", "#### #####", "#        #", "#        #", "#        #", "#c       #", "##########"];
    let mut play = level(&rows, GRAVITY, cat);
    let ladder = "{ id: 'ladder', components: { transform: { position: [72, 56] }, collider: { size: [16, 80] }, ladder: {} } },";
    play.edit("worlds/level.json", "{ id: 'cat'", &format!("{ladder} {{ id: 'cat'"));
    play.run(300).assert_at("cat", middle_of(&rows, 'h').into());
    put(&mut play, "hero", [24.0, 88.0]);
    play.run(300).assert_at("cat", [24.0, 88.0]);
}

#[test]
fn water_slows_a_walker_and_a_blow_throws_it_back() {
    let mut play = Play::world(&format!(
        "{{ id: 'pond', components: {{ collider: {{ size: [900, 900] }}, water: {{ slowing: 0.5 }} }} }},
        {{ id: 'cat', components: {{ {TOPDOWN}, patrol: {{}} }} }}"
    ));
    let before = play.run(30).position("cat").x;
    assert!((play.run(60).position("cat").x - before - 60.0).abs() < 3.0, "{before} to {}", play.position("cat"));

    let mut play = Play::world(&format!(
        "{{ id: 'hero', tags: ['player'], components: {{ transform: {{ position: [200, 0] }} }} }},
        {{ id: 'thorn', components: {{ transform: {{ position: [60, 0] }}, collider: {{ size: [10, 10], sensor: true }}, damager: {{}} }} }},
        {{ id: 'cat', components: {{ {TOPDOWN}, chase: {{}}, health: {{ current: 9, max: 9 }}, knockback: {{}} }} }}"
    ));
    let thrown_to = play.run(27).trace(30, |play| play.position("cat").x).into_iter().fold(f32::MAX, f32::min);
    assert!(thrown_to < 12.0, "{thrown_to}");
}

#[test]
fn a_guard_patrols_until_it_sees_the_hero_and_again_once_it_has_lost_them() {
    let rows = ["##########", "# c      #", "#######  #", "#h       #", "##########"];
    let mut play = level(
        &rows,
        0.0,
        &format!("{TOPDOWN}, patrol: {{ range: 16 }}, chase: {{ sight: 100, memory: 0.5, stop_at: 20 }}"),
    );
    assert_spans(covered(&mut play, 120), [[24.0, 24.0], [56.0, 24.0]], 3.0, "the hero is behind a wall");
    put(&mut play, "hero", [130.0, 24.0]);
    assert!((play.run(120).position("cat").x - 111.0).abs() < 2.0 && play.is("cat.chase.chasing"));
    put(&mut play, "hero", [900.0, 24.0]);
    assert!(!play.run(180).is("cat.chase.chasing"));
    assert_spans(covered(&mut play, 120), [[24.0, 24.0], [56.0, 24.0]], 3.0, "the hero is gone");
}

#[test]
fn enemies_with_their_input_on_chase_the_untagged_hero_and_not_each_other() {
    let walker = |id: &str, x: i32, more: &str| {
        format!("{{ id: '{id}', components: {{ transform: {{ position: [{x}, 0] }}, {TOPDOWN}, {more} }} }},")
    };
    let mut play =
        Play::world(&[walker("hero", 0, ""), walker("a", 200, "chase: {}"), walker("b", 230, "chase: {}")].concat());
    play.run(1);
    assert!(play.number("a.walker.velocity.x") < 0.0 && play.number("b.walker.velocity.x") < 0.0);
    assert!(play.is("hero.topdown.input"));
}

#[test]
fn a_chaser_touches_the_hero_and_does_not_shove_them_along() {
    for (hero, cat, gravity) in [(TOPDOWN, TOPDOWN, 0.0), (TOPDOWN, BODY, 0.0), (PLATFORMER, PLATFORMER, GRAVITY)] {
        let entities = format!(
            "{{ id: 'hero', components: {{ transform: {{ position: [100, 8] }}, {hero}, health: {{ current: 9, max: 9 }} }} }},
            {{ id: 'cat', components: {{ transform: {{ position: [20, 8] }}, {cat}, chase: {{}}, damager: {{}} }} }}"
        );
        let mut play = Play::with(&Engine::new(|_| {}), maze(&[" ", &"#".repeat(30)], gravity, &entities, &[]));
        let at = play.run(200).position("hero");
        assert!((at.x - 100.0).abs() < 4.0 && play.number("hero.health.current") < 9.0, "{cat}: {at}");
    }
}

#[test]
fn a_hero_on_a_route_gets_the_keys_back_at_its_end() {
    let mut play = Play::world(&format!(
        "{{ id: 'hero', tags: ['player'], components: {{ {TOPDOWN}, follow_path: {{ route: [[60, 0]], repeat: 'once' }} }} }}"
    ));
    assert_eq!(play.press("down").run(25).position("hero").y, 0.0);
    assert!(play.run(60).position("hero").y > 60.0 && play.is("hero.follow_path.finished"));
}

#[test]
fn a_route_is_gone_back_and_forth_in_a_loop_or_once() {
    for mover in FROM_ABOVE {
        for (repeat, expected) in [("back_and_forth", "012101210"), ("loop", "012012012"), ("once", "012")] {
            let fields = format!("route: [[40, 0], [40, 30]], speed: 100, pause: 0.1, repeat: '{repeat}'");
            let mut play = level(&["c"], 0.0, &format!("{mover}, follow_path: {{ {fields} }}"));
            let stops = [[8.0, 8.0], [48.0, 8.0], [48.0, 38.0]].map(Vec2::from);
            let reached =
                play.trace(300, |play| stops.iter().position(|stop| stop.distance(play.position("cat")) < 0.3));
            let mut order: Vec<_> = std::iter::once(0).chain(reached.into_iter().flatten()).collect();
            order.dedup();
            let order: String = order.iter().take(9).map(usize::to_string).collect();
            assert_eq!(order, expected, "{mover}");
        }
    }
}

#[test]
fn a_platform_on_a_route_carries_its_rider_in_its_parents_axes() {
    let mut play = Play::world(
        "{ id: 'frame', components: { transform: { rotation: 180, scale: [2, 2] } } },
        { id: 'lift', parent: 'frame', components: { collider: { size: [30, 5] }, follow_path: { route: [[-50, 20]], repeat: 'once' } } },
        { id: 'rider', components: { transform: { position: [0, -13] }, collider: { size: [12, 16] }, platformer: {} } }",
    );
    play.run(150).assert_at("lift", [100.0, -40.0]);
    assert!(play.position("rider").abs_diff_eq(Vec2::new(100.0, -53.0), 2.0), "{}", play.position("rider"));
}

#[test]
fn a_coward_runs_along_a_wall_and_stops_at_a_ledge() {
    let rows = [
        "############",
        "#          #",
        "#          #",
        "#c h       #",
        "#          #",
        "#          #",
        "#          #",
        "#          #",
        "############",
    ];
    for mover in FROM_ABOVE {
        let mut play = level(&rows, 0.0, &format!("{mover}, flee: {{}}"));
        let area = covered(&mut play, 200);
        assert!(play.position("cat").distance(play.position("hero")) > 40.0 && area.min.x > 19.0, "{mover}: {area:?}");
    }
    for mover in [PLATFORMER, BODY] {
        let at = level(&["h c   ", "######"], GRAVITY, &format!("{mover}, flee: {{}}")).run(200).position("cat");
        assert!(at.abs_diff_eq(Vec2::new(91.0, 8.0), 4.0), "{mover}: {at}");
    }
    assert_eq!(covered(&mut level(&["h        c"], 0.0, "flee: {}"), 30).size(), Vec2::ZERO, "the hero is too far");
}

#[test]
fn a_wanderer_keeps_to_its_range_its_room_and_its_platform() {
    let rows = ["#############", "#           #", "#           #", "#  c        #", "#           #", "#############"];
    for mover in FROM_ABOVE {
        let area = covered(&mut level(&rows, 0.0, &format!("{mover}, wander: {{ pause: 0.1 }}")), 900);
        let allowed = Rect { min: Vec2::new(19.0, 19.0), max: Vec2::new(120.5, 77.0) };
        assert!(
            allowed.contains(area.min) && allowed.contains(area.max) && area.size().min_element() > 25.0,
            "{mover}: {area:?}"
        );
    }
    for mover in [PLATFORMER, BODY] {
        let area =
            covered(&mut level(&["  c  ", "#####"], GRAVITY, &format!("{mover}, wander: {{ pause: 0.1 }}")), 900);
        assert!(area.max.y < 9.0 && area.size().x > 40.0, "{mover}: {area:?}");
    }
}

#[test]
fn a_turret_turns_to_the_hero_and_a_character_mirrors() {
    let rows = ["h  ", "   ", "  c", "###"];
    let angle = |fields: &str| {
        level(&rows, 0.0, &format!("{SPRITE}, face: {{ {fields} }}")).run(30).number("cat.transform.rotation").round()
    };
    assert_eq!(["", "front: -90", "turn_speed: 60", "sight: 20"].map(angle), [-135.0, -45.0, -30.0, 0.0]);
    let mut play = level(&rows, GRAVITY, &format!("{SPRITE}, {PLATFORMER}, face: {{}}"));
    assert!(play.run(5).is("cat.sprite.flip_x") && play.number("cat.transform.rotation") == 0.0);
    assert!(!play.is("cat.platformer.input"), "what faces the hero is not the hero");
}

#[test]
fn two_thousand_chasers_share_one_search() {
    let chaser = |number| {
        format!(
            "{{ id: 'e{number}', components: {{ transform: {{ position: [{}, 24] }}, chase: {{}} }} }},",
            22 + number % 50
        )
    };
    let hero = format!(
        "{{ id: 'hero', tags: ['player'], components: {{ transform: {{ position: {} }} }} }}",
        middle_of(&WINDING, 'h')
    );
    let mut play = Play::with(
        &Engine::new(|_| {}),
        maze(&WINDING, 0.0, &((0..2000).map(chaser).collect::<String>() + hero.as_str()), &[]),
    );
    assert_eq!(play.run(10).game().resource::<Navigation>().unwrap().stats().searches, 1);
    assert!(play.position("e1999").y > 30.0);
}

#[test]
fn a_crowd_goes_on_alike_after_a_save_and_from_a_snapshot() {
    let behaviours =
        ["chase: {}", "chase: { sight: 60 }, patrol: {}", "flee: {}, wander: {}", "follow_path: { route: [[130, 0]] }"];
    let member = |(number, behaviour)| {
        format!(
            "{{ id: 'e{number}', components: {{ transform: {{ position: [{}, 24] }}, {TOPDOWN}, {behaviour} }} }},",
            22 + number * 14
        )
    };
    let hero = "{ id: 'hero', tags: ['player'], components: { transform: { position: [168, 24] }, wander: {} } }";
    let entities = behaviours.into_iter().enumerate().map(member).collect::<String>() + hero;
    let mut play = Play::with(&Engine::new(|_| {}), maze(&WINDING, 0.0, &entities, &[]));
    for _ in 0..4 {
        let (mut snapshot, mut loaded) = (play.run(7).clone(), play.clone());
        loaded.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
        let hashes = |play: &mut Play| play.trace(40, |play| play.game().hash());
        let expected = hashes(&mut play);
        assert_eq!((hashes(&mut snapshot), hashes(&mut loaded)), (expected.clone(), expected));
    }
}
