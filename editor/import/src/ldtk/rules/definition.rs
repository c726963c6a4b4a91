//! Converts the groups of rules of a layer's definition. Optional groups and biomes both become options.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use weft_data::schema::Name;
use weft_data::tiling::{TileRule, TileRuleGroup, TileRuleGroupSettings};

use super::rule::{RuleContext, rule_id};
use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, tag_name};
use crate::common::output::Import;

/// The rules of a layer's definition.
#[derive(PartialEq)]
pub(in crate::ldtk) struct LayerRules {
    pub groups: Vec<TileRuleGroup>,
    /// The `uid` of each optional group, with the option that turns it on.
    optional: Vec<(Json, Name)>,
    biomes: BTreeSet<Name>,
}

impl LayerRules {
    pub(super) fn convert(context: &RuleContext<'_>, import: &mut Import) -> Self {
        let groups = context.layer.list("autoRuleGroups");
        let biomes_of = |group: &Json| -> Vec<Name> {
            let is_by_biome = context.layer.has("biomeFieldUid") && group["active"] != false;
            let required = group.list("requiredBiomeValues").iter().filter(|_| is_by_biome);
            required.filter_map(Json::as_str).map(|biome| tag_name(biome).into()).collect()
        };
        let biomes: BTreeSet<_> = groups.iter().flat_map(biomes_of).collect();
        let mut option_names = UniqueNames::default();
        for biome in &biomes {
            option_names.claim(biome);
        }
        let mut rules = Self { groups: Vec::new(), optional: Vec::new(), biomes };
        let (mut group_ids, mut rule_ids) = (UniqueNames::default(), UniqueNames::default());
        for group in groups {
            let mut options = biomes_of(group);
            let is_optional = group["isOptional"] == true && options.is_empty();
            if is_optional {
                options.push(option_names.claim(&tag_name(group.text("name"))).into());
                rules.optional.push((group["uid"].clone(), options[0].clone()));
            }
            let convert = |json: &Json| {
                let rule = context.convert(json).unwrap_or_else(|reason| {
                    let (layer, group) = (context.layer.text("identifier"), group.text("name"));
                    import.note(format!("layer `{layer}`: a rule of `{group}` places no new tiles, since {reason}"));
                    TileRule { id: rule_id(&json["uid"]), ..TileRule::default() }
                });
                TileRule { id: rule_ids.claim(&rule.id).into(), ..rule }
            };
            rules.groups.push(TileRuleGroup {
                id: group_ids.claim(&format!("group-{}", group["uid"].as_i64().unwrap_or(0))).into(),
                rules: group.list("rules").iter().map(convert).collect(),
                settings: TileRuleGroupSettings {
                    name: group.text("name").into(),
                    enabled: group["active"] != false || is_optional,
                    needs_all: group["biomeRequirementMode"] == 1 && options.len() > 1,
                    options,
                },
            });
        }
        rules
    }

    /// The options that a level turns on for its `instance` of the layer with this `definition`.
    pub fn options(&self, definition: &Json, instance: &Json, level: &Json) -> Vec<Name> {
        let is_biome_field = |field: &&Json| field["defUid"] == definition["biomeFieldUid"];
        let value = level.list("fieldInstances").iter().find(is_biome_field).map_or(&Json::Null, |it| &it["__value"]);
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let in_level: BTreeSet<Name> = values.iter().filter_map(Json::as_str).map(|it| tag_name(it).into()).collect();
        let chosen = self.optional.iter().filter(|(uid, _)| instance.list("optionalRules").contains(uid));
        self.biomes.intersection(&in_level).chain(chosen.map(|(_, option)| option)).cloned().collect()
    }
}
