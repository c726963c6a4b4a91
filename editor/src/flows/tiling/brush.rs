//! Hands stamps and values to the brush, and finds the layer that they belong in.

use crate::document::{NewSourceValue, RuleSource};
use crate::painting::Stamp;
use crate::workspace::{UiError, UiResult, Workspace};

/// Makes the brush paint values, or else tiles by hand, each with what it last had.
pub fn switch_brush(workspace: &mut Workspace, paints_values: bool) {
    workspace.tools_mut().brush_mut().switch(paints_values);
    // The layer in the Tiles panel is then the one that gets the tiles.
    if !paints_values && let Some((target, _)) = workspace.paint_target() {
        workspace.select([target]);
    }
    workspace.follow_brush_layer();
}

/// Adds a value to a source, and gives it to the brush if that paints there.
pub fn add_value(workspace: &mut Workspace, source: &RuleSource, new: &NewSourceValue) -> UiResult {
    let label = format!("Add the value {}", new.name);
    workspace.try_edit(&label, |draft| draft.add_source_value(&source.subject, new, "assets/values"))?;
    choose_value(workspace, &new.name);
    Ok(())
}

/// Gives the brush the value of its source that has this name.
pub fn choose_value(workspace: &mut Workspace, name: &str) {
    workspace.follow_brush_layer();
    let values = workspace.brush_source().map(|source| workspace.model().values_of(&source.tilemap));
    if let Some(value) = values.iter().flatten().find(|value| value.name == name) {
        workspace.tools_mut().brush_mut().set_stamp(Stamp::of_value(value));
    }
}

/// Readies the brush's layer for a stamp from anywhere, and returns the stamp as it fits there. Values need a source:
/// one that has their tileset, or else the brush's or any other. A scope with none gets a copy of the layers that the
/// values come from, by an edit with `label`.
pub fn make_room_for(workspace: &mut Workspace, mut stamp: Stamp, label: &str) -> UiResult<Stamp> {
    let (model, scope) = (workspace.project().model().clone(), workspace.scope());
    let mut tiles = stamp.tiles.iter().chain(stamp.by_hand.iter().flat_map(|(_, over)| &over.tiles));
    if let Some((_, path, _)) = tiles.find(|(_, path, _)| model.tileset(path).is_none()) {
        return Err(UiError::MissingTileset(path.clone()).into());
    }
    workspace.select_brush_layer();
    if stamp.are_values {
        let has_tileset = |source: &RuleSource| {
            source
                .tilemap
                .tilesets
                .iter()
                .any(|path| stamp.tiles.iter().any(|(_, its, _)| path.0.as_ref() == Some(its)))
        };
        let own: Vec<_> = workspace.brush_source().into_iter().chain(model.source_layers(&scope)).collect();
        if let Some(index) = own.iter().position(has_tileset).or((!own.is_empty()).then_some(0)) {
            if workspace.brush_source().is_none_or(|current| current.subject != own[index].subject) {
                workspace.select([own[index].main_reader.clone()]);
            }
        } else if let Some(original) = model.all_source_layers().find(has_tileset) {
            let layer = workspace.try_edit(label, |draft| draft.copy_layers_by_rule(&scope, &original))?;
            workspace.select([layer]);
        }
        workspace.follow_brush_layer();
    }
    match workspace.brush_source() {
        Some(source) if stamp.are_values => stamp.take_values_of(&model, &source.tilemap),
        _ => (stamp.are_values, stamp.by_hand) = (false, Vec::new()),
    }
    switch_brush(workspace, stamp.are_values);
    Ok(stamp)
}
