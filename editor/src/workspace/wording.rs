//! Words the messages of the engine and of edits for the window.

use weft_engine::content::is_editor_generated_id;
use weft_engine::prelude::Diagnostic;

use super::Workspace;
use crate::document::EditScope;
use crate::widgets::quoted;

impl Workspace {
    /// What a problem says, as a designer reads it.
    pub fn problem_text(&self, problem: &Diagnostic) -> String {
        self.worded_in(self.project.model().scope_of(&problem.file), &problem.text)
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
