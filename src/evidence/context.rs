//! Finds a term in an element's surroundings, and says how each place that has it is tied to the element: as its own
//! row or title, or as another's.

use std::{cell::RefCell, cmp::Ordering, ops::Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Matcher, values::widget_names};
use crate::{
    page::{
        Attr, Flags, NodeId, Page, Role, Row, Tag, Widget,
        index::{Hit, Source},
        widgets::Layout,
    },
    query::{Query, Relation, Term, term::quality},
};

/// How a word comes to bear on an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    Row,
    /// It is the header of the element's column.
    Column,
    Title,
    /// An ancestor's label, id or class, or the kind of widget that the ancestor is.
    Wrapper,
    /// It is in or by the control that opened the element's menu or panel.
    Opener,
    /// It is what the element's form is for.
    Purpose,
    Beside,
    /// It is in a like sibling of what holds the element, or heads another of its table's columns.
    Peer,
    /// It is in the page's title.
    Page,
    /// It is outside the element's record, dialog or landmark, and is nobody else's.
    Far,
    /// It belongs to another row, card, section or message.
    Foreign,
}

impl Tie {
    pub const COUNT: usize = Self::Foreign as usize + 1;
}

#[derive(Debug, Clone)]
pub struct Near {
    pub node: NodeId,
    pub tie: Tie,
    pub quality: f32,
    /// From 1, when nothing else is in the part of the page that holds both, towards 0.
    pub closeness: f32,
    /// How many texts lie between the two.
    pub gap: u32,
    /// How many words its text has.
    pub length: u8,
    /// The part of the page that it bears on.
    pub range: Range<NodeId>,
}

impl Near {
    /// It is close enough to say which element is meant. A name in the body says nothing of a link in the footer.
    pub fn bears(&self) -> bool {
        match self.tie {
            Tie::Foreign | Tie::Far => false,
            Tie::Beside | Tie::Peer => self.closeness >= TELLING_CLOSENESS || self.gap <= TELLING_GAP,
            _ => true,
        }
    }

    pub fn strength(&self) -> f32 {
        let share = match self.tie {
            Tie::Foreign => 0.0,
            Tie::Far | Tie::Peer => LOOSE_SHARE,
            _ => 1.0,
        };
        share * self.quality * self.closeness
    }
}

/// Of equals, the firmer tie wins, and then the nearer text.
pub fn by_merit(one: &Near, other: &Near) -> Ordering {
    let merit = |near: &Near| (near.strength(), near.quality, -(near.tie as i8), -i64::from(near.gap));
    merit(one).partial_cmp(&merit(other)).unwrap_or(Ordering::Equal)
}

/// How many hits to look at on either side of an element, and in each of its rows.
const NEIGHBOURS: usize = 3;
/// How many of the rows around a node are looked at.
const MOST_ROWS: usize = 6;
const ROW_CLOSENESS: f32 = 0.85;
const PURPOSE_CLOSENESS: f32 = 0.75;
const TELLING_CLOSENESS: f32 = 0.42;
const TELLING_GAP: u32 = 12;
/// A text with no more than this many others before the element is next to it.
const ADJACENT_GAP: u32 = 2;
const LEAST_CLOSENESS: f32 = 0.05;
const LOOSE_SHARE: f32 = 0.5;
/// Ids and classes are believed less than text.
const CODE_TRUST: f32 = 0.75;
const LANDMARKS: Widget = Widget::HEADER.union(Widget::FOOTER).union(Widget::SIDEBAR).union(Widget::DIALOG);

fn closeness(texts: u32) -> f32 {
    (1.0 - (texts.max(1) as f32).ln() / 1000f32.ln()).max(LEAST_CLOSENESS)
}

/// A term's hit in a title, and what falls under that title.
struct Titled {
    hit: Hit,
    quality: f32,
    range: Range<NodeId>,
}

pub struct Context {
    /// By term.
    titled: Vec<Vec<Titled>>,
    /// By element: a part of its record, if it has one.
    records: RefCell<FxHashMap<NodeId, Option<NodeId>>>,
}

impl Context {
    pub fn new(page: &Page, query: &Query) -> Self {
        let titled = |term: &Term| {
            let said = term.hits.iter().filter(|(hit, _)| hit.source <= Source::Said);
            said.filter_map(|&(hit, quality)| Some(Titled { hit, quality, range: page.title_around(hit.node)?.1 }))
                .collect()
        };
        Self { titled: query.terms.iter().map(titled).collect(), records: RefCell::default() }
    }

