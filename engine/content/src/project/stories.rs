//! Finds stories, and the files that they include.

use std::sync::Arc;

use weft_data::schema::Name;

use super::Content;
use crate::files::{nfc, split_addon};
use crate::story::{InkStory, included_path};

impl Content {
    /// The story that the Ink file at `path` is, or is included in. While that has an error, this is the last good
    /// version that a reload has seen.
    pub fn story(&self, path: &str) -> Option<&Arc<InkStory>> {
        self.index.stories.get(&*nfc(split_addon(path).1))?.story.as_ref()
    }

    /// Each story that has no error, once.
    pub fn stories(&self) -> impl Iterator<Item = &Arc<InkStory>> {
        let sound = self.index.stories.iter().filter(|(_, loaded)| loaded.error.is_none());
        sound.filter_map(|(path, loaded)| loaded.story.as_ref().filter(|story| story.files[0] == *path))
    }

    /// The file that `INCLUDE written` means in the Ink file at `including`.
    pub fn included_story_file(&self, including: &str, written: &str) -> Option<Name> {
        included_path(split_addon(including).1, written, |path| self.index.stories.contains_key(path))
    }
}
