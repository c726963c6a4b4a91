//! Finds the mentions in a sequence: its targets, fields, values, messages, sounds and actions.

use weft_engine::content::asset_path;
use weft_engine::prelude::*;

use super::scanner::JsonScanner;
use crate::document::mentions::mention::MentionRole;
use crate::document::mentions::symbol::SymbolKind;

impl JsonScanner<'_> {
    pub(super) fn sequence(&mut self, root: &Value) {
        self.each(root, "tracks", |scanner, track| {
            scanner.each(track, "target", |scanner, target| {
                scanner.ids(target, "id");
                scanner.path_under(target, "link");
            });
            let field = scanner.path_under(track, "field");
            scanner.each(track, "keys", |scanner, key| scanner.keyframe(key, field));
        });
    }

    /// Reports the path of a field under `key`, and returns it.
    fn path_under<'v>(&mut self, owner: &'v Value, key: &str) -> Option<&'v str> {
        let path = owner.get(key)?.as_text()?;
        self.at(key, |scanner| scanner.field_path(path, 0));
        Some(path)
    }

    fn keyframe(&mut self, key: &Value, field: Option<&str>) {
        if let Some((field, value)) = field.zip(key.get("value")) {
            self.at("value", |scanner| scanner.operand(field, value));
        }
        self.each(key, "message", |scanner, message| {
            scanner.report_text(message, MentionRole::Sent, |name| SymbolKind::Message.named(name));
        });
        if let Some(data) = key.get("data") {
            self.at("data", |scanner| scanner.value(&FieldSchema::new("data", FieldType::Any), None, "", data));
        }
        self.names(key, "sound", |path| SymbolKind::Asset.named(&asset_path(path)));
        self.names(key, "except", |action| SymbolKind::Action.named(action));
    }
}
