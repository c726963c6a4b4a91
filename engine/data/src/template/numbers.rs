//! Numbers as text, for the formats of placeholders and for scripts.

use crate::schema::{Name, Value};

/// A number with a fixed count of decimals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecimalDigits {
    sign: &'static str,
    whole: u128,
    fraction: String,
}

/// What stands between the digits of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberMarks<'a> {
    /// Before the decimals.
    pub point: &'a str,
    /// Between groups of three digits.
    pub group: &'a str,
}

impl NumberMarks<'_> {
    /// A decimal point and no groups.
    pub const PLAIN: Self = Self { point: ".", group: "" };

    /// The habit of the language with this code, such as `de` or `pt-BR`.
    pub fn of_language(code: &str) -> Self {
        const NO_BREAK_SPACE: &str = "\u{a0}";
        let (point, group) = match code.split(['-', '_']).next().unwrap_or_default() {
            _ if matches!(code, "es-MX" | "es-US" | "es-419") => (".", ","),
            _ if code == "de-CH" => (".", "'"),
            "ca" | "da" | "de" | "el" | "es" | "eu" | "gl" | "hr" | "id" | "is" | "it" | "nl" | "pt" | "ro" | "sl"
            | "sr" | "tr" | "vi" => (",", "."),
            "be" | "bg" | "cs" | "et" | "fi" | "fr" | "hu" | "kk" | "lt" | "lv" | "nb" | "nn" | "no" | "pl" | "ru"
            | "sk" | "sv" | "uk" => (",", NO_BREAK_SPACE),
            _ => (".", ","),
        };
        Self { point, group }
    }
}

impl DecimalDigits {
    /// The most decimals that a number may be given.
    pub const MAX_DECIMALS: usize = 12;

    /// A half rounds away from zero, as `round` does. `None` if the value is no number, or has over 24 digits.
    pub fn rounded(number: &Value, decimals: usize) -> Option<Self> {
        Self::new(number, 0, decimals, true)
    }

    /// Like [`DecimalDigits::rounded`], but what the decimals do not show is cut off.
    pub fn truncated(number: &Value, decimals: usize) -> Option<Self> {
        Self::new(number, 0, decimals, false)
    }

    /// The number times ten to the power of `shift`, from its shortest spelling, so that 0.1 is not 0.10000000149.
    fn new(number: &Value, shift: usize, decimals: usize, rounds: bool) -> Option<Self> {
        let (text, is_negative) = match *number {
            Value::Int(number) => (number.unsigned_abs().to_string(), number < 0),
            Value::Float(number) if number.abs() < 1e24 => (number.abs().to_string(), number < 0.0),
            _ => return None,
        };
        let decimals = decimals.min(Self::MAX_DECIMALS);
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let mut fraction = fraction.chars().chain(std::iter::repeat('0'));
        let digits: String = whole.chars().chain(fraction.by_ref().take(shift + decimals)).collect();
        let units = digits.parse::<u128>().ok()? + u128::from(rounds && fraction.next() >= Some('5'));
        let scale = 10_u128.pow(decimals as u32);
        Some(Self {
            sign: if units > 0 && is_negative { "-" } else { "" },
            whole: units / scale,
            fraction: if decimals == 0 { String::new() } else { format!("{:0decimals$}", units % scale) },
        })
    }

    /// The number with at least `min_digits` before its point.
    pub fn to_text(&self, min_digits: usize, marks: NumberMarks<'_>) -> String {
        let whole = self.whole.to_string();
        let digits = "0".repeat(min_digits.saturating_sub(whole.len())) + &whole;
        if marks.group.is_empty() {
            return self.around(&digits, marks);
        }
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        self.around(&groups.join(marks.group), marks)
    }

