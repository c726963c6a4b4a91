//! Texts: shaping, fonts, markup, templates and typing, and what is found wrong with them before Play.

mod checks;
mod editing;
mod pictures;
mod players;
mod shaping;
mod templates;
mod typing;

use weft_engine::content::ProjectFile;
use weft_engine::draw::TextBlock;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Play, files};

const STATS: &str = "{ fields: { whole: { type: 'int', default: 1234567 }, part: { type: 'float', default: 0.125 },
    name: { type: 'text' }, tint: { type: 'color', default: '#00ff00' } } }";

/// A project with these entities, the component `stats` on `game`, two fonts, and a sheet of a red and a blue frame.
fn project(settings: &str, entities: &str, more: &[(&str, &str)]) -> Files {
    let game = format!(
        "{{ start: 'level', view: [128, 64], systems: {{ draw: {{ background: '#000' }} }},
        components: {{ stats: {{}} }}, {settings} }}"
    );
    let level = format!("{{ entities: [{entities}] }}");
    let own = [
        ("game.json", game.as_str()),
        ("worlds/level.json", &level),
        ("components/stats.json", STATS),
        ("assets/gems.sheet.json", "{ image: 'assets/gems.png', frame_size: [1, 1] }"),
    ];
    let mut files = files(&[&own, more].concat());
    files.insert(ProjectFile::new("assets/gems.png", png(2, &[RED, BLUE])));
    files.insert(ProjectFile::new("assets/wide.ttf", dejavu::sans::regular()));
    files.insert(ProjectFile::new("assets/pixel.ttf", include_bytes!("../../../content/assets/ui/pixel.ttf")));
    files
}

/// The entity `a` in the middle of the view, with this template and these other fields of `text`.
fn label(template: &str, fields: &str) -> String {
    let text = serde_json::to_string(template).unwrap();
    format!("{{ id: 'a', components: {{ transform: {{ position: [64, 32] }}, text: {{ text: {text}, {fields} }} }} }}")
}

/// Starts a project that may have warnings.
fn start(files: Files) -> Play {
    let program = Engine::new(|_| {}).load(&files);
    let game = Game::new(&program, &Start::default()).unwrap_or_else(|_| panic!("{:#?}", program.diagnostics));
    Play { runner: weft_engine::sim::Runner::new(game, Saves::default(), None), files }
}

/// The texts of a frame, in the order of drawing.
fn blocks(play: &Play) -> Vec<TextBlock> {
    let frame = play.game().render(&RenderOptions::default());
    let items = frame.passes.iter().flat_map(|pass| &pass.items);
    let block = |item: &Item| if let Primitive::Text(block) = &item.primitive { Some((**block).clone()) } else { None };
    items.filter_map(|(_, item)| block(item)).collect()
}

fn block_of(template: &str) -> TextBlock {
    blocks(&start(project("", &label(template, ""), &[]))).remove(0)
}

fn problems(files: &Files) -> Vec<String> {
    Engine::new(|_| {}).load(files).diagnostics.iter().map(ToString::to_string).collect()
}
