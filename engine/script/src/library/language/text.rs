//! Rhai's functions on text and characters. Indices and lengths count characters.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::arrays::count;
use super::ranges::{span, span_params};
use crate::value::{ScriptRange, ScriptValue};
use crate::vm::ValueKind::*;
use crate::vm::budget::{ALLOCATION_COST, TEXT_BYTES_PER_OPERATION};
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const TEXT: (&str, ValueKind) = ("text", Text);
const LETTERS: (&str, ValueKind) = ("text", TextOrChar);
const PART: (&str, ValueKind) = ("part", TextOrChar);
const INDEX: (&str, ValueKind) = ("index", Int);
const COUNT: (&str, ValueKind) = ("count", Int);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Text");
    register_reading(table);
    register_parts(table);
    register_changes(table);
    register_case(table);
}

fn register_reading(table: &mut FunctionTable) {
    table
        .method("len", &[TEXT], Int, "The number of characters.", |_, args| Ok(args.text(0)?.char_count()))
        .property()
        .instant();
    table
        .method("bytes", &[TEXT], Int, "The number of bytes in UTF-8.", |_, args| Ok(args.text(0)?.len()))
        .property()
        .instant();
    table
        .method("is_empty", &[TEXT], Bool, "Whether there are no characters.", |_, args| Ok(args.text(0)?.is_empty()))
        .property()
        .instant();
    table
        .method(
            "get",
            &[TEXT, INDEX],
            Any,
            "A character, or `()` if there is none. A negative index counts from the end.",
            |call, args| {
                let text = args.text(0)?;
                call.seek_in(text)?;
                Ok(ScriptRange::index(text.char_count(), args.int(1)?)
                    .and_then(|index| text.slice(index..index + 1).chars().next()))
            },
        )
        .instant();
    table.method("contains", &[TEXT, PART], Bool, "Whether the part occurs. It is also `part in text`.", |_, args| {
        Ok(args.text(0)?.contains(&*letters(&args, 1)?))
    });
    table.method("starts_with", &[TEXT, PART], Bool, "Whether the text starts with the part.", |_, args| {
        Ok(args.text(0)?.starts_with(&*letters(&args, 1)?))
    });
    table.method("ends_with", &[TEXT, PART], Bool, "Whether the text ends with the part.", |_, args| {
        Ok(args.text(0)?.ends_with(&*letters(&args, 1)?))
    });
    table
        .method("index_of", &[TEXT, PART, ("start", Int)], Int, "Where the part first occurs, or -1.", |_, args| {
            let text = args.text(0)?;
            let span = ScriptRange::span(text.char_count(), args.int_or(2, 0)?, i64::MAX);
            let (start, rest) = (span.start, text.slice(span));
            let found = if rest.is_empty() { None } else { rest.find(&*letters(&args, 1)?) };
            Ok(found.map_or(-1, |offset| (start + rest[..offset].chars().count()) as i64))
        })
        .optional(1);
    table.method("to_int", &[("letter", Char)], Int, "The character's number in Unicode.", |_, args| {
        Ok(letters(&args, 0)?.chars().next().map(|letter| i64::from(u32::from(letter))))
    });
    for (name, help, unwanted) in
        [("min", "The text that sorts first.", Ordering::Greater), ("max", "The text that sorts last.", Ordering::Less)]
    {
        table.function(name, &[("a", TextOrChar), ("b", TextOrChar)], Text, help, move |call, args| {
            let is_second = call.order(args.value(0), args.value(1))? == Some(unwanted);
            Ok(args.value(usize::from(is_second)).clone())
        });
    }
}

