//! Arithmetic on the values that can change smoothly: numbers, vectors, colours, and lists of numbers.

use crate::schema::{Color, Value};

/// Whether there are values between this one and another of its kind.
pub fn is_blendable(value: &Value) -> bool {
    match value {
        Value::Int(_) | Value::Float(_) | Value::Vec2(_) | Value::Color(_) => true,
        Value::List(items) => {
            !items.is_empty() && items.iter().all(|item| matches!(item, Value::Float(_) | Value::Vec2(_)))
        }
        _ => false,
    }
}

/// What the plain value of a field of no fixed type spells: a number, a vector, a list of numbers or a colour with its
/// `#`. Any other value stays as it is.
pub fn typed(plain: &Value) -> Value {
    match plain {
        Value::Int(number) => Value::Float(*number as f32),
        Value::Text(text) if text.starts_with('#') => Color::parse(text).map_or_else(|| plain.clone(), Value::Color),
        Value::List(items) if items.iter().all(|item| matches!(item, Value::Int(_) | Value::Float(_))) => {
            let numbers: Vec<_> = items.iter().map(typed).collect();
            match numbers[..] {
                [Value::Float(x), Value::Float(y)] => Value::Vec2([x, y].into()),
                _ => Value::List(numbers.into_iter().collect()),
            }
        }
        _ => plain.clone(),
    }
}

/// The value `part` of the way from `from` to `to`, which is exact at 0 and at 1, and may overshoot beyond them. Whole
/// numbers round. `None` if there are no values between the two.
pub fn blend(from: &Value, to: &Value, part: f32) -> Option<Value> {
    let between = |from: f32, to: f32| {
        if part == 1.0 { to } else { finite(f64::from(from) + (f64::from(to) - f64::from(from)) * f64::from(part)) }
    };
    Some(match (from, to) {
        (Value::Int(_), Value::Int(_)) if part == 1.0 => to.clone(),
        (&Value::Int(from), &Value::Int(to)) => {
            Value::Int(from.saturating_add(((to as f64 - from as f64) * f64::from(part)).round() as i64))
        }
        (&Value::Float(from), &Value::Float(to)) => Value::Float(between(from, to)),
        (&Value::Int(from), &Value::Float(to)) => Value::Float(between(from as f32, to)),
        (&Value::Float(from), &Value::Int(to)) => Value::Float(between(from, to as f32)),
        (Value::Vec2(from), Value::Vec2(to)) => Value::Vec2([between(from.x, to.x), between(from.y, to.y)].into()),
        (&Value::Color(from), &Value::Color(to)) => Value::Color(blend_colors(from, to, part)),
        _ => return item_by_item(from, to, |from, to| blend(from, to, part)),
    })
}

/// The sum of two numbers or vectors of one kind.
pub fn offset(base: &Value, by: &Value) -> Option<Value> {
    sum(base, by, 1)
}

/// The [`offset`] that takes `from` to `to`.
pub fn difference(from: &Value, to: &Value) -> Option<Value> {
    sum(to, from, -1)
}

fn sum(base: &Value, more: &Value, sign: i8) -> Option<Value> {
    let add = |base: f32, more: f32| finite(f64::from(base) + f64::from(more) * f64::from(sign));
    Some(match (base, more) {
        (Value::Int(base), Value::Int(more)) => Value::Int(base.saturating_add(more.saturating_mul(sign.into()))),
        (&Value::Float(base), &Value::Float(more)) => Value::Float(add(base, more)),
        (Value::Int(_), Value::Float(more)) => sum(base, &Value::Int(more.round() as i64), sign)?,
        (Value::Vec2(base), Value::Vec2(more)) => Value::Vec2([add(base.x, more.x), add(base.y, more.y)].into()),
        _ => return item_by_item(base, more, |base, more| sum(base, more, sign)),
    })
}

fn item_by_item(one: &Value, other: &Value, join: impl Fn(&Value, &Value) -> Option<Value>) -> Option<Value> {
    let (ones, others) = (one.as_list()?, other.as_list()?);
    if ones.len() != others.len() || !is_blendable(one) {
        return None;
    }
    ones.iter().zip(others).map(|(one, other)| join(one, other)).collect::<Option<_>>().map(Value::List)
}

fn finite(number: f64) -> f32 {
    (number as f32).clamp(f32::MIN, f32::MAX)
}

/// Each colour counts by its opacity, so the hidden black of a clear colour darkens nothing on the way.
fn blend_colors(from: Color, to: Color, part: f32) -> Color {
    if part == 0.0 || part == 1.0 {
        return if part == 0.0 { from } else { to };
    }
    let alpha = from.opacity() * (1.0 - part) + to.opacity() * part;
    let within = part.clamp(0.0, 1.0);
    let weight = from.opacity() * (1.0 - within) + to.opacity() * within;
    let share = if from.0[3] == to.0[3] || weight == 0.0 { part } else { to.opacity() * within / weight };
    let mut color = from.mixed(to, share);
    color.0[3] = (alpha * 255.0).round() as u8;
    color
}
