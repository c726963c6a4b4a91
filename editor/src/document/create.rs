//! New files: types, worlds, components, scripts and assets.

use weft_engine::prelude::*;
use weft_engine::tooling::{File, Playtest, print};

use super::{Draft, Edited, Kind};

const SCRIPT: &str = "\
// Each function on_MESSAGE sees that message at every entity with this component.

fn on_start(msg) {
}
";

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
