//! A sheet's tab, and how a game plays what it writes.

use egui::{Modifiers, PointerButton, vec2};
use serde_json::{Value as Json, json};
use weft_engine::prelude::*;

use super::{cell, project};
use crate::support::{EditorWindow, Play};

const SHEET: &str = "assets/gull.sheet.json";
const FLAP: &str = "flap: { frames: [0, 1, 2, 3], seconds: { '1': 0.5 }, messages: { '2': 'squawk' } }";

/// The tab of a sheet of four by three frames.
fn tab(animations: &str) -> EditorWindow {
    let sheet = format!("{{ image: 'assets/gull.png', frame_size: [16, 16], animations: {{ {animations} }} }}");
    let mut window = EditorWindow::on(project(&[(SHEET, &sheet)], &[("assets/gull.png", [64, 48])]));
    window.command("gull.sheet");
    window
}

fn frame(window: &EditorWindow, number: u8) -> egui::Pos2 {
    cell(window, "Sheet", [4, 3], [number % 4, number / 4])
}

fn click_frame(window: &mut EditorWindow, number: u8, modifiers: Modifiers) {
    let at = frame(window, number);
    window.hold(modifiers).click_at(at, PointerButton::Primary).hold(Modifiers::NONE);
}

fn flap(window: &mut EditorWindow) -> Json {
    window.saved(SHEET, "/animations/flap")
}

#[test]
fn frames_are_chosen_by_a_drag_by_shift_and_by_ctrl() {
    let mut window = tab("");
    assert!(window.shows("No animations yet"));
    window.drag(frame(&window, 2), frame(&window, 5)).click("New animation").enter("flap");
    assert_eq!(flap(&mut window), json!({ "frames": [2, 3, 4, 5] }));

    window.drag(frame(&window, 1), frame(&window, 9)).click("Replace");
    assert_eq!(flap(&mut window)["frames"], json!([1, 5, 9]));

    click_frame(&mut window, 8, Modifiers::NONE);
    click_frame(&mut window, 4, Modifiers::SHIFT);
    click_frame(&mut window, 6, Modifiers::COMMAND);
    click_frame(&mut window, 11, Modifiers::COMMAND);
    assert_eq!(flap(window.click("Append"))["frames"], json!([1, 5, 9, 8, 7, 5, 4, 11]));
    assert_eq!(flap(window.key("Ctrl+Z"))["frames"], json!([1, 5, 9]));
}

#[test]
fn escape_cancels_a_drag_on_the_image_and_in_the_strip() {
    let mut window = tab(FLAP);
    let before = flap(&mut window);
    click_frame(&mut window, 7, Modifiers::NONE);
    let (from, to) = (frame(&window, 0), frame(&window, 2));
    window.begin_drag(from, to).key("Escape").button(to, PointerButton::Primary, false).settle();
    assert!(window.shows("Chosen: 7"));
    let (from, to) = (window.center_of("Place 1 of the strip"), window.center_of("Place 4 of the strip"));
    window.begin_drag(from, to).key("Escape").button(to, PointerButton::Primary, false).settle();
    assert_eq!(flap(&mut window), before);
}

#[test]
fn typed_ranges_keep_times_and_messages_and_bad_ones_change_nothing() {
    let mut window = tab(FLAP);
    assert_eq!(window.value("Frames"), "0-3");
    let expected = json!({ "frames": [3, 2, 1, 7, 9, 10], "seconds": { "2": 0.5 }, "messages": { "1": "squawk" } });
    assert_eq!(flap(window.fill("Frames", "3 - 1 7,9-10")), expected);
    assert_eq!(window.value("Frames"), "3-1, 7, 9, 10");
    let numbers = [("0-3, 2, 1, 12", "There is no frame 12."), ("0-99999999999999999999", "There is no frame 999")];
    for (bad, cause) in
        ["-1", "a", "1-2-3", "1.5"].map(|bad| (bad, "is not a frame's number")).into_iter().chain(numbers)
    {
        assert!(window.fill("Frames", bad).shows(cause), "{bad}");
        assert_eq!(window.value("Frames"), bad);
        assert_eq!(flap(&mut window), expected);
    }
    assert!(window.fill("Frames", ",").shows("from 1 to 10000 frames"));
    assert!(!window.key("Escape").shows("from 1 to 10000 frames"));
    assert_eq!(window.value("Frames"), "3-1, 7, 9, 10");
    assert_eq!(flap(window.fill("Frames", "0, 12").key("Backspace Enter"))["frames"], json!([0, 1]));
}

