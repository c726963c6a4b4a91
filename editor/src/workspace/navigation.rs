//! Going to a world, a type, a problem or a file.

use weft_engine::prelude::Diagnostic;

use super::{Panel, Request, Tool, Workspace};
use crate::document::{Kind, Scope};

impl Workspace {
    pub fn open(&mut self, scope: Scope) {
        if scope != self.views.active {
            self.select(scope.root());
            self.tool = Tool::Select;
        }
        self.views.open(scope.clone());
        self.requests.push(Request::Show(Panel::Viewport(scope)));
    }

    /// Shows where a problem or a use is: in the window where it can, and else in the user's text editor.
    pub fn go_to(&mut self, place: &Diagnostic) {
        let model = self.model();
        let component = model
            .schemas
            .iter()
            .find(|schema| model.component_file(&schema.name).is_some_and(|file| *file.path() == place.file));
        let is_readable = model
            .files
            .get(&place.file)
            .is_some_and(|file| !file.path().ends_with(".json") || file.syntax_errors().is_empty());
        match (model.scope_of(&place.file), component) {
            (Some(scope), _) if is_readable => {
                self.open(scope);
                let (subject, component) = model.subject_at(&place.file, &place.path).unzip();
                self.select(
                    subject.map(|subject| if model.spec(&subject).is_some() { subject } else { subject.whole() }),
                );
                (self.revealed, self.wants_framing) = (component.flatten(), true);
                self.requests.push(Request::Show(Panel::Inspector));
            }
            (_, Some(schema)) if is_readable => self.inspect(Kind::Component.named(&schema.name)),
            _ if is_readable && model.assets().contains_key(&place.file) => {
                self.inspect(Kind::Asset.named(&place.file))
            }
            _ => self.open_externally(&place.file),
        }
    }

    /// Opens a file in the program that the system has for it. That reads the disk, so unsaved work is saved first.
    pub fn open_externally(&mut self, path: &str) {
        let saved = if self.project.unsaved().contains(path) { self.project.save() } else { Ok(()) };
        let place = self.project.root.join(path);
        let result = saved.and_then(|()| {
            open::that_detached(&place).map_err(|error| format!("{} cannot be opened: {error}", place.display()))
        });
        if self.report(result).is_some() {
            self.tell(format!("Opening {}", place.display()));
        }
    }
}
