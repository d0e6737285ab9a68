//! Parses and runs CSS selectors, with the state pseudo-classes that `querySelectorAll` knows.

use std::fmt;

use cssparser::{BasicParseErrorKind, ParseError, ParseErrorKind, ToCss};
use precomputed_hash::PrecomputedHash;
use selectors::{
    Element as _, SelectorList,
    matching::{self, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode},
    parser::{self, Component, ParseRelative, SelectorParseErrorKind},
};

use super::{broken, budget::Budget, element::Element};
use crate::{
    error::Result,
    page::{Flags, NodeId, Page, Tag},
    text::hash,
};

pub struct Css {
    list: SelectorList<Dialect>,
    sees_secrets: bool,
}

impl Css {
    pub fn parse(text: &str) -> Result<Self> {
        let mut input = cssparser::Parser::new(text);
        SelectorList::parse(&Dialect, &mut input, ParseRelative::No)
            .map(|list| Self { list, sees_secrets: true })
            .map_err(|error| {
                let cause = match error.kind {
                    ParseErrorKind::Basic(BasicParseErrorKind::EndOfInput) => "it ends too soon",
                    ParseErrorKind::Basic(BasicParseErrorKind::TooManyNestedBlocks) => "it is nested too deeply",
                    ParseErrorKind::Custom(SelectorParseErrorKind::DanglingCombinator) => {
                        "a combinator has nothing after it"
                    }
                    ParseErrorKind::Custom(SelectorParseErrorKind::EmptySelector) => "a selector is missing here",
                    ParseErrorKind::Custom(SelectorParseErrorKind::ClassNeedsIdent) => {
                        "a class name is missing or needs escaping"
                    }
                    ParseErrorKind::Custom(SelectorParseErrorKind::BadValueInAttr) => {
                        "the attribute's value needs quotes"
                    }
                    ParseErrorKind::Custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement) => {
                        "this pseudo-class is not standard CSS, or depends on state that a page does not record"
                    }
                    _ => "this is not expected here",
                };
                broken("CSS", text, failing_byte(text), cause)
            })
    }

    /// For a selector that is not the user's own. Whether it matches then says nothing of a typed value or a token.
    pub fn blind_to_secrets(self) -> Self {
        Self { sees_secrets: false, ..self }
    }

    pub(super) fn select(&self, page: &Page, scope: NodeId, budget: &Budget) -> Vec<NodeId> {
        let root = page.root(scope);
        let quirks =
            if page.is(page.document(scope), Flags::QUIRKS) { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
        let mut caches = Default::default();
        let (flags, invalidation) = (NeedsSelectorFlags::No, MatchingForInvalidation::No);
        let mut context = MatchingContext::new(MatchingMode::Normal, None, &mut caches, quirks, flags, invalidation);
        let element = |id| Element { page, id, budget, sees_secrets: self.sees_secrets };
        context.scope_element = page.is_element(scope).then(|| element(scope).opaque());
        let mut matches = |&id: &NodeId| {
            page.is_element(id)
                && page.root(id) == root
                && budget.spend(self.list.len())
                && matching::matches_selector_list(&self.list, element(id), &mut context)
        };
        match self.subject_tag() {
            Some(tag) => page.within(scope, page.with_tag(tag)).iter().copied().filter(&mut matches).collect(),
            None => page.descendants(scope).filter(&mut matches).collect(),
        }
    }

    /// The tag that every match must have, if there is one.
    fn subject_tag(&self) -> Option<Tag> {
        let [selector] = self.list.slice() else { return None };
        selector.iter().find_map(|component| match component {
            Component::LocalName(name) => Some(Tag::of(&name.lower_name.0)),
            _ => None,
        })
    }
}

/// The parser gives no place, so this finds where the longest start that is still a selector ends.
fn failing_byte(text: &str) -> usize {
    let parses = |end: &usize| {
        let start = &text[..*end];
        let balanced = |open, close| start.matches(open).count() == start.matches(close).count();
        balanced('[', ']')
            && balanced('(', ')')
            && SelectorList::parse(&Dialect, &mut cssparser::Parser::new(start), ParseRelative::No).is_ok()
    };
    text.char_indices().map(|(end, _)| end).rev().take(400).find(parses).unwrap_or(0)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Dialect;

impl parser::SelectorImpl for Dialect {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Text;
    type Identifier = Text;
    type LocalName = Text;
    type NamespaceUrl = Text;
    type NamespacePrefix = Text;
    type BorrowedNamespaceUrl = Text;
    type BorrowedLocalName = Text;
    type NonTSPseudoClass = State;
    type PseudoElement = PseudoElement;
}

impl<'i> parser::Parser<'i> for Dialect {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    /// Forgiving would let a pseudo-class that a browser knows, and this does not, match nothing in silence.
    fn allow_forgiving_selectors(&self) -> bool {
        false
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> std::result::Result<State, ParseError<Self::Error>> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "checked" => State::Checked,
            "disabled" => State::Disabled,
            "enabled" => State::Enabled,
            "required" => State::Required,
            "optional" => State::Optional,
            "read-only" => State::ReadOnly,
            "read-write" => State::ReadWrite,
            "link" | "any-link" => State::Link,
            "visited" => State::Visited,
            "focus" => State::Focus,
            "focus-within" => State::FocusWithin,
            "open" => State::Open,
            "modal" => State::Modal,
            _ => return Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement)),
        })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        arguments: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> std::result::Result<State, ParseError<Self::Error>> {
        if !name.eq_ignore_ascii_case("lang") {
            return Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement));
        }
        Ok(State::Lang(arguments.expect_ident()?.to_ascii_lowercase()))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Text(pub String);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Text {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl PrecomputedHash for Text {
    fn precomputed_hash(&self) -> u32 {
        hash::fold(&self.0) as u32
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum State {
    Checked,
    Disabled,
    Enabled,
    Required,
    Optional,
    ReadOnly,
    ReadWrite,
    Link,
    Visited,
    Focus,
    FocusWithin,
    Open,
    Modal,
    Lang(String),
}

impl parser::NonTSPseudoClass for State {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        matches!(self, Self::Focus | Self::FocusWithin)
    }
}

/// Required by the engine. Parsed selectors are never printed.
impl ToCss for State {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, ":{self:?}")
    }
}

/// None is ever parsed, since a pseudo-element is not an element of the page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum PseudoElement {}

impl parser::PseudoElement for PseudoElement {}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}
