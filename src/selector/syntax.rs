//! Tells CSS and XPath from prose. Much prose is valid CSS ("Node.js link"), so parsing is not enough: every bare
//! word must be a tag that nobody would use as a label.

use super::{
    Css, Selector, XPath,
    variables::{Variables, fill_css, fill_prose, fill_xpath, outline},
};
use crate::{
    error::Result,
    page::{Page, ROOT, Tag},
    proto::Syntax,
};

/// Tags that are more often plain words, when they stand bare.
const PLAIN_WORDS: [Tag; 16] = [
    Tag::Address,
    Tag::Area,
    Tag::Audio,
    Tag::Caption,
    Tag::Center,
    Tag::Code,
    Tag::Details,
    Tag::Font,
    Tag::Head,
    Tag::Link,
    Tag::Menu,
    Tag::Progress,
    Tag::Search,
    Tag::Style,
    Tag::Time,
    Tag::Title,
];

pub enum Reading {
    Selector(Selector),
    /// With its variables filled in.
    Prose(String),
}

impl Reading {
    pub fn of(description: &str, syntax: Syntax, variables: &Variables, page: &Page) -> Result<Self> {
        let description = description.trim();
        let css = |text| Ok(Self::Selector(Selector::Css(Css::parse(&fill_css(text, variables)?)?)));
        let xpath = |text| Ok(Self::Selector(Selector::XPath(XPath::parse(&fill_xpath(text, variables)?)?)));
        let prose = || Ok(Self::Prose(fill_prose(description, variables)?));
        match (syntax, description.split_once('=')) {
            (Syntax::Prose, _) => return prose(),
            (Syntax::Css, _) => return css(description),
            (Syntax::Xpath, _) => return xpath(description),
            (_, Some(("css", text))) => return css(text),
            (_, Some(("xpath", text))) => return xpath(text),
            _ => {}
        }
        let outline = outline(description, variables)?;
        match shape(&outline) {
            Shape::XPath => xpath(description),
            Shape::Css => css(description),
            Shape::Tags if names_control(&outline, page) => prose(),
            Shape::Tags => match css(description) {
                Ok(Self::Selector(tags)) if !tags.select(page, ROOT)?.is_empty() => Ok(Self::Selector(tags)),
                _ => prose(),
            },
            Shape::Prose => prose(),
        }
    }

    /// For a text that can only be a selector, in either language.
    pub fn selector(text: &str) -> Result<Selector> {
        match (text.trim().split_once('='), shape(text.trim())) {
            (Some(("css", text)), _) => Css::parse(text).map(Selector::Css),
            (Some(("xpath", text)), _) => XPath::parse(text).map(Selector::XPath),
            (_, Shape::XPath) => XPath::parse(text).map(Selector::XPath),
            _ => Css::parse(text).map(Selector::Css),
        }
    }
}

/// Whether a visible control is called this, whatever its case and the punctuation around it.
fn names_control(text: &str, page: &Page) -> bool {
    let mut controls = page.descendants(ROOT).filter(|&id| page.is_element(id) && page.is_control(id));
    controls.any(|id| {
        page.is_visible(id) && page.caption(id).trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(text)
    })
}

#[derive(Debug, PartialEq, Eq)]
enum Shape {
    XPath,
    Css,
    /// Only tag names, such as `form button`: a selector if the page has such an element, and no control of that name.
    Tags,
    Prose,
}

fn shape(text: &str) -> Shape {
    let path = text.trim_start_matches(['(', ' ']);
    let is_path = ["//", "./", "../", "/html", "/*", "id("].iter().any(|start| path.starts_with(start));
    if is_path || (path.contains("::") && path.starts_with(char::is_lowercase) && XPath::parse(text).is_ok()) {
        return Shape::XPath;
    }
    if !text.contains(char::is_alphabetic) {
        return Shape::Prose;
    }
    let skeleton = skeleton(text);
    let compounds: Vec<&str> =
        skeleton.split([' ', '\t', '\n', '>', '+', '~', ',']).filter(|part| !part.is_empty()).collect();
    let has_syntax = text.contains(['#', '.', '[', ':', '>', '+', '~', '*']);
    let is_selector = |compound: &&str| {
        let (name, rest) = compound.split_at(compound.find(['#', '.', '[', ':']).unwrap_or(compound.len()));
        let in_one_case =
            name == name.to_lowercase() || (has_syntax && name == name.to_uppercase() && !rest.is_empty());
        let is_tag = match Tag::of(&name.to_lowercase()) {
            Tag::Other => {
                rest.starts_with('[') && text.contains('=') || matches!(name, "path" | "g" | "picture" | "rect")
            }
            tag => !rest.is_empty() || !PLAIN_WORDS.contains(&tag) || text.contains('>'),
        };
        // Punctuation that ends a word belongs to a sentence.
        let ends_well = !rest.ends_with(['.', ':', '#']) && !rest.contains(['?', '!']);
        (matches!(name, "" | "*") || (in_one_case && is_tag)) && ends_well
    };
    let is_bracketed_label =
        text.starts_with('[') && !text.contains('=') && text[1..].starts_with(|c: char| !c.is_lowercase());
    let starts_with_arrow = text.starts_with(['>', '+', '~', ',']);
    match compounds.iter().all(is_selector) && !is_bracketed_label && !starts_with_arrow {
        false => Shape::Prose,
        true if has_syntax => Shape::Css,
        true => Shape::Tags,
    }
}

/// The text without what is escaped, or inside brackets.
fn skeleton(text: &str) -> String {
    let (mut skeleton, mut depth, mut quote, mut chars) = (String::new(), 0usize, None, text.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '\\' => {
                if chars.next().is_some_and(|escaped| escaped.is_ascii_hexdigit()) {
                    while chars.next_if(char::is_ascii_hexdigit).is_some() {}
                    chars.next_if_eq(&' ');
                }
                skeleton.extend((depth == 0).then_some('x'));
            }
            _ if quote.is_some() => quote = quote.filter(|&open| open != c),
            '"' | '\'' if depth > 0 => quote = Some(c),
            '[' | '(' => {
                skeleton.extend((depth == 0).then_some(c));
                depth += 1;
            }
            ']' | ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => skeleton.push(c),
            _ => {}
        }
    }
    skeleton
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_prose() {
        let labels = [
            "Search",
            "search input",
            "Yes, delete it",
            "Node.js link",
            "Price: low to high",
            "#1 seller",
            ".NET link",
        ];
        for text in labels.into_iter().chain([
            "[Edit]",
            "/settings link",
            "+ Add",
            ">",
            "label: Name",
            "a (beta) button",
            "Next >",
        ]) {
            assert_eq!(shape(text), Shape::Prose, "{text}");
        }
    }

    #[test]
    fn selectors_are_selectors_even_when_broken() {
        for text in
            ["input:checked", "#go", "a[href='x y']", "ul > li.item", "my-app .x", "button[type=", "#\\31 st", "div >"]
        {
            assert_eq!(shape(text), Shape::Css, "{text}");
        }
        for text in ["(//a)[2]", "//a[", ".//td", "/html/body", "descendant::a"] {
            assert_eq!(shape(text), Shape::XPath, "{text}");
        }
        assert_eq!(shape("form button"), Shape::Tags);
    }
}
