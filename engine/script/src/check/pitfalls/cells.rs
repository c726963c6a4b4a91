//! Misspelt names in a table's column that a script passes on as names.

use weft_content::suggestion;
use weft_data::schema::Name;

use crate::check::data_shape::DataShape;
use crate::check::inference::Inference;
use crate::check::inferred::Inferred;
use crate::syntax::SourcePosition;
use crate::vm::NamedKind;

/// Each of these cells costs a search for the nearest name.
const MAX_SEARCHED_CELLS: usize = 8;

impl<'a> Inference<'a> {
    /// A script may skip some rows, so a cell counts as misspelt only if most cells name something, if it is near such
    /// a name, and if the script does not spell it too.
    pub fn check_cells(&mut self, kind: NamedKind, value: &Inferred<'a>, position: SourcePosition) {
        let Inferred::Data(shape) = value else { return };
        let DataShape::Texts { label, cells, siblings } = &**shape else { return };
        // With `row.kind == "summon"`, the column may mean something else in rows of other kinds.
        if siblings.iter().any(|column| self.survey.compared_members.contains(column.as_str())) {
            return;
        }
        let content = self.content;
        let (what, known): (_, Vec<_>) = match kind {
            NamedKind::Type => ("type", content.types.keys().collect()),
            NamedKind::World => ("world", content.worlds.keys().collect()),
            NamedKind::Sound => ("asset", content.assets().keys().collect()),
            _ => return,
        };
        // A former name counts too.
        let exists = |name: &Name| match kind {
            NamedKind::Type => content.entity_type(name).is_some(),
            NamedKind::World => content.world(name).is_some(),
            _ => content.asset(name).is_some(),
        };
        let missing: Vec<_> = cells.iter().filter(|cell| !exists(cell)).collect();
        if missing.len() * 2 > cells.len() && cells.len() > 1 {
            return;
        }
        let source = self.file.text().unwrap_or_default();
        for cell in missing.into_iter().take(MAX_SEARCHED_CELLS) {
            let nearest = suggestion(cell, &known);
            if !nearest.is_empty()
                && !source.contains(&format!("\"{cell}\""))
                && self.findings.warned_cells.insert(cell.clone())
            {
                return self.warn_of_missing(position, || {
                    format!("{label} has `{cell}` here, but there is no such {what}{nearest}")
                });
            }
        }
    }
}
