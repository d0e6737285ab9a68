//! Writes the cheapest selector that matches one element alone.
//!
//! A selector is a chain of features, each unique inside the element that the chain so far names. Features are
//! counted without regard to case and through shadow roots, so that the selector is also unique in quirks mode and
//! for drivers that pierce shadow roots.

use cssparser::{serialize_identifier, serialize_string};
use rustc_hash::FxHashMap;

use crate::{
    page::{Attr, Flags, InputType, NodeId, Page, Tag, url},
    text::shape::generated,
};

/// The most characters that a selector may have.
pub const LONGEST: usize = 500;

/// What a feature costs: the lower, the likelier to survive a redeploy.
mod cost {
    pub const TEST_ID: u32 = 1;
    pub const ID: u32 = 2;
    pub const NAME: u32 = 4;
    pub const ARIA: u32 = 6;
    pub const HREF: u32 = 8;
    pub const WORDING: u32 = 12;
    pub const LANDMARK: u32 = 14;
    pub const TYPE: u32 = 16;
    pub const CLASS: u32 = 20;
    pub const TAG: u32 = 30;
    /// Added for each link of the chain.
    pub const STEP: u32 = 5;
    /// Added when a feature that says little has to be unique in the whole page.
    pub const UNANCHORED: u32 = 12;
    pub const POSITION: u32 = 1000;
}

const ATTRIBUTES: [(Attr, u32); 12] = [
    (Attr::Name, cost::NAME),
    (Attr::AriaLabel, cost::ARIA),
    (Attr::AriaControls, cost::ARIA),
    (Attr::For, cost::ARIA),
    (Attr::Href, cost::HREF),
    (Attr::Action, cost::HREF),
    (Attr::Placeholder, cost::WORDING),
    (Attr::Title, cost::WORDING),
    (Attr::Alt, cost::WORDING),
    (Attr::Value, cost::WORDING),
    (Attr::Role, cost::TYPE),
    (Attr::Type, cost::TYPE),
];

/// CSS that matches one element alone, in the document or shadow root that holds it.
#[derive(Debug, Clone)]
pub struct UniqueSelector {
    css: String,
    cost: u32,
}

impl UniqueSelector {
    pub fn as_str(&self) -> &str {
        &self.css
    }

    pub fn is_positional(&self) -> bool {
        self.cost >= cost::POSITION
    }
}

/// Something about an element that a compound selector can test.
#[derive(Clone, Copy)]
struct Feature<'a> {
    /// `None` for the tag alone.
    attribute: Option<(Attr, &'a str)>,
    cost: u32,
    /// Every element that has it, and perhaps more.
    holders: &'a [NodeId],
}

impl Feature<'_> {
    fn needs_tag(&self) -> bool {
        self.cost > cost::ID
    }
}

/// How an element's selector goes on from an ancestor's.
#[derive(Clone, Copy)]
struct Link<'a> {
    from: Option<NodeId>,
    child: bool,
    feature: Feature<'a>,
    counted: bool,
    /// Of the whole chain.
    cost: u32,
}

/// Remembers its work, so that many elements of one page cost little more than one.
pub struct Writer<'a> {
    page: &'a Page,
    links: FxHashMap<NodeId, Link<'a>>,
    /// The numbers that `:nth-of-type` gives.
    type_positions: FxHashMap<NodeId, u32>,
    /// One element for each tag and set of attributes that the browser kept back.
    withholders: Vec<NodeId>,
}

impl<'a> Writer<'a> {
    pub fn new(page: &'a Page) -> Self {
        let mut withholders = page.with_attribute(Attr::Withheld);
        // An id inside an editor is made from typed text, and is no id of the page's own.
        withholders.retain(|&id| !page.is(id, Flags::TYPED) || page.is_withheld(id, Attr::Href));
        let key = |&id: &NodeId| (page.tag_name(id), page.attr(id, Attr::Withheld));
        withholders.sort_unstable_by_key(key);
        withholders.dedup_by_key(|id| key(id));
        Self { page, links: FxHashMap::default(), type_positions: FxHashMap::default(), withholders }
    }

