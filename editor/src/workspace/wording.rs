//! Words the messages of the engine and of edits for the window.

use weft_engine::content::{FileRole, PathSegment, is_editor_generated_id, split_addon};
use weft_engine::prelude::{AssetKind, Diagnostic, Value};

use super::Workspace;
use crate::document::{EditScope, Model, kept_stamp_name, lookup};
use crate::widgets::quoted;

impl Workspace {
    /// What a problem says, as a designer reads it.
    pub fn problem_text(&self, problem: &Diagnostic) -> String {
        self.worded_in(self.project.model().scope_of(&problem.file), &problem.text)
    }

    /// Where a name is used, and a faint note. Only a script or a table is quoted, since other files are JSON.
    pub fn describe_use(&self, location: &Diagnostic) -> (String, String) {
        let model = self.project.model();
        let file = &location.file;
        if let Some(stamp) = kept_stamp_name(file) {
            return (format!("The stamp {stamp}"), file.to_string());
        } else if !FileRole::of(file).is_json() {
            return (location.text.clone(), format!("{file}:{}", location.line));
        }
        if let Some(part) = tile_rule_words(model, location) {
            return (part, file.to_string());
        } else if AssetKind::Tileset.accepts(file) {
            let name = file.rsplit('/').next().unwrap_or(file).trim_end_matches(".tileset.json");
            return (format!("The tileset {name}"), file.to_string());
        }
        let inside = split_addon(file).1.trim_end_matches(".json");
        let text = match (model.subject_at(file, &location.path), inside.split_once('/')) {
            (Some((subject, component)), _) => {
                let label = model.label(&subject);
                let owner = match &subject.scope {
                    EditScope::Game if subject.as_child().is_none() => "The game".into(),
                    _ if subject.as_type().is_some() => format!("The type {label}"),
                    scope => format!("{label} in {scope}"),
                };
                component.map_or_else(|| owner.clone(), |component| format!("{owner} › {component}"))
            }
            (_, Some(("components", path))) => format!("The component {}", path.rsplit('/').next().unwrap_or(path)),
            (_, Some(("playtests", name))) => format!("The playtest {name}"),
            (_, Some(("worlds", name))) => format!("The world {name}"),
            _ => return (file.to_string(), String::new()),
        };
        (text, file.to_string())
    }

    /// A message with quotation marks for its backticks, and with the names of entities for their made-up ids.
    pub fn worded(&self, text: &str) -> String {
        self.worded_in(None, text)
    }

    fn worded_in(&self, scope: Option<EditScope>, text: &str) -> String {
        let model = self.model();
        let name_of = |id: &str| {
            // A number means one entity only within its own world.
            let others = model.worlds.keys().filter(|_| is_editor_generated_id(id)).cloned().map(EditScope::World);
            let scopes = scope.clone().into_iter().chain([self.listed_scope()]).chain(others);
            scopes
                .map(|scope| scope.subject(id))
                .find(|subject| model.spec(subject).is_some())
                .map(|found| model.label(&found))
        };
        let mut worded = String::new();
        for (index, piece) in text.split('`').enumerate() {
            let is_quoted = index % 2 == 1;
            let (id, rest) = piece.split_at(piece.find(['/', '.']).unwrap_or(piece.len()));
            let is_number = id.strip_prefix(['@', '~']).is_some_and(|digits| digits.starts_with(char::is_numeric));
            if !is_quoted {
                worded += piece;
            } else if !is_number && !is_editor_generated_id(id) {
                worded += &quoted(&format!("`{piece}`"));
            } else if let Some(name) = name_of(id).filter(|name| name != id) {
                worded += &quoted(&format!("`{name}{rest}`"));
            } else {
                worded += "an entity with no name";
            }
        }
        worded
    }
}

/// The group or the rule at a place in a file of tile rules, as their tab calls it.
fn tile_rule_words(model: &Model, location: &Diagnostic) -> Option<String> {
    let file = model.files.get(&location.file).filter(|file| AssetKind::TileRules.accepts(file.path()))?;
    let group = lookup(file.root()?, location.path.get(..2)?)?;
    let name = group.get("name").and_then(Value::as_text).unwrap_or("Unnamed group");
    Some(match location.path.get(3) {
        Some(PathSegment::Index(index)) => format!("{name}, rule {}", index + 1),
        _ => format!("The group {name}"),
    })
}