    /// These seconds as `1:05`, or as `1:01:05` from an hour on or if `shows_hours`. The first part has at least
    /// `min_digits`.
    pub fn to_clock(&self, shows_hours: bool, min_digits: usize, marks: NumberMarks<'_>) -> String {
        let (hours, minutes, seconds) = (self.whole / 3600, self.whole / 60 % 60, self.whole % 60);
        let clock = if hours > 0 || shows_hours {
            format!("{hours:0min_digits$}:{minutes:02}:{seconds:02}")
        } else {
            format!("{minutes:0min_digits$}:{seconds:02}")
        };
        self.around(&clock, marks)
    }

    fn around(&self, whole: &str, marks: NumberMarks<'_>) -> String {
        let point = if self.fraction.is_empty() { "" } else { marks.point };
        [self.sign, whole, point, &self.fraction].concat()
    }
}

/// How a placeholder shows a number. Its pattern is spelt as in a spreadsheet, such as `0.00`, `#,##0` or `m:ss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberFormat {
    shows_plus: bool,
    min_digits: usize,
    /// How many decimals there are at least, and at most.
    decimals: (usize, usize),
    is_percent: bool,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    Plain,
    Grouped,
    Minutes,
    Hours,
}

/// A pattern that is no [`NumberFormat`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no number format; write one such as 0.00, 000, #,##0, 0%, +0 or m:ss")]
pub struct NumberFormatError(Name);

impl NumberFormat {
    /// Reads a pattern.
    pub fn parse(pattern: &str) -> Result<Self, NumberFormatError> {
        Self::read(pattern.trim()).ok_or_else(|| NumberFormatError(pattern.into()))
    }

    fn read(pattern: &str) -> Option<Self> {
        const MAX_WHOLE_BYTES: usize = 32;
        let (rest, shows_plus) = pattern.strip_prefix('+').map_or((pattern, false), |rest| (rest, true));
        let (rest, is_percent) = rest.strip_suffix('%').map_or((rest, false), |rest| (rest, true));
        let (whole, fraction) = rest.split_once('.').unwrap_or((rest, ""));
        let needed = fraction.trim_end_matches('#');
        if fraction.len() > DecimalDigits::MAX_DECIMALS || needed.bytes().any(|digit| digit != b'0') {
            return None;
        }
        let (notation, min_digits) = match whole {
            "m:ss" | "mm:ss" if !is_percent => (Notation::Minutes, whole.find(':')?),
            "h:mm:ss" | "hh:mm:ss" if !is_percent => (Notation::Hours, whole.find(':')?),
            _ => {
                let digits = whole.replace(',', "");
                let zeros = digits.trim_start_matches('#');
                // This refuses `0,00`, where a decimal comma was meant.
                let has_whole_groups = whole.split(',').skip(1).all(|group| group.len() == 3);
                let is_sound =
                    (1..=MAX_WHOLE_BYTES).contains(&digits.len()) && zeros.bytes().all(|digit| digit == b'0');
                let notation = if whole.contains(',') { Notation::Grouped } else { Notation::Plain };
                (is_sound && has_whole_groups).then_some((notation, zeros.len()))?
            }
        };
        Some(Self { shows_plus, min_digits, decimals: (needed.len(), fraction.len()), is_percent, notation })
    }

    /// `number` in this format. `None` if it is no number, or has over 24 digits.
    pub fn apply(&self, number: &Value, marks: NumberMarks<'_>) -> Option<String> {
        let is_time = matches!(self.notation, Notation::Minutes | Notation::Hours);
        let mut digits = DecimalDigits::new(number, if self.is_percent { 2 } else { 0 }, self.decimals.1, !is_time)?;
        let significant = digits.fraction.trim_end_matches('0').len();
        digits.fraction.truncate(significant.max(self.decimals.0));
        if self.shows_plus && digits.sign.is_empty() {
            digits.sign = "+";
        }
        let text = match self.notation {
            Notation::Plain => digits.to_text(self.min_digits, NumberMarks { group: "", ..marks }),
            Notation::Grouped => digits.to_text(self.min_digits, marks),
            Notation::Minutes => digits.to_clock(false, self.min_digits, marks),
            Notation::Hours => digits.to_clock(true, self.min_digits, marks),
        };
        Some(if self.is_percent { text + "%" } else { text })
    }
}
