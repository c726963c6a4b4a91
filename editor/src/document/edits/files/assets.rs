//! Edits that add assets: files from outside the project, and the sheets that cut images up.

use std::path::Path;

use weft_engine::content::{ProjectFile, nfc};
use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::error::{AddAssetError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::storage::{ExternalFileError, read_external_file};

/// A folder with more files was probably chosen by mistake.
const MAX_FILES_PER_FOLDER: usize = 2000;

impl Draft {
    /// Adds the images, sounds and fonts below a folder, under the folder's name. Returns how many were added.
    pub fn add_asset_folder(&mut self, folder: &Path) -> Edited<usize> {
        let folder = folder.canonicalize().map_err(|source| ExternalFileError { path: folder.to_owned(), source })?;
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().filter_entry(is_visible);
        let entries: Vec<_> =
            entries.take(MAX_FILES_PER_FOLDER + 1).collect::<Result<_, _>>().map_err(AddAssetError::Listing)?;
        if entries.len() > MAX_FILES_PER_FOLDER {
            return Err(AddAssetError::TooManyFiles { folder, max: MAX_FILES_PER_FOLDER }.into());
        }
        let top = if folder.ends_with("assets") { &folder } else { folder.parent().unwrap_or(&folder) };
        let mut count = 0;
        for path in entries.iter().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::path) {
            let parts = path.strip_prefix(top).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            let asset_path = parts.fold("assets".to_owned(), |asset_path, part| format!("{asset_path}/{part}"));
            let is_asset =
                [AssetKind::Image, AssetKind::Sound, AssetKind::Font].iter().any(|kind| kind.accepts(&asset_path));
            if is_asset && let Some((asset_folder, name)) = asset_path.rsplit_once('/') {
                self.add_asset(asset_folder, name, &read_external_file(path)?)?;
                count += 1;
            }
        }
        if count == 0 { Err(AddAssetError::NoAssets(folder).into()) } else { Ok(count) }
    }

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

    /// Creates a sheet beside an image, with square frames if the image is a strip. Returns the sheet's path.
    pub fn create_sheet(&mut self, image: &Name) -> Edited<Name> {
        let size = self.model.sheet(image).ok_or_else(|| AddAssetError::NotAnImage(image.clone()))?.image.size;
        let side = size.min_element();
        let frame = if size.max_element().is_multiple_of(side) { Vec2::splat(side as f32) } else { size.as_vec2() };
        let root = Record::from([("image", Value::Text(image.clone())), ("frame_size", Value::Vec2(frame).to_plain())]);
        let path = format!("{}.sheet.json", image.rsplit_once('.').map_or(image.as_str(), |(stem, _)| stem));
        if self.file(&path).is_none() {
            self.create(SymbolKind::Asset, &path, &path, root)?;
        }
        Ok(path.into())
    }
}
