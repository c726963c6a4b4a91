//! Edits that add assets: files from outside the project, and the sheets that cut images up.

use weft_engine::content::{GAME_FILE, ProjectFile, nfc};
use weft_engine::draw::{Filter, FilterChoice};
use weft_engine::prelude::*;

use super::frame_guess::guess_grid;
use crate::document::edits::draft::Draft;
use crate::document::error::{AddAssetError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;
use crate::document::plain::steps;

impl Model {
    /// The filter that the game's settings give to a plain image.
    pub fn image_filter(&self, image: &str) -> FilterChoice {
        let plain = self.sheet(image).filter(|_| !image.ends_with(".json"));
        match plain.and_then(|sheet| sheet.image.filter) {
            None => FilterChoice::Auto,
            Some(Filter::Pixel) => FilterChoice::Pixel,
            Some(Filter::Smooth) => FilterChoice::Smooth,
        }
    }

    /// The path of the sheet or tileset beside an image. Of `a.png` and `a.jpg`, the second gets its format in the name.
    pub(in crate::document) fn path_beside(&self, image: &str, ending: &str) -> String {
        let (stem, format) = image.rsplit_once('.').unwrap_or((image, ""));
        let path = format!("{stem}{ending}");
        let cut = self.asset(&path).and_then(|file| file.root()?.get("image")?.as_text());
        let is_of_namesake =
            cut.is_some_and(|cut| cut != image && cut.rsplit_once('.').is_some_and(|cut| cut.0 == stem));
        if is_of_namesake { format!("{stem}-{format}{ending}") } else { path }
    }
}

impl Draft {
    /// Adds a file to a folder of the project under a free name, unless the same bytes are there. Returns the path.
    pub fn add_asset(&mut self, folder: &str, file_name: &str, bytes: &[u8]) -> Edited<Name> {
        let folder = nfc(folder);
        let file_name = nfc(file_name);
        let (stem, extension) = file_name.split_at(file_name.find('.').unwrap_or(file_name.len()));
        let mut paths = (1..).map(|number| {
            if number == 1 { format!("{folder}/{file_name}") } else { format!("{folder}/{stem}-{number}{extension}") }
        });
        let path = paths
            .find(|path| self.file(path).is_none_or(|known| known.bytes().is_ok_and(|known| **known == *bytes)))
            .unwrap_or_default();
        if self.file(&path).is_none() {
            self.model.check_new_name(&SymbolKind::Asset.named(&path))?;
            self.put(&path, Some(ProjectFile::new(&path, bytes)));
        }
        Ok(path.into())
    }

    /// Gives a plain image a filter of its own, or takes that away.
    pub fn set_image_filter(&mut self, image: &str, choice: FilterChoice) -> Edited {
        let path = steps(["filters"]);
        self.set_member(GAME_FILE, &path, image, choice.filter().map(|filter| filter.to_value()))?;
        self.prune(GAME_FILE, &path, 0)
    }

    /// Creates a sheet beside an image, with a guess at its grid. Returns the sheet's path.
    pub fn create_sheet(&mut self, image: &Name) -> Edited<Name> {
        let sheet = self.model.sheet(image).ok_or_else(|| AddAssetError::NotAnImage(image.clone()))?;
        let grid = guess_grid(&sheet.image.pixels());
        let frame_size = Value::Vec2(grid.frame_size.as_vec2()).to_plain();
        let mut root = Record::from([("image", Value::Text(image.clone())), ("frame_size", frame_size)]);
        for (key, gap) in [("margin", grid.margin), ("spacing", grid.spacing)] {
            if gap > 0 {
                root.set(key, Value::Int(gap.into()));
            }
        }
        let path = self.model.path_beside(image, ".sheet.json");
        if self.file(&path).is_none() {
            self.create(SymbolKind::Asset, &path, &path, root)?;
        }
        Ok(path.into())
    }
}
