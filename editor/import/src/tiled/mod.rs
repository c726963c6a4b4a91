//! Tiled's maps, tilesets and worlds.
//!
//! The XML formats are first put into the shape of the JSON ones, so everything after `source` knows one format only.
//! The `tiled` crate is not used, because it reads no JSON.

mod budget;
mod classes;
mod collision;
mod data;
mod grid;
mod layer;
mod map;
mod names;
mod object;
mod pictures;
mod project;
mod properties;
mod shape;
mod source;
mod template;
mod terrain;
#[cfg(test)]
mod tests;
mod tile_object;
mod tileset;
mod world;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Import;
use source::Fields;

/// The folder of all images and tilesets, so that maps which share a tileset in Tiled share it here too.
const ASSETS: &str = "assets/tiled";

/// What the files of one import have in common.
struct Reader<'a> {
    import: &'a mut Import,
    budget: budget::Budget,
    classes: classes::Classes,
    pictures: HashMap<pictures::Key, Rc<pictures::Picture>>,
    tilesets: HashMap<PathBuf, Rc<tileset::Tileset>>,
    templates: HashMap<PathBuf, Rc<template::Template>>,
}

pub(crate) fn read(path: &Path, import: &mut Import) -> Result<(), String> {
    let document = source::load(path)?;
    let classes = classes::Classes::new(source::stem(path), project::definitions(path, import));
    let (budget, pictures, tilesets, templates) = Default::default();
    let mut reader = Reader { import, budget, classes, pictures, tilesets, templates };
    reader.import.count("tiles", 0);
    reader.import.count("objects", 0);
    if document.has("maps") || document.has("patterns") || document.text("type") == "world" {
        reader.world(path, &document)?;
    } else if document.has("layers") || document.text("type") == "map" {
        reader.map(path, &document, None)?;
    } else {
        reader.external_tileset(path)?;
    }
    reader.classes.write(reader.import);
    Ok(())
}
