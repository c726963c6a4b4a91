//! Edits that create, change and delete scripts.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Name;

use super::draft::Draft;
use crate::document::error::{ComponentEditError, EditError, Edited};
use crate::document::text::with_text;

fn component_starter(component: &str) -> String {
    format!(
        "\
// The behaviour of each entity that has the component {component}. That entity is `this`.
// A function on_MESSAGE runs whenever the entity gets that message. Ctrl+Space lists what fits.

// Once, when the entity enters the world.
fn on_start(msg) {{
}}

// In every tick.
fn on_tick(msg) {{
}}
"
    )
}

fn shared_starter(name: &str) -> String {
    format!(
        "\
// Functions that any script can call, as in {name}::approach(speed, 100, 5).

// Moves `value` toward `target`, by `step` at most.
fn approach(value, target, step) {{
    value + clamp(target - value, -step, step)
}}
"
    )
}

impl Draft {
    /// Creates a component's script unless it exists. Returns the script's path.
    pub fn create_script(&mut self, component: &str) -> Edited<Name> {
        let schema = self.model.component_file(component).ok_or(ComponentEditError::ScriptForBuiltIn)?;
        let path = format!("{}.rhai", schema.path().trim_end_matches(".json"));
        if self.file(&path).is_none() {
            self.put(&path, Some(ProjectFile::new(&path, component_starter(component))));
        }
        Ok(path.into())
    }

    /// Creates a shared script, and returns its path.
    pub fn create_shared_script(&mut self, name: &str) -> Edited<Name> {
        self.model.check_new_shared_script(name)?;
        let path = format!("scripts/{name}.rhai");
        self.put(&path, Some(ProjectFile::new(&path, shared_starter(name))));
        Ok(path.into())
    }

    /// Replaces a script's text. The file keeps its encoding.
    pub fn write_script(&mut self, path: &str, text: &str) -> Edited {
        let file = self.file(path).ok_or_else(|| EditError::MissingFile(path.into()))?;
        if file.text() != Ok(text) {
            self.put(path, Some(with_text(&file, text)));
        }
        Ok(())
    }

    /// Deletes a script's file.
    pub fn delete_script(&mut self, path: &str) -> Edited {
        self.file(path).ok_or_else(|| EditError::MissingFile(path.into()))?;
        self.put(path, None);
        Ok(())
    }
}