    /// `None` if it would be longer than [`LONGEST`].
    pub fn write(&mut self, id: NodeId) -> Option<UniqueSelector> {
        let cost = self.link(id).cost;
        let chain: Vec<NodeId> = std::iter::successors(Some(id), |node| self.links[node].from).collect();
        let mut css = String::new();
        for &node in chain.iter().rev() {
            let link = self.links[&node];
            css += match (link.from, link.child) {
                (None, true) => ":host > ",
                (None, false) => "",
                (Some(_), true) => " > ",
                (Some(_), false) => " ",
            };
            self.spell(node, &link, &mut css).ok()?;
        }
        (css.chars().count() <= LONGEST).then_some(UniqueSelector { css, cost })
    }

    fn spell(&mut self, id: NodeId, link: &Link, css: &mut String) -> std::fmt::Result {
        if self.page.dom_parent(id).is_some_and(|parent| self.page.tag(parent) == Tag::Document) {
            *css += ":root";
            return Ok(());
        }
        if link.feature.needs_tag() {
            serialize_identifier(self.page.tag_name(id), css)?;
        }
        match link.feature.attribute {
            Some((kind @ (Attr::Id | Attr::Class), name)) => {
                css.push(if kind == Attr::Id { '#' } else { '.' });
                serialize_identifier(name, css)?;
            }
            Some((kind, value)) => {
                *css += &format!("[{}=", kind.as_str());
                serialize_string(value, css)?;
                css.push(']');
            }
            None => {}
        }
        match self.page.dom_parent(id).filter(|_| link.counted) {
            // Scripts come and go among the body's children, and a stray character before the doctype, such as a byte
            // order mark that a parser keeps, moves the whole head there.
            Some(body) if self.page.tag(body) == Tag::Body => {
                *css += &format!(":nth-of-type({})", self.among_type(body, id))
            }
            Some(_) => *css += &format!(":nth-child({})", self.page.position(id)),
            None => {}
        }
        Ok(())
    }

    fn among_type(&mut self, parent: NodeId, id: NodeId) -> u32 {
        if !self.type_positions.contains_key(&id) {
            let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
            for child in self.page.dom_children(parent) {
                let count = counts.entry(self.page.tag_name(child)).or_default();
                *count += 1;
                self.type_positions.insert(child, *count);
            }
        }
        self.type_positions[&id]
    }

