//! Edits that create, change, rename and delete scripts.

use weft_engine::content::{ProjectFile, split_addon};
use weft_engine::prelude::Name;

use crate::document::edits::draft::Draft;
use crate::document::error::{ComponentEditError, EditError, Edited, RenameError};
use crate::document::mentions::{LexemeKind, lex};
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

/// `source` with `new::` for each `old::` in its code, or `None` if it has none.
fn with_module_renamed(source: &str, old: &str, new: &str) -> Option<String> {
    let mut code = lex(source);
    code.retain(|lexeme| lexeme.kind != LexemeKind::Comment);
    let mut text = String::new();
    let mut copied = 0;
    for pair in code.windows(2) {
        if pair[0].kind == LexemeKind::Word && pair[0].text == old && pair[1].text == "::" {
            text += &source[copied..pair[0].range().start];
            text += new;
            copied = pair[0].range().end;
        }
    }
    (copied > 0).then(|| text + &source[copied..])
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

    /// Renames a shared script and each `old::` that calls it, also in the add-ons.
    pub fn rename_shared_script(&mut self, old: &str, new: &str) -> Edited {
        let model = self.model.clone();
        model.check_new_shared_script(new)?;
        let own_path = format!("scripts/{old}.rhai");
        for file in model.script_files() {
            let mut renamed = file.clone();
            if let Some(text) = file.text().ok().and_then(|text| with_module_renamed(text, old, new)) {
                renamed = with_text(file, &text);
                self.put(file.path(), Some(renamed.clone()));
            }
            if split_addon(file.path()).1 == own_path {
                let path = format!("{}scripts/{new}.rhai", file.path().trim_end_matches(&own_path));
                let bytes = renamed
                    .bytes()
                    .map_err(|cause| RenameError::UnreadableFile { file: file.path().clone(), cause })?;
                self.put(file.path(), None);
                self.put(&path, Some(ProjectFile::new(&path, bytes)));
            }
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
