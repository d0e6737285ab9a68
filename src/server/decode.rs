//! Turns a body into a request. Two bytes on the wire can become a few hundred in memory, so the parts of a large
//! body are counted first, and all of that happens off the async runtime.

use std::{collections::HashMap, sync::LazyLock};

use bytes::Bytes;
use prost::{
    Message,
    encoding::{WireType, decode_key, decode_varint},
};
use prost_types::{FileDescriptorSet, field_descriptor_proto::Type};

use super::{admission::Framing, rpc::Rpc};
use crate::{
    blocking,
    error::{Error, Result},
    proto::DESCRIPTORS,
};

/// Up to these sizes, decoding takes about as long as handing it to another thread and back.
const INLINE_JSON_BYTES: usize = 32 << 10;
const INLINE_PROTOBUF_BYTES: usize = 128 << 10;
/// Strings and messages in one request.
const MOST_PARTS: usize = 200_000;
/// Values of any kind in one JSON request. Its numbers are far slower to read than protobuf's.
const MOST_JSON_VALUES: usize = 2_000_000;

/// For each message, the types of those of its fields that are messages.
static NESTED: LazyLock<HashMap<String, HashMap<u32, String>>> = LazyLock::new(|| {
    let files = FileDescriptorSet::decode(DESCRIPTORS).expect("the build wrote these descriptors").file;
    let messages = files.iter().flat_map(|file| &file.message_type).map(|message| {
        let fields = message.field.iter().filter(|field| field.r#type() == Type::Message);
        let fields = fields.map(|field| (field.number() as u32, field.type_name().to_owned()));
        (format!(".selectord.v1.{}", message.name()), fields.collect())
    });
    messages.collect()
});

pub async fn decode<R: Rpc>(body: Bytes, framing: Framing) -> Result<R> {
    let inline = if framing == Framing::Grpc { INLINE_PROTOBUF_BYTES } else { INLINE_JSON_BYTES };
    if body.len() <= inline {
        return parse(body, framing);
    }
    blocking::run(move || {
        let (parts, values) = match framing {
            Framing::Grpc => (protobuf_parts(&body, R::MESSAGE), 0),
            Framing::Whole => json_parts_and_values(&body),
        };
        if values > MOST_JSON_VALUES {
            return Err(Error::limit(format!("request has more than {MOST_JSON_VALUES} values; send it over gRPC")));
        }
        if parts > MOST_PARTS {
            return Err(Error::limit(format!("request has more than {MOST_PARTS} strings and messages")));
        }
        parse(body, framing)
    })
    .await
}

fn parse<R: Rpc>(body: Bytes, framing: Framing) -> Result<R> {
    let parsed = match framing {
        Framing::Grpc => R::decode(body).map_err(|error| error.to_string()),
        Framing::Whole if body.is_empty() => Ok(R::default()),
        Framing::Whole => {
            let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
            serde_json::from_slice(json).map_err(|error| error.to_string())
        }
    };
    // serde quotes the value that it refuses, which may be a whole page.
    parsed.map_err(|cause| Error::invalid(format!("the body is not a {}Request: {}", R::NAME, abridge(&cause))))
}

fn abridge(text: &str) -> String {
    const KEPT: usize = 200;
    if text.len() <= 2 * KEPT {
        return text.into();
    }
    format!("{}…{}", &text[..text.floor_char_boundary(KEPT)], &text[text.floor_char_boundary(text.len() - KEPT)..])
}

/// Stops early at anything malformed, which the real decoder then names.
fn protobuf_parts(body: &[u8], message: &str) -> usize {
    let (mut pending, mut parts) = (vec![(body, message)], 0);
    while let Some((mut rest, message)) = pending.pop() {
        while parts <= MOST_PARTS
            && let Ok((field, wire_type)) = decode_key(&mut rest)
        {
            let length = match wire_type {
                WireType::Varint => decode_varint(&mut rest).map(|_| 0),
                WireType::LengthDelimited => decode_varint(&mut rest),
                WireType::ThirtyTwoBit => Ok(4),
                WireType::SixtyFourBit => Ok(8),
                WireType::StartGroup | WireType::EndGroup => Ok(0),
            };
            let Some((part, after)) = length.ok().and_then(|length| rest.split_at_checked(length as usize)) else {
                break;
            };
            rest = after;
            if wire_type == WireType::LengthDelimited {
                parts += 1;
                let nested = NESTED.get(message).and_then(|fields| fields.get(&field));
                pending.extend(nested.map(|nested| (part, nested.as_str())));
            }
        }
    }
    parts
}

/// Stops once either count is past its bound.
fn json_parts_and_values(body: &[u8]) -> (usize, usize) {
    let (mut parts, mut values) = (0, 0);
    let mut rest = if body.len() < 2 * MOST_PARTS { &[] } else { body };
    while parts <= MOST_PARTS && values <= MOST_JSON_VALUES {
        rest = match rest {
            [] => break,
            [b'"', string @ ..] => {
                parts += 1;
                let escapes = |at: usize| string[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
                memchr::memchr_iter(b'"', string).find(|&at| escapes(at) % 2 == 0).map_or(&[], |at| &string[at + 1..])
            }
            [byte, after @ ..] => {
                parts += usize::from(*byte == b'{');
                values += usize::from(*byte == b',');
                after
            }
        };
    }
    (parts, values)
}
