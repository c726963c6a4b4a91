//! Reads the files that hold the rules of tile layers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;
use weft_data::draw::Tileset;
use weft_data::schema::{AssetKind, Field, FieldType, Name, Record, TilesetPath, Value};
use weft_data::tiling::{RuleChoice, TilePattern, TileRule, TileRuleGroup, TileRuleGroupSettings, TileRuleSet};

use crate::diagnostic::Diagnostic;
use crate::files::ProjectFile;
use crate::resolve::index::ProjectIndex;
use crate::resolve::reader::ValueReader;

/// Every file of tile rules, by path.
pub(crate) fn read_tile_rules(
    index: &ProjectIndex,
    tilesets: &BTreeMap<Name, Arc<Tileset>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<Name, Arc<TileRuleSet>> {
    let read = |(path, file): (&Name, &Arc<ProjectFile>)| {
        let mut reader = ValueReader::new(file, index);
        let rules = read_file(&mut reader, tilesets);
        diagnostics.extend(reader.finish());
        (path.clone(), Arc::new(rules))
    };
    index.assets.iter().filter(|(path, _)| AssetKind::TileRules.accepts(path)).map(read).collect()
}

/// What reading one part of a file needs to know of the others.
struct RulesReading<'a> {
    tileset: Option<&'a Tileset>,
    group_ids: BTreeSet<Name>,
    rule_ids: BTreeSet<Name>,
    /// The rules so far that always win, in every layer in which the current group applies.
    winners: Vec<TileRule>,
}

fn read_file(reader: &mut ValueReader<'_>, tilesets: &BTreeMap<Name, Arc<Tileset>>) -> TileRuleSet {
    let root = reader.root(&["tileset", "groups"]);
    let path: TilesetPath = reader.member(&root, "tileset", ValueReader::parse).unwrap_or_default();
    let tileset = path.0.as_ref().and_then(|path| tilesets.get(path)).map(Arc::as_ref);
    let mut reading =
        RulesReading { tileset, group_ids: BTreeSet::new(), rule_ids: BTreeSet::new(), winners: Vec::new() };
    let read_groups =
        |reader: &mut ValueReader<'_>, groups| reader.items(groups, |reader, group| reading.group(reader, group));
    let set = TileRuleSet::new(path, reader.member(&root, "groups", read_groups).unwrap_or_default());
    let (rules, tags) = (set.rules().count(), set.tags().count());
    if rules > TileRuleSet::MAX_RULES || tags > TileRuleSet::MAX_TAGS {
        let (max_rules, max_tags) = (TileRuleSet::MAX_RULES, TileRuleSet::MAX_TAGS);
        let text = format!(
            "one file has at most {max_rules} rules that name at most {max_tags} tags, and this has {rules} and {tags}"
        );
        reader.at("groups", |reader| reader.error_at_key(text));
        return TileRuleSet::default();
    }
    if rules > 0 && root.get("tileset").is_none_or(|written| *written == Value::Null) {
        reader.error("these rules need a `tileset` that their tiles come from");
    }
    set
}

