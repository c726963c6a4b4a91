//! The items of a world's `entities` lists, addressed so that adding or removing one does not move the others.

use smol_str::format_smolstr;
use weft_data::collections::Rank;
use weft_data::schema::{Name, Record};

use crate::diagnostic::Diagnostic;
use crate::json::MemberPart;
use crate::resolve::entities::{GAME_ID, ID_RULE, is_valid_id};
use crate::resolve::reader::ValueReader;

/// Above the rank of any item of a file.
const LAYER_SPAN: Rank = 1 << 52;

/// An item in one of a world's files. It sorts by file, and then by its rank in the file's document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WorldItem(pub Rank);

/// A diagnostic whose path starts inside an item, so that it holds at any index.
#[derive(Clone, Debug)]
pub(super) struct ItemProblem {
    pub item: WorldItem,
    pub diagnostic: Diagnostic,
    pub part: MemberPart,
}

impl WorldItem {
    /// `layer` is the file's index among the world's files.
    pub fn new(layer: usize, rank_in_file: Rank) -> Self {
        Self(layer as Rank * LAYER_SPAN + rank_in_file)
    }

    pub fn layer(self) -> usize {
        (self.0 / LAYER_SPAN) as usize
    }

    pub fn rank_in_file(self) -> Rank {
        self.0 % LAYER_SPAN
    }

    /// Runs `read` inside this item, which is at `index`, and moves what it reports to `problems`.
    pub fn read<'r, T>(
        self,
        index: usize,
        reader: &mut ValueReader<'r>,
        problems: &mut Vec<ItemProblem>,
        read: impl FnOnce(&mut ValueReader<'r>) -> T,
    ) -> T {
        let count = reader.diagnostic_count();
        let result = reader.at("entities", |reader| reader.at(index, read));
        for (mut diagnostic, part) in reader.take_diagnostics_after(count) {
            diagnostic.path.drain(..2);
            problems.push(ItemProblem { item: self, diagnostic, part });
        }
        result
    }
}

/// An item without a valid id gets one from its file and its index.
pub(super) fn id_of(
    reader: &mut ValueReader<'_>,
    item: &Record,
    (layer, index): (usize, usize),
    is_taken: impl Fn(&Name) -> bool,
) -> Name {
    let id = reader.member(item, "id", |reader, written| match reader.text(written)? {
        id if id == GAME_ID => reader.fail("the id `game` belongs to the entity that game.json describes"),
        id if !is_valid_id(&id) => reader.fail(format!("`{id}` cannot be an id: {ID_RULE}")),
        id if is_taken(&id) => reader.fail(format!("the id `{id}` is used twice in this world")),
        id => Some(id),
    });
    id.unwrap_or_else(|| if layer == 0 { format_smolstr!("@{index}") } else { format_smolstr!("@{layer}-{index}") })
}
