//! The Help menu and the manual's tab.

use crate::support::{EditorWindow, repository};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn each_panel_leads_to_a_heading_that_exists() {
    // The match in this file has no default arm, so it names a section for every panel.
    let source = read("editor/src/workspace/help.rs");
    let addresses = Vec::from_iter(source.split('"').filter_map(|text| text.split_once(".md#")));
    assert!(addresses.len() > 12 && !source.contains("_ =>"));
    for (page, anchor) in addresses.into_iter().filter(|(_, anchor)| !anchor.starts_with('{')) {
        let text = read(&format!("docs/{page}.md"));
        let headings = text
            .lines()
            .filter_map(|line| line.trim_start_matches('#').strip_prefix(' ').filter(|_| line.starts_with('#')));
        let mut anchors =
            headings.map(|heading| heading.to_lowercase().replace(' ', "-").replace(['?', ',', '\''], ""));
        assert!(anchors.any(|known| known == anchor), "{page}.md#{anchor}");
    }
}

#[test]
fn f1_opens_the_section_of_the_panel_that_was_last_used() {
    let mut window =
        EditorWindow::open(&[("worlds/level.json", "{ entities: [{ id: 'a', components: { patrol: {} } }] }")]);
    assert!(window.click_world([500.0, 50.0]).key("F1").shows("Section: The viewport"));
    assert!(window.click("TreeItem:a").key("F1").shows("Section: The other panels"));
    assert!(window.command("Show the timeline").key("F1").shows("Section: The timeline"));
    assert!(window.command("patrol").click("Help menu").click("Help on this panel").shows("Section: patrol"));
    assert!(window.shows("turns_at_ledges") && window.shows("Walks to and fro"));
}

#[test]
fn a_components_heading_and_its_page_lead_to_its_entry() {
    let mut window =
        EditorWindow::open(&[("worlds/level.json", "{ entities: [{ id: 'a', components: { fade: {} } }] }")]);
    window.click("TreeItem:a").right_click("fade section").click("Read about it in the manual");
    assert!(window.shows("Section: fade"));
    assert!(window.command("joint component").click("Read about joint in the manual").shows("Section: joint"));
}

#[test]
fn links_the_search_back_and_forward_lead_through_the_pages() {
    let mut window = EditorWindow::open(&[]);
    window.command("Keyboard shortcuts");
    assert!(window.shows("Ctrl+Shift+N") && window.shows("New component"));
    assert!(window.click("Link:the tile tools").shows("Section: Painting"));
    window
        .fill_without_enter("Search the manual", "AFTER leaving ledge")
        .click("ListItem:Components and systems › platformer");
    assert!(window.shows("Section: platformer") && window.shows("coyote_time"));
    assert_eq!(window.click("Back").value("Search the manual"), "AFTER leaving ledge");
    assert!(window.fill_without_enter("Search the manual", "zzzz").shows("No passage"));
    assert!(window.key("Escape").shows("Section: Painting"));
    assert!(window.click("Back").shows("Section: Keyboard shortcuts"));
    assert!(window.click("Forward").shows("Section: Painting"));
    assert!(window.command("About Weft").shows(env!("CARGO_PKG_VERSION")));
}

#[test]
fn each_page_and_picture_of_the_docs_is_built_in() {
    let mut window = EditorWindow::open(&[]);
    window.key("F1");
    let book = read("editor/src/panels/manual/book.rs");
    for entry in walkdir::WalkDir::new(repository().join("docs")).into_iter().flatten() {
        let name = entry.file_name().to_str().unwrap();
        if name.ends_with(".md") {
            let text = read(&format!("docs/{name}"));
            let title = text.lines().next().unwrap().trim_start_matches("# ");
            assert!(window.choose("Page of the manual", title).shows(&format!("Section: {title}")), "{name}");
        } else if name.ends_with(".png") {
            assert!(book.contains(&format!("\"images/{name}\"")), "{name}");
        }
    }
    window.point(egui::pos2(1000.0, 2.0)).frames(120);
    assert!(!window.harness.ctx.has_requested_repaint(), "{:?}", window.harness.ctx.repaint_causes());
}