    pub fn occurrences(&self, matcher: &Matcher, at: usize, id: NodeId) -> SmallVec<Near, 8> {
        let (page, term) = (matcher.page, &matcher.query.terms[at]);
        let mut found = self.in_tree(matcher, at, id);
        for panel in page.ancestors(id).filter(|_| !term.hits.is_empty()) {
            let labeller =
                || page.referenced(panel, Attr::AriaLabelledby).next().filter(|&label| !page.contains(panel, label));
            let Some(opener) = page.controller(panel).or_else(labeller) else { continue };
            let labels = page.labels(opener).iter().copied().chain([opener]);
            let own =
                labels.flat_map(|node| hits_in(term, page.subtree(node))).filter(|(hit, _)| hit.source <= Source::Said);
            let own = own.map(|&(hit, quality)| bearing(matcher, id, hit, quality, Tie::Opener, page.subtree(panel)));
            let around = self.in_tree(matcher, at, opener).into_iter().filter(Near::bears);
            found.extend(own.chain(around.map(|near| Near { tie: Tie::Opener, range: page.subtree(panel), ..near })));
        }
        let general = |tie, quality, closeness, range| Near {
            node: id,
            tie,
            quality,
            closeness,
            gap: u32::MAX,
            length: 1,
            range,
        };
        let is_member = !term.concepts.is_empty() && (page.is_field(id) || page.role(id) == Role::Button);
        let group = is_member.then(|| matcher.catalog.groups(page).of(id)).flatten();
        if let Some(group) = group.filter(|group| group.purposes.iter().any(|purpose| term.concepts.contains(purpose)))
        {
            found.push(general(Tie::Purpose, quality::SAME, PURPOSE_CLOSENESS, page.subtree(group.node)));
        }
        let named: Widget = widget_names()
            .into_iter()
            .filter(|(_, name)| term.concepts.contains(name))
            .map(|(widget, _)| widget)
            .collect();
        if let Some(widget) = page.enclosing(id, named) {
            found.push(general(Tie::Wrapper, quality::SYNONYM, PURPOSE_CLOSENESS, page.subtree(widget)));
        }
        let in_title = term.fit(&matcher.index.title).quality;
        found.extend(
            (in_title > 0.0).then(|| general(Tie::Page, in_title, LEAST_CLOSENESS, page.subtree(matcher.ask.scope))),
        );
        found
    }

    pub fn roughly_near(&self, matcher: &Matcher, at: usize, id: NodeId) -> Option<Near> {
        let in_row = |near: Near| match matcher
            .page
            .rows_around(id)
            .take(MOST_ROWS)
            .any(|row| row.layout != Layout::Siblings && row.holds(matcher.page, near.node))
        {
            true => Near { closeness: near.closeness.max(ROW_CLOSENESS), ..near },
            false => near,
        };
        nearby(matcher, at, id, 1).into_iter().map(in_row).chain(self.over(matcher, at, id)).max_by(by_merit)
    }

    fn in_tree(&self, matcher: &Matcher, at: usize, id: NodeId) -> SmallVec<Near, 8> {
        let tied = nearby(matcher, at, id, NEIGHBOURS).into_iter().map(|near| self.tied(matcher, at, id, near));
        tied.chain(self.over(matcher, at, id)).collect()
    }

    /// The hits in what wraps the element, and in the titles over it.
    fn over(&self, matcher: &Matcher, at: usize, id: NodeId) -> impl Iterator<Item = Near> {
        let (page, term, titled) = (matcher.page, &matcher.query.terms[at], &self.titled[at]);
        let earlier = titled[..titled.partition_point(|title| title.hit.node < id)].iter().rev().take(2 * NEIGHBOURS);
        let titles = earlier.filter(move |title| title.range.contains(&id));
        let titles =
            titles.map(move |title| bearing(matcher, id, title.hit, title.quality, Tie::Title, title.range.clone()));
        let first = term.hits.first().map_or(NodeId::MAX, |(hit, _)| hit.node);
        let outers = page.ancestors(id).take_while(move |&outer| outer >= first);
        let wrappers = outers.flat_map(|outer| hits_in(term, outer..outer + 1)).map(move |&(hit, quality)| {
            let trust = if hit.source == Source::Said { 1.0 } else { CODE_TRUST };
            bearing(matcher, id, hit, quality * trust, Tie::Wrapper, page.subtree(hit.node))
        });
        wrappers.chain(titles)
    }