#[test]
fn a_frame_takes_its_time_and_its_message_along_the_strip() {
    let mut window = tab(FLAP);
    window.fill("Time of place 3", "250");
    window.drag(window.center_of("Place 3 of the strip"), window.center_of("Place 1 of the strip") - vec2(20.0, 0.0));
    let moved = json!({ "frames": [2, 0, 1, 3], "seconds": { "0": 0.25, "2": 0.5 }, "messages": { "0": "squawk" } });
    assert_eq!(flap(&mut window), moved);

    window.click("Place 2 of the strip").key("Delete").click("Time the frame by the rate");
    window.choose("Send a message at the frame", "step").click("Repeat the frame").fill("Time of place 1", "100");
    assert_eq!(flap(&mut window), json!({ "frames": [2, 1, 1, 3], "messages": { "0": "squawk", "1": "step" } }));
    let settings = flap(window.fill("Rate", "4").click("Loop"));
    assert_eq!((&settings["fps"], &settings["loop"]), (&json!(4), &json!(false)));
}

#[test]
fn the_preview_holds_each_frame_for_its_time_and_is_idle_when_paused() {
    let mut window = tab(FLAP);
    let shown: Vec<_> = (0..96).map(|_| window.frames(1).shows("Preview of frame 1")).collect();
    let count = shown.iter().filter(|is_shown| **is_shown).count();
    assert!((58..=62).contains(&count), "{count} of two loops of 48 ticks");
    window.click("Pause the preview").point(egui::Pos2::ZERO).frames(120);
    let delay = window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
    assert!(delay.as_secs() > 1, "{delay:?}");
}

#[test]
fn a_grid_that_cuts_frames_off_loses_none_of_them() {
    let mut window = tab("flap: { frames: [0, 11] }");
    window.fill("sheet.margin", "2").fill("sheet.spacing", "1");
    assert!(window.shows("6 frames. Drag"));
    window.fill("sheet.frame_size.x", "500");
    assert_eq!(window.saved(SHEET, "/frame_size"), json!([62, 16]));
    assert_eq!(window.fill("sheet.margin", "4").saved(SHEET, "/frame_size"), json!([60, 16]));
    window
        .fill("Time of place 1", "30")
        .fill("sheet.margin", "0")
        .fill("sheet.spacing", "0")
        .fill("sheet.frame_size.x", "16");
    let animations = json!({ "flap": { "frames": [0, 11], "seconds": { "0": 0.03 } } });
    assert_eq!(
        window.saved(SHEET, ""),
        json!({ "image": "assets/gull.png", "frame_size": [16, 16], "animations": animations })
    );
}

#[test]
fn the_image_is_zoomed_panned_and_fitted_and_the_tab_follows_its_file() {
    let mut window = tab(FLAP);
    let (size, center) = (window.size_of("Sheet"), window.center_of("Sheet"));
    assert!(window.click("Zoom in").size_of("Sheet").x > size.x);
    let to = center + vec2(40.0, 0.0);
    window.point(center).button(center, PointerButton::Middle, true).point(center + vec2(20.0, 0.0)).point(to);
    assert!(window.button(to, PointerButton::Middle, false).settle().center_of("Sheet").x > center.x + 10.0);
    assert_eq!(window.click("Fit the image").size_of("Sheet"), size);

    assert!(!window.command("level").shows("Fit the image"));
    window.command("Show the assets").click(SHEET).click("Open the sheet");
    window.click("Rename asset assets/gull.sheet.json").key("Ctrl+A").enter("assets/tern.sheet.json");
    assert_eq!(window.value("Frames"), "0-3");
    window.click("Delete the animation").key("Enter");
    assert_eq!(window.saved("assets/tern.sheet.json", "/animations"), json!({}));
}

fn playing(sheet: &str) -> Files {
    let world = format!(
        "{{ entities: [{{ id: 'a', components: {{ sprite: {{ image: '{SHEET}' }}, animator: {{ animation: 'flap' }} }} }}] }}"
    );
    let sheet = format!("{{ image: 'assets/gull.png', {sheet} }}");
    Files::read(project(&[(SHEET, &sheet), ("worlds/level.json", &world)], &[("assets/gull.png", [64, 48])]).path())
        .unwrap()
}

#[test]
fn a_game_shows_each_frame_for_its_own_time_and_does_not_drift() {
    let sheet =
        "frame_size: [16, 16], animations: { flap: { frames: [4, 5, 6], fps: 20, seconds: { '1': 0.25, '2': 0.1 } } }";
    let shown = Play::with(&Engine::new(|_| {}), playing(sheet)).trace(24 * 200, |play| play.number("a.sprite.frame"));
    let one_loop = [[4.0; 3].as_slice(), &[5.0; 15], &[6.0; 6]].concat();
    assert_eq!(shown, one_loop.repeat(200));
}

