//! Warns of a material that has nothing to draw, as when `on` was meant to be `view`.

use std::collections::BTreeMap;

use weft_content::{Content, Diagnostic, EntityRoot, EntitySpec, WorldSpec};
use weft_data::schema::{Component as _, Value};
use weft_sim::Registry;

use super::shapes::SHAPE_NAMES;
use crate::tiles::Tilemap;
use crate::visual::particles::Particles;
use crate::visual::{Material, Sprite, Text};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.content_check(check);
}

/// Gives one warning for each place at which such a material is written, however many instances share it.
fn check(content: &Content) -> Vec<Diagnostic> {
    let own = content.component_file(Material::NAME);
    let Some(schema) = content.schemas.get(Material::NAME).filter(|_| own.is_none()) else { return Vec::new() };
    let mut idle = Vec::new();
    for (name, world) in &content.worlds {
        let ranks = world.derive(&world.bare_materials, |spec, _| has_bare_material(content, spec).then_some(()));
        let bare = ranks.iter().filter_map(|(rank, ())| world.entities.ranked().get(rank));
        let alone = bare.filter(|spec| !may_draw_in_tree(content, world, spec));
        idle.extend(alone.map(|spec| (EntityRoot::World(name), &spec.id)));
    }
    let of_game = &content.game.entities;
    for spec in of_game.values().filter(|spec| has_bare_material(content, spec)) {
        let is_below = |id: &str| id.strip_prefix(spec.id.as_str()).is_some_and(|rest| rest.starts_with('/'));
        let mut tree = of_game.values().filter(|other| other.id == spec.id || is_below(&other.id));
        if !tree.any(|other| draws(content, other) || has_script(content, other)) {
            idle.push((EntityRoot::Game, &spec.id));
        }
    }

    let mut by_file = BTreeMap::new();
    for (root, id) in idle {
        let Some((file, path)) = content.written_at(root, id, schema, &["shader".into()]) else { continue };
        let (_, places) = by_file.entry(file.path()).or_insert_with(|| (file, BTreeMap::new()));
        places.entry(path).or_insert(id);
    }
    let mut warnings = Vec::new();
    for (file, places) in by_file.into_values() {
        warnings.extend(file.locate(places.into_iter().map(|(path, id)| {
            let text = format!(
                "neither `{id}` nor a child of it draws anything, so this material shows nowhere; to draw the whole \
                view through it, set `on` to `view`"
            );
            Diagnostic { path, ..Diagnostic::warning(file.path(), text) }
        })));
    }
    warnings
}

/// Whether it has a shader for itself and its children, and draws nothing itself.
fn has_bare_material(content: &Content, spec: &EntitySpec) -> bool {
    spec.component(Material::NAME).is_some_and(|material| {
        let text = |field: &str| material.get(field).and_then(Value::as_text);
        text("shader").is_some() && text("on") == Some("entity") && !draws(content, spec)
    })
}

fn may_draw_in_tree(content: &Content, world: &WorldSpec, top: &EntitySpec) -> bool {
    let mut pending = vec![top];
    while let Some(spec) = pending.pop() {
        if has_script(content, spec) {
            return true;
        }
        for child in world.children_of(spec) {
            if draws(content, child) {
                return true;
            }
            pending.push(child);
        }
    }
    false
}

fn draws(content: &Content, spec: &EntitySpec) -> bool {
    let mut names = [Sprite::NAME, Text::NAME, Tilemap::NAME, Particles::NAME].into_iter().chain(SHAPE_NAMES);
    names.any(|name| spec.component_as(name, &content.schemas).is_some())
}

/// A script of the project may give it a picture or children in play.
fn has_script(content: &Content, spec: &EntitySpec) -> bool {
    let has_own = |name: &str| content.component_file(name).is_some() && content.script_of(name).is_some();
    spec.components.iter().any(|(name, _)| has_own(name))
}