    /// The row that says which record the element is for: one of a table with headers, or one whose fellows have the
    /// same control.
    fn record<'a>(&self, matcher: &Matcher<'a>, id: NodeId) -> Option<&'a Row> {
        let page = matcher.page;
        let find = || {
            let is_twin = |other: NodeId| {
                page.is_control(other) == page.is_control(id)
                    && (page.is_control(id) && page.caption(other) == page.caption(id))
            };
            let is_record = |row: &&Row| {
                let repeats =
                    || row.neighbours(page).any(|other| row.counterpart(page, id, other).is_some_and(is_twin));
                let has_header = || page.column_header(id).is_some() && row.layout != Layout::Siblings;
                (row.words(page, id).next().is_some() || page.row(id) == Some(*row)) && (has_header() || repeats())
            };
            page.rows_around(id).take(MOST_ROWS).find(is_record).map(Row::element)
        };
        let part = *self.records.borrow_mut().entry(id).or_insert_with(find);
        page.as_row(part?)
    }

    /// Says whose a text that stands nearby is.
    fn tied(&self, matcher: &Matcher, at: usize, id: NodeId, near: Near) -> Near {
        let (page, query) = (matcher.page, &matcher.query);
        let segment = query.terms[at].segment;
        if let Some(rows) = query.rows_on(segment) {
            let is_that_far = |(own, other): (&Row, &Row)| {
                own.is_beside(other) && i64::from(own.index) - i64::from(other.index) == rows
            };
            let holds =
                page.row(id).is_some_and(|own| page.rows_around(near.node).any(|other| is_that_far((own, other))));
            return Near { tie: if holds { Tie::Row } else { Tie::Foreign }, closeness: ROW_CLOSENESS, ..near };
        }
        let is_directed = query.is_spatial(segment) && query.segments[segment].relation != Some(Relation::Beside);
        let tie = match self.tie(matcher, id, near.node) {
            Tie::Foreign if is_directed && near.gap <= ADJACENT_GAP => Tie::Peer,
            Tie::Foreign if query.is_spatial(segment) && self.record(matcher, id).is_none() => Tie::Peer,
            Tie::Far if query.is_spatial(segment) && (is_directed || near.gap <= ADJACENT_GAP) => Tie::Beside,
            // The next control's label does not go on with this one's.
            Tie::Beside | Tie::Peer if segment == 0 && is_in_rival(matcher, id, near.node) => Tie::Far,
            tie => tie,
        };
        match tie {
            Tie::Row => Near { tie, closeness: near.closeness.max(ROW_CLOSENESS), ..near },
            Tie::Column => Near { tie, closeness: PURPOSE_CLOSENESS, ..near },
            Tie::Title => {
                Near { tie, range: page.title_around(near.node).map_or(near.range, |(_, range)| range), ..near }
            }
            _ => Near { tie, ..near },
        }
    }

    fn tie(&self, matcher: &Matcher, id: NodeId, text: NodeId) -> Tie {
        let page = matcher.page;
        if page.column_header(id).is_some_and(|header| page.contains(header, text)) {
            return Tie::Column;
        }
        let record = self.record(matcher, id);
        let own_rows: SmallVec<&Row, MOST_ROWS> = page.rows_around(id).take(MOST_ROWS).collect();
        let is_in_own_row = record.or_else(|| page.row(id)).is_some_and(|row| row.holds(page, text));
        let mut is_peer = false;
        for other in page.rows_around(text).take(MOST_ROWS).take_while(|other| !other.holds(page, id)) {
            let beside = own_rows.iter().find(|own| own.is_beside(other));
            let is_reply = |own: &&Row| page.role(own.element()) == page.role(other.element()) && own.holds(page, text);
            let is_another_record = match beside {
                // A cell that reaches down is in the element's row too.
                Some(own) if own.holds(page, text) => false,
                Some(own) => {
                    record.is_some_and(|record| own.holds(page, record.element()))
                        || page.role(own.element()) == Role::Treeitem
                }
                None if other.layout == Layout::Table => !is_in_own_row && page.column_header(text).is_some(),
                None => {
                    other.is_declared(page)
                        && own_rows.iter().any(is_reply)
                        && other.nodes(page).any(|node| {
                            page.role(node) == page.role(id)
                                && page.is_control(node)
                                && page.caption(node) == page.caption(id)
                        })
                }
            };
            if is_another_record {
                return Tie::Foreign;
            }
            is_peer |= beside.is_some();
        }
        if is_in_own_row {
            return Tie::Row;
        }
        if page.enclosing(text, Widget::MESSAGE).is_some_and(|message| !page.contains(message, id))
            && !page.is_field(id)
        {
            return Tie::Foreign;
        }
        if let Some((title, reach)) = page.title_around(text).filter(|(title, _)| !page.contains(*title, id)) {
            // What stands in a title's own bar may come before it.
            let is_in_its_bar = matcher.index.words_in(page.subtree(page.meeting_point(id, title))) <= ADJACENT_GAP + 2
                && page.heading(id).is_none_or(|own| !page.contains(page.meeting_point(id, title), own));
            return match reach.contains(&id) {
                true => Tie::Title,
                false if is_in_its_bar => Tie::Beside,
                false => Tie::Foreign,
            };
        }
        if page.header_around(text).is_some() && page.column_header(id).is_some() {
            return Tie::Peer;
        }
        let is_folder = |outer: &&Row| page.role(outer.element()) == Role::Treeitem && outer.holds(page, text);
        let is_apart = page.widgets_around(id) & LANDMARKS != page.widgets_around(text) & LANDMARKS;
        match () {
            () if own_rows.iter().any(is_folder) => Tie::Title,
            () if record.is_some() || is_apart => Tie::Far,
            () if is_peer => Tie::Peer,
            () => Tie::Beside,
        }
    }
}

