//! The framing of JSON-RPC on a stream. The transport of `lsp-server` ends at the first message that it cannot parse,
//! where the protocol asks for an answer.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value as Json, json};

/// What one frame held.
pub(super) enum ClientFrame {
    Message(Message),
    /// No message of the protocol. This is the response to it.
    Malformed(Json),
}

/// Reads the next frame, or `None` at the end of the input. After an error the stream's frames cannot be found again.
pub(super) fn read_frame(input: &mut impl BufRead) -> io::Result<Option<ClientFrame>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => length = value.trim().parse().ok(),
            None if line.trim().is_empty() => break,
            _ => {}
        }
    }
    let length: u64 = length.ok_or_else(|| io::Error::other("a message has no valid Content-Length"))?;
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(io::Error::other("the input ends inside a message"));
    }
    Ok(Some(parse(&body)))
}

fn parse(body: &[u8]) -> ClientFrame {
    let refuse = |id: Option<Json>, code: ErrorCode, message: String| {
        ClientFrame::Malformed(
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }),
        )
    };
    let value: Json = match serde_json::from_slice(body) {
        Ok(value) => value,
        Err(error) => return refuse(None, ErrorCode::ParseError, error.to_string()),
    };
    let id = value.get("id").filter(|id| id.is_string() || id.is_number()).cloned();
    match serde_json::from_value(value) {
        // A request whose id does not parse would pass for a notification, and its sender would wait for ever.
        Ok(message) if id.is_none() || !matches!(message, Message::Notification(_)) => ClientFrame::Message(message),
        _ => refuse(id, ErrorCode::InvalidRequest, "this is no request, response or notification".into()),
    }
}

/// Writes a response that [`Message`] cannot hold, since its id may be null.
pub(super) fn write_frame(output: &mut impl Write, body: &Json) -> io::Result<()> {
    let body = body.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
