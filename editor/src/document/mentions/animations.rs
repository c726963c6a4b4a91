//! Works out which sheet each use of an animation means. A name such as `idle` is in many sheets, and a use names no
//! sheet, so this goes by the entities that hold the use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::{EntitySpec, FileRole, PathSegment, ProjectFile, split_addon};
use weft_engine::prelude::{Name, Value};

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::{OWN_SHEET, SymbolKind};
use crate::document::model::{EditScope, Model, stem};
use crate::document::plain;

/// The messages that have no other party, so that what a rule sends to nobody goes to its own entity.
const SOLITARY_MESSAGES: [&str; 10] = [
    "start",
    "tick",
    "loaded",
    "pressed",
    "released",
    "jumped",
    "landed",
    "animation_end",
    "state_entered",
    "state_left",
];

type Sheets = BTreeSet<Name>;

/// The mentions of one animation, by file.
pub(in crate::document) struct AnimationUses {
    /// Its sheet, and the sheets that share a use with it. One use has one name, so these are renamed together.
    pub sheets: Sheets,
    /// With the definitions in `sheets`.
    pub certain: Vec<(Arc<ProjectFile>, Vec<Mention>)>,
    /// Those that may as well mean the namesake in another sheet.
    pub ambiguous: Vec<(Arc<ProjectFile>, Vec<Mention>)>,
}

impl Model {
    /// The mentions of the animation `name` of `sheet`.
    pub(in crate::document) fn animation_uses(&self, sheet: &Name, name: &Name) -> AnimationUses {
        let all = self.all_mentions(|mention| {
            matches!(mention.symbol.kind, SymbolKind::Animation(_)) && mention.symbol.name == *name
        });
        let owners: Sheets = all.iter().flat_map(|(_, mentions)| mentions).filter_map(defining_sheet).collect();
        let variants = self.addon_variants();
        let models = std::iter::once(self).chain(variants.iter().map(Arc::as_ref));
        let mut finders: Vec<_> = models.map(|model| SheetFinder::new(model, name, &owners)).collect();
        let mut sheets_of = |file: &ProjectFile, mention: &Mention| -> Sheets {
            match defining_sheet(mention) {
                Some(sheet) => [sheet].into(),
                None => finders.iter_mut().flat_map(|finder| finder.sheets_meant(file, mention)).collect(),
            }
        };
        let meant: Vec<Vec<Sheets>> = all
            .iter()
            .map(|(file, mentions)| mentions.iter().map(|mention| sheets_of(file, mention)).collect())
            .collect();
        let shared: BTreeSet<_> = meant.iter().flatten().collect();
        let mut sheets = Sheets::from([sheet.clone()]);
        while let Some(more) = shared.iter().find(|other| !other.is_disjoint(&sheets) && !other.is_subset(&sheets)) {
            sheets.extend(more.iter().cloned());
        }
        let select = |is_wanted: &dyn Fn(&Sheets) -> bool| {
            let by_file = all.iter().zip(&meant).map(|((file, mentions), meant)| {
                let wanted = mentions.iter().zip(meant).filter(|(_, meant)| is_wanted(meant));
                (file.clone(), Vec::from_iter(wanted.map(|(mention, _)| mention.clone())))
            });
            by_file.filter(|(_, mentions)| !mentions.is_empty()).collect()
        };
        let has_namesake = !owners.is_subset(&sheets);
        let certain = select(&|meant| if meant.is_empty() { !has_namesake } else { meant.is_subset(&sheets) });
        let ambiguous = select(&|meant| meant.is_empty() && has_namesake);
        AnimationUses { sheets, certain, ambiguous }
    }

    /// The other sheets whose animation `name` is renamed with that of `sheet`.
    pub fn sheets_sharing_animation(&self, sheet: &Name, name: &Name) -> Vec<Name> {
        self.animation_uses(sheet, name).sheets.into_iter().filter(|other| other != sheet).collect()
    }
}

fn defining_sheet(mention: &Mention) -> Option<Name> {
    match &mention.symbol.kind {
        SymbolKind::Animation(sheet) if mention.role == MentionRole::Definition => Some(sheet.clone()),
        _ => None,
    }
}

/// Whose animation a use names.
enum AnimatedEntity<'a> {
    /// Each entity that holds the use.
    Holder,
    WithId(&'a str),
    Unknown,
}

