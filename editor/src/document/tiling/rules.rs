//! Edits to a file of tile rules. Each finds its group or rule by id, and leaves the rest as it is written.

use weft_engine::prelude::*;
use weft_engine::tiling::{TileRule, TileRuleGroup};

use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited};
use crate::document::model::random_id;
use crate::document::plain::{self, steps};

/// A group or a rule of a file, by its id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TileRulePart {
    Group(Name),
    Rule(Name),
}

impl TileRulePart {
    /// An id that no group or rule has yet.
    pub fn new_id() -> Name {
        random_id()
    }
}

impl Draft {
    /// Writes what differs between two versions of a rule.
    pub fn change_tile_rule(&mut self, file: &str, old: &TileRule, new: &TileRule) -> Edited {
        let (list, index) = self.find_tile_part(file, &TileRulePart::Rule(old.id.clone()))?;
        write_difference(&mut list[index], &old.to_plain(), &new.to_plain());
        Ok(())
    }

    /// Writes one setting of a group or a rule, or with `None` removes it.
    pub fn set_tile_setting(&mut self, file: &str, part: &TileRulePart, key: &str, value: Option<Value>) -> Edited {
        let (list, index) = self.find_tile_part(file, part)?;
        let record = plain::record(&mut list[index]);
        match value {
            Some(value) => plain::set_before(record, key, value, &["rules"]),
            None => _ = record.remove(key),
        }
        Ok(())
    }

    /// Adds a group before all others.
    pub fn add_tile_group(&mut self, file: &str, group: &TileRuleGroup) -> Edited {
        plain::items(self.at(file, &steps(["groups"]))?).insert(0, group.to_plain());
        Ok(())
    }

    /// Adds a rule before another, or at the start of a group.
    pub fn add_tile_rule(&mut self, file: &str, before: &TileRulePart, rule: &TileRule) -> Edited {
        self.insert_tile_rule(file, rule.to_plain(), before, false)
    }

    /// Puts a copy with new ids after a group or a rule. Returns the copy.
    pub fn duplicate_tile_part(&mut self, file: &str, part: &TileRulePart) -> Edited<TileRulePart> {
        let (list, index) = self.find_tile_part(file, part)?;
        let (mut copy, id) = (list[index].clone(), random_id());
        let record = plain::record(&mut copy);
        record.set("id", Value::Text(id.clone()));
        if let Some(rules) = record.get_mut("rules") {
            for rule in plain::items(rules) {
                plain::record(rule).set("id", Value::Text(random_id()));
            }
        }
        if let Some(name) = record.get("name").and_then(Value::as_text).map(|name| format!("{name} copy")) {
            record.set("name", name.as_str().into());
        }
        list.insert(index + 1, copy);
        Ok(if matches!(part, TileRulePart::Group(_)) { TileRulePart::Group(id) } else { TileRulePart::Rule(id) })
    }

    /// Deletes a rule, or a group with its rules.
    pub fn remove_tile_part(&mut self, file: &str, part: &TileRulePart) -> Edited {
        let (list, index) = self.find_tile_part(file, part)?;
        list.remove(index);
        Ok(())
    }

    /// Moves a part before or after another of its kind, or a rule to the start or the end of a group.
    pub fn move_tile_part(&mut self, file: &str, part: &TileRulePart, to: &TileRulePart, is_after: bool) -> Edited {
        if part == to || matches!((part, to), (TileRulePart::Group(_), TileRulePart::Rule(_))) {
            return Ok(());
        }
        let (list, index) = self.find_tile_part(file, part)?;
        let moved = list.remove(index);
        if matches!(part, TileRulePart::Rule(_)) {
            return self.insert_tile_rule(file, moved, to, is_after);
        }
        let (list, index) = self.find_tile_part(file, to)?;
        list.insert(index + usize::from(is_after), moved);
        Ok(())
    }

    fn insert_tile_rule(&mut self, file: &str, rule: Value, at: &TileRulePart, is_after: bool) -> Edited {
        let (list, index) = self.find_tile_part(file, at)?;
        if matches!(at, TileRulePart::Group(_)) {
            let rules = plain::items(plain::member(plain::record(&mut list[index]), "rules"));
            rules.insert(if is_after { rules.len() } else { 0 }, rule);
        } else {
            list.insert(index + usize::from(is_after), rule);
        }
        Ok(())
    }

    /// The written list that holds a part, and the part's index in it.
    fn find_tile_part(&mut self, file: &str, part: &TileRulePart) -> Edited<(&mut Vec<Value>, usize)> {
        let groups = plain::items(self.at(file, &steps(["groups"]))?);
        let index_in =
            |list: &[Value], id: &str| list.iter().position(|item| item.get("id").and_then(Value::as_text) == Some(id));
        let found = match part {
            TileRulePart::Group(id) => index_in(groups, id).map(|index| (groups, index)),
            TileRulePart::Rule(id) => groups.iter_mut().find_map(|group| {
                let index = index_in(group.get("rules")?.as_list()?, id)?;
                Some((plain::items(plain::record(group).get_mut("rules")?), index))
            }),
        };
        found.ok_or_else(|| EditError::MissingValue(file.into()))
    }
}

/// Changes `written`, which means `old`, so that it means `new`. Members that are the same in both stay as they are.
fn write_difference(written: &mut Value, old: &Value, new: &Value) {
    match (written, old, new) {
        _ if old == new => {}
        // A cell of a pattern may be spelt with blanks, and is then not found by its key.
        (Value::Record(record), Value::Record(old), Value::Record(new))
            if old.iter().all(|(key, value)| record.get(key).is_some() || new.get(key) == Some(value)) =>
        {
            for (key, _) in old.iter().filter(|(key, _)| new.get(key).is_none()) {
                record.remove(key);
            }
            for (key, value) in new.iter().filter(|(key, value)| old.get(key) != Some(value)) {
                match (record.get_mut(key), old.get(key)) {
                    (Some(member), Some(old)) => write_difference(member, old, value),
                    _ => plain::set_before(record, key, value.clone(), &["tiles"]),
                }
            }
        }
        (written, ..) => *written = new.clone(),
    }
}
