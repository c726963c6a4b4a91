//! Text files are UTF-8, or UTF-16 as Windows tools write it. An edit keeps a file in the encoding that it has.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

impl Encoding {
    /// By the byte-order mark, or by the zero that UTF-16 puts beside a first letter that is ASCII.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..0x80, 0, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..0x80, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Utf8,
        }
    }

    pub fn encode(self, text: String) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into_bytes(),
            Self::Utf16 { is_big_endian } => {
                text.encode_utf16().flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect()
            }
        }
    }
}

pub(super) fn decode_utf16(bytes: &[u8], is_big_endian: bool) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes }))
        .collect::<Result<_, _>>()
        .ok()
}
