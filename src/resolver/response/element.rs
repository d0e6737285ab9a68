//! Puts an element into the protocol's words: its selector, the way to it, its guard, and what it is.

use crate::{
    identity::{Fingerprint, Hop},
    page::{Attr, NodeId, Page, Role, Tag},
    proto::{Match, Step},
    resolver::request::pages::Held,
    selector::{Guards, UniqueSelector, Writer},
    text::clip,
};

const LONGEST_NAME: usize = 200;
const MOST_CHOICES: usize = 1_000;

/// A selector, and the frames and shadow hosts to go through first.
#[derive(Default)]
pub struct Way {
    pub selector: String,
    pub path: Vec<Step>,
    positional: bool,
    guard: String,
}

pub struct Presenter<'a> {
    held: &'a Held,
    writer: Writer<'a>,
    guards: Guards<'a>,
}

impl<'a> Presenter<'a> {
    pub fn new(held: &'a Held) -> Self {
        Self { held, writer: Writer::new(&held.page), guards: Guards::new(&held.page) }
    }

    /// `None` if a selector would be too long. `named` gives the text nodes that a guard is to check, or `None` if no
    /// guard is wanted; it is called only if the selector could come to match another row's element.
    pub fn way(&mut self, id: NodeId, named: &dyn Fn() -> Option<Vec<NodeId>>) -> Option<Way> {
        let page = &self.held.page;
        if let Some(partial) = &self.held.partial {
            return Some(Way { selector: partial.selectors.get(&id)?.clone(), ..Way::default() });
        }
        let mut way = Way::default();
        let mut outer_is_frame = None;
        for node in std::iter::successors(Some(id), |&node| page.owner(node)) {
            let selector = self.writer.write(node)?;
            let named = if may_slip(page, node, &selector) { named() } else { None };
            let guard = named.map(|named| self.guards.write(node, &named)).unwrap_or_default();
            way.positional |= selector.is_positional();
            let selector = selector.as_str().to_owned();
            match outer_is_frame.replace(page.tag(page.root(node)) == Tag::Document) {
                None => (way.selector, way.guard) = (selector, guard),
                Some(frame) => way.path.insert(0, Step { selector, frame, row: page.digest_row(node), guard }),
            }
        }
        Some(way)
    }

    pub fn present(&mut self, id: NodeId, named: &dyn Fn() -> Option<Vec<NodeId>>) -> Option<Match> {
        let page = &self.held.page;
        let Way { selector, path, positional, guard } = self.way(id, named)?;
        Some(Match {
            selector,
            path,
            positional,
            guard,
            row: page.digest_row(id),
            tag: page.tag_name(id).into(),
            role: page.role(id).as_str().into(),
            name: name(page, id),
            context: page.context(id),
            input_type: page.field_type(id).into(),
            hidden: !page.is_visible(id),
            disabled: page.is_disabled(id),
            checked: page.is_checked(id),
            ..Match::default()
        })
    }

    /// For an element that no description names: its guard checks what tells its row from the others.
    pub fn present_plain(&mut self, id: NodeId) -> Option<Match> {
        self.present(id, &|| Some(Vec::new()))
    }

    /// The fingerprint, with the element's selector and path.
    pub fn address(&mut self, id: NodeId, print: Fingerprint) -> Fingerprint {
        let Way { selector, path, .. } = self.way(id, &|| None).unwrap_or_default();
        Fingerprint {
            selector,
            path: path.into_iter().map(|step| Hop { selector: step.selector, is_frame: step.frame }).collect(),
            ..print
        }
    }

    pub fn choices(&mut self, id: NodeId) -> Vec<Match> {
        choices(&self.held.page, id)
            .into_iter()
            .take(MOST_CHOICES)
            .filter_map(|choice| self.present_plain(choice))
            .collect()
    }
}

pub fn name(page: &Page, id: NodeId) -> String {
    clip(&page.caption(id), LONGEST_NAME)
}

/// A number in an id or an href may be the row's index, which a recycled row keeps.
fn may_slip(page: &Page, id: NodeId, selector: &UniqueSelector) -> bool {
    selector.is_positional() || (selector.as_str().contains(|c: char| c.is_ascii_digit()) && page.row(id).is_some())
}

/// A select's options, or the radios or checkboxes in the element or in its group.
fn choices(page: &Page, id: NodeId) -> Vec<NodeId> {
    let is_choice = |&node: &NodeId| page.role(node).is_checkable() || page.role(node) == Role::Option;
    let inside = |outer| page.descendants(outer).filter(is_choice).collect::<Vec<_>>();
    let group = || {
        let mut outer = page.ancestors(id).take(6);
        outer.find(|&node| matches!(page.role(node), Role::Group | Role::Radiogroup))
    };
    if !page.role(id).is_checkable() {
        let own = inside(id);
        return if own.is_empty() && page.is_heading(id) { group().map_or(own, inside) } else { own };
    }
    let namesakes = page.filled_attr(id, Attr::Name).map_or(&[][..], |name| page.with_value(Attr::Name, name));
    let is_fellow = |&other: &NodeId| {
        page.role(other) == page.role(id)
            && page.attr(other, Attr::Name) == page.attr(id, Attr::Name)
            && (page.root(other), page.form(other)) == (page.root(id), page.form(id))
    };
    match namesakes.iter().copied().filter(is_fellow).collect::<Vec<_>>() {
        fellows if fellows.len() > 1 => fellows,
        _ => group().map_or(vec![id], |group| {
            inside(group).into_iter().filter(|&other| page.role(other) == page.role(id)).collect()
        }),
    }
}
