//! Paths, lines of sight and visible cells.

use weft_engine::features::navigation::{NavAgent, Navigation};
use weft_engine::prelude::*;

use crate::support::{Play, files, maze};

/// Plays a tick in which the entity `asker` runs `code`. `path` gives the rounded corners of a way.
fn asking(rows: &[&str], entities: &str, code: &str) -> Play {
    let script = format!(
        "fn path(from, to, size) {{
            let corners = find_path(from, to, size);
            if corners == () {{ return \"none\"; }}
            let text = \"\";
            for corner in corners {{ text += `${{to_int(round(corner.x))}},${{to_int(round(corner.y))}} `; }}
            text.trim();
            text
        }}
        fn on_tick() {{ {code} }}"
    );
    let entities = format!("{{ id: 'asker', components: {{ transform: {{}}, asker: {{}} }} }}, {entities}");
    let more = [("components/asker.json", "{}"), ("components/asker.rhai", &script)];
    let mut files = maze(rows, 0.0, &entities, &more);
    // The asker may write to its children.
    let world = files
        .get("worlds/level.json")
        .unwrap()
        .text()
        .unwrap()
        .replace("id: 'walls',", "id: 'walls', parent: 'asker',");
    files.set("worlds/level.json", &world);
    let mut play = Play::with(&Engine::new(|_| {}), files);
    play.run(1);
    play
}

fn wall(id: &str, [x, y]: [f32; 2], [width, height]: [f32; 2], more: &str) -> String {
    format!(
        "{{ id: '{id}', parent: 'asker', components: {{ transform: {{ position: [{x}, {y}] }},
            collider: {{ size: [{width}, {height}], {more} }} }} }},"
    )
}

const BEND: [&str; 5] = ["#######", "#  #  #", "## # ##", "##   ##", "#######"];

#[test]
fn a_corridor_takes_an_agent_of_exactly_its_width_and_no_wider() {
    let code = "for size in [8, 16, 16.5, vec2(4, 17)] { log(path(vec2(24, 24), vec2(88, 24), size)); }";
    assert_eq!(
        asking(&BEND, "", code).log(),
        ["37,27 43,53 69,53 75,27 88,24", "40,24 40,56 72,56 72,24 88,24", "none", "none"]
    );
}

#[test]
fn a_world_with_no_walls_or_only_colliders_has_paths() {
    let code = "log(path(vec2(-500, 0), vec2(9000, -10), 10));";
    assert_eq!(asking(&[], "", code).log(), ["9000,-10"]);
    assert_eq!(asking(&[], &wall("w", [0.0, 30.0], [20.0, 100.0], ""), code).log(), ["-16,-26 16,-26 9000,-10"]);
}

#[test]
fn only_what_is_solid_and_fixed_is_a_wall() {
    let code = "log(clear_until(vec2(-100, 0), vec2(100, 0), 10).x < 0);";
    for (more, blocks) in [
        ("", true),
        ("}, body: { kind: 'static'", true),
        ("sensor: true", false),
        ("one_way: true", false),
        ("enabled: false", false),
        ("meets: ['ghosts']", false),
        ("}, body: { kind: 'dynamic'", false),
        ("}, motion: { spin: 1", false),
    ] {
        assert_eq!(asking(&[], &wall("w", [0.0; 2], [20.0; 2], more), code).log(), [blocks.to_string()], "{more}");
    }
}

