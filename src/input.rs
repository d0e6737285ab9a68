//! Turns the bytes of a file, or of standard input for `-`, into text.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, WINDOWS_1252};

use crate::{
    error::{Error, Result},
    limits::Limits,
};

/// How far into a page its declaration of an encoding is looked for.
const DECLARATION_BYTES: usize = 64 << 10;
const ESCAPE: u8 = 0x1b;

/// A configuration or an export: UTF-8, or what its byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path, u64::MAX)?;
    let (text, _, malformed) = UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let line = text.lines().take_while(|line| !line.contains(['\0', char::REPLACEMENT_CHARACTER])).count() + 1;
        return Err(Error::invalid(format!("{} is not UTF-8 at line {line}; save it as UTF-8", path.display())));
    }
    Ok(text.into_owned())
}

pub fn read_page(path: &Path, limits: &Limits) -> Result<String> {
    let bytes = read(path, (limits.page_bytes as u64).saturating_add(1))?;
    limits.check_page_bytes(bytes.len())?;
    if Encoding::for_bom(&bytes).is_none() && bytes.iter().take(8).any(|&byte| byte == 0) {
        return Err(Error::invalid(format!("{} is not HTML in a known encoding; save it as UTF-8", path.display())));
    }
    Ok(decode_page(bytes))
}

fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_end(&mut bytes)
        })
    };
    read.map_err(|error| Error::invalid(format!("cannot read {}: {error}", path.display())))?;
    Ok(bytes)
}

/// Valid UTF-8 beats the declaration, because a page that a browser saved as UTF-8 keeps its old `meta`.
fn decode_page(bytes: Vec<u8>) -> String {
    let head = &bytes[..bytes.len().min(DECLARATION_BYTES)];
    let is_seven_bit = memchr::memchr(ESCAPE, &bytes).is_some() && declared_encoding(head) == Some(ISO_2022_JP);
    let bytes = match Encoding::for_bom(&bytes).is_some() || is_seven_bit {
        true => bytes,
        false => match String::from_utf8(bytes) {
            Ok(text) => return text,
            Err(error) => error.into_bytes(),
        },
    };
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let declared = marked.or_else(|| declared_encoding(&bytes[..bytes.len().min(DECLARATION_BYTES)]));
    // The parser takes the mark off. As in a browser, a second one is text.
    declared.unwrap_or(WINDOWS_1252).decode_without_bom_handling(&bytes).0.into_owned()
}

fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(head).to_ascii_lowercase();
    let outside_comments = head.split("-->").filter_map(|part| part.split("<!--").next());
    let mut tags = outside_comments.flat_map(|part| part.split('<')).filter_map(|rest| rest.split('>').next());
    tags.find_map(|tag| {
        let names = [("meta", "charset"), ("?xml", "encoding")];
        let (_, attribute) = names.iter().find(|(name, _)| tag.starts_with(name))?;
        let value = tag.split_once(attribute)?.1.trim_start().strip_prefix('=')?;
        let label = value.split(['"', '\'', ';', '/', ' ', '\n', '\r', '\t']).find(|part| !part.is_empty())?;
        // A declaration that could be read as ASCII cannot be right about UTF-16.
        Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
    })
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251};

    use super::*;

    #[test]
    fn a_page_is_read_in_the_encoding_that_it_declares() {
        for (encoding, page) in [
            (WINDOWS_1251, "<!-- <meta charset=utf-8> --><META Charset = 'windows-1251'>Войти"),
            (SHIFT_JIS, r#"<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">ログイン"#),
            (ISO_2022_JP, r#"<?xml version="1.0" encoding="iso-2022-jp"?>ログイン"#),
            (WINDOWS_1252, "Café"),
            (UTF_8, "<meta charset=windows-1251>Войти"),
        ] {
            assert_eq!(decode_page(encoding.encode(page).0.into_owned()), page);
        }
    }

    #[test]
    fn a_byte_order_mark_beats_the_declaration() {
        let page = "\u{feff}<meta charset=utf-8>Café";
        assert_eq!(decode_page(page.encode_utf16().flat_map(u16::to_le_bytes).collect()), page);
    }
}
