//! Accessible names, by the W3C's Accessible Name Computation. One departure: a field's typed value is never
//! part of a name.

use smallvec::SmallVec;

use crate::page::{Attr, Flags, InputType, NodeId, Page, Role, Tag};
use crate::text::line::Collector;

/// Names are cut here, in bytes.
const LONGEST: usize = 400;
/// One computation visits no more nodes than this, whatever refers to what.
const MOST_VISITS: usize = 600;

impl Page {
    pub fn name(&self, id: NodeId) -> String {
        let mut walk =
            Walk { page: self, target: id, out: Collector::new(LONGEST), visits: 0, followed: SmallVec::new() };
        walk.element(id, Route { referenced: false, with_hidden: self.is(id, HIDDEN) });
        walk.out.finish()
    }

    /// The control that a `label` element labels.
    pub fn labelled_control(&self, label: NodeId) -> Option<NodeId> {
        let labelable = |&id: &NodeId| {
            use Tag::*;
            matches!(self.tag(id), Button | Input | Meter | Output | Progress | Select | Textarea)
                && self.input_type(id) != InputType::Hidden
        };
        match self.attr(label, Attr::For) {
            Some(name) => self.by_id(label, name).filter(labelable),
            None => self.descendants(label).take(MOST_VISITS).find(labelable),
        }
    }
}

const HIDDEN: Flags = Flags::UNRENDERED.union(Flags::ARIA_HIDDEN);

/// How the walk came to a node.
#[derive(Clone, Copy)]
struct Route {
    /// Through `aria-labelledby`, which is followed once only.
    referenced: bool,
    /// From a hidden start, whose hidden contents count.
    with_hidden: bool,
}

struct Walk<'a> {
    page: &'a Page,
    target: NodeId,
    out: Collector,
    visits: usize,
    /// Nodes that a reference has already contributed.
    followed: SmallVec<NodeId, 4>,
}

impl Walk<'_> {
    /// Whether `step` wrote anything but white space.
    fn wrote(&mut self, step: impl FnOnce(&mut Self)) -> bool {
        let before = self.out.len();
        step(self);
        self.out.len() > before
    }

    fn attribute(&mut self, id: NodeId, kind: Attr) -> bool {
        self.page.filled_attr(id, kind).map(|value| self.out.push(value)).is_some()
    }

    /// Appends each node as a start of its own, with spaces between them.
    fn follow(&mut self, nodes: impl Iterator<Item = NodeId>, referenced: bool) -> bool {
        self.wrote(|walk| {
            for id in nodes.take(MOST_VISITS) {
                if referenced || !walk.followed.contains(&id) {
                    walk.followed.push(id);
                    walk.out.space();
                    walk.element(id, Route { referenced, with_hidden: walk.page.is(id, HIDDEN) });
                    walk.out.space();
                }
            }
        })
    }

    fn element(&mut self, id: NodeId, route: Route) {
        let page = self.page;
        self.visits += 1;
        if self.visits > MOST_VISITS || self.out.is_full() {
            return;
        }
        if !route.referenced && self.follow(page.referenced(id, Attr::AriaLabelledby), true) {
            return;
        }
        let is_start = id == self.target && !route.referenced;
        if id != self.target && self.embedded_control(id) {
            return;
        }
        if (page.tag(id) != Tag::Slot && self.attribute(id, Attr::AriaLabel)) || self.native(id, route) {
            return;
        }
        let by_content = !is_start || page.role(id).is_named_by_content() || page.tag(id) == Tag::Summary;
        if by_content && self.wrote(|walk| walk.contents(id, route)) {
            return;
        }
        let _ = (page.role(id) != Role::None && self.attribute(id, Attr::Title))
            || self.attribute(id, Attr::Placeholder)
            || self.attribute(id, Attr::AriaPlaceholder);
    }

    /// A control inside another's label stands for its value. Returns whether it is such a control.
    fn embedded_control(&mut self, id: NodeId) -> bool {
        let page = self.page;
        match page.role(id) {
            Role::Textbox | Role::Searchbox => {}
            Role::Combobox | Role::Listbox => {
                let chosen = |&option: &NodeId| {
                    page.is(option, Flags::SELECTED) || page.attr_is(option, Attr::AriaSelected, "true")
                };
                match page.descendants(id).take(MOST_VISITS).find(chosen) {
                    Some(option) => self.contents(option, Route { referenced: true, with_hidden: true }),
                    None if page.role(id) == Role::Combobox && page.tag(id) != Tag::Select => {
                        self.contents(id, Route { referenced: true, with_hidden: false });
                    }
                    None => {}
                }
            }
            Role::Slider | Role::Spinbutton | Role::Scrollbar => {
                let _ = self.attribute(id, Attr::AriaValuetext) || self.attribute(id, Attr::AriaValuenow);
            }
            _ => return false,
        }
        true
    }

    /// What HTML and SVG provide: labels, `alt`, a button's value, a legend, a caption.
    fn native(&mut self, id: NodeId, route: Route) -> bool {
        let page = self.page;
        if self.follow(page.labels(id).iter().copied(), route.referenced) {
            return true;
        }
        let mut child = |tag| self.follow(page.children(id).find(|&child| page.tag(child) == tag).into_iter(), false);
        match (page.tag(id), page.input_type(id)) {
            (Tag::Fieldset, _) => child(Tag::Legend),
            (Tag::Table, _) => child(Tag::Caption),
            _ if page.is(id, Flags::FOREIGN) => child(Tag::Title) || self.xlink_title(id),
            (Tag::Img | Tag::Area, _) => page.role(id) != Role::None && self.attribute(id, Attr::Alt),
            (Tag::Option | Tag::Optgroup, _) => self.attribute(id, Attr::Label),
            (_, InputType::Image) => self.attribute(id, Attr::Alt) || self.attribute(id, Attr::Value),
            (_, input) if input.is_button() => {
                let default = match input {
                    InputType::Submit if !page.has_attr(id, Attr::Value) => "Submit",
                    InputType::Reset if !page.has_attr(id, Attr::Value) => "Reset",
                    _ => "",
                };
                self.attribute(id, Attr::Value) || self.wrote(|walk| walk.out.push(default))
            }
            _ => false,
        }
    }

    fn xlink_title(&mut self, id: NodeId) -> bool {
        let title = self.page.raw_attrs(id).find(|&(name, _)| name == "xlink:title");
        self.wrote(|walk| walk.out.push(title.map_or("", |(_, value)| value)))
    }

    fn contents(&mut self, id: NodeId, route: Route) {
        let page = self.page;
        self.attribute(id, Attr::Generated);
        for child in page.children(id).chain(page.referenced(id, Attr::AriaOwns)) {
            self.visits += 1;
            if self.visits > MOST_VISITS || self.out.is_full() {
                return;
            }
            let tag = page.tag(child);
            if child == self.target
                || self.followed.contains(&child)
                || page.is(child, Flags::TYPED)
                || tag.holds_no_content()
            {
                self.out.space();
                continue;
            }
            let shown = route.with_hidden || !page.is(child, HIDDEN);
            let apart = !tag.is_inline() || page.is(child, Flags::BLOCK);
            self.out.space_if(apart && shown);
            match tag {
                Tag::Text if shown => self.out.push(page.raw_text(child)),
                _ if shown && tag.is_element() => self.element(child, route),
                // `visibility` can be turned back on further in.
                _ if !page.is(child, Flags::UNDISPLAYED | Flags::ARIA_HIDDEN) => self.contents(child, route),
                _ => {}
            }
            self.out.space_if(apart && shown);
        }
    }
}