fn register_parts(table: &mut FunctionTable) {
    for params in span_params(TEXT) {
        let optional = params.len() - 2;
        table
            .method("sub_string", &params, Text, "A copy of a part.", |call, args| Ok(part(call, &args)?.to_owned()))
            .optional(optional)
            .instant();
        table
            .method("crop", &params, Unit, "Keeps only a part.", |call, args| {
                let part = part(call, &args)?.to_owned();
                store(call, args, part)
            })
            .optional(optional)
            .changing();
        let chars = table.method("chars", &params, Array, "The characters, or those of a part.", to_chars);
        if optional > 0 {
            chars.optional(2).property();
        }
    }
    table.method("to_blob", &[TEXT], Array, "The bytes in UTF-8, as ints.", |call, args| {
        call.grow_items(args.text(0)?.len(), 0)?;
        Ok(args.text(0)?.bytes().map(i64::from).collect::<ScriptValue>())
    });
    table.method("to_chars", &[TEXT], Array, "The characters.", to_chars);
    table.method("split", &[TEXT], Array, "The words, between blanks.", |call, args| {
        let text = args.text(0)?;
        if text.is_empty() { pieces(call, [""]) } else { pieces(call, text.split_whitespace()) }
    });
    table.method("split", &[TEXT, INDEX], Array, "The two parts before and from the index.", |call, args| {
        let (text, index) = (args.text(0)?, args.int(1)?);
        // As in Rhai, index 0 is the end.
        let index = if index == 0 { text.char_count() } else { ScriptRange::span(text.char_count(), index, 0).start };
        pieces(call, <[&str; 2]>::from(text.split_at(text.offset(index))))
    });
    let params = [TEXT, ("separator", TextOrChar), COUNT];
    let max_count = |args: &ScriptArgs<'_>| {
        let count = args.int_or(2, i64::MAX)?.clamp(1, i32::MAX.into()) as usize;
        ScriptResult::Ok(if args.text(0)?.is_empty() { 1 } else { count })
    };
    table
        .method(
            "split",
            &params,
            Array,
            "The parts between the separators; at most `count` of them.",
            move |call, args| pieces(call, args.text(0)?.splitn(max_count(&args)?, &*letters(&args, 1)?)),
        )
        .optional(1);
    table
        .method("split_rev", &params, Array, "Like `split`, from the end.", move |call, args| {
            pieces(call, args.text(0)?.rsplitn(max_count(&args)?, &*letters(&args, 1)?))
        })
        .optional(1);
    table
        .method(
            "join",
            &[("array", Array), ("separator", TextOrChar)],
            Text,
            "The items as one text, with the separator between them.",
            |call, args| {
                let mut text = ScriptValue::from("");
                for (index, item) in call.items(args.value(0))?.iter().enumerate() {
                    if index > 0 {
                        call.append_text(&mut text, args.value(1))?;
                    }
                    call.append_text(&mut text, item)?;
                }
                Ok(text)
            },
        )
        .optional(1);
}

fn register_changes(table: &mut FunctionTable) {
    table
        .method(
            "append",
            &[TEXT, ("value", Any)],
            Unit,
            "Adds a value at the end. It is also `text += value`.",
            |call, mut args| {
                let more = args.take(1);
                call.append_text(args.receiver(), &more)
            },
        )
        .changing()
        .instant();
    table
        .method(
            "set",
            &[TEXT, INDEX, ("letter", Char)],
            Unit,
            "Replaces a character, if there is one.",
            |call, args| {
                let text = args.text(0)?;
                let Some(index) = ScriptRange::index(text.char_count(), args.int(1)?) else { return Ok(()) };
                let text = text.spliced(index..index + 1, &letters(&args, 2)?);
                store(call, args, text)
            },
        )
        .changing();
    table
        .method(
            "replace",
            &[TEXT, PART, ("new", TextOrChar)],
            Unit,
            "Replaces the part wherever it occurs. Like the others here, it changes the variable and returns nothing.",
            replace,
        )
        .changing();
    table.method("remove", &[TEXT, PART], Unit, "Removes the part wherever it occurs.", replace).changing();
    table
        .method("clear", &[TEXT], Unit, "Removes all characters.", |call, args| store(call, args, String::new()))
        .changing();
    table
        .method("trim", &[TEXT], Unit, "Removes the blanks at both ends.", |call, args| {
            let text = args.text(0)?.trim().to_owned();
            store(call, args, text)
        })
        .changing();
    table
        .method("truncate", &[TEXT, COUNT], Unit, "Keeps the first `count` characters.", |call, args| {
            let text = args.text(0)?.slice(0..count(&args)?).to_owned();
            store(call, args, text)
        })
        .changing();
    table
        .method(
            "pad",
            &[TEXT, COUNT, ("filler", TextOrChar)],
            Unit,
            "Repeats the filler at the end until there are `count` characters.",
            |call, args| {
                let (text, filler) = (args.text(0)?, letters(&args, 2)?);
                let missing = count(&args)?.saturating_sub(text.char_count());
                if missing > 0 && filler.is_empty() {
                    return Err(ScriptError::new("`pad` cannot fill with empty text"));
                }
                call.grow_text(text.len(), missing)?;
                call.spend(missing)?;
                let text = text.chars().chain(filler.chars().cycle().take(missing)).collect();
                store(call, args, text)
            },
        )
        .changing();
    table
        .method(
            "pop",
            &[TEXT, COUNT],
            Any,
            "Removes the last character and returns it, or `()`. With a count, it returns that many as text.",
            |call, mut args| {
                let is_one = !args.has(1);
                let count = if is_one { 1 } else { count(&args)? };
                let ScriptValue::Text(text) = args.receiver() else { return args.misfit(0, Text) };
                if Arc::strong_count(text) > 1 {
                    call.spend(ALLOCATION_COST + text.len() / TEXT_BYTES_PER_OPERATION)?;
                }
                let end = Arc::make_mut(text).pop(count);
                Ok(if is_one { ScriptValue::from(end.chars().next()) } else { end.into() })
            },
        )
        .optional(1)
        .changing()
        .instant();
}

