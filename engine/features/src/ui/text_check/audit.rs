//! Checks each template that the project's entities and components write, in the fonts that will draw it.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{
    Blueprint, Check, Content, Diagnostic, EntityRoot, EntitySpec, PathSegment, ProjectFile, translation_calls,
};
use weft_data::draw::FontStack;
use weft_data::schema::{Component as _, Field as _, FontPath, Name, Record, Schema};

use super::search::{holds_templates, visit_templates};
use crate::text::{check_against_project, check_template, depends_on_project, font_stack};
use crate::ui::theme::{Theme, ThemedText};
use crate::visual::Text;

/// The group of the components that the theme draws.
const WIDGET_GROUP: &str = "Interface";

/// The fonts that texts name, each as its path. `None` stands for no font of a text's own.
#[derive(Default)]
pub(super) struct FontUses {
    /// Those of the entities in worlds and on `game` that show each key.
    pub by_key: BTreeMap<Name, BTreeSet<Option<Name>>>,
    /// Those of all texts and themes.
    pub all: BTreeSet<Option<Name>>,
}

impl FontUses {
    /// All fonts that are in use.
    pub fn any(&self, content: &Content) -> FontStack {
        let paths = self.all.iter().chain(content.game.fonts.iter().map(|font| &font.0));
        FontStack::new(None, paths.filter_map(|path| content.asset(path.as_ref()?)?.bytes().ok().cloned()))
    }
}

pub(super) fn check_templates(content: &Content) -> (Vec<Diagnostic>, FontUses) {
    let schemas = content.schemas.iter().filter(|schema| schema.fields.iter().any(holds_templates));
    let schemas = schemas.map(|schema| (schema.name.as_str(), &**schema)).collect();
    let mut audit = TemplateAudit { content, schemas, found: BTreeMap::new(), fonts: FontUses::default() };
    for spec in content.game.entities.values() {
        let parent = |spec: &&EntitySpec| content.game.entities.get(spec.parent.as_ref()?).map(|parent| &**parent);
        audit.entity(EntityRoot::Game, spec, std::iter::successors(Some(&**spec), parent));
    }
    for (name, entity_type) in &content.types {
        if !audit.scan_tree(&entity_type.blueprint) {
            continue;
        }
        let specs = entity_type.blueprint.flatten(&Name::new_static("type"), None, &content.schemas);
        for spec in &specs {
            let parent = |spec: &&EntitySpec| specs.iter().find(|other| spec.parent.as_ref() == Some(&other.id));
            audit.entity(EntityRoot::Type(name), spec, std::iter::successors(Some(spec), parent));
        }
    }
    for (name, world) in &content.worlds {
        let ranks = world.derive(&world.doubtful_texts, |spec, _| {
            // The font of a type is known from the type.
            let of_type = spec.type_name.as_ref().and_then(|name| content.types.get(name));
            let is_of_type = |font: &Option<Name>| {
                of_type
                    .is_some_and(|of_type| own_fonts(of_type.blueprint.components.iter()).any(|known| known == *font))
            };
            let mut fonts = own_fonts(spec.components.iter().map(|(name, record)| (name, record)));
            (audit.is_doubtful(spec) || fonts.any(|font| !is_of_type(&font))).then_some(())
        });
        for spec in ranks.iter().filter_map(|(rank, ())| world.entities.ranked().get(rank)) {
            audit.entity(EntityRoot::World(name), spec, world.lineage(spec));
        }
    }
    audit.definitions();
    (audit.found.into_values().flat_map(|(file, found)| file.locate(found)).collect(), audit.fonts)
}

struct TemplateAudit<'a> {
    content: &'a Content,
    /// The components that have a template.
    schemas: BTreeMap<&'a str, &'a Schema>,
    /// By file. Instances that share a template share its problems.
    found: BTreeMap<Name, (&'a ProjectFile, BTreeSet<Diagnostic>)>,
    fonts: FontUses,
}

