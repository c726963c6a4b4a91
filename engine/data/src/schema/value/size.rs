//! Measures values, so that whatever a running game builds can be kept within bounds.

use super::{Cells, Name, Record, Value};

/// Leaves room for the levels that a saved game wraps around a value, within the 128 that JSON may have.
const MAX_DEPTH: usize = 100;

/// Why a value was not measured to its end. It prints as the rest of a sentence about the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Oversize {
    /// The value takes more than this many bytes.
    #[error("is larger than {} MB", .0 >> 20)]
    Bytes(usize),
    /// Lists and records nest too deep.
    #[error("nests more than {MAX_DEPTH} deep")]
    Depth,
}

/// Fixed, since the real sizes depend on the machine, and a limit must not.
const ITEM_BYTES: usize = 24;
const MEMBER_BYTES: usize = 48;

struct ByteMeter {
    bytes: usize,
    max_bytes: usize,
}

impl ByteMeter {
    fn add(&mut self, bytes: usize) -> Result<(), Oversize> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.max_bytes { Err(Oversize::Bytes(self.max_bytes)) } else { Ok(()) }
    }

    #[inline]
    fn value(&mut self, value: &Value, depth: usize) -> Result<(), Oversize> {
        match value {
            Value::Text(text) => self.add(text.len()),
            Value::List(_) | Value::Record(_) if depth >= MAX_DEPTH => Err(Oversize::Depth),
            Value::List(items) => {
                self.add(items.len().saturating_mul(ITEM_BYTES))?;
                items.iter().try_for_each(|item| self.value(item, depth + 1))
            }
            Value::Record(record) => {
                self.add(record.members().len() * MEMBER_BYTES)?;
                record.values().try_for_each(|member| self.value(member, depth + 1))
            }
            _ => Ok(()),
        }
    }
}

impl Value {
    /// About the bytes that this value points to, with a shared part counted each time that it occurs, as a save or a
    /// hash meets it. The result is the same on every machine, and the cost is bounded by `max_bytes`.
    pub fn measure(&self, max_bytes: usize) -> Result<usize, Oversize> {
        let mut meter = ByteMeter { bytes: 0, max_bytes };
        meter.value(self, 0).map(|()| meter.bytes)
    }

    /// About the memory that this value keeps alive besides that of `other`, another version of it.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        match (self, other) {
            _ if self.shares_memory_with(other) => 0,
            (Self::Text(text), _) => text.len(),
            (Self::Cells(cells), Self::Cells(theirs)) => cells.bytes_beyond(theirs),
            (Self::Cells(cells), _) => cells.bytes_beyond(&Cells::default()),
            (Self::List(items), _) => {
                let theirs = other.as_list().unwrap_or_default().iter().chain(std::iter::repeat(&Self::Null));
                items.iter().zip(theirs).map(|(item, theirs)| size_of::<Self>() + item.bytes_beyond(theirs)).sum()
            }
            (Self::Record(record), _) => {
                // Members mostly keep their positions, which spares a large record a search for each.
                let theirs = |index: usize, name: &str| match other.as_record()?.members().get(index) {
                    Some((key, member)) if key == name => Some(member),
                    _ => other.get(name),
                };
                let own = |(index, (name, member)): (usize, (&Name, &Self))| {
                    size_of::<(Name, Self)>() + member.bytes_beyond(theirs(index, name).unwrap_or(&Self::Null))
                };
                record.iter().enumerate().map(own).sum()
            }
            _ => 0,
        }
    }

    /// Whether both are clones of one list, record or long text.
    fn shares_memory_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => std::ptr::eq(Name::as_str(one), Name::as_str(other)),
            (Self::List(one), Self::List(other)) => std::ptr::eq::<[Self]>(&**one, &**other),
            (Self::Record(one), Self::Record(other)) => std::ptr::eq(one.members(), other.members()),
            _ => false,
        }
    }
}

impl Record {
    /// Like [`Value::measure`], but a member that is a clone of the one at its position in `earlier` is free.
    pub fn measure_beyond(&self, earlier: &Self, max_bytes: usize) -> Result<usize, Oversize> {
        if std::ptr::eq(self.members(), earlier.members()) {
            return Ok(0);
        }
        let mut meter = ByteMeter { bytes: 0, max_bytes };
        meter.add(self.members().len() * MEMBER_BYTES)?;
        for (index, member) in self.values().enumerate() {
            if !earlier.at(index).is_some_and(|earlier| member.shares_memory_with(earlier)) {
                meter.value(member, 1)?;
            }
        }
        Ok(meter.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_shares_itself_is_measured_only_up_to_the_limit() {
        let doubled =
            |times| (0..times).fold(Value::Null, |half, _| Value::List([half.clone(), half].into_iter().collect()));
        assert_eq!(doubled(2).measure(1 << 20), Ok(6 * ITEM_BYTES));
        assert_eq!(doubled(90).measure(1 << 20), Err(Oversize::Bytes(1 << 20)));
        assert_eq!(doubled(101).measure(1 << 20), Err(Oversize::Depth));
    }

    #[test]
    fn a_member_that_an_earlier_record_shares_is_free() {
        let list = || Value::List(std::iter::repeat_n(Value::Int(1), 10).collect());
        let shared = list();
        let earlier = Record::from([("items", shared.clone())]);
        assert_eq!(earlier.clone().measure_beyond(&earlier, 1000), Ok(0));
        assert_eq!(Record::from([("items", shared)]).measure_beyond(&earlier, 1000), Ok(MEMBER_BYTES));
        assert_eq!(
            Record::from([("items", list())]).measure_beyond(&earlier, 1000),
            Ok(MEMBER_BYTES + 10 * ITEM_BYTES)
        );
    }
}
