//! A `.world` file: each of its maps becomes a world with a place on one shared map.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::Reader;
use super::map::Place;
use super::project::files_in;
use super::source::{self, FARTHEST, Fields, Point, beside, stem};

impl Reader<'_> {
    /// A missing map is noted, unless all are missing.
    pub fn world(&mut self, file: &Path, world: &Json) -> Result<(), String> {
        let (present, missing): (Vec<_>, Vec<_>) = maps(file, world)?.into_iter().partition(|(path, _)| path.exists());
        let missing = missing.iter().map(|(path, _)| path.display().to_string()).collect::<Vec<_>>().join(", ");
        let lack = format!("{} lists maps that are missing: {missing}", file.display());
        match (present.is_empty(), missing.is_empty()) {
            (true, false) => return Err(lack),
            (false, false) => self.import.note(lack),
            (true, true) => self.import.note(format!("{} lists no map, and no file fits a pattern", file.display())),
            (false, true) => {}
        }
        let name = &stem(file);
        present
            .into_iter()
            .try_for_each(|(path, position)| self.map(&path, &source::load(&path)?, Some(Place { name, position })))
    }
}

/// Each once, with its position.
fn maps(file: &Path, world: &Json) -> Result<Vec<(PathBuf, Point)>, String> {
    let listed = world.list("maps").iter().map(|map| (beside(file, map.text("fileName")), map.point(["x", "y"])));
    let mut maps: Vec<_> = listed.collect();
    for pattern in world.list("patterns") {
        maps.extend(matches(file, pattern)?);
    }
    let mut seen = HashSet::new();
    maps.retain(|(path, _)| seen.insert(path.clone()));
    Ok(maps)
}

/// The maps beside `file` whose names give their column and row.
fn matches(file: &Path, pattern: &Json) -> Result<Vec<(PathBuf, Point)>, String> {
    let text = pattern.text("regexp");
    let regex = regex_lite::Regex::new(text)
        .map_err(|error| format!("{}: the pattern `{text}` cannot be used: {error}", file.display()))?;
    let position = |path: &Path| {
        let groups = regex.captures(path.file_name()?.to_str()?)?;
        let along = |group, multiplier, offset| {
            let index = f64::from(groups.get(group)?.as_str().parse::<i32>().ok()?);
            Some((index * pattern.number(multiplier, 1.0) + pattern.number(offset, 0.0)).clamp(-FARTHEST, FARTHEST))
        };
        Some([along(1, "multiplierX", "offsetX")?, along(2, "multiplierY", "offsetY")?])
    };
    // Patterns are not anchored, so they also fit backups and pictures of maps.
    let is_map = |path: &PathBuf| {
        path.extension()
            .is_some_and(|ending| ["tmx", "tmj", "json", "xml"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
    };
    let files = files_in(&beside(file, ".")).into_iter().filter(is_map);
    Ok(files.filter_map(|path| position(&path).map(|position| (path, position))).collect())
}
