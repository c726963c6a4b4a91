//! Checks each template that the project's entities and components write, in the fonts that will draw it.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{Blueprint, Check, Content, Diagnostic, EntityRoot, EntitySpec, PathSegment, ProjectFile};
use weft_data::schema::{
    Component as _, Field as _, FieldSchema, FieldType, FontPath, Hint, Name, Record, Schema, Value,
};
use weft_sim::Registry;

use super::theme::{Theme, ThemedText};
use crate::text::{check_against_project, check_template, depends_on_project, font_stack};
use crate::visual::Text;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.content_check(check);
}

fn check(content: &Content) -> Vec<Diagnostic> {
    let schemas = content.schemas.iter().filter(|schema| schema.fields.iter().any(holds_templates));
    let schemas = schemas.map(|schema| (schema.name.as_str(), &**schema)).collect();
    let mut audit = TemplateAudit { content, schemas, found: BTreeMap::new() };
    audit.defaults();
    for spec in content.game.entities.values() {
        let parent = |spec: &&EntitySpec| content.game.entities.get(spec.parent.as_ref()?).map(|parent| &**parent);
        audit.entity(EntityRoot::Game, spec, std::iter::successors(Some(&**spec), parent));
    }
    for (name, entity_type) in &content.types {
        if !audit.is_doubtful_tree(&entity_type.blueprint) {
            continue;
        }
        let specs = entity_type.blueprint.flatten(&Name::new_static("type"), None, &content.schemas);
        for spec in &specs {
            let parent = |spec: &&EntitySpec| specs.iter().find(|other| spec.parent.as_ref() == Some(&other.id));
            audit.entity(EntityRoot::Type(name), spec, std::iter::successors(Some(spec), parent));
        }
    }
    for (name, world) in &content.worlds {
        let ranks = world.derive(&world.doubtful_texts, |spec, _| audit.is_doubtful(spec).then_some(()));
        for spec in ranks.iter().filter_map(|(rank, ())| world.entities.ranked().get(rank)) {
            audit.entity(EntityRoot::World(name), spec, world.lineage(spec));
        }
    }
    audit.found.into_values().flat_map(|(file, found)| file.locate(found)).collect()
}

struct TemplateAudit<'a> {
    content: &'a Content,
    /// The components that have a template.
    schemas: BTreeMap<&'a str, &'a Schema>,
    /// By file. Instances that share a template share its problems.
    found: BTreeMap<Name, (&'a ProjectFile, BTreeSet<Diagnostic>)>,
}

impl<'a> TemplateAudit<'a> {
    /// Whether anything can be wrong with the entity's templates. This depends only on the entity and the schemas.
    fn is_doubtful(&self, spec: &EntitySpec) -> bool {
        spec.components.iter().any(|(name, record)| self.is_doubtful_component(name, record))
    }

    fn is_doubtful_tree(&self, blueprint: &Blueprint) -> bool {
        blueprint.components.iter().any(|(name, record)| self.is_doubtful_component(name, record))
            || blueprint.children.values().any(|child| self.is_doubtful_tree(child))
    }

    fn is_doubtful_component(&self, name: &str, record: &Record) -> bool {
        let mut is_doubtful = false;
        if let Some(schema) = self.schemas.get(name) {
            visit_record(&schema.fields, record, &mut Vec::new(), &mut |template, _| {
                is_doubtful |= depends_on_project(template)
                    || !Check::collect(&self.content.schemas, |check| check_template(template, "", check)).is_empty();
            });
        }
        is_doubtful
    }

    /// The defaults in the project's schemas, which no entity need have.
    fn defaults(&mut self) {
        let content = self.content;
        for schema in self.schemas.clone().into_values() {
            let Some(file) = content.component_file(&schema.name) else { continue };
            visit_record(&schema.fields, &schema.defaults(), &mut Vec::new(), &mut |template, path| {
                let [PathSegment::Key(field), inner @ ..] = path else { return };
                if file.root().and_then(|root| root.get("fields")?.get(field)?.get("default")).is_some() {
                    let path = [&["fields".into(), field.into(), "default".into()], inner].concat();
                    self.report(file, &path, self.problems(template, &self.theme_font([].into_iter())));
                }
            });
        }
    }

