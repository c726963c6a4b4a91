//! Finds the maps of a `.world` file, which lists them or matches their file names by pattern.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::common::files::{canonical, file_stem, list_folder};
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::names::{UniqueNames, file_name, folded};
use crate::common::output::Import;
use crate::error::TiledError;
use crate::tiled::source::{MAX_COORDINATE, TiledAttributes, resolve_reference};

/// A map of a `.world` file.
pub(super) struct WorldMember {
    pub file: PathBuf,
    /// The name of its world in Weft.
    pub name: String,
    pub position: Point,
}

/// The listed and the matching maps, without duplicates. Their files may be missing.
pub(super) fn members(file: &Path, world: &Json, import: &mut Import) -> Vec<WorldMember> {
    let listed =
        world.list("maps").iter().map(|map| (resolve_reference(file, map.text("fileName")), map.point(["x", "y"])));
    let mut maps: Vec<_> = listed.collect();
    for pattern in world.list("patterns") {
        match matching_maps(file, pattern) {
            Ok(matching) => maps.extend(matching),
            Err(error) => import.note(error.to_string()),
        }
    }
    let mut seen = HashSet::new();
    maps.retain(|(path, _)| seen.insert(path.clone()));
    if maps.is_empty() {
        import.note(format!("{} lists no map, and no file fits a pattern", file.display()));
    }
    let names = world_names(maps.iter().map(|(path, _)| path.as_path()));
    maps.into_iter().zip(names).map(|((file, position), name)| WorldMember { file, name, position }).collect()
}

/// Of several maps with one name the first keeps it, since Tiled adds a new map at the end. The others also get the name
/// of their folder.
fn world_names<'a>(maps: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut used = UniqueNames::default();
    let plain_name = |path: &'a Path| {
        let name = file_name(&file_stem(path));
        (path, seen.insert(folded(&name)).then(|| used.claim(&name)))
    };
    let plain_names: Vec<_> = maps.map(plain_name).collect();
    let mut with_folder = |path: &Path| {
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        used.claim(&file_name(&format!("{folder}-{}", file_stem(path))))
    };
    plain_names.into_iter().map(|(path, name)| name.unwrap_or_else(|| with_folder(path))).collect()
}

/// The maps beside `file` whose names give their column and row.
fn matching_maps(file: &Path, pattern: &Json) -> Result<Vec<(PathBuf, Point)>, TiledError> {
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
    let files = list_folder(canonical(file).parent().unwrap_or(file)).into_iter().filter(is_map);
    Ok(files.filter_map(|path| position(&path).map(|position| (path, position))).collect())
}
