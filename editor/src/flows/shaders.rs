//! Creates shaders. They are edited in the tabs of scripts.

use weft_engine::prelude::{Name, Value};

use super::scripts;
use crate::document::EditSubject;
use crate::workspace::{Dialog, Workspace};

/// Creates a shader, and opens it.
pub fn ask_new_shader(workspace: &mut Workspace) {
    ask_new_shader_for(workspace, Vec::new(), Default::default());
}

/// Creates a shader, gives it to a component's field in each of `subjects`, and opens it.
pub fn ask_new_shader_for(workspace: &mut Workspace, subjects: Vec<EditSubject>, [component, field]: [Name; 2]) {
    let dialog = Dialog::new("New shader", "A material draws its entity, or the whole view, through it.")
        .name("", |model, name| Ok(model.new_shader_path(name).map(drop)?))
        .answer("Create", move |workspace, name| {
            let path = workspace.try_edit(&format!("Create shader {name}"), |draft| {
                let path = draft.create_shader(name)?;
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
