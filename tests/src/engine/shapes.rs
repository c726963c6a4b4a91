//! Lines, polygons and trails, by the triangles that they put into the draw list.

use weft_engine::content::{Playtest, ProjectFile};
use weft_engine::draw::{Blend, MeshVertex};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel, RenderOptions};

use super::drawing::{BLUE, RED, draw, png};
use crate::support::{Party, Play, files};

type Triangles = Vec<[MeshVertex; 3]>;

fn triangles_with(game: &Game, options: &RenderOptions<'_>) -> Triangles {
    let mut triangles = Vec::new();
    for (_, item) in game.render(options).passes.iter().flat_map(|pass| &pass.items) {
        let Primitive::Mesh(mesh) = &item.primitive else { continue };
        let placed =
            |vertex: MeshVertex| MeshVertex { position: item.placement.transform_point2(vertex.position), ..vertex };
        triangles.extend(mesh.vertices.as_chunks::<3>().0.iter().map(|corners| corners.map(placed)));
    }
    triangles
}

fn triangles(game: &Game) -> Triangles {
    triangles_with(game, &RenderOptions::default())
}

fn shape(components: &str) -> Triangles {
    triangles(Play::world(&format!("{{ components: {{ {components} }} }}")).game())
}

/// How many triangles cover a point. It is nudged off their edges.
fn cover(triangles: &Triangles, point: [f32; 2]) -> usize {
    let point = Vec2::from(point) + Vec2::new(0.013, 0.029);
    let covers = |corners: &&[MeshVertex; 3]| {
        let turns = [0, 1, 2].map(|at| (corners[at].position - point).perp_dot(corners[(at + 1) % 3].position - point));
        turns.iter().all(|turn| *turn > 0.0) || turns.iter().all(|turn| *turn < 0.0)
    };
    triangles.iter().filter(covers).count()
}

/// The least and the greatest x, to the pixel.
fn span(triangles: &Triangles) -> [f32; 2] {
    let area = Rect::around(triangles.iter().flatten().map(|vertex| vertex.position));
    [area.min.x.round(), area.max.x.round()]
}

#[test]
fn each_kind_of_corner_and_end_covers_its_shape_once() {
    for (style, corner, tip, end, end_corner) in [
        ("join: 'round', cap: 'round'", 1, 0, 1, 0),
        ("join: 'miter', cap: 'square'", 1, 1, 1, 1),
        ("join: 'bevel', cap: 'flat'", 0, 0, 0, 0),
    ] {
        let line = shape(&format!("line: {{ points: [[20, 20], [80, 20], [80, 80], [30, 50]], width: 20, {style} }}"));
        let found = [[86.0, 14.0], [89.0, 11.0], [12.0, 20.0], [11.0, 11.0]].map(|point| cover(&line, point));
        assert_eq!(found, [corner, tip, end, end_corner], "{style}");
        for point in (0..2500).map(|step| [(step % 50 * 2) as f32, (step / 50 * 2) as f32]) {
            assert!(cover(&line, point) <= 1, "{style} at {point:?}");
        }
        assert_eq!([[75.0, 25.0], [50.0, 29.0], [50.0, 32.0]].map(|point| cover(&line, point)), [1, 1, 0]);
    }
}

#[test]
fn points_close_to_a_corner_do_not_pinch_it() {
    let line =
        shape("line: { points: [[0, 20], [74, 20], [77, 20], [80, 20], [80, 23], [80, 26], [80, 90]], width: 20 }");
    assert_eq!([[69.0, 29.0], [72.0, 28.0], [75.0, 25.0], [68.0, 32.0]].map(|point| cover(&line, point)), [1, 1, 1, 0]);
}

#[test]
fn a_line_closes_curves_tapers_and_changes_colour() {
    let closed = shape("line: { points: [[20, 20], [80, 20], [80, 80], [20, 80]], closed: true, join: 'miter' }");
    assert_eq!(
        [[20.0, 50.0], [19.0, 19.0], [21.0, 21.0], [50.0, 50.0]].map(|point| cover(&closed, point)),
        [1, 1, 1, 0]
    );
    let arc = shape("line: { points: [[0, 100], [50, 50], [100, 100]], smooth: true }");
    assert_eq!([[50.0, 50.0], [25.0, 75.0], [16.0, 66.0]].map(|point| cover(&arc, point)), [1, 0, 1]);

    let ray = shape(
        "line: { points: [[0, 50], [100, 50]], width: 20, end_width: 0, color: '#f00', end_color: '#00f', cap: 'flat' }",
    );
    assert_eq!([[10.0, 57.0], [90.0, 57.0], [90.0, 50.0]].map(|point| cover(&ray, point)), [1, 0, 1]);
    assert!(ray.iter().flatten().all(|vertex| (vertex.color.0[2] == 255) == (vertex.position.x > 50.0)));
    assert!(shape("line: { color: '#f00' }").iter().flatten().all(|vertex| vertex.color.0[..3] == [255, 0, 0]));
}

