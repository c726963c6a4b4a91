//! Where the manual explains each part of the window. An address is a page of `docs/`, perhaps with a heading's anchor.

use weft_engine::prelude::AssetKind;

use super::views::Panel;
use crate::document::Model;

/// The address of the list of shortcuts, which is made from the menus.
pub const SHORTCUTS_PAGE: &str = "shortcuts.md";

impl Panel {
    /// The section of the manual about this panel.
    pub fn manual_address(&self) -> &'static str {
        match self {
            Self::Viewport(_) => "editor.md#the-viewport",
            Self::Script(path) if AssetKind::Shader.accepts(path) => "materials.md#writing-a-shader",
            Self::Script(path) if AssetKind::Story.accepts(path) => "dialogue.md#writing-a-story",
            Self::Script(_) | Self::Scripts => "editor.md#scripts",
            Self::Asset(path) if AssetKind::Tileset.accepts(path) => "tiles.md#editing-a-tileset",
            Self::Asset(path) if AssetKind::TileRules.accepts(path) => "tile-rules.md#editing-rules",
            Self::Asset(_) => "editor.md#sheets",
            Self::Rules => "editor.md#rules",
            Self::Outline | Self::Types | Self::History | Self::Problems => "editor.md#the-other-panels",
            Self::Assets => "editor.md#assets",
            Self::Tiles => "tiles.md#painting",
            Self::Map => "tiles.md#the-map-of-worlds",
            Self::Inspector => "editor.md#the-inspector",
            Self::Matrix => "editor.md#the-matrix",
            Self::Timeline => "time.md#the-timeline",
            Self::Messages | Self::Profiler => "time.md#why-did-that-happen",
            Self::Playtests => "time.md#playtests",
            Self::DopeSheet => "dope-sheet.md",
            Self::Translations => "translations.md#the-translations-tab",
            Self::Manual => "editor.md#help",
        }
    }
}

/// A component's entry in the reference. One that the project defines has none, so that leads to how it is edited.
pub fn component_address(model: &Model, name: &str) -> String {
    if model.component_file(name).is_some() { "editor.md#schemas".into() } else { format!("components.md#{name}") }
}