fn register_case(table: &mut FunctionTable) {
    let cases = [
        ("to_upper", "make_upper", "A copy in capital letters.", str::to_uppercase as fn(&str) -> String),
        ("to_lower", "make_lower", "A copy in small letters.", str::to_lowercase),
    ];
    for (copying, changing, help, convert) in cases {
        let converted = move |call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>| {
            let text = convert(&letters(args, 0)?);
            call.spend(text.len())?;
            ScriptResult::Ok(match (args.value(0), text.parse::<char>()) {
                (ScriptValue::Char(_), Ok(letter)) => letter.into(),
                // A character whose other case has several stays as it is.
                (ScriptValue::Char(letter), Err(_)) => letter.get().into(),
                _ => ScriptValue::from(text),
            })
        };
        table.method(copying, &[LETTERS], Text, help, move |call, args| converted(call, &args));
        table
            .method(changing, &[LETTERS], Unit, "The same, but it changes the variable.", move |call, mut args| {
                let text = converted(call, &args)?;
                *args.receiver() = call.pay_for(text)?;
                Ok(())
            })
            .changing();
    }
}

/// An argument that is text or a character.
fn letters<'a>(args: &'a ScriptArgs<'_>, index: usize) -> ScriptResult<Cow<'a, str>> {
    match args.value(index) {
        ScriptValue::Char(letter) => Ok(letter.get().to_string().into()),
        _ => Ok(Cow::Borrowed(args.text(index)?)),
    }
}

fn part<'a>(call: &mut ScriptCall<'_, '_>, args: &'a ScriptArgs<'_>) -> ScriptResult<&'a str> {
    let text = args.text(0)?;
    call.seek_in(text)?;
    Ok(text.slice(span(args, text.char_count())?))
}

fn to_chars(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult {
    Ok(part(call, &args)?.chars().collect())
}

fn pieces<'a>(
    call: &mut ScriptCall<'_, '_>,
    pieces: impl IntoIterator<Item = &'a str>,
) -> ScriptResult<Vec<ScriptValue>> {
    pieces.into_iter().map(|piece| call.pay_for(piece.into())).collect()
}

/// Makes `text` the value of the first argument.
fn store(call: &mut ScriptCall<'_, '_>, mut args: ScriptArgs<'_>, text: String) -> ScriptResult<()> {
    *args.receiver() = call.pay_for(text.into())?;
    Ok(())
}

fn replace(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<()> {
    let (text, old) = (args.text(0)?, letters(&args, 1)?);
    let new = if args.has(2) { letters(&args, 2)? } else { Cow::default() };
    if text.is_empty() {
        return Ok(());
    }
    let count = text.matches(&*old).count();
    call.spend(4 * count)?;
    call.grow_text(text.len() - count * old.len(), count.saturating_mul(new.len()))?;
    let text = text.replace(&*old, &new);
    store(call, args, text)
}