#[test]
fn a_line_ends_at_its_target_and_inherits_from_its_parent() {
    let mut play = Play::world(
        "{ id: 'post', components: { transform: { position: [-900, 50], rotation: 40 }, sprite: { color: '#fff8' } } },
         { parent: 'post', components: { line: { target: 'ball', cap: 'flat', soft_edges: false, blend: 'add' } } },
         { id: 'ball', components: { transform: { position: [100, 50] }, motion: { velocity: [60, 0] } } }",
    );
    assert_eq!(span(&triangles(play.run(10).game())), [-900.0, 110.0]);
    let frame = play.game().render(&RenderOptions::default());
    let (_, item) = &frame.passes[0].items[0];
    assert_eq!((item.blend, item.color.0[3]), (Blend::Add, 0x88));
    assert!(triangles(play.edit("worlds/level.json", "color: '#fff8'", "visible: false").game()).is_empty());
}

#[test]
fn a_concave_polygon_is_filled_in_either_winding_and_gets_a_border() {
    for points in
        ["[10, 10], [90, 10], [90, 90], [50, 30], [10, 90]", "[10, 90], [50, 30], [90, 90], [90, 10], [10, 10]"]
    {
        let plain = shape(&format!("polygon: {{ points: [{points}] }}"));
        assert_eq!(
            [[20.0, 50.0], [50.0, 50.0], [50.0, 10.1], [50.0, 8.0]].map(|point| cover(&plain, point)),
            [1, 0, 1, 0]
        );
        let bordered = shape(&format!("polygon: {{ points: [{points}], border: 6 }}"));
        assert_eq!([[8.0, 8.0], [50.0, 12.0], [50.0, 20.0]].map(|point| cover(&bordered, point)), [1, 2, 1]);
    }
}

#[test]
fn any_points_give_finite_triangles_and_a_crossed_polygon_a_warning() {
    let world = "{ entities: [{ components: { polygon: { points: [[0, 0], [9, 9], [9, 0], [0, 9]] } } }] }";
    let program = Engine::new(|_| {}).load(&files(&[("worlds/level.json", world)]));
    assert!(program.diagnostics[0].text.contains("crosses itself") && !program.has_errors());

    let mut play = Play::world(
        "{ id: 'a', components: { polygon: { border: 3 }, line: { closed: true, smooth: true } } },
         { id: 'b', components: { line: { join: 'miter', cap: 'square', width: 0, end_width: 900 } } }",
    );
    let mut random = fastrand::Rng::with_seed(5);
    let mut drawn = 0;
    for round in 0..300 {
        let mut number = || [0.0, 0.0, 1e-4, 1.0, 20.0, 20.0, 50.0, -30.0, 1e9, 3e38][random.usize(..8 + round % 3)];
        let points = Vec::from_iter((0..round % 9).map(|_| Vec2::new(number(), number()))).to_value();
        let world = play.runner.game.world_mut();
        for (id, component) in [("a", "polygon"), ("a", "line"), ("b", "line")] {
            assert!(world.set_field(world.find(id).unwrap(), component, "points", &points));
        }
        let found = triangles(play.game());
        assert!(found.iter().flatten().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()), "{points}");
        drawn += found.len();
    }
    assert!(drawn > 0);
}