impl RulesReading<'_> {
    fn group(&mut self, reader: &mut ValueReader<'_>, written: &Value) -> Option<TileRuleGroup> {
        let record = reader.record(written)?;
        let id = read_id(reader, record, "group", &mut self.group_ids)?;
        let settings: TileRuleGroupSettings = read_settings(reader, record, "group", &["id", "rules"])?;
        let earlier_winners = self.winners.len();
        let read_rules = |reader: &mut ValueReader<'_>, rules| {
            reader.items(rules, |reader, rule| self.rule(reader, rule, settings.enabled))
        };
        let rules = reader.member(record, "rules", read_rules).unwrap_or_default();
        if !settings.options.is_empty() {
            self.winners.truncate(earlier_winners);
        }
        Some(TileRuleGroup { id, settings, rules })
    }

    fn rule(&mut self, reader: &mut ValueReader<'_>, written: &Value, is_group_on: bool) -> Option<TileRule> {
        let record = reader.record(written)?;
        let id = read_id(reader, record, "rule", &mut self.rule_ids)?;
        let earlier_faults = reader.diagnostic_count();
        let [must, must_not] =
            ["must", "must_not"].map(|key| reader.member(record, key, read_cells).unwrap_or_default());
        let choices = reader.member(record, "tiles", |reader, tiles| match tiles {
            Value::List(_) => reader.items(tiles, |reader, choice| self.choice(reader, choice)),
            _ => Some(vec![self.choice(reader, tiles)?]),
        });
        let rule = TileRule {
            id,
            pattern: TilePattern { must, must_not },
            choices: choices.unwrap_or_default(),
            settings: read_settings(reader, record, "rule", &["id", "must", "must_not", "tiles"])?,
        };
        if is_group_on && reader.diagnostic_count() == earlier_faults && self.rule_ids.len() <= TileRuleSet::MAX_RULES {
            self.check_effect(reader, &rule);
        }
        Some(rule)
    }

    /// Warns of a rule that cannot do what it says.
    fn check_effect(&mut self, reader: &mut ValueReader<'_>, rule: &TileRule) {
        let hundredths = rule.settings.chance * 100.0;
        if (hundredths - hundredths.round()).abs() > 0.001 {
            let text = format!("a chance counts in whole hundredths, so this is {}", hundredths.ceil() / 100.0);
            reader.at("chance", |reader| reader.warn_at_key(text));
        }
        if let Some(IVec2 { x, y }) = rule.pattern.contradiction() {
            reader.warn_at_key(format!(
                "this rule never applies: the cell {x},{y} cannot fit both `must` and `must_not`"
            ));
        } else if let Some(winner) =
            self.winners.iter().find(|winner| rule.settings.enabled && winner.is_found_with(rule))
        {
            let id = &winner.id;
            reader.warn_at_key(format!(
                "this rule never applies, since the earlier rule `{id}` always does first; move it up"
            ));
        } else if rule.always_wins() {
            self.winners.push(rule.clone());
        }
    }

    fn choice(&self, reader: &mut ValueReader<'_>, written: &Value) -> Option<RuleChoice> {
        let Some(record) = written.as_record() else { return self.stamp(reader, written) };
        reader.check_keys(record, &["stamp", "covers", "doc"]);
        let stamp = reader.at("stamp", |reader| self.stamp(reader, record.get("stamp").unwrap_or(&Value::Null)))?;
        Some(RuleChoice { covers: reader.member(record, "covers", ValueReader::parse).unwrap_or(false), ..stamp })
    }

    fn stamp(&self, reader: &mut ValueReader<'_>, written: &Value) -> Option<RuleChoice> {
        let choice = RuleChoice::parse(&reader.text(written)?).map_err(|error| reader.error(error.to_string())).ok()?;
        // A tileset with no usable image has an error of its own.
        let tileset = self.tileset.filter(|set| set.image.is_some() || !set.tile_images.is_empty());
        if let Some((_, tile)) =
            tileset.and_then(|set| choice.tiles.iter().find(|(_, tile)| set.picture(*tile).is_none()))
        {
            reader.warn_at_key(format!("the tileset has no tile `{}`", tile.plain()));
        }
        Some(choice)
    }
}

/// The `id` of a group or a rule, which is `what`.
fn read_id(reader: &mut ValueReader<'_>, record: &Record, what: &str, taken: &mut BTreeSet<Name>) -> Option<Name> {
    if record.get("id").is_none() {
        return reader.fail(format!("this {what} needs an `id`, which no other {what} of the file has"));
    }
    let id = reader.member(record, "id", ValueReader::text)?;
    if taken.insert(id.clone()) {
        Some(id)
    } else {
        reader.at("id", |reader| reader.fail(format!("another {what} of this file has the id `{id}`")))
    }
}

/// Reads the members that are not among `own_keys` by the schema of `T`.
fn read_settings<T: Field + Default>(
    reader: &mut ValueReader<'_>,
    record: &Record,
    what: &str,
    own_keys: &[&str],
) -> Option<T> {
    let (FieldType::Record(fields), Value::Record(mut values)) = (T::field_type(), T::default().to_value()) else {
        return None;
    };
    let members = record.iter().filter(|(key, _)| !own_keys.contains(&key.as_str()));
    reader.overlay(what, &fields, &members.map(|(key, value)| (key.clone(), value.clone())).collect(), &mut values);
    T::from_value(&Value::Record(values))
}

/// The cells of `must` or `must_not`.
fn read_cells(reader: &mut ValueReader<'_>, written: &Value) -> Option<BTreeMap<[i32; 2], Name>> {
    const REACH: i32 = TilePattern::MAX_REACH;
    let mut cells = BTreeMap::new();
    reader.members(written, |reader, key, tag| {
        let part = |text: &str| text.trim().parse().ok().filter(|step| (-REACH..=REACH).contains(step));
        let Some(cell) = key.split_once(',').and_then(|(x, y)| Some([part(x)?, part(y)?])) else {
            return reader.error_at_key(format!(
                "`{key}` is no cell of a pattern; write the columns and rows from the rule's own cell, each from \
                -{REACH} to {REACH}, such as `0,-1` for the cell above"
            ));
        };
        if tag.as_list().is_some() {
            return reader.error("a cell takes one tag; to accept several values, give their tiles a tag in common");
        }
        match reader.text(tag) {
            Some(tag) if tag.is_empty() => reader.error("write a tag, or `*` for any tile"),
            Some(tag) => _ = cells.insert(cell, tag),
            None => {}
        }
    })?;
    Some(cells)
}
