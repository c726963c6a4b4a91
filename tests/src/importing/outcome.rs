//! Runs `weft import` on a file, and reads the project that it makes.

use image::RgbaImage;
use serde_json::Value as Json;

use crate::support::{Folder, run};

/// A project that was imported without an error, and that passes `weft check` without a warning.
pub struct ImportOutcome {
    pub project: Folder,
    /// The summary and the notes.
    pub said: String,
}

impl ImportOutcome {
    #[track_caller]
    pub fn of(sources: &Folder, file: &str) -> Self {
        let project = Folder::new(&[("worlds/level.json", "{}")]);
        let (status, summary, notes) = run("weft", &["import", &sources.file(file), "--into", &project.file("")]);
        assert_eq!(status, 0, "{notes}");
        let (_, verdict, faults) = run("weft", &["check", &project.file("")]);
        assert_eq!(verdict, "0 errors, 0 warnings\n", "{faults}");
        Self { project, said: format!("{summary}{notes}") }
    }

    /// What an import that must fail says.
    #[track_caller]
    pub fn refusal(sources: &Folder, file: &str) -> String {
        let (status, _, errors) = run("weft", &["import", &sources.file(file), "--into", &sources.file("refused")]);
        assert_eq!(status, 1, "{errors}");
        errors
    }

    #[track_caller]
    pub fn assert_says(&self, text: &str) {
        assert!(self.said.contains(text), "`{text}` is not in: {}", self.said);
    }

    pub fn json(&self, path: &str) -> Json {
        self.project.json(path, "")
    }

    pub fn image(&self, path: &str) -> RgbaImage {
        image::open(self.project.file(path)).unwrap().into_rgba8()
    }

    /// The names in a folder of the project, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.project.file(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The `x,y,width,height` of a world, as the engine draws it.
    pub fn render(&self, world: &str, region: &str) -> RgbaImage {
        let out = Folder::new(&[]);
        let (project, png) = (self.project.file(""), out.file("out.png"));
        let (status, _, errors) =
            run("weft", &["render", &project, "--world", world, "--region", region, "--out", &png]);
        assert_eq!(status, 0, "{errors}");
        image::open(png).unwrap().into_rgba8()
    }

    /// The top left pixel of each frame that an animation plays.
    pub fn played(&self, sheet: &str, animation: &str) -> Vec<[u8; 4]> {
        let sheet = self.json(sheet);
        let image = self.image(sheet["image"].as_str().unwrap());
        let [width, height] = [0, 1].map(|axis| sheet["frame_size"][axis].as_u64().unwrap() as u32);
        let columns = image.width() / width;
        let frames = sheet["animations"][animation]["frames"].as_array().unwrap_or_else(|| panic!("{sheet}"));
        let frames = frames.iter().map(|frame| frame.as_u64().unwrap() as u32);
        frames.map(|frame| image.get_pixel(frame % columns * width, frame / columns * height).0).collect()
    }
}
