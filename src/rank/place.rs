//! Where an element is: in which region, on which side of the page, and on which side of an anchor.

use super::{
    context::Near,
    grammar::{Place, Relation},
    search::Search,
};
use crate::page::{Flags, NodeId, ROOT, Rect, Region};

/// The fit when the page does not tell.
const UNKNOWN: f32 = 0.4;
/// The fit of an element that is where an unmarked region usually is.
const LIKELY: f32 = 0.6;

impl Search<'_> {
    /// How much of the page's text comes before the element, from 0 to 1.
    pub fn depth_in_page(&self, id: NodeId) -> f32 {
        self.index.words_in(0..id) as f32 / self.index.words_in(self.page.subtree(ROOT)).max(1) as f32
    }

    /// From 0, if it is clearly elsewhere, to 1.
    pub fn place_fit(&self, place: Place, id: NodeId) -> f32 {
        let (page, region, depth) = (self.page, self.index.region(self.page, id), self.depth_in_page(id));
        let across = |rect: Rect| ((rect.x + rect.width / 2.0) / page.viewport().width.max(1.0)).clamp(0.0, 1.0);
        let likely_if = |holds| if holds { LIKELY } else { 0.0 };
        match place {
            Place::In(Region::HEADER) if region.contains(Region::FOOTER) && depth > 0.25 => 0.0,
            Place::In(wanted) if region.contains(wanted) => 1.0,
            Place::In(Region::HEADER) => likely_if(depth < 0.25 && !region.intersects(Region::MAIN | Region::DIALOG)),
            Place::In(Region::FOOTER) if region.contains(Region::DIALOG) => {
                likely_if(self.query.places.contains(&Place::In(Region::DIALOG)))
            }
            Place::In(Region::FOOTER) => likely_if(depth > 0.7 && !region.intersects(Region::MAIN | Region::HEADER)),
            Place::In(Region::DIALOG) => likely_if(page.is(id, Flags::IN_MODAL)),
            // Forms and tables are often built from other elements.
            Place::In(Region::FORM) if page.is_field(id) || self.index.group(page, id).is_some() => 1.0,
            Place::In(Region::TABLE)
                if page.item(id).is_some() && !region.intersects(Region::NAVIGATION | Region::FOOTER) =>
            {
                LIKELY
            }
            Place::In(Region::FORM | Region::TABLE) => UNKNOWN / 2.0,
            Place::In(Region::BREADCRUMB) => {
                likely_if(!region.intersects(Region::FOOTER | Region::SIDEBAR | Region::HEADER)) / 2.0
            }
            Place::In(_) if region.contains(Region::FOOTER) => 0.0,
            Place::In(_) => {
                let is_listed = page.lineage(id).take(3).any(|node| page.place(node).is_some());
                if is_listed || region.intersects(Region::HEADER | Region::NAVIGATION) { LIKELY } else { UNKNOWN / 2.0 }
            }
            Place::Bottom if region.contains(Region::FOOTER) && depth > 0.5 => depth.max(0.9),
            Place::Top | Place::Bottom => {
                let height = page.with_tag(crate::page::Tag::Body).first().and_then(|&body| page.rect(body));
                let height = height.map_or(0.0, |body| body.height).max(page.viewport().height).max(1.0);
                let down = page.rect(id).map_or(depth, |rect| (rect.y / height).clamp(0.0, 1.0));
                if place == Place::Top { 1.0 - down } else { down }
            }
            Place::Right => page.rect(id).map_or(UNKNOWN, across),
            Place::Left => match page.rect(id) {
                Some(rect) => 1.0 - across(rect),
                None if region.contains(Region::SIDEBAR) => LIKELY + 0.2,
                None => UNKNOWN,
            },
        }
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
        if near.gap == u32::MAX {
            return None;
        }
        let anchor = page.lineage(near.node).take(3).find_map(|node| page.rect(node));
        let middle = |rect: Rect| (rect.x + rect.width / 2.0, rect.y + rect.height / 2.0);
        let offset = page
            .rect(id)
            .zip(anchor)
            .map(|(own, anchor)| (middle(own).0 - middle(anchor).0, middle(own).1 - middle(anchor).1));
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
