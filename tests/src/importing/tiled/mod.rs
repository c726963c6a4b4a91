//! Imports small Tiled files that are written in place.

mod doors;
mod geometry;
mod names;
mod opening;
mod values;

use serde_json::Value as Json;
use weft_engine::content::ProjectFile;
use weft_engine::prelude::{Engine, Files};

use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Folder, Play, run};

/// The attributes and the image of a tileset whose two tiles of 16 px are red and blue.
const SHEET: &str = r#"name="t" tilewidth="16" tileheight="16"><image source="t.png" width="32" height="16"/>"#;

/// A map of 2 by 1 cells, with that tileset.
fn map(body: &str) -> String {
    bare_map("", &format!(r#"<tileset firstgid="1" {SHEET}</tileset>{body}"#))
}

fn bare_map(attributes: &str, body: &str) -> String {
    format!(r#"<map {attributes} width="2" height="1" tilewidth="16" tileheight="16">{body}</map>"#)
}

fn objects(objects: &str) -> String {
    map(&format!(r#"<objectgroup id="9" name="things">{objects}</objectgroup>"#))
}

fn ground(cells: &str) -> String {
    format!(r#"<layer id="1" name="ground" width="2" height="1"><data encoding="csv">{cells}</data></layer>"#)
}

/// An object with properties, each as its name, type and value.
fn object(attributes: &str, properties: &[(&str, &str, &str)]) -> String {
    let property =
        |(name, kind, value): &(_, _, _)| format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#);
    format!(
        "<object {attributes}><properties>{}</properties></object>",
        String::from_iter(properties.iter().map(property))
    )
}

/// A new project that an import has made, and that passes `weft check`.
struct TiledProject {
    folder: Folder,
    notes: String,
}

impl TiledProject {
    /// Imports the first of `files`.
    #[track_caller]
    fn import(files: &[(&str, &str)]) -> Self {
        let folder = Folder::new(files);
        folder.write("t.png", png(32, &[[RED; 16], [BLUE; 16]].concat().repeat(16)));
        Self::import_from(folder, files[0].0)
    }

    #[track_caller]
    fn import_from(folder: Folder, file: &str) -> Self {
        let (status, _, notes) = run("weft", &["import", &folder.file(file), "--into", &folder.file("new")]);
        assert_eq!(status, 0, "{notes}");
        let (_, verdict, faults) = run("weft", &["check", &folder.file("new")]);
        assert_eq!(verdict, "0 errors, 0 warnings\n", "{faults}");
        Self { folder, notes }
    }

    #[track_caller]
    fn json(&self, path: &str, pointer: &str) -> Json {
        self.folder.json(&format!("new/{path}"), pointer)
    }

    fn entities(&self, world: &str) -> Vec<Json> {
        self.json(&format!("worlds/{world}.json"), "/entities").as_array().unwrap().clone()
    }

    /// The components of an entity, as the file of the world `a` writes them.
    #[track_caller]
    fn components(&self, id: &str) -> Json {
        self.components_in("a", id)
    }

    #[track_caller]
    fn components_in(&self, world: &str, id: &str) -> Json {
        self.entities(world).iter().find(|entity| entity["id"] == id).unwrap()["components"].clone()
    }

    #[track_caller]
    fn assert_noted(&self, words: &[&str]) {
        let has_all = |note: &str| words.iter().all(|word| note.contains(word));
        assert!(self.notes.lines().any(has_all), "no note has {words:?}:\n{}", self.notes);
    }

    /// Plays the world `a` with more entities.
    fn play(&self, more: &[Json]) -> Play {
        let mut files = Files::read(&self.folder.path().join("new")).unwrap();
        let mut world = self.json("worlds/a.json", "");
        world["entities"].as_array_mut().unwrap().extend_from_slice(more);
        files.insert(ProjectFile::new("worlds/a.json", world.to_string()));
        Play::with(&Engine::new(|_| {}), files)
    }

    /// The world `a` in a region, which is its x, y, width and height.
    fn picture(&self, region: &str) -> image::RgbaImage {
        let (project, out) = (self.folder.file("new"), self.folder.file("out.png"));
        assert_eq!(run("weft", &["render", &project, "--world", "a", "--out", &out, "--region", region]).0, 0);
        image::open(out).unwrap().into_rgba8()
    }
}
