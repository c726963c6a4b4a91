//! Finds the expressions that a project's JSON files write, for the script compiler and its checker.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_data::schema::{FieldSchema, FieldType, Formula, Hint, Name, Schema, Value};

use super::Content;
use crate::diagnostic::PathSegment;
use crate::files::{ProjectFile, split_addon};

/// The text of an expression, and its path in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenExpression {
    /// The path of the text.
    pub path: Vec<PathSegment>,
    /// The source.
    pub text: Name,
}

impl Content {
    /// The files in which the game's rules can stand.
    pub fn files_with_rules(&self) -> impl Iterator<Item = &Arc<ProjectFile>> {
        let of_schemas = self.schemas.iter().filter_map(|schema| self.definition_file(&schema.name));
        let layers = self.index.types.values().chain(self.index.worlds.values()).flatten();
        of_schemas.chain(layers).chain([&self.game_file])
    }

    /// The expressions in one file.
    pub fn expressions_in(&self, file: &ProjectFile) -> Vec<WrittenExpression> {
        let mut search = ExpressionSearch::new(self);
        let Some(document) = file.document() else { return Vec::new() };
        let root = document.head();
        match split_addon(file.path()).1.split_once('/') {
            Some(("components", rest)) => {
                search.schema(rest.rsplit('/').next().unwrap_or(rest).trim_end_matches(".json"), root);
            }
            Some(("worlds", _)) => search.member(root, "entities", |search, _| {
                for (index, entity) in document.entries().values().enumerate() {
                    search.at(index.into(), |search| search.layer(entity));
                }
            }),
            Some(("entities", _)) | None => search.layer(root),
            Some(_) => {}
        }
        search.found
    }

    /// Like [`Content::expressions_in`], given those of an `earlier` version of the file. Of a world, it searches only
    /// the entries that differ.
    pub fn expressions_after_edit(
        &self,
        file: &ProjectFile,
        earlier: &ProjectFile,
        mut known: Vec<WrittenExpression>,
    ) -> Vec<WrittenExpression> {
        let is_world = split_addon(file.path()).1.starts_with("worlds/");
        let [Some(old), Some(new)] = [earlier, file].map(|file| Some(file.document().filter(|_| is_world)?.entries()))
        else {
            return self.expressions_in(file);
        };
        let changed: BTreeSet<_> = new.changes_since(old, Value::eq).map(|change| change.rank).collect();
        known.retain_mut(|found| {
            let [_, PathSegment::Index(index), ..] = &mut found.path[..] else { return false };
            let rank = old.at(*index).map(|(rank, _)| rank).filter(|rank| !changed.contains(rank));
            rank.and_then(|rank| new.index_of(rank)).map(|moved| *index = moved).is_some()
        });
        let mut search =
            ExpressionSearch { path: vec!["entities".into()], found: known, ..ExpressionSearch::new(self) };
        for (index, entity) in changed.into_iter().filter_map(|rank| new.index_of(rank).zip(new.get(rank))) {
            search.at(index.into(), |search| search.layer(entity));
        }
        search.found
    }
}

fn takes_formulas(field: &FieldSchema) -> bool {
    field.computed
        || match &field.ty {
            FieldType::List(item) => takes_formulas(item),
            FieldType::Record(members) => members.iter().any(takes_formulas),
            FieldType::Variant(cases) => cases.iter().flat_map(|(_, members)| members).any(takes_formulas),
            _ => false,
        }
}

struct ExpressionSearch<'a> {
    content: &'a Content,
    /// The few components that can hold a formula.
    schemas: Vec<&'a Schema>,
    path: Vec<PathSegment>,
    found: Vec<WrittenExpression>,
}

impl<'a> ExpressionSearch<'a> {
    fn new(content: &'a Content) -> Self {
        let schemas = content.schemas.iter().map(Arc::as_ref).filter(|schema| schema.fields.iter().any(takes_formulas));
        Self { content, schemas: schemas.collect(), path: Vec::new(), found: Vec::new() }
    }

    fn at(&mut self, step: PathSegment, search: impl FnOnce(&mut Self)) {
        self.path.push(step);
        search(self);
        self.path.pop();
    }

    fn member(&mut self, owner: &Value, key: &str, search: impl FnOnce(&mut Self, &Value)) {
        if let Some(value) = owner.get(key) {
            self.at(key.into(), |this| search(this, value));
        }
    }

    fn members(&mut self, owner: &Value, mut search: impl FnMut(&mut Self, &Name, &Value)) {
        for (key, value) in owner.as_record().iter().flat_map(|record| record.iter()) {
            self.at(key.into(), |this| search(this, key, value));
        }
    }

    fn schema(&mut self, name: &str, root: &Value) {
        let content = self.content;
        if let Some(list) = content.rule_list() {
            self.member(root, "rules", |this, rules| this.value(list, rules));
        }
        let Some(schema) = content.schemas.get(name) else { return };
        self.member(root, "fields", |this, fields| {
            for field in schema.fields.iter().filter(|field| takes_formulas(field)) {
                this.member(fields, &field.name, |this, definition| {
                    this.member(definition, "default", |this, default| this.value(field, default));
                });
            }
        });
    }

    fn layer(&mut self, layer: &Value) {
        self.member(layer, "components", |this, components| {
            this.members(components, |this, name, written| {
                if let Some(&schema) =
                    this.schemas.iter().find(|schema| schema.name == *name || schema.was.contains(name))
                {
                    this.record(&schema.fields, written);
                }
            });
        });
        self.member(layer, "children", |this, children| this.members(children, |this, _, child| this.layer(child)));
    }

    fn record(&mut self, fields: &[FieldSchema], written: &Value) {
        self.members(written, |this, key, value| {
            if let Some((_, field)) = FieldSchema::find(fields, key) {
                this.value(field, value);
            }
        });
    }

    fn value(&mut self, field: &FieldSchema, written: &Value) {
        match (&field.ty, written) {
            _ if field.computed => self.data(written),
            (_, Value::Text(text)) if field.hint == Some(Hint::Expression) && !text.is_empty() => self.add(text),
            (FieldType::List(item), Value::List(items)) => {
                for (index, value) in items.iter().enumerate() {
                    self.at(index.into(), |this| this.value(item, value));
                }
            }
            (FieldType::Record(members), _) => self.record(members, written),
            (FieldType::Variant(cases), _) => {
                let kind =
                    written.get("kind").or(field.default.get("kind")).and_then(Value::as_text).unwrap_or_default();
                if let Some((_, members)) = cases.iter().find(|(case, _)| case.eq_ignore_ascii_case(kind)) {
                    self.record(members, written);
                }
            }
            _ => {}
        }
    }

    fn data(&mut self, written: &Value) {
        match Formula::of(written) {
            Some(Formula::Expr(text)) => self.at("expr".into(), |this| this.add(text)),
            Some(Formula::From(_)) => {}
            None => {
                self.members(written, |this, _, member| this.data(member));
                for (index, item) in written.as_list().unwrap_or_default().iter().enumerate() {
                    if Formula::is_expression(item) {
                        self.at(index.into(), |this| this.data(item));
                    }
                }
            }
        }
    }

    fn add(&mut self, text: &str) {
        self.found.push(WrittenExpression { path: self.path.clone(), text: text.into() });
    }
}