/// Finds the sheets behind the uses of one name in one model.
struct SheetFinder<'a> {
    model: &'a Model,
    name: &'a str,
    /// The sheets that have an animation of the name. No others are found.
    owners: &'a Sheets,
    /// The sheets that a component's own rules or script name, and so may give to its entity.
    of_components: BTreeMap<Name, Sheets>,
    /// The ids of a world file's entries, by their index.
    ids: BTreeMap<Name, BTreeMap<usize, Name>>,
    /// What walks through all entities have found, by the file that has the use and the child that it is about.
    found: BTreeMap<(Name, String), Sheets>,
}

impl<'a> SheetFinder<'a> {
    fn new(model: &'a Model, name: &'a str, owners: &'a Sheets) -> Self {
        let mut of_components = BTreeMap::<Name, Sheets>::new();
        for (file, component) in model.files.iter().filter_map(|file| Some((file, component_of(file)?))) {
            model.mentions(file, &mut |mention| {
                if mention.symbol.kind == SymbolKind::Asset && owners.contains(&mention.symbol.name) {
                    of_components.entry(component.into()).or_default().insert(mention.symbol.name);
                }
            });
        }
        Self { model, name, owners, of_components, ids: BTreeMap::new(), found: BTreeMap::new() }
    }

    /// Empty if the files do not tell.
    fn sheets_meant(&mut self, file: &ProjectFile, mention: &Mention) -> Sheets {
        let model = self.model;
        let path = if let MentionLocation::Value(path) = &mention.location { &path[..] } else { &[] };
        let scope = model.scope_of(file.path());
        match self.animated_entity(file, mention, path) {
            AnimatedEntity::Unknown => Sheets::new(),
            AnimatedEntity::WithId(id) => {
                let scopes = match scope {
                    Some(world @ EditScope::World(_)) => vec![world],
                    _ => model.worlds.keys().cloned().map(EditScope::World).chain([EditScope::Game]).collect(),
                };
                let specs = scopes.iter().filter_map(|scope| model.spec(&scope.subject(id)));
                let sheets: Sheets = specs.flat_map(|spec| self.sheets_of(&spec)).collect();
                // Namesakes in other worlds need not be what is meant, so they do not tie their sheets together.
                if sheets.len() == 1 { sheets } else { Sheets::new() }
            }
            AnimatedEntity::Holder => self.sheets_of_holders(file, scope, path),
        }
    }