    fn link(&mut self, id: NodeId) -> Link<'a> {
        if let Some(&known) = self.links.get(&id) {
            return known;
        }
        let link = self.cheapest_link(id);
        self.links.insert(id, link);
        link
    }

    fn cheapest_link(&mut self, id: NodeId) -> Link<'a> {
        let page = self.page;
        let tag = Feature { attribute: None, cost: cost::TAG, holders: page.namesakes(id) };
        let plain = Link { from: None, child: false, feature: tag, counted: false, cost: u32::MAX };
        let parent = page.dom_parent(id).filter(|&parent| page.is_element(parent));
        if parent.is_none() && page.tag(page.root(id)) == Tag::Document {
            return Link { cost: cost::LANDMARK, ..plain };
        }
        // A driver that pierces shadow roots searches from the host.
        let everywhere = page.owner(id).filter(|_| page.tag(page.root(id)) == Tag::ShadowRoot).unwrap_or(page.root(id));
        let mut best = plain;
        let mut local = Vec::new();
        for (attribute, cost) in self.features(id) {
            if cost >= best.cost {
                break;
            }
            let mut feature = Feature { attribute, cost, ..tag };
            match attribute {
                Some((kind, value)) if feature.needs_tag() => {
                    feature.holders = page.namesakes_with_value(id, kind, value)
                }
                Some((kind, value)) => feature.holders = page.with_value(kind, value),
                None => {}
            }
            let alone = cost + if cost >= cost::TYPE { cost::UNANCHORED } else { 0 };
            if alone < best.cost && self.rivals(id, feature, everywhere).next().is_none() {
                best = Link { feature, cost: alone, ..plain };
            }
            local.push(feature);
        }
        for &feature in &local {
            let ancestors =
                std::iter::successors(parent, |&node| page.dom_parent(node).filter(|&up| page.is_element(up)));
            for outer in ancestors.take(24) {
                let own = feature.cost + cost::STEP;
                let mut rivals = self.rivals(id, feature, outer).peekable();
                let has_rival = rivals.peek().is_some();
                // Rivals further down do not matter to a child combinator.
                let is_only_child = Some(outer) == parent
                    && rivals.take(100).enumerate().all(|(seen, rival)| {
                        seen < 99 && page.parent(rival) != page.parent(id) && page.dom_parent(rival) != parent
                    });
                if own >= best.cost || (has_rival && !is_only_child) {
                    break;
                }
                let cost = own + self.link(outer).cost;
                if cost < best.cost {
                    best = Link { from: Some(outer), child: has_rival, feature, counted: false, cost };
                }
            }
        }
        if best.cost < cost::POSITION {
            return best;
        }
        let same_position = |rival| page.position(rival) == page.position(id);
        let child = parent.is_some() || self.rivals(id, tag, everywhere).any(same_position);
        let cost = cost::POSITION + cost::TAG + cost::STEP + parent.map_or(0, |parent| self.link(parent).cost);
        if cost < best.cost { Link { from: parent, child, counted: true, cost, ..plain } } else { best }
    }

    /// The other elements inside `outer` that the feature matches.
    fn rivals(&self, id: NodeId, feature: Feature<'a>, outer: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let page = self.page;
        page.within(outer, feature.holders).iter().copied().filter(move |&other| {
            other != id
                && (!feature.needs_tag() || page.tag_name(other).eq_ignore_ascii_case(page.tag_name(id)))
                && page.document(other) == page.document(id)
        })
    }

    /// Cheapest first.
    fn features(&self, id: NodeId) -> Vec<(Option<(Attr, &'a str)>, u32)> {
        let page = self.page;
        let is_landmark = matches!(
            page.tag(id),
            Tag::Body | Tag::Main | Tag::Header | Tag::Footer | Tag::Nav | Tag::Form | Tag::H1 | Tag::Dialog
        );
        let mut features = vec![(None, if is_landmark { cost::LANDMARK } else { cost::TAG })];
        for (kind, value) in page.attrs(id) {
            let cost = match kind {
                Attr::Id => Some(cost::ID),
                _ if Attr::TEST_IDS.contains(&kind) => Some(cost::TEST_ID),
                _ => ATTRIBUTES.iter().find(|(listed, _)| *listed == kind).map(|&(_, cost)| cost),
            };
            features.extend(cost.filter(|_| self.lasts(id, kind, value)).map(|cost| (Some((kind, value)), cost)));
        }
        let classes = page.classes(id).take(8).filter(|class| generated::is_lasting_class(class)).take(3);
        features.extend(classes.map(|class| (Some((Attr::Class, class)), cost::CLASS)));
        features.sort_by_key(|&(attribute, cost)| (cost, attribute.map(|(kind, _)| kind)));
        features
    }

    /// The browser kept this attribute of an element with the same tag back, so that one may have the same value.
    fn may_have_hidden_twin(&self, id: NodeId, kind: Attr) -> bool {
        let page = self.page;
        let needs_tag = kind != Attr::Id && !Attr::TEST_IDS.contains(&kind);
        let is_twin = |&other: &NodeId| {
            page.is_withheld(other, kind) && (!needs_tag || page.tag_name(other) == page.tag_name(id))
        };
        self.withholders.iter().any(is_twin)
    }

    /// Whether a value is fit for a selector: short, not generated, and not secret.
    fn lasts(&self, id: NodeId, kind: Attr, value: &str) -> bool {
        let is_short =
            !value.is_empty() && value.len() <= 100 && !value.contains(|c: char| c.is_control() || c == '\u{fffd}');
        let is_public = || self.page.without_secrets(value) == value;
        is_short
            && !self.page.is_masked(id, kind)
            && !self.may_have_hidden_twin(id, kind)
            && match kind {
                Attr::Href | Attr::Action => {
                    url::leads_somewhere(value) && url::is_public(value) && !url::names_a_person(value)
                }
                Attr::AriaLabel | Attr::Placeholder | Attr::Title | Attr::Alt => value.len() <= 60 && is_public(),
                Attr::Value if self.page.input_type(id).is_button() => is_public(),
                Attr::Value => {
                    (self.page.input_type(id) != InputType::NotInput
                        || matches!(self.page.tag(id), Tag::Option | Tag::Button))
                        && url::redact(value) == value
                        && is_public()
                }
                _ => generated::is_written(value),
            }
    }
}
