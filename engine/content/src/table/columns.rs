//! Gives each column of a CSV table one type, so that a name such as `3` stays text among other names.

use weft_data::schema::{Record, Value};

use super::numbers::{DecimalMarks, NumberError, without_grouping};
use super::rows::{CsvRows, cell};
use crate::diagnostic::Diagnostic;

/// What a spreadsheet in German, French, Spanish, Italian or Portuguese writes in place of TRUE and FALSE.
const LOCAL_TRUE: [&str; 5] = ["WAHR", "VRAI", "VERDADERO", "VERO", "VERDADEIRO"];
const LOCAL_FALSE: [&str; 3] = ["FALSCH", "FAUX", "FALSO"];

/// From here on, a float no longer holds every whole number.
const MAX_EXACT_FLOAT: f64 = 16_777_216.0;
/// The same for a double.
const MAX_EXACT_DOUBLE: f64 = 9e15;

/// A list with a record for each row.
pub(super) fn to_records(table: &CsvRows<'_>) -> Result<Value, Diagnostic> {
    let is_numeric: Vec<_> = table.headings.iter().map(|(column, _)| looks_numeric(table, *column)).collect();
    let numeric = table.headings.iter().zip(&is_numeric).filter(|(_, is_numeric)| **is_numeric);
    let marks = DecimalMarks::of(numeric.flat_map(|((column, _), _)| filled(table, *column)), table.delimiter);
    let mut columns = Vec::new();
    for ((column, heading), is_numeric) in table.headings.iter().zip(is_numeric) {
        let typed = if is_numeric { numbers(table, *column, heading, marks)? } else { bools(table, *column) };
        columns.push((heading, typed.unwrap_or_else(|| texts(table, *column)).into_iter()));
    }
    let mut next_record = || -> Record {
        columns.iter_mut().map(|(heading, values)| ((*heading).clone(), values.next().unwrap_or_default())).collect()
    };
    Ok(Value::List(table.rows.iter().map(|_| Value::Record(next_record())).collect()))
}

fn cells<'a>(table: &'a CsvRows<'_>, column: usize) -> impl Iterator<Item = &'a str> {
    table.rows.iter().map(move |row| cell(row, column))
}

fn filled<'a>(table: &'a CsvRows<'_>, column: usize) -> impl Iterator<Item = &'a str> {
    cells(table, column).filter(|text| !text.is_empty())
}

fn texts(table: &CsvRows<'_>, column: usize) -> Vec<Value> {
    let text_of =
        |text: &str| if text.contains('\r') { text.replace("\r\n", "\n").as_str().into() } else { text.into() };
    cells(table, column).map(text_of).collect()
}

/// `None` if any cell is no bool, or all are empty.
fn bools(table: &CsvRows<'_>, column: usize) -> Option<Vec<Value>> {
    filled(table, column).next()?;
    cells(table, column)
        .map(|text| if text.is_empty() { Some(Value::Null) } else { bool_of(text).map(Value::Bool) })
        .collect()
}

fn bool_of(text: &str) -> Option<bool> {
    match text {
        _ if text.eq_ignore_ascii_case("true") || LOCAL_TRUE.contains(&text) => Some(true),
        _ if text.eq_ignore_ascii_case("false") || LOCAL_FALSE.contains(&text) => Some(false),
        _ => None,
    }
}

fn looks_numeric(table: &CsvRows<'_>, column: usize) -> bool {
    filled(table, column).next().is_some() && filled(table, column).all(|text| looks_like_number(text, table.delimiter))
}

/// Whether a cell is made of a number's characters. A leading zero marks a code, and a plain space a list.
fn looks_like_number(text: &str, delimiter: u8) -> bool {
    let digits = without_sign(text);
    // Between commas, `"1,5"` is more likely a pair than a decimal.
    let is_pair = delimiter == b',' && text.contains(',') && DecimalMarks::of([text], b',').comma;
    let is_allowed = |letter| matches!(letter, '0'..='9' | '.' | ',' | 'e' | 'E' | '-' | '+' | '\u{a0}' | '\u{202f}');
    !has_leading_zero(digits) && !is_pair && digits.chars().all(is_allowed) && !digits.ends_with(['.', ','])
}

fn without_sign(text: &str) -> &str {
    text.strip_prefix(['-', '+', '−']).unwrap_or(text)
}

fn has_leading_zero(digits: &str) -> bool {
    matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// What a filled cell is, taken alone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellForm {
    Number,
    Bool,
    /// Digits with a leading zero, or too many for an int.
    Code,
    Text,
}

pub(super) fn cell_form(text: &str, delimiter: u8) -> CellForm {
    let digits = without_sign(text);
    if looks_like_number(text, delimiter)
        && !matches!(number(text, DecimalMarks::default()), Err(NumberError::NotANumber(_)))
    {
        CellForm::Number
    } else if has_leading_zero(digits) || !digits.is_empty() && digits.bytes().all(|letter| letter.is_ascii_digit()) {
        CellForm::Code
    } else if bool_of(text).is_some() {
        CellForm::Bool
    } else {
        CellForm::Text
    }
}

/// `None` if a cell is no number after all, or is a whole number with more digits than an int holds.
fn numbers(
    table: &CsvRows<'_>,
    column: usize,
    heading: &str,
    marks: DecimalMarks,
) -> Result<Option<Vec<Value>>, Diagnostic> {
    let mut values = Vec::with_capacity(table.rows.len());
    // A fault counts only if no later cell makes the column text.
    let mut first_fault = None;
    for row in &table.rows {
        match number(cell(row, column), marks) {
            Ok(value) => values.push(value),
            Err(NumberError::NotANumber(_)) => return Ok(None),
            Err(error) => _ = first_fault.get_or_insert((row, error)),
        }
    }
    if let Some((row, error)) = first_fault {
        let advice = match error {
            NumberError::Ambiguous { .. } => "write it with no separator of thousands, or with one more decimal",
            _ => "round it, or use another unit",
        };
        return Err(table.error(row, format!("under `{heading}`, {error}; {advice}")));
    }
    if values.iter().any(|value| matches!(value, Value::Float(_))) {
        for value in &mut values {
            if let Value::Int(whole) = *value
                && whole as f32 as i128 == i128::from(whole)
            {
                *value = Value::Float(whole as f32);
            }
        }
    }
    Ok(Some(values))
}

fn number(text: &str, marks: DecimalMarks) -> Result<Value, NumberError> {
    if text.is_empty() {
        return Ok(Value::Null);
    } else if let Ok(whole) = text.parse() {
        return Ok(Value::Int(whole));
    }
    let plain = without_grouping(text, marks)?;
    let not_a_number = || NumberError::NotANumber(text.into());
    if !plain.contains(['.', 'e', 'E']) {
        return plain.parse().map(Value::Int).map_err(|_| not_a_number());
    }
    let (double, float): (f64, f32) = plain.parse().ok().zip(plain.parse().ok()).ok_or_else(not_a_number)?;
    let is_rounded_whole = (MAX_EXACT_FLOAT..MAX_EXACT_DOUBLE).contains(&double.abs()) && f64::from(float) != double;
    if is_rounded_whole && double.fract() == 0.0 {
        Ok(Value::Int(double as i64))
    } else if is_rounded_whole || float.is_infinite() || float == 0.0 && double != 0.0 {
        Err(NumberError::NoFloat(text.into()))
    } else {
        Ok(Value::Float(float))
    }
}