#[test]
fn a_path_follows_edits_that_the_same_handler_has_made() {
    let code = "let walls = entity(\"walls\"); let gate = entity(\"gate\");
        let ask = || log(find_path(vec2(24, 24), vec2(88, 24), 8) != ());
        ask.call();
        gate.collider.enabled = false; ask.call();
        walls.set_tile(3, 3, \"0,0\"); ask.call();
        walls.set_tile(3, 1, ()); ask.call();
        gate.collider.enabled = true; gate.transform.position = vec2(56, 24); ask.call();
        gate.remove(\"collider\"); ask.call();";
    let mut play = asking(&BEND, &wall("gate", [56.0, 56.0], [4.0, 16.0], ""), code);
    assert_eq!(play.log(), ["false", "true", "false", "true", "false", "true"]);
}

#[test]
fn a_gap_between_layers_of_different_grids_is_measured_exactly() {
    // The second layer's solid cell spans x from 27 to 51, and the room's wall ends at 16.
    let other = "{ id: 'other', components: { transform: { position: [27, 37], scale: [1.5, 1.5] },
        tilemap: { tilesets: ['assets/a.tileset.json'], cells: { '0,0': '0,0' } } } }";
    let rows = ["####", "#  #", "#  #", "#  #", "#  #", "#  #", "####"];
    let code = "for size in [11, 12] { log(path(vec2(32, 24), vec2(32, 84), size)); }";
    assert_eq!(asking(&rows, other, code).log(), ["22,32 22,66 32,84", "none"]);
}

#[test]
fn a_goal_in_a_wall_is_approached_by_steps_and_one_in_a_collider_by_a_path_too() {
    let code = "log(path(vec2(-100, 0), vec2(-5, 0), 10)); log(round(path_step(vec2(-100, 0), vec2(-5, 0), 10).x));";
    assert_eq!(asking(&[], &wall("chest", [0.0; 2], [40.0; 2], ""), code).log(), ["-25,0", "-25.0"]);
}

