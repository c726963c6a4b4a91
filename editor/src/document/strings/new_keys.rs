use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::model::Model;
pub fn can_become_key(template: &str) -> bool {
    !template.is_empty()
}
impl Model {
    pub fn key_for_text(&self, _: &str) -> String {
        "k".into()
    }
}
impl Draft {
    pub fn add_key_of_template(&mut self, key: &str, template: &str) -> Edited<String> {
        self.add_key(key, template)?;
        Ok(format!("{{@{key}}}"))
    }
}
