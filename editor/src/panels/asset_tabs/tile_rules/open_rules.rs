//! What the parts of the tab know of its file in one frame, and how they change it.

use std::sync::Arc;

use egui::Color32;
use weft_engine::prelude::*;
use weft_engine::tiling::{RuleChoice, TilePattern, TileRule, TileRuleGroup, TileRuleSet};

use crate::document::{ChangeWords, Draft, Edited, SourceValue, TileRulePart};
use crate::flows::assets::short_name;
use crate::painting::Stamp;
use crate::panels::asset_tabs::parts::OpenAsset;
use crate::theme::{self, SERIES, stage};
use crate::workspace::Workspace;

/// A file of rules, with what the previewed layer gives it.
pub struct OpenRules<'a> {
    pub asset: OpenAsset<'a>,
    pub rules: &'a Arc<TileRuleSet>,
    /// What its tiles are shown from.
    pub tileset: Option<Name>,
    /// Each tag that a pattern can ask for, with its colour. The last stands for any tile.
    pub tags: Vec<(Name, Color32)>,
}

/// The tags of the values, then those that only the rules name.
pub fn colored_tags(rules: &TileRuleSet, values: &[SourceValue]) -> Vec<(Name, Color32)> {
    let mut tags = Vec::<(Name, Color32)>::new();
    let own = values.iter().map(|value| (&value.name, Some(theme::from_content(value.color))));
    let others = values.iter().flat_map(|value| &value.tags).chain(rules.tags()).map(|tag| (tag, None));
    for (tag, color) in own.chain(others) {
        if tags.iter().all(|(known, _)| known != tag) {
            tags.push((tag.clone(), color.unwrap_or(SERIES[tags.len() % SERIES.len()])));
        }
    }
    tags.push((TilePattern::ANY_TILE.into(), stage::HANDLE));
    tags
}

/// A tag as the window words it.
pub fn tag_words(tag: &str) -> &str {
    if tag == TilePattern::ANY_TILE { "any tile" } else { tag }
}

/// What the window calls a group.
pub fn group_name(group: &TileRuleGroup) -> &str {
    if group.settings.name.is_empty() { "Unnamed group" } else { &group.settings.name }
}

impl<'a> OpenRules<'a> {
    /// The colour of a tag in patterns.
    pub fn color(&self, tag: &Name) -> Color32 {
        self.tags.iter().find(|(known, _)| known == tag).map_or(stage::MARKER, |(_, color)| *color)
    }

    /// The group that is or has a part, and the index of the rule in it.
    pub fn find(&self, part: &TileRulePart) -> Option<(&'a TileRuleGroup, Option<usize>)> {
        self.rules.groups().iter().find_map(|group| match part {
            TileRulePart::Group(id) => (group.id == *id).then_some((group, None)),
            TileRulePart::Rule(id) => Some((group, Some(group.rules.iter().position(|rule| rule.id == *id)?))),
        })
    }

    /// What the window calls a part, such as `Walls, rule 3`.
    pub fn name(&self, part: &TileRulePart) -> String {
        match self.find(part) {
            Some((group, Some(index))) => format!("{}, rule {}", group_name(group), index + 1),
            Some((group, None)) => group_name(group).into(),
            None => String::new(),
        }
    }

    /// A choice as it can be drawn.
    pub fn stamp(&self, choice: &RuleChoice) -> Stamp {
        let tiles = choice.tiles.iter().filter_map(|(slot, tile)| Some((*slot, self.tileset.clone()?, *tile)));
        Stamp { size: choice.size(), tiles: tiles.collect(), ..Stamp::default() }
    }

    /// Runs a transaction on the file. `what` tells History what it does.
    pub fn edit<T>(
        &self,
        workspace: &mut Workspace,
        what: &str,
        edit: impl FnOnce(&mut Draft, &str) -> Edited<T>,
    ) -> Option<T> {
        workspace.edit(&format!("{}: {what}", short_name(self.asset.path)), |draft| edit(draft, self.asset.file))
    }

    /// Changes a rule's pattern or tiles.
    pub fn change_rule(
        &self,
        workspace: &mut Workspace,
        what: &str,
        old: &TileRule,
        change: impl FnOnce(&mut TileRule),
    ) {
        let mut new = old.clone();
        change(&mut new);
        let what = format!("{what} of {}", self.name(&TileRulePart::Rule(old.id.clone())));
        self.edit(workspace, &what, |draft, file| draft.change_tile_rule(file, old, &new));
    }

    /// Writes a setting of a part. `None` stands for its default.
    pub fn set(
        &self,
        workspace: &mut Workspace,
        part: &TileRulePart,
        change: ChangeWords,
        key: &str,
        value: Option<Value>,
    ) {
        let label = format!("Set {key} of {}", self.name(part));
        workspace.edit_value(&label, change, |draft| draft.set_tile_setting(self.asset.file, part, key, value));
    }

    /// Turns a part on or off.
    pub fn set_enabled(&self, workspace: &mut Workspace, part: &TileRulePart, is_on: bool) {
        let what = format!("turn {} {}", if is_on { "on" } else { "off" }, self.name(part));
        let value = (!is_on).then_some(Value::Bool(false));
        self.edit(workspace, &what, |draft, file| draft.set_tile_setting(file, part, "enabled", value));
    }
}
