//! The named parts of a project that have files of their own, and free names for their copies.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use weft_engine::content::{FileRole, ProjectFile, split_addon};
use weft_engine::prelude::{AssetKind, Name};
use weft_engine::schema::is_valid_name;

use crate::document::edits::is_portable_path;
use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::model::{Model, stem};

/// What sort of files a part has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PartKind {
    World,
    Type,
    Component,
    SharedScript,
    Table,
    Asset,
}

impl PartKind {
    pub(super) fn named(self, name: &str) -> ProjectPart {
        ProjectPart { kind: self, name: name.into() }
    }
}

/// Something that is copied whole, such as a component with its script.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ProjectPart {
    pub kind: PartKind,
    pub name: Name,
}

impl ProjectPart {
    pub fn of_symbol(symbol: &Symbol) -> Option<Self> {
        Some(match symbol.kind {
            SymbolKind::Type => PartKind::Type.named(&symbol.name),
            SymbolKind::World => PartKind::World.named(&symbol.name),
            SymbolKind::Component => PartKind::Component.named(&symbol.name),
            SymbolKind::Asset => PartKind::Asset.named(split_addon(&symbol.name).1),
            _ => return None,
        })
    }

    pub fn symbol(&self) -> Option<Symbol> {
        let kind = match self.kind {
            PartKind::World => SymbolKind::World,
            PartKind::Type => SymbolKind::Type,
            PartKind::Component => SymbolKind::Component,
            PartKind::Asset => SymbolKind::Asset,
            PartKind::SharedScript | PartKind::Table => return None,
        };
        Some(kind.named(&self.name))
    }

    /// The part that the file at a path outside the add-ons belongs to.
    pub fn of_path(path: &str) -> Option<Self> {
        let (folder, rest) = path.split_once('/')?;
        let name = rest.rsplit_once('.').map_or(rest, |(name, _)| name);
        Some(match (folder, FileRole::of(path)) {
            ("assets", _) => PartKind::Asset.named(path),
            ("entities", FileRole::Json) => PartKind::Type.named(name),
            ("worlds", FileRole::Json) => PartKind::World.named(name),
            ("components", FileRole::Json | FileRole::Script) => PartKind::Component.named(stem(name)),
            ("scripts", FileRole::SharedScript) => PartKind::SharedScript.named(name),
            ("data", FileRole::Table) => PartKind::Table.named(name),
            _ => return None,
        })
    }

    /// Whether a project can have a part of this name.
    pub fn has_valid_name(&self) -> bool {
        let is_identifier = matches!(self.kind, PartKind::Component | PartKind::SharedScript);
        is_portable_path(&self.name) && (!is_identifier || is_valid_name(&self.name))
    }

    /// The project's files of this part, without what add-ons lay over a type or a world.
    pub fn files(&self, model: &Model) -> Vec<Arc<ProjectFile>> {
        let name = self.name.as_str();
        let (main, script) = match self.kind {
            PartKind::World => (model.worlds.get(name).and_then(|world| world.files().first()), None),
            PartKind::Type => (model.types.get(name).and_then(|ty| ty.files().first()), None),
            PartKind::Component => (model.component_file(name), model.scripts().get(name)),
            PartKind::SharedScript => (model.shared_script(name), None),
            PartKind::Table => (model.table_file(name), None),
            PartKind::Asset => (model.asset(name), None),
        };
        main.map(|main| std::iter::once(main).chain(script).cloned().collect()).unwrap_or_default()
    }

    /// The files of the ready-made behaviour of this name, as a project would have them.
    pub fn ready_made_files(&self, model: &Model) -> Vec<Arc<ProjectFile>> {
        let behaviour = model.behaviour(&self.name).filter(|_| self.kind == PartKind::Component);
        let in_project = |file: &ProjectFile| {
            Some(ProjectFile::new(&format!("components/{}", stem(file.path())), file.bytes().ok()?))
        };
        behaviour.into_iter().flat_map(|behaviour| behaviour.files()).filter_map(|file| in_project(file)).collect()
    }

