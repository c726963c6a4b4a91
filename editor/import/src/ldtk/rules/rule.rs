//! Converts one rule.

use glam::{IVec2, Vec2};
use serde_json::Value as Json;
use weft_data::schema::Name;
use weft_data::tiling::{RuleChoice, RuleEdge, RuleStagger, TilePattern, TileRule, TileRuleSettings};

use crate::common::json::JsonExt;
use crate::ldtk::int_grid::IntGridValues;
use crate::ldtk::tileset::LdtkTileset;

/// In a pattern, this stands for any value. Each 1000 below it stands for a group of values.
const ANY_VALUE: u64 = 1_000_001;
const GROUP_STEP: u64 = 1000;
const MAX_SHIFT_PX: f32 = 1024.0;
const MAX_SEED: f64 = 2e9;

/// What the rules of one layer refer to.
pub(super) struct RuleContext<'a> {
    pub layer: &'a Json,
    pub values: &'a IntGridValues,
    pub tileset: &'a LdtkTileset<'a>,
}

/// Why a rule places nothing in Weft.
#[derive(Debug, thiserror::Error)]
pub(super) enum UnsupportedRule {
    #[error("its pattern is larger than {0} by {0}", 2 * TilePattern::MAX_REACH + 1)]
    LargePattern,
    #[error("its stamp is larger than {0} by {0}", RuleChoice::MAX_SIDE)]
    LargeStamp,
}

pub(super) fn rule_id(uid: &Json) -> Name {
    format!("rule-{}", uid.as_i64().unwrap_or(0)).into()
}

pub(in crate::ldtk) fn seed(number: &Json) -> i64 {
    number.as_f64().unwrap_or(0.0).clamp(-MAX_SEED, MAX_SEED) as i64
}