#[test]
fn sight_passes_no_wall_and_no_seam_between_two() {
    let code = "for to in [vec2(24, 8), vec2(40, 24), vec2(16, 40), vec2(16, 16), vec2(8, 40)] { log(line_of_sight(vec2(24, 8), to)); }
        log(line_of_sight(vec2(24, 8), vec2(8, 24))); log(can_see(())); log(can_see(entity(\"w\"))); log(can_see(entity(\"w\"), 90));";
    let seen = asking(&["# ", " #"], &wall("w", [-100.0, -1.0], [20.0; 2], ""), code).log();
    assert_eq!(seen, ["true", "false", "false", "true", "false", "false", "false", "true", "false"]);
}

#[test]
fn the_visible_cells_are_a_room_its_walls_and_what_shows_through_a_door() {
    let rows = ["#########", "#   #   #", "#       #", "#   #   #", "#########"];
    let code = "let seen = entity(\"walls\").visible_cells(vec2(24, 40), 200);
        for y in 0..5 { let row = \"\"; for x in 0..10 { row += if vec2(x, y) in seen { \"o\" } else { \".\" }; } log(row); }
        log(entity(\"walls\").visible_cells(vec2(24, 40), 16).len);";
    assert_eq!(
        asking(&rows, "", code).log(),
        ["ooooo.....", "ooooo...o.", "ooooooooo.", "ooooo...o.", "ooooo.....", "5"]
    );
}

#[test]
fn bad_arguments_fail_with_their_cause_and_far_points_answer() {
    for (code, cause) in [
        ("find_path(vec2(0, 0), vec2(9, 9), -1)", "a size goes from 0 to 2048 px"),
        ("find_path(vec2(0, 0), vec2(9, 9), 1e9)", "a size goes from 0 to 2048 px"),
        ("entity(\"walls\").visible_cells(vec2(0, 0), 1e30)", "spans more than 66000 cells"),
        ("this.visible_cells(vec2(0, 0), 10)", "tilemap"),
        ("walk(vec2(1, 0))", "walker"),
    ] {
        let faults = asking(&BEND, "", &format!("{code};")).faults();
        assert!(faults.len() == 1 && faults[0].contains(cause), "{code}: {faults:?}");
    }
    let code = "for far in [1e6, 3e38] { let to = vec2(far, 30);
        log(find_path(vec2(-far, 30), to, 8) != ()); line_of_sight(to, -to); clear_until(to, vec2(24, 24)); }";
    assert_eq!(asking(&BEND, "", code).log()[0], "true");
}

#[test]
fn a_very_wide_world_is_searched_only_near_the_way_and_up_to_a_limit() {
    let walls =
        [wall("near", [0.0; 2], [20.0, 200.0], ""), wall("far", [60_000.0, 0.0], [20.0, 120_000.0], "")].concat();
    let mut play = asking(&[], &walls, "log(path(vec2(-50, 10), vec2(50, 10), 10));");
    assert_eq!(play.log(), ["-16,106 16,106 50,10"]);
    assert!(play.game().resource::<Navigation>().unwrap().stats().chunks_built < 400, "of 110,000");
    assert_eq!(asking(&[], &walls, "log(path(vec2(-50, 10), vec2(55000, 10), 10));").log(), ["none"]);
}

#[test]
fn an_edit_rebuilds_only_the_chunks_around_it_and_keeps_the_searches_elsewhere() {
    let row = format!("#{}#", " ".repeat(158));
    let (edge, split) = ("#".repeat(160), format!("#   #{}#", " ".repeat(154)));
    let code = "if tick() == 3 { entity(\"walls\").set_tile(120, 1, \"0,0\"); }
        path_step(vec2(24, 24), vec2(100, 24), 8); clear_until(vec2(24, 40), vec2(2500, 40), 8);";
    let mut play = asking(&[&edge, &split, &row, &edge], "", code);
    let stats = |play: &Play| play.game().resource::<Navigation>().unwrap().stats();
    let before = stats(&play);
    let after = stats(play.run(5));
    assert_eq!((before.searches, after.searches, after.chunks_built - before.chunks_built), (1, 1, 1));
}

/// Runs `check` as a system, in a world of its own for each seed.
fn for_each_seed(seeds: u64, check: fn(&mut Context<'_>)) {
    let engine = Engine::new(move |registry| {
        registry.system("check", check);
    });
    let mut play = Play::with(&engine, files(&[("worlds/level.json", "{}")]));
    for _ in 0..seeds {
        play.run(1);
    }
}

/// Replaces the world's colliders with random ones around the origin, where four chunks meet.
fn scatter(context: &mut Context<'_>, random: &mut fastrand::Rng, is_turned: bool) -> Vec<Rect> {
    for entity in Vec::from_iter(context.world.iter::<&Collider>().map(|(entity, _)| entity)) {
        context.world.despawn(entity);
    }
    let mut place = |_| {
        let mut collider = Collider::default();
        let min = Vec2::new(random.i32(-90..60) as f32, random.i32(-90..60) as f32);
        let size = [random.i32(2..70) as f32, random.i32(2..12) as f32];
        collider.size = if random.bool() { size.into() } else { Vec2::new(size[1], size[0]) };
        let area = Rect { min, max: min + collider.size };
        let mut transform = Transform::at(area.center());
        if is_turned {
            transform.rotation = random.f32() * 360.0;
            collider.shape = [Shape::Box, Shape::Capsule, Shape::Circle][random.usize(..3)];
            collider.radius = size[1];
        }
        let entity = context.world.spawn();
        context.world.insert(entity, transform);
        context.world.insert(entity, collider);
        area
    };
    (0..30).map(&mut place).collect()
}

fn random_point(random: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(random.i32(-110..110) as f32, random.i32(-110..110) as f32)
}

/// Points along a way, less than a pixel apart.
fn along(from: Vec2, corners: &[Vec2]) -> Vec<Vec2> {
    let starts = std::iter::once(&from).chain(corners);
    let leg = |(start, end): (&Vec2, &Vec2)| {
        let steps = start.distance(*end) as usize + 1;
        Vec::from_iter((0..=steps).map(|step| start.lerp(*end, step as f32 / steps as f32)))
    };
    starts.zip(corners).flat_map(leg).collect()
}

#[test]
fn among_random_boxes_a_path_exists_exactly_where_a_flood_by_pixels_finds_one() {
    const REACH: i32 = 140;
    for_each_seed(25, |context| {
        let seed = context.played_ticks();
        let mut random = fastrand::Rng::with_seed(seed);
        let half = Vec2::new(random.i32(1..6) as f32, random.i32(1..6) as f32);
        let walls = scatter(context, &mut random, false);
        let is_free = |point: Vec2| !walls.iter().any(|wall| wall.grown(half - 0.06).contains(point));
        let goal = std::iter::repeat_with(|| random_point(&mut random)).find(|point| is_free(*point)).unwrap();
        let slot = |point: Vec2| ((point.y as i32 + REACH) * (2 * REACH + 1) + point.x as i32 + REACH) as usize;
        let mut steps = vec![None; slot(Vec2::splat(REACH as f32)) + 1];
        steps[slot(goal)] = Some(0.0);
        let mut pending = std::collections::VecDeque::from([goal]);
        while let Some(point) = pending.pop_front() {
            for next in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|step| point + step) {
                if next.abs().max_element() <= REACH as f32 && steps[slot(next)].is_none() && is_free(next) {
                    steps[slot(next)] = steps[slot(point)].map(|count: f32| count + 1.0);
                    pending.push_back(next);
                }
            }
        }
        for start in std::iter::repeat_with(|| random_point(&mut random)).filter(|point| is_free(*point)).take(30) {
            let path = Navigation::with(context, &NavAgent::of_size(half * 2.0), |way| way.find_path(start, goal));
            assert_eq!(path.is_some(), steps[slot(start)].is_some(), "seed {seed}: {start} to {goal}");
            let Some((path, by_pixels)) = path.zip(steps[slot(start)]) else { continue };
            let points = along(start, &path);
            assert!(points.iter().all(|point| is_free(*point)), "seed {seed}: {start} by {path:?}");
            let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            assert!(path.last() == Some(&goal) && length <= by_pixels + 32.0, "seed {seed}: {start} by {path:?}");
        }
    });
}

#[test]
fn among_turned_and_round_shapes_steps_lead_to_the_goal_and_no_cache_changes_an_answer() {
    for_each_seed(25, |context| {
        let seed = context.played_ticks();
        let mut random = fastrand::Rng::with_seed(seed);
        scatter(context, &mut random, true);
        let agent = NavAgent::of_size(Vec2::splat(6.0));
        let goal = random_point(&mut random);
        for _ in 0..8 {
            let start = random_point(&mut random);
            let ask = |context: &mut Context<'_>| {
                Navigation::with(context, &agent, |way| (way.find_path(start, goal), way.searched()))
            };
            let answer = ask(context);
            let warm = context.resources_mut().take::<Navigation>();
            assert_eq!(ask(context), answer, "seed {seed}");
            context.resources_mut().put(warm);
            let Some(path) = answer.0 else { continue };
            let mut at = start;
            Navigation::with(context, &agent, |way| {
                for _ in 0..600 {
                    at = at.move_towards(way.next_corner(at, goal).unwrap().0, 2.0);
                }
            });
            assert!(
                at.distance(path[path.len() - 1]) < 0.1,
                "seed {seed}: from {start} stuck at {at}, not by {path:?}"
            );
        }
    });
}

#[test]
fn a_path_among_turned_shapes_touches_none_of_them_as_physics_sees_it() {
    for_each_seed(30, |context| {
        // Physics sees the colliders in the tick after they are placed.
        let mut random = fastrand::Rng::with_seed(context.played_ticks());
        if context.world.iter::<&Collider>().next().is_some() {
            let is_free = |context: &Context<'_>, point, side| {
                context.in_box(Rect::centered(point, Vec2::splat(side))).is_empty()
            };
            let ends: Vec<_> =
                (0..20).map(|_| random_point(&mut random)).filter(|end| is_free(context, *end, 8.0)).collect();
            for pair in ends.windows(2) {
                let agent = NavAgent::of_size(Vec2::splat(8.0));
                let path = Navigation::with(context, &agent, |way| way.find_path(pair[0], pair[1])).unwrap_or_default();
                assert!(
                    along(pair[0], &path).into_iter().all(|point| is_free(context, point, 7.6)),
                    "{pair:?}: {path:?}"
                );
            }
        }
        scatter(context, &mut random, true);
    });
}