#[test]
fn in_a_picture_an_image_repeats_along_a_line_and_over_a_polygon_and_a_translucent_corner_is_even() {
    let world = "{ systems: { draw: { background: '#000' } }, entities: [
        { components: { line: { points: [[0, 8], [64, 8]], width: 8, image: 'assets/a.png', cap: 'flat' } } },
        { components: { polygon: { points: [[0, 16], [64, 16], [64, 24], [0, 24]], image: 'assets/a.png', image_scale: 8 } } },
        { components: { line: { points: [[0, 40], [40, 40], [40, 80]], width: 12, color: '#ffffff80' } } }] }";
    let mut files = files(&[("worlds/level.json", world)]);
    files.insert(ProjectFile::new("assets/a.png", png(2, &[RED, BLUE])));
    let picture = draw(&Play::with(&Engine::new(|_| {}), files));
    for y in [8, 20] {
        assert_eq!([4, 12, 20, 60].map(|x| picture.pixel(x, y)), [RED, BLUE, RED, BLUE], "at {y}");
    }
    let greys = [[10, 40], [37, 42], [42, 37], [40, 60], [20, 60]].map(|[x, y]| picture.pixel(x, y)[0]);
    assert!(greys[0] > 100 && greys[..4] == [greys[0]; 4] && greys[4] == 0, "{greys:?}");
}

const COMET: &str = "{ id: 'a', components: { transform: { position: [0, 100] }, motion: { velocity: [300, 0] },
    trail: { seconds: 0.2, width: 2, soft_edges: false } } }";

#[test]
fn a_trail_is_as_long_as_its_seconds_also_between_ticks_and_fades_when_off() {
    let mut play = Play::world(COMET);
    assert_eq!(span(&triangles(play.run(30).game())), [90.0, 151.0]);
    let poses = play.game().poses();
    let options = RenderOptions { interpolation: Some((&poses, 0.4)), ..RenderOptions::default() };
    assert_eq!(span(&triangles_with(play.run(1).game(), &options)), [92.0, 153.0]);

    play.edit("worlds/level.json", "width: 2", "width: 2, emitting: false");
    let [tail, head] = span(&triangles(play.run(6).game()));
    assert!(tail == 125.0 && (155.0..=156.0).contains(&head), "{tail} {head}");
    assert!(triangles(play.run(7).game()).is_empty());
    assert_eq!(play.run(2).text("a.trail._points"), "[]");
}

#[test]
fn a_jump_leaves_a_gap_in_a_trail_and_a_teleport_or_another_world_ends_it() {
    let mut play = Play::world(COMET);
    let world = play.run(30).runner.game.world_mut();
    world.get_mut::<Transform>(world.find("a").unwrap()).unwrap().position.x = 250.0;
    let trail = triangles(play.run(4).game());
    assert_eq!([145.0, 200.0, 265.0].map(|x| cover(&trail, [x, 100.0])), [1, 0, 1]);

    for (script, far_end) in [("teleport(this, vec2(170.0, 100.0))", 151.0), ("goto_world(\"other\")", 0.0)] {
        let script = format!("fn on_pressed(msg) {{ {script}; }}");
        let more = [("components/leap.json", "{}"), ("components/leap.rhai", &script), ("worlds/other.json", "{}")];
        let mut play = Play::with_more(&COMET.replace("motion:", "leap: {}, traveller: {}, motion:"), &more);
        assert_eq!(span(&triangles(play.run(29).press("fire").run(1).game()))[1], far_end, "{script}");
        let start = play.run(1).position("a").x.round();
        assert_eq!(span(&triangles(play.run(3).game()))[0], start - 1.0, "{script}");
    }
}

#[test]
fn a_trail_lives_through_a_save_and_a_rewind_and_grows_on_a_guest() {
    let mut play = Play::world(COMET);
    let mut run =
        Recording::new(play.game().clone(), Saves::default(), Playtest::default(), RecordingLevel::Snapshots(1 << 26));
    let mut loaded = Game::load(&play.run(30).game().program().clone(), &play.game().save()).unwrap();
    loaded.step();
    for _ in 0..60 {
        run.step();
    }
    run.seek(31);
    for game in [play.run(1).game(), &loaded, run.game()] {
        assert_eq!(span(&triangles(game)), [95.0, 156.0]);
    }

    let mut party = Party::in_world(COMET, &[]);
    let [tail, head] = span(&triangles(party.join().run(40).game(1)));
    assert!((50.0..=70.0).contains(&(head - tail)), "{tail} {head}");
}

#[test]
fn only_an_editor_sees_a_sample_of_a_trail() {
    let play = Play::world("{ components: { trail: {} } }");
    let observer = Some((weft_engine::draw::ViewPose::new(Vec2::ZERO, 1.0), Vec2::splat(200.0)));
    let options = RenderOptions { observer, ..RenderOptions::default() };
    assert!(triangles_with(play.game(), &options).is_empty());
    assert!(!triangles_with(play.game(), &RenderOptions { shows_samples: true, ..options }).is_empty());
}