#[test]
fn a_margin_and_a_spacing_place_the_frames_and_bad_ones_are_errors() {
    let program = Engine::new(|_| {}).load(&playing("frame_size: [18, 20], margin: 3, spacing: 2"));
    let sheet = program.sheet(SHEET).unwrap();
    assert_eq!(
        (sheet.frame_count(), sheet.frame(0).min, sheet.frame(5).max),
        (6, Vec2::splat(3.0), Vec2::new(61.0, 45.0))
    );
    for (sheet, error) in [
        ("frame_size: [16, 16], margin: 33", "leaves no room"),
        ("margin: 48", "leaves no room"),
        ("animations: { flap: { frames: [0], seconds: { '1': 1 } } }", "is not a place"),
    ] {
        let program = Engine::new(|_| {}).load(&playing(sheet));
        assert!(program.diagnostics.iter().any(|found| found.text.contains(error)), "{:?}", program.diagnostics);
        assert!(program.sheet(SHEET).unwrap().frame_count() > 0);
    }
}

#[test]
fn history_names_the_animation_and_the_change() {
    let mut window = tab(FLAP);
    window.fill("Time of place 4", "400").fill("Rate", "4").click("Loop").fill("Frames", "0-3, 2");
    window.click("Place 1 of the strip").choose("Send a message at the frame", "step").command("Show the history");
    for line in [
        "frame 3 from 100 ms to 400 ms",
        "fps 10 to 4",
        "loop off",
        "frames 0-3 to 0-3, 2",
        "frame 0 message none to step",
    ] {
        assert!(window.shows(&format!("gull flap: {line}")), "{line}");
    }
}

#[test]
fn a_new_sheet_is_cut_along_the_transparent_gutters() {
    // The image's size, the pitch of its cells, how many have a sprite, and the pixels of a cell that a sprite covers.
    let cases: [([u32; 2], [u32; 2], _, _, _); 6] = [
        ([96, 48], [24, 24], 8, 5..19, json!({ "frame_size": [24, 24] })),
        ([96, 16], [32, 16], 3, 2..15, json!({ "frame_size": [32, 16] })),
        ([128, 16], [16, 16], 6, 3..12, json!({ "frame_size": [16, 16] })),
        ([70, 34], [18, 18], 8, 0..16, json!({ "frame_size": [16, 16], "spacing": 2 })),
        ([48, 32], [48, 32], 1, 18..30, json!({ "frame_size": [48, 32] })),
        ([64, 16], [16, 16], 4, 0..16, json!({ "frame_size": [16, 16] })),
    ];
    let folder = project(&[], &[("assets/a.png", [1, 1])]);
    for (index, ([width, height], [across, down], count, covered, _)) in cases.iter().enumerate() {
        let pixel = |x: u32, y: u32| {
            let is_used = y / down * width.div_ceil(*across) + x / across < *count;
            image::Rgba(
                [255 * u8::from(is_used && covered.contains(&(x % across)) && covered.contains(&(y % down))); 4],
            )
        };
        image::RgbaImage::from_fn(*width, *height, pixel).save(folder.file(&format!("assets/s{index}.png"))).unwrap();
    }
    let mut window = EditorWindow::on(folder);
    for (index, (.., mut grid)) in cases.into_iter().enumerate() {
        let image = format!("assets/s{index}.png");
        window.command(&image).click("Cut into frames");
        grid["image"] = json!(image);
        assert_eq!(window.saved(&format!("assets/s{index}.sheet.json"), ""), grid);
    }
    assert!(window.command("Show the history").shows("Make a sheet of s0.png"));
}

#[test]
fn the_grid_has_a_line_at_each_edge_of_a_frame_until_it_is_hidden() {
    let mut window = tab("");
    let [first, second] = [0, 1].map(|number| frame(&window, number));
    let has_line_at_edge = |window: &EditorWindow, edge: u8| {
        let at = first + (second - first) * (f32::from(edge) - 0.5);
        let is_line = |rect: egui::Rect| rect.width() == 1.0 && rect.expand(1.0).contains(at);
        let mut shapes = window.harness.output().shapes.iter();
        shapes.any(|clipped| matches!(&clipped.shape, egui::Shape::Rect(shape) if is_line(shape.rect)))
    };
    assert!((0..=4).all(|edge| has_line_at_edge(&window, edge)));
    window.click("Show the image's grid");
    assert!(!(1..4).any(|edge| has_line_at_edge(&window, edge)));
}
