//! New files: types, worlds, components, scripts and assets.

use weft_engine::prelude::*;
use weft_engine::tooling::{File, Playtest, is_valid_name, print};

use super::{Draft, Edited, Kind, Model, Symbol};

const SCRIPT: &str = "\
// Each function on_MESSAGE sees that message at every entity with this component.

fn on_start(msg) {
}
";

impl Model {
    /// Why `symbol` cannot be the name of something new, if it cannot.
    pub fn check_new_name(&self, symbol: &Symbol) -> Edited {
        let Symbol { kind, name } = symbol;
        let is_taken = |mut names: Box<dyn Iterator<Item = &Name> + '_>| {
            names.any(|other| other.to_lowercase() == name.to_lowercase())
        };
        let (is_valid, rule) = match kind {
            Kind::Type | Kind::World | Kind::Asset => {
                (is_portable_path(name), "use no `\\ : * ? \" < > |`, and start and end no part with a dot or a blank")
            }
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
                ["game", "id", "msg", "other"].contains(&name.as_str())
                    || is_taken(Box::new(self.schemas.iter().map(|schema| &schema.name)))
            }
            Kind::Field(_) | Kind::Case(_) => self.definition(symbol).is_some(),
            Kind::Tag | Kind::Message => false,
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
        let has_odd_ends = part.starts_with(['.', ' ', '#'])
            || part.ends_with(['.', ' ', '~'])
            || [".swp", ".tmp", ".bak", ".orig"].iter().any(|end| part.ends_with(end));
        (1..200).contains(&part.len())
            && !is_device
            && !has_odd_ends
            && !part.contains(|letter: char| letter.is_control() || "\\:*?\"<>|".contains(letter))
    };
    path.split('/').all(is_fine)
}

impl Draft {
    pub(super) fn create(&mut self, kind: Kind, name: &str, path: &str, root: Record) -> Edited {
        self.model.check_new_name(&kind.named(name))?;
        self.put(path, Some(File::new(path, print(&Value::Record(root)))));
        Ok(())
    }

    /// A type that extends `base`; with none, one that has a place and a colour to be told by.
    pub fn create_type(&mut self, name: &str, base: Option<&Name>) -> Edited {
        const COLORS: [&str; 8] =
            ["#7cc4ff", "#8d9bab", "#ffd166", "#6fe39a", "#ff8fa3", "#b28dff", "#f0a35e", "#5fd9d2"];
        let sprite = Record::from([("color", COLORS[self.model.types.len() % COLORS.len()].into())]);
        let visible =
            Record::from([(Transform::NAME, Value::Record(Record::default())), (Sprite::NAME, Value::Record(sprite))]);
        self.create_type_from(
            name,
            Record::from([
                base.map_or(("components", Value::Record(visible)), |base| ("extends", Value::Text(base.clone())))
            ]),
        )
    }

    pub(super) fn create_type_from(&mut self, name: &str, root: Record) -> Edited {
        self.create(Kind::Type, name, &format!("entities/{name}.json"), root)
    }

    pub fn create_world(&mut self, name: &str) -> Edited {
        self.create(
            Kind::World,
            name,
            &format!("worlds/{name}.json"),
            Record::from([("entities", Value::List(List::default()))]),
        )
    }

    pub fn create_component(&mut self, name: &str) -> Edited {
        self.create(
            Kind::Component,
            name,
            &format!("components/{name}.json"),
            Record::from([("fields", Value::Record(Record::default()))]),
        )
    }

    /// Under the name of its world and a free number, which it returns.
    pub fn add_playtest(&mut self, playtest: &Playtest) -> Edited<String> {
        let world = playtest.world.as_deref().unwrap_or("game");
        let mut names = (1..).map(|number| format!("{world}-{number}"));
        let name = names.find(|name| !self.model.playtests().contains_key(name.as_str())).unwrap_or_default();
        let path = format!("playtests/{name}.json");
        self.put(&path, Some(File::new(&path, print(&playtest.to_value()))));
        Ok(name)
    }

    /// Returns the script's path.
    pub fn create_script(&mut self, component: &str) -> Edited<Name> {
        let schema = self.model.component_file(component).ok_or("Only a component of the project can have a script")?;
        let path = format!("{}.rhai", schema.path().trim_end_matches(".json"));
        if self.file(&path).is_none() {
            self.put(&path, Some(File::new(&path, SCRIPT)));
        }
        Ok(path.into())
    }

    /// Adds a file to a folder of the project, under a free name unless it is there already. Returns its path.
    pub fn add_asset(&mut self, folder: &str, file_name: &str, bytes: &[u8]) -> Edited<Name> {
        let (stem, ending) = file_name.split_at(file_name.find('.').unwrap_or(file_name.len()));
        let mut paths = (1..).map(|number| {
            if number == 1 { format!("{folder}/{file_name}") } else { format!("{folder}/{stem}-{number}{ending}") }
        });
        let path = paths
            .find(|path| self.file(path).is_none_or(|known| known.bytes().is_ok_and(|known| **known == *bytes)))
            .unwrap_or_default();
        if self.file(&path).is_none() {
            self.model.check_new_name(&Kind::Asset.named(&path))?;
            self.put(&path, Some(File::new(&path, bytes)));
        }
        Ok(path.into())
    }

    /// A sheet beside an image, with square frames if the image is a strip. Returns its path.
    pub fn create_sheet(&mut self, image: &Name) -> Edited<Name> {
        let size = self.model.sheet(image).ok_or_else(|| format!("{image} is no image"))?.image.size;
        let side = size.min_element();
        let frame = if size.max_element().is_multiple_of(side) { Vec2::splat(side as f32) } else { size.as_vec2() };
        let root = Record::from([("image", Value::Text(image.clone())), ("frame_size", Value::Vec2(frame).to_plain())]);
        let path = format!("{}.sheet.json", image.rsplit_once('.').map_or(image.as_str(), |(stem, _)| stem));
        if self.file(&path).is_none() {
            self.create(Kind::Asset, &path, &path, root)?;
        }
        Ok(path.into())
    }
}
