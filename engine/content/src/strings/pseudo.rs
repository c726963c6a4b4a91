//! A fake language that shows where a longer translation would not fit, and which texts are not translated at all.

use super::message::{TextPiece, TranslatedText};

/// The code of the stretched fake language, which every project has.
pub const PSEUDO_LANGUAGE: &str = "pseudo";

/// The accents are those of Latin-1, which most fonts have.
const ACCENTED: [(char, char); 16] = [
    ('a', 'á'),
    ('c', 'ç'),
    ('e', 'é'),
    ('i', 'î'),
    ('n', 'ñ'),
    ('o', 'ö'),
    ('u', 'ü'),
    ('y', 'ý'),
    ('A', 'Å'),
    ('C', 'Ç'),
    ('E', 'É'),
    ('I', 'Î'),
    ('N', 'Ñ'),
    ('O', 'Ø'),
    ('U', 'Û'),
    ('Y', 'Ý'),
];

/// `text` with accents, two fifths longer, and in brackets. What stands in `[..]` or `{..}`, and values, stay whole.
pub fn stretched(text: TranslatedText) -> TranslatedText {
    let mut stretcher = Stretcher::default();
    let inner = text.pieces.into_iter().map(|piece| match piece {
        TextPiece::Written(text) => TextPiece::Written(stretcher.stretch(&text)),
        value => value,
    });
    let [open, close] = ["[", "]"].map(|bracket| TextPiece::Value(bracket.into()));
    TranslatedText { pieces: std::iter::once(open).chain(inner).chain([close]).collect() }
}

#[derive(Default)]
struct Stretcher {
    /// What ends the tag or the placeholder that is open.
    closer: Option<char>,
    /// The fifths of a letter that are still to be added.
    owed: usize,
}

impl Stretcher {
    fn stretch(&mut self, text: &str) -> String {
        let mut result = String::new();
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            if let Some(closer) = self.closer {
                self.closer = (letter != closer).then_some(closer);
                result.push(letter);
            } else if letter == '[' || letter == '{' {
                result.push(letter);
                match letters.next_if(|next| letter == '{' && *next == letter) {
                    Some(doubled) => result.push(doubled),
                    None => self.closer = Some(if letter == '[' { ']' } else { '}' }),
                }
            } else {
                self.add_letter(letter, &mut result);
            }
        }
        result
    }

    /// Vowels are doubled first, so that the words stay legible.
    fn add_letter(&mut self, letter: char, result: &mut String) {
        let shown = ACCENTED.iter().find(|(plain, _)| *plain == letter).map_or(letter, |(_, accented)| *accented);
        result.push(shown);
        self.owed += 2;
        let is_vowel = "aeiouyAEIOUY".contains(letter);
        while is_vowel && self.owed >= 5 || letter.is_alphabetic() && self.owed >= 10 {
            self.owed -= 5;
            result.push(shown);
        }
    }
}
