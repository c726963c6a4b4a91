//! New assets: files from outside, and the sheets that cut them up.

use std::path::Path;

use weft_engine::prelude::*;
use weft_engine::tooling::{File, nfc};

use super::{Draft, Edited, Kind, read_outside};

/// A folder with more files was probably not meant.
const MOST_IN_A_FOLDER: usize = 2000;

impl Draft {
    /// Adds the images, sounds and fonts below a folder, under its name. Returns how many.
    pub fn add_asset_folder(&mut self, folder: &Path) -> Edited<usize> {
        let folder = folder.canonicalize().map_err(|error| format!("{} cannot be read: {error}", folder.display()))?;
        let is_shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().filter_entry(is_shown);
        let entries: Vec<_> =
            entries.take(MOST_IN_A_FOLDER + 1).collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        if entries.len() > MOST_IN_A_FOLDER {
            return Err(format!(
                "{} has more than {MOST_IN_A_FOLDER} files; add its parts one by one",
                folder.display()
            ));
        }
        let top = if folder.ends_with("assets") { &folder } else { folder.parent().unwrap_or(&folder) };
        let mut count = 0;
        for path in entries.iter().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::path) {
            let parts = path.strip_prefix(top).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            let place = parts.fold("assets".to_owned(), |place, part| format!("{place}/{part}"));
            let is_asset =
                [AssetKind::Image, AssetKind::Sound, AssetKind::Font].iter().any(|kind| kind.accepts(&place));
            if let Some((inside, name)) = place.rsplit_once('/').filter(|_| is_asset) {
                self.add_asset(inside, name, &read_outside(path)?)?;
                count += 1;
            }
        }
        if count == 0 { Err(format!("{} has no images, sounds or fonts", folder.display())) } else { Ok(count) }
    }

    /// Adds a file to a folder of the project, under a free name unless it is there already. Returns its path.
    pub fn add_asset(&mut self, folder: &str, file_name: &str, bytes: &[u8]) -> Edited<Name> {
        let (folder, file_name) = (nfc(folder), nfc(file_name));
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