impl RuleContext<'_> {
    pub fn convert(&self, json: &Json) -> Result<TileRule, UnsupportedRule> {
        let mut rule = TileRule { id: rule_id(&json["uid"]), settings: self.settings(json), ..TileRule::default() };
        let side = (json.number_or("size", 1.0) as i32).max(1);
        for (index, wanted) in (0..).zip(json.list("pattern")).filter_map(|(index, it)| Some((index, it.as_i64()?))) {
            let cell = IVec2::new(index % side, index / side) - side / 2;
            match self.tag_of(wanted.unsigned_abs()) {
                _ if wanted == 0 => {}
                _ if cell.abs().max_element() > TilePattern::MAX_REACH => return Err(UnsupportedRule::LargePattern),
                Some(tag) if wanted > 0 => _ = rule.pattern.must.insert(cell.into(), tag),
                Some(tag) => _ = rule.pattern.must_not.insert(cell.into(), tag),
                // No cell holds a value that has been deleted.
                None => rule.settings.enabled &= wanted < 0,
            }
        }
        if rule.pattern.reach() > 0 {
            (rule.settings.edge, rule.settings.edge_tags) = self.edge(&json["outOfBoundsValue"]);
        }
        for ids in tile_ids(json) {
            rule.choices.extend(self.choice(json, &ids)?);
        }
        Ok(rule)
    }

    fn tag_of(&self, number: u64) -> Option<Name> {
        match number {
            ANY_VALUE => Some(TilePattern::ANY_TILE.into()),
            GROUP_STEP.. => self.values.group_tag(number / GROUP_STEP - 1).cloned(),
            _ => self.values.tags_of(number)?.first().cloned(),
        }
    }

    fn edge(&self, value: &Json) -> (RuleEdge, Vec<Name>) {
        match value.as_u64().map(|value| (value, self.values.tags_of(value))) {
            Some((0, _)) => (RuleEdge::Empty, Vec::new()),
            Some((_, Some(tags))) => (RuleEdge::Painted, tags.to_vec()),
            _ => (RuleEdge::Skip, Vec::new()),
        }
    }

    fn settings(&self, json: &Json) -> TileRuleSettings {
        let pair = |keys| Vec2::from(json.numbers(keys).map(|number| number as f32));
        let (stagger, keeps_phase) = match json.text("checker") {
            "Horizontal" => (RuleStagger::Rows, Vec2::Y),
            "Vertical" => (RuleStagger::Columns, Vec2::X),
            _ => (RuleStagger::None, Vec2::ONE),
        };
        let every = pair(["xModulo", "yModulo"]).floor().clamp(Vec2::ONE, Vec2::splat(1024.0));
        let least = pair(["tileRandomXMin", "tileRandomYMin"]);
        let mut offset = pair(["tileXOffset", "tileYOffset"]) + least;
        let mut settings = TileRuleSettings {
            enabled: json["active"] != false,
            flip_x: json["flipX"] == true,
            flip_y: json["flipY"] == true,
            stack: json["breakOnMatch"] != true,
            // LDtk compares a roll below 100 with this product, whose rounding error decides the last hundredth.
            chance: ((json.number_or("chance", 1.0) * 100.0).ceil().clamp(0.0, 100.0) / 100.0) as f32,
            every,
            phase: (pair(["xOffset", "yOffset"]).floor() * keeps_phase).rem_euclid(every),
            stagger,
            scatter: (pair(["tileRandomXMax", "tileRandomYMax"]) - least).clamp(Vec2::ZERO, Vec2::splat(MAX_SHIFT_PX)),
            opacity: json.number_or("alpha", 1.0).clamp(0.0, 1.0) as f32,
            seed: seed(&json["uid"]),
            ..TileRuleSettings::default()
        };
        if json["perlinActive"] == true {
            settings.noise = true;
            settings.noise_scale = json.number_or("perlinScale", 0.2).clamp(0.0, 100.0) as f32;
            settings.noise_octaves = json.number_or("perlinOctaves", 2.0).clamp(1.0, 8.0) as i64;
            settings.noise_seed = seed(&json["perlinSeed"]);
        }
        if is_stamp(json) {
            settings.pivot = pair(["pivotX", "pivotY"]).clamp(Vec2::ZERO, Vec2::ONE);
            let tile_pivot = self.layer.numbers(["tilePivotX", "tilePivotY"]);
            offset += Vec2::from(tile_pivot.map(|part| (part * self.layer.number_or("gridSize", 16.0)).trunc() as f32));
        }
        TileRuleSettings { offset: offset.clamp(Vec2::splat(-MAX_SHIFT_PX), Vec2::splat(MAX_SHIFT_PX)), ..settings }
    }

    /// `None` if the tileset has none of the tiles.
    fn choice(&self, json: &Json, ids: &[u64]) -> Result<Option<RuleChoice>, UnsupportedRule> {
        let placed = |id: &u64| Some((self.tileset.slot_of(*id), self.tileset.tile_by_id(*id)?));
        let mut tiles: Vec<_> =
            ids.iter().take(if is_stamp(json) { ids.len() } else { 1 }).filter_map(placed).collect();
        let Some(corner) = tiles.iter().map(|(slot, _)| *slot).reduce(IVec2::min) else { return Ok(None) };
        for (slot, _) in &mut tiles {
            *slot -= corner;
        }
        tiles.sort_by_key(|(slot, _)| (slot.y, slot.x));
        tiles.dedup();
        // LDtk tries no further rule below an opaque tile, unless that is shifted or faded.
        let shifts =
            ["tileXOffset", "tileYOffset", "tileRandomXMin", "tileRandomXMax", "tileRandomYMin", "tileRandomYMax"];
        let covers = json["breakOnMatch"] != true
            && json.numbers(shifts) == [0.0; 6]
            && json.number_or("alpha", 1.0) >= 1.0
            && ids.iter().any(|id| self.tileset.is_opaque(*id));
        let choice = RuleChoice { tiles, covers };
        if choice.size().max_element() > RuleChoice::MAX_SIDE {
            Err(UnsupportedRule::LargeStamp)
        } else {
            Ok(Some(choice))
        }
    }
}

fn is_stamp(json: &Json) -> bool {
    json["tileMode"] == "Stamp"
}

/// The ids of the tiles of each choice. Before LDtk 1.5 a rule has one list: a stamp, or single tiles to choose from.
fn tile_ids(json: &Json) -> Vec<Vec<u64>> {
    let ids = |list: &Json| Vec::from_iter(list.as_array().into_iter().flatten().filter_map(Json::as_u64));
    match json["tileRectsIds"].as_array() {
        Some(choices) => choices.iter().map(ids).collect(),
        None if is_stamp(json) => vec![ids(&json["tileIds"])],
        None => ids(&json["tileIds"]).into_iter().map(|id| vec![id]).collect(),
    }
}
