//! Checks the names of new things.

use sanitize_filename::{OptionsForCheck, is_sanitized_with_options};
use weft_engine::content::{is_scratch_name, is_valid_key, nfc, split_addon};
use weft_engine::prelude::Name;
use weft_engine::schema::is_valid_name;

use crate::document::error::{Edited, NameError};
use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::model::{Model, stem};

const PATH_RULE: &str = "use no `\\ : * ? \" < > |`, start and end no part with a dot or a blank, and take no name that Windows reserves, such as `con`, or that backups have, such as `a~`";
const IDENTIFIER_RULE: &str = "use small letters, digits and `_`, and start with a letter";
const KEY_RULE: &str = "use the letters a to z, digits, `-` and `_`, and start with a letter";

/// Words that rules and scripts use in the position of a component's name.
const RESERVED_FOR_COMPONENTS: [&str; 8] =
    ["game", "id", "msg", "other", "parent", "children", "type", "world_position"];

fn check_path(path: &str) -> Edited {
    if is_portable_path(path) { Ok(()) } else { Err(NameError::Invalid { name: path.into(), rule: PATH_RULE }.into()) }
}

impl Model {
    /// Checks the path of a new component, and returns the name in it. Folders only say where the file lies.
    pub fn check_new_component<'a>(&self, path: &'a str) -> Edited<&'a str> {
        let name = stem(path);
        self.check_new_name(&SymbolKind::Component.named(name))?;
        check_path(path).map(|()| name)
    }

    /// Checks that a new playtest's name is valid and free.
    pub fn check_new_playtest(&self, name: &str) -> Edited {
        if self.playtests().keys().any(|other| other.to_lowercase() == name.to_lowercase()) {
            return Err(NameError::PlaytestExists(name.into()).into());
        }
        check_path(name)
    }

    /// Checks that a new shared script's name is free, also in the add-ons, and can stand before `::` in a script.
    pub fn check_new_shared_script(&self, name: &str) -> Edited {
        let path = format!("scripts/{name}.rhai");
        if self.files.iter().any(|file| split_addon(file.path()).1.eq_ignore_ascii_case(&path)) {
            Err(NameError::Taken(name.into()).into())
        } else if is_valid_name(name) {
            check_path(name)
        } else {
            Err(NameError::Invalid { name: name.into(), rule: IDENTIFIER_RULE }.into())
        }
    }

    /// Checks that a new symbol's name is valid and free.
    pub fn check_new_name(&self, symbol: &Symbol) -> Edited {
        Ok(self.validate_new_name(symbol)?)
    }

    /// [`Model::check_new_name`] with the narrower error, for a rename to wrap.
    pub(in crate::document) fn validate_new_name(&self, symbol: &Symbol) -> Result<(), NameError> {
        let Symbol { kind, name } = symbol;
        let is_taken = |mut names: Box<dyn Iterator<Item = &Name> + '_>| {
            names.any(|other| other.to_lowercase() == nfc(name).to_lowercase())
        };
        let (is_valid, rule) = match kind {
            SymbolKind::Type | SymbolKind::World | SymbolKind::Asset => (is_portable_path(name), PATH_RULE),
            SymbolKind::Tag | SymbolKind::Case(_) => (
                !name.is_empty() && !name.starts_with('-') && name.trim() == name,
                "do not start it with `-` or a blank",
            ),
            SymbolKind::Key => (is_valid_key(name), KEY_RULE),
            _ => (is_valid_name(name), IDENTIFIER_RULE),
        };
        let taken = match kind {
            SymbolKind::Type => is_taken(Box::new(self.types.keys())),
            SymbolKind::World => is_taken(Box::new(self.worlds.keys())),
            SymbolKind::Asset => is_taken(Box::new(self.assets().keys())),
            SymbolKind::Action => {
                is_taken(Box::new(self.game.actions.keys().filter(|name| !self.game.offered_actions.contains(name))))
            }
            // A component of the project may hide a ready-made behaviour that nothing uses.
            SymbolKind::Component if self.behaviour(name).is_some() => self.has_certain_use(symbol),
            SymbolKind::Component => {
                RESERVED_FOR_COMPONENTS.contains(&name.as_str())
                    || is_taken(Box::new(self.schemas.iter().map(|schema| &schema.name)))
            }
            SymbolKind::Field(_) | SymbolKind::Case(_) | SymbolKind::Animation(_) => self.definition(symbol).is_some(),
            // Fluent keeps `door` and the term `-door` in one table.
            SymbolKind::Key => {
                let bare = name.trim_start_matches('-');
                self.defines_key(bare) || self.defines_key(&format!("-{bare}"))
            }
            SymbolKind::Tag | SymbolKind::Message | SymbolKind::Bus | SymbolKind::Id(_) => false,
        };
        if name.is_empty() {
            Err(NameError::Empty(kind.clone()))
        } else if !is_valid {
            Err(NameError::Invalid { name: name.clone(), rule })
        } else if *kind == SymbolKind::Asset && !name.starts_with("assets/") {
            Err(NameError::OutsideAssets)
        } else if taken {
            Err(NameError::Taken(name.clone()))
        } else {
            Ok(())
        }
    }
}

/// Whether every operating system can hold a file at this path, and Weft would not take the file for a backup.
pub fn is_portable_path(path: &str) -> bool {
    const MAX_PART_BYTES: usize = 199;
    // `sanitize_filename` allows a leading blank and the control character DEL, so those are checked here.
    let is_portable = |part: &str| {
        (1..=MAX_PART_BYTES).contains(&part.len())
            && is_sanitized_with_options(part, OptionsForCheck { windows: true, truncate: true })
            && !part.starts_with(' ')
            && !part.contains(char::is_control)
            && !is_scratch_name(part)
    };
    path.split('/').all(is_portable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_portable_only_if_every_system_can_hold_it() {
        let longest = "a".repeat(199);
        for path in ["foes/bat.json", "console", "com10", "a.con", "Ёжик 刺猬", &longest] {
            assert!(is_portable_path(path), "{path:?}");
        }
        let too_long = longest + "a";
        let reserved = ["NUL", "a/Con.txt", "lpt0", "..", "a.", "a ", " a", "a~"];
        for path in ["", "a//b", "a:b", "a\\b", "a\tb", "a\x7f", &too_long].into_iter().chain(reserved) {
            assert!(!is_portable_path(path), "{path:?}");
        }
    }
}
