//! The grammar of JSON5, as a streaming parser over the tokens of `jsonc-parser`. That crate's own parser builds a
//! syntax tree first, which makes a large world slow to load, and its serde interface hides a number's digits.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// Bounds the recursion. An object counts twice: for itself, and for the member that is being read.
const MAX_NESTING: usize = 512;

/// Why a text is not JSON.
#[derive(Debug, thiserror::Error)]
pub(super) enum JsonSyntaxError {
    #[error("{}", .0.kind())]
    Token(#[from] ParseError),
    #[error("{kind}")]
    Grammar { kind: ParseErrorKind, offset: usize },
}

impl JsonSyntaxError {
    pub fn offset(&self) -> usize {
        match self {
            Self::Token(error) => error.range().start,
            Self::Grammar { offset, .. } => *offset,
        }
    }
}

pub(super) type JsonResult<T> = Result<T, JsonSyntaxError>;

pub(super) enum JsonScalar<'a> {
    Null,
    Bool(bool),
    /// The digits as they are written.
    Number(&'a str),
    Text(Cow<'a, str>),
}

/// The first token of a value. The receiver reads the rest with [`JsonParser::array`] or [`JsonParser::object`].
pub(super) enum ValueStart<'a> {
    Scalar(JsonScalar<'a>),
    Array,
    Object,
}

pub(super) struct JsonKey<'a> {
    pub name: Cow<'a, str>,
    pub span: Range<usize>,
}

pub(super) struct JsonParser<'a> {
    scanner: Scanner<'a>,
    /// The offsets at which the open arrays, objects and members start.
    open: Vec<usize>,
}

impl<'a> JsonParser<'a> {
    /// Has `read` consume the one value of `text`. `None` if the text holds only blanks and comments.
    pub fn document<T>(
        text: &'a str,
        read: impl FnOnce(&mut Self, ValueStart<'a>) -> JsonResult<T>,
    ) -> JsonResult<Option<T>> {
        let mut parser = Self { scanner: Scanner::new(text, &ScannerOptions::default()), open: Vec::new() };
        let Some(token) = parser.next_token()? else { return Ok(None) };
        let start = parser.value_start(Some(token))?;
        let root = read(&mut parser, start)?;
        match parser.next_token()? {
            Some(_) => Err(error(ParseErrorKind::MultipleRootJsonValues, parser.span().start)),
            None => Ok(Some(root)),
        }
    }

    /// The bytes of the last token read.
    pub fn span(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
    }

    /// Reads the rest of an array. `read_item` must consume each item.
    pub fn array(&mut self, mut read_item: impl FnMut(&mut Self, ValueStart<'a>) -> JsonResult<()>) -> JsonResult<()> {
        let array_start = self.span().start;
        self.open.push(array_start);
        let mut token = self.next_token()?;
        loop {
            let start = match token {
                Some(Token::CloseBracket) => break,
                None => return Err(error(ParseErrorKind::UnterminatedArray, array_start)),
                token => self.value_start(token)?,
            };
            read_item(self, start)?;
            token = self.token_after_comma(|token| matches!(token, Token::OpenBrace | Token::OpenBracket))?;
        }
        self.open.pop();
        Ok(())
    }

    /// Reads the rest of an object. `read_member` must consume each member's value.
    pub fn object(
        &mut self,
        mut read_member: impl FnMut(&mut Self, JsonKey<'a>, ValueStart<'a>) -> JsonResult<()>,
    ) -> JsonResult<()> {
        let object_start = self.span().start;
        self.open.push(object_start);
        let mut token = self.next_token()?;
        loop {
            let name = match token {
                Some(Token::CloseBrace) => break,
                Some(Token::String(name)) => name,
                Some(Token::Word(name) | Token::Number(name)) => name.into(),
                Some(Token::Boolean(value)) => (if value { "true" } else { "false" }).into(),
                Some(Token::Null) => "null".into(),
                Some(_) => return Err(error(ParseErrorKind::UnexpectedTokenInObject, self.span().start)),
                None => return Err(error(ParseErrorKind::UnterminatedObject, object_start)),
            };
            let key = JsonKey { name, span: self.span() };
            self.open.push(key.span.start);
            if !matches!(self.next_token()?, Some(Token::Colon)) {
                return Err(error(ParseErrorKind::ExpectedColonAfterObjectKey, self.span().start));
            }
            let first = self.next_token()?;
            let start = self.value_start(first)?;
            read_member(self, key, start)?;
            self.open.pop();
            token = self.token_after_comma(|token| matches!(token, Token::Word(_)))?;
        }
        self.open.pop();
        Ok(())
    }

    /// Skips comments.
    #[inline]
    fn next_token(&mut self) -> Result<Option<Token<'a>>, ParseError> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                token => return token,
            }
        }
    }

    /// The token after an item and its optional comma. Without the comma, a token that would start another item is
    /// an error: any scalar, and whatever else `starts_item` accepts.
    #[inline]
    fn token_after_comma(&mut self, starts_item: impl Fn(&Token<'a>) -> bool) -> JsonResult<Option<Token<'a>>> {
        let item_end = self.span().end;
        match self.next_token()? {
            Some(Token::Comma) => Ok(self.next_token()?),
            Some(token) if is_scalar(&token) || starts_item(&token) => {
                Err(error(ParseErrorKind::ExpectedComma, item_end))
            }
            token => Ok(token),
        }
    }

    #[inline]
    fn value_start(&self, token: Option<Token<'a>>) -> JsonResult<ValueStart<'a>> {
        if let Some(&innermost) = self.open.get(MAX_NESTING..).and_then(<[_]>::last) {
            return Err(error(ParseErrorKind::NestingDepthExceeded, innermost));
        }
        let kind = match token {
            Some(Token::OpenBrace) => return Ok(ValueStart::Object),
            Some(Token::OpenBracket) => return Ok(ValueStart::Array),
            Some(Token::String(text)) => return Ok(ValueStart::Scalar(JsonScalar::Text(text))),
            Some(Token::Number(digits)) => return Ok(ValueStart::Scalar(JsonScalar::Number(digits))),
            Some(Token::Boolean(value)) => return Ok(ValueStart::Scalar(JsonScalar::Bool(value))),
            Some(Token::Null) => return Ok(ValueStart::Scalar(JsonScalar::Null)),
            Some(Token::CloseBracket) => ParseErrorKind::UnexpectedCloseBracket,
            Some(Token::CloseBrace) => ParseErrorKind::UnexpectedCloseBrace,
            Some(Token::Comma) => ParseErrorKind::UnexpectedComma,
            Some(Token::Colon) => ParseErrorKind::UnexpectedColon,
            Some(Token::Word(_) | Token::CommentLine(_) | Token::CommentBlock(_)) => ParseErrorKind::UnexpectedWord,
            // Documents and arrays look for the end of the text themselves.
            None => ParseErrorKind::ExpectedObjectValue,
        };
        Err(error(kind, self.span().start))
    }
}

fn is_scalar(token: &Token<'_>) -> bool {
    matches!(token, Token::String(_) | Token::Number(_) | Token::Boolean(_) | Token::Null)
}

fn error(kind: ParseErrorKind, offset: usize) -> JsonSyntaxError {
    JsonSyntaxError::Grammar { kind, offset }
}
