//! A file of rules, and the form in which its patterns are matched.

use glam::{IVec2, Vec2};
use indexmap::IndexSet;
use weft_derive::Field;

use super::random::hash_text;
use super::rule::{TilePattern, TileRule, write_changes};
use crate::schema::{Name, Record, TilesetPath, Value};

/// All of a group but its id and its rules.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct TileRuleGroupSettings {
    /// What the editor calls the group.
    pub name: Name,
    /// A group that is off places nothing.
    #[field(default = true)]
    pub enabled: bool,
    /// The group applies only in a layer that has one of these options, such as a biome. With none it always applies.
    pub options: Vec<Name>,
    /// The layer needs all of those options.
    #[field(advanced)]
    pub needs_all: bool,
}

/// Rules that are turned on and off together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileRuleGroup {
    /// Unique in its file.
    pub id: Name,
    /// Its name, and when it applies.
    pub settings: TileRuleGroupSettings,
    /// In the order in which they are tried.
    pub rules: Vec<TileRule>,
}

impl TileRuleGroup {
    /// Whether the group applies in a layer with these options.
    pub fn applies(&self, options: &[Name]) -> bool {
        let TileRuleGroupSettings { enabled, options: wanted, needs_all, .. } = &self.settings;
        let found = wanted.iter().filter(|option| options.contains(option)).count();
        *enabled && (found == wanted.len() || found > 0 && !needs_all)
    }

    /// As a file writes it, with no defaults.
    pub fn to_plain(&self) -> Value {
        let mut record = Record::from([("id", Value::Text(self.id.clone()))]);
        write_changes(&mut record, &self.settings);
        record.set("rules", Value::List(self.rules.iter().map(TileRule::to_plain).collect()));
        Value::Record(record)
    }
}

/// What a cell holds, as one bit for each tag that the rules name. [`PAINTED`] is set for any tile.
pub(super) type TagBits = u128;
pub(super) const PAINTED: TagBits = 1;

/// A rule with its names resolved.
#[derive(Debug)]
pub(super) struct CompiledRule {
    /// The indices of its group, and of itself in that group.
    pub place: (usize, usize),
    /// Each cell with a tag's bit, and whether that must be set. Those that must be set come first, as most cells fail them.
    pub conditions: Vec<(IVec2, TagBits, bool)>,
    pub beyond_edge: TagBits,
    pub seed: i64,
}

/// The ordered groups of rules of one file. An earlier rule is tried first, and its tiles lie on top.
#[derive(Debug, Default)]
pub struct TileRuleSet {
    tileset: TilesetPath,
    groups: Vec<TileRuleGroup>,
    tags: IndexSet<Name>,
    pub(super) compiled: Vec<CompiledRule>,
    pub(super) pattern_reach: i32,
    pub(super) stamp_reach: i32,
    pub(super) max_shift: Vec2,
}

impl TileRuleSet {
    /// The most tags that the patterns of one file may name.
    pub const MAX_TAGS: usize = TagBits::BITS as usize - 1;
    /// The most rules of one file.
    pub const MAX_RULES: usize = 4096;

    /// Compiles the groups. No cell has a tag beyond the first [`TileRuleSet::MAX_TAGS`].
    pub fn new(tileset: TilesetPath, groups: Vec<TileRuleGroup>) -> Self {
        let mut set = Self { tileset, tags: IndexSet::from([TilePattern::ANY_TILE.into()]), ..Self::default() };
        let patterns = groups.iter().flat_map(|group| &group.rules).map(|rule| &rule.pattern);
        set.tags.extend(patterns.flat_map(TilePattern::conditions).map(|(_, tag, _)| tag.clone()));
        for (group_index, group) in groups.iter().enumerate() {
            for (index, rule) in group.rules.iter().enumerate() {
                set.compile((group_index, index), rule);
            }
        }
        Self { groups, ..set }
    }

    fn compile(&mut self, place: (usize, usize), rule: &TileRule) {
        let settings = &rule.settings;
        let in_reach =
            rule.pattern.conditions().filter(|(cell, ..)| cell.abs().max_element() <= TilePattern::MAX_REACH);
        self.compiled.push(CompiledRule {
            place,
            conditions: in_reach.map(|(cell, tag, is_wanted)| (cell, self.bit_of(tag), is_wanted)).collect(),
            beyond_edge: self.bits_of(&settings.edge_tags),
            seed: if settings.seed == 0 { hash_text(&rule.id) } else { settings.seed },
        });
        self.pattern_reach = self.pattern_reach.max(rule.pattern.reach().min(TilePattern::MAX_REACH));
        let sides = rule.choices.iter().map(|choice| choice.size().max_element() - 1);
        self.stamp_reach = sides.fold(self.stamp_reach, i32::max);
        self.max_shift = self.max_shift.max(settings.offset.abs() + settings.scatter);
    }

    /// What the rules' tiles come from, unless a layer says otherwise.
    pub fn tileset(&self) -> &TilesetPath {
        &self.tileset
    }

    /// The groups, in the order in which they are tried.
    pub fn groups(&self) -> &[TileRuleGroup] {
        &self.groups
    }

    /// All rules, in the order in which they are tried. [`RuledTile::rule`](super::RuledTile::rule) counts in this order.
    pub fn rules(&self) -> impl Iterator<Item = &TileRule> {
        self.groups.iter().flat_map(|group| &group.rules)
    }

    /// The tags that the patterns name.
    pub fn tags(&self) -> impl Iterator<Item = &Name> {
        self.tags.iter().skip(1)
    }

    /// The options that the groups ask for, each once.
    pub fn options(&self) -> Vec<&Name> {
        IndexSet::<_>::from_iter(self.groups.iter().flat_map(|group| &group.settings.options)).into_iter().collect()
    }

    /// As a file writes it.
    pub fn to_plain(&self) -> Value {
        let tileset = self.tileset.0.clone().map_or(Value::Null, Value::Text);
        let groups = Value::List(self.groups.iter().map(TileRuleGroup::to_plain).collect());
        Value::Record(Record::from([("tileset", tileset), ("groups", groups)]))
    }

    /// The bits of a painted cell whose tile has these tags.
    pub(super) fn bits_of(&self, tags: &[Name]) -> TagBits {
        tags.iter().fold(PAINTED, |bits, tag| bits | self.bit_of(tag))
    }

    fn bit_of(&self, tag: &Name) -> TagBits {
        self.tags.get_index_of(tag).and_then(|index| PAINTED.checked_shl(index as u32)).unwrap_or(0)
    }
}
