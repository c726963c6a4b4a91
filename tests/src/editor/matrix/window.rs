//! A panel or the game over the whole window, and the window's own size.

use egui::{Key, Pos2, Rect, Vec2, ViewportCommand, ViewportId, ViewportInfo, pos2, vec2};
use egui_kittest::kittest::{By, Queryable};

use super::{bestiary, coins};
use crate::support::EditorWindow;

fn shows_all_panels(window: &EditorWindow) -> bool {
    window.shows("Filter entities") && window.shows("Matrix grid") && !window.shows("Back to all panels")
}

#[test]
fn the_matrix_fills_the_window_and_comes_back_by_key_button_and_double_click() {
    let mut window = bestiary();
    let docked = window.size_of("Matrix grid");
    let ways: [fn(&mut EditorWindow) -> &mut EditorWindow; 3] =
        [|window| window.key("Ctrl+M"), |window| window.key("F11"), |window| window.double_click("Tab:Matrix")];
    for way in ways {
        assert!(way(&mut window).size_of("Matrix grid").x > 1990.0 && !window.shows("Viewport of level"));
        assert!(shows_all_panels(way(&mut window)));
    }
    window.click("Fill the window with Matrix").click("pot loot.coins").enter("3");
    assert!(!window.click("Tab:Problems").shows("Matrix grid") && !shows_all_panels(window.click("Tab:Matrix")));
    assert_eq!(window.click("Back to all panels").size_of("Matrix grid"), docked);
    assert_eq!(coins(&window), ["30", "30", "3"]);
    assert!(shows_all_panels(window.key("Ctrl+M").command("Show the inspector")), "another panel was asked for");
}

#[test]
fn a_world_that_is_closed_while_it_fills_the_window_gives_way_to_the_next() {
    let mut window = EditorWindow::open(&[("worlds/cave.json", "{}")]);
    window.command("level").command("cave").key("F11");
    assert!(window.size_of("Viewport of cave").x > 1990.0);
    assert!(window.command("level").size_of("Viewport of level").x > 1990.0);
    let tab = window.harness.get(By::new().role(egui::accesskit::Role::Tab).label_contains("level")).rect().center();
    assert!(window.click_at(tab, egui::PointerButton::Middle).size_of("Viewport of cave").x > 1990.0);
    assert!(window.key("F11").shows("Filter entities"));
}

#[test]
fn the_game_fills_the_window_with_the_keyboard_and_stop_brings_the_layout_back() {
    let hero = "{ entities: [{ id: 'hero', components: { topdown: {} } }] }";
    let mut window =
        EditorWindow::open(&[("worlds/level.json", hero), ("entities/pot.json", "{ components: { health: {} } }")]);
    let walk = |window: &mut EditorWindow| {
        let x = |window: &EditorWindow| {
            let world = window.game().world();
            world.get::<weft_engine::prelude::Transform>(world.find("hero").unwrap()).unwrap().position.x
        };
        let before = x(window);
        x(window.set_key(Key::ArrowRight, true).frames(20).set_key(Key::ArrowRight, false).frames(20)) - before
    };
    assert_eq!(window.key("F5 F11").size_of("Game"), vec2(2000.0, 1600.0));
    assert!(walk(&mut window) > 5.0 && !window.shows("File menu"));
    assert!(shows_all_panels(window.click("Back to all panels")) && walk(&mut window) > 5.0);
    assert!(shows_all_panels(window.key("F11").click("Stop")));

    assert!(!window.key("Ctrl+F5 Ctrl+F5").shows("File menu") && walk(&mut window) > 5.0);
    assert!(shows_all_panels(window.key("F8")));
    assert!(window.key("Ctrl+M F5").shows("Filter entities"), "the game must be in sight");
    assert!(window.key("F8").size_of("Matrix grid").x > 1990.0);
}

fn info(window: &mut EditorWindow) -> &mut ViewportInfo {
    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default()
}

/// Tells the editor the size of its screen. Returns the size, position and maximised state that it asks for.
fn placement_on(window: &mut EditorWindow, screen: [f32; 2]) -> (Vec2, Pos2, bool) {
    info(window).monitor_size = Some(screen.into());
    let mut placement = (Vec2::ZERO, Pos2::ZERO, false);
    for _ in 0..3 {
        for command in &window.frames(1).harness.output().viewport_output[&ViewportId::ROOT].commands {
            match command {
                ViewportCommand::InnerSize(size) => placement.0 = *size,
                ViewportCommand::OuterPosition(position) => placement.1 = *position,
                ViewportCommand::Maximized(is_maximized) => placement.2 = *is_maximized,
                _ => {}
            }
        }
    }
    placement
}

/// Moves the window as a person would, and starts the editor again.
fn moved(mut window: EditorWindow, position: Pos2, size: Vec2) -> EditorWindow {
    info(&mut window).outer_rect = Some(Rect::from_min_size(position, size));
    window.resize(size.into()).frames(40);
    window.restart()
}

#[test]
fn the_first_window_fits_the_screen() {
    assert_eq!(placement_on(&mut bestiary(), [1280.0, 720.0]), (vec2(1152.0, 648.0), pos2(64.0, 36.0), true));
    assert_eq!(placement_on(&mut bestiary(), [1920.0, 1080.0]), (vec2(1440.0, 880.0), pos2(240.0, 100.0), false));
}

#[test]
fn the_windows_place_is_remembered_and_brought_onto_a_smaller_screen() {
    const LARGE: [f32; 2] = [1920.0, 1080.0];
    let (position, size) = (pos2(800.0, 300.0), vec2(1000.0, 640.0));
    let mut window = bestiary();
    placement_on(&mut window, LARGE);
    let mut window = moved(window, position, size);
    assert_eq!(placement_on(&mut window, LARGE), (size, position, false));

    info(&mut window).maximized = Some(true);
    let mut window = moved(window, Pos2::ZERO, LARGE.into());
    assert_eq!(placement_on(&mut window, LARGE), (size, position, true), "it keeps the size to go back to");

    let mut window = moved(window, position, size);
    assert_eq!(placement_on(&mut window, [1280.0, 720.0]), (size, pos2(140.0, 40.0), false));
    let mut window = moved(window, position, vec2(1800.0, 1000.0));
    assert_eq!(placement_on(&mut window, [1280.0, 720.0]), (vec2(1152.0, 648.0), pos2(64.0, 36.0), true));
}
