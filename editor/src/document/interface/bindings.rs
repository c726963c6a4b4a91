//! The fields that a widget can be bound to.

use weft_engine::content::EntitySpec;
use weft_engine::features::Element;
use weft_engine::prelude::*;

use crate::document::model::{EditScope, EditSubject, ITEM_VALUE, ItemSources, Model};

/// Deeper members can still be typed.
const MAX_DEPTH: usize = 3;

/// Each path with the field that it names.
type Paths = Vec<(Name, FieldSchema)>;

/// Whether a widget can show a field of this type. That follows from what else the widget has: a `value` that follows
/// the field, or a type for its items.
fn fits(widget: &Schema, ty: &FieldType) -> bool {
    let is_number = matches!(ty, FieldType::Int | FieldType::Float);
    let is_whole = matches!(ty, FieldType::List(_) | FieldType::Record(_));
    match widget.field("value").map(|(_, value)| &value.ty) {
        _ if *ty == FieldType::Any => true,
        Some(FieldType::Float) => is_number,
        Some(FieldType::Bool) => *ty == FieldType::Bool,
        Some(FieldType::Text) => is_number || *ty == FieldType::Text,
        Some(_) => !is_whole && !matches!(ty, FieldType::Vec2 | FieldType::Variant(_) | FieldType::Entity),
        None if widget.fields.iter().any(|field| field.ty == FieldType::Type) => is_whole || *ty == FieldType::Int,
        None => true,
    }
}

fn add_field(paths: &mut Paths, path: &str, field: &FieldSchema, depth: usize) {
    if field.is_private() || field.ty == FieldType::Cells || field.hint == Some(Hint::Rules) {
        return;
    }
    paths.push((path.into(), field.clone()));
    match &field.ty {
        FieldType::Record(members) if depth < MAX_DEPTH => {
            for member in members {
                add_field(paths, &format!("{path}.{}", member.name), member, depth + 1);
            }
        }
        FieldType::Vec2 => {
            let mut axis = FieldSchema::new(&field.name, FieldType::Float);
            axis.doc.clone_from(&field.doc);
            paths.extend(["x", "y"].map(|name| (format!("{path}.{name}").into(), axis.clone())));
        }
        _ => {}
    }
}

impl Model {
    /// What the part `member` of an entity's `widget` can name, the likeliest first. `None` if that is no widget.
    pub fn bindable_fields(&self, subject: &EditSubject, widget: &str, member: &str) -> Option<Paths> {
        let widget = self.schemas.get(widget).filter(|_| self.is_of_interface(widget))?;
        let (specs, own) = (self.specs(&subject.scope), self.spec(subject)?);
        let mut paths = Paths::new();
        // A `bind` writes only its own entity.
        if member == "to" {
            self.add_fields(&mut paths, "", self.schemas_of(&own).filter(|schema| schema.name != widget.name));
            paths.retain(|(_, field)| !field.runtime);
            paths.sort_by_key(|(path, _)| !path.starts_with(Element::NAME));
            return Some(paths);
        }
        self.add_item_fields(&mut paths, subject);
        let is_data = |schema: &&Schema| !self.is_of_interface(&schema.name) || schema.keep == Retention::Settings;
        let parent = own.parent.as_ref().and_then(|id| specs.get(id));
        let game = EditScope::Game.root().and_then(|game| self.spec(&game)).unwrap_or_default();
        let hero = self.hero_subjects().first().and_then(|hero| self.spec(hero)).unwrap_or_default();
        let is_on_game =
            |schema: &&Schema| game.component(&schema.name).is_some() || schema.keep == Retention::Settings;
        let mut found = Paths::new();
        if let Some(parent) = parent.filter(|parent| parent.id != game.id) {
            self.add_fields(&mut found, "parent.", self.schemas_of(parent).filter(is_data));
        }
        self.add_fields(&mut found, "game.", self.schemas.iter().map(|it| &**it).filter(is_on_game).filter(is_data));
        self.add_fields(&mut found, "hero.", self.schemas_of(&hero).filter(is_data));
        self.add_fields(&mut found, "", self.schemas_of(&own).filter(is_data));
        // What a game is about comes before how its entities look and move.
        found.sort_by_key(|(path, _)| {
            let schema = path.split('.').find_map(|step| self.schemas.get(step));
            !schema.is_some_and(|schema| {
                self.definition_file(&schema.name).is_some()
                    || schema.keep == Retention::Settings
                    || schema.name == Health::NAME
            })
        });
        paths.append(&mut found);
        paths.retain(|(_, field)| fits(widget, &field.ty));
        Some(paths)
    }

    fn schemas_of<'a>(&'a self, spec: &'a EntitySpec) -> impl Iterator<Item = &'a Schema> {
        spec.components.iter().filter_map(|(name, _)| self.schemas.get(name)).map(|schema| &**schema)
    }

    fn add_fields<'a>(&self, paths: &mut Paths, prefix: &str, schemas: impl Iterator<Item = &'a Schema>) {
        for schema in schemas.filter(|schema| !schema.is_private() && !schema.is_abstract) {
            for field in &schema.fields {
                add_field(paths, &format!("{prefix}{}.{}", schema.name, field.name), field, 0);
            }
        }
    }

    /// The item and its members, if some list shows its items with the subject's type.
    fn add_item_fields(&self, paths: &mut Paths, subject: &EditSubject) {
        let EditScope::Type(name) = &subject.scope else { return };
        let items = ItemSources::of_project(self).item_paths(self, Some(name));
        for item in &items {
            let mut field = self.field_at(item).unwrap_or_else(|| FieldSchema::new("value", FieldType::Any));
            field.doc = "The item of the list.".into();
            add_field(paths, ITEM_VALUE, &field, 0);
        }
        if let Some(schema) = self.schemas.get("list_item").filter(|_| !items.is_empty()) {
            for (_, field) in ["index", "key"].iter().filter_map(|name| schema.field(name)) {
                add_field(paths, &format!("{}.{}", schema.name, field.name), field, 0);
            }
        }
        let mut known = std::collections::BTreeSet::new();
        paths.retain(|(path, _)| known.insert(path.clone()));
    }
}
