//! Ties each panel, menu and select's list to the control that opens it. Libraries put their popups at the end of the
//! document, so this is all that says whose they are.

use rustc_hash::FxHashMap;

use super::Widget;
use crate::page::{Attr, Flags, NodeId, Page, ROOT};

/// A popup opens no further from its control than this many pixels.
const FURTHEST: f32 = 24.0;

#[derive(Debug)]
pub struct Openers(FxHashMap<NodeId, NodeId>);

impl Openers {
    pub fn new(page: &Page) -> Self {
        let controls: Vec<NodeId> = page.descendants(ROOT).filter(|&node| page.is_control(node)).collect();
        let is_expanded = |control| page.attr_is(control, Attr::AriaExpanded, "true");
        let mut openers = FxHashMap::default();
        for &control in &controls {
            for kind in [Attr::AriaControls, Attr::AriaOwns, Attr::Popovertarget] {
                for target in page.referenced(control, kind).filter(|&target| !page.contains(target, control)) {
                    // Rows often share one menu, which belongs to the control that is expanded.
                    let opener = openers.entry(target).or_insert(control);
                    if is_expanded(control) {
                        *opener = control;
                    }
                }
            }
        }
        let popups = page.widgets_in(ROOT, Widget::MENU | Widget::DIALOG | Widget::TOOLTIP).into_iter();
        let layers = page.with_tag(crate::page::Tag::Body).iter().flat_map(|&body| page.child_elements(body));
        for popup in popups.chain(layers).filter(|&popup| page.is_visible(popup)) {
            let layer = page.lineage(popup).take(4).find(|&outer| page.is(outer, Flags::FLOATING));
            let Some((layer, area)) = layer
                .filter(|&layer| !page.is(layer, Flags::IN_MODAL) || !page.widget(popup).contains(Widget::DIALOG))
                .and_then(|layer| Some((layer, page.rect(layer)?)))
            else {
                continue;
            };
            let touches = |&control: &NodeId| {
                let is_at_edge = |rect: crate::page::Rect| {
                    let (_, down) = rect.middle();
                    rect.distance(area) <= FURTHEST && !(area.y..area.y + area.height).contains(&down)
                };
                !page.contains(layer, control) && page.rect(control).is_some_and(is_at_edge)
            };
            let is_marked = |&control: &NodeId| is_expanded(control) || page.is(control, Flags::FOCUSED);
            let opener = controls.iter().copied().filter(is_marked).find(touches);
            if let Some(opener) = opener.filter(|_| !page.subtree(layer).any(|node| openers.contains_key(&node))) {
                openers.insert(popup, opener);
            }
        }
        Self(openers)
    }

    pub fn of(&self, id: NodeId) -> Option<NodeId> {
        self.0.get(&id).copied()
    }
}
