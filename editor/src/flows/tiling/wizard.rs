//! Carries out the wizard of tile rules. Each of these is one undo step.

use weft_engine::prelude::{Name, Value};
use weft_engine::tiling::TileRuleGroup;

use super::brush::choose_value;
use crate::document::{EditError, EditSubject, NewSourceValue, RuleSource};
use crate::flows::assets::short_name;
use crate::workspace::{Command, Panel, UiResult, Workspace};

/// What the wizard has been told.
pub struct TemplatePlan {
    pub tileset: Name,
    /// With none, a new layer gets a new source.
    pub source: Option<RuleSource>,
    /// The value, if it is yet to be added.
    pub value: Option<NewSourceValue>,
    pub tag: Name,
    pub group: TileRuleGroup,
}

impl TemplatePlan {
    /// The new files lie beside the tileset, and are named after it.
    fn stem(&self) -> &str {
        &self.tileset[..self.tileset.len() - ".tileset.json".len()]
    }
}

/// Makes a layer by rule with all that it needs, and gives its value to the brush.
pub fn make_layer(workspace: &mut Workspace, plan: &TemplatePlan) -> UiResult {
    let scope = workspace.scope();
    let layer = workspace.try_edit(&format!("Add a layer by rule for {}", plan.tag), |draft| {
        let source = match &plan.source {
            Some(source) => source.subject.clone(),
            None => draft.create_source_layer(&scope, &plan.tileset)?,
        };
        if let Some(value) = &plan.value {
            draft.add_source_value(&source, value, &format!("{}-values", plan.stem()))?;
        }
        let source = draft.ensure_id(&source)?;
        let rules = draft.create_tile_rules(plan.stem(), &plan.tileset, plan.group.clone())?;
        draft.create_layer_by_rule(&format!("{} tiles", plan.tag), &source, &rules)
    })?;
    show_layer(workspace, layer);
    choose_value(workspace, &plan.tag);
    Ok(())
}

/// Gives the active scope empty layers like a source of another world and its readers.
pub fn copy_layers(workspace: &mut Workspace, original: &RuleSource) -> UiResult {
    let (scope, label) = (workspace.scope(), format!("Add layers by rule as in {}", original.subject.scope));
    let layer = workspace.try_edit(&label, |draft| draft.copy_layers_by_rule(&scope, original))?;
    show_layer(workspace, layer);
    Ok(())
}

/// Adds the group before all others of the rules at `path`.
pub fn add_group(workspace: &mut Workspace, path: &Name, plan: &TemplatePlan) -> UiResult {
    workspace.try_edit(&format!("{}: add rules for {}", short_name(path), plan.tag), |draft| {
        let file = draft.model.asset(path).ok_or_else(|| EditError::MissingFile(path.clone()))?.path().clone();
        if draft.model.tile_rules(path).is_some_and(|rules| rules.tileset().0.is_none()) {
            draft.set_member(&file, &[], "tileset", Some(Value::Text(plan.tileset.clone())))?;
        }
        if let Some((source, value)) = plan.source.as_ref().zip(plan.value.as_ref()) {
            draft.add_source_value(&source.subject, value, &format!("{}-values", plan.stem()))?;
        }
        draft.add_tile_group(&file, &plan.group)
    })
}

fn show_layer(workspace: &mut Workspace, layer: EditSubject) {
    workspace.send(Command::Show(Panel::Viewport(layer.scope.clone())));
    workspace.select([layer]);
    workspace.follow_brush_layer();
}
