//! Creates an Ink story, and pins the keys of stories' lines.

use std::collections::BTreeMap;

use weft_engine::content::{ProjectFile, pin_story_keys};
use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::error::Edited;
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;
use crate::document::text::with_text;

const STARTER: &str = "\
// A story, in Ink. Each line is a page, and a name before a colon is its speaker.
// * is a choice that is offered once, and + one that stays. A line with - gathers them.
// get, set and add reach the game's fields, and send sends a message. F1 has more.

VAR is_friend = false

=== hello ===
{hello == 1: Mara: Hello, stranger.|Mara: You again!}
* [Who are you?]
    Mara: I keep the bridge.
    ~ is_friend = true
+ {is_friend} [How is the bridge?]
    Mara: {&Still standing.|Wet.}
+ [Goodbye.]
- Mara: Mind the trolls.
-> END
";

impl Model {
    /// The path of a new story, if `name` is valid and free.
    pub fn new_story_path(&self, name: &str) -> Edited<Name> {
        let name = name.trim_start_matches("assets/").trim_end_matches(".ink");
        // An empty name is refused as such.
        let path = if name.is_empty() { String::new() } else { format!("assets/{name}.ink") };
        self.check_new_name(&SymbolKind::Asset.named(&path))?;
        Ok(path.into())
    }
}

impl Draft {
    /// Creates a story that shows how to write one, and returns its path.
    pub fn create_story(&mut self, name: &str) -> Edited<Name> {
        let path = self.model.new_story_path(name)?;
        self.put(&path, Some(ProjectFile::new(&path, STARTER)));
        Ok(path)
    }

    /// Writes each line's key into it as an `#id:` tag, in all stories that have no error. Returns how many files change.
    pub fn pin_story_keys(&mut self) -> Edited<usize> {
        let model = self.model.clone();
        let mut changed = BTreeMap::new();
        for story in model.stories() {
            for file in story.files.iter().filter_map(|path| model.asset(path)) {
                let text = file.text().unwrap_or_default();
                let pinned = pin_story_keys(story, file.path(), text);
                if pinned != text {
                    changed.insert(file.path(), with_text(file, &pinned));
                }
            }
        }
        let count = changed.len();
        for (path, file) in changed {
            self.put(path, Some(file));
        }
        Ok(count)
    }
}