    /// Where the part's file at `path` lies once the part is called `new`.
    pub fn renamed_path(&self, path: &str, new: &str) -> String {
        let ending = if self.kind == PartKind::Asset { path.len() } else { path.rfind('.').unwrap_or(path.len()) };
        let (start, extension) = path.split_at(ending);
        format!("{}{new}{extension}", start.strip_suffix(self.name.as_str()).unwrap_or_default())
    }

    /// The part's own name, then numbered ones: `bat`, `bat_2`, `bat_3`. An asset keeps its ending.
    pub fn numbered(&self) -> impl Iterator<Item = Self> {
        const MAX_COPIES: u64 = 100_000;
        let file_name = stem(&self.name);
        let ending = file_name.find('.').filter(|_| self.kind == PartKind::Asset).map_or("", |dot| &file_name[dot..]);
        let name = &self.name[..self.name.len() - ending.len()];
        let counted = name.rsplit_once('_').filter(|(_, digits)| digits.bytes().all(|digit| digit.is_ascii_digit()));
        let counted = counted.and_then(|(base, digits)| Some((base, digits.parse::<u32>().ok()?, digits.len())));
        let (base, number, width) = counted.unwrap_or((name, 1, 1));
        let next = move |step| self.kind.named(&format!("{base}_{:0width$}{ending}", u64::from(number) + step));
        std::iter::once(self.clone()).chain((1..MAX_COPIES).map(next).take_while(Self::has_valid_name))
    }

    /// Whether the name leads to a part that is called otherwise now.
    pub fn is_former_name(&self, model: &Model) -> bool {
        let name = &self.name;
        match self.kind {
            PartKind::Type => !model.types.contains_key(name) && model.entity_type(name).is_some(),
            PartKind::World => model.world(name).is_some_and(|(current, _)| current != name),
            PartKind::Component => model.schemas.get(name).is_some_and(|schema| schema.name != *name),
            _ => false,
        }
    }

    fn in_small_letters(&self) -> Self {
        self.kind.named(&self.name.to_lowercase())
    }
}

impl fmt::Display for ProjectPart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.kind {
            PartKind::World => "world",
            PartKind::Type => "type",
            PartKind::Component => "component",
            PartKind::SharedScript => "shared script",
            PartKind::Table => "table",
            PartKind::Asset if self.name.ends_with(".sheet.json") => "sprite sheet",
            PartKind::Asset if AssetKind::Tileset.accepts(&self.name) => "tileset",
            PartKind::Asset if AssetKind::TileRules.accepts(&self.name) => "tile rules",
            PartKind::Asset if AssetKind::Sequence.accepts(&self.name) => "sequence",
            PartKind::Asset if AssetKind::Shader.accepts(&self.name) => "shader",
            PartKind::Asset if AssetKind::Story.accepts(&self.name) => "story",
            PartKind::Asset if AssetKind::Image.accepts(&self.name) => "picture",
            PartKind::Asset if AssetKind::Sound.accepts(&self.name) => "sound",
            PartKind::Asset if AssetKind::Font.accepts(&self.name) => "font",
            PartKind::Asset => "file",
        };
        write!(out, "{noun} {}", self.name)
    }
}

/// A set of parts in which letter case does not count.
#[derive(Default)]
pub(super) struct TakenNames(BTreeSet<ProjectPart>);

impl TakenNames {
    /// The parts that have a file, also in add-ons that are off.
    pub fn of(model: &Model) -> Self {
        let parts = model.files.iter().filter_map(|file| ProjectPart::of_path(split_addon(file.path()).1));
        Self(parts.map(|part| part.in_small_letters()).collect())
    }

    pub fn insert(&mut self, part: &ProjectPart) {
        self.0.insert(part.in_small_letters());
    }

    pub fn contains(&self, part: &ProjectPart) -> bool {
        self.0.contains(&part.in_small_letters())
    }

    /// Whether a new part may have this name. A former name is not free, since files may still use it.
    pub fn is_free(&self, model: &Model, part: &ProjectPart) -> bool {
        let is_allowed = || model.check_new_name(&SymbolKind::Component.named(&part.name)).is_ok();
        !self.contains(part) && !part.is_former_name(model) && (part.kind != PartKind::Component || is_allowed())
    }
}
