//! Fluent's function `NUMBER`. The library's own neither rounds nor bounds its digits.

use fluent_bundle::types::FluentNumber;
use fluent_bundle::{FluentArgs, FluentValue};

const MAX_DIGITS: usize = 15;

pub(super) fn number<'a>(positional: &[FluentValue<'a>], named: &FluentArgs<'_>) -> FluentValue<'a> {
    let Some(FluentValue::Number(given)) = positional.first() else {
        return positional.first().cloned().unwrap_or(FluentValue::Error);
    };
    let mut number = given.clone();
    let options = &mut number.options;
    options.merge(named);
    options.minimum_fraction_digits = options.minimum_fraction_digits.map(|digits| digits.min(MAX_DIGITS));
    options.minimum_integer_digits = options.minimum_integer_digits.map(|digits| digits.min(MAX_DIGITS));
    // Taken, since a variant such as `[0]` matches only a number with the same options.
    if let Some(digits) = options.maximum_fraction_digits.take() {
        let scale = 10_u64.pow(digits.min(MAX_DIGITS) as u32) as f64;
        // Adding 0 turns -0 into 0.
        number.value = (number.value * scale).round() / scale + 0.0;
    }
    FluentValue::Number(number)
}

pub(super) fn number_text(number: &FluentNumber) -> String {
    let text = number.as_string();
    // The library writes `3.` for a minimum of no decimals.
    let text = text.trim_end_matches('.');
    let digits = text.trim_start_matches('-');
    let whole_digits = digits.find('.').unwrap_or(digits.len());
    let zeros = "0".repeat(number.options.minimum_integer_digits.unwrap_or(0).saturating_sub(whole_digits));
    format!("{}{zeros}{digits}", &text[..text.len() - digits.len()])
}