    fn animated_entity<'f>(
        &self,
        file: &'f ProjectFile,
        mention: &Mention,
        path: &[PathSegment],
    ) -> AnimatedEntity<'f> {
        if mention.symbol.kind != SymbolKind::Animation(OWN_SHEET.into()) {
            return AnimatedEntity::Unknown;
        }
        let Some((root, PathSegment::Key(key))) = file.root().zip(path.last()) else { return AnimatedEntity::Holder };
        let above = |levels: usize| plain::lookup(root, &path[..path.len().checked_sub(levels)?]);
        let text_above = |levels: usize, key: &str| above(levels)?.get(key)?.as_text();
        if file.role() == FileRole::Playtest {
            return text_above(1, "entity").map_or(AnimatedEntity::Unknown, AnimatedEntity::WithId);
        }
        if let Some(field) = text_above(1, "field").filter(|_| key == "value") {
            let is_component = |step: &&str| self.model.schemas.get(step).is_some();
            let steps: Vec<_> = field.split('.').collect();
            let is_elsewhere = ["game", "other", "hero", "parent"].contains(&steps[0])
                || steps.len() > 3 && steps[2..].iter().any(is_component);
            return if is_elsewhere { AnimatedEntity::Unknown } else { AnimatedEntity::Holder };
        }
        let Some(sender) = above(2).filter(|_| key == "animation" && text_above(2, "message") == Some("play")) else {
            return AnimatedEntity::Holder;
        };
        let is_solitary = (3..=path.len())
            .find_map(|levels| text_above(levels, "on"))
            .is_some_and(|on| SOLITARY_MESSAGES.contains(&on));
        match sender.get("to") {
            _ if sender.get("to_tag").is_some() || text_above(2, "kind") == Some("emit") => AnimatedEntity::Unknown,
            Some(Value::Text(id)) if id == "." => AnimatedEntity::Holder,
            Some(Value::Text(id)) if !id.starts_with('.') => AnimatedEntity::WithId(id),
            None if is_solitary => AnimatedEntity::Holder,
            _ => AnimatedEntity::Unknown,
        }
    }

    fn sheets_of_holders(&mut self, file: &ProjectFile, scope: Option<EditScope>, path: &[PathSegment]) -> Sheets {
        let model = self.model;
        let (entry, mut rest) = match (&scope, path) {
            (Some(EditScope::World(world)), [_, PathSegment::Index(index), rest @ ..]) => {
                (self.id_of_entry(world, file, *index), rest)
            }
            (Some(EditScope::Game), _) => (EditScope::Game.root().map(|root| root.id), path),
            _ => (None, path),
        };
        let mut child = String::new();
        while let [PathSegment::Key(key), PathSegment::Key(name), further @ ..] = rest
            && key == "children"
        {
            child = format!("{child}/{name}");
            rest = further;
        }
        if let Some((scope, id)) = scope.as_ref().zip(entry) {
            let spec = model.spec(&scope.subject(&format!("{id}{child}")));
            return spec.map(|spec| self.sheets_of(&spec)).unwrap_or_default();
        }
        let key = (file.path().clone(), child);
        if !self.found.contains_key(&key) {
            let sheets = match (scope, component_of(file)) {
                (Some(EditScope::Type(name)), _) => self.sheets_of_instances(&name, &key.1),
                (_, Some(component)) => self.sheets_with_component(&component.into()),
                _ => Sheets::new(),
            };
            self.found.insert(key.clone(), sheets);
        }
        self.found[&key].clone()
    }

    fn id_of_entry(&mut self, world: &Name, file: &ProjectFile, index: usize) -> Option<Name> {
        let world = self.model.worlds.get(world)?;
        let ids = self.ids.entry(file.path().clone()).or_insert_with(|| {
            let entries = world.entities.keys().filter(|id| !id.contains('/'));
            let sources = entries.filter_map(|id| Some((world.source_of(id)?, id)));
            let own = sources.filter(|((source, _), _)| source.path() == file.path());
            own.map(|((_, index), id)| (index, id.clone())).collect()
        });
        ids.get(&index).cloned()
    }

    fn scopes(&self) -> impl Iterator<Item = EditScope> + use<'a> {
        let model = self.model;
        let types = model.types.keys().cloned().map(EditScope::Type);
        types.chain([EditScope::Game]).chain(model.worlds.keys().cloned().map(EditScope::World))
    }

    /// The sheets of the instances and subtypes of a type, or of their `child`, unless they override the name.
    fn sheets_of_instances(&self, base: &Name, child: &str) -> Sheets {
        let model = self.model;
        let types: BTreeSet<_> =
            model.types.keys().filter(|ty| model.ancestry(ty).any(|above| above == base)).collect();
        let mut sheets = Sheets::new();
        for specs in self.scopes().map(|scope| model.specs(&scope)) {
            let instances = specs.values().filter(|spec| spec.type_name.as_ref().is_some_and(|ty| types.contains(ty)));
            for holder in instances.filter_map(|spec| specs.get(format!("{}{child}", spec.id).as_str())) {
                if texts_of(holder).any(|text| text == self.name || text.contains(&format!("\"{}\"", self.name))) {
                    sheets.extend(self.sheets_of(holder));
                }
            }
        }
        sheets
    }

    fn sheets_with_component(&self, component: &Name) -> Sheets {
        let model = self.model;
        let serves = |name: &Name| {
            name == component || model.schemas.get(name).is_some_and(|schema| schema.ancestors.contains(component))
        };
        let mut sheets = Sheets::new();
        for specs in self.scopes().map(|scope| model.specs(&scope)) {
            for holder in specs.values().filter(|spec| spec.components.iter().any(|(name, _)| serves(name))) {
                sheets.extend(self.sheets_of(holder));
            }
        }
        sheets
    }

    fn sheets_of(&self, spec: &EntitySpec) -> Sheets {
        let in_fields = texts_of(spec).filter_map(|text| self.owners.get(text));
        let of_components = spec.components.iter().filter_map(|(name, _)| self.of_components.get(name)).flatten();
        in_fields.chain(of_components).cloned().collect()
    }
}

fn texts_of(spec: &EntitySpec) -> impl Iterator<Item = &str> {
    spec.components.iter().flat_map(|(_, fields)| fields.values()).flat_map(plain::walk).filter_map(Value::as_text)
}

/// The component whose schema or script the file is.
fn component_of(file: &ProjectFile) -> Option<&str> {
    let path = split_addon(file.path()).1.strip_prefix("components/")?;
    Some(stem(path).rsplit_once('.')?.0)
}