    /// `lineage` is the entity and then its ancestors.
    fn entity<'s>(&mut self, root: EntityRoot<'_>, spec: &EntitySpec, lineage: impl Iterator<Item = &'s EntitySpec>) {
        if !self.is_doubtful(spec) {
            return;
        }
        let content = self.content;
        let text = spec.component_as(Text::NAME, &content.schemas);
        let themed = self.theme_font(lineage);
        let of_text = match text.map(font_in) {
            Some(own) if own.0.is_some() || spec.component(ThemedText::NAME).is_none() => own,
            _ => themed.clone(),
        };
        for (name, record) in &spec.components {
            let Some(&schema) = self.schemas.get(name.as_str()) else { continue };
            // A project's own template is most likely meant for the text beside it.
            let is_widget = content.definition_file(name).is_none() && name != Text::NAME;
            let font = if is_widget { &themed } else { &of_text };
            visit_record(&schema.fields, record, &mut Vec::new(), &mut |template, path| {
                let problems = self.problems(template, font);
                if !problems.is_empty()
                    && let Some((file, path)) = content.written_at(root, &spec.id, schema, path)
                {
                    self.report(file, &path, problems);
                }
            });
        }
    }

    /// The font of the nearest theme, or else of the one on `game`.
    fn theme_font<'s>(&self, mut lineage: impl Iterator<Item = &'s EntitySpec>) -> FontPath {
        let font = |spec: &EntitySpec| spec.component_as(Theme::NAME, &self.content.schemas).map(font_in);
        lineage.find_map(font).or_else(|| font(self.content.game.entities.values().next()?)).unwrap_or_default()
    }

    fn problems(&self, template: &str, font: &FontPath) -> Vec<Diagnostic> {
        Check::collect(&self.content.schemas, |check| {
            check_template(template, "", check);
            check_against_project(template, self.content, &font_stack(self.content, font), "", check);
        })
    }

    fn report(&mut self, file: &'a ProjectFile, path: &[PathSegment], problems: Vec<Diagnostic>) {
        for problem in problems {
            let (_, found) = self.found.entry(file.path().clone()).or_insert_with(|| (file, BTreeSet::new()));
            found.insert(Diagnostic { file: file.path().clone(), path: path.to_vec(), ..problem });
        }
    }
}

fn font_in(record: &Record) -> FontPath {
    record.get("font").and_then(FontPath::from_value).unwrap_or_default()
}

fn holds_templates(field: &FieldSchema) -> bool {
    match &field.ty {
        _ if field.runtime => false,
        _ if field.hint == Some(Hint::Template) => true,
        FieldType::List(item) => holds_templates(item),
        FieldType::Record(members) => members.iter().any(holds_templates),
        FieldType::Variant(cases) => cases.iter().flat_map(|(_, members)| members).any(holds_templates),
        _ => false,
    }
}

type TemplateVisitor<'a> = dyn FnMut(&str, &[PathSegment]) + 'a;

fn visit_record(fields: &[FieldSchema], record: &Record, path: &mut Vec<PathSegment>, visit: &mut TemplateVisitor<'_>) {
    for field in fields.iter().filter(|field| holds_templates(field)) {
        if let Some(value) = record.get(&field.name) {
            path.push((&field.name).into());
            visit_value(field, value, path, visit);
            path.pop();
        }
    }
}

/// `field` holds templates. The hint of a list applies to its items.
fn visit_value(field: &FieldSchema, value: &Value, path: &mut Vec<PathSegment>, visit: &mut TemplateVisitor<'_>) {
    match (&field.ty, value) {
        (FieldType::Text, Value::Text(template)) => visit(template, path),
        (FieldType::List(item), Value::List(items)) => {
            for (index, value) in items.iter().enumerate() {
                path.push(index.into());
                visit_value(item, value, path, visit);
                path.pop();
            }
        }
        (FieldType::Record(members), Value::Record(record)) => visit_record(members, record, path, visit),
        (FieldType::Variant(cases), Value::Record(record)) => {
            let kind = record.get("kind").and_then(Value::as_text);
            if let Some((_, members)) = cases.iter().find(|(case, _)| Some(case.as_str()) == kind) {
                visit_record(members, record, path, visit);
            }
        }
        _ => {}
    }
}
