//! Creates Ink stories, and pins the keys of their lines. They are edited in the tabs of scripts.

use weft_engine::prelude::{Name, Value};

use super::scripts;
use crate::document::{Draft, EditSubject};
use crate::workspace::{Dialog, Workspace};

/// Creates a story, and opens it.
pub fn ask_new_story(workspace: &mut Workspace) {
    ask_new_story_for(workspace, Vec::new(), Default::default());
}

/// Creates a story, gives it to a component's field in each of `subjects`, and opens it.
pub fn ask_new_story_for(workspace: &mut Workspace, subjects: Vec<EditSubject>, [component, field]: [Name; 2]) {
    let dialog = Dialog::new("New story", "A conversation, written in Ink. A talker or a rule starts it.")
        .name("", |model, name| Ok(model.new_story_path(name).map(drop)?))
        .answer("Create", move |workspace, name| {
            let path = workspace.try_edit(&format!("Create story {name}"), |draft| {
                let path = draft.create_story(name)?;
                draft.refresh();
                draft.edit_each(&subjects, |draft, subject| {
                    draft.set_field(subject, &component, &field, Value::Text(path.clone()))
                })?;
                Ok(path)
            })?;
            scripts::open(workspace, &path);
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Writes an id on each line of the project's stories that has none.
pub fn give_ids(workspace: &mut Workspace) {
    if let Some(changed) = workspace.edit("Give the lines of stories ids", Draft::pin_story_keys) {
        workspace.shell_mut().show_info(match changed {
            0 => "Each line has an id already",
            _ => "Each line now has an id, so it keeps its translations when it is reworded",
        });
    }
}
