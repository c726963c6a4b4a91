//! The functions that linking puts around Ink's own instructions. They refuse what bladeink would panic on, and settle
//! what it would leave to a hash map or to the platform's maths.

use bladeink::ink_list::InkList;
use bladeink::value_type::ValueType;

/// Keeps a text that doubles from filling the memory.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 10;
/// bladeink adds to its seed in 32 bits.
pub(super) const SEED_RANGE: i32 = 1 << 24;

/// Gives a function's value, or the cause for a writer.
type InkGuard = fn(&[ValueType]) -> Result<ValueType, String>;

/// One that checks an operator gives its first operand back. The machine keeps the second for `weft_answer`.
pub(super) const GUARDS: [(&str, InkGuard); 10] = [
    ("weft_add", |values| checked(values, |one, other| one + other)),
    ("weft_subtract", |values| checked(values, |one, other| one - other)),
    ("weft_multiply", |values| checked(values, |one, other| one * other)),
    ("weft_range", |values| checked(values, |least, most| most - least + 1.0)),
    ("weft_divide", divide),
    ("weft_power", power),
    ("weft_seed", seed),
    ("weft_text", |values| checked(values, |_, _| 0.0)),
    ("weft_distinct", distinct),
    ("weft_pick", pick),
];

fn number(value: &ValueType) -> Option<f64> {
    match value {
        ValueType::Bool(value) => Some(f64::from(u8::from(*value))),
        ValueType::Int(value) => Some(f64::from(*value)),
        ValueType::Float(value) => Some(f64::from(*value)),
        ValueType::List(list) => list.items.values().max().map(|most| f64::from(*most)),
        _ => None,
    }
}

fn first(values: &[ValueType]) -> Result<ValueType, String> {
    values.first().cloned().ok_or_else(|| "a value is missing".into())
}

fn checked(values: &[ValueType], operator: fn(f64, f64) -> f64) -> Result<ValueType, String> {
    if values.iter().filter_map(|value| value.get::<&str>()).map(str::len).sum::<usize>() > MAX_TEXT_BYTES {
        return Err(format!("a text in Ink has at most {MAX_TEXT_BYTES} bytes"));
    }
    let is_whole = !values.iter().any(|value| matches!(value, ValueType::Float(_)));
    let limit = if is_whole { f64::from(i32::MAX) } else { f64::from(f32::MAX) };
    match values {
        [one, other]
            if number(one).zip(number(other)).is_some_and(|(one, other)| operator(one, other).abs() > limit) =>
        {
            Err(format!("the result is too large; Ink counts up to {}", i32::MAX))
        }
        _ => first(values),
    }
}

fn divide(values: &[ValueType]) -> Result<ValueType, String> {
    if values.last().and_then(number) == Some(0.0) {
        return Err("this divides by zero".into());
    }
    checked(values, |one, other| one / other)
}

fn power(values: &[ValueType]) -> Result<ValueType, String> {
    let operands = values.first().and_then(number).zip(values.last().and_then(number));
    let result = operands.map(|(base, exponent)| libm::powf(base as f32, exponent as f32));
    result.filter(|result| result.is_finite()).map(ValueType::Float).ok_or_else(|| "this POW gives no number".into())
}

fn seed(values: &[ValueType]) -> Result<ValueType, String> {
    Ok(match first(values)? {
        ValueType::Int(seed) => ValueType::Int(seed.rem_euclid(SEED_RANGE)),
        other => other,
    })
}

/// The list's items by number and name, each as a list of its own.
fn ordered(list: &InkList) -> Vec<(i32, InkList)> {
    let mut items: Vec<_> = list.items.iter().collect();
    items.sort_by_key(|(item, number)| (**number, item.get_full_name()));
    items.into_iter().map(|(item, &number)| (number, InkList::from_single_element((item.clone(), number)))).collect()
}

/// Of the items that have the same number, it keeps the first by name.
fn distinct(values: &[ValueType]) -> Result<ValueType, String> {
    let Some(ValueType::List(list)) = values.first() else { return first(values) };
    let mut items = ordered(list);
    items.dedup_by_key(|(number, _)| *number);
    Ok(ValueType::List(items.iter().fold(InkList::new(), |all, (_, item)| all.union(item))))
}

fn pick(values: &[ValueType]) -> Result<ValueType, String> {
    let [ValueType::List(list), ValueType::Int(draw)] = values else { return Err("LIST_RANDOM needs a list".into()) };
    let items = ordered(list);
    let picked = items.get(draw.unsigned_abs() as usize % items.len().max(1));
    Ok(ValueType::List(picked.map_or_else(|| list.clone(), |(_, item)| item.clone())))
}