impl<'a> TemplateAudit<'a> {
    /// Whether anything can be wrong with the entity's templates. This depends only on the entity and the schemas.
    fn is_doubtful(&self, spec: &EntitySpec) -> bool {
        spec.components.iter().any(|(name, record)| self.is_doubtful_component(name, record))
    }

    /// Notes the fonts of a type and its children, and returns whether any of them is doubtful.
    fn scan_tree(&mut self, blueprint: &Blueprint) -> bool {
        self.fonts.all.extend(own_fonts(blueprint.components.iter()));
        let mut is_doubtful =
            blueprint.components.iter().any(|(name, record)| self.is_doubtful_component(name, record));
        for child in blueprint.children.values() {
            is_doubtful |= self.scan_tree(child);
        }
        is_doubtful
    }

    fn is_doubtful_component(&self, name: &str, record: &Record) -> bool {
        let mut is_doubtful = false;
        if let Some(schema) = self.schemas.get(name) {
            visit_templates(&self.content.schemas, &schema.fields, record, |template, _| {
                is_doubtful |= depends_on_project(template)
                    || !Check::collect(&self.content.schemas, |check| check_template(template, "", check)).is_empty();
            });
        }
        is_doubtful
    }

    /// The defaults and the rules in the project's schemas. Their entities are not known, so any font in use will do.
    fn definitions(&mut self) {
        let content = self.content;
        let fonts = self.fonts.any(content);
        for schema in content.schemas.iter() {
            let Some(file) = content.component_file(&schema.name) else { continue };
            visit_templates(&content.schemas, &schema.fields, &schema.defaults(), |template, path| {
                let [PathSegment::Key(field), inner @ ..] = path else { return };
                if file.root().and_then(|root| root.get("fields")?.get(field)?.get("default")).is_some() {
                    let path = [&["fields".into(), field.into(), "default".into()], inner].concat();
                    self.report(file, &path, self.problems(template, &fonts));
                }
            });
            let Some((list, rules)) = content.rule_list().zip(schema.rules.as_ref()) else { continue };
            let record = Record::from([(list.name.as_str(), rules.clone())]);
            visit_templates(&content.schemas, std::slice::from_ref(list), &record, |template, path| {
                if let Some((file, path)) = content.written_in_rules(schema, &path[1..]) {
                    self.report(file, &path, self.problems(template, &fonts));
                }
            });
        }
    }

    /// `lineage` is the entity and then its ancestors.
    fn entity<'s>(&mut self, root: EntityRoot<'_>, spec: &EntitySpec, lineage: impl Iterator<Item = &'s EntitySpec>) {
        self.fonts.all.extend(own_fonts(spec.components.iter().map(|(name, record)| (name, record))));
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
            // Any other template is most likely meant for the text beside it.
            let font = if schema.group == WIDGET_GROUP { &themed } else { &of_text };
            visit_templates(&content.schemas, &schema.fields, record, |template, path| {
                // A type may well get its theme from where it is placed.
                if !matches!(root, EntityRoot::Type(_)) {
                    for key in translation_calls(template).flat_map(|call| Vec::from_iter(call.keys())) {
                        self.fonts.by_key.entry(key.start.into()).or_default().insert(font.0.clone());
                    }
                }
                let problems = self.problems(template, &font_stack(content, font));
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

    fn problems(&self, template: &str, fonts: &FontStack) -> Vec<Diagnostic> {
        Check::collect(&self.content.schemas, |check| {
            check_template(template, "", check);
            check_against_project(template, self.content, fonts, "", check);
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

/// The fonts that a text or a theme among these components names.
fn own_fonts<'a>(components: impl Iterator<Item = (&'a Name, &'a Record)>) -> impl Iterator<Item = Option<Name>> {
    let with_fonts = components.filter(|(name, _)| [Text::NAME, Theme::NAME].contains(&name.as_str()));
    with_fonts.map(|(_, record)| font_in(record).0).filter(Option::is_some)
}
