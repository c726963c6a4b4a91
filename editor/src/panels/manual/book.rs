//! The pages and pictures of `docs/`, which are built into the program, and how to find a place in them.

use std::fmt::Write;

use super::markdown::{PageBlock, parse_page};
use crate::actions::MENUS;
use crate::workspace::SHORTCUTS_PAGE;

macro_rules! from_docs {
    ($include:ident: $($path:literal)*) => {
        &[$(($path, $include!(concat!("../../../../docs/", $path)))),*]
    };
}

/// In the order of the contents.
const PAGES: &[(&str, &str)] = from_docs!(include_str:
    "tutorial.md" "glossary.md" "editor.md" "behaviours.md" "rules.md" "platforming.md" "navigation.md" "rooms.md" "interface.md"
    "screens.md" "text.md" "translations.md" "dialogue.md" "input.md" "clock.md"
    "tiles.md" "tile-rules.md" "importing.md" "physics.md" "picture.md" "lights.md" "shapes.md" "materials.md" "motion.md" "dope-sheet.md" "sound.md" "time.md" "format.md" "components.md" "scripting.md" "functions.md"
    "saves.md" "safety.md" "multiplayer.md" "shipping.md" "plugins.md" "architecture.md" "performance.md"
    "../CHANGELOG.md"
);
const PICTURES: &[(&str, &[u8])] = from_docs!(include_bytes:
    "images/editor.png" "images/placed.png" "images/replay.png" "images/rule.png" "images/rules.png" "images/start.png"
);

/// The PNG at a path that a page names.
pub fn picture_bytes(path: &str) -> Option<&'static [u8]> {
    PICTURES.iter().find(|(known, _)| *known == path).map(|(_, bytes)| *bytes)
}

/// One page of the manual.
pub struct ManualPage {
    file: &'static str,
    pub title: String,
    pub blocks: Vec<PageBlock>,
    /// Each block's text in small letters.
    searched: Vec<String>,
}

impl ManualPage {
    fn new(path: &'static str, source: &str) -> Self {
        let blocks = parse_page(source);
        let title = blocks.first().map(PageBlock::text).unwrap_or_default();
        let searched = blocks.iter().map(|block| block.text().to_lowercase()).collect();
        Self { file: file_of(path), title, blocks, searched }
    }

    /// The heading at or above a block.
    pub fn section_of(&self, block: usize) -> String {
        let heading = self.blocks.iter().take(block + 1).rfind(|block| matches!(block, PageBlock::Heading { .. }));
        heading.map(PageBlock::text).unwrap_or_default()
    }
}

fn file_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A block of a page.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ManualPlace {
    pub page: usize,
    pub block: usize,
}

/// All pages.
pub struct Manual {
    pub pages: Vec<ManualPage>,
}

impl Manual {
    /// Parses the pages. `context` says how this platform writes shortcuts.
    pub fn new(context: &egui::Context) -> Self {
        let mut pages: Vec<_> = PAGES.iter().map(|(path, source)| ManualPage::new(path, source)).collect();
        pages.push(ManualPage::new(SHORTCUTS_PAGE, &shortcuts(context)));
        Self { pages }
    }

    /// Where a link on the page `from` leads. A heading that does not exist, as for a plugin's component, leads to the
    /// top of its page.
    pub fn resolve(&self, from: usize, link: &str) -> Option<ManualPlace> {
        let (path, wanted) = link.split_once('#').unwrap_or((link, ""));
        let page =
            if path.is_empty() { from } else { self.pages.iter().position(|page| page.file == file_of(path))? };
        let is_wanted = |block: &PageBlock| matches!(block, PageBlock::Heading { anchor, .. } if anchor == wanted);
        Some(ManualPlace { page, block: self.pages[page].blocks.iter().position(is_wanted).unwrap_or(0) })
    }

    /// The blocks that have every word of `query`: headings first, then those that have the words in a row.
    pub fn search(&self, query: &str) -> Vec<ManualPlace> {
        let query = query.trim().to_lowercase();
        let mut found = Vec::new();
        for (page, ManualPage { blocks, searched, .. }) in self.pages.iter().enumerate() {
            for (block, text) in searched.iter().enumerate() {
                if query.split_whitespace().all(|word| text.contains(word)) {
                    let is_heading = matches!(blocks[block], PageBlock::Heading { .. });
                    let rank = (!is_heading, *text != query, !text.starts_with(&query), !text.contains(&query));
                    found.push((rank, ManualPlace { page, block }));
                }
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, place)| place).collect()
    }
}

/// The shortcuts of each menu, as Markdown.
fn shortcuts(context: &egui::Context) -> String {
    let mut page = String::from(
        "# Keyboard shortcuts\n\n[The matrix](editor.md#the-matrix), [scripts](editor.md#scripts), \
         [the viewport](editor.md#the-viewport) and [the tile tools](tiles.md#painting) have more keys of their own.\n\n\
         | menu | keys | do |\n|---|---|---|\n",
    );
    for (menu, groups) in MENUS {
        for action in groups.iter().copied().flatten() {
            let keys: Vec<_> = action.shortcut_texts(context).map(|keys| format!("`` {keys} ``")).collect();
            if !keys.is_empty() {
                _ = writeln!(page, "| {menu} | {} | {} |", keys.join(" or "), action.name);
            }
        }
    }
    page
}
