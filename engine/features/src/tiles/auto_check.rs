//! Warns of layers by rule whose settings can have no effect.

use weft_content::{Content, Diagnostic, EntitySpec, PathSegment, WorldSpec, suggestion};
use weft_data::schema::{Component as _, Value};

use super::auto::AutoTiles;
use super::tilemap::Tilemap;

pub(super) fn check(content: &Content) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for world in content.worlds.values() {
        for spec in AutoTiles::layers_of(world) {
            let Some((file, index)) = world.source_of(&spec.id) else { continue };
            let located = |(field, text): (&str, String)| {
                let mut path = vec!["entities".into(), index.into()];
                path.extend(spec.id.split('/').skip(1).flat_map(|child| ["children", child]).map(PathSegment::from));
                path.extend(["components", AutoTiles::NAME, field].map(PathSegment::from));
                Diagnostic { path, ..Diagnostic::warning(file.path(), text) }
            };
            let found: Vec<_> = faults(content, world, spec).into_iter().map(located).collect();
            if !found.is_empty() {
                warnings.extend(file.locate(found));
            }
        }
    }
    warnings
}

/// Each field that is wrong, with the reason.
fn faults(content: &Content, world: &WorldSpec, spec: &EntitySpec) -> Vec<(&'static str, String)> {
    let Some(record) = spec.component(AutoTiles::NAME) else { return Vec::new() };
    let auto = AutoTiles::from_record(record);
    let mut faults = Vec::new();
    let grid = |spec: &EntitySpec| {
        spec.component(Tilemap::NAME).map(Tilemap::from_record).map(|layer| (layer.orientation, layer.cell_size))
    };
    for field in ["source", "mask"] {
        let Some(Value::Link(id)) = record.get(field) else { continue };
        match world.entities.get(id).map(|linked| grid(linked)) {
            Some(None) => faults.push((field, format!("`{id}` is no tile layer, so the rules find nothing in it"))),
            Some(linked) if linked != grid(spec) => {
                faults.push((
                    field,
                    format!("`{id}` has cells of another size or shape, so the two layers do not line up"),
                ));
            }
            _ => {}
        }
    }
    let Some(rules) = auto.rules.0.as_ref().and_then(|path| content.tile_rules(path)) else { return faults };
    if record.get("source") == Some(&Value::Null) && auto.area().is_none() {
        faults.push(("source", "with no `source` to look at and no `size` to fill, the rules place nothing".into()));
    }
    let known = rules.options();
    for option in auto.options.iter().filter(|option| !known.contains(option)) {
        let near = suggestion(option, known.iter().copied());
        faults.push(("options", format!("no group of the rules asks for the option `{option}`{near}")));
    }
    faults
}
