//! Translations: their files, what a game shows, the checks, and editing them.

mod checks;
mod files;
mod playing;
mod sheets;
mod tab;

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

const EMPTY_WORLD: (&str, &str) = ("worlds/level.json", "{ entities: [] }");

fn load(entries: &[(&str, &str)]) -> Arc<Program> {
    Engine::new(|_| {}).load(&crate::support::files(&[&[EMPTY_WORLD], entries].concat()))
}

/// A world with a text for each template.
fn world_of(templates: &[&str]) -> String {
    let entity =
        |(index, text)| serde_json::json!({ "id": format!("t{index}"), "components": { "text": { "text": text } } });
    serde_json::json!({ "entities": Vec::from_iter(templates.iter().enumerate().map(entity)) }).to_string()
}

/// The bare letters of each text that is drawn.
fn shown(game: &Game) -> Vec<String> {
    let frame = game.render(&RenderOptions::default());
    let items = frame.passes.iter().flat_map(|pass| &pass.items);
    let text = |(_, item): &(Entity, Item)| match &item.primitive {
        Primitive::Text(block) => Some(str::to_owned(&block.text)),
        _ => None,
    };
    items.filter_map(text).collect()
}
