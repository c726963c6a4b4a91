//! The matrix as a table for spreadsheets. Text that comes in becomes a [`Plan`].

use weft_engine::prelude::*;

use super::cells::{needs_guard, one_of};
use super::numbers::Marks;
use super::{Column, Edited, Model, Plan, Subject, cell_text, parse_typed};

/// Some cells of the matrix.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub model: &'a Model,
    pub rows: &'a [Subject],
    pub columns: &'a [Column],
}

fn guarded(text: String) -> String {
    if needs_guard(&text) { format!("'{text}") } else { text }
}

impl Table<'_> {
    fn cells(&self) -> impl Iterator<Item = (&Subject, &Column)> {
        self.rows.iter().flat_map(|row| self.columns.iter().map(move |column| (row, column)))
    }

    fn value(&self, row: &Subject, column: &Column) -> Option<Value> {
        column.read(&*self.model.spec(row)?)
    }

    fn texts(&self, row: &Subject) -> impl Iterator<Item = String> {
        self.columns.iter().map(move |column| match self.value(row, column).unwrap_or_default() {
            number @ (Value::Int(_) | Value::Float(_)) => cell_text(&number),
            other => guarded(cell_text(&other)),
        })
    }

    /// As spreadsheets put a range on the clipboard.
    pub fn to_tsv(self) -> String {
        write(b'\t', self.rows.iter().map(|row| self.texts(row).collect()))
    }

    /// With a row of headings and a column of names. The byte-order mark tells Excel that it is UTF-8.
    pub fn to_csv(self) -> String {
        let corner = if self.rows.iter().all(|row| row.as_type().is_some()) { "type" } else { "id" };
        let headings = std::iter::once(corner.into()).chain(self.columns.iter().map(Column::to_string)).collect();
        let rows =
            self.rows.iter().map(|row| std::iter::once(guarded(row.to_string())).chain(self.texts(row)).collect());
        format!("\u{feff}{}", write(b',', std::iter::once(headings).chain(rows)))
    }

    /// What a person typed, for every cell. In a range, cells of a component that the row lacks are passed over.
    pub fn typed(&self, text: &str) -> Plan {
        let (mut plan, is_range) = (Plan::default(), self.rows.len() * self.columns.len() > 1);
        for (row, column) in self.cells() {
            if let Some(field) = column.schema(&self.model.schemas) {
                let default = || {
                    column
                        .axis
                        .map_or(Some(field.default.clone()), |axis| field.default.part(["x", "y"][axis]))
                        .filter(|_| !is_range)
                };
                let present = self.value(row, column).or_else(default);
                present.into_iter().for_each(|present| {
                    plan.add(self.model, row, column, parse_typed(self.model, &row.scope, &field, &present, text))
                });
            }
        }
        plan
    }

    /// Every component and every switch on, or off.
    pub fn switched(&self, is_on: bool) -> Plan {
        let mut plan = Plan::default();
        let switches = self.cells().filter(|(row, column)| matches!(self.value(row, column), Some(Value::Bool(_))));
        switches.for_each(|(row, column)| plan.add(self.model, row, column, Ok(Value::Bool(is_on))));
        plan
    }

    /// The first row's values in all others that have the component.
    pub fn filled_down(&self) -> Plan {
        let mut plan = Plan::default();
        for (row, column) in self.cells().filter(|(row, column)| self.value(row, column).is_some()) {
            self.value(&self.rows[0], column)
                .into_iter()
                .for_each(|value| plan.add(self.model, row, column, Ok(value)));
        }
        plan
    }

    /// Text with headings goes to the rows and columns that it names. Without, it goes from the cell at `corner`
    /// on, and one value fills all of the `selected` rows and columns.
    pub fn pasted(&self, text: &str, corner: (usize, usize), selected: (usize, usize)) -> Plan {
        if let Ok(plan) = self.imported(text) {
            return plan;
        }
        let (rows, columns) =
            (&self.rows[corner.0.min(self.rows.len())..], &self.columns[corner.1.min(self.columns.len())..]);
        let is_text = columns
            .first()
            .and_then(|column| column.schema(&self.model.schemas))
            .is_some_and(|field| field.ty == FieldType::Text);
        let delimiter = if !text.contains('\t') && text.contains(';') && !is_text { b';' } else { b'\t' };
        // A spreadsheet quotes a cell whole. Other quotes belong to the text.
        let is_prose = is_text
            && !text.contains('\t')
            && text.lines().any(|line| line.starts_with('"'))
            && !text.trim_end().ends_with('"');
        let mut lines =
            if is_prose { text.lines().map(|line| vec![line.to_owned()]).collect() } else { read(text, delimiter) };
        let is_heading = |(cell, column): (&String, &Column)| {
            heading(cell) == column.to_string() || column.field.as_ref().is_some_and(|field| heading(cell) == *field)
        };
        let titles =
            lines.iter().position(|line| line.iter().zip(columns).all(is_heading)).filter(|at| *at + 1 < lines.len());
        lines.drain(..titles.map_or(0, |at| at + 1));
        // In a single column an empty line is a cell. Elsewhere it only sets rows apart.
        if lines.iter().any(|line| line.len() > 1) && lines.len() != selected.0 {
            lines.retain(|line| line.iter().any(|cell| !cell.trim().is_empty()));
        }
        if let [line] = &lines[..]
            && let [only] = &line[..]
        {
            lines = vec![vec![only.clone(); selected.1]; selected.0];
        }
        let (mut plan, marks) = (Plan::default(), marks_of(&lines, delimiter));
        for (line, row) in lines.iter().zip(rows) {
            line.iter().zip(columns).for_each(|(cell, column)| plan.add_text(self.model, row, column, cell, marks));
        }
        let widest = lines.iter().map(Vec::len).max().unwrap_or(0);
        if lines.len() > rows.len() || widest > columns.len() {
            plan.doubts.push(format!(
                "The text is {} by {widest} cells, and from here the matrix has {} by {}",
                lines.len(),
                rows.len(),
                columns.len()
            ));
        }
        plan.with_heirs_named(self.model)
    }

    /// A table with headings such as `loot.coins`, and the names of rows in its first column.
    pub fn imported(&self, text: &str) -> Edited<Plan> {
        let model = self.model;
        let all: Vec<_> = model
            .schemas
            .iter()
            .flat_map(|schema| std::iter::once(Column::of_component(&schema.name)).chain(Column::of_fields(schema)))
            .collect();
        let column_of = |cell: &str| {
            let wanted = heading(cell);
            let shown: Vec<_> = self
                .columns
                .iter()
                .filter(|column| column.axis.is_none() && column.field.as_deref() == Some(&wanted))
                .collect();
            all.iter()
                .find(|column| column.to_string() == wanted)
                .or(shown.first().copied().filter(|_| shown.len() == 1))
        };
        let names: Vec<Name> = self.rows.iter().map(|row| row.to_string().into()).collect();
        let find_headings = |delimiter| {
            let lines = read(text, delimiter);
            let starts_table = |line: &Vec<String>| {
                column_of(&line[0]).is_none() && line.iter().skip(1).any(|cell| column_of(cell).is_some())
            };
            Some((lines.iter().position(starts_table)?, lines, delimiter))
        };
        let found = [b'\t', b';', b','].into_iter().find_map(find_headings);
        let (top, lines, delimiter) =
            found.ok_or("No row has headings such as `health.current`, after a first column of names")?;

        let (mut plan, marks) = (Plan::default(), marks_of(&lines[top + 1..], delimiter));
        let columns: Vec<_> = lines[top].iter().skip(1).map(|cell| column_of(cell)).collect();
        for (cell, _) in
            lines[top].iter().skip(1).zip(&columns).filter(|(cell, column)| column.is_none() && !cell.trim().is_empty())
        {
            plan.doubts.push(format!(
                "There is no column `{cell}`{}",
                weft_engine::tooling::suggestion(cell, all.iter().map(Column::to_string))
            ));
        }
        let mut seen = std::collections::BTreeSet::new();
        for (number, line) in
            lines.iter().enumerate().skip(top + 1).filter(|(_, line)| line.iter().any(|cell| !cell.trim().is_empty()))
        {
            match one_of(line[0].trim_start_matches('\''), "row", names.iter()) {
                Ok(_) if line.iter().skip(lines[top].len()).any(|cell| !cell.trim().is_empty()) => {
                    plan.doubts.push(format!(
                        "Line {} has more cells than there are headings; is a decimal comma not in quotes?",
                        number + 1
                    ));
                }
                Ok(name) if !seen.insert(name) => {
                    plan.doubts.push(format!("Line {}: `{name}` has had a line already", number + 1))
                }
                Ok(name) => {
                    let row = self.rows.iter().zip(&names).find(|(_, known)| *known == name).map(|(row, _)| row);
                    let cells =
                        line.iter().skip(1).zip(&columns).filter_map(|(cell, column)| Some((cell, (*column)?, row?)));
                    cells.for_each(|(cell, column, row)| plan.add_text(model, row, column, cell, marks));
                }
                Err(cause) => plan.doubts.push(format!("Line {}: {cause}", number + 1)),
            }
        }
        Ok(plan.with_heirs_named(model))
    }
}

/// `Loot: Coins` as `loot.coins`.
fn heading(cell: &str) -> String {
    cell.to_lowercase().split([':', '.']).map(|part| part.trim().replace(' ', "_")).collect::<Vec<_>>().join(".")
}

/// Programs that set cells apart by semicolons do so because they write decimal commas.
fn marks_of(lines: &[Vec<String>], delimiter: u8) -> Marks {
    let mut marks = Marks::default();
    lines.iter().flatten().for_each(|cell| marks.note(cell));
    Marks { comma: marks.comma || delimiter == b';' && !marks.point, ..marks }
}

fn write(delimiter: u8, lines: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    lines.for_each(|line| _ = writer.write_record(line));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Each line has at least one cell.
fn read(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n");
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut lines = Vec::new();
    for record in reader.into_records().flatten() {
        // The reader passes over empty lines, which count in a single column.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        lines.extend(text.bytes().skip(start).take_while(|letter| *letter == b'\n').map(|_| vec![String::new()]));
        lines.push(record.iter().map(str::to_owned).collect());
    }
    lines
}
