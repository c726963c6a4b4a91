//! Lists of frame numbers as a designer types them, such as `0-7, 9, 3-1`.

use crate::workspace::UiError;

/// The most frames that the tab puts into one animation.
pub const MAX_FRAMES: usize = 10_000;

/// The numbers from one to another, upward or downward, with both ends.
pub fn range(from: i64, to: i64) -> impl Iterator<Item = i64> {
    (0..=(to - from).abs()).map(move |offset| from + offset * (to - from).signum())
}

/// Writes three or more frames in a row as a range.
pub fn format(frames: &[i64]) -> String {
    let mut parts = Vec::new();
    let mut rest = frames;
    while let [first, after @ ..] = rest {
        let run_by = |step: i64| rest.windows(2).take_while(|pair| pair[0].checked_add(step) == Some(pair[1])).count();
        let more = run_by(1).max(run_by(-1));
        if more >= 2 {
            parts.push(format!("{first}-{}", rest[more]));
            rest = &after[more..];
        } else {
            parts.push(first.to_string());
            rest = after;
        }
    }
    parts.join(", ")
}

/// Reads numbers and ranges up to `last`, with commas or blanks between them.
pub fn parse(text: &str, last: i64) -> Result<Vec<i64>, UiError> {
    let text = Vec::from_iter(text.split(['-', '–']).map(str::trim)).join("-");
    let mut frames = Vec::new();
    for word in text.split([',', ' ', '\t']).filter(|word| !word.is_empty()) {
        let number = |part: &str| {
            if part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(UiError::FrameNumbers(word.into()));
            }
            let number = part.parse().ok().filter(|number| *number <= last);
            number.ok_or_else(|| UiError::NoSuchFrame { found: part.into(), last })
        };
        let (from, to) = word.split_once('-').unwrap_or((word, word));
        frames.extend(range(number(from)?, number(to)?).take(MAX_FRAMES + 1));
        if frames.len() > MAX_FRAMES {
            break;
        }
    }
    if (1..=MAX_FRAMES).contains(&frames.len()) { Ok(frames) } else { Err(UiError::FrameCount(MAX_FRAMES)) }
}
