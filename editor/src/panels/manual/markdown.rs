//! Reads a page's Markdown as a flat list of blocks, which are drawn, measured and searched one by one.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A run of text in one style.
#[derive(Clone, Default)]
pub struct StyledText {
    pub text: String,
    pub is_strong: bool,
    pub is_italic: bool,
    pub is_code: bool,
    /// The destination as it is written.
    pub link: Option<String>,
}

/// One heading, paragraph, table row or other part of a page.
pub enum PageBlock {
    Heading {
        level: usize,
        text: String,
        anchor: String,
    },
    /// `depth` counts the lists around it, and `marker` is its bullet or number.
    Paragraph {
        depth: usize,
        marker: String,
        runs: Vec<StyledText>,
    },
    Code(String),
    /// `shares` are the columns' parts of the width, and add up to 1.
    Row {
        is_head: bool,
        cells: Vec<Vec<StyledText>>,
        shares: Vec<f32>,
    },
    Picture {
        path: String,
        caption: String,
    },
}

fn joined(runs: &[StyledText]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

impl PageBlock {
    /// The block's words without their styles.
    pub fn text(&self) -> String {
        match self {
            Self::Heading { text, .. } | Self::Code(text) | Self::Picture { caption: text, .. } => text.clone(),
            Self::Paragraph { runs, .. } => joined(runs),
            Self::Row { cells, .. } => cells.iter().map(|cell| joined(cell)).collect::<Vec<_>>().join(" · "),
        }
    }
}

/// The blocks of a page.
pub fn parse_page(source: &str) -> Vec<PageBlock> {
    let mut reader = BlockReader::default();
    for event in Parser::new_ext(source, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            Event::Text(text) => reader.push(&text, false),
            Event::Code(text) => reader.push(&text, true),
            Event::SoftBreak => reader.push(" ", false),
            Event::HardBreak => reader.push("\n", false),
            Event::InlineHtml(html) => reader.push(if &*html == "<br>" { "\n" } else { &html }, false),
            _ => {}
        }
    }
    reader.blocks
}

#[derive(Default)]
struct BlockReader {
    blocks: Vec<PageBlock>,
    runs: Vec<StyledText>,
    style: StyledText,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u64>>,
    marker: String,
    /// The rows of the open table.
    rows: Vec<Vec<Vec<StyledText>>>,
    picture: String,
}

impl BlockReader {
    fn push(&mut self, text: &str, is_code: bool) {
        let is_same_style = |last: &&mut StyledText| {
            (last.is_strong, last.is_italic, last.is_code, &last.link)
                == (self.style.is_strong, self.style.is_italic, is_code, &self.style.link)
        };
        match self.runs.last_mut().filter(is_same_style) {
            Some(last) => last.text += text,
            None => self.runs.push(StyledText { text: text.into(), is_code, ..self.style.clone() }),
        }
    }

    fn take_text(&mut self) -> String {
        joined(&std::mem::take(&mut self.runs))
    }

    fn end_paragraph(&mut self) {
        if !self.runs.is_empty() {
            let (marker, runs) = (std::mem::take(&mut self.marker), std::mem::take(&mut self.runs));
            self.blocks.push(PageBlock::Paragraph { depth: self.lists.len(), marker, runs });
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Strong => self.style.is_strong = true,
            Tag::Emphasis => self.style.is_italic = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.to_string()),
            Tag::Image { dest_url, .. } => {
                self.end_paragraph();
                self.picture = dest_url.to_string();
            }
            Tag::List(first_number) => {
                self.end_paragraph();
                self.lists.push(first_number);
            }
            Tag::Item => {
                self.marker = "•".into();
                if let Some(Some(number)) = self.lists.last_mut() {
                    self.marker = format!("{number}.");
                    *number += 1;
                }
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::TableCell => {}
            _ => self.end_paragraph(),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.style.is_strong = false,
            TagEnd::Emphasis => self.style.is_italic = false,
            TagEnd::Link => self.style.link = None,
            TagEnd::Image => {
                let caption = self.take_text();
                self.blocks.push(PageBlock::Picture { path: std::mem::take(&mut self.picture), caption });
            }
            TagEnd::Heading(level) => {
                let text = self.take_text();
                self.blocks.push(PageBlock::Heading { level: level as usize, anchor: anchor_of(&text), text });
            }
            TagEnd::CodeBlock => {
                let text = self.take_text();
                self.blocks.push(PageBlock::Code(text.trim_end().into()));
            }
            TagEnd::List(_) => {
                self.lists.pop();
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(std::mem::take(&mut self.runs));
                }
            }
            TagEnd::Table => {
                let shares = column_shares(&self.rows);
                for (index, cells) in self.rows.drain(..).enumerate() {
                    self.blocks.push(PageBlock::Row { is_head: index == 0, cells, shares: shares.clone() });
                }
            }
            _ => self.end_paragraph(),
        }
    }
}

/// A heading's anchor, as GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}

/// Gives each column room for its longest word, and more for the length of its usual cell.
fn column_shares(rows: &[Vec<Vec<StyledText>>]) -> Vec<f32> {
    const PADDING_LETTERS: usize = 4;
    const MAX_LETTERS: usize = 50;
    let weight = |column: usize| {
        let texts: Vec<_> = rows.iter().filter_map(|row| row.get(column)).map(|cell| joined(cell)).collect();
        let longest_word = texts.iter().flat_map(|text| text.split_whitespace()).map(str::len).max().unwrap_or(0);
        let usual = texts.iter().map(String::len).sum::<usize>() / texts.len().max(1);
        (longest_word.max(usual).min(MAX_LETTERS) + PADDING_LETTERS) as f32
    };
    let weights: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(weight).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
