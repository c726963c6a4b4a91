//! Types a text out letter by letter, with the pauses and speeds of its markup.

use weft_data::draw::RichText;

/// How far a text has been typed.
#[derive(Clone, Copy)]
pub(crate) struct TypingProgress {
    /// The whole part is the number of letters that are shown.
    pub letters: f32,
    /// The seconds that are left of a pause.
    pub pause: f32,
}

impl TypingProgress {
    pub fn start(text: &RichText) -> Self {
        let first = text.spans().first().filter(|span| span.start == 0);
        Self { letters: 0.0, pause: first.map_or(0.0, |span| span.pause) }
    }

    /// Goes on for `seconds`, at `speed` letters in a second where the markup does not say otherwise.
    pub fn advance(&mut self, text: &RichText, speed: f32, mut seconds: f32) {
        let mut rate = speed;
        for (letters_before, span) in text.spans_by_letter() {
            let start = letters_before as f32;
            if start > self.letters {
                seconds = self.rest(seconds);
                let needed = (start - self.letters) / rate;
                if self.letters + rate * seconds < start {
                    break;
                }
                seconds = (seconds - needed).max(0.0);
                *self = Self { letters: start, pause: span.pause };
            }
            rate = speed * span.style.speed;
        }
        seconds = self.rest(seconds);
        self.letters += rate * seconds;
    }

    pub fn is_done(&self, text: &RichText) -> bool {
        self.pause <= 0.0 && self.letters >= text.letter_count() as f32
    }

    /// Spends time on the pause, and returns what is left of the time.
    fn rest(&mut self, seconds: f32) -> f32 {
        let spent = self.pause.clamp(0.0, seconds.max(0.0));
        self.pause -= spent;
        seconds - spent
    }
}
