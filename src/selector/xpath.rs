//! Runs XPath 1.0 over a page, as `document.evaluate` does for an HTML document.

use std::cmp::Ordering;

use xpath_eval::{EvaluationContext, ExpandedName, Expr, NodeKind, Value};

use super::{broken, budget::Budget};
use crate::{
    error::{Error, Result},
    page::{Attr, Flags, NodeId, Page, Tag},
};

/// The parser and the evaluator recurse once for each of these.
const MOST_OPERATORS: usize = 100;

pub struct XPath {
    text: String,
    expression: Expr,
}

impl XPath {
    pub fn parse(text: &str) -> Result<Self> {
        let mut quote = None;
        let operators = text.chars().filter(|&c| {
            quote = if quote == Some(c) { None } else { quote.or(matches!(c, '"' | '\'').then_some(c)) };
            quote.is_none() && "([|+-*=<>".contains(c)
        });
        if operators.count() > MOST_OPERATORS {
            return Err(Error::limit(format!(
                "the XPath has more than {MOST_OPERATORS} brackets and operators; simplify it"
            )));
        }
        let expression =
            xpath_eval::parse(text).map_err(|error| broken("XPath", text, error.position, &error.message))?;
        Ok(Self { text: text.to_owned(), expression })
    }

    pub(super) fn select(&self, page: &Page, scope: NodeId, budget: &Budget) -> Result<Vec<NodeId>> {
        let context = EvaluationContext::new(Node { page, budget, id: scope, attribute: None });
        let nodes = match xpath_eval::evaluate(&self.expression, &context) {
            Ok(Value::NodeSet(nodes))
                if nodes.iter().all(|node| node.attribute.is_none() && page.is_element(node.id)) =>
            {
                nodes
            }
            Ok(_) => {
                return Err(broken("XPath", &self.text, 0, "it selects text, attributes or a value, not elements"));
            }
            Err(error) => return Err(broken("XPath", &self.text, 0, &error.to_string())),
        };
        let mut found: Vec<NodeId> = nodes.iter().map(|node| node.id).filter(|&id| page.contains(scope, id)).collect();
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }
}

/// A string as an XPath expression. XPath has no escapes, so a string with both quotes is a concatenation.
pub fn literal(text: &str) -> String {
    match (text.contains('\''), text.contains('"')) {
        (false, _) => format!("'{text}'"),
        (true, false) => format!("\"{text}\""),
        (true, true) => format!("concat('{}')", text.replace('\'', "', \"'\", '")),
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    page: &'a Page,
    budget: &'a Budget,
    id: NodeId,
    /// Set when this is one of the element's attributes.
    attribute: Option<usize>,
}

impl<'a> Node<'a> {
    fn pair(self) -> Option<(&'a str, &'a str)> {
        self.page.literal_attrs(self.id).nth(self.attribute?)
    }

    fn namespace(self) -> Option<&'static str> {
        (self.attribute.is_none() && self.page.is(self.id, Flags::FOREIGN)).then_some("http://www.w3.org/2000/svg")
    }

    fn name(self) -> &'a str {
        self.pair().map_or(self.page.tag_name(self.id), |(name, _)| name)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.attribute) == (other.id, other.attribute)
    }
}

impl Eq for Node<'_> {}

impl<'a> xpath_eval::Node<'a> for Node<'a> {
    fn kind(self) -> NodeKind {
        match self.page.tag(self.id) {
            _ if self.attribute.is_some() => NodeKind::Attribute,
            Tag::Document | Tag::ShadowRoot => NodeKind::Root,
            Tag::Text => NodeKind::Text,
            _ => NodeKind::Element,
        }
    }

    fn parent(self) -> Option<Self> {
        let id = if self.attribute.is_some() { Some(self.id) } else { self.page.dom_parent(self.id) };
        id.filter(|_| self.budget.spend(1)).map(|id| Self { id, attribute: None, ..self })
    }

    fn children(self) -> impl Iterator<Item = Self> + 'a {
        let children = self.page.dom_children(self.id);
        children
            .take_while(move |_| self.attribute.is_none() && self.budget.spend(1))
            .map(move |id| Self { id, ..self })
    }

    fn attributes(self) -> impl Iterator<Item = Self> + 'a {
        let count =
            if self.attribute.is_none() && self.budget.spend(1) { self.page.literal_attrs(self.id).len() } else { 0 };
        (0..count).map(move |index| Self { attribute: Some(index), ..self })
    }

    fn namespaces(self) -> impl Iterator<Item = Self> + 'a {
        std::iter::empty()
    }

    fn expanded_name(self) -> Option<ExpandedName> {
        let name = Some(self.name()).filter(|name| !name.is_empty())?;
        Some(ExpandedName { namespace_uri: self.namespace().map(str::to_owned), local_name: name.to_owned() })
    }

    fn has_expanded_name(self, namespace: Option<&str>, name: &str) -> bool {
        namespace == self.namespace() && self.name().eq_ignore_ascii_case(name)
    }

    fn string_value(self) -> String {
        let own = |&id: &NodeId| self.page.root(id) == self.page.root(self.id);
        let texts = self.page.subtree(self.id).filter(own).map(|id| self.page.raw_text(id));
        let affordable = |text: &&str| self.budget.spend(1 + text.len() / 16);
        self.pair().map_or_else(
            || texts.take_while(affordable).collect(),
            |(_, value)| Some(value).filter(affordable).unwrap_or_default().to_owned(),
        )
    }

    fn document_order(self, other: Self) -> Ordering {
        (self.id, self.attribute).cmp(&(other.id, other.attribute))
    }

    fn is_id_attribute(self) -> bool {
        self.name() == Attr::Id.as_str()
    }
}
