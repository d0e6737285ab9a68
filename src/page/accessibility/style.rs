//! Reads what an inline style says about whether its element shows.

use cssparser::{Delimiter, ParseError, Parser, Token};

use super::state::{FAR_OFFSCREEN, FIELD_OFFSCREEN, Flags};

/// The first part of a declaration's value, which is all that matters here.
enum Value {
    Keyword(String),
    Length(f32),
    /// A translation by the element's whole width or height, which is how a drawer is closed.
    SlidOut,
    Other,
}

pub fn read(style: &str, is_typed_in: bool, flags: &mut Flags) {
    let farthest = if is_typed_in { FIELD_OFFSCREEN } else { FAR_OFFSCREEN };
    let (mut is_undisplayed, mut is_far, mut flat_sides) = (false, false, 0);
    let mut parser = Parser::new(style);
    while !parser.is_exhausted() {
        let Ok((property, value)) = parser.parse_until_after(Delimiter::Semicolon, declaration) else { continue };
        match (property.as_str(), &value) {
            ("display", Value::Keyword(word)) => {
                is_undisplayed = word == "none";
                flags.set(Flags::BLOCK, !matches!(word.as_str(), "inline" | "contents" | "none"));
            }
            ("visibility", Value::Keyword(word)) if word != "inherit" => {
                flags.set(Flags::UNRENDERED, matches!(word.as_str(), "hidden" | "collapse"));
            }
            ("position", Value::Keyword(word)) => {
                flags.set(Flags::FLOATING, matches!(word.as_str(), "absolute" | "fixed"));
            }
            ("cursor", Value::Keyword(word)) => flags.set(Flags::POINTER, word == "pointer"),
            ("left" | "top", &Value::Length(offset)) => is_far |= offset < farthest,
            ("transform", Value::SlidOut) => is_far = true,
            ("width" | "height", Value::Length(0.0)) => flat_sides += 1,
            _ => {}
        }
    }
    if is_undisplayed {
        *flags |= Flags::UNDISPLAYED;
    }
    if (flags.contains(Flags::FLOATING) && is_far) || (is_typed_in && flat_sides == 2) {
        *flags |= Flags::OFFSCREEN;
    }
}

fn declaration(parser: &mut Parser) -> Result<(String, Value), ParseError<()>> {
    let property = parser.expect_ident()?.to_ascii_lowercase();
    parser.expect_colon()?;
    let value = match parser.next()?.clone() {
        Token::Ident(word) => Value::Keyword(word.to_ascii_lowercase()),
        Token::Number { value, .. } | Token::Dimension { value, .. } => Value::Length(value),
        Token::Function(name) if name.eq_ignore_ascii_case("translateX") => {
            let share = parser.parse_nested_block(|inner| Ok::<_, ParseError<()>>(inner.expect_percentage()?))?;
            if share <= -1.0 { Value::SlidOut } else { Value::Other }
        }
        _ => Value::Other,
    };
    while parser.next().is_ok() {}
    Ok((property, value))
}
