//! Finds the maps of a `.world` file, which lists them or matches their file names by pattern.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::common::files::list_folder;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::output::Import;
use crate::error::{ImportResult, TiledError};
use crate::tiled::source::{MAX_COORDINATE, TiledAttributes, resolve_reference};

/// The path and position of each map that exists. Missing maps are a note, or an error if all are missing.
pub(super) fn existing_maps(file: &Path, world: &Json, import: &mut Import) -> ImportResult<Vec<(PathBuf, Point)>> {
    let (existing, missing): (Vec<_>, Vec<_>) = all_maps(file, world)?.into_iter().partition(|(path, _)| path.exists());
    if !missing.is_empty() {
        let maps = missing.into_iter().map(|(path, _)| path).collect();
        let error = TiledError::MissingMaps { world: file.into(), maps };
        if existing.is_empty() {
            return Err(error.into());
        }
        import.note(error.to_string());
    } else if existing.is_empty() {
        import.note(format!("{} lists no map, and no file fits a pattern", file.display()));
    }
    Ok(existing)
}

/// The listed and the matching maps, without duplicates.
fn all_maps(file: &Path, world: &Json) -> ImportResult<Vec<(PathBuf, Point)>> {
    let listed =
        world.list("maps").iter().map(|map| (resolve_reference(file, map.text("fileName")), map.point(["x", "y"])));
    let mut maps: Vec<_> = listed.collect();
    for pattern in world.list("patterns") {
        maps.extend(matching_maps(file, pattern)?);
    }
    let mut seen = HashSet::new();
    maps.retain(|(path, _)| seen.insert(path.clone()));
    Ok(maps)
}

/// The maps beside `file` whose names give their column and row.
fn matching_maps(file: &Path, pattern: &Json) -> ImportResult<Vec<(PathBuf, Point)>> {
    let text = pattern.text("regexp");
    let regex = regex_lite::Regex::new(text).map_err(|source| TiledError::InvalidPattern {
        world: file.into(),
        pattern: text.into(),
        source,
    })?;
    let position = |path: &Path| {
        let groups = regex.captures(path.file_name()?.to_str()?)?;
        let coordinate = |group, multiplier, offset| {
            let index = f64::from(groups.get(group)?.as_str().parse::<i32>().ok()?);
            Some(
                (index * pattern.float_or(multiplier, 1.0) + pattern.float_or(offset, 0.0))
                    .clamp(-MAX_COORDINATE, MAX_COORDINATE),
            )
        };
        Some([coordinate(1, "multiplierX", "offsetX")?, coordinate(2, "multiplierY", "offsetY")?])
    };
    // Patterns are not anchored, so they also match backups and screenshots of maps.
    let is_map = |path: &PathBuf| {
        path.extension().is_some_and(|extension| {
            ["tmx", "tmj", "json", "xml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    };
    let files = list_folder(&resolve_reference(file, ".")).into_iter().filter(is_map);
    Ok(files.filter_map(|path| position(&path).map(|position| (path, position))).collect())
}