/// Whether the text is the label of another control, while the element has a label of its own.
fn is_in_rival(matcher: &Matcher, id: NodeId, text: NodeId) -> bool {
    let page = matcher.page;
    let control = page.lineage(text).take(5).find(|&outer| page.is_widget(outer));
    control.is_some_and(|control| page.role(control) == page.role(id) && !page.contains(control, id))
        && !matcher.profile(id).looks.icon
}

fn bearing(matcher: &Matcher, id: NodeId, hit: Hit, quality: f32, tie: Tie, range: Range<NodeId>) -> Near {
    let between = if hit.node < id { hit.node + 1..id } else { matcher.page.subtree(id).end..hit.node };
    let closeness = closeness(matcher.index.words_in(range.clone()));
    Near { node: hit.node, tie, quality, closeness, gap: matcher.index.words_in(between), length: hit.length, range }
}

/// The closest hits on either side, and those in the element's rows and in its column's header.
fn nearby(matcher: &Matcher, at: usize, id: NodeId, most: usize) -> SmallVec<Near, 8> {
    let (page, term) = (matcher.page, &matcher.query.terms[at]);
    if term.hits.is_empty() {
        return SmallVec::new();
    }
    let (own, labels) = (page.subtree(id), if page.is_field(id) { page.labels(id) } else { &[] });
    let is_shown = |&&(hit, _): &&(Hit, f32)| {
        hit.source <= Source::Said
            && (!page.is(hit.node, Flags::UNRENDERED) || page.is(id, Flags::UNRENDERED))
            && !page.contains(hit.node, id)
            && !own.contains(&hit.node)
            && !labels.iter().any(|&label| page.contains(label, hit.node))
            && page.parent(hit.node).is_none_or(|parent| page.tag(parent) != Tag::Option)
    };
    let before = hits_in(term, 0..own.start).iter().rev().take(most * 4).filter(is_shown).take(most);
    let after = hits_in(term, own.end..NodeId::MAX).iter().take(most * 4).filter(is_shown).take(most);
    let rows = page.rows_around(id).take(MOST_ROWS).filter(|row| row.parts.len() > 1 || most > 1).take(2);
    let holders = rows.flat_map(|row| row.parts.iter().copied()).chain(page.column_header(id));
    let held =
        holders.flat_map(|part| hits_in(term, page.subtree(part)).iter().take(most * 4).filter(is_shown).take(most));
    let mut hits: SmallVec<&(Hit, f32), 16> = before.chain(after).chain(held).collect();
    hits.sort_by_key(|(hit, _)| (hit.node, hit.source));
    hits.dedup_by_key(|(hit, _)| (hit.node, hit.source));
    let near = |&(hit, quality): &(Hit, f32)| {
        bearing(matcher, id, hit, quality, Tie::Beside, page.subtree(page.meeting_point(id, hit.node)))
    };
    hits.into_iter().map(near).collect()
}

pub fn hits_in(term: &Term, range: Range<NodeId>) -> &[(Hit, f32)] {
    let rest = &term.hits[term.hits.partition_point(|(hit, _)| hit.node < range.start)..];
    &rest[..rest.partition_point(|(hit, _)| hit.node < range.end)]
}
