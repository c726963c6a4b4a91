//! What a new thing may be called.

use weft_engine::prelude::Name;
use weft_engine::tooling::{is_scratch_name, is_valid_name, nfc};

use super::model::stem;
use super::{Edited, Kind, Model, Symbol};

const PATH_RULE: &str = "use no `\\ : * ? \" < > |`, start and end no part with a dot or a blank, and take no name that Windows reserves, such as `con`, or that backups have, such as `a~`";

/// In rules and scripts these stand where the name of a component does.
const RESERVED_FOR_COMPONENTS: [&str; 8] =
    ["game", "id", "msg", "other", "parent", "children", "type", "world_position"];

fn check_path(path: &str) -> Edited {
    if is_portable_path(path) { Ok(()) } else { Err(format!("`{path}` cannot be the name: {PATH_RULE}")) }
}

impl Model {
    /// The name in `path`, whose folders only say where the component's file lies.
    pub fn check_new_component<'a>(&self, path: &'a str) -> Edited<&'a str> {
        let name = stem(path);
        self.check_new_name(&Kind::Component.named(name))?;
        check_path(path).map(|()| name)
    }

    pub fn check_new_playtest(&self, name: &str) -> Edited {
        if self.playtests().keys().any(|other| other.to_lowercase() == name.to_lowercase()) {
            return Err(format!("There is a playtest `{name}` already"));
        }
        check_path(name)
    }

    /// Why `symbol` cannot be the name of something new, if it cannot.
    pub fn check_new_name(&self, symbol: &Symbol) -> Edited {
        let Symbol { kind, name } = symbol;
        let is_taken = |mut names: Box<dyn Iterator<Item = &Name> + '_>| {
            names.any(|other| other.to_lowercase() == nfc(name).to_lowercase())
        };
        let (is_valid, rule) = match kind {
            Kind::Type | Kind::World | Kind::Asset => (is_portable_path(name), PATH_RULE),
            Kind::Tag | Kind::Case(_) => (
                !name.is_empty() && !name.starts_with('-') && name.trim() == name,
                "do not start it with `-` or a blank",
            ),
            _ => (is_valid_name(name), "use small letters, digits and `_`, and start with a letter"),
        };
        let taken = match kind {
            Kind::Type => is_taken(Box::new(self.types.keys())),
            Kind::World => is_taken(Box::new(self.worlds.keys())),
            Kind::Asset => is_taken(Box::new(self.assets().keys())),
            Kind::Action => is_taken(Box::new(self.game.actions.keys())),
            Kind::Component => {
                RESERVED_FOR_COMPONENTS.contains(&name.as_str())
                    || is_taken(Box::new(self.schemas.iter().map(|schema| &schema.name)))
            }
            Kind::Field(_) | Kind::Case(_) => self.definition(symbol).is_some(),
            Kind::Tag | Kind::Message | Kind::Id(_) => false,
        };
        match () {
            () if name.is_empty() => Err(format!("The {kind} needs a name")),
            () if !is_valid => Err(format!("`{name}` cannot be the name: {rule}")),
            () if *kind == Kind::Asset && !name.starts_with("assets/") => {
                Err("An asset's path starts with `assets/`".into())
            }
            () if taken => Err(format!("The name `{name}` is taken")),
            () => Ok(()),
        }
    }
}

/// Whether every system can hold a file of this name, and Weft would not take it for a backup.
pub fn is_portable_path(path: &str) -> bool {
    let is_fine = |part: &str| {
        let stem = part.split('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_device = ["con", "prn", "aux", "nul"].contains(&stem.as_str())
            || stem.len() == 4
                && (stem.starts_with("com") || stem.starts_with("lpt"))
                && stem.ends_with(|last: char| last.is_ascii_digit());
        let has_odd_ends = part.starts_with(' ') || part.ends_with(['.', ' ']) || is_scratch_name(part);
        (1..200).contains(&part.len())
            && !is_device
            && !has_odd_ends
            && !part.contains(|letter: char| letter.is_control() || "\\:*?\"<>|".contains(letter))
    };
    path.split('/').all(is_fine)
}
