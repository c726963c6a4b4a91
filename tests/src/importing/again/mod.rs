//! Importing again, from the command line.

mod guarding;
mod merging;
mod places;
mod random;
mod records;
mod renames;
mod reports;
mod sharing;
mod source_renames;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Folder, run};

pub const TILESET: &str = r#"<tileset firstgid="1" name="tiles" tilewidth="1" tileheight="1" tilecount="2" columns="2"><image source="tiles.png" width="2" height="1"/></tileset>"#;

/// A map of four cells in a row.
pub fn map_of(parts: &[&str]) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="1" tilewidth="1" tileheight="1">{}</map>"#,
        parts.concat()
    )
}

pub fn layer(id: u32, name: &str, cells: &str) -> String {
    format!(r#"<layer id="{id}" name="{name}" width="4" height="1"><data encoding="csv">{cells}</data></layer>"#)
}

pub fn things(objects: &[String]) -> String {
    format!(r#"<objectgroup id="9" name="things">{}</objectgroup>"#, objects.concat())
}

/// A map with the tile layer `ground` and the object layer `things`.
pub fn map(cells: &str, objects: &[String]) -> String {
    map_of(&[TILESET, &layer(1, "ground", cells), &things(objects)])
}

/// An object whose entity is at `[x + 1, 1]`. Each property is a name, a type and a value.
pub fn object(id: u32, class: &str, x: i64, properties: &[[&str; 3]]) -> String {
    let property =
        |[name, kind, value]: &[&str; 3]| format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#);
    let properties: String = properties.iter().map(property).collect();
    format!(
        r#"<object id="{id}" type="{class}" x="{x}" y="0" width="2" height="2"><properties>{properties}</properties></object>"#
    )
}

pub fn coin(id: u32, x: i64) -> String {
    object(id, "Coin", x, &[])
}

/// An LDtk project whose IntGrid layer has the values `names`. Each level has a name, an id and four cells.
pub fn ldtk(names: [&str; 2], levels: &[(&str, &str, [u8; 4])]) -> String {
    let level = |(name, iid, cells): &(&str, &str, [u8; 4])| {
        let grid = json!({
            "__identifier": "Ground", "__type": "IntGrid", "layerDefUid": 2, "__gridSize": 8, "__cWid": 4, "__cHei": 1,
            "intGridCsv": cells,
        });
        json!({ "identifier": name, "iid": iid, "pxWid": 32, "pxHei": 8, "layerInstances": [grid] })
    };
    let values = [
        json!({ "value": 1, "identifier": names[0], "color": "#ff0000" }),
        json!({ "value": 2, "identifier": names[1], "color": "#0000ff" }),
    ];
    let layer =
        json!({ "uid": 2, "identifier": "Ground", "__type": "IntGrid", "gridSize": 8, "intGridValues": values });
    let levels = Vec::from_iter(levels.iter().map(level));
    json!({ "jsonVersion": "1.5.3", "worldLayout": "LinearHorizontal", "defs": { "layers": [layer] }, "levels": levels }).to_string()
}

/// A folder with the project `game`, and its sources beside that.
struct Desk(Folder);

impl Desk {
    fn new() -> Self {
        let desk = Self(Folder::new(&[]));
        desk.0.write("tiles.png", png(2, &[RED, BLUE]));
        desk
    }

    /// The exit status, and all that was printed.
    fn try_import(&self, source: &str, flags: &[&str]) -> (i32, String) {
        let (status, said, errors) =
            run("weft", &[&["import", &self.0.file(source), "--into", &self.0.file("game")], flags].concat());
        (status, format!("{errors}{said}"))
    }

    #[track_caller]
    fn import(&self, source: &str, flags: &[&str]) -> String {
        let (status, said) = self.try_import(source, flags);
        assert_eq!(status, 0, "{said}");
        said
    }

    /// Saves a source, and imports it.
    #[track_caller]
    fn save(&self, source: &str, text: &str) -> String {
        self.0.write(source, text);
        self.import(source, &[])
    }

    /// Saves a source whose import must change nothing, and returns why.
    #[track_caller]
    fn refused(&self, source: &str, text: &str) -> String {
        let before = self.files();
        self.0.write(source, text);
        let (status, said) = self.try_import(source, &[]);
        assert!(status == 1 && self.files() == before, "{said}");
        said
    }

    #[track_caller]
    fn rename(&self, kind: &str, old: &str, new: &str) {
        let (status, _, errors) = run("weft", &["rename", &self.0.file("game"), kind, old, new]);
        assert_eq!(status, 0, "{errors}");
    }

    #[track_caller]
    fn check(&self) {
        let (_, verdict, problems) = run("weft", &["check", &self.0.file("game")]);
        assert_eq!(verdict, "0 errors, 0 warnings\n", "{problems}");
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let root = self.0.path().join("game");
        let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let path =
            |entry: &walkdir::DirEntry| entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        files.map(|entry| (path(&entry), std::fs::read(entry.path()).unwrap())).collect()
    }

    /// The files below a folder of the project.
    fn names_in(&self, folder: &str) -> Vec<String> {
        self.files().keys().filter_map(|path| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned())).collect()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.0.write(&format!("game/{path}"), bytes);
    }

    fn delete(&self, path: &str) {
        std::fs::remove_file(self.0.file(&format!("game/{path}"))).unwrap();
    }

    #[track_caller]
    fn json(&self, path: &str, pointer: &str) -> Json {
        self.0.json(&format!("game/{path}"), pointer)
    }

    #[track_caller]
    fn edit(&self, path: &str, change: impl FnOnce(&mut Json)) {
        let mut root = self.json(path, "");
        change(&mut root);
        self.write(path, root.to_string());
    }

    #[track_caller]
    fn edit_entities(&self, world: &str, change: impl FnOnce(&mut Vec<Json>)) {
        self.edit(&format!("worlds/{world}.json"), |root| change(root["entities"].as_array_mut().unwrap()));
    }

    #[track_caller]
    fn edit_entity(&self, world: &str, id: &str, change: impl FnOnce(&mut Json)) {
        self.edit_entities(world, |all| change(all.iter_mut().find(|entity| entity["id"] == id).unwrap()));
    }

    #[track_caller]
    fn entity(&self, world: &str, id: &str, pointer: &str) -> Json {
        let all = self.json(&format!("worlds/{world}.json"), "/entities");
        let entity = all.as_array().unwrap().iter().find(|entity| entity["id"] == id);
        entity.and_then(|entity| entity.pointer(pointer)).cloned().unwrap_or_default()
    }

    #[track_caller]
    fn ids(&self, world: &str) -> String {
        let all = self.json(&format!("worlds/{world}.json"), "/entities");
        let mut ids = Vec::from_iter(all.as_array().unwrap().iter().map(|entity| entity["id"].as_str().unwrap()));
        ids.sort();
        ids.join(" ")
    }

    #[track_caller]
    fn cells(&self, world: &str, id: &str) -> Json {
        self.entity(world, id, "/components/tilemap/cells/0,0")
    }

    #[track_caller]
    fn paint(&self, world: &str, id: &str, run: &str) {
        self.edit_entity(world, id, |layer| layer["components"]["tilemap"]["cells"] = json!({ "0,0": run }));
    }

    /// The colour of the first pixel of the image behind a layer's first tileset.
    #[track_caller]
    fn color(&self, world: &str) -> [u8; 4] {
        let tileset = self.entity(world, "ground", "/components/tilemap/tilesets/0");
        let image = self.json(tileset.as_str().unwrap(), "/image");
        image::load_from_memory(&self.files()[image.as_str().unwrap()]).unwrap().into_rgba8().get_pixel(0, 0).0
    }
}
