//! The window speaks a designer's language: no backticks, JSON or made-up ids.

use std::collections::BTreeSet;

use egui::{PointerButton, Shape};
use weft_engine::content::is_editor_generated_id;
use weft_engine::prelude::{Engine, Files};

use crate::support::{EditorWindow, Folder, repository};

fn is_jargon(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    ["`", "{\"", "{ \"", "\":", "{}", "for people", "Play said", "logical component"]
        .iter()
        .any(|sign| text.contains(sign))
        || words.any(|word| word == "null" || is_editor_generated_id(word))
}

/// Collects the jargon in all that the window draws, whether or not that has an accessible name.
struct Reader {
    window: EditorWindow,
    jargon: BTreeSet<String>,
    text_count: usize,
}

impl Reader {
    fn new(window: EditorWindow) -> Self {
        window.harness.ctx.all_styles_mut(|style| {
            style.interaction.tooltip_delay = 0.0;
            style.interaction.show_tooltips_only_when_still = false;
        });
        Self { window, jargon: BTreeSet::new(), text_count: 0 }
    }

    fn read(&mut self) {
        let mut shapes = Vec::from_iter(self.window.harness.output().shapes.iter().map(|clipped| &clipped.shape));
        while let Some(shape) = shapes.pop() {
            match shape {
                Shape::Vec(inner) => shapes.extend(inner),
                Shape::Text(text) if is_jargon(text.galley.text()) => _ = self.jargon.insert(text.galley.text().into()),
                Shape::Text(_) => self.text_count += 1,
                _ => {}
            }
        }
    }

    /// Reads the window, and the tooltip of each thing that `step` has brought into it.
    fn after(&mut self, step: impl FnOnce(&mut EditorWindow) -> &mut EditorWindow) {
        let known = self.window.named_centers(&[]);
        step(&mut self.window).frames(20);
        self.read();
        let mut places = self.window.named_centers(&[]);
        places.retain(|place| !known.contains(place));
        places.dedup();
        for place in places {
            self.window.point(place).frames(2);
            self.read();
        }
    }

    #[track_caller]
    fn finish(self) {
        assert!(self.text_count > 1000 && self.jargon.is_empty(), "{:#?}", self.jargon);
    }
}

#[test]
fn the_panels_tooltips_and_dialogs_of_the_samples_have_no_jargon() {
    let mut reader = Reader::new(EditorWindow::on(Folder::copy_of(&repository().join("content"))));
    reader.after(|window| window.resize([1280.0, 900.0]).command("run/level world"));
    reader.after(|window| window.command("fox entity"));
    reader.after(|window| window.command("Edit its rules"));
    for panel in ["assets", "tiles", "scripts", "map of worlds", "problems", "playtests", "history", "inspector"] {
        reader.after(|window| window.command(&format!("Show the {panel}")));
    }
    for dialog in
        ["Rename", "New type", "New world", "Export for the web", "Add an asset", "Open project", "About Weft"]
    {
        reader.after(|window| window.command(dialog));
        reader.window.key("Escape");
    }
    reader.after(|window| window.command("Game settings"));
    reader.after(|window| window.command("run/level world").key("F5").frames(30).key("F9").command("fox entity"));
    for panel in ["timeline", "messages", "profiler"] {
        reader.after(|window| window.command(&format!("Show the {panel}")));
    }
    reader.finish();
}

#[test]
fn the_help_of_each_built_in_component_has_no_jargon() {
    let mut reader = Reader::new(EditorWindow::open(&[]));
    let program = Engine::new(|_| {}).load(&Files::default());
    for schema in program.schemas.iter().filter(|schema| !schema.is_private()) {
        reader
            .window
            .command(&format!("{} component", schema.name))
            .click_at(egui::pos2(900.0, 2.0), PointerButton::Middle);
        reader.read();
    }
    reader.finish();
}

#[test]
fn problems_and_refusals_name_entities_and_say_what_is_missing() {
    let level = "{ entities: [{ id: 'd3i6a8n5', type: 'lever', components: { trigger: { to: 'k1k2k3k4' }, health: { max: { a: 1 }, current: null } } }] }";
    let lever = "{ components: { health: {}, rules: { list: [{ on: 'start', do: [{ kind: 'set', field: 'health.current', value: null }] }] } } }";
    let mut reader = Reader::new(EditorWindow::open(&[("worlds/level.json", level), ("entities/lever.json", lever)]));
    reader.after(|window| window.command("Show the problems"));
    assert!(reader.window.shows("no value is chosen for 'health.current' yet"));
    assert!(reader.window.shows("'trigger.to' of 'lever' points at an entity with no name"));
    reader.after(|window| window.key("F5"));
    reader.after(|window| window.key("Ctrl+T").type_text("a:b"));
    reader.after(|window| window.key("Escape").command("lever type").command("Edit its rules"));
    reader.finish();
}
