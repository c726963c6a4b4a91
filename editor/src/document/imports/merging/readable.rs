//! A file that cannot be read can take no change, and does not say what it uses. The record would go on without it, and
//! the source's changes would be lost, so no choice lets an import past such a file.

use weft_engine::content::{ProjectFile, is_import_record};
use weft_engine::prelude::Name;

use crate::document::error::AddAssetError;
use crate::document::model::Model;

/// Checks all that a merge may change or has to search for uses.
pub fn check_project_is_readable(model: &Model) -> Result<(), AddAssetError> {
    let mut content = model.files.iter().filter(|file| file.role().is_json() && !is_import_record(file.path()));
    content.try_for_each(|file| check_file(file))
}

/// Checks the files that an import is about to write.
pub fn check_files_are_readable<'a>(model: &Model, paths: impl Iterator<Item = &'a Name>) -> Result<(), AddAssetError> {
    paths.filter_map(|path| model.files.get(path)).try_for_each(|file| check_file(file))
}

fn check_file(file: &ProjectFile) -> Result<(), AddAssetError> {
    let cause = match file.path().ends_with(".json") {
        true => file.syntax_errors().first().map(|error| {
            let (line, column) = error.position();
            format!("line {line}, column {column}: {}", error.text)
        }),
        false => file.bytes().err().map(|error| error.to_string()),
    };
    cause.map_or(Ok(()), |cause| Err(AddAssetError::UnreadableProjectFile { file: file.path().clone(), cause }))
}
