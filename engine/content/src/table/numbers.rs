//! Numbers as spreadsheets write them, with either decimal mark and with grouped thousands.

/// Why a cell gives no number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// The text is no number at all.
    #[error("`{0}` is not a number")]
    NotANumber(String),
    /// Nothing tells whether the text's one mark is a decimal mark or separates thousands.
    #[error("`{text}` could be {as_decimal} or {as_grouped}")]
    Ambiguous {
        /// The cell.
        text: String,
        /// The number, if the mark is a decimal mark.
        as_decimal: String,
        /// The number, if the mark separates thousands.
        as_grouped: String,
    },
    /// A float would lose more than the last decimals.
    #[error("`{0}` does not fit a float, which keeps about seven digits")]
    NoFloat(String),
}

/// Which decimal marks the other numbers of a table use.
#[derive(Clone, Copy, Default)]
pub struct DecimalMarks {
    pub(super) comma: bool,
    point: bool,
}

impl DecimalMarks {
    /// The marks that these cells use. Programs that separate cells by semicolons write decimal commas.
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a str>, delimiter: u8) -> Self {
        let mut marks = Self::default();
        for cell in cells {
            marks.observe(cell);
        }
        Self { comma: marks.comma || delimiter == b';' && !marks.point, ..marks }
    }

    /// Records the decimal mark of a cell, if the mark cannot be a separator of thousands.
    fn observe(&mut self, text: &str) {
        let is_decimal = |mark| {
            text.trim()
                .split_once(mark)
                .is_some_and(|(whole, part)| is_digits(whole.trim_start_matches('-')) && is_digits(part))
                && !could_be_grouped(text, mark)
        };
        self.comma |= is_decimal(',');
        self.point |= is_decimal('.');
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit())
}

/// Whether `mark` could be separating thousands here, as in `1,250`.
fn could_be_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.trim().trim_start_matches(['-', '+']).split(mark);
    let starts_well =
        groups.next().is_some_and(|first| is_digits(first) && first.len() <= 3 && !first.starts_with('0'));
    starts_well && text.contains(mark) && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Parses a number. `marks` decides between a decimal mark and a separator of thousands.
pub fn parse_number(text: &str, marks: DecimalMarks) -> Result<f64, NumberError> {
    let number = without_grouping(text, marks)?.parse().ok();
    number.filter(|number: &f64| (*number as f32).is_finite()).ok_or_else(|| NumberError::NotANumber(text.into()))
}

/// The text with a decimal point, and with no separators of thousands.
pub(super) fn without_grouping(text: &str, marks: DecimalMarks) -> Result<String, NumberError> {
    let bare: String = text
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .map(|letter| if letter == '−' { '-' } else { letter })
        .collect();
    let grouping = match (bare.rfind(','), bare.rfind('.')) {
        (Some(comma), Some(point)) => {
            let mark = if comma < point { ',' } else { '.' };
            if !could_be_grouped(&bare[..comma.max(point)], mark) {
                return Err(NumberError::NotANumber(text.into()));
            }
            Some(mark)
        }
        _ => [',', '.'].into_iter().find(|mark| could_be_grouped(&bare, *mark) && bare.matches(*mark).count() > 1),
    };
    let is_ambiguous =
        could_be_grouped(&bare, ',') && marks.comma == marks.point || could_be_grouped(&bare, '.') && marks.comma;
    let grouping = match grouping {
        None if is_ambiguous => {
            return Err(NumberError::Ambiguous {
                text: text.into(),
                as_decimal: bare.replace(',', "."),
                as_grouped: bare.replace([',', '.'], ""),
            });
        }
        None if could_be_grouped(&bare, ',') && marks.point => Some(','),
        known => known,
    };
    Ok(bare.replace(|letter| Some(letter) == grouping, "").replace(',', "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_its_table_writes_numbers_and_is_refused_where_that_is_unsure() {
        let (unknown, comma, point) = (
            DecimalMarks::default(),
            DecimalMarks { comma: true, point: false },
            DecimalMarks { comma: false, point: true },
        );
        let cases = [
            ("1,5", unknown, Some(1.5)),
            ("0,125", unknown, Some(0.125)),
            ("1.250", unknown, Some(1.25)),
            ("1,250", unknown, None),
            ("1,250", comma, Some(1.25)),
            ("1,250", point, Some(1250.0)),
            ("1.250", comma, None),
            ("-1.250,5", unknown, Some(-1250.5)),
            ("1,250.5", unknown, Some(1250.5)),
            ("1,250,000", unknown, Some(1_250_000.0)),
            ("1\u{a0}250", unknown, Some(1250.0)),
            ("1e3", unknown, Some(1000.0)),
            ("inf", unknown, None),
            ("1,2,3", unknown, None),
        ];
        for (text, marks, expected) in cases {
            assert_eq!(parse_number(text, marks).ok(), expected, "{text}");
        }
    }
}
