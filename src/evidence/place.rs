//! Where an element is: in which region, on which side of the page, and on which side of an anchor.

use super::{Matcher, context::Near};
use crate::{
    page::{Flags, NodeId, ROOT, Rect, Tag, Widget},
    query::{Place, Relation},
};

/// The fit when the page does not tell.
const UNKNOWN: f32 = 0.4;
/// The fit of an element that is where an unmarked region usually is.
const LIKELY: f32 = 0.6;
/// The fit of an element in something that also goes by the region's name, such as a card's header.
const PART: f32 = 0.85;

impl Matcher<'_> {
    /// How much of the page's text comes before the element, from 0 to 1.
    pub fn depth_in_page(&self, id: NodeId) -> f32 {
        self.index.words_in(0..id) as f32 / self.index.words_in(self.page.subtree(ROOT)).max(1) as f32
    }

    /// From 0, if it is clearly elsewhere, to 1.
    pub fn place_fit(&self, place: Place, id: NodeId) -> f32 {
        let (page, region, depth) = (self.page, self.page.widgets_around(id), self.depth_in_page(id));
        let across = |rect: Rect| ((rect.x + rect.width / 2.0) / page.viewport().width.max(1.0)).clamp(0.0, 1.0);
        let likely_if = |holds| if holds { LIKELY } else { 0.0 };
        match place {
            Place::In(Widget::HEADER) if region.contains(Widget::FOOTER) && depth > 0.25 => 0.0,
            Place::In(wanted) if region.contains(wanted) => 1.0,
            Place::In(Widget::HEADER) if region.contains(Widget::PART_HEADER) || page.header_around(id).is_some() => {
                PART
            }
            Place::In(Widget::FOOTER) if region.contains(Widget::PART_FOOTER) && self.names_a_part() => PART,
            Place::In(Widget::NAVIGATION) if region.intersects(Widget::MENU | Widget::SIDEBAR) => PART,
            Place::In(Widget::MENU | Widget::DIALOG) if self.profile(id).looks.in_menu => PART,
            Place::In(Widget::SIDEBAR) if region.contains(Widget::DIALOG) => PART,
            Place::In(Widget::SIDEBAR) if page.is_live() => {
                likely_if(page.rect(id).is_some_and(|rect| (across(rect) - 0.5).abs() > 0.25))
            }
            Place::In(Widget::MENU) => likely_if(region.contains(Widget::NAVIGATION)),
            Place::In(Widget::HEADER) => likely_if(depth < 0.25 && !region.intersects(Widget::MAIN | Widget::DIALOG)),
            Place::In(Widget::FOOTER) if region.intersects(Widget::DIALOG | Widget::PART_FOOTER) => {
                likely_if(self.names_a_part())
            }
            Place::In(Widget::FOOTER) => likely_if(depth > 0.7 && !region.intersects(Widget::MAIN | Widget::HEADER)),
            Place::In(Widget::DIALOG) => {
                likely_if(page.lineage(id).any(|outer| page.is(outer, Flags::IN_MODAL | Flags::FLOATING)))
            }
            // Forms and tables are often built from other elements.
            Place::In(Widget::FORM) if page.is_field(id) || self.catalog.groups(page).of(id).is_some() => 1.0,
            Place::In(Widget::TABLE)
                if page.row(id).is_some() && !region.intersects(Widget::NAVIGATION | Widget::FOOTER) =>
            {
                LIKELY
            }
            Place::In(Widget::FORM | Widget::TABLE) => UNKNOWN / 2.0,
            Place::In(Widget::BREADCRUMB) => {
                likely_if(!region.intersects(Widget::FOOTER | Widget::SIDEBAR | Widget::HEADER)) / 2.0
            }
            Place::In(_) if region.contains(Widget::FOOTER) => 0.0,
            Place::In(_) => {
                let is_listed = page.lineage(id).take(3).any(|node| page.as_row(node).is_some());
                if is_listed || region.intersects(Widget::HEADER | Widget::NAVIGATION) { LIKELY } else { UNKNOWN / 2.0 }
            }
            Place::Bottom if region.contains(Widget::FOOTER) && depth > 0.5 => depth.max(0.9),
            Place::Top | Place::Bottom => {
                let height = page.with_tag(Tag::Body).first().and_then(|&body| page.rect(body));
                let height = height.map_or(0.0, |body| body.height).max(page.viewport().height).max(1.0);
                let down = page.rect(id).map_or(depth, |rect| (rect.y / height).clamp(0.0, 1.0));
                if place == Place::Top { 1.0 - down } else { down }
            }
            Place::Right => page.rect(id).map_or(UNKNOWN, across),
            Place::Left => match page.rect(id) {
                Some(rect) => 1.0 - across(rect),
                None if region.contains(Widget::SIDEBAR) => LIKELY + 0.2,
                None => UNKNOWN,
            },
        }
    }

    /// Whether the description names something that may have a footer of its own.
    fn names_a_part(&self) -> bool {
        let mut anchors = self.query.segments.iter().enumerate().skip(1);
        anchors.any(|(at, segment)| segment.want.is_some() || self.query.required(at).next().is_some())
            || self.query.places.len() > 1
    }

    /// The mean fit of the description's places.
    pub fn places_fit(&self, id: NodeId) -> Option<f32> {
        let places = &self.query.places;
        (!places.is_empty())
            .then(|| places.iter().map(|&place| self.place_fit(place, id)).sum::<f32>() / places.len() as f32)
    }

    /// Whether the element is on the side of its anchor that the relation names, if it names one.
    pub fn is_on_side(&self, relation: Relation, id: NodeId, near: &Near) -> Option<bool> {
        let page = self.page;
        let anchor = page.lineage(near.node).take(3).find_map(|node| page.rect(node));
        let offset = page
            .rect(id)
            .zip(anchor)
            .map(|(own, anchor)| (own.middle().0 - anchor.middle().0, own.middle().1 - anchor.middle().1));
        let in_order = if near.node < id { 1.0 } else { -1.0 };
        let (right, down) = offset.unwrap_or((in_order, in_order));
        match relation {
            Relation::Under => Some(down > 0.0 || (down == 0.0 && right > 0.0)),
            Relation::Above => Some(down < 0.0 || (down == 0.0 && right < 0.0)),
            Relation::LeftOf => Some(right < 0.0),
            Relation::RightOf => Some(right > 0.0),
            Relation::Inside | Relation::About | Relation::With | Relation::Beside => None,
        }
    }
}
